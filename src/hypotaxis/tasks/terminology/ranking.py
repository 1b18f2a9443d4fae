"""Weighs the evidence into a candidate's probability of being a term, and chooses where the list ends."""

import numpy as np

from hypotaxis.core.arrays import Array, sigmoid
from hypotaxis.tasks.terminology.evidence import Evidence

# A logistic regression for each kind of candidate. A feature that it does not name has no weight.
Weights = dict[str, dict[str, float]]
BIAS = ""  # its key among the features

# Round numbers, near those that fit three of ACTER's English domains.
DEFAULT_WEIGHTS: Weights = {
    "word": {
        BIAS: -3, "contrast_last": 0.5, "frequency": 0.25, "central_last": 1.5, "variety": 0.25, "hyphen": 0.5,
        "acronym": 0.5, "defined": 2, "not_noun": -0.5, "open_left": -1, "open_right": -1, "short": -1.75,
    },
    "phrase": {
        BIAS: -3.75, "c_value": 0.5, "frequency": 0.25, "association": 0.5, "contrast_least": 0.25, "bare": 0.75,
        "central_first": 0.5, "central_last": 0.25, "central_least": 0.5, "defined": 2.25, "open_right": -0.25,
        "broken": -1.25, "size": -0.25,
    },
    "name": {
        BIAS: -0.5, "contrast_most": 0.25, "topical_last": 0.5, "single": 0.75, "defined": 2, "open_left": -1.25,
        "open_right": -1, "size": -0.5, "short": -1.5,
    },
}  # fmt: skip
MISSED_TERMS = 0.15  # terms that are no candidates, as a share of those that are
NAME_THRESHOLD = 0.7  # the share of proper nouns above which a candidate is a name


def candidate_kinds(evidence: Evidence) -> Array:
    """Returns `name`, `word` or `phrase` for each candidate."""
    return np.select([evidence["name"] > NAME_THRESHOLD, evidence["single"]], ["name", "word"], "phrase")


def term_probabilities(evidence: Evidence, weights: Weights) -> Array:
    kinds = candidate_kinds(evidence)
    logits = np.zeros(len(kinds))
    for kind, feature_weights in weights.items():
        of_kind = np.flatnonzero(kinds == kind)
        for feature, weight in feature_weights.items():
            logits[of_kind] += weight if feature == BIAS else weight * evidence[feature][of_kind]
    return sigmoid(logits)


def cut_off(probabilities: Array) -> float:
    """Returns the lowest probability in the list that has the highest expected F1, if the probabilities are right."""
    if not len(probabilities):
        return 1
    descending = -np.sort(-probabilities)
    list_sizes = np.arange(1, len(probabilities) + 1)
    expected_terms = (1 + MISSED_TERMS) * probabilities.sum()
    half_f1 = descending.cumsum() / (list_sizes + expected_terms)
    return float(descending[half_f1.argmax()])
