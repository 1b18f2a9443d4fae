"""The cells of a workbook, as its reader sees them.

The sheets are read here and not by openpyxl. While it streams it shows no merged cells, hidden columns or raised text,
and its warnings can only be silenced for all threads at once.
"""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from zipfile import ZipFile

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.limits import MAX_COLUMNS, MAX_SHEET_ROWS
from hypotaxis.io.docx_package import part_elements, related_parts, relationships
from hypotaxis.io.docx_text import in_script
from hypotaxis.io.markup import Element, attribute, local_name
from hypotaxis.io.merged_cells import Merge, join_merged_rows
from hypotaxis.io.reader import NumberedCells
from hypotaxis.io.xlsx_notation import (
    BUILTIN_DATE_FORMATS,
    MAC_EPOCH,
    WINDOWS_EPOCH,
    date_of,
    is_date_format,
    row_and_column,
    unescape,
)

WORKBOOK_PART = "xl/workbook.xml"
_TRUE = "1", "true"
_SHOWN_DIGITS = 15  # Excel's precision


def _rich_text(string: Element) -> str:
    """The text of a shared or an inline string, without its pronunciation guides."""
    runs = [("", string.findtext("{*}t", ""))]
    runs += [(attribute(run, "{*}rPr/{*}vertAlign"), run.findtext("{*}t", "")) for run in string.iterchildren("{*}r")]
    stretches = []
    for script, alike in groupby(runs, itemgetter(0)):
        stretches.append(in_script("".join(text for _, text in alike), script))
    return _unescaped("".join(stretches))


def _unescaped(text: str) -> str:
    if "_x" in text:
        text = unescape(text)
    return text.replace("\r\n", "\n").strip()


def _is_hidden(row_or_column: Element) -> bool:
    size = row_or_column.get("width") or row_or_column.get("ht")
    return row_or_column.get("hidden") in _TRUE or (size is not None and float(size) == 0)


@dataclass
class _Sheet:
    """What has been read of a sheet. Its columns come before its rows, and its filters and merges after them."""

    place: str  # for messages
    rows: list[NumberedCells] = field(default_factory=list)
    last_row: int = 0
    hidden_columns: set[int] = field(default_factory=set)  # from 1
    hidden_rows: set[int] = field(default_factory=set)  # but not those of a group that is folded
    merges: list[Merge] = field(default_factory=list)
    is_filtered: bool = False

    def shown_rows(self) -> list[NumberedCells]:
        """A filter is only a view, so the rows that it hides are read."""
        rows = self.rows
        if self.hidden_rows and not self.is_filtered:
            rows = [row for row in rows if row[0] not in self.hidden_rows]
            message = f"{self.place}: {len(self.hidden_rows):,} hidden rows are not read. Unhide them to have them."
            warnings.warn(message, InputWarning, stacklevel=2)
        return join_merged_rows(rows, self.merges) if self.merges else rows


class Workbook:
    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive = archive
        self._name = name
        self._strings = [_rich_text(string) for string in self._supporting_elements("sharedStrings", "si")]
        self._date_styles = self._read_date_styles()
        settings = self._elements(WORKBOOK_PART, "workbookPr")
        self._epoch = MAC_EPOCH if any(element.get("date1904") in _TRUE for element in settings) else WINDOWS_EPOCH

    def _elements(self, part: str, *tags: str) -> Iterator[Element]:
        return part_elements(self._archive, part, self._name, *tags)

    def _supporting_elements(self, kind: str, *tags: str) -> Iterator[Element]:
        part = next(iter(related_parts(self._archive, WORKBOOK_PART, kind)), f"xl/{kind}.xml")
        return self._elements(part, *tags)

    def _read_date_styles(self) -> set[str]:
        """The indices of the cell styles that show a number as a date."""
        formats = dict.fromkeys(BUILTIN_DATE_FORMATS, True)
        is_date = []
        for element in self._supporting_elements("styles", "numFmt", "xf"):
            if local_name(element) == "numFmt":
                formats[element.get("numFmtId")] = is_date_format(element.get("formatCode", ""))
            elif local_name(element.getparent()) == "cellXfs":
                is_date.append(formats.get(element.get("numFmtId")))
        return {str(index) for index, shows_date in enumerate(is_date) if shows_date}

    def _cell_text(self, cell: Element) -> str:
        """A formula gives the value that was saved with it, and an error such as #N/A gives nothing."""
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return "".join(map(_rich_text, cell.iterchildren("{*}is")))
        value = cell.findtext("{*}v")
        if not value or kind == "e":
            return ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return str(value in _TRUE)
        if kind != "n" or (value.isdecimal() and cell.get("s") not in self._date_styles):
            return _unescaped(value)
        if cell.get("s") in self._date_styles:
            with suppress(OverflowError, ValueError):
                return str(date_of(float(value), self._epoch))
        return f"{float(value):.{_SHOWN_DIGITS}g}"

    def _add_row(self, sheet: _Sheet, row: Element) -> None:
        """Only a row that is not empty is kept, without the empty cells at its end."""
        sheet.last_row = int(float(row.get("r", sheet.last_row + 1)))
        cells: list[str] = []
        column = 0
        for cell in row.iterchildren("{*}c"):
            column = row_and_column(cell.get("r", ""))[1] or column + 1
            text = "" if column in sheet.hidden_columns else self._cell_text(cell)
            if not text:
                continue
            if column > MAX_COLUMNS or sheet.last_row > MAX_SHEET_ROWS:
                raise InputError(
                    f"{sheet.place}, row {sheet.last_row}: a cell lies past the limit of "
                    f"{MAX_COLUMNS:,} columns or {MAX_SHEET_ROWS:,} rows. Delete it."
                )
            cells += [""] * (column - len(cells))
            cells[column - 1] = text
        if cells:
            sheet.rows.append((sheet.last_row, cells))
            if _is_hidden(row) and row.get("outlineLevel", "0") == "0":
                sheet.hidden_rows.add(sheet.last_row)

    def _read_sheet(self, title: str, part: str) -> list[NumberedCells]:
        sheet = _Sheet(f"{self._name}, sheet {title}")
        for element in self._elements(part, "col", "row", "filterColumn", "mergeCell"):
            tag = local_name(element)
            if tag == "row":
                self._add_row(sheet, element)
            elif tag == "col" and _is_hidden(element):
                last_column = min(int(element.get("max")), MAX_COLUMNS)
                sheet.hidden_columns.update(range(int(element.get("min")), last_column + 1))
            elif tag == "filterColumn":
                sheet.is_filtered = True
            elif tag == "mergeCell":
                corners = element.get("ref").split(":")
                first_row, first_column = row_and_column(corners[0])
                last_row, _ = row_and_column(corners[-1])
                sheet.merges.append(Merge(first_row or 1, last_row or MAX_SHEET_ROWS, (first_column or 1) - 1))
        for table in related_parts(self._archive, part, "table"):
            sheet.is_filtered |= bool(list(self._elements(table, "filterColumn")))
        return sheet.shown_rows()

    def shown_sheets(self) -> dict[str, list[NumberedCells]]:
        """The rows of each sheet that is shown, by its title."""
        parts = relationships(self._archive, WORKBOOK_PART)
        sheets = {}
        for sheet in self._elements(WORKBOOK_PART, "sheet"):
            kind, part = parts[attribute(sheet, name="id")]
            if kind == "worksheet" and sheet.get("state", "visible") == "visible":
                if part not in self._archive.namelist():
                    raise FileNotFoundError(f"it lacks the sheet {sheet.get('name')}")
                sheets[sheet.get("name")] = self._read_sheet(sheet.get("name"), part)
        return sheets
