"""Scores as tables for a person."""

from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from hypotaxis.display import number, table
from hypotaxis.measures.change import CHANGE
from hypotaxis.measures.complexity import COMPLEXITY

_TITLES = {measure.key: measure.title for measure in (*COMPLEXITY, *CHANGE)}
_SHAPES = {
    "depth_error": "Tree depth error",
    "dependency_coverage": "Dependency coverage",
    "path_length_deviation": "Path length deviation",
}


def _breakdown(title: str, rows: dict[str, dict[str, Any]], columns: dict[str, str]) -> RenderableType:
    """The first column is a count, and the rest are percentages."""
    count, *rest = columns
    cells = ([name, f"{row[count]:,}", *(number(row[key], 2) for key in rest)] for name, row in rows.items())
    return table([title, *columns.values()], cells)


def show_parse(result: dict[str, Any]) -> RenderableType:
    overall = table(
        [f"{result['sentences']:,} sentences, {result['words']:,} words", "F1, %"],
        ([name, number(value, 2)] for name, value in result["scores"].items()),
    )
    shape = table(["Shape", ""], ([title, number(result["shape"][key])] for key, title in _SHAPES.items()))
    indicators = (
        table(
            [f"Indicators: {part}", "Gold trees", "Parsed", "Error a segment", "Correlation"],
            ([_TITLES[key], *map(number, row.values())] for key, row in errors.items()),
        )
        for part, errors in result["indicators"].items()
    )
    return Group(
        overall,
        shape,
        _breakdown(
            "Length", result["by_length"], {"sentences": "Sentences", "Words": "Words", "UAS": "UAS", "LAS": "LAS"}
        ),
        _breakdown(
            "Relation",
            result["by_relation"],
            {"gold": "Gold", "precision": "Precision", "recall": "Recall", "f1": "F1"},
        ),
        *indicators,
        Text(result["signature"] or "", "dim"),
    )


def show_align(result: dict[str, Any]) -> RenderableType:
    columns = {"pairs": "Pairs", "error_rate": "Error rate", "precision": "Precision", "recall": "Recall"}
    return Group(
        _breakdown("Source words", {"All": result} | result["by_length"], columns),
        Text(result["signature"] or "", "dim"),
    )
