"""Tells which group a segment is in: by its document, by a column of its own table, or by a table of metadata."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest
from pathlib import Path, PurePosixPath

from hypotaxis.core.errors import InputError
from hypotaxis.io.file import File
from hypotaxis.io.registry import read_cells
from hypotaxis.tasks.comparison.observations import Observation


def _header_for(name: str, headers: Iterable[str]) -> str | None:
    """Returns the header that is spelt so, or else one that differs only in case."""
    matches = [header for header in headers if header.casefold() == name.casefold()]
    return name if name in matches else next(iter(matches), None)


def _as_label(value: str | float | None) -> str:
    """A year that was stored as 2019.0 is 2019."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).strip()


def _without_suffix(name: str) -> str:
    return name.removesuffix(PurePosixPath(name).suffix)


class OwnColumn:
    """`document`, or a column of the table that was analysed."""

    def __init__(self, column: str) -> None:
        self.column = column

    def __call__(self, observation: Observation) -> str:
        cells: Mapping[str, str | float | None] = {"document": observation.document, **observation.columns}
        header = _header_for(self.column, cells)
        if header is None:
            raise InputError(
                f"There is no column {self.column!r}. Give --by one of: {', '.join(cells)}; or give --metadata."
            )
        return _as_label(cells[header])


class Metadata:
    """A column of a table that has a row for each document or id. With neither header, its first column names them."""

    def __init__(self, path: Path, column: str, encoding: str | None) -> None:
        file = File(path)
        table = [[cell.strip() for cell in cells] for _, cells in read_cells(file, encoding, True) or []]
        if len(table) < 2:
            raise InputError(f"{file.name} is no table of metadata. Give it a header, and a row for each document.")
        titles = next((row for row, cells in enumerate(table) if len(cells) > 1 and _header_for(column, cells)), 0)
        headers, *body = table[titles:]
        rows = [dict(zip_longest(headers, cells[: len(headers)], fillvalue="")) for cells in body]
        label_header = _header_for(column, headers)
        if label_header is None:
            raise InputError(f"{file.name} has no column {column!r}. Give --by one of: {', '.join(headers)}.")

        document_header = _header_for("document", headers)
        id_header = _header_for("id", headers)
        name_header = document_header or id_header or headers[0]
        names_repeat = len({row[name_header] for row in rows}) < len(rows)
        # Ids may start anew in each document. They are read beside it only where it has several rows.
        second_header = id_header if document_header and names_repeat else None
        self._joins_both = second_header is not None
        self._joins_id = document_header is None
        self._labels: dict[tuple[str, str], str] = {}
        for row in rows:
            key = row[name_header], row[second_header] if second_header else ""
            if key[0] and self._labels.setdefault(key, row[label_header]) != row[label_header]:
                raise InputError(f"{file.name} gives {key[0]!r} two values of {label_header}. Keep one row for it.")
        self._by_stem = {(_without_suffix(name), id): label for (name, id), label in self._labels.items()}

    def __call__(self, observation: Observation) -> str:
        """A file may be named with or without its extension, on either side."""
        if self._joins_id and (observation.id, "") in self._labels:
            return self._labels[observation.id, ""]
        id = observation.id if self._joins_both else ""
        for name in observation.document, _without_suffix(observation.document):
            if (name, id) in self._labels:
                return self._labels[name, id]
        return self._by_stem.get((observation.document, id), "")
