"""Intervals and paired tests for any measure that is a function of summed counts.

A unit is a row of counts: those of a document, of a segment or, in a long text, of a block of neighbouring segments.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.student_t import two_sided_p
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


def intervals(samples: Array) -> list[list[float] | None]:
    """Returns the ends of each row's middle 95%, or None if the measure is undefined in more than a few samples."""
    ordered = np.sort(samples)  # with the undefined last
    defined = (~np.isnan(samples)).sum(1, keepdims=True)
    positions = (defined - 1).clip(0) * np.array(PERCENTILES) / 100
    below, above = (np.take_along_axis(ordered, edge(positions).astype(int), 1) for edge in (np.floor, np.ceil))
    ends = (below + (above - below) * (positions % 1)).tolist()
    is_known = (defined[:, 0] >= MIN_DEFINED_SHARE * samples.shape[1]).tolist()
    return [row if known else None for row, known in zip(ends, is_known, strict=True)]


def interval(samples: Array) -> list[float] | None:
    return intervals(samples[None])[0]


def pseudo_values(measure: PooledMeasure, units: Array) -> Array:
    """Returns each unit's share in the pooled value, by the jackknife. For a plain mean, that is the unit's value.

    All are NaN if the measure is undefined without some one unit.
    """
    total = units.sum(0, keepdims=True)
    leave_one_out = measure.of(total - units)
    if np.isnan(leave_one_out).any():
        return np.full_like(leave_one_out, np.nan)
    return measure.of(total) + (len(units) - 1) * (leave_one_out.mean() - leave_one_out)


class PairedTest(NamedTuple):
    difference: float
    p: float


def _intercepts(differences: Array, covariates: Array) -> tuple[Array, Array]:
    """Returns each row's regression line where its covariate is 0, and the HC3 error (MacKinnon and White 1985)."""
    size = differences.shape[1]
    means = covariates.mean(1, keepdims=True)
    centred = covariates - means
    slope_weights = centred / np.vecdot(centred, centred)[:, None]
    intercept_weights = 1 / size - means * slope_weights
    slopes = np.vecdot(slope_weights, differences)[:, None]
    residuals = differences - differences.mean(1, keepdims=True) - centred * slopes
    one_less_leverage = (1 - 1 / size - centred * slope_weights).clip(MIN_LEVERAGE_GAP)
    standard_errors = np.linalg.norm(intercept_weights * residuals / one_less_leverage, axis=1)
    return np.vecdot(intercept_weights, differences), standard_errors


def paired_tests(differences: Array, covariates: Array | None = None) -> list[PairedTest]:
    """Tests each row of [tests, units] by Student's two-sided t: its mean, or its value where a covariate is 0.

    p is never less than the probability that all the units that differ lean the same way by chance.
    """
    size = differences.shape[1]
    estimates = differences.mean(1)
    standard_errors = differences.std(1, ddof=1) / size**0.5
    degrees_of_freedom = np.full(len(differences), size - 1)
    if covariates is not None:
        varies = covariates.std(1) >= MIN_COVARIATE_SPREAD
        estimates[varies], standard_errors[varies] = _intercepts(differences[varies], covariates[varies])
        degrees_of_freedom -= varies
    student_p = two_sided_p(estimates / standard_errors.clip(MIN_STANDARD_ERROR), degrees_of_freedom)
    sign_test_p = 2.0 ** (1 - (abs(differences) > NEGLIGIBLE).sum(1))
    differs = abs(estimates) >= NEGLIGIBLE
    p_values = np.where(differs, np.maximum(student_p, sign_test_p).clip(max=1), 1)
    return list(map(PairedTest, np.where(differs, estimates, 0).tolist(), p_values.tolist()))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusts p-values so that the probability of any false finding among them all is at most the level (Holm 1979)."""
    order = np.argsort(p_values)
    scaled = np.array(p_values)[order] * np.arange(len(p_values), 0, -1)
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(scaled).clip(max=1)
    return adjusted.tolist()
