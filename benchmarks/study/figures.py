"""Draws the paper's four figures, each with four panels of scores by class."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hypotaxis.core.arrays import Array
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.designs import ARCHITECTURES
from hypotaxis.results.statistics import interval
from study.scores import ALL, BASELINES, Scores

FIGURES = {  # by the paper's numbers, with the metric and the title of each panel
    2: {
        "word_accuracy": "Accuracy, by word",
        "precision": "Precision of the class",
        "depth_error": "Tree depth error, in levels",
        "dependency_coverage": "Dependency coverage",
    },
    3: {
        "integrity": "Syntactic integrity",
        "path_length_deviation": "Path length deviation, in arcs",
        "bleu": "BLEU, from 0 to 100",
        "time": "Milliseconds a sentence, without parsing",
    },
    4: {
        "depth": "Mean depth",
        "long_distance": "Long-distance ratio",
        "clause_levels": "Clause levels",
        "branching": "Branching factor",
    },
    5: {
        "change_ratio": "Change ratio",
        "consistency": "Consistency",
        "reconstruction_cost": "Reconstruction cost",
        "balance": "Balance",
    },
}
PANEL_LETTERS = "abcd"
MODELS = (*ARCHITECTURES, *BASELINES)

_MARKERS = dict(zip(MODELS, "os^vDPXosDv^", strict=True))
_OKABE_ITO = "#000000", "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#0072b2"
_COLOURS = dict(zip(ARCHITECTURES, _OKABE_ITO, strict=True))
_MAX_OFFSET = 0.36  # of a model's marker from its class, where classes stand 1 apart


def models_with(key: str, scores: dict[str, Scores]) -> list[str]:
    return [name for name in MODELS if (key, ALL) in scores[name]]


def _draw_model(axes: Axes, name: str, positions: Array, scores: Sequence[Array]) -> None:
    """Draws a marker and an interval for each class. A baseline's are grey and hollow."""
    colour = _COLOURS.get(name, "#777")
    fill = _COLOURS.get(name, "white")
    lows, highs = zip(*(interval(score[1:]) or (np.nan, np.nan) for score in scores), strict=True)
    axes.vlines(positions, lows, highs, colour, linewidth=1.2)
    values = [score[0] for score in scores]
    axes.plot(positions, values, _MARKERS[name], color=colour, markerfacecolor=fill, markersize=5, label=name)


def _draw_panel(axes: Axes, scores: dict[str, Scores], key: str, title: str) -> None:
    names = models_with(key, scores)
    class_positions = np.arange(len(CLASSES))
    for name, offset in zip(names, np.linspace(-_MAX_OFFSET, _MAX_OFFSET, len(names)), strict=True):
        _draw_model(axes, name, class_positions + offset, [scores[name][key, group] for group in CLASSES])
    axes.set(xticks=class_positions, xticklabels=CLASSES, yscale="log" if key == "time" else "linear")
    axes.set_title(title, loc="left", fontsize=11)
    axes.set_xticks(class_positions[1:] - 0.5, minor=True)  # for the rules between the classes
    axes.grid(axis="y", color="#eee")
    axes.grid(axis="x", which="minor", color="#ccc")
    axes.tick_params(which="both", length=0)
    axes.spines[["top", "right"]].set_visible(False)


def _figure(scores: dict[str, Scores], panels: dict[str, str]) -> Figure:
    figure = Figure((10, 6.6), layout="constrained")
    legend = {}
    for letter, axes, (key, title) in zip(PANEL_LETTERS, figure.subplots(2, 2).flat, panels.items(), strict=True):
        _draw_panel(axes, scores, key, f"({letter}) {title}")
        handles, names = axes.get_legend_handles_labels()
        legend.update(zip(names, handles, strict=True))
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=5, frameon=False)
    return figure


def write_figures(scores: dict[str, Scores], folder: Path) -> None:
    """Writes each as PNG and as SVG, which is the same byte for byte if the scores are."""
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "study"}):
        for number, panels in FIGURES.items():
            figure = _figure(scores, panels)
            figure.savefig(folder / f"figure-{number}.svg", metadata={"Date": None, "Creator": None})
            figure.savefig(folder / f"figure-{number}.png", dpi=150)
