"""Finds a table's header, and reads its rows as a source with its translations."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import regex

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import HAN
from hypotaxis.io.layout import headers
from hypotaxis.io.layout.columns import SENTENCE_MARK, Column, choose_columns
from hypotaxis.io.layout.delimited import is_bilingual
from hypotaxis.io.reader import SAMPLE_ROWS, NumberedCells, Row

Columns = Sequence[str | int]  # the source's and its translations', by name or by number from 1
MAX_HEADER_ROW = 10  # a title may stand above it
MAX_HEADER_LENGTH = 40  # characters in one of its cells

# A table that `analyze` wrote has a column NAME.text for each text.
_EXPORT_SUFFIX = ".text"
EXPORTED_SOURCE = f"source{_EXPORT_SUFFIX}"


class ColumnWarning(InputWarning):
    """A column of text was left out."""


class Table:
    """The rows of a table, as a source with its translations. Unless `columns` names those, they are told by content.

    The layout is guessed from `sample`, by default the first rows. With `headed`, the first row is surely the header.
    """

    def __init__(
        self,
        rows: Iterable[NumberedCells],
        name: str,
        columns: Columns | None = None,
        sample: Sequence[NumberedCells] = (),
        headed: bool = False,
    ) -> None:
        self.rows = rows
        self.name = name
        sample = sample or list(islice(rows, SAMPLE_ROWS))
        header_index = 0 if headed else _find_header(sample, columns or ())
        self.header = [] if header_index is None else sample[header_index][1]
        self.body_start = 0 if header_index is None else header_index + 1  # past the header and any title above it
        self.width = max(self._body_width(sample), len(self.header))

        all_columns = self._sample_columns(sample)
        texts = self._text_columns(all_columns, columns)
        self.text_indices = [column.index for column in texts]
        self.names = [column.name for column in texts]
        self.references = frozenset(column.name for column in texts[1:] if headers.REFERENCE.fullmatch(column.header))

        others = [column for column in all_columns if column.index not in self.text_indices]
        self._id_index = _index_of(headers.ID, others)
        self._document_index = _index_of(headers.DOCUMENT, others)
        if not columns and EXPORTED_SOURCE not in self.header:
            self._warn_of_texts_among(others)

    def __iter__(self) -> Iterator[Row]:
        indices = [*self.text_indices, self._id_index, self._document_index]
        for number, cells in islice(self.rows, self.body_start, None):
            if any(cells[self.width :]):
                raise InputError(
                    f"{self.name}, line {number}: {len(cells)} cells, where the table has {self.width}. "
                    "Put text that holds the separator in quotation marks, or take it out."
                )
            if cells == self.header and self.width > 1:  # the header again, as where files were joined
                continue
            *texts, row_id, document = (
                cells[index] if index is not None and index < len(cells) else "" for index in indices
            )
            yield Row(number, [*texts], row_id, document)

    def _body_width(self, sample: Sequence[NumberedCells]) -> int:
        if isinstance(self.rows, list):  # a sheet's cells cannot run into each other, so a row may be wider than most
            return max(len(cells) for _, cells in self.rows)
        if self.header:
            widths = {len(self.header), *(len(cells) for _, cells in sample[self.body_start :])}
            if len(widths) > 2:  # commas of the text part its cells
                return len(self.header)
        return _usual_width(sample)

    def _sample_columns(self, sample: Sequence[NumberedCells]) -> list[Column]:
        body = [cells for _, cells in sample[self.body_start :]]
        columns = []
        for index in range(self.width):
            header = self.header[index] if index < len(self.header) else ""
            filled_cells = [cells[index] for cells in body if index < len(cells) and cells[index]]
            columns.append(Column(index, header, filled_cells))
        return columns

    def _text_columns(self, columns: Sequence[Column], names: Columns | None) -> list[Column]:
        """Returns the source and then its translations."""
        if names:
            return [self._column_named(name, columns) for name in names]
        if EXPORTED_SOURCE in self.header:
            exported = [column for column in columns if column.header.endswith(_EXPORT_SUFFIX)]
            return [replace(column, header=column.header.removesuffix(_EXPORT_SUFFIX)) for column in exported]
        if texts := choose_columns(columns):
            return texts
        raise InputError(f"{self.name} has no column of text. If it has, name it with --columns.")

    def _column_named(self, name: str | int, columns: Sequence[Column]) -> Column:
        """Finds a column by its header, and failing that by its number."""
        key = _column_key(name)
        by_header = [column for column in columns if key and column.header.casefold() == key]
        by_number = [column for column in columns if str(column.index + 1) == key]
        if matches := by_header + by_number:
            return matches[0]
        listed_headers = "".join(f"{column.header}, " for column in columns if column.header)
        raise InputError(f"{self.name} has no column {name!r}. Use {listed_headers}1 to {self.width}.")

    def _warn_of_texts_among(self, unread: Sequence[Column]) -> None:
        if left_out := [column.name for column in unread if column.is_text]:
            warnings.warn(
                f"{self.name}: the source is {self.names[0]}. Left out, as no translation of it: "
                f"{', '.join(left_out)}. --columns chooses the source and its translations.",
                ColumnWarning,
                stacklevel=3,
            )


def _column_key(name: str | int) -> str:
    return str(name).strip().casefold()


def _index_of(header: regex.Pattern[str], columns: Sequence[Column]) -> int | None:
    return next((column.index for column in columns if header.fullmatch(column.header)), None)


def _usual_width(sample: Sequence[NumberedCells]) -> int:
    """Returns the commonest number of cells among the rows that have several, or 1."""
    widths = Counter(len(cells) for _, cells in sample if len(cells) > 1)
    return max(widths, key=widths.__getitem__, default=1)


def _find_header(sample: Sequence[NumberedCells], columns: Columns) -> int | None:
    """Returns the index of the first row that has one of the named columns, or else guesses it."""
    names = {key for key in map(_column_key, columns) if not key.isdecimal()}
    for index, (_, cells) in enumerate(sample[:MAX_HEADER_ROW]):
        if not names.isdisjoint(map(str.casefold, cells)):
            return index
    return _guess_header(sample)


def _guess_header(sample: Sequence[NumberedCells]) -> int | None:
    """Returns the index of the first header that names a text, or else of the last one before the first pair."""
    width = _usual_width(sample)
    header_index = None
    for index, (_, cells) in enumerate(sample[:MAX_HEADER_ROW]):
        is_wide_enough = sum(map(bool, cells)) >= min(width, 2)
        if is_wide_enough and _could_be_header(cells, sample[index + 1 : index + MAX_HEADER_ROW]):
            header_index = index
            if any(map(headers.names_text, cells)):
                break
        elif width == 1 or _is_pair(cells):
            break
    return header_index


def _is_pair(cells: Sequence[str]) -> bool:
    """Tells whether a row has both languages, and is no line of a title such as `项目： | Manual`."""
    return is_bilingual(cells) and not cells[0].endswith((":", "："))


def _could_be_header(cells: Sequence[str], below: Sequence[NumberedCells]) -> bool:
    """A header has short labels. One of them names a text, or all are in English and stand over longer Chinese."""
    labels = [cell for cell in cells if cell]
    if EXPORTED_SOURCE in labels:
        return True
    if any(len(label) > MAX_HEADER_LENGTH or SENTENCE_MARK.search(label) for label in labels):
        return False
    if chinese_labels := list(filter(HAN.search, labels)):
        if is_bilingual(labels[:2]):  # the English may translate the Chinese, as in `输出 | output`
            labels = chinese_labels
        return any(map(headers.names_text, labels))
    if any(map(headers.names_text, labels)):
        return True
    return len(set(labels)) == len(labels) > 1 and _stands_over_longer_chinese(cells, below)


def _stands_over_longer_chinese(cells: Sequence[str], below: Sequence[NumberedCells]) -> bool:
    pairs = (pair for _, row in below for pair in zip(cells, row, strict=False))
    return any(len(cell) > len(label) and HAN.search(cell) for label, cell in pairs)
