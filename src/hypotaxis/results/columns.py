"""Records as a flat table, with a row for each segment."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from hypotaxis.core.records import SegmentRecord, SourceRecord
from hypotaxis.results.strata import constructions_of

if TYPE_CHECKING:
    import pyarrow

Cell = str | int | float | None
OWN_PREFIX = "columns"  # of the input table's own


def _prefixed(prefix: str, cells: Mapping[str, Cell]) -> dict[str, Cell]:
    return {f"{prefix}.{key}": cell for key, cell in cells.items()}


def _hard_spans(source: SourceRecord) -> str:
    spans = (span for sentence in source["sentences"] for span in sentence.get("hard_spans", ()))
    return "; ".join(f"{source['text'][span['start'] : span['end']]} ({span['reason']})" for span in spans)


def source_cells(record: SegmentRecord) -> dict[str, Cell]:
    """Returns the source's part of a row, without its counts."""
    source = record["source"]
    return {
        "text": source["text"],
        "language": source["language"],
        "class": source["class"],
        "risk": source["risk"],
        "difficulty": source.get("difficulty"),
        **source["measures"],
        "constructions": " ".join(constructions_of(record)),
        "hard_spans": _hard_spans(source),
    }


def flatten(record: SegmentRecord, counts: bool = True) -> dict[str, Cell]:
    """Returns a segment's row, with columns such as `source.depth`.

    What a person reads comes first. The counts, by which any set of rows can be pooled, come last.
    """
    source = record["source"]
    row: dict[str, Cell] = {
        "line": record["line"],
        "segment": record["segment"],
        "id": record["id"],
        "document": record["document"],
        **_prefixed("source", source_cells(record)),
    }
    for translation in record["translations"]:
        cells: dict[str, Cell] = {
            "text": translation["text"],
            "language": translation["language"],
            **translation["measures"],
            **translation["change"],
            **translation["quality"],
            "flags": " ".join(translation["flags"]),
            "faults": "; ".join(fault["message"] for fault in translation.get("faults", ())),
        }
        row |= _prefixed(translation["name"], cells)
    row |= _prefixed(OWN_PREFIX, record.get("columns", {}))
    if counts:
        row |= _prefixed("source.counts", source["counts"])
        for translation in record["translations"]:
            row |= _prefixed(f"{translation['name']}.counts", translation["counts"])
    row["signature"] = record["signature"]
    row["format"] = record["format"]
    return row


def _arrow_type(column: str, first_cell: Cell) -> str:
    """A column may hold nothing but nulls. It is then one of text if its name says so, and else a measure's."""
    if isinstance(first_cell, str) or (column.endswith((".language", ".class")) and not column.startswith(OWN_PREFIX)):
        return "string"
    return "int64" if isinstance(first_cell, int) else "float64"


def to_arrow(records: Sequence[SegmentRecord]) -> "pyarrow.Table":
    import pyarrow

    rows = [flatten(record) for record in records]
    first_row = rows[0] if rows else {}
    schema = pyarrow.schema([(column, _arrow_type(column, cell)) for column, cell in first_row.items()])
    return pyarrow.Table.from_pylist(rows, schema)
