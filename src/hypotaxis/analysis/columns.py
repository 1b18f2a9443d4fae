"""Records as a flat table, a row a segment."""

from collections.abc import Sequence
from typing import Any

from hypotaxis.analysis.records import Record


def _cells(name: str, side: Record) -> dict[str, Any]:
    cells = (
        {key: side[key] for key in ("text", "language", "class", "risk") if key in side}
        | side["measures"]
        | side.get("change", {})
    )
    if "flags" in side:
        cells["flags"] = " ".join(side["flags"])
    return {f"{name}.{key}": value for key, value in cells.items()}


def flatten(record: Record) -> dict[str, Any]:
    """What a person reads comes first; the counts, which pool any set of rows, come last."""
    sides = [("source", record["source"]), *((side["name"], side) for side in record["translations"])]
    row = {"line": record["line"]}
    for name, side in sides:
        row |= _cells(name, side)
    for name, side in sides:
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

    return pyarrow.Table.from_pylist(rows, pyarrow.schema((key, kind(key, value)) for key, value in rows[0].items()))
