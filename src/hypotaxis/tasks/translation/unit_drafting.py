"""Drafts units: chooses among a translator's candidates, retries what is unusable, and repairs the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from hypotaxis.core.language import Language, join_lines
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.backend import Backend, Search
from hypotaxis.tasks.translation.chunking import halve
from hypotaxis.tasks.translation.draft import Draft
from hypotaxis.tasks.translation.repairs.editing import repair_drafts
from hypotaxis.tasks.translation.repairs.faults import count_faults
from hypotaxis.tasks.translation.screening import is_degenerate, is_untranslated

MIN_HALVED_LENGTH = 12  # characters
MAX_MISSING_TERMS = 2  # a draft that lacks more has likely left out a clause

# For each target language, what becomes of the mark that ends a clause of the source.
_CLAUSE_MARKS: dict[Language, dict[str, str]] = {
    "en": {"，": ",", "；": ";", "：": ":", "、": ","},
    "zh": {",": "，", ";": "；", ":": "："},
}
_COPIED = "copied"  # a note that steers the retries, and that no reader sees

Notes = defaultdict[str, set[str]]  # by source


def _halves(source: str) -> list[str]:
    return [half.strip() for half in halve(source)]


def _distinct_halves(halves_by_source: Mapping[str, list[str]]) -> list[str]:
    return list(dict.fromkeys(half for halves in halves_by_source.values() for half in halves))


@dataclass(frozen=True)
class UnitDrafter:
    backend: Backend
    to: Language
    model: Model
    glossary: Glossary | None
    beam: int

    def draft(self, sources: Sequence[str]) -> dict[str, Draft]:
        """Returns a draft for each source. What is unusable is retried, then halved, and at last left as it is."""
        notes: Notes = defaultdict(set)
        first_tries = self._translate(sources, notes, retry=False)
        drafts = self._redraft_by_clauses(first_tries)

        remaining = [source for source in sources if source not in drafts]
        translations = {source: first_tries[source] for source in remaining if source in first_tries}
        unusable = [source for source in remaining if source not in translations]
        translations |= self._translate([source for source in unusable if "refused" not in notes[source]], notes)

        # A source that was copied stays whole: in halves, a name that was rightly copied would be spoilt.
        halved = {
            source: _halves(source)
            for source in unusable
            if source not in translations and len(source) >= MIN_HALVED_LENGTH and not notes[source]
        }
        translations |= self._translate([half for half in _distinct_halves(halved) if half not in translations], notes)

        translations |= self._repair(translations, notes)
        for source in remaining:
            drafts[source] = self._assemble(halved.get(source, [source]), translations, notes)
        return drafts

    def _faults(self, source: str, translation: str) -> Counter[str]:
        return count_faults(source, translation, self.to, self.glossary)

    def _translate(self, sources: Sequence[str], notes: Notes, retry: bool = True) -> dict[str, str]:
        """Returns the best translation of each source that has a usable one, and notes those copied or refused."""
        if not sources:
            return {}
        translations = {}
        beams = self.backend.candidates(sources, self.to, Search(self.beam, retry))
        for source, candidates in zip(sources, beams, strict=True):
            attempts = [text for text in candidates if not text or not is_untranslated(source, text, self.to)]
            if not attempts:
                notes[source].add(_COPIED if candidates else "refused")
            best = self._least_faulty(source, (text for text in attempts if not is_degenerate(source, text)))
            if best is not None:
                translations[source] = best
        return translations

    def _least_faulty(self, source: str, candidates: Iterable[str]) -> str | None:
        """Returns the first of the candidates that have the fewest faults."""
        faults = {}
        for candidate in candidates:
            faults[candidate] = self._faults(source, candidate).total()
            if not faults[candidate]:
                return candidate
        return min(faults, key=faults.__getitem__, default=None)

    def _redraft_by_clauses(self, translations: Mapping[str, str]) -> dict[str, Draft]:
        """Drafts in two parts the sources whose translations lack many terms, where there is a mark to cut at."""
        if not self.glossary:
            return {}
        halved = {}
        for source, translation in translations.items():
            if self._faults(source, translation)["terms"] > MAX_MISSING_TERMS:
                first, second = _halves(source)
                if first[-1:] in _CLAUSE_MARKS[self.to]:
                    halved[source] = [first, second]
        if not halved:
            return {}

        clause_drafts = self.draft(_distinct_halves(halved))
        drafts = {}
        for source, (first, second) in halved.items():
            notes = clause_drafts[first].notes | clause_drafts[second].notes
            if notes.isdisjoint({"failed", "refused"}):
                drafts[source] = Draft(join_lines([clause_drafts[first].text, clause_drafts[second].text]), notes)
        return drafts

    def _repair(self, translations: Mapping[str, str], notes: Notes) -> dict[str, str]:
        """Returns the repairs of the faulty translations, and notes what was repaired and which faults remain."""
        faulty = {source: text for source, text in translations.items() if self._faults(source, text)}
        repairs = repair_drafts(faulty, self.to, self.model, self.glossary)
        for source, repair in repairs.items():
            notes[source].update(self._faults(source, repair))
            if repair != translations[source]:
                notes[source].add("repaired")
        return repairs

    def _assemble(self, parts: Sequence[str], translations: Mapping[str, str], notes: Notes) -> Draft:
        """Joins the translations of a source's parts. A part that has none stays as it is."""
        draft_notes = {note for part in parts for note in notes[part]} - {_COPIED}
        if "refused" not in draft_notes and any(part not in translations for part in parts):
            draft_notes.add("failed")
        texts = [self._end_like(part, translations[part]) if part in translations else part for part in parts]
        return Draft(join_lines(texts), frozenset(draft_notes))

    def _end_like(self, source: str, translation: str) -> str:
        """Ends the translation of a clause with the clause's mark, not with the full stop that a model gives it."""
        mark = _CLAUSE_MARKS[self.to].get(source[-1])
        if not mark or translation.endswith(mark):
            return translation
        return translation.rstrip(".。,，;；:： ") + mark
