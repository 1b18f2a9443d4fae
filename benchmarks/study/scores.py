"""Every score of every model, with bootstrap samples of the test sentences and of the seeds.

A score is an array: its value, and then its value in each sample. All models share the samples, so they pair up.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
from scipy.stats import rankdata

from hypotaxis.core.arrays import Array
from hypotaxis.metrics.catalogue import MEASURES
from hypotaxis.metrics.measure import Counts
from hypotaxis.recognition.classes import CLASSES
from study.counts import load_counts, under
from study.settings import BEAMS, PAPERS_MODEL, VARIANTS, Study

SAMPLES = 1_000
ALL = "all"
GROUPS = (*CLASSES, ALL)
TREE_MEASURES = "depth", "long_distance", "clause_levels", "branching"
REFERENCE_FREE_MEASURES = "integrity", "change_ratio", "consistency", "reconstruction_cost", "balance", "coverage"
DRAFT_MEASURES = (*REFERENCE_FREE_MEASURES, "bleu", "chrf")
SEED_DEVIATIONS = {key: f"{key}, deviation over seeds" for key in ("macro_f1", "auc")}
BASELINES = "majority", "the parser", "gold trees", "no --split", "the reference"

Scores = dict[tuple[str, str], Array]  # by metric and group


@cache
def times_drawn(size: int) -> Array:
    """Returns [1 + SAMPLES, size]: how often each item is drawn. The first row has each once."""
    samples = np.random.default_rng(size).multinomial(size, np.ones(size) / size, SAMPLES)
    return np.vstack([np.ones(size), samples])


def _constant(value: float) -> Array:
    return np.full(1 + SAMPLES, value)


def _ratio(numerators: Array, denominators: Array | int, mask: Array | bool = True) -> Array:
    drawn = times_drawn(len(numerators)) * mask
    totals = drawn @ np.broadcast_to(denominators, numerators.shape)
    return drawn @ numerators / np.where(totals == 0, np.nan, totals)


def area_under_curve(is_positive: Array, risks: Array, mask: Array) -> Array:
    """Returns the AUC over the sentences of the mask. A tie counts half."""
    order = np.argsort(risks)
    drawn = times_drawn(len(risks))[:, order]
    _, tie_starts = np.unique(risks[order], return_index=True)
    positives = np.add.reduceat(drawn * (is_positive & mask)[order], tie_starts, 1)  # [samples, distinct risks]
    negatives = np.add.reduceat(drawn * (~is_positive & mask)[order], tie_starts, 1)
    negatives_below = negatives.cumsum(1) - negatives / 2
    return (positives * negatives_below).sum(1) / positives.sum(1) / negatives.sum(1)


def rank_correlation(first: Array, second: Array) -> Array:
    """Returns Spearman's correlation. The ranks are those of the whole set, in every sample."""
    first, second = rankdata(first), rankdata(second)

    def covariance(a: Array, b: Array) -> Array:
        return _ratio(a * b, 1) - _ratio(a, 1) * _ratio(b, 1)

    return covariance(first, second) / np.sqrt(covariance(first, first) * covariance(second, second))


def _group_masks(classes: Array) -> dict[str, Array]:
    return {name: classes == code for code, name in enumerate(CLASSES)} | {ALL: np.ones(len(classes), bool)}


def recognition_scores(counts: Counts) -> Scores:
    """Macro F1 and AUC are the means of the two languages'."""
    is_correct = counts["class"] == counts["predicted class"]
    gold = _group_masks(counts["class"])
    predicted = _group_masks(counts["predicted class"])
    scores = {}
    for group in GROUPS:
        scores["word_accuracy", group] = _ratio(counts["correct words"], counts["words"], gold[group])
        scores["accuracy", group] = _ratio(is_correct, 1, gold[group])
        scores["precision", group] = _ratio(is_correct, 1, predicted[group])
    for spans in "constructions", "shifts":
        scores[spans, ALL] = _ratio(2 * counts[f"correct {spans}"], counts[spans])

    languages = counts["chinese"], ~counts["chinese"]
    f1_scores = [
        _ratio(2 * (gold[name] & predicted[name]), gold[name].astype(int) + predicted[name], in_language)
        for name in CLASSES
        for in_language in languages
    ]
    areas = [area_under_curve(gold["cross-lingual"], counts["risk"], in_language) for in_language in languages]
    scores["macro_f1", ALL] = np.mean(f1_scores, 0)
    scores["auc", ALL] = np.mean(areas, 0)
    scores["difficulty", ALL] = rank_correlation(counts["difficulty"], counts["penalty"])
    return scores


def _measure_scores(counts: Counts, classes: Array, keys: Iterable[str]) -> Scores:
    scores = {}
    for key in keys:
        rows = np.column_stack([counts[name] for name in MEASURES[key].counts])
        for group, mask in _group_masks(classes).items():
            sums = times_drawn(len(classes)) @ (rows * mask[:, None])
            scores[key, group] = MEASURES[key].of(sums.astype(int))
    return scores


def _tree_scores(counts: Counts, classes: Array) -> Scores:
    scores = _measure_scores(counts, classes, TREE_MEASURES)
    for group, mask in _group_masks(classes).items():
        scores["depth_error", group] = _ratio(counts["depth error"], 1, mask)
        scores["dependency_coverage", group] = _ratio(counts["correct arcs"], counts["gold arcs"], mask)
        scores["path_length_deviation", group] = _ratio(counts["path error"], counts["paths"], mask)
    return scores


def _draft_scores(drafts: Counts, is_split: Array | bool) -> Scores:
    whole = under("whole", drafts)
    split = under("split", drafts)
    taken = {name: np.where(is_split, split[name], whole[name]) for name in whole}
    return _measure_scores(taken, drafts["class"], DRAFT_MEASURES)


def _run_scores(run: Counts, milliseconds: Array, tree_classes: Array, drafts: Counts) -> Scores:
    """Returns all the scores of one seed. `milliseconds` has a time for each class."""
    scores = recognition_scores(under("test", run))
    for (key, group), score in recognition_scores(under("dev", run)).items():
        scores[f"dev {key}", group] = score
    if "split" in run:
        scores |= _tree_scores(under("trees", run), tree_classes)
        scores |= _draft_scores(drafts, run["split"])
    for key in "seconds", "weights":
        if key in run:
            scores[key, ALL] = _constant(run[key])
    for group, time in zip(GROUPS, [*milliseconds, milliseconds.mean()], strict=True):
        scores["time", group] = _constant(time)
    return scores


def _mean_over_seeds(runs: list[Scores]) -> Scores:
    seed_weights = times_drawn(len(runs)).T / len(runs)  # [seeds, 1 + SAMPLES]
    means = {key: (seed_weights * np.array([run[key] for run in runs])).sum(0) for key in runs[0]}
    for key, deviation_key in SEED_DEVIATIONS.items():
        values = [run[key, ALL][0] for run in runs]
        means[deviation_key, ALL] = _constant(np.std(values, ddof=1) if len(values) > 1 else np.nan)
    return means


def all_scores(study: Study) -> dict[str, Scores]:
    """Returns the scores of each variant, each beam and each baseline."""
    baselines = load_counts(study.subfolder("baselines"))
    drafts = load_counts(study.subfolder("drafts"))
    times = load_counts(study.subfolder("times", len(study.seeds)))
    tree_classes = baselines["class"]
    runs = {name: [load_counts(study.subfolder("runs", name, seed)) for seed in study.seeds] for name in VARIANTS}
    runs |= {name: [under(name, run) for run in runs[PAPERS_MODEL]] for name in BEAMS}

    scores = {}
    for name, seed_runs in runs.items():
        timed_runs = zip(seed_runs, times[name], strict=True)
        scores[name] = _mean_over_seeds([_run_scores(run, ms, tree_classes, drafts) for run, ms in timed_runs])
    return scores | {
        "majority": recognition_scores(under("test", baselines)),
        "the parser": _tree_scores(under("parser", baselines), tree_classes),
        "gold trees": _measure_scores(under("gold", baselines), tree_classes, TREE_MEASURES),
        "no --split": _draft_scores(drafts, is_split=False),
        "the reference": _measure_scores(under("reference", drafts), drafts["class"], REFERENCE_FREE_MEASURES),
    }
