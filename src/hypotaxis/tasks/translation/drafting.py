"""Drafts lines: cuts them into units, takes each from the memory or the translator, and puts them together again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from hypotaxis.core.language import Language, join_lines
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.backend import Backend
from hypotaxis.tasks.translation.chunking import stripped_span, units_of
from hypotaxis.tasks.translation.draft import Draft
from hypotaxis.tasks.translation.memory import memory_key
from hypotaxis.tasks.translation.screening import has_english_phrase, needs_translation
from hypotaxis.tasks.translation.unit_drafting import UnitDrafter

Span = tuple[int, int]


@dataclass(frozen=True)
class Drafter:
    backend: Backend
    to: Language
    model: Model
    glossary: Glossary | None = None
    memory: Mapping[str, str] = field(default_factory=dict)  # by `memory_key`
    beam: int = 4

    def lines(self, lines: Sequence[str]) -> list[Draft]:
        """Returns a draft for each line. Indentation and line breaks are kept, as is text in the target language."""
        spans_by_line = [self._unit_spans(line) for line in lines]
        units = (line[start:end] for line, spans in zip(lines, spans_by_line, strict=True) for start, end in spans)
        drafts = self._draft_units(dict.fromkeys(units))
        return [_assemble_line(line, spans, drafts) for line, spans in zip(lines, spans_by_line, strict=True)]

    def _is_in_memory(self, text: str) -> bool:
        return memory_key(text) in self.memory

    def _unit_spans(self, line: str) -> list[Span]:
        """A line or a sentence that the memory has stays whole, however long it is."""
        if self._is_in_memory(line):
            return [stripped_span(line)]
        spans = []
        for start, end in sentence_spans(line):
            sentence = line[start:end]
            if self._is_in_memory(sentence):
                spans.append((start, end))
            else:
                spans += [(start + unit_start, start + unit_end) for unit_start, unit_end in units_of(sentence)]
        return spans

    def _draft_units(self, units: Iterable[str]) -> dict[str, Draft]:
        drafts = {}
        to_translate = []
        for unit in units:
            if self._is_in_memory(unit):
                drafts[unit] = Draft(self.memory[memory_key(unit)], frozenset({"memory"}))
            elif needs_translation(unit, self.to):
                to_translate.append(unit)
            elif self.to == "zh" and has_english_phrase(unit):
                drafts[unit] = Draft(unit, frozenset({"mixed"}))
            else:
                drafts[unit] = Draft(unit)
        return drafts | UnitDrafter(self.backend, self.to, self.model, self.glossary, self.beam).draft(to_translate)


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
    return Draft(text, notes)
