"""JSON Lines."""

import json
from collections.abc import Iterator
from typing import Any

import orjson

from hypotaxis.core.errors import InputError
from hypotaxis.core.limits import MAX_JSON_DEPTH, MAX_JSON_KEYS
from hypotaxis.io.lines import Lines


def json_line(record: object) -> str:
    """Some readers end a line at these three as well."""
    line = orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE).decode()
    return line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def _cells(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    if len(path) > MAX_JSON_DEPTH:
        raise RecursionError
    if isinstance(value, dict) and isinstance(value.get("text"), str) and path:  # a side, as in our own results
        yield (*path[:-1], str(value.get("name", path[-1])) if path != ("source",) else "source"), value["text"]
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _cells(inner, (*path, str(key)))
    else:
        yield path, "" if value is None else str(value).encode().decode().strip()


class JsonRows:
    """The objects as a table under a header. A nested key is named by its last part, if that is no other key's."""

    def __init__(self, lines: Lines) -> None:
        self.lines, self.paths = lines, dict[tuple[str, ...], str]()
        for _, cells in self._objects():
            self.paths |= cells
            if len(self.paths) > MAX_JSON_KEYS:
                raise InputError(
                    f"{lines.name} has more than the limit of {MAX_JSON_KEYS:,} keys. Keep only the texts."
                )

    def _objects(self) -> Iterator[tuple[int, dict[tuple[str, ...], str]]]:
        for number, line in enumerate(self.lines, 1):
            try:
                if line.strip():
                    yield number, dict(_cells(json.loads(line)))
            except RecursionError:
                raise InputError(
                    f"{self.lines.name}, line {number}: nested past the limit of {MAX_JSON_DEPTH} levels. Flatten it."
                ) from None
            except ValueError:
                raise InputError(
                    f"{self.lines.name}, line {number}: not valid JSON. Put each object on one line of its own."
                ) from None

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        lasts = [path[-1] if path else "text" for path in self.paths]
        short = (lasts.count(last) == 1 and not last.isdecimal() for last in lasts)
        yield 0, [last if alone else " ".join(path) for path, last, alone in zip(self.paths, lasts, short, strict=True)]
        yield from ((number, [cells.get(path, "") for path in self.paths]) for number, cells in self._objects())
