"""A comparison as flat rows, for a table or for the sheets of a workbook."""

from collections.abc import Iterator
from math import isfinite

from hypotaxis.io.format import RowDict, SheetRow
from hypotaxis.tasks.comparison.contrasts import Design
from hypotaxis.tasks.comparison.summary import GroupComparison
from hypotaxis.tasks.comparison.vocabulary import KIND_TITLES

CONTRAST_COLUMNS = (
    "measure",
    "a",
    "b",
    "difference",
    "low",
    "high",
    "effect",
    "p",
    "adjusted_p",
    "difference at equal length",
    "adjusted_p at equal length",
)
_GROUP_COLUMNS = "name", "side", "language", "documents", "segments", "sentences", "words", "unit", "units"


def contrast_rows(comparison: GroupComparison) -> Iterator[RowDict]:
    for contrast in comparison["comparisons"]:
        low, high = contrast["interval"] or (None, None)
        controlled = contrast["at_equal_length"]
        cells = {
            **contrast,
            "low": low,
            "high": high,
            "difference at equal length": controlled["difference"] if controlled else None,
            "adjusted_p at equal length": controlled["adjusted_p"] if controlled else None,
        }
        yield {column: cells[column] for column in CONTRAST_COLUMNS}


def _value_rows(comparison: GroupComparison) -> Iterator[RowDict]:
    for key, measure in comparison["measures"].items():
        for group in comparison["groups"]:
            if key in group["measures"]:
                low, high = group["intervals"].get(key) or (None, None)
                value = {"value": group["measures"][key], "low": low, "high": high}
                yield {"measure": key, "group": group["name"], **value, "meaning": measure["meaning"]}


def _document_rows(design: Design) -> Iterator[RowDict]:
    """A row for each document of each group, for models of the user's own."""
    keys = [measure.key for measure in design.measures]
    for group, sample in zip(design.groups, design.by_document, strict=True):
        values = {key: sample.unit_values(key) for key in sample.measures}
        for row, ((_, document), sums) in enumerate(group.documents.items()):
            defined = {key: float(column[row]) for key, column in values.items() if isfinite(column[row])}
            yield {"group": group.name, "document": document, "words": sums["words"]} | dict.fromkeys(keys) | defined


def sheet_rows(comparison: GroupComparison, design: Design) -> Iterator[SheetRow]:
    for group in comparison["groups"]:
        cells = {column: cell for column, cell in group.items() if column in _GROUP_COLUMNS}
        yield SheetRow("Groups", cells | {"signature": " ".join(group["signatures"])})
    yield from (SheetRow("Notes", {"note": note}) for note in comparison["notes"])
    yield from (SheetRow("Comparisons", row) for row in contrast_rows(comparison))
    yield from (SheetRow("Values", row) for row in _value_rows(comparison))
    for item in comparison["key_items"]:
        yield SheetRow(KIND_TITLES[item["kind"]], {column: cell for column, cell in item.items() if column != "kind"})
    yield from (SheetRow("Documents", row) for row in _document_rows(design))
