"""Drafts a whole text, a chunk at a time, and tells the user which lines to check."""

import logging
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import LANGUAGE_NAMES, OTHER_LANGUAGE, Language
from hypotaxis.core.segment import cell_text
from hypotaxis.io.original import DraftUnit
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.reader import Row
from hypotaxis.pipeline.stream import Progress
from hypotaxis.tasks.translation.context import NEIGHBOUR_LINES
from hypotaxis.tasks.translation.draft import NOTES
from hypotaxis.tasks.translation.drafting import Drafter
from hypotaxis.tasks.translation.memory import memory_key
from hypotaxis.tasks.translation.tagged_drafting import TaggedDraft, draft_tagged

log = logging.getLogger(__name__)

CHUNK_CHARACTERS = 8_000
_CHARACTERS_PER_ROW = 8  # counted on top of its text, so that empty rows fill a chunk too
MAX_NAMED_LINES = 20  # in a warning

REPLACEABLE: dict[str, tuple[str, ...]] = {  # the states of `Row.settled` whose targets a draft may replace
    "none": (),
    "unconfirmed": ("unconfirmed",),
    "all": ("unconfirmed", "translated", "approved"),
}
_FAILURES = frozenset({"failed", "refused"})


class DraftedSegment(NamedTuple):
    unit: DraftUnit
    line: int
    notes: frozenset[str]  # keys of NOTES
    is_copy: bool  # of the source, with nothing to note


def _source_of(row: Row) -> str:
    return cell_text(row.cells[0])


def _is_kept(row: Row, overwrite: str) -> bool:
    if row.settled is None:
        return False
    return row.settled[0] not in REPLACEABLE[overwrite] or not _source_of(row)


def _lines_to_draft(rows: Sequence[Row], overwrite: str) -> list[str]:
    return ["" if _is_kept(row, overwrite) else _source_of(row) for row in rows]


def _unique_id(row: Row, number: int, used_ids: set[str]) -> str:
    if not row.id:
        return str(number)
    return f"{row.id}#{number}" if row.id in used_ids else row.id


def _drafted_segment(row: Row, tagged: TaggedDraft, segment_id: str, overwrite: str) -> DraftedSegment:
    """A translation that the input has gives way only as `overwrite` allows, and never to a draft that failed."""
    draft = tagged.draft
    source = _source_of(row)
    has_failed = not _FAILURES.isdisjoint(draft.notes)
    if row.settled and (has_failed or _is_kept(row, overwrite)):
        reason, translation = row.settled
        unit = DraftUnit(segment_id, row.labelled(source), row.labelled(translation), settled=reason)
        return DraftedSegment(unit, row.line, draft.notes & _FAILURES, is_copy=False)
    repeats_source = memory_key(draft.text) == memory_key(source)
    unit = DraftUnit(
        id=segment_id,
        source=row.labelled(source),
        target=row.labelled(draft.text),
        note=draft.remarks,
        near_matches=draft.near_matches,
        tokens=tagged.tokens,
        is_untranslated=has_failed and repeats_source,
    )
    return DraftedSegment(unit, row.line, draft.notes, is_copy=repeats_source and not draft.notes)


def draft_rows(
    all_rows: Iterable[Row], count: int, drafter: Drafter, overwrite: str, progress: Progress | None = None
) -> Iterator[DraftedSegment]:
    """Yields the draft of each row, with an id that no other row has. Rows that have tokens get drafts with tokens."""
    used_ids: set[str] = set()
    done = 0
    before: list[str] = []
    row_chunks = chunks(all_rows, lambda row: len(_source_of(row)) + _CHARACTERS_PER_ROW, CHUNK_CHARACTERS)
    for rows, next_rows in pairwise(chain(row_chunks, [[]])):
        lines = _lines_to_draft(rows, overwrite)
        after = _lines_to_draft(next_rows[:NEIGHBOUR_LINES], overwrite)
        if any(row.tokens for row in rows):
            segments = [() if _is_kept(row, overwrite) else row.tokens for row in rows]
            drafts = draft_tagged(segments, drafter, before, after)
        else:
            drafts = [TaggedDraft(draft) for draft in drafter.lines(lines, before, after)]
        before = lines[-NEIGHBOUR_LINES:]
        for row, draft in zip(rows, drafts, strict=True):
            done += 1
            segment_id = _unique_id(row, done, used_ids)
            used_ids.add(segment_id)
            yield _drafted_segment(row, draft, segment_id, overwrite)
        if progress:
            progress(done, count)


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
        self._kept_count = 0
        self._all_copied = True

    def add(self, segment: DraftedSegment) -> None:
        self._all_copied &= segment.is_copy
        self._kept_count += segment.unit.settled in REPLACEABLE["all"]
        for note in segment.notes - {"memory"}:
            self._lines_by_note[note].append(segment.line)

    def refuse_mere_copy(self) -> None:
        """Raises if the text is in the target language, and so none of it was translated."""
        if self._all_copied and self._text.languages[0] == self._to:
            raise InputError(
                f"{self._text.name} is in {LANGUAGE_NAMES[self._to]} already, so there is nothing to translate. "
                f"Did you mean --to {OTHER_LANGUAGE[self._to]}?"
            )

    def warn(self) -> None:
        """Issues a warning for each kind of note, at the caller of the function that calls this."""
        name = self._text.name
        if self._kept_count:
            log.info("Translations that %s has are kept: %s. --overwrite replaces them.", name, f"{self._kept_count:,}")
        for note, lines in self._lines_by_note.items():
            if lines:
                warnings.warn(f"{name}, line {_list_lines(lines)}: {NOTES[note]}", InputWarning, stacklevel=3)
