"""Reads cells that are merged over several rows of a sheet or of a document's table."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

import regex

from hypotaxis.core.language import detect_language, join_lines, weighted_length
from hypotaxis.io.layout.columns import MAX_LENGTH_RATIO, SENTENCE_MARK
from hypotaxis.io.reader import NumberedCells

_WORD = regex.compile(r"\p{Han}|\p{L}{2}")
_SIGNS_OF_A_SIDE = 2  # of the three that `_is_side` looks for


class Merge(NamedTuple):
    """A cell that reaches over several rows."""

    first_row: int  # the row's number
    last_row: int
    column: int  # from 0


def _columns(rows: Sequence[list[str]]) -> list[list[str]]:
    return [list(filter(None, column)) for column in zip_longest(*rows, fillvalue="")]


def _is_side(column: int, rows: Sequence[list[str]]) -> bool:
    """Whether a merged cell is a source or a translation of the rows beside it, and no label such as their chapter."""
    text = rows[0][column]
    language = detect_language(text)
    neighbours = [" ".join(cells) for cells in _columns(rows) if cells and cells != [text]]
    counterparts = [other for other in neighbours if _WORD.search(other) and detect_language(other) != language]
    if not counterparts or not _WORD.search(text):
        return False
    length = weighted_length(text)
    lower_cells = (cell for cells in rows[1:] for cell in cells if _WORD.search(cell))
    is_sentence = bool(SENTENCE_MARK.search(text))
    is_alone_in_its_language = language not in map(detect_language, lower_cells)
    is_about_as_long = any(
        length / MAX_LENGTH_RATIO <= weighted_length(other) <= length * MAX_LENGTH_RATIO for other in counterparts
    )
    return is_sentence + is_alone_in_its_language + is_about_as_long >= _SIGNS_OF_A_SIDE


def _join_cells(cells: Sequence[str]) -> str:
    """Sentences run on. Terms and labels get a line each, and of ids and numbers the first is kept."""
    if any(map(SENTENCE_MARK.search, cells)):
        return join_lines(cells)
    if not any(map(_WORD.search, cells)):
        return cells[0] if cells else ""
    return "\n".join(dict.fromkeys(cells))


def _fill_down(column: int, rows: Sequence[list[str]]) -> None:
    for cells in rows[1:]:
        cells.extend([""] * (column + 1 - len(cells)))
        cells[column] = rows[0][column]


def join_merged_rows(table: Sequence[NumberedCells], merges: Iterable[Merge]) -> list[NumberedCells]:
    """Makes one row of those that a merged source or translation spans. A merged label counts in each of its rows."""
    numbers = [number for number, _ in table]
    rows = [list(cells) for _, cells in table]
    continuations: set[int] = set()  # the indices of the rows that belong to the one above
    labels = []
    for merge in merges:
        start = bisect_left(numbers, merge.first_row)
        stop = bisect_right(numbers, merge.last_row)
        spanned = rows[start:stop]
        if len(spanned) < 2 or not any(spanned[0][merge.column : merge.column + 1]):
            continue
        for cells in spanned[1:]:  # what a merge covers is not shown
            if merge.column < len(cells):
                cells[merge.column] = ""
        if _is_side(merge.column, spanned):
            continuations.update(range(start + 1, stop))
        elif not SENTENCE_MARK.search(spanned[0][merge.column]):
            labels.append((merge.column, spanned))
    for column, spanned in labels:
        _fill_down(column, spanned)

    groups: list[tuple[int, list[list[str]]]] = []
    for index, (number, cells) in enumerate(zip(numbers, rows, strict=True)):
        if index not in continuations:
            groups.append((number, []))
        groups[-1][1].append(cells)
    return [(number, list(map(_join_cells, _columns(group))) if group[1:] else group[0]) for number, group in groups]
