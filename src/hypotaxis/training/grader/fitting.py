"""Fits a grader: its features, its regressions and their logistic layer.

An expected level is drawn towards the middle, so that the lowest and highest levels would seldom be given. Logit
adjustment (Menon and others, 2021) undoes that, until the scores spread as widely as the gold ones.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from hypotaxis.core.arrays import Array
from hypotaxis.tasks.grading.features import Features, Featurizer
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.profile import Profiles
from hypotaxis.tasks.grading.regression import Calibration, OrdinalRegression
from hypotaxis.tasks.grading.scale import Scale
from hypotaxis.training.grader.folds import grouped_folds
from hypotaxis.training.grader.ridge import cross_validated_ridge

COVERAGE = 0.9  # the share of cross-validated texts whose gold score lies in their grade's range
MIN_SINGLE_SENTENCES = 0.9  # the share of its training texts, for a grader to judge by sentence


class _Setting(NamedTuple):
    penalty: float
    dense_weight: float  # of the dense features, where the hashed ones have 1


_SETTINGS = _Setting(0.03, 0.08), _Setting(0.3, 0.25), _Setting(1.0, 0.5), _Setting(1.0, 1.2)
_MAX_SMALL_CORPUS = 2_000  # texts; with more, the first setting is slow and never the best
_MIN_RELEVANCE = 0.03  # of a dense feature that does not correlate with the level
_ADJUSTMENTS = np.linspace(0, 0.5, 11)  # shares of the levels' log odds; at 1, all levels would count as equally common


def fit_calibration(outputs: Array, targets: Array) -> Calibration:
    models = [LogisticRegression(C=100, max_iter=500).fit(outputs, target >= 0.5) for target in targets.T]
    slopes = np.vstack([model.coef_ for model in models]).T
    return Calibration(slopes, np.hstack([model.intercept_ for model in models]))


def widen(layer: Calibration, outputs: Array, targets: Array, steps: Array) -> Calibration:
    """Returns the layer with the logit adjustment whose scores spread most nearly as the targets' do."""
    shares_above = targets.mean(0)
    log_odds = np.log(shares_above / (1 - shares_above))
    gold_spread = (targets @ steps).std()
    layers = (Calibration(layer.slopes, layer.offsets - adjustment * log_odds) for adjustment in _ADJUSTMENTS)
    return min(layers, key=lambda adjusted: abs((adjusted.probabilities(outputs) @ steps).std() - gold_spread))


def fit_regression(
    features: Features, gold: Array, scale: Scale, correlations: Array, folds: Sequence[Array]
) -> tuple[OrdinalRegression, Array]:
    """Returns the model whose setting does best in cross-validation, and its absolute error there on each text.

    A dense feature is scaled by how closely it correlates with the `gold` scores, so that it is penalised less.
    """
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
            calibration=fit_calibration(outputs, targets) if scale.levels else None,
        )
        return regression, outputs

    settings = _SETTINGS if len(gold) <= _MAX_SMALL_CORPUS else _SETTINGS[1:]
    trials = [try_setting(setting) for setting in settings]
    mean_squared_errors = [((regression.scores(outputs) - gold) ** 2).mean() for regression, outputs in trials]
    regression, outputs = trials[int(np.argmin(mean_squared_errors))]
    if regression.calibration:
        regression = replace(regression, calibration=widen(regression.calibration, outputs, targets, scale.steps))
    return regression, abs(regression.scores(outputs) - gold)


def fit_grader(profiles: Profiles, gold: Array, scale: Scale, parser: str) -> Grader:
    """Learns the `gold` score of each text, which may lie between two levels."""
    featurizer = Featurizer.fit(profiles)
    features = featurizer.apply(profiles)
    correlations = (gold - gold.mean()) @ features.dense / len(gold) / gold.std()
    folds = [held_out for _, held_out in grouped_folds(profiles)]
    regression, errors = fit_regression(features, gold, scale, correlations, folds)
    error = float(np.quantile(errors, COVERAGE))
    if scale.levels:
        error = max(error, float(scale.steps.min() / 2))
    single_sentences = float((profiles.columns(["log_sentences"]) == 0).mean())
    return Grader(
        language=profiles.language,
        featurizer=featurizer,
        regression=regression,
        by_sentence=single_sentences >= MIN_SINGLE_SENTENCES,
        error=error,
        mean_score=float(gold.mean()),
        correlations=correlations,
        parser=parser,
    )
