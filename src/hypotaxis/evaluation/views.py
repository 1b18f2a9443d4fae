"""Scores as tables for a person."""

from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from hypotaxis.display import number, table
from hypotaxis.measures.change import CHANGE
from hypotaxis.measures.complexity import COMPLEXITY
from hypotaxis.text.language import NAMES

_TITLES = {measure.key: measure.title for measure in (*COMPLEXITY, *CHANGE)}
_RECOGNITION = {
    "macro_f1": ("Class macro F1, %", 2),
    "construction_f1": ("Construction span F1, %", 2),
    "shift_f1": ("Shift span F1, %", 2),
    "complex_precision": ("Precision of complex", 3),
    "auc": ("AUC of risk for cross-lingual", 3),
}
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
        *(
            table(
                [f"Tags of {own['words']:,} unknown words", "Right, %"],
                ([key.title(), number(own[key], 1)] for key in ("model", "affixes")),
            )
            for own in filter(None, [result.get("unknown_words")])
        ),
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


def show_recognizer(result: dict[str, Any]) -> RenderableType:
    parts: list[RenderableType] = []
    if "rule_f1" in result:
        cells = [[f"By the {key}", number(result[f"{key}_f1"], 2)] for key in ("rule", "network")]
        parts.append(table([f"Constructions of {result['sentences']:,} sentences", "F1, %"], cells))
    for name, scores in ((name, result[language]) for language, name in NAMES.items() if language in result):
        rows = [[title, number(scores[key], digits)] for key, (title, digits) in _RECOGNITION.items()]
        rows += [[f"  at {size} words", number(area)] for size, area in scores["auc_by_length"].items()]
        classes = [
            [f"{key} ({own['sentences']:,})", *map(number, [*own.values()][1:])]
            for key, own in scores["by_class"].items()
        ]
        parts.append(table([f"{name}, {scores['sentences']:,} model-labelled sentences", ""], rows))
        parts.append(table(["Class", "Word accuracy", "With all O", "Precision", "Recall"], classes))
    return Group(*parts, Text(result["signature"], "dim"))
