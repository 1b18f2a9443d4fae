"""A linear model of difficulty, so that what it says can be traced to what it saw.

For each step between two levels, a ridge regression tells whether a text is above it. A logistic layer, fitted to
cross-validated outputs, turns those outputs into probabilities, and the score is the expected level. On a scale of
plain scores, one regression gives the score.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, sigmoid
from hypotaxis.tasks.grading.features import Features
from hypotaxis.tasks.grading.scale import Scale


class Calibration(NamedTuple):
    """The logistic layer."""

    slopes: Array  # [steps, steps]
    offsets: Array

    def probabilities(self, outputs: Array) -> Array:
        """Returns [texts, steps]: the probability that a text is above each step."""
        return sigmoid(outputs @ self.slopes + self.offsets)


@dataclass(frozen=True)
class OrdinalRegression:
    scale: Scale
    dense_weights: Array  # [steps, dense features]
    sparse_weights: Array  # [steps, hashed features]
    biases: Array
    calibration: Calibration | None  # None on a scale of plain scores

    def outputs(self, features: Features) -> Array:
        """Returns [texts, steps]: about 1 for a step that a text is above, and 0 for one that it is below."""
        sparse_terms = [
            np.bincount(features.rows, features.entries * weights[features.columns], len(features.dense))
            for weights in self.sparse_weights
        ]
        return features.dense @ self.dense_weights.T + np.column_stack(sparse_terms) + self.biases

    def scores(self, outputs: Array) -> Array:
        if self.calibration is None:
            return outputs[:, 0]
        return self.scale.origin + self.calibration.probabilities(outputs) @ self.scale.steps
