"""JSON Lines, with an object a line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import orjson
import regex

from hypotaxis.core.errors import InputError
from hypotaxis.io.format import Add, Format, InputFile, RowDict, RowLayout, write_utf8
from hypotaxis.io.layout.table import Table
from hypotaxis.io.lines import Lines
from hypotaxis.io.reader import Reader
from hypotaxis.io.record_rows import Record, RecordRows, too_deep
from hypotaxis.io.tables import read_table

_OBJECT_START = regex.compile(r'\s*\{\s*"[^\n]*"\s*:')
_ARRAY_START = regex.compile(r'\s*\[\s*\{\s*"')


def json_line(record: object) -> str:
    """The record as one line of JSON. The three other characters at which some readers end a line are escaped."""
    line = orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE).decode()
    return line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def _objects(lines: Lines) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except RecursionError:
            raise too_deep(f"{lines.name}, line {number}") from None
        except ValueError:
            raise InputError(
                f"{lines.name}, line {number}: not valid JSON. Put each object on one line of its own."
            ) from None
        yield number, record


def _json_rows(file: InputFile) -> RecordRows:
    if _ARRAY_START.match(file.text.start):
        raise InputError(f"{file.text.name} is one JSON array. Save it as JSON Lines, with an object a line.")
    return RecordRows(file.text.name, lambda: _objects(file.lines), "line")


def _sniff(file: InputFile) -> bool:
    return bool(_OBJECT_START.match(file.text.start) or _ARRAY_START.match(file.text.start))


def _read(file: InputFile) -> Reader:
    return read_table(Table(_json_rows(file), file.file.name, file.columns, headed=True), file.file.stem)


@contextmanager
def _write_rows(file: BinaryIO, layout: RowLayout) -> Iterator[Add[RowDict]]:
    yield lambda row: file.write(json_line(row).encode())


JSON_LINES = Format(
    "JSON Lines",
    (".jsonl",),
    input_suffixes=(".ndjson", ".json"),
    sniff=_sniff,
    read=_read,
    may_hold_html=True,
    read_cells=lambda file: list(_json_rows(file)),
    write_records=write_utf8,
    write_rows=_write_rows,
)
