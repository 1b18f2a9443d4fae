"""Drafts lines: cuts them into units, takes each from the memory or the translator, and puts them together again."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from hypotaxis.core.language import Language, join_lines
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.backend import Backend, Search
from hypotaxis.tasks.translation.chunking import stripped_span, unit_texts, units_of
from hypotaxis.tasks.translation.context import Contexts
from hypotaxis.tasks.translation.draft import Draft, NearMatch
from hypotaxis.tasks.translation.memory import Memory
from hypotaxis.tasks.translation.screening import has_english_phrase, needs_translation
from hypotaxis.tasks.translation.unit_drafting import UnitDrafter

Span = tuple[int, int]


@dataclass(frozen=True)
class _InContext:
    """Passes the contexts on with each search."""

    backend: Backend
    contexts: Contexts

    def candidates(self, texts: Sequence[str], to: Language, search: Search) -> list[list[str]]:
        return self.backend.candidates(texts, to, replace(search, context_of=self.contexts.of))


@dataclass(frozen=True)
class Drafter:
    backend: Backend
    to: Language
    model: Model
    glossary: Glossary | None = None
    memory: Memory | None = None
    beam: int = 4

    def lines(self, lines: Sequence[str], before: Sequence[str] = (), after: Sequence[str] = ()) -> list[Draft]:
        """Returns a draft for each line. Indentation and line breaks are kept, as is text in the target language.

        The lines `before` and `after` are only context.
        """
        spans_by_line = [self._unit_spans(line) for line in lines]
        units_by_line = [
            [line[start:end] for start, end in spans] for line, spans in zip(lines, spans_by_line, strict=True)
        ]
        near_matches = cache(self._near_matches)
        contexts = Contexts([*map(unit_texts, before), *units_by_line, *map(unit_texts, after)], near_matches)
        drafts = self._draft_units(dict.fromkeys(unit for units in units_by_line for unit in units), contexts)
        line_drafts = []
        for line, spans, units in zip(lines, spans_by_line, units_by_line, strict=True):
            draft = _assemble_line(line, spans, drafts)
            if "memory" not in draft.notes:
                draft = draft._replace(near_matches=_near_matches_of_line(line, units, near_matches))
            line_drafts.append(draft)
        return line_drafts

    def _recall(self, text: str) -> str | None:
        return self.memory.translation(text) if self.memory else None

    def _near_matches(self, text: str) -> tuple[NearMatch, ...]:
        if not self.memory or self._recall(text) or not needs_translation(text, self.to):
            return ()
        return self.memory.near_matches(text)

    def _unit_spans(self, line: str) -> list[Span]:
        """A line or a sentence that the memory has stays whole, however long it is."""
        if self._recall(line):
            return [stripped_span(line)]
        spans = []
        for start, end in sentence_spans(line):
            sentence = line[start:end]
            if self._recall(sentence):
                spans.append((start, end))
            else:
                spans += [(start + unit_start, start + unit_end) for unit_start, unit_end in units_of(sentence)]
        return spans

    def _draft_units(self, units: Iterable[str], contexts: Contexts) -> dict[str, Draft]:
        drafts = {}
        to_translate = []
        for unit in units:
            if translation := self._recall(unit):
                drafts[unit] = Draft(translation, frozenset({"memory"}))
            elif needs_translation(unit, self.to):
                to_translate.append(unit)
            elif self.to == "zh" and has_english_phrase(unit):
                drafts[unit] = Draft(unit, frozenset({"mixed"}))
            else:
                drafts[unit] = Draft(unit)
        backend = _InContext(self.backend, contexts)
        return drafts | UnitDrafter(backend, self.to, self.model, self.glossary, self.beam).draft(to_translate)


def _near_matches_of_line(
    line: str, units: Sequence[str], near_matches: Callable[[str], tuple[NearMatch, ...]]
) -> tuple[NearMatch, ...]:
    """Returns the matches of the whole line, or else the best of each of its units."""
    if matches := near_matches(line.strip()):
        return matches
    best_matches = dict.fromkeys(match for unit in units for match in near_matches(unit)[:1])
    return tuple(sorted(best_matches, key=lambda match: -match.percent))


def _append(text: str, addition: str) -> str:
    """Appends with a space, except beside Chinese."""
    tail = text[-2:]  # a character and perhaps a closing quotation mark: all that `join_lines` looks at
    return text + join_lines([tail, addition])[len(tail.strip()) :]


def _assemble_line(line: str, spans: Sequence[Span], drafts: Mapping[str, Draft]) -> Draft:
    """Puts the units' drafts in their places. A line is from the memory only if all of its units are."""
    unit_drafts = [drafts[line[start:end]] for start, end in spans]
    text = ""
    previous_end = 0
    for (start, end), draft in zip(spans, unit_drafts, strict=True):
        gap = line[previous_end:start]
        if not text or "\n" in gap or "\t" in gap:
            text += gap + draft.text
        else:
            text = _append(text, draft.text)
        previous_end = end

    notes = frozenset(note for draft in unit_drafts for note in draft.notes)
    if not all("memory" in draft.notes for draft in unit_drafts):
        notes -= {"memory"}
    missing_terms = dict.fromkeys(term for draft in unit_drafts for term in draft.missing_terms)
    return Draft(text, notes, missing_terms=tuple(missing_terms))
