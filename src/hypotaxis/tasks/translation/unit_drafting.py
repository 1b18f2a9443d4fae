"""Drafts units: chooses among a translator's candidates, retries what is unusable, and repairs the rest."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hypotaxis.core.language import Language, join_lines
from hypotaxis.core.protected_text import blank_protected
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.backend import Backend, Search
from hypotaxis.tasks.translation.chunking import halve
from hypotaxis.tasks.translation.draft import Draft
from hypotaxis.tasks.translation.protection import draft_protected
from hypotaxis.tasks.translation.punctuation import full_width
from hypotaxis.tasks.translation.repairs.editing import repair_drafts
from hypotaxis.tasks.translation.repairs.faults import Requirements
from hypotaxis.tasks.translation.screening import is_degenerate, is_untranslated

MIN_HALVED_LENGTH = 12  # characters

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
        """Returns a draft for each source, with its protected text unchanged."""
        return draft_protected(sources, self._draft_as_given, self.model)

    def _draft_as_given(self, sources: Sequence[str]) -> dict[str, Draft]:
        """What is unusable is retried, then halved, and at last left as it is."""
        notes: Notes = defaultdict(set)
        translations = self._translate(sources, notes, retry=False)
        unusable = [source for source in sources if source not in translations]
        translations |= self._translate([source for source in unusable if "refused" not in notes[source]], notes)

        # A source that was copied stays whole: in halves, a name that was rightly copied would be spoilt.
        halved = {
            source: _halves(source)
            for source in unusable
            if source not in translations and len(source) >= MIN_HALVED_LENGTH and not notes[source]
        }
        translations |= self._translate([half for half in _distinct_halves(halved) if half not in translations], notes)

        translations |= self._repair(translations, notes)
        return {source: self._assemble(halved.get(source, [source]), translations, notes) for source in sources}

    def _required(self, source: str) -> Requirements:
        return Requirements(source, self.to, self.glossary)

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
            if usable := [text for text in attempts if not is_degenerate(source, text)]:
                translations[source] = self._required(source).least_faulty(usable)
        return translations

    def _repair(self, translations: Mapping[str, str], notes: Notes) -> dict[str, str]:
        """Returns the repairs of the faulty translations, and notes what was repaired and which numbers stay wrong."""
        faulty = {}
        for source, text in translations.items():
            required = self._required(source)
            if required.wrong_numbers(text) or required.missing_terms(text):
                faulty[source] = text
        repairs = repair_drafts(faulty, self.to, self.model, self.glossary)
        texts = {source: repair.text for source, repair in repairs.items()}
        for source, text in texts.items():
            if self._required(source).wrong_numbers(text):
                notes[source].add("numbers")
            if text != translations[source]:
                notes[source].add("repaired")
        return texts

    def _assemble(self, parts: Sequence[str], translations: Mapping[str, str], notes: Notes) -> Draft:
        """Joins the translations of a source's parts, and names the terms that they lack. One with none stays."""
        draft_notes = {note for part in parts for note in notes[part]} - {_COPIED}
        if "refused" not in draft_notes and any(part not in translations for part in parts):
            draft_notes.add("failed")
        missing_terms = []
        for part in filter(translations.__contains__, parts):
            required = self._required(part)
            missing_terms += [
                f"{term} = {required.rendering(term)}" for term in required.missing_terms(translations[part])
            ]
        if missing_terms:
            draft_notes.add("terms")
        texts = [self._punctuate(part, translations[part]) if part in translations else part for part in parts]
        return Draft(join_lines(texts), frozenset(draft_notes), missing_terms=tuple(dict.fromkeys(missing_terms)))

    def _punctuate(self, source: str, translation: str) -> str:
        """Ends the translation of a clause with the clause's mark, not with the full stop that a model gives it."""
        if self.to == "zh":
            translation = full_width(translation, source)
        mark = _CLAUSE_MARKS[self.to].get(blank_protected(source)[-1:])
        if not mark or translation.endswith(mark):
            return translation
        return translation.rstrip(".。,，;；:： ") + mark
