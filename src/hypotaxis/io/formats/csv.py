"""Comma-separated values, written so that a spreadsheet opens them safely."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from hypotaxis.io.format import Add, Format, RowDict, RowLayout, join_lists
from hypotaxis.io.tables import delimited_cells, read_delimited_file

_FORMULA_STARTS = "=", "+", "-", "@"


def _guard_formula(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula, unless an apostrophe stands before it."""
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell


@contextmanager
def writing_csv(file: BinaryIO, layout: RowLayout | None = None) -> Iterator[Add[RowDict]]:
    """The first row's keys are the header, so a table with no rows is an empty file."""
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")  # without the byte order mark, Excel garbles Chinese
    writer = csv.writer(text)
    has_header = False

    def add(row: RowDict) -> None:
        nonlocal has_header
        if not has_header:
            writer.writerow(map(_guard_formula, row))
            has_header = True
        writer.writerow(map(_guard_formula, join_lists(row).values()))

    yield add
    text.detach()


CSV = Format(
    "CSV", (".csv",), read=read_delimited_file, read_cells=delimited_cells, may_hold_html=True, write_rows=writing_csv
)
