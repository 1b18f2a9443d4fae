"""What sets a corpus's levels apart: principal components of its indices, and tests of them."""

from itertools import combinations
from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.tasks.grading.grader import moments, standard
from hypotaxis.tasks.grading.profile import Profiles, keys_of
from hypotaxis.tasks.grading.scale import Scale

COLLINEAR, SALIENT, MOST = 0.9, 0.35, 10
Table = list[dict[str, Any]]


def without_collinear(values: Array, levels: Array) -> tuple[list[int], dict[int, int]]:
    """The columns that are kept, and for each other the one that stands for it: the closer to the levels wins."""
    matrix, kept, dropped = abs(np.corrcoef(values.T, levels)), list[int](), {}
    for at in np.argsort(-matrix[-1, :-1], kind="stable").tolist():
        if kept and matrix[at, kept].max() >= COLLINEAR:
            dropped[at] = kept[matrix[at, kept].argmax()]
        else:
            kept.append(at)
    return kept, dropped


def varimax(loadings: Array) -> Array:
    """The rotation, by Kaiser's (1958) method: rows of unit length, and two axes at a time."""
    rows = loadings / np.linalg.norm(loadings, axis=1, keepdims=True).clip(1e-12)
    rotation = np.eye(rows.shape[1])
    for _ in range(200):
        before = rotation.copy()
        for pair in map(list, combinations(range(len(rotation)), 2)):
            squares = (rows @ rotation[:, pair] @ [1, 1j]) ** 2
            angle = np.angle((squares**2).mean() - squares.mean() ** 2) / 4
            rotation[:, pair] = rotation[:, pair] @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        if np.allclose(before, rotation, atol=1e-7):
            break
    return rotation


def _eigen(values: Array) -> tuple[Array, Array]:
    sizes, axes = np.linalg.eigh(values.T @ values / len(values))
    return sizes[::-1], axes[:, ::-1]


def rotated_components(values: Array) -> tuple[Array, Array, Array, Array]:
    """Eigenvalues, those of shuffled columns, and the loadings and scores of the components that beat those (Horn)."""
    values = (values - values.mean(0)) / values.std(0)
    (sizes, axes), chance = _eigen(values), _eigen(np.random.default_rng(0).permuted(values, axis=0))[0]
    count = int(np.clip(np.append(sizes <= np.maximum(chance, 1), True).argmax(), 1, MOST))
    loadings = axes[:, :count] * sizes[:count] ** 0.5
    rotation = varimax(loadings)
    rotation = rotation[:, np.argsort(-((loadings @ rotation) ** 2).sum(0))]
    turned = loadings @ rotation
    rotation *= np.sign(turned[abs(turned).argmax(0), np.arange(count)])
    return sizes, chance, loadings @ rotation, values @ (loadings / sizes[:count]) @ rotation


def _by_level(name: str, scores: Array, groups: dict[str, Array]) -> tuple[dict[str, Any], Table, Table]:
    """Analysis of variance, each level's mean, and Tukey's test of each pair."""
    from scipy import stats

    samples = [scores[own] for own in groups.values()]
    test, pairs = stats.f_oneway(*samples), stats.tukey_hsd(*samples)
    share = 1 - sum(own.var() * len(own) for own in samples) / np.hstack(samples).var() / sum(map(len, samples))
    means = [
        {"component": name, "level": level, "texts": len(own), "mean": float(own.mean())}
        | {"margin": float(stats.t.ppf(0.975, len(own) - 1) * stats.sem(own))}
        for level, own in zip(groups, samples, strict=True)
    ]
    tests = [
        {"component": name, "a": a, "b": b, "difference": float(pairs.statistic[j, i]), "p": float(pairs.pvalue[i, j])}
        for (i, a), (j, b) in combinations(enumerate(groups), 2)
    ]
    return {"F": float(test.statistic), "p": float(test.pvalue), "eta_squared": float(share)}, means, tests


def _groups(values: Array, scale: Scale) -> dict[str, Array]:
    """Scores are cut into quarters."""
    names = scale.levels or [f"quarter {at}" for at in range(1, 5)]
    places = scale.nearest(values) if scale.levels else np.quantile(values, [0.25, 0.5, 0.75]).searchsorted(values)
    return {name: places == at for at, name in enumerate(names) if (places == at).sum() > 1}


def study(profiles: Profiles, values: Array, scale: Scale) -> dict[str, Table]:
    """Components are uncorrelated and have a variance of 1, so each one's regression weight is found alone."""
    from scipy import stats

    every, keys = standard(profiles.indices, *moments(profiles.indices)), np.array(keys_of(profiles.language))
    usable = (np.isnan(profiles.indices).mean(0) <= 0.2) & ((abs(every - np.median(every, 0)) > 1e-9).mean(0) >= 0.05)
    kept, twins = without_collinear(every[:, usable], values)
    names = keys[usable].tolist()
    sizes, chance, loadings, scores = rotated_components(every[:, usable][:, kept])
    weights, freedom = (values - values.mean()) @ scores / len(values), len(values) - scores.shape[1] - 1
    error = (((values - values.mean() - scores @ weights) ** 2).sum() / freedom / len(values)) ** 0.5
    titles, groups = [f"C{at}" for at in range(1, len(weights) + 1)], _groups(values, scale)
    tables: dict[str, Table] = {"Components": [], "Means": [], "Pairs": []}
    for name, own, weight, column in zip(titles, scores.T, weights.tolist(), loadings.T, strict=True):
        test, means, pairs = _by_level(name, own, groups)
        row = {"component": name, "variance": float((column**2).mean())} | test
        row |= {
            "weight": weight,
            "error": float(error),
            "weight_p": float(2 * stats.t.sf(abs(weight) / error, freedom)),
        }
        tables["Components"].append(row | {"r_squared": float(weight**2 / values.var())})
        tables["Means"] += means
        tables["Pairs"] += pairs
    tables["Loadings"] = [
        {"index": names[at], "component": titles[abs(row).argmax()] if abs(row).max() >= SALIENT else ""}
        | dict(zip(titles, row.tolist(), strict=True))
        for at, row in zip(kept, loadings, strict=True)
    ]
    tables["Eigenvalues"] = [
        {"number": at, "eigenvalue": a, "by_chance": b}
        for at, (a, b) in enumerate(zip(sizes.tolist(), chance.tolist(), strict=True), 1)
    ]
    tables["Dropped"] = [{"index": names[at], "reason": f"collinear with {names[twin]}"} for at, twin in twins.items()]
    tables["Dropped"] += [
        {"index": key, "reason": "seldom defined, or nearly constant"} for key in keys[~usable].tolist()
    ]
    return tables
