"""Records as a flat table, a row a segment."""

from collections.abc import Sequence
from typing import Any

from hypotaxis.pipeline.describe import Record
from hypotaxis.results.strata import constructions_of


def _cells(side: Record) -> dict[str, Any]:
    cells = {key: side[key] for key in ("text", "language", "class", "risk") if key in side}
    cells |= side["measures"] | side.get("change", {}) | side.get("quality", {})
    return cells | ({"flags": " ".join(side["flags"])} if "flags" in side else {})


def flatten(record: Record, counts: bool = True) -> dict[str, Any]:
    """What a person reads comes first; the counts, which pool any set of rows, come last."""
    sides = [("source", record["source"]), *((side["name"], side) for side in record["translations"])]
    row = {key: record[key] for key in ("line", "segment", "id", "document")}
    for name, side in sides:
        row |= {f"{name}.{key}": value for key, value in _cells(side).items()}
        row |= {"source.constructions": " ".join(constructions_of(record))} if name == "source" else {}
    for name, side in sides if counts else ():
        row |= {f"{name}.counts.{key}": count for key, count in side["counts"].items()}
    return row | {"signature": record["signature"], "format": record["format"]}


def to_arrow(records: Sequence[Record]) -> Any:
    """A column's type comes from its name, since it may hold nothing but nulls."""
    import pyarrow

    rows = list(map(flatten, records))

    def kind(column: str, value: object) -> Any:
        if isinstance(value, str) or column.endswith((".language", ".class")):
            return pyarrow.string()
        return pyarrow.int64() if isinstance(value, int) else pyarrow.float64()

    fields = [(key, kind(key, value)) for row in rows[:1] for key, value in row.items()]
    return pyarrow.Table.from_pylist(rows, pyarrow.schema(fields))
