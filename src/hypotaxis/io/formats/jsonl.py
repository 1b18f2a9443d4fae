"""JSON Lines, with an object a line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import orjson
import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.limits import MAX_JSON_DEPTH, MAX_JSON_KEYS
from hypotaxis.io.format import Add, Format, InputFile, RowDict, RowLayout, write_utf8
from hypotaxis.io.layout.table import Table
from hypotaxis.io.lines import Lines
from hypotaxis.io.reader import NumberedCells, Reader
from hypotaxis.io.tables import read_table

KeyPath = tuple[str, ...]  # the keys that lead to a nested value; a list's are its positions from 1

_OBJECT_START = regex.compile(r'\s*\{\s*"[^\n]*"\s*:')
_ARRAY_START = regex.compile(r'\s*\[\s*\{\s*"')


def json_line(record: object) -> str:
    """The record as one line of JSON. The three other characters at which some readers end a line are escaped."""
    line = orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE).decode()
    return line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def _leaves(node: object, path: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    """Each innermost value as text, with its path. An object with a `text`, such as a result's side, is one leaf."""
    if len(path) > MAX_JSON_DEPTH:
        raise RecursionError
    if isinstance(node, dict) and isinstance(node.get("text"), str) and path:
        name = "source" if path == ("source",) else str(node.get("name", path[-1]))
        yield (*path[:-1], name), node["text"]
    elif isinstance(node, dict | list):
        children = node.items() if isinstance(node, dict) else enumerate(node, 1)
        for key, child in children:
            yield from _leaves(child, (*path, str(key)))
    elif node is None:
        yield path, ""
    else:
        yield path, str(node).encode().decode().strip()  # encoding refuses half a surrogate pair


class _JsonRows:
    """The objects as the rows of a table, under a header of all their keys."""

    def __init__(self, file: InputFile) -> None:
        if _ARRAY_START.match(file.text.start):
            raise InputError(f"{file.text.name} is one JSON array. Save it as JSON Lines, with an object a line.")
        self.lines: Lines = file.lines
        paths: dict[KeyPath, str] = {}
        for _, leaves in self._objects():
            paths |= leaves
            if len(paths) > MAX_JSON_KEYS:
                raise InputError(
                    f"{self.lines.name} has more than the limit of {MAX_JSON_KEYS:,} keys. Keep only the texts."
                )
        self.paths = list(paths)

    def _objects(self) -> Iterator[tuple[int, dict[KeyPath, str]]]:
        for number, line in enumerate(self.lines, 1):
            if not line.strip():
                continue
            try:
                leaves = dict(_leaves(json.loads(line)))
            except RecursionError:
                raise InputError(
                    f"{self.lines.name}, line {number}: nested past the limit of {MAX_JSON_DEPTH} levels. Flatten it."
                ) from None
            except ValueError:
                raise InputError(
                    f"{self.lines.name}, line {number}: not valid JSON. Put each object on one line of its own."
                ) from None
            yield number, leaves

    def _header(self) -> list[str]:
        """A column is named by its last key, unless that is a position or ends another column's path too."""
        last_keys = [path[-1] if path else "text" for path in self.paths]
        return [
            key if last_keys.count(key) == 1 and not key.isdecimal() else " ".join(path)
            for path, key in zip(self.paths, last_keys, strict=True)
        ]

    def __iter__(self) -> Iterator[NumberedCells]:
        yield 0, self._header()
        for number, leaves in self._objects():
            yield number, [leaves.get(path, "") for path in self.paths]


def _sniff(file: InputFile) -> bool:
    return bool(_OBJECT_START.match(file.text.start) or _ARRAY_START.match(file.text.start))


def _read(file: InputFile) -> Reader:
    return read_table(Table(_JsonRows(file), file.file.name, file.columns, headed=True), file.file.stem)


@contextmanager
def _write_rows(file: BinaryIO, layout: RowLayout) -> Iterator[Add[RowDict]]:
    yield lambda row: file.write(json_line(row).encode())


JSON_LINES = Format(
    "JSON Lines",
    (".jsonl",),
    input_suffixes=(".ndjson", ".json"),
    sniff=_sniff,
    read=_read,
    read_cells=lambda file: list(_JsonRows(file)),
    write_records=write_utf8,
    write_rows=_write_rows,
)
