"""A grader beside other models, the readability formulas and each family of indices, on texts that are held out."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.metrics.indices.readability import READABILITY
from hypotaxis.tasks.grading.grader import Grader, moments, standard
from hypotaxis.tasks.grading.profile import Profiles, families_of, keys_of
from hypotaxis.tasks.grading.scale import Scale

FEW_HELD_OUT = 50


def agreement(scale: Scale, scores: Array, values: Array) -> dict[str, float | None]:
    found: dict[str, float | None] = dict.fromkeys(("accuracy", "kappa", "r"))
    if scores.std() > 1e-9 < values.std():
        found["r"] = float(np.corrcoef(scores, values)[0, 1])
    if scale.levels:
        ours, theirs = scale.nearest(scores), scale.nearest(values)
        chance = ours.var() + theirs.var() + (ours.mean() - theirs.mean()) ** 2
        found["accuracy"] = float((ours == theirs).mean())
        found["kappa"] = float(1 - ((ours - theirs) ** 2).mean() / chance) if chance else None
    return found


def _models(levels: bool) -> dict[str, Any]:
    """The network has the paper's 27 hidden units and decay of 0.1."""
    from sklearn import ensemble, linear_model, neighbors, neural_network, svm

    kind = "Classifier" if levels else "Regressor"
    network = {"activation": "logistic", "alpha": 0.1, "max_iter": 100, "batch_size": 32}
    forest = {"max_features": "sqrt", "min_samples_leaf": 2, "random_state": 0}
    return {
        "Linear model": linear_model.LogisticRegression(C=0.1, max_iter=200) if levels else linear_model.Ridge(30),
        "Neural network": getattr(neural_network, f"MLP{kind}")(hidden_layer_sizes=27, random_state=0, **network),
        "Support vector machine": svm.SVC() if levels else svm.SVR(),
        "Random forest": getattr(ensemble, f"RandomForest{kind}")(100, **forest),
        "Nearest neighbours": getattr(neighbors, f"KNeighbors{kind}")(),
    }


def compared(
    grader: Grader, learnt: Profiles, values: Array, held: Profiles, wanted: Array
) -> Iterator[dict[str, Any]]:
    """The grader has learned from `learnt`. Other models see the indices alone, and single families a linear model."""
    from sklearn.base import clone

    scale, keys, models = grader.scale, keys_of(learnt.language), _models(bool(grader.scale.levels))
    train, test = (standard(own.indices, *moments(learnt.indices)) for own in (learnt, held))
    linear = models["Linear model"]
    trials = [("Model", name, own, keys) for name, own in models.items()]
    single = clone(linear).set_params(**({"C": 100} if scale.levels else {}))
    trials += [("Baseline", "Length alone", single, ["log_words"])]
    trials += [("Baseline", own.title, single, [own.key]) for own in READABILITY.indices if own.key in keys]
    trials += [("Family", own.title, linear, [one.key for one in own.indices]) for own in families_of(learnt.language)]
    yield {"kind": "Model", "name": "This grader"} | agreement(scale, grader.scores(grader.outputs(held)), wanted)
    for kind, name, model, chosen in trials:
        columns = list(map(keys.index, chosen))
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that a budget of steps was used up
            found = model.fit(train[:, columns], scale.nearest(values) if scale.levels else values).predict(
                test[:, columns]
            )
        yield {"kind": kind, "name": name} | agreement(
            scale, np.take(scale.places, found) if scale.levels else found, wanted
        )
