"""Makes readers of tables: of delimited text, of a workbook's sheets, and of the tables in a document."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import main_language
from hypotaxis.core.segment import cell_text
from hypotaxis.io.file import File
from hypotaxis.io.format import InputFile
from hypotaxis.io.layout.column_order import match_columns
from hypotaxis.io.layout.delimited import find_table, is_bilingual
from hypotaxis.io.layout.header_row import MAX_HEADER_ROW
from hypotaxis.io.layout.headers import EXPORTED_SOURCE
from hypotaxis.io.layout.table import Columns, Table
from hypotaxis.io.lines import FileLines, Lines
from hypotaxis.io.reader import LeftOut, NumberedCells, Reader, Reiterable, Row, quoted

NamedTables = dict[str, list[NumberedCells]]


def read_table(table: Table, stem: str, blank_lines: Callable[[], Iterable[int]] | None = None) -> Reader:
    """A table of one column is named after its file. `blank_lines` gives the numbers of its empty rows, in order."""
    names = table.names if table.width > 1 else [stem]
    reader = Reader(names, table, references=table.references, left_out=table.left_out, own_columns=table.own_columns)
    if not (blank_lines and table.is_list):
        return reader
    header_line = max((number for number, _ in islice(table.rows, table.body_start)), default=0)

    def spaced_rows() -> Iterator[Row]:
        blank_rows = (Row(number, [""] * len(names)) for number in blank_lines() if number > header_line)
        return iter(heapq.merge(table, blank_rows, key=lambda row: row.line))

    return replace(reader, spaced_rows=Reiterable(spaced_rows))


def read_delimited(lines: Lines, columns: Columns | None, pairs: bool, expected: bool = False) -> Reader:
    """Reads lines as a table if they are one, and else as a segment a line.

    A table is `expected` where the file's suffix says so. Lines from Python are one only if `columns` are named.
    """
    if pairs and (columns or isinstance(lines, FileLines)):
        rows = find_table(lines, expected or bool(columns))
        if rows:
            return read_table(Table(rows, lines.name, columns), lines.stem, rows.blank_lines)

    def line_rows() -> Iterator[Row]:
        return (Row(number, [line]) for number, line in enumerate(lines, 1))

    return Reader([lines.stem], Reiterable(line_rows), "line")


def read_delimited_file(file: InputFile) -> Reader:
    """Reads a text file whose suffix says that it is a table."""
    return read_delimited(file.lines, file.columns, file.pairs, expected=True)


def delimited_cells(file: InputFile) -> list[NumberedCells]:
    """The rows of a text file that is known to be a table."""
    return list(find_table(file.lines, expected=True) or ())


def read_tables(file: File, parts: NamedTables, columns: Columns | None) -> Reader:
    """Reads the sheets or tables that hold pairs, end to end. If none does, it reads all that hold text."""
    if exported := {name: rows for name, rows in parts.items() if EXPORTED_SOURCE in rows[0][1]}:
        parts = exported
    tables = _choose_tables(file, parts, columns)
    readers = {}
    last_number = 0
    for name, rows in parts.items():
        start = last_number + 1 if rows[0][0] > last_number else 1  # a document numbers its tables' rows through
        last_number = rows[-1][0]
        if name in tables:
            readers[name] = read_table(tables[name], file.stem, _blank_rows_of(rows, start))

    first, *others = readers.values()
    reader = _end_to_end(file, readers) if others else first
    unread = [_left_out_part(name, rows) for name, rows in parts.items() if name not in tables]
    return replace(reader, left_out=[*reader.left_out, *unread])


def _blank_rows_of(rows: list[NumberedCells], start: int) -> Callable[[], Iterable[int]]:
    filled = {number for number, _ in rows}
    return lambda: (number for number in range(start, rows[-1][0]) if number not in filled)


def _left_out_part(name: str, rows: list[NumberedCells]) -> LeftOut:
    texts = [cell for _, cells in rows for cell in cells if cell]
    remedy = "To read a sheet or table that holds no pairs, save it in its own file."
    return LeftOut(name, len(texts), quoted(texts[0]), remedy)


def _choose_tables(file: File, parts: NamedTables, columns: Columns | None) -> dict[str, Table]:
    """A part that is not translated yet is read too, if it is headed like one that is."""

    def table(name: str) -> Table:
        return Table(parts[name], f"{file.name}, {name}" if len(parts) > 1 else file.name, columns)

    tables = {name: table(name) for name, rows in parts.items() if any(is_bilingual(cells) for _, cells in rows)}
    known_headers = [translated.header for translated in tables.values()]
    for name in (name for name in parts if name not in tables):
        if not known_headers or any(cells in known_headers for _, cells in parts[name][:MAX_HEADER_ROW]):
            with suppress(InputError):  # it has no text, or not the named columns
                tables[name] = table(name)
    if not tables:
        table(max(parts, key=lambda name: len(parts[name])))  # which raises the reason
    return {name: tables[name] for name in parts if name in tables}


def _end_to_end(file: File, readers: dict[str, Reader]) -> Reader:
    """Each table is a document, whose columns are matched with those of the first."""
    first_name, first = next(iter(readers.items()))
    first_language = main_language(cell_text(row.cells[0]) for row in first.rows)
    rows: list[Row] = []
    spaced_rows: list[Row] = []
    for name, reader in readers.items():
        order = match_columns(f"{file.name}: {first_name!r}", first.names, repr(name), reader.names)
        if len(order) == 1 and main_language(cell_text(row.cells[0]) for row in reader.rows) != first_language:
            raise InputError(
                f"{file.name}: {first_name!r} and {name!r} have one language each. If one translates the other, "
                "put them side by side, or save each in its own file."
            )
        matched = reader.only(order)
        rows += [row._replace(document=row.document or name) for row in matched.rows]
        spaced_rows += [row._replace(document=row.document or name) for row in matched.spaced_rows or matched.rows]
    left_out = [part for reader in readers.values() for part in reader.left_out]
    is_spaced = all(reader.spaced_rows for reader in readers.values())
    return Reader(
        first.names,
        rows,
        references=first.references,
        left_out=left_out,
        own_columns=[column for reader in readers.values() for column in reader.own_columns],
        spaced_rows=spaced_rows if is_spaced else None,
    )
