"""Excel workbooks."""

import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.limits import MAX_COLUMNS
from hypotaxis.io.file import File
from hypotaxis.io.format import Add, Format, InputFile, NumberedCells, RowDict, RowLayout, SheetRow, join_lists
from hypotaxis.io.reader import Reader
from hypotaxis.io.tables import read_tables

MOST_ROWS, LONGEST_CELL = 1_048_576, 32_767  # Excel's limits


def read_sheets(file: File) -> dict[str, list[tuple[int, list[str]]]]:
    """The rows that are not empty, of each sheet that is shown. A formula gives the value that was saved with it."""
    import openpyxl
    from openpyxl.utils.escape import unescape

    def text(cell: str) -> str:
        """An escape stands for a unit of UTF-16, so two may make one character."""
        return unescape(cell).encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()

    def cells(row: Iterable[object]) -> list[str]:
        found = ["" if cell is None else text(str(cell)) for cell in row]
        return found[: max((at + 1 for at, cell in enumerate(found) if cell), default=0)]

    sheets: dict[str, list[tuple[int, list[str]]]] = {}
    with file.zipped(), file.open() as opened, warnings.catch_warnings(action="ignore"):
        for sheet in openpyxl.load_workbook(opened, read_only=True, data_only=True, keep_links=False).worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            rows = sheets[sheet.title] = []
            for number, row in enumerate(
                sheet.iter_rows(values_only=True) if sheet.sheet_state == "visible" else (), 1
            ):
                if number > MOST_ROWS or any(row[MAX_COLUMNS:]):
                    raise InputError(
                        f"{file.name}, sheet {sheet.title}, row {number}: a cell lies past the limit of "
                        f"{MAX_COLUMNS:,} columns or {MOST_ROWS:,} rows. Delete it."
                    )
                if found := cells(row[:MAX_COLUMNS]):
                    rows.append((number, found))
    return {name: rows for name, rows in sheets.items() if rows}


@contextmanager
def writing_sheets(file: BinaryIO) -> Iterator[Callable[[str, RowDict], None]]:
    """A function that adds a row to a named sheet. The first row's keys are its header. Text is never a formula."""
    import xlsxwriter

    counts: dict[str, int] = {}

    def add(name: str, row: RowDict) -> None:
        if name not in counts:
            sheet, counts[name] = book.add_worksheet(name), 1
            for at, (key, value) in enumerate(row.items()):
                wide = key.endswith(("text", "example")) or (isinstance(value, str) and len(value) > 16)
                sheet.set_column(at, at, 60 if wide else 14, wrapped if wide else top)
                sheet.write_string(0, at, key, bold)
            sheet.freeze_panes(1, 0)
        sheet, number = book.get_worksheet_by_name(name), counts[name]
        if number == MOST_ROWS:
            raise InputError(f"Excel holds at most {MOST_ROWS:,} rows. Write CSV or Parquet instead.")
        for at, value in enumerate(row.values()):
            if isinstance(value, str) and value:
                if len(value) > LONGEST_CELL:
                    message = f"Row {number + 1} of {name} is cut to Excel's {LONGEST_CELL:,} characters a cell."
                    warnings.warn(message, InputWarning, stacklevel=2)
                if value.startswith("<r>") and value.endswith("</r>"):  # the library would take it for its own markup
                    value += " "
                sheet.write_string(number, at, value)
            elif value not in (None, ""):
                sheet.write(number, at, value)
        sheet.autofilter(0, 0, number, len(row) - 1)
        counts[name] += 1

    with tempfile.TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        top, wrapped = book.add_format({"valign": "top"}), book.add_format({"text_wrap": True, "valign": "top"})
        yield add
        book.close()


def _read(file: InputFile) -> Reader:
    sheets = read_sheets(file.file)
    return read_tables(file.file, sheets, file.columns) if sheets else Reader([file.file.stem], [])


def _read_longest_sheet(file: InputFile) -> list[NumberedCells]:
    return max(read_sheets(file.file).values(), key=len, default=[])


@contextmanager
def _write_sheets(file: BinaryIO) -> Iterator[Add[SheetRow]]:
    with writing_sheets(file) as add:
        yield lambda sheet_row: add(*sheet_row)


@contextmanager
def _write_rows(file: BinaryIO, layout: RowLayout) -> Iterator[Add[RowDict]]:
    with writing_sheets(file) as add:
        yield lambda row: add("Sheet1", join_lists(row))


XLSX = Format(
    "Excel",
    (".xlsx",),
    zip_member="xl/workbook.xml",
    read=_read,
    read_cells=_read_longest_sheet,
    write_sheets=_write_sheets,
    write_rows=_write_rows,
)
