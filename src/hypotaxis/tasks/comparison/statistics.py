"""Tests of the difference between two groups' pooled values, with the document as the unit.

A value's uncertainty comes from the jackknife: each unit is left out in turn. A unit that both groups have is left out
of both at once, so that one formula serves independent groups, paired ones, and those that share some documents.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.student_t import critical_value, two_sided_p
from hypotaxis.results.comparisons import LEVEL
from hypotaxis.results.statistics import MIN_COVARIATE_SPREAD, MIN_LEVERAGE_GAP, MIN_UNITS, NEGLIGIBLE


class Estimate(NamedTuple):
    """A pooled value, and how far each unit pulls it. The squares of the influences add up to its variance."""

    value: float
    units: Array  # their numbers, which are the same in all groups
    influences: Array
    weight: float  # the sum of the measure's denominator
    effective_units: float  # Kish's: fewer than the units, if these are of unequal size

    @property
    def variance(self) -> float:
        return float(self.influences @ self.influences)

    @property
    def freedom(self) -> float:
        return max(self.effective_units - 1, 1)

    @property
    def interval(self) -> list[float]:
        return _interval(self.value, self.variance, self.freedom)


class Contrast(NamedTuple):
    difference: float
    interval: list[float]
    p: float


def estimate(measure: Callable[[Array], Array], rows: Array, units: Array) -> Estimate | None:
    """Pools [units, counts], whose last column weighs them. Returns None if too few units have the measure."""
    total = rows.sum(0, keepdims=True)
    has_measure = rows[:, -1] > 0
    size = int(has_measure.sum())
    if size < MIN_UNITS:
        return None
    leave_one_out = measure(total - rows[has_measure])
    if not np.isfinite(leave_one_out).all():
        return None
    weights = rows[has_measure, -1]
    return Estimate(
        value=float(measure(total)[0]),
        units=units[has_measure],
        influences=(leave_one_out.mean() - leave_one_out) * math.sqrt((size - 1) / size),
        weight=float(weights.sum()),
        effective_units=float(weights.sum() ** 2 / (weights @ weights)),
    )


def _interval(value: float, variance: float, freedom: float) -> list[float]:
    margin = critical_value(LEVEL, freedom) * math.sqrt(variance)
    return [value - margin, value + margin]


def _joint_influences(a: Estimate, b: Estimate, units: Array) -> Array:
    """Returns how far each of these sorted units pulls a less b."""
    influences = np.zeros(len(units))
    influences[np.searchsorted(units, a.units)] += a.influences
    influences[np.searchsorted(units, b.units)] -= b.influences
    return influences


def _pooled_mean(a: Estimate, b: Estimate, of_a: float, of_b: float) -> float:
    return (of_a * a.freedom + of_b * b.freedom) / (a.freedom + b.freedom)


def _inflation(a: Estimate, b: Estimate) -> float:
    """Returns by how much Student's pooled variance exceeds Welch's, or 1.

    A small group may lack a rare construction by chance, and then seems to have no variance of its own.
    """
    separate = a.variance + b.variance
    pooled = _pooled_mean(a, b, a.variance * a.weight, b.variance * b.weight) * (1 / a.weight + 1 / b.weight)
    return max(pooled / separate, 1) if separate else 1


def _freedom(a: Estimate, b: Estimate) -> float:
    """Returns Satterthwaite's degrees of freedom or, if the groups share units, those of the smaller."""
    spread = a.variance**2 / a.freedom + b.variance**2 / b.freedom
    if not spread or np.isin(a.units, b.units).any():
        return min(a.freedom, b.freedom)
    return (a.variance + b.variance) ** 2 / spread


def _contrast(difference: float, influences: Array, inflation: float, freedom: float) -> Contrast:
    variance = float(influences @ influences) * inflation
    if abs(difference) < NEGLIGIBLE:
        return Contrast(0.0, _interval(0, variance, freedom), 1.0)
    if math.sqrt(variance) < NEGLIGIBLE:  # every unit leans the same way, so this is the sign test's
        return Contrast(difference, [difference, difference], 2.0 ** (1 - len(influences)))
    p = float(two_sided_p(difference / math.sqrt(variance), freedom))
    return Contrast(difference, _interval(difference, variance, freedom), p)


def contrast(a: Estimate, b: Estimate) -> Contrast:
    """Tests a less b by a two-sided t. For equal groups of equal units, it is Welch's or the paired test."""
    influences = _joint_influences(a, b, np.union1d(a.units, b.units))
    return _contrast(a.value - b.value, influences, _inflation(a, b), _freedom(a, b))


def contrast_at_equal(a: Estimate, b: Estimate, covariate_a: Estimate, covariate_b: Estimate) -> Contrast | None:
    """Tests what is left of a less b once the covariate's slope within the groups is taken out, as in ANCOVA.

    The slope's own error counts too. Returns None if the covariate differs between the groups and never within them.
    """
    units = np.unique(np.concatenate([a.units, b.units, covariate_a.units, covariate_b.units]))
    influences = _joint_influences(a, b, units)
    covariate = _joint_influences(covariate_a, covariate_b, units)
    gap = covariate_a.value - covariate_b.value
    if np.linalg.norm(covariate) < MIN_COVARIATE_SPREAD:
        return contrast(a, b) if abs(gap) < MIN_COVARIATE_SPREAD else None

    slope_weights = covariate / (covariate @ covariate)
    slope = float(slope_weights @ influences)
    one_less_leverage = (1 - covariate * slope_weights).clip(MIN_LEVERAGE_GAP)
    residuals = (influences - slope * covariate) / one_less_leverage
    adjusted_influences = residuals * (1 - gap * slope_weights)
    freedom = max(_freedom(a, b) - 1, 1)
    return _contrast(a.value - b.value - slope * gap, adjusted_influences, _inflation(a, b), freedom)


def standard_deviation(a: Estimate, b: Estimate) -> float:
    """Returns the pooled standard deviation of one unit's value, by which a difference becomes Cohen's d."""
    return math.sqrt(_pooled_mean(a, b, a.variance * a.effective_units, b.variance * b.effective_units))
