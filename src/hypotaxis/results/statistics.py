"""Intervals and paired tests for any measure that is a function of summed counts.

A unit is a row of counts: those of a document, of a segment or, in a long text, of a block of neighbouring segments.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.metrics.measure import PooledMeasure

RESAMPLES = 1_000
SEED = 12_345
MIN_UNITS = 5  # with fewer, there are no intervals and no tests
DRAWING_ROUNDS = 10  # the samples are drawn in parts, which bounds the memory
PERCENTILES = 2.5, 97.5
MIN_DEFINED_SHARE = 0.95  # of the samples, for an interval
NEGLIGIBLE = 1e-12  # a smaller difference or spread is a rounding error
MIN_COVARIATE_SPREAD = 1e-9  # a covariate that varies less is constant
MIN_LEVERAGE_GAP = 1e-9  # this and the next keep a division finite
MIN_STANDARD_ERROR = 1e-150


def bootstrap_sums(units: Array) -> Array:
    """Returns the sums [RESAMPLES, counts] of bootstrap samples of [units, counts].

    The samples depend only on the number of units, so those of two texts pair up.
    """
    size = len(units)
    random = np.random.default_rng(SEED)
    samples_per_round = RESAMPLES // DRAWING_ROUNDS
    sums = []
    for _ in range(DRAWING_ROUNDS):
        draws = random.integers(0, size, (samples_per_round, size))
        cells = draws + size * np.arange(samples_per_round)[:, None]  # so that one bincount counts every sample
        times_drawn = np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape)
        sums.append(times_drawn.astype(float) @ units)
    return np.concatenate(sums)


def interval(samples: Array) -> list[float] | None:
    """Returns the ends of the middle 95%, or None if the measure is undefined in more than a few samples."""
    defined = samples[~np.isnan(samples)]
    if len(defined) < MIN_DEFINED_SHARE * len(samples):
        return None
    return np.percentile(defined, PERCENTILES).tolist()


def pseudo_values(measure: PooledMeasure, units: Array) -> Array:
    """Returns each unit's share in the pooled value, by the jackknife. For a plain mean, that is the unit's value.

    All are NaN if the measure is undefined without some one unit.
    """
    total = units.sum(0, keepdims=True)
    leave_one_out = measure.of(total - units)
    if np.isnan(leave_one_out).any():
        return np.full_like(leave_one_out, np.nan)
    return measure.of(total) + (len(units) - 1) * (leave_one_out.mean() - leave_one_out)


class Estimate(NamedTuple):
    mean: float
    standard_error: float
    degrees_of_freedom: int


class PairedTest(NamedTuple):
    difference: float
    p: float


def _mean(differences: Array) -> Estimate:
    size = len(differences)
    return Estimate(float(differences.mean()), float(differences.std(ddof=1)) / size**0.5, size - 1)


def _intercept(differences: Array, covariate: Array) -> Estimate:
    """Estimates the regression line where the covariate is 0, with the HC3 error (MacKinnon and White 1985)."""
    size = len(differences)
    centred = covariate - covariate.mean()
    slope_weights = centred / (centred @ centred)
    intercept_weights = 1 / size - covariate.mean() * slope_weights
    residuals = differences - differences.mean() - centred * (slope_weights @ differences)
    one_less_leverage = (1 - 1 / size - centred * slope_weights).clip(MIN_LEVERAGE_GAP)
    standard_error = np.linalg.norm(intercept_weights * residuals / one_less_leverage)
    return Estimate(float(intercept_weights @ differences), float(standard_error), size - 2)


def paired_test(differences: Array, covariate: Array | None = None) -> PairedTest:
    """Tests the mean difference or, given a covariate, the difference where that is 0, by Student's two-sided t.

    p is never less than the probability that all the units that differ lean the same way by chance.
    """
    from scipy.special import stdtr  # the t distribution's CDF, without the slow import of scipy.stats

    if covariate is None or covariate.std() < MIN_COVARIATE_SPREAD:
        estimate = _mean(differences)
    else:
        estimate = _intercept(differences, covariate)
    if abs(estimate.mean) < NEGLIGIBLE:
        return PairedTest(difference=0.0, p=1.0)
    t = estimate.mean / max(estimate.standard_error, MIN_STANDARD_ERROR)
    student_p = 2 * float(stdtr(estimate.degrees_of_freedom, -abs(t)))
    differing_units = int((abs(differences) > NEGLIGIBLE).sum())
    sign_test_p = 2.0 ** (1 - differing_units)
    return PairedTest(difference=estimate.mean, p=min(1.0, max(student_p, sign_test_p)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusts p-values so that the probability of any false finding among them all is at most the level (Holm 1979)."""
    order = np.argsort(p_values)
    scaled = np.array(p_values)[order] * np.arange(len(p_values), 0, -1)
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(scaled).clip(max=1)
    return adjusted.tolist()
