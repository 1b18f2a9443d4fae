"""Every score of every model, with bootstrap samples of the test sentences and of the seeds.

A score is an array: its value, and then its value in each sample. All models share the samples, so they pair up.
"""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.metrics.measure import Counts
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.results.comparisons import MEASURES
from study.settings import BEAMS, SEEDS, VARIANTS, Study
from study.stages import stored

SAMPLES, ALL = 1_000, "all"
GROUPS = (*CLASSES, ALL)
OF_TREES = "depth", "long_distance", "clause_levels", "branching"
OF_DRAFTS = "integrity", "bleu", "chrf", "change_ratio", "consistency", "reconstruction_cost", "balance", "coverage"
Scores = dict[tuple[str, str], Array]  # by metric and group


@cache
def weights(size: int) -> Array:
    """How often each item is drawn."""
    return np.vstack([np.ones(size), np.random.default_rng(size).multinomial(size, np.ones(size) / size, SAMPLES)])


def ratio(part: Array, whole: Array, chosen: Array) -> Array:
    drawn = weights(len(part))
    return drawn @ (1.0 * part * chosen) / np.where((below := drawn @ (1.0 * whole * chosen)) == 0, np.nan, below)


def area(wanted: Array, risks: Array, chosen: Array) -> Array:
    """The AUC; a tie counts half."""
    order = np.argsort(risks)
    drawn, ties = weights(len(wanted))[:, order], np.unique(risks[order], return_index=True)[1]
    positives, negatives = (np.add.reduceat(drawn * (own & chosen)[order], ties, 1) for own in (wanted, ~wanted))
    return (positives * (negatives.cumsum(1) - negatives / 2)).sum(1) / positives.sum(1) / negatives.sum(1)


def _groups(classes: Array) -> Iterator[tuple[str, Array]]:
    return zip(GROUPS, [*(classes == code for code in range(len(CLASSES))), classes >= 0], strict=True)


def _part(counts: Counts, name: str) -> Counts:
    return {key.removeprefix(f"{name}/"): own for key, own in counts.items() if key.startswith(f"{name}/")}


def of_tags(own: Counts) -> Scores:
    """F1 and AUC are the means of the two languages'."""
    wanted, found, scores = own["class"], own["found"], {}
    for (group, chosen), (_, taken) in zip(_groups(wanted), _groups(found), strict=True):
        scores["word_accuracy", group] = ratio(own["right"], own["words"], chosen)
        scores["accuracy", group] = ratio(wanted == found, 1, chosen)
        scores["precision", group] = ratio(wanted == found, 1, taken)
    for key in "constructions", "shifts":
        scores[key, ALL] = ratio(2 * own[f"right {key}"], own[key], wanted >= 0)
    languages = own["chinese"], ~own["chinese"]
    both = [((wanted == code) * 1, (found == code) * 1) for code in range(len(CLASSES))]
    scores["macro_f1", ALL] = np.mean([ratio(2 * a * b, a + b, chosen) for a, b in both for chosen in languages], 0)
    return scores | {("auc", ALL): np.mean([area(wanted == 2, own["risk"], chosen) for chosen in languages], 0)}


def _pooled(own: Counts, classes: Array, keys: tuple[str, ...]) -> Scores:
    rows = {key: np.column_stack([own[name] for name in MEASURES[key].counts]) for key in keys}
    return {
        (key, group): MEASURES[key].of((weights(len(classes)) @ (rows[key] * chosen[:, None])).astype(int))
        for key in keys
        for group, chosen in _groups(classes)
    }


def of_trees(own: Counts, classes: Array) -> Scores:
    shapes = {
        "depth_error": (own["depth error"], 1),
        "dependency_coverage": (own["right arcs"], own["gold arcs"]),
        "path_length_deviation": (own["path error"], own["paths"]),
    }
    found = {(key, group): ratio(*parts, chosen) for key, parts in shapes.items() for group, chosen in _groups(classes)}
    return found | _pooled(own, classes, OF_TREES)


def of_drafts(drafts: Counts, split: Array) -> Scores:
    whole, pieces = _part(drafts, "whole"), _part(drafts, "split")
    return _pooled({key: np.where(split, pieces[key], whole[key]) for key in whole}, drafts["class"], OF_DRAFTS)


def over_seeds(runs: list[Scores]) -> Scores:
    shares = weights(len(runs)).T / len(runs)
    found = {key: (shares * np.array([own[key] for own in runs])).sum(0) for key in runs[0]}
    spread = {
        (f"{key}, deviation over seeds", ALL): np.std([own[key, ALL][0] for own in runs], ddof=1)
        for key in ("macro_f1", "auc")
        if (key, ALL) in found
    }
    return found | {key: np.full(SAMPLES + 1, value) for key, value in spread.items()}


def all_scores(study: Study) -> dict[str, Scores]:
    """For each model, and for what they are held against."""
    base, drafts, times = (stored(study.place(kind)) for kind in ("baselines", "drafts", "times"))

    def of_run(run: Counts) -> Scores:
        scores = of_tags(_part(run, "test"))
        scores |= {(f"dev {key}", group): own for (key, group), own in of_tags(_part(run, "dev")).items()}
        if "split" in run:
            scores |= of_trees(_part(run, "trees"), base["class"]) | of_drafts(drafts, run["split"])
        return scores | {(key, ALL): np.full(SAMPLES + 1, run[key]) for key in ("seconds", "weights") if key in run}

    def of_model(name: str, runs: list[Counts], read: Callable[[Counts], Scores] = of_run) -> Scores:
        rounds = np.column_stack([times[name], times[name].mean(1)])
        timed = [
            {("time", group): np.full(SAMPLES + 1, ms) for group, ms in zip(GROUPS, own, strict=True)} for own in rounds
        ]
        return over_seeds([read(run) | own for run, own in zip(runs, timed, strict=True)])

    runs = {name: [stored(study.place("runs", name, seed)) for seed in SEEDS] for name in VARIANTS}
    found = {name: of_model(name, own) for name, own in runs.items()}
    for name in (f"beam {own}" for own in BEAMS):
        found[name] = of_model(name, [_part(own, name) for own in runs["optimized"]])
    found["majority"] = of_tags(_part(base, "test"))
    found["the parser"] = of_trees(_part(base, "parser"), base["class"])
    found["gold trees"] = _pooled(_part(base, "gold"), base["class"], OF_TREES)
    found["no --split"] = of_drafts(drafts, np.False_)
    unscored = tuple(key for key in OF_DRAFTS if key not in ("bleu", "chrf"))
    found["the reference"] = _pooled(_part(drafts, "reference"), drafts["class"], unscored)
    return found
