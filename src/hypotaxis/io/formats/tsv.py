"""Tab-separated values. They are written as corpora have them, with no quoting."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from hypotaxis.io.format import Add, Format, ParallelUnit, RowDict, RowLayout, join_lists
from hypotaxis.io.tables import delimited_cells, read_delimited_file

_SEPARATORS = re.compile(r"[\t\r\n]+")


def _line(cells: Iterable[object]) -> bytes:
    texts = ("" if cell is None else _SEPARATORS.sub(" ", str(cell)) for cell in cells)
    return ("\t".join(texts) + "\n").encode()


@contextmanager
def _write_rows(file: BinaryIO, layout: RowLayout) -> Iterator[Add[RowDict]]:
    def add(row: RowDict) -> None:
        columns = layout.columns
        if layout.bare:
            columns = [*layout.sides, "id"] if row["id"] else layout.sides
        file.write(_line(map(join_lists(row).get, columns)))

    if not layout.bare:
        file.write(_line(layout.columns))
    yield add


@contextmanager
def _write_parallel(file: BinaryIO) -> Iterator[Add[ParallelUnit]]:
    yield lambda unit: file.write(_line(text for _, text in unit.sides))


TSV = Format(
    "TSV",
    (".tsv",),
    input_suffixes=(".tab",),
    read=read_delimited_file,
    may_hold_html=True,
    read_cells=delimited_cells,
    write_rows=_write_rows,
    write_parallel=_write_parallel,
    holds_any_lines=True,
)
