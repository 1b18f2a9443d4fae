"""Writes records as JSON Lines, CSV or Parquet, by the file's extension."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from hypotaxis.analysis.columns import flatten, to_arrow
from hypotaxis.analysis.records import Record
from hypotaxis.errors import InputError
from hypotaxis.formats.atomic import Outputs, listed, opening

Write = Callable[[Sequence[Record]], object]
ROW_GROUP = 5_000
_ENCODE = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def json_line(record: Record) -> str:
    """Some readers end a line at these three as well."""
    return _ENCODE(record).replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"


@contextmanager
def _jsonl(file: BinaryIO) -> Iterator[Write]:
    yield lambda records: file.write("".join(map(json_line, records)).encode())


def _inert(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


@contextmanager
def _csv(file: BinaryIO) -> Iterator[Write]:
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")  # without the mark, Excel garbles Chinese
    table, started = csv.writer(text), False

    def write(records: Sequence[Record]) -> None:
        nonlocal started
        if not started:
            table.writerow(map(_inert, flatten(records[0])))
        started = True
        table.writerows(map(_inert, flatten(record).values()) for record in records)

    yield write
    text.detach()


@contextmanager
def _parquet(file: BinaryIO) -> Iterator[Write]:
    import pyarrow.parquet

    with ExitStack() as stack:
        waiting: list[Any] = []
        writer = None

        def write(records: Sequence[Record]) -> None:
            nonlocal writer
            if records:
                waiting.append(to_arrow(records))
            if waiting and (not records or sum(map(len, waiting)) >= ROW_GROUP):
                writer = writer or stack.enter_context(pyarrow.parquet.ParquetWriter(file, waiting[0].schema))
                writer.write_table(pyarrow.concat_tables(waiting))
                waiting.clear()

        yield write
        write([])


_WRITERS: dict[str, Callable[[BinaryIO], AbstractContextManager[Write]]] = {
    ".jsonl": _jsonl,
    ".csv": _csv,
    ".parquet": _parquet,
}


@contextmanager
def writing(outputs: Outputs, inputs: Sequence[Path]) -> Iterator[Write]:
    """One function that writes to all. `-` is standard output, as JSON Lines."""
    suffixes = {path: ".jsonl" if str(path) == "-" else path.suffix.lower() for path in listed(outputs)}
    for path, suffix in suffixes.items():
        if suffix not in _WRITERS:
            raise InputError(f"Cannot tell what to write to {path}. End its name in {', '.join(_WRITERS)}.")
    with ExitStack() as stack:
        files = [(stack.enter_context(opening(path, inputs)), suffix) for path, suffix in suffixes.items()]
        writers = [stack.enter_context(_WRITERS[suffix](file)) for file, suffix in files]
        yield lambda records: [write(records) for write in writers]
