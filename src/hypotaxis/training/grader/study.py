"""What sets a corpus's levels apart: the principal components of its indices, and tests of each."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple, TypedDict

import numpy as np
from scipy import stats

from hypotaxis.core.arrays import Array
from hypotaxis.tasks.grading.features import standardize
from hypotaxis.tasks.grading.grader import Comparison
from hypotaxis.tasks.grading.profile import Profiles, index_keys
from hypotaxis.tasks.grading.scale import Scale
from hypotaxis.training.grader.components import Components, drop_collinear, rotated_components

SALIENT = 0.35  # the least loading by which an index belongs to a component
MAX_UNDEFINED = 0.2  # the share of the texts in which a usable index may be undefined
MIN_VARYING = 0.05  # the share of the texts in which it must differ from its median


class ComponentRow(TypedDict):
    component: str
    variance: float  # its share of the indices'
    # Analysis of variance between the levels:
    F: float
    p: float
    eta_squared: float
    # The regression of the gold scores on all components:
    weight: float
    error: float  # the weight's standard error
    weight_p: float
    r_squared: float  # its part of the whole


class MeanRow(TypedDict):
    component: str
    level: str
    texts: int
    mean: float
    margin: float  # half of the 95% interval


class PairRow(TypedDict):
    """Tukey's test of two levels."""

    component: str
    a: str
    b: str
    difference: float  # the mean of b less that of a
    p: float


# Its `index`, the `component` that it belongs to if any, and then its loading under each component's name.
LoadingRow = dict[str, str | float]


class EigenvalueRow(TypedDict):
    number: int
    eigenvalue: float
    by_chance: float


class DroppedRow(TypedDict):
    index: str
    reason: str


class Study(TypedDict):
    """The tables of a study, by the names of their sheets in its workbook."""

    Models: list[Comparison]
    Components: list[ComponentRow]
    Means: list[MeanRow]
    Pairs: list[PairRow]
    Loadings: list[LoadingRow]
    Eigenvalues: list[EigenvalueRow]
    Dropped: list[DroppedRow]


class _Indices(NamedTuple):
    """The indices that go into the components, and the others."""

    keys: list[str]
    z_scores: Array  # [texts, keys]
    dropped: list[DroppedRow]


def study_corpus(profiles: Profiles, gold: Array, scale: Scale, models: list[Comparison]) -> Study:
    indices = _select_indices(profiles, gold)
    components = rotated_components(indices.z_scores)
    names = [f"C{number}" for number in range(1, components.scores.shape[1] + 1)]
    groups = _level_groups(gold, scale)
    samples = {
        name: {level: scores[in_level] for level, in_level in groups.items()}
        for name, scores in zip(names, components.scores.T, strict=True)
    }
    return Study(
        Models=models,
        Components=_component_rows(components, samples, gold),
        Means=[row for name in names for row in _mean_rows(name, samples[name])],
        Pairs=[row for name in names for row in _pair_rows(name, samples[name])],
        Loadings=_loading_rows(indices.keys, components.loadings, names),
        Eigenvalues=_eigenvalue_rows(components),
        Dropped=indices.dropped,
    )


def _select_indices(profiles: Profiles, gold: Array) -> _Indices:
    all_keys = np.array(index_keys(profiles.language))
    z_scores = standardize(profiles.indices)
    undefined = np.isnan(profiles.indices).mean(0)
    varying = (abs(z_scores - np.median(z_scores, 0)) > 1e-9).mean(0)
    usable = (undefined <= MAX_UNDEFINED) & (varying >= MIN_VARYING)
    keys = all_keys[usable].tolist()
    z_scores = z_scores[:, usable]

    kept, stand_ins = drop_collinear(z_scores, gold)
    dropped = [
        DroppedRow(index=keys[column], reason=f"collinear with {keys[stand_in]}")
        for column, stand_in in stand_ins.items()
    ]
    dropped += [
        DroppedRow(index=key, reason="seldom defined, or nearly constant") for key in all_keys[~usable].tolist()
    ]
    return _Indices([keys[column] for column in kept], z_scores[:, kept], dropped)


def _level_groups(gold: Array, scale: Scale) -> dict[str, Array]:
    """Returns the mask of each level that has several texts. Plain scores are cut into quarters."""
    if scale.levels:
        names = scale.levels
        levels = scale.nearest(gold)
    else:
        names = ["quarter 1", "quarter 2", "quarter 3", "quarter 4"]
        levels = np.quantile(gold, [0.25, 0.5, 0.75]).searchsorted(gold)
    return {name: levels == level for level, name in enumerate(names) if (levels == level).sum() > 1}


def _component_rows(components: Components, samples: dict[str, dict[str, Array]], gold: Array) -> list[ComponentRow]:
    """The components are uncorrelated and of variance 1, so a weight is a covariance, and all have one error."""
    centred = gold - gold.mean()
    weights = centred @ components.scores / len(gold)
    degrees_of_freedom = len(gold) - len(weights) - 1
    residuals = centred - components.scores @ weights
    error = ((residuals**2).sum() / degrees_of_freedom / len(gold)) ** 0.5
    rows = []
    for name, weight, loadings in zip(samples, weights.tolist(), components.loadings.T, strict=True):
        by_level = list(samples[name].values())
        anova = stats.f_oneway(*by_level)
        rows.append(
            ComponentRow(
                component=name,
                variance=float((loadings**2).mean()),
                F=float(anova.statistic),
                p=float(anova.pvalue),
                eta_squared=_eta_squared(by_level),
                weight=weight,
                error=float(error),
                weight_p=float(2 * stats.t.sf(abs(weight) / error, degrees_of_freedom)),
                r_squared=float(weight**2 / gold.var()),
            )
        )
    return rows


def _eta_squared(samples: Sequence[Array]) -> float:
    """Returns the share of the variance that lies between the samples."""
    pooled = np.hstack(samples)
    squares_within = sum(sample.var() * len(sample) for sample in samples)
    return float(1 - squares_within / pooled.var() / len(pooled))


def _mean_rows(component: str, samples: dict[str, Array]) -> list[MeanRow]:
    return [
        MeanRow(
            component=component,
            level=level,
            texts=len(sample),
            mean=float(sample.mean()),
            margin=float(stats.t.ppf(0.975, len(sample) - 1) * stats.sem(sample)),
        )
        for level, sample in samples.items()
    ]


def _pair_rows(component: str, samples: dict[str, Array]) -> list[PairRow]:
    tukey = stats.tukey_hsd(*samples.values())
    return [
        PairRow(component=component, a=a, b=b, difference=float(tukey.statistic[j, i]), p=float(tukey.pvalue[i, j]))
        for (i, a), (j, b) in combinations(enumerate(samples), 2)
    ]


def _loading_rows(keys: list[str], loadings: Array, components: list[str]) -> list[LoadingRow]:
    rows: list[LoadingRow] = []
    for key, row in zip(keys, loadings, strict=True):
        strongest = abs(row).argmax()
        component = components[strongest] if abs(row[strongest]) >= SALIENT else ""
        rows.append({"index": key, "component": component, **dict(zip(components, row.tolist(), strict=True))})
    return rows


def _eigenvalue_rows(components: Components) -> list[EigenvalueRow]:
    pairs = zip(components.eigenvalues.tolist(), components.chance_eigenvalues.tolist(), strict=True)
    return [
        EigenvalueRow(number=number, eigenvalue=eigenvalue, by_chance=by_chance)
        for number, (eigenvalue, by_chance) in enumerate(pairs, 1)
    ]
