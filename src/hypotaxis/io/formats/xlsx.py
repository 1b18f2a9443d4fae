"""Excel workbooks."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from hypotaxis.core.errors import InputError
from hypotaxis.core.limits import MAX_SHEET_ROWS
from hypotaxis.io.file import File
from hypotaxis.io.format import Add, Format, InputFile, RowDict, RowLayout, SheetRow, join_lists
from hypotaxis.io.reader import NumberedCells, Reader
from hypotaxis.io.tables import NamedTables, read_tables

MAX_CELL_LENGTH = 32_767  # Excel's limit
_NARROW_WIDTH = 14  # characters
_WIDE_WIDTH = 60
_MAX_NARROW_TEXT = 16  # a column whose first cell is longer is wide


def read_sheets(file: File) -> NamedTables:
    """The rows of each sheet that is shown and not empty."""
    from hypotaxis.io.xlsx_cells import Workbook

    with file.zipped() as archive:
        sheets = Workbook(archive, file.name).shown_sheets()
    return {name: rows for name, rows in sheets.items() if rows}


def _read(file: InputFile) -> Reader:
    sheets = read_sheets(file.file)
    return read_tables(file.file, sheets, file.columns) if sheets else Reader([file.file.stem], [])


def _read_longest_sheet(file: InputFile) -> list[NumberedCells]:
    return max(read_sheets(file.file).values(), key=len, default=[])


class _SheetWriter:
    """Adds rows to the sheets of an XlsxWriter workbook. A sheet's first row gives it its header."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._row_counts: dict[str, int] = {}  # by sheet, with the header
        self._header_style = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        self._narrow_style = book.add_format({"valign": "top"})
        self._wide_style = book.add_format({"text_wrap": True, "valign": "top"})

    def _start_sheet(self, name: str, row: RowDict) -> None:
        sheet = self._book.add_worksheet(name)
        for column, (header, cell) in enumerate(row.items()):
            if header.endswith(("text", "example", "message")) or (
                isinstance(cell, str) and len(cell) > _MAX_NARROW_TEXT
            ):
                sheet.set_column(column, column, _WIDE_WIDTH, self._wide_style)
            else:
                sheet.set_column(column, column, _NARROW_WIDTH, self._narrow_style)
            sheet.write_string(0, column, header, self._header_style)
        sheet.freeze_panes(1, 0)
        self._row_counts[name] = 1

    def add(self, sheet_row: SheetRow) -> None:
        """Text is written as text, and never as a formula."""
        name, row = sheet_row
        if name not in self._row_counts:
            self._start_sheet(name, row)
        sheet = self._book.get_worksheet_by_name(name)
        row_index = self._row_counts[name]
        if row_index == MAX_SHEET_ROWS:
            raise InputError(f"Excel holds at most {MAX_SHEET_ROWS:,} rows. Write CSV or Parquet instead.")
        for column, cell in enumerate(row.values()):
            if isinstance(cell, str) and cell:
                if len(cell) > MAX_CELL_LENGTH:
                    raise InputError(
                        f"Row {row_index + 1:,} of {name} has a text longer than Excel's limit of "
                        f"{MAX_CELL_LENGTH:,} characters a cell. Write CSV or Parquet instead."
                    )
                if cell.startswith("<r>") and cell.endswith("</r>"):  # the library would take it for rich text
                    cell += " "
                sheet.write_string(row_index, column, cell)
            elif cell not in (None, ""):
                sheet.write(row_index, column, cell)
        sheet.autofilter(0, 0, row_index, len(row) - 1)
        self._row_counts[name] += 1


@contextmanager
def _write_sheets(file: BinaryIO) -> Iterator[Add[SheetRow]]:
    import xlsxwriter

    with tempfile.TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        yield _SheetWriter(book).add
        book.close()


@contextmanager
def _write_rows(file: BinaryIO, layout: RowLayout) -> Iterator[Add[RowDict]]:
    with _write_sheets(file) as add:
        yield lambda row: add(SheetRow("Sheet1", join_lists(row)))


XLSX = Format(
    "Excel",
    (".xlsx",),
    sniff_zip=lambda archive: "xl/workbook.xml" in archive.namelist(),
    read=_read,
    may_hold_html=True,
    read_cells=_read_longest_sheet,
    write_sheets=_write_sheets,
    write_rows=_write_rows,
)
