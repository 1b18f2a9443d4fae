"""Finds the tables in which a Word document has a column for translations, as Trados and memoQ export them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import main_language
from hypotaxis.io.docx_text import cell_text, row_cells
from hypotaxis.io.layout import headers
from hypotaxis.io.layout.header_row import MAX_HEADER_ROW
from hypotaxis.io.layout.table import Columns, Table
from hypotaxis.io.markup import Element

_TARGET_HEADER = regex.compile(r"(?i)target|translation|译文|翻译|目标(?:文本|语)")
_TRADOS_TARGET_HEADER = "Target segment"


class CellPair(NamedTuple):
    source: Element
    target: Element  # it is the source, where a column is translated in its place


class _Layout(NamedTuple):
    first_row: int
    source: int
    target: int


def _named_layout(texts: Sequence[list[str]], columns: Columns) -> _Layout | None:
    with suppress(InputError):  # of several tables, not all need have the columns
        table = Table(list(enumerate(texts, 1)), "", columns)
        source, *targets = table.text_indices
        return _Layout(table.body_start, source, targets[0] if targets else source)
    return None


def _header_columns(cells: Sequence[str]) -> tuple[int, int] | None:
    """The columns of the source and the target, if these cells name them so, or name two languages."""
    texts = [index for index, cell in enumerate(cells) if headers.names_text(cell)]
    sources = [index for index in texts if headers.names_source(cells[index])]
    targets = [index for index in texts if _TARGET_HEADER.search(cells[index]) and index not in sources]
    languages = [index for index in texts if headers.names_language(cells[index]) and index not in sources + targets]
    if len(sources[:1] + targets[:1] + languages) < 2:
        return None
    return (sources or languages).pop(0), (targets or languages).pop(0)


def _guessed_layout(texts: Sequence[list[str]]) -> _Layout | None:
    """Two columns in one language are no source and target, whatever their headers. Think of a network's nodes."""
    for index, cells in enumerate(texts[:MAX_HEADER_ROW]):
        if columns := _header_columns(cells):
            body = [row for row in texts[index + 1 :] if len(row) > max(columns)]
            sources, targets = ([row[column] for row in body if row[column]] for column in columns)
            is_translation = not targets or main_language(sources) != main_language(targets)
            if is_translation or cells[columns[1]] == _TRADOS_TARGET_HEADER:
                return _Layout(index + 1, *columns)
    return None


def cell_pairs(table: Element, columns: Columns | None) -> list[CellPair] | None:
    """The source and target of each row, or None if the table has no such columns."""
    rows = [row_cells(row) for row in table.iter("{*}tr") if next(row.iterancestors("{*}tbl")) is table]
    filled_rows = [(cells, texts) for cells in rows if any(texts := list(map(cell_text, cells)))]
    if not filled_rows:
        return None
    all_texts = [texts for _, texts in filled_rows]
    layout = _named_layout(all_texts, columns) if columns else _guessed_layout(all_texts)
    if layout is None:
        return None
    body = [cells for cells, _ in filled_rows[layout.first_row :] if len(cells) > max(layout.source, layout.target)]
    pairs = (CellPair(cells[layout.source], cells[layout.target]) for cells in body)
    return [pair for pair in pairs if pair.source is not None and pair.target is not None]
