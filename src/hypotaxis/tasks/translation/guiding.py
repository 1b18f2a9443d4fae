"""Gets a glossary's terms from a model that reads no prompt, by writing them into its source."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import regex

from hypotaxis.core.language import OTHER_LANGUAGE, Language, weighted_length
from hypotaxis.io.splicing import Edit, splice
from hypotaxis.parsing.domain import with_vocabulary
from hypotaxis.parsing.glossary import Glossary, TermMatch
from hypotaxis.parsing.inflection import plural_of_phrase
from hypotaxis.parsing.parser import Parser
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.backend import Backend, Search
from hypotaxis.tasks.translation.chunking import halve_at_clause
from hypotaxis.tasks.translation.piecewise import Piece, joined
from hypotaxis.tasks.translation.repairs.aligned_draft import WordColumns
from hypotaxis.tasks.translation.repairs.faults import Requirements
from hypotaxis.tasks.translation.repairs.terms import is_article
from hypotaxis.tasks.translation.reranking import USUAL_LENGTH_RATIO
from hypotaxis.tasks.translation.screening import usable_candidates
from hypotaxis.tasks.translation.splicing import apply_edits
from hypotaxis.tasks.translation.stand_ins import StandIns

MIN_LENGTH_SHARE = 0.75  # of the plain translation's length; a shorter one has won its terms by leaving something out

_ENGLISH_MARKS = str.maketrans("，；：", ",;:")
_PLURAL_BEFORE = regex.compile(
    r"""
    \b (?: two | three | four | five | six | both | these | those | several | multiple | many | one[ ]or[ ]more
         | (?: plurality | pair | number ) [ ] of ) [ ]
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.REVERSE,
)
_PLURAL_AFTER = regex.compile(r"(?<ending>s\b)|(?= (?:are|were)\b)")
_CONJUNCTION_BEFORE = regex.compile(r"\b(?:and|or|of) (?:the |an? )?", regex.REVERSE)


class _Hinted(NamedTuple):
    """A source in which terms are replaced by their renderings or by stand-ins."""

    text: str
    stand_ins: StandIns
    renderings: list[str]  # for which the stand-ins stand

    def restore(self, draft: str) -> str | None:
        """Returns a draft with renderings for its stand-ins, or None if it has garbled one."""
        edits = []
        for start, end, index in self.stand_ins.find(draft):
            if not 0 <= index < len(self.renderings):
                return None
            edits.append(_in_number(draft, start, end, self.renderings[index]))
        return apply_edits(draft, edits)


def _in_number(draft: str, start: int, end: int, rendering: str) -> Edit:
    """Returns the edit that puts a noun in place of a stand-in, in the plural where the words around it show one."""
    after = _PLURAL_AFTER.match(draft, end)
    if after and after["ending"]:
        return Edit(start, after.end(), plural_of_phrase(rendering))
    agrees_with_verb = after and not _CONJUNCTION_BEFORE.match(draft, 0, start)
    is_plural = agrees_with_verb or _PLURAL_BEFORE.match(draft, 0, start)
    return Edit(start, end, plural_of_phrase(rendering) if is_plural else rendering)


@dataclass(frozen=True, eq=False)
class _Plan:
    """The occurrences of terms that may be hinted in one source."""

    required: Requirements
    hintable: list[TermMatch]
    nouns: list[TermMatch]  # among those; a stand-in reads as a name, so it can hold the place of a noun only

    @classmethod
    def of(cls, required: Requirements, source: WordColumns) -> Self:
        """A common English word that is no noun here is left to the model, since it may have another sense."""
        hintable = []
        nouns = []
        for match in required.plain_occurrences:
            words = source.overlapping(match.start, match.end)
            is_noun = source.is_nominal(words[-1])
            if is_article(required.rendering(match.term)) or (source.is_ambiguous(words) and not is_noun):
                continue
            hintable.append(match)
            if is_noun:
                nouns.append(match)
        return cls(required, hintable, nouns)

    def lacking(self, matches: Iterable[TermMatch], draft: str) -> list[TermMatch]:
        """Returns those of the occurrences whose terms a draft lacks."""
        missing = set(self.required.missing_terms(draft))
        return [match for match in matches if match.term in missing]

    def hint(self, by_stand_in: Sequence[TermMatch] = ()) -> _Hinted:
        """Writes a stand-in for these occurrences, and for all others their rendering, which a model can inflect."""
        required = self.required
        stand_ins = StandIns.for_source(required.source)
        renderings = list(dict.fromkeys(required.rendering(match.term) for match in by_stand_in))
        edits = []
        for match in self.hintable:
            text = required.rendering(match.term)
            if match in by_stand_in:
                text = stand_ins.code(renderings.index(text))
            edits.append(Edit(match.start, match.end, f" {text} "))
        return _Hinted(" ".join(splice(required.source, edits).split()), stand_ins, renderings)


def _better(required: Requirements, draft: str, rivals: Iterable[str]) -> str:
    usual_length = USUAL_LENGTH_RATIO[OTHER_LANGUAGE[required.to]] * weighted_length(required.source)
    min_length = MIN_LENGTH_SHARE * min(weighted_length(draft), usual_length)
    usable = usable_candidates(required.source, rivals, required.to)
    return required.least_faulty([draft, *(rival for rival in usable if weighted_length(rival) >= min_length)])


@dataclass(frozen=True)
class Guided:
    """A translator that tries again where a term is missing, and offers the result first if it has fewer faults.

    The tries are: with the renderings in the source; with stand-ins for the nouns that are still missing; and, since a
    model that drops even those is leaving out a clause, in two parts. A term with a negation or a degree is
    never hinted.
    """

    backend: Backend
    parser: Parser
    glossary: Glossary

    @classmethod
    def by_glossary(cls, backend: Backend, model: Model, glossary: Glossary) -> Self:
        return cls(backend, with_vocabulary(model.parser, glossary.terms), glossary)

    def candidates(self, texts: Sequence[str], to: Language, search: Search) -> list[list[str]]:
        beams = self.backend.candidates(texts, to, search)
        drafts = self._first_drafts(texts, beams, to)

        hints = {plan: plan.hint() for plan, draft in drafts.items() if plan.lacking(plan.hintable, draft)}
        drafts |= self._try_hints(drafts, hints, to, search)
        hints = {plan: plan.hint(nouns) for plan in hints if (nouns := plan.lacking(plan.nouns, drafts[plan]))}
        drafts |= self._try_hints(drafts, hints, to, search)
        cut_short = {plan: drafts[plan] for plan in hints if plan.lacking(plan.nouns, drafts[plan])}
        drafts |= self._try_halves(cut_short, to, search)

        best = {plan.required.source: [draft] for plan, draft in drafts.items()}
        return [list(dict.fromkeys(best.get(text, []) + beam)) for text, beam in zip(texts, beams, strict=True)]

    def _first_drafts(self, texts: Sequence[str], beams: Sequence[list[str]], to: Language) -> dict[_Plan, str]:
        """Returns the best candidate for each source with a term that the first usable candidate lacks."""
        drafts = {}
        for text, beam in zip(texts, beams, strict=True):
            required = Requirements(text, to, self.glossary)
            usable = usable_candidates(text, beam, to) if required.occurrences else []
            if usable and required.missing_terms(usable[0]):
                drafts[required] = required.least_faulty(usable)
        sides = self.parser.sides([required.source for required in drafts], split=False) if drafts else []
        return {
            _Plan.of(required, WordColumns(side)): drafts[required]
            for required, side in zip(drafts, sides, strict=True)
        }

    def _try_hints(
        self, drafts: Mapping[_Plan, str], hints: Mapping[_Plan, _Hinted], to: Language, search: Search
    ) -> dict[_Plan, str]:
        if not hints:
            return {}
        beams = self.backend.candidates([hinted.text for hinted in hints.values()], to, search)
        return {
            plan: _better(plan.required, drafts[plan], filter(None, map(hinted.restore, beam)))
            for (plan, hinted), beam in zip(hints.items(), beams, strict=True)
        }

    def _try_halves(self, drafts: Mapping[_Plan, str], to: Language, search: Search) -> dict[_Plan, str]:
        halved = {
            plan: [half.strip() for half in clauses]
            for plan in drafts
            if (clauses := halve_at_clause(plan.required.source))
        }
        if not halved:
            return {}
        texts = list(dict.fromkeys(half for halves in halved.values() for half in halves))
        beams = zip(texts, self.candidates(texts, to, search), strict=True)
        usable = {text: usable_candidates(text, beam, to) for text, beam in beams}
        if (unusable := [text for text in texts if not usable[text]]) and not search.retry:
            retries = zip(unusable, self.candidates(unusable, to, replace(search, retry=True)), strict=True)
            usable |= {text: usable_candidates(text, beam, to) for text, beam in retries}
        improved = {}
        for plan, halves in halved.items():
            if all(usable[half] for half in halves):
                pieces = [Piece(half, _closing_mark(half)) for half in halves]
                rival = joined(pieces, [usable[half][0] for half in halves], to)
                improved[plan] = _better(plan.required, drafts[plan], [rival])
        return improved


def _closing_mark(clause: str) -> str:
    mark = clause[-1].translate(_ENGLISH_MARKS)
    return mark if mark in ",;:" else "."
