"""A linear model of difficulty, so that what it says can be traced to what it saw.

For each step between two levels, a ridge regression tells whether a text is above it. A logistic layer, fitted to
cross-validated outputs, turns those outputs into probabilities, and the score is the expected level. On a scale of
plain scores, one regression gives the score.

An expected level is drawn towards the middle, so that the lowest and highest levels would seldom be given. Logit
adjustment (Menon and others, 2021) undoes that, until the scores spread as widely as the gold ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, sigmoid
from hypotaxis.tasks.grading.features import Features
from hypotaxis.tasks.grading.ridge import cross_validated_ridge
from hypotaxis.tasks.grading.scale import Scale


class _Setting(NamedTuple):
    penalty: float
    dense_weight: float  # of the dense features, where the hashed ones have 1


_SETTINGS = _Setting(0.03, 0.08), _Setting(0.3, 0.25), _Setting(1.0, 0.5), _Setting(1.0, 1.2)
_MAX_SMALL_CORPUS = 2_000  # texts; with more, the first setting is slow and never the best
_MIN_RELEVANCE = 0.03  # of a dense feature that does not correlate with the level
_ADJUSTMENTS = np.linspace(0, 0.5, 11)  # shares of the levels' log odds; at 1, all levels would count as equally common


class Calibration(NamedTuple):
    """The logistic layer."""

    slopes: Array  # [steps, steps]
    offsets: Array

    @classmethod
    def fit(cls, outputs: Array, targets: Array) -> "Calibration":
        from sklearn.linear_model import LogisticRegression

        models = [LogisticRegression(C=100, max_iter=500).fit(outputs, target >= 0.5) for target in targets.T]
        return cls(np.vstack([model.coef_ for model in models]).T, np.hstack([model.intercept_ for model in models]))

    def probabilities(self, outputs: Array) -> Array:
        """Returns [texts, steps]: the probability that a text is above each step."""
        return sigmoid(outputs @ self.slopes + self.offsets)

    def widened(self, outputs: Array, targets: Array, steps: Array) -> "Calibration":
        """Returns the layer with the logit adjustment whose scores spread most nearly as the targets' do."""
        shares_above = targets.mean(0)
        log_odds = np.log(shares_above / (1 - shares_above))
        gold_spread = (targets @ steps).std()
        layers = (Calibration(self.slopes, self.offsets - adjustment * log_odds) for adjustment in _ADJUSTMENTS)
        return min(layers, key=lambda layer: abs((layer.probabilities(outputs) @ steps).std() - gold_spread))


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


def fit_regression(
    features: Features, gold: Array, scale: Scale, correlations: Array, folds: Sequence[Array]
) -> tuple[OrdinalRegression, Array]:
    """Returns the model whose setting does best in cross-validation, and its absolute error there on each text.

    A dense feature is scaled by how closely it correlates with the `gold` scores, so that it is penalised less.
    """
    from scipy.sparse import csr_array

    sparse = csr_array((features.entries, (features.rows, features.columns)), (len(gold), features.columns.max() + 1))
    relevance = abs(correlations) + _MIN_RELEVANCE
    relevance /= np.linalg.norm(relevance)
    targets = gold[:, None]
    if scale.levels:
        targets = ((targets - scale.places[:-1]) / scale.steps).clip(0, 1)
    target_means = targets.mean(0)

    def try_setting(setting: _Setting) -> tuple[OrdinalRegression, Array]:
        dense = np.column_stack([features.dense * relevance * setting.dense_weight, np.ones(len(gold))])
        outputs, weights = cross_validated_ridge(dense, sparse, targets - target_means, setting.penalty, folds)
        outputs = outputs + target_means
        dense_weights, intercepts, sparse_weights = np.split(weights, [len(relevance), len(relevance) + 1])
        regression = OrdinalRegression(
            scale=scale,
            dense_weights=dense_weights.T * relevance * setting.dense_weight,
            sparse_weights=sparse_weights.T.astype(np.float16),
            biases=target_means + intercepts[0],
            calibration=Calibration.fit(outputs, targets) if scale.levels else None,
        )
        return regression, outputs

    settings = _SETTINGS if len(gold) <= _MAX_SMALL_CORPUS else _SETTINGS[1:]
    trials = [try_setting(setting) for setting in settings]
    mean_squared_errors = [((regression.scores(outputs) - gold) ** 2).mean() for regression, outputs in trials]
    regression, outputs = trials[int(np.argmin(mean_squared_errors))]
    if regression.calibration:
        regression = replace(regression, calibration=regression.calibration.widened(outputs, targets, scale.steps))
    return regression, abs(regression.scores(outputs) - gold)
