"""Intervals and paired tests for any measure that is a function of summed counts.

A unit is a row of counts: a segment, or in a long text a block of neighbours.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.metrics.measure import PooledMeasure

RESAMPLES, SEED = 1_000, 12_345
LEAST_UNITS = 5


def resampled(units: Array) -> Array:
    """[RESAMPLES, counts]: the sums of bootstrap samples. Texts of one length get the same samples, so they pair up."""
    size, random = len(units), np.random.default_rng(SEED)
    parts = []
    for _ in range(10):
        drawn = random.integers(0, size, (RESAMPLES // 10, size)) + size * np.arange(RESAMPLES // 10)[:, None]
        parts.append(np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float) @ units)
    return np.concatenate(parts)


def interval(values: Array) -> list[float] | None:
    """The middle 95%, unless the measure is undefined in more than a few samples."""
    known = values[~np.isnan(values)]
    return np.percentile(known, [2.5, 97.5]).tolist() if len(known) >= 0.95 * len(values) else None


def pseudo_values(measure: PooledMeasure, units: Array) -> Array:
    """Each unit's share in the pooled value, by the jackknife. For a plain mean, these are the units' own values."""
    total = units.sum(0, keepdims=True)
    whole, without = measure.of(total), measure.of(total - units)
    return (
        whole + (len(units) - 1) * (np.nanmean(without) - without) if not np.isnan(without).any() else without * np.nan
    )


def student_p(t: float, freedom: int) -> float:
    """Two-sided, by the incomplete beta function's continued fraction. Loading SciPy would double a short run."""
    x, a, b = freedom / (freedom + t * t), freedom / 2, 0.5
    if x in (0, 1):
        return x
    flipped = x > (a + 1) / (a + b + 2)
    x, a, b = (1 - x, b, a) if flipped else (x, a, b)
    fraction = 1.0
    for step in range(300, 0, -1):
        half = step // 2
        top = -(a + half) * (a + b + half) if step % 2 else half * (b - half)
        fraction = 1 + top * x / (a + step - 1) / (a + step) / fraction
    front = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log1p(-x)
    share = math.exp(front) / a / fraction
    return 1 - share if flipped else share


class Test(NamedTuple):
    difference: float
    p: float


def paired_test(differences: Array, covariate: Array | None = None) -> Test:
    """Student's test of their mean or, given a covariate, of their regression line where that is 0, with HC3 errors.

    p is never less than the chance that all the units that differ lean one way.
    """
    size, mean = len(differences), float(differences.mean())
    if covariate is None or covariate.std() < 1e-9:
        error, freedom = float(differences.std(ddof=1)) / size**0.5, size - 1
    else:
        centred = covariate - covariate.mean()
        slopes = centred / (centred @ centred)
        weights, residuals = 1 / size - covariate.mean() * slopes, differences - mean - centred * (slopes @ differences)
        spare = (1 - 1 / size - centred * slopes).clip(1e-9)
        mean, error, freedom = (
            float(weights @ differences),
            float(np.linalg.norm(weights * residuals / spare)),
            size - 2,
        )
    if abs(mean) < 1e-12:
        return Test(0.0, 1.0)
    differing = int((abs(differences) > 1e-12).sum())
    return Test(mean, min(1.0, max(student_p(mean / max(error, 1e-150), freedom), 2.0 ** (1 - differing))))


def holm(ps: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them all is at most the level asked for."""
    order, adjusted = np.argsort(ps), np.empty(len(ps))
    adjusted[order] = np.maximum.accumulate(np.array(ps)[order] * np.arange(len(ps), 0, -1)).clip(max=1)
    return adjusted.tolist()
