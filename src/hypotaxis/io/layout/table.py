"""Reads a table's rows as a source with its translations. Its layout is judged on all of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, count, islice

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.io.layout import headers
from hypotaxis.io.layout.columns import Column, choose_columns
from hypotaxis.io.layout.header_row import MAX_HEADER_ROW, TableStart, find_start
from hypotaxis.io.layout.headers import EXPORTED_SOURCE
from hypotaxis.io.layout.sampling import EvenSample
from hypotaxis.io.reader import NUMBER, LeftOut, NumberedCells, OwnCell, Row, quoted

Columns = Sequence[str | int]  # the source's and its translations', by name or by number from 1
CHOOSE_COLUMNS = "--columns chooses the source and its translations."
MAX_OWN_COLUMNS = 50  # a table with more carries none into results
MAX_OWN_LENGTH = 40  # the mean of a column's cells. Longer ones are text, and no labels.
_NO_NUMBER = frozenset(["na", "n/a", "nan", "none", "null", "-"])
ROWS_PER_COLUMN = 3 * MAX_HEADER_ROW  # the first so many rows that fill a column are sampled, however late they come


def _is_word(cell: str) -> bool:
    return bool(cell) and not NUMBER.fullmatch(cell) and (len(cell) > len("none") or cell.lower() not in _NO_NUMBER)


class _Survey:
    """What one pass shows of a table: a sample that begins with its first rows, and counts of all rows."""

    def __init__(self, rows: Iterable[NumberedCells]) -> None:
        self.widths: Counter[int] = Counter()
        self.filled_counts: Counter[int] = Counter()  # by column
        self.word_counts: Counter[int] = Counter()  # of the filled cells that are no numbers, up to ROWS_PER_COLUMN
        spread: EvenSample[tuple[int, list[str]]] = EvenSample()
        sampled: dict[int, list[str]] = {}
        for position, (_, cells) in enumerate(rows):
            self.widths[len(cells)] += 1
            spread.add((position, cells))
            for index in compress(count(), cells):
                self.filled_counts[index] += 1
                if self.word_counts[index] < ROWS_PER_COLUMN:  # more than can stand above the body
                    self.word_counts[index] += _is_word(cells[index])
                if self.filled_counts[index] <= ROWS_PER_COLUMN:
                    sampled[position] = cells
            if position < MAX_HEADER_ROW:
                sampled[position] = cells
        self.sample = [cells for _, cells in sorted((sampled | dict(spread.items)).items())]

    @property
    def usual_width(self) -> int:
        """The commonest number of cells among the rows that have several, or 1."""
        return max((width for width in self.widths if width > 1), key=self.widths.__getitem__, default=1)


class Table:
    """The rows of a table, as a source with its translations. Unless `columns` names those, they are told by content.

    With `headed`, the first row is surely the header.

    Attributes:
        left_out: All filled cells that are in no segment, but for those of a header that names a text.
        own_columns: Those that results carry beside the texts, as `Reader` has them. Notes are not among them.
        has_pairs: Whether some column could be a translation of the source, by its language and length.
        is_list: Whether only one column is filled, so that nothing but its place tells a row.
    """

    def __init__(
        self, rows: Iterable[NumberedCells], name: str, columns: Columns | None = None, headed: bool = False
    ) -> None:
        self.rows = rows
        self.name = name
        survey = _Survey(rows)
        named = [_column_key(column) for column in columns or ()]
        start = TableStart(0, 1) if headed else find_start(survey.sample, survey.usual_width, named)
        self.header = [] if start.header_index is None else survey.sample[start.header_index]
        self.body_start = start.body_index
        self.width = max(self._body_width(survey), len(self.header))

        all_columns = self._sample_columns(survey.sample)
        texts = self._text_columns(all_columns, columns)
        self.text_indices = [column.index for column in texts]
        self.names = [column.name for column in texts]
        self.references = frozenset(column.name for column in texts[1:] if headers.REFERENCE.fullmatch(column.header))
        self.has_pairs = any(map(texts[0].could_translate, texts[1:]))
        self.is_list = not headed and sum(bool(column.cells) for column in all_columns) == 1

        others = [column for column in all_columns if column.index not in self.text_indices]
        self._id_index = _index_of(headers.ID, others)
        self._document_index = _index_of(headers.DOCUMENT, others)
        self._own = self._choose_own(others)
        self.own_columns = [(column.header, self._is_numeric(survey, column)) for column in self._own]
        self.left_out = list(self._left_out_above(survey, headed))
        if not columns and EXPORTED_SOURCE not in self.header:
            self.left_out += self._left_out_columns(survey, others)

    def __iter__(self) -> Iterator[Row]:
        first_indices = [*self.text_indices, self._id_index, self._document_index]
        first_indices += [column.index for column in self._own]
        text_count = len(self.text_indices)
        indices = first_indices
        labels = frozenset(filter(None, self.header))
        for number, cells in islice(self.rows, self.body_start, None):
            if any(cells[self.width :]):
                raise InputError(
                    f"{self.name}, line {number}: {len(cells)} cells, where the table has {self.width}. "
                    "Put text that holds the separator in quotation marks, or take it out."
                )
            if len(labels.intersection(cells)) > 1:  # the header again, as where files were joined
                indices = self._indices_under(cells, number, first_indices)
                continue
            chosen = [cells[index] if index is not None and index < len(cells) else "" for index in indices]
            row_id, document, *own_texts = chosen[text_count:]
            own_cells = tuple(OwnCell(column.header, text) for column, text in zip(self._own, own_texts, strict=True))
            yield Row(number, [*chosen[:text_count]], row_id, document, own_cells=own_cells)

    def _choose_own(self, unread: Sequence[Column]) -> list[Column]:
        own = [
            column
            for column in unread
            if column.header
            and column.cells
            and column.index not in (self._id_index, self._document_index)
            and column.mean_length <= MAX_OWN_LENGTH
            and not (headers.REMARKS.fullmatch(column.header) or headers.names_text(column.header))
            and not (column.is_text and column.third_language)
        ]
        is_result = EXPORTED_SOURCE in self.header or "signature" in self.header
        return [] if is_result or len(own) > MAX_OWN_COLUMNS else own

    def _is_numeric(self, survey: _Survey, column: Column) -> bool:
        above = [cells[column.index] for cells in survey.sample[: self.body_start] if column.index < len(cells)]
        return survey.word_counts[column.index] == sum(map(_is_word, above))

    def _indices_under(self, header: list[str], number: int, indices: list[int | None]) -> list[int | None]:
        """Returns where the columns of the first header stand under a later one."""
        if header == self.header:
            return indices
        if sorted(header) != sorted(self.header) or len(set(header)) < self.width:
            raise InputError(
                f"{self.name}, line {number}: a second header, with other columns than the first. "
                "Save each table in its own file."
            )
        return [None if index is None else header.index(self.header[index]) for index in indices]

    def _body_width(self, survey: _Survey) -> int:
        if isinstance(self.rows, list):  # a sheet's cells cannot run into each other, so a row may be wider than most
            return max(survey.widths)
        body_widths = survey.widths - Counter(map(len, survey.sample[: self.body_start]))
        if self.header and len({len(self.header), *body_widths}) > 2:  # commas of the text part its cells
            return len(self.header)
        return survey.usual_width

    def _sample_columns(self, sample: Sequence[list[str]]) -> list[Column]:
        body = [cells for cells in sample[self.body_start :] if sorted(cells) != sorted(self.header)]
        columns = []
        for index in range(self.width):
            header = self.header[index] if index < len(self.header) else ""
            filled = {row: cells[index] for row, cells in enumerate(body) if index < len(cells) and cells[index]}
            columns.append(Column(index, header, filled))
        return columns

    def _text_columns(self, columns: Sequence[Column], names: Columns | None) -> list[Column]:
        """Returns the source and then its translations."""
        if names:
            return [self._column_named(name, columns) for name in names]
        if EXPORTED_SOURCE in self.header:
            exported = [column for column in columns if column.header.endswith(headers.EXPORT_SUFFIX)]
            return [replace(column, header=column.header.removesuffix(headers.EXPORT_SUFFIX)) for column in exported]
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

    def _left_out_above(self, survey: _Survey, headed: bool) -> Iterator[LeftOut]:
        title_rows = survey.sample[: self.body_start - bool(self.header)]
        if title := [cell for cells in title_rows for cell in cells if cell]:
            yield LeftOut("the title", len(title), quoted(title[0]))
        is_plain = headed or EXPORTED_SOURCE in self.header or any(map(headers.names_text, self.header))
        if self.header and not is_plain:
            labels = list(filter(None, self.header))
            yield LeftOut("the header", len(labels), quoted(" | ".join(labels)))

    def _left_out_columns(self, survey: _Survey, unread: Sequence[Column]) -> Iterator[LeftOut]:
        above = Counter(index for cells in survey.sample[: self.body_start] for index in compress(count(), cells))
        for column in unread:
            if column.cells and column.index not in (self._id_index, self._document_index):
                cell_count = survey.filled_counts[column.index] - above[column.index]
                what = f"the column {column.header}" if column.header else column.name
                remedy = CHOOSE_COLUMNS if column.is_text else ""
                yield LeftOut(
                    what, cell_count, column.third_language or quoted(column.cells[0]), remedy, column in self._own
                )


def _column_key(name: str | int) -> str:
    return str(name).strip().casefold()


def _index_of(header: regex.Pattern[str], columns: Sequence[Column]) -> int | None:
    return next((column.index for column in columns if header.fullmatch(column.header)), None)
