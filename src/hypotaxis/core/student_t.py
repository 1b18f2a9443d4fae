"""Student's t distribution, for which SciPy would add 140 MB to the install.

The tails are Craig's integral, (2/π) ∫ (1 + t²/(ν sin²θ))^(-ν/2) dθ from 0 to π/2, which holds for any ν above 0.
With cot θ = exp(u) its integrand is smooth and falls off at both ends, so the trapezoid rule converges exponentially.
"""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from hypotaxis.core.arrays import Array

# The nodes are u = _STRETCH sinh(v) for evenly spaced v: close together where the weight is, and reaching to ±33.
_STRETCH = 4.0
_STEP = 0.035  # gives about ten digits
_V = _STEP * np.arange(-80, 81)
_U = _STRETCH * np.sinh(_V)
_COSECANTS_SQUARED = 1 + np.exp(2 * _U)
_WEIGHTS = np.cosh(_V) / np.cosh(_U)
_WEIGHTS /= _WEIGHTS.sum()
_TOLERANCE = 1e-9  # of Newton's last step, as a share of t


def two_sided_p(t: ArrayLike, freedom: ArrayLike) -> Array:
    """Returns the probability of a value as far from 0 as each t, with so many degrees of freedom."""
    with np.errstate(over="ignore"):  # an infinite term adds 0, as it should
        logs = np.log1p((np.square(t) / freedom)[..., None] * _COSECANTS_SQUARED)
    return (np.exp(logs * np.divide(freedom, -2)[..., None]) * _WEIGHTS).sum(-1).clip(max=1)


def _density(t: float, freedom: float) -> float:
    log_gammas = math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)
    return math.exp(log_gammas - (freedom + 1) / 2 * math.log1p(t * t / freedom)) / math.sqrt(freedom * math.pi)


def critical_value(level: float, freedom: float) -> float:
    """Returns the t whose two-sided p is the level.

    Newton's method starts from the normal distribution's value, which is lower. The tail is convex, so t only rises.
    """
    t = NormalDist().inv_cdf(1 - level / 2)
    step = math.inf
    while step > _TOLERANCE * t:
        step = (float(two_sided_p(t, freedom)) - level) / (2 * _density(t, freedom))
        t += step
    return t
