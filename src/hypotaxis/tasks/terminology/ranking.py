"""Weighs the evidence into a candidate's chance of being a term, and chooses where the list ends."""

from collections.abc import Mapping

import numpy as np

from hypotaxis.core.arrays import Array

Weights = Mapping[str, Mapping[str, float]]  # by kind of candidate; evidence that is not named has none
WEIGHTS: Weights = {
    "word": {
        "": -3.25, "contrast_last": 0.5, "frequency": 0.5, "topical_last": 0.75, "variety": 0.25, "hyphen": 1,
        "acronym": 0.5, "defined": 2, "not_noun": -0.25, "open_left": -0.5, "open_right": -0.5, "short": -2,
    },
    "phrase": {
        "": -3.25, "c_value": 0.75, "frequency": 0.25, "association": 0.5, "contrast_least": 0.5, "topical_first": 0.5,
        "topical_last": 0.25, "bare": 0.5, "defined": 2, "open_right": -0.25, "broken": -1.5, "size": -0.5,
    },
    "name": {
        "": -0.5, "contrast_most": 0.25, "topical_last": 0.5, "single": 0.75, "defined": 2, "open_left": -1.25,
        "open_right": -1, "size": -0.5, "short": -1.5,
    },
}  # fmt: skip
UNSEEN = 0.15  # terms that are no candidates, as a share of those that are


def kinds_of(evidence: Mapping[str, Array]) -> Array:
    return np.where(evidence["name"] > 0.7, "name", np.where(evidence["single"], "word", "phrase"))


def logits(evidence: Mapping[str, Array], weights: Weights) -> Array:
    kinds, found = kinds_of(evidence), np.zeros(len(evidence["single"]))
    for kind, own in weights.items():
        found += (kinds == kind) * sum(weight * (evidence[name] if name else 1) for name, weight in own.items())
    return found


def chances(evidence: Mapping[str, Array], weights: Weights) -> Array:
    return (1 + np.tanh(logits(evidence, weights) / 2)) / 2


def cut_off(found: Array) -> float:
    """The least chance in the list that has the highest expected F1, if the chances are right."""
    if not len(found):
        return 1
    ordered = -np.sort(-found)
    expected = ordered.cumsum() / (np.arange(1, len(found) + 1) + (1 + UNSEEN) * found.sum())
    return float(ordered[expected.argmax()])


def fitted(evidence: Mapping[str, Array], wanted: Array) -> Weights:
    """Logistic regression that is drawn towards WEIGHTS, so that a short list changes them little."""
    from scipy.optimize import minimize
    from scipy.special import expit

    names, kinds, found = ["", *evidence], kinds_of(evidence), {}
    table = np.column_stack([np.ones(len(wanted)), *evidence.values()])
    for kind, prior in WEIGHTS.items():
        rows, right, start = (
            table[kinds == kind],
            wanted[kinds == kind],
            np.array([prior.get(name, 0.0) for name in names]),
        )

        def loss(weights: Array, rows: Array = rows, right: Array = right, start: Array = start) -> tuple[float, Array]:
            scores, moved = rows @ weights, weights - start
            value = (np.logaddexp(0, scores) - right * scores).sum() + 5 * moved @ moved
            return value, rows.T @ (expit(scores) - right) + 10 * moved

        found[kind] = dict(
            zip(names, minimize(loss, start, jac=True, method="L-BFGS-B").x.round(4).tolist(), strict=True)
        )
    return found
