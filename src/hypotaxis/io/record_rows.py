"""Records with nested keys as the rows of a table, for JSON Lines, Parquet and tables in memory."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from hypotaxis.core.errors import InputError
from hypotaxis.core.limits import MAX_JSON_DEPTH, MAX_JSON_KEYS
from hypotaxis.io.reader import NumberedCells

Record = object  # usually a dictionary, whose values may be further ones or lists
KeyPath = tuple[str, ...]  # the keys that lead to a nested value; a list's are its positions from 1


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


def too_deep(place: str) -> InputError:
    return InputError(f"{place}: nested past the limit of {MAX_JSON_DEPTH} levels. Flatten it.")


class RecordRows:
    """The records under a header of all their keys. `records` gives them afresh, each with the number of its `unit`."""

    def __init__(self, name: str, records: Callable[[], Iterable[tuple[int, Record]]], unit: str = "row") -> None:
        self._name = name
        self._records = records
        self._unit = unit
        paths: dict[KeyPath, str] = {}
        for _, leaves in self._flat_records():
            paths |= leaves
            if len(paths) > MAX_JSON_KEYS:
                raise InputError(f"{name} has more than the limit of {MAX_JSON_KEYS:,} keys. Keep only the texts.")
        self._paths = list(paths)

    def _flat_records(self) -> Iterator[tuple[int, dict[KeyPath, str]]]:
        for number, record in self._records():
            try:
                leaves = dict(_leaves(record))
            except RecursionError:
                raise too_deep(f"{self._name}, {self._unit} {number}") from None
            except UnicodeError:
                message = f"{self._name}, {self._unit} {number}: holds half a surrogate pair. Decode the text again."
                raise InputError(message) from None
            yield number, leaves

    @property
    def header(self) -> list[str]:
        """A column is named by its last key, unless that is a position or ends another column's path too."""
        last_keys = [path[-1] if path else "text" for path in self._paths]
        uses = Counter(last_keys)
        return [
            key if uses[key] == 1 and not key.isdecimal() else " ".join(path)
            for path, key in zip(self._paths, last_keys, strict=True)
        ]

    def __iter__(self) -> Iterator[NumberedCells]:
        yield 0, self.header
        for number, leaves in self._flat_records():
            yield number, [leaves.get(path, "") for path in self._paths]
