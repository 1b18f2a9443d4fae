"""Makes readers of tables: of delimited text, of a workbook's sheets, and of the tables in a document."""

import warnings
from collections.abc import Iterator

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import Language, main_language
from hypotaxis.io.file import File
from hypotaxis.io.format import InputFile
from hypotaxis.io.layout.delimited import find_table, is_bilingual
from hypotaxis.io.layout.table import EXPORTED_SOURCE, Columns, Table
from hypotaxis.io.lines import FileLines, Lines
from hypotaxis.io.reader import NumberedCells, Reader, Reiterable, Row

NamedTables = dict[str, list[NumberedCells]]


def read_table(table: Table, stem: str) -> Reader:
    """A table of one column is named after its file."""
    return Reader(table.names if table.width > 1 else [stem], table, references=table.references)


def read_delimited(lines: Lines, columns: Columns | None, pairs: bool, expected: bool = False) -> Reader:
    """Reads lines as a table if they are one, and else as a segment a line.

    A table is `expected` where the file's suffix says so. Lines from Python are one only if `columns` are named.
    """
    if pairs and (columns or isinstance(lines, FileLines)):
        rows = find_table(lines, expected or bool(columns))
        if rows:
            return read_table(Table(rows, lines.name, columns, rows.sample()), lines.stem)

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
    """Reads the sheets or tables that hold both languages, end to end. If none does, it reads the longest."""
    exported = {name: rows for name, rows in parts.items() if EXPORTED_SOURCE in rows[0][1]}
    parts = exported or parts
    tables = {}
    for name in _choose_parts(file, parts):
        place = f"{file.name}, {name}" if len(parts) > 1 else file.name
        tables[name] = Table(parts[name], place, columns)
    first, *others = tables.values()
    if not others:
        return read_table(first, file.stem)
    return Reader(first.names, _join_tables(file, tables), references=first.references)


def _choose_parts(file: File, parts: NamedTables) -> list[str]:
    chosen = [name for name, rows in parts.items() if any(is_bilingual(cells) for _, cells in rows)]
    if not chosen:
        chosen = [max(parts, key=lambda name: len(parts[name]))]
    if left_out := [name for name in parts if name not in chosen]:
        message = f"{file.name}: left out, since it holds no pairs: {', '.join(left_out)}."
        warnings.warn(message, InputWarning, stacklevel=2)
    return chosen


def _column_languages(rows: list[Row]) -> list[Language]:
    columns = zip(*(row.cells for row in rows), strict=True)
    return [main_language(map(str, column)) for column in columns]


def _join_tables(file: File, tables: dict[str, Table]) -> list[Row]:
    """Each table is a document. One that has its two columns the other way round is turned to match the first."""
    rows_by_table = {name: list(table) for name, table in tables.items()}
    first_name = next(iter(tables))
    first_languages = _column_languages(rows_by_table[first_name])
    joined = []
    for name, rows in rows_by_table.items():
        languages = _column_languages(rows)
        if languages != first_languages:
            if len(languages) != 2 or languages[::-1] != first_languages:
                raise InputError(
                    f"{file.name}: {first_name!r} and {name!r} have unlike columns. Save each in its own file."
                )
            rows = [row._replace(cells=row.cells[::-1]) for row in rows]
        joined += [row._replace(document=row.document or name) for row in rows]
    return joined
