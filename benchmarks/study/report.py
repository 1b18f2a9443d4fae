"""Writes the figures, their tables, and every score as CSV."""

from collections.abc import Iterable, Iterator, Sequence

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import open_output
from hypotaxis.io.formats.csv import writing_csv
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.results.statistics import interval
from study.scores import ALL, GROUPS, Scores, all_scores
from study.settings import ARCHITECTURES, BEAMS, RATES, VARIANTS, Study
from study.stages import losses, stored

FIGURES = {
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
FURTHER = {"accuracy": "Accuracy, by sentence", "chrf": "chrF", "coverage": "Coverage of content words"}
MAIN = {
    "macro_f1": "Class macro F1",
    "auc": "AUC of risk",
    "word_accuracy": "Word accuracy",
    "constructions": "Construction F1",
    "shifts": "Shift F1",
}
HELD_AGAINST = "majority", "the parser", "gold trees", "no --split", "the reference"
ABLATIONS = [*(name for name in VARIANTS if name not in ARCHITECTURES), *(f"beam {own}" for own in BEAMS)]
_COLOURS = "#000000", "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#0072b2"  # Okabe and Ito's


def _cell(score: Array, signed: bool = False) -> str:
    """A difference is bold where its interval leaves out 0."""
    if np.isnan(score[0]):
        return "–"
    sign, digits, ends = "+" * signed, 1 if abs(score[0]) >= 5 else 3, interval(score[1:])
    value = f"{score[0]:{sign}.{digits}f}".replace("-", "−")
    value = f"**{value}**" if signed and ends and ends[0] * ends[1] > 0 else value
    return f"{value} ±{(ends[1] - ends[0]) / 2:.{digits}f}" if ends else value


def _table(title: str, head: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head = ["", *head]
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *rows]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(own)} |\n" for own in lines)


def _shown(scores: dict[str, Scores], key: str) -> list[str]:
    return [name for name in (*ARCHITECTURES, *HELD_AGAINST) if (key, ALL) in scores[name]]


def _tables(study: Study, scores: dict[str, Scores]) -> Iterator[str]:
    base, drafts, ours = stored(study.place("baselines")), stored(study.place("drafts")), scores["optimized"]
    sets = {"Test news": base["test/class"], "PUD": base["class"], "Translated": drafts["class"]}
    sizes = ([name, *map(str, np.bincount(own, minlength=3)), str(len(own))] for name, own in sets.items())
    yield _table(
        f"Sentences, beside {base['size/train']:,} to learn and {base['size/dev']:,} to choose by", GROUPS, sizes
    )
    names = [*ARCHITECTURES, "majority"]
    yield _table(
        "Recognition", MAIN.values(), ([own, *(_cell(scores[own][key, ALL]) for key in MAIN)] for own in names)
    )
    for title, part in ("test", ""), ("development", "dev "):
        rows = (
            [
                name,
                *(_cell(scores[name][part + key, ALL] - ours[part + key, ALL], True) for key in MAIN),
                f"{scores[name]['time', ALL][0]:.3f}",
            ]
            for name in (*ARCHITECTURES, *ABLATIONS)
        )
        yield _table(f"Less optimized, on the {title} sentences", [*MAIN.values(), "ms"], rows)
    costs = {"weights": "{:,.0f}", "seconds": "{:.0f}"} | {
        f"{key}, deviation over seeds": "{:.3f}" for key in ("macro_f1", "auc")
    }
    rows = (
        [
            name,
            *(f"{own:.3f}" for own in losses(study, name)),
            *(form.format(scores[name][key, ALL][0]) for key, form in costs.items()),
        ]
        for name in ARCHITECTURES
    )
    yield _table("Tuning and cost", [*(f"Dev loss at {own}" for own in RATES), *costs], rows)
    panels = {
        key: f"Figure {number}{letter}: {title}"
        for number, own in FIGURES.items()
        for letter, (key, title) in zip("abcd", own.items(), strict=True)
    }
    for key, title in (panels | FURTHER).items():
        rows = (
            [
                name,
                *(_cell(scores[name][key, group]) for group in GROUPS),
                _cell(scores[name][key, ALL] - ours[key, ALL], True),
            ]
            for name in _shown(scores, key)
        )
        yield _table(title, [*GROUPS, "all, less optimized"], rows)


def _mark(axes: Axes, name: str, places: Sequence[float], scores: Sequence[Array]) -> None:
    order = (*ARCHITECTURES, *HELD_AGAINST).index(name)
    colour, ends = (
        _COLOURS[order] if name in ARCHITECTURES else "#777",
        [interval(own[1:]) or [np.nan] * 2 for own in scores],
    )
    axes.vlines(places, *np.transpose(ends), colour, linewidth=1.2)
    face = colour if name in ARCHITECTURES else "white"
    axes.plot(places, [own[0] for own in scores], "os^vDPXosDv^"[order], color=colour, mfc=face, ms=5, label=name)


def _figure(scores: dict[str, Scores], panels: dict[str, str]) -> Figure:
    figure, legend = Figure((10, 6.6), layout="constrained"), {}
    for letter, axes, (key, title) in zip("abcd", figure.subplots(2, 2).flat, panels.items(), strict=True):
        names = _shown(scores, key)
        for name, offset in zip(names, np.linspace(-0.36, 0.36, len(names)), strict=True):
            _mark(axes, name, np.arange(len(CLASSES)) + offset, [scores[name][key, own] for own in CLASSES])
        axes.set(xticks=range(len(CLASSES)), xticklabels=CLASSES, yscale="log" if key == "time" else "linear")
        axes.set_title(f"({letter}) {title}", loc="left", fontsize=11)
        axes.set_xticks([0.5, 1.5], minor=True)
        axes.grid(axis="y", color="#eee")
        axes.grid(axis="x", which="minor", color="#ccc")
        axes.tick_params(which="both", length=0)
        axes.spines[["top", "right"]].set_visible(False)
        legend |= {name: mark for mark, name in zip(*axes.get_legend_handles_labels(), strict=True)}
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=5, frameon=False)
    return figure


def report(study: Study) -> None:
    scores = all_scores(study)
    with open_output(study.folder / "results.md") as file:
        head = "# Results\n\nMeans of three seeds, ± half the width of their 95% intervals.\n"
        file.write("\n".join([head, *_tables(study, scores)]).encode())
    with open_output(study.folder / "results.csv") as file, writing_csv(file) as add:
        for name, own in scores.items():
            for (key, group), score in own.items():
                values = [None if np.isnan(score[0]) else float(score[0]), *(interval(score[1:]) or [None] * 2)]
                add(
                    {"model": name, "metric": key, "class": group}
                    | dict(zip(("value", "low", "high"), values, strict=True))
                )
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "study"}):
        for number, panels in FIGURES.items():
            figure = _figure(scores, panels)
            figure.savefig(study.folder / f"figure-{number}.svg", metadata={"Date": None, "Creator": None})
            figure.savefig(study.folder / f"figure-{number}.png", dpi=150)
