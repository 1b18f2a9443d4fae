"""A grader beside other models, the readability formulas and each family of indices, on texts that are held out."""

import warnings
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn import ensemble, linear_model, neighbors, neural_network, svm
from sklearn.base import BaseEstimator, clone
from sklearn.metrics import accuracy_score, cohen_kappa_score

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.metrics.indices.readability import READABILITY
from hypotaxis.tasks.grading.features import Standardizer
from hypotaxis.tasks.grading.grader import Comparison, Grader
from hypotaxis.tasks.grading.profile import Profiles, families_of, index_keys
from hypotaxis.tasks.grading.scale import Scale

MIN_TELLING_TEXTS = 50  # fewer held-out texts cannot tell the models apart
_LINEAR = "Linear model"
# The hidden units and the weight decay are the paper's.
_NETWORK = {"hidden_layer_sizes": 27, "alpha": 0.1, "activation": "logistic", "max_iter": 100, "batch_size": 32}
_FOREST = {"n_estimators": 100, "max_features": "sqrt", "min_samples_leaf": 2}


class _Rival(NamedTuple):
    kind: str
    name: str
    estimator: BaseEstimator
    keys: list[str]  # of the indices that it sees


def compare_models(
    grader: Grader, training: Profiles, training_gold: Array, test: Profiles, test_gold: Array
) -> list[Comparison]:
    """Scores a grader that has learned from `training`, and then its rivals, which learn from those texts' indices."""
    scale = grader.scale
    keys = index_keys(training.language)
    standardizer = Standardizer.fit(training.indices)
    training_indices = standardizer.apply(training.indices)
    test_indices = standardizer.apply(test.indices)
    targets = scale.nearest(training_gold) if scale.levels else training_gold

    comparisons = [score_agreement("Model", "This grader", scale, grader.predict(test), test_gold)]
    for rival in _rivals(training.language, scale):
        columns = list(map(keys.index, rival.keys))
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that a budget of steps was used up
            predicted = rival.estimator.fit(training_indices[:, columns], targets).predict(test_indices[:, columns])
        if scale.levels:
            predicted = np.take(scale.places, predicted)
        comparisons.append(score_agreement(rival.kind, rival.name, scale, predicted, test_gold))
    return comparisons


def score_agreement(kind: str, name: str, scale: Scale, predicted: Array, gold: Array) -> Comparison:
    comparison = Comparison(kind=kind, name=name, accuracy=None, kappa=None, r=None)
    if min(predicted.std(), gold.std()) > 1e-9:
        comparison["r"] = float(np.corrcoef(predicted, gold)[0, 1])
    if scale.levels:
        predicted_levels = scale.nearest(predicted)
        gold_levels = scale.nearest(gold)
        comparison["accuracy"] = float(accuracy_score(gold_levels, predicted_levels))
        if len(np.union1d(gold_levels, predicted_levels)) > 1:
            all_levels = np.arange(len(scale.levels))  # one that no text has still counts in the distances
            kappa = cohen_kappa_score(gold_levels, predicted_levels, labels=all_levels, weights="quadratic")
            comparison["kappa"] = float(kappa)
    return comparison


def _rivals(language: Language, scale: Scale) -> Iterator[_Rival]:
    """Yields each model on all indices, and a linear one on each baseline's index and on each family."""
    keys = index_keys(language)
    models = _classifiers() if scale.levels else _regressors()
    for name, estimator in models.items():
        yield _Rival("Model", name, estimator, keys)

    on_one_index = clone(models[_LINEAR])
    if scale.levels:
        on_one_index.set_params(C=100)  # next to no penalty
    yield _Rival("Baseline", "Length alone", on_one_index, ["log_words"])
    for formula in READABILITY.indices:
        if formula.key in keys:
            yield _Rival("Baseline", formula.title, on_one_index, [formula.key])

    for family in families_of(language):
        yield _Rival("Family", family.title, models[_LINEAR], [index.key for index in family.indices])


def _classifiers() -> dict[str, BaseEstimator]:
    return {
        _LINEAR: linear_model.LogisticRegression(C=0.1, max_iter=200),
        "Neural network": neural_network.MLPClassifier(**_NETWORK, random_state=0),
        "Support vector machine": svm.SVC(),
        "Random forest": ensemble.RandomForestClassifier(**_FOREST, random_state=0),
        "Nearest neighbours": neighbors.KNeighborsClassifier(),
    }


def _regressors() -> dict[str, BaseEstimator]:
    return {
        _LINEAR: linear_model.Ridge(alpha=30),
        "Neural network": neural_network.MLPRegressor(**_NETWORK, random_state=0),
        "Support vector machine": svm.SVR(),
        "Random forest": ensemble.RandomForestRegressor(**_FOREST, random_state=0),
        "Nearest neighbours": neighbors.KNeighborsRegressor(),
    }
