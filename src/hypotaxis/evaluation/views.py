"""Scores as tables for the terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.console import Group, RenderableType

from hypotaxis.core.display import format_number, signature_line, terminal_table
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.evaluation.affixes import UnknownWordScores
from hypotaxis.evaluation.indicators import IndicatorError
from hypotaxis.evaluation.links import AlignEvaluation
from hypotaxis.evaluation.parsing import ParseEvaluation
from hypotaxis.evaluation.recognition import CorpusScores, RecognizerEvaluation
from hypotaxis.metrics.catalogue import MEASURES

_SHAPE_TITLES = {
    "depth_error": "Tree depth error",
    "dependency_coverage": "Dependency coverage",
    "path_length_deviation": "Path length deviation",
}
_LENGTH_COLUMNS = {"sentences": "Sentences", "Words": "Words", "UAS": "UAS", "LAS": "LAS"}
_RELATION_COLUMNS = {"gold": "Gold", "precision": "Precision", "recall": "Recall", "f1": "F1"}
_LINK_COLUMNS = {"pairs": "Pairs", "error_rate": "Error rate", "precision": "Precision", "recall": "Recall"}


def _format_percent(percentage: float | None) -> str:
    return format_number(percentage, 2)


def _breakdown(title: str, rows: Mapping[str, Mapping[str, Any]], columns: Mapping[str, str]) -> RenderableType:
    """Lays out the keys in `columns` under their titles. The first is a count, and the rest are percentages."""
    count_key, *percent_keys = columns
    cells = [
        [name, f"{row[count_key]:,}", *(_format_percent(row[key]) for key in percent_keys)]
        for name, row in rows.items()
    ]
    return terminal_table([title, *columns.values()], cells)


def _unknown_words_table(scores: UnknownWordScores) -> RenderableType:
    rows = [["Model", format_number(scores["model"], 1)], ["Affixes", format_number(scores["affixes"], 1)]]
    return terminal_table([f"Tags of {scores['words']:,} unknown words", "Right, %"], rows)


def _indicators_table(part: str, errors: Mapping[str, IndicatorError]) -> RenderableType:
    rows = []
    for key, error in errors.items():
        figures = error["gold"], error["found"], error["segment_error"], error["correlation"]
        rows.append([MEASURES[key].title, *map(format_number, figures)])
    return terminal_table([f"Indicators: {part}", "Gold trees", "Parsed", "Error a segment", "Correlation"], rows)


def show_parse(evaluation: ParseEvaluation) -> RenderableType:
    size = f"{evaluation['sentences']:,} sentences, {evaluation['words']:,} words"
    score_rows = [[name, _format_percent(f1)] for name, f1 in evaluation["scores"].items()]
    shape_rows = [[title, format_number(evaluation["shape"][key])] for key, title in _SHAPE_TITLES.items()]
    tables = [terminal_table([size, "F1, %"], score_rows), terminal_table(["Shape", ""], shape_rows)]
    if "unknown_words" in evaluation:
        tables.append(_unknown_words_table(evaluation["unknown_words"]))
    tables.append(_breakdown("Length", evaluation["by_length"], _LENGTH_COLUMNS))
    tables.append(_breakdown("Relation", evaluation["by_relation"], _RELATION_COLUMNS))
    tables += [_indicators_table(part, errors) for part, errors in evaluation["indicators"].items()]
    return Group(*tables, signature_line(evaluation["signature"]))


def show_align(evaluation: AlignEvaluation) -> RenderableType:
    table = _breakdown("Source words", {"All": evaluation, **evaluation["by_length"]}, _LINK_COLUMNS)
    return Group(table, signature_line(evaluation["signature"]))


def _corpus_tables(language_name: str, scores: CorpusScores) -> Iterator[RenderableType]:
    rows = [
        ["Class macro F1, %", _format_percent(scores["macro_f1"])],
        ["Construction span F1, %", _format_percent(scores["construction_f1"])],
        ["Shift span F1, %", _format_percent(scores["shift_f1"])],
        ["Precision of complex", format_number(scores["complex_precision"])],
        ["AUC of risk for cross-lingual", format_number(scores["auc"])],
    ]
    rows += [[f"  at {band} words", format_number(auc)] for band, auc in scores["auc_by_length"].items()]
    yield terminal_table([f"{language_name}, {scores['sentences']:,} model-labelled sentences", ""], rows)

    class_rows = []
    for name, row in scores["by_class"].items():
        figures = row["word_accuracy"], row["all_o_accuracy"], row["precision"], row["recall"]
        class_rows.append([f"{name} ({row['sentences']:,})", *map(format_number, figures)])
    yield terminal_table(["Class", "Word accuracy", "With all O", "Precision", "Recall"], class_rows)


def show_recognizer(evaluation: RecognizerEvaluation) -> RenderableType:
    tables = []
    if "rule_f1" in evaluation:
        rows = [
            ["By the rule", _format_percent(evaluation["rule_f1"])],
            ["By the network with the rule's bonus", _format_percent(evaluation["network_f1"])],
        ]
        tables.append(terminal_table([f"Constructions of {evaluation['sentences']:,} sentences", "F1, %"], rows))
    for language, name in LANGUAGE_NAMES.items():
        if language in evaluation:
            tables += _corpus_tables(name, evaluation[language])
    return Group(*tables, signature_line(evaluation["signature"]))
