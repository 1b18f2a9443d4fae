"""Drafts a whole text, a chunk at a time, and tells the user which lines to check."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputWarning
from hypotaxis.core.language import LANGUAGE_NAMES, OTHER_LANGUAGE, Language
from hypotaxis.core.segment import cell_text
from hypotaxis.io.format import DraftUnit
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.reader import Row
from hypotaxis.pipeline.stream import Progress
from hypotaxis.tasks.translation.context import NEIGHBOUR_LINES
from hypotaxis.tasks.translation.draft import NOTES, Draft
from hypotaxis.tasks.translation.drafting import Drafter
from hypotaxis.tasks.translation.memory import memory_key

CHUNK_CHARACTERS = 8_000
_CHARACTERS_PER_ROW = 8  # counted on top of its text, so that empty rows fill a chunk too
MAX_NAMED_LINES = 20  # in a warning


class DraftedSegment(NamedTuple):
    unit: DraftUnit
    line: int
    notes: frozenset[str]  # keys of NOTES
    is_copy: bool  # of the source, with nothing to note


def _source_of(row: Row) -> str:
    return cell_text(row.cells[0])


def _lines_to_draft(rows: Sequence[Row]) -> list[str]:
    return ["" if row.settled else _source_of(row) for row in rows]


def _unique_id(row: Row, number: int, used_ids: set[str]) -> str:
    if not row.id:
        return str(number)
    return f"{row.id}#{number}" if row.id in used_ids else row.id


def _drafted_segment(row: Row, draft: Draft, segment_id: str) -> DraftedSegment:
    """A row that the input locks, or whose translation it confirms, keeps that in place of a draft."""
    reason = ""
    if row.settled:
        reason, translation = row.settled
        draft = Draft(translation)
    source = _source_of(row)
    unit = DraftUnit(segment_id, row.labelled(source), row.labelled(draft.text), draft.remarks, reason)
    is_copy = not draft.notes and memory_key(draft.text) == memory_key(source)
    return DraftedSegment(unit, row.line, draft.notes, is_copy)


def draft_text(text: ParallelText, drafter: Drafter, progress: Progress | None = None) -> Iterator[DraftedSegment]:
    """Yields the draft of each row of a text, with an id that no other row has."""
    used_ids: set[str] = set()
    done = 0
    before: list[str] = []
    row_chunks = chunks(text, lambda row: len(_source_of(row)) + _CHARACTERS_PER_ROW, CHUNK_CHARACTERS)
    for rows, next_rows in pairwise(chain(row_chunks, [[]])):
        lines = _lines_to_draft(rows)
        drafts = drafter.lines(lines, before, _lines_to_draft(next_rows[:NEIGHBOUR_LINES]))
        before = lines[-NEIGHBOUR_LINES:]
        for row, draft in zip(rows, drafts, strict=True):
            done += 1
            segment_id = _unique_id(row, done, used_ids)
            used_ids.add(segment_id)
            yield _drafted_segment(row, draft, segment_id)
        if progress:
            progress(done, text.count)


def _list_lines(lines: Sequence[int]) -> str:
    listing = ", ".join(map(str, lines[:MAX_NAMED_LINES]))
    if len(lines) > MAX_NAMED_LINES:
        listing += f" and {len(lines) - MAX_NAMED_LINES:,} more"
    return listing


class Checklist:
    """Gathers the lines that a person should check."""

    def __init__(self, text: ParallelText, to: Language) -> None:
        self._text = text
        self._to = to
        self._lines_by_note: dict[str, list[int]] = {note: [] for note in NOTES}
        self._all_copied = True

    def add(self, segment: DraftedSegment) -> None:
        self._all_copied &= segment.is_copy
        for note in segment.notes - {"memory"}:
            self._lines_by_note[note].append(segment.line)

    def warn(self) -> None:
        """Issues a warning for each kind of note, at the caller of the function that calls this."""
        name = self._text.name
        if self._all_copied and self._text.languages[0] == self._to:
            message = (
                f"{name} is in {LANGUAGE_NAMES[self._to]} already, so it was only copied. "
                f"Did you mean --to {OTHER_LANGUAGE[self._to]}?"
            )
            warnings.warn(message, InputWarning, stacklevel=3)
        for note, lines in self._lines_by_note.items():
            if lines:
                warnings.warn(f"{name}, line {_list_lines(lines)}: {NOTES[note]}", InputWarning, stacklevel=3)
