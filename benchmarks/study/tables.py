"""Writes the study's tables as Markdown, and every score as CSV."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import atomic_file
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.designs import ARCHITECTURES
from hypotaxis.results.statistics import interval
from study.counts import load_counts
from study.figures import FIGURES, PANEL_LETTERS, models_with
from study.scores import ALL, GROUPS, SEED_DEVIATIONS, Scores
from study.settings import ABLATIONS, BEAMS, PAPERS_MODEL, RATES, Study
from study.stages import tuning_losses

MAIN_METRICS = {
    "macro_f1": "Class macro F1",
    "auc": "AUC of risk",
    "word_accuracy": "Word accuracy",
    "constructions": "Construction F1",
    "shifts": "Shift F1",
    "difficulty": "Difficulty, ρ",
}
FURTHER_METRICS = {"accuracy": "Accuracy, by sentence", "chrf": "chrF", "coverage": "Coverage of content words"}
COST_FORMATS = {"weights": ",.0f", "seconds": ".0f"} | dict.fromkeys(SEED_DEVIATIONS.values(), ".3f")
LARGE_VALUE = 5  # such as BLEU, which gets one decimal in place of three


def _cell(score: Array, is_difference: bool = False) -> str:
    """A difference has a sign, and is bold where its interval leaves out 0."""
    value = score[0]
    if np.isnan(value):
        return "–"
    digits = 1 if abs(value) >= LARGE_VALUE else 3
    sign = "+" if is_difference else ""
    text = f"{value:{sign}.{digits}f}".replace("-", "−")
    ends = interval(score[1:])
    if ends is None:
        return text
    low, high = ends
    if is_difference and low * high > 0:
        text = f"**{text}**"
    return f"{text} ±{(high - low) / 2:.{digits}f}"


def _difference_cell(scores: dict[str, Scores], name: str, key: str) -> str:
    return _cell(scores[name][key, ALL] - scores[PAPERS_MODEL][key, ALL], is_difference=True)


def _table(title: str, columns: Iterable[str], rows: Mapping[str, list[str]]) -> str:
    headings = list(columns)
    lines = [["", *headings], ["---", *["--:"] * len(headings)], *([name, *cells] for name, cells in rows.items())]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _size_table(study: Study) -> str:
    baselines = load_counts(study.subfolder("baselines"))
    classes_by_set = {
        "Test news": baselines["test/class"],
        "PUD": baselines["class"],
        "Translated": load_counts(study.subfolder("drafts"))["class"],
    }
    rows = {
        name: [*map(str, np.bincount(classes, minlength=len(CLASSES))), str(len(classes))]
        for name, classes in classes_by_set.items()
    }
    title = f"Sentences, beside {baselines['size/train']:,} for training and {baselines['size/dev']:,} for development"
    return _table(title, GROUPS, rows)


def _recognition_table(scores: dict[str, Scores]) -> str:
    rows = {name: [_cell(scores[name][key, ALL]) for key in MAIN_METRICS] for name in (*ARCHITECTURES, "majority")}
    return _table("Recognition", MAIN_METRICS.values(), rows)


def _difference_table(scores: dict[str, Scores], split: str, key_prefix: str) -> str:
    rows = {}
    for name in *ARCHITECTURES, *ABLATIONS, *BEAMS:
        differences = [_difference_cell(scores, name, key_prefix + key) for key in MAIN_METRICS]
        rows[name] = [*differences, f"{scores[name]['time', ALL][0]:.3f}"]
    return _table(f"Less {PAPERS_MODEL}, on the {split} sentences", [*MAIN_METRICS.values(), "ms"], rows)


def _cost_table(study: Study, scores: dict[str, Scores]) -> str:
    rows = {}
    for name in ARCHITECTURES:
        losses = [f"{loss:.3f}" for loss in tuning_losses(study, name)]
        rows[name] = losses + [format(scores[name][key, ALL][0], spec) for key, spec in COST_FORMATS.items()]
    return _table("Tuning and cost", [*(f"Dev loss at {rate}" for rate in RATES), *COST_FORMATS], rows)


def _class_tables(scores: dict[str, Scores]) -> Iterator[str]:
    """Yields a table for each panel of the figures, and for each further metric."""
    panel_titles = {
        key: f"Figure {number}{letter}: {title}"
        for number, panels in FIGURES.items()
        for letter, (key, title) in zip(PANEL_LETTERS, panels.items(), strict=True)
    }
    for key, title in (panel_titles | FURTHER_METRICS).items():
        rows = {
            name: [*(_cell(scores[name][key, group]) for group in GROUPS), _difference_cell(scores, name, key)]
            for name in models_with(key, scores)
        }
        yield _table(title, [*GROUPS, f"all, less {PAPERS_MODEL}"], rows)


def write_markdown(study: Study, scores: dict[str, Scores], path: Path) -> None:
    sections = [
        f"# Results\n\nMeans over seeds ({len(study.seeds)} run), ± half the width of their 95% intervals.\n",
        _size_table(study),
        _recognition_table(scores),
        _difference_table(scores, "test", key_prefix=""),
        _difference_table(scores, "development", key_prefix="dev "),
        _cost_table(study, scores),
        *_class_tables(scores),
    ]
    with atomic_file(path) as draft:
        draft.write_text("\n".join(sections), "utf-8")


def write_csv(scores: dict[str, Scores], path: Path) -> None:
    with atomic_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["model", "metric", "class", "value", "low", "high"])
        for name, model_scores in scores.items():
            for (key, group), score in model_scores.items():
                value = None if np.isnan(score[0]) else float(score[0])
                writer.writerow([name, key, group, value, *(interval(score[1:]) or (None, None))])
