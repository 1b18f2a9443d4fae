"""Scores as tables for a person."""

from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from hypotaxis.core.display import format_number, terminal_table
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.metrics.indicators.change import CHANGE
from hypotaxis.metrics.indicators.complexity import COMPLEXITY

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
    cells = ([name, f"{row[count]:,}", *(format_number(row[key], 2) for key in rest)] for name, row in rows.items())
    return terminal_table([title, *columns.values()], cells)


def show_parse(result: dict[str, Any]) -> RenderableType:
    overall = terminal_table(
        [f"{result['sentences']:,} sentences, {result['words']:,} words", "F1, %"],
        ([name, format_number(value, 2)] for name, value in result["scores"].items()),
    )
    shape = terminal_table(
        ["Shape", ""], ([title, format_number(result["shape"][key])] for key, title in _SHAPES.items())
    )
    indicators = (
        terminal_table(
            [f"Indicators: {part}", "Gold trees", "Parsed", "Error a segment", "Correlation"],
            ([_TITLES[key], *map(format_number, row.values())] for key, row in errors.items()),
        )
        for part, errors in result["indicators"].items()
    )
    return Group(
        overall,
        shape,
        *(
            terminal_table(
                [f"Tags of {own['words']:,} unknown words", "Right, %"],
                ([key.title(), format_number(own[key], 1)] for key in ("model", "affixes")),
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
        cells = [[f"By the {key}", format_number(result[f"{key}_f1"], 2)] for key in ("rule", "network")]
        parts.append(terminal_table([f"Constructions of {result['sentences']:,} sentences", "F1, %"], cells))
    for name, scores in ((name, result[language]) for language, name in LANGUAGE_NAMES.items() if language in result):
        rows = [[title, format_number(scores[key], digits)] for key, (title, digits) in _RECOGNITION.items()]
        rows += [[f"  at {size} words", format_number(area)] for size, area in scores["auc_by_length"].items()]
        classes = [
            [f"{key} ({own['sentences']:,})", *map(format_number, [*own.values()][1:])]
            for key, own in scores["by_class"].items()
        ]
        parts.append(terminal_table([f"{name}, {scores['sentences']:,} model-labelled sentences", ""], rows))
        parts.append(terminal_table(["Class", "Word accuracy", "With all O", "Precision", "Recall"], classes))
    return Group(*parts, Text(result["signature"], "dim"))
