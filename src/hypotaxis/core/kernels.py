"""Loops that NumPy cannot express: interpreted while the work is small, and compiled by Numba once it is not.

Loading Numba takes half a second, and its first compilation several, which a few sentences should not wait for.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array

INTERPRETED_STEPS = 1_200_000  # about the time that loading Numba takes


class Kernel:
    """Wraps a function of flat integer arrays that fills the last of them, so that both ways give the same result."""

    steps = 0  # of all kernels, since Numba is loaded once for all

    def __init__(self, function: Callable[..., None]) -> None:
        self.function = function
        self.compiled: Callable[..., None] | None = None

    def __call__(self, steps: int, *arrays: Array) -> Array:
        Kernel.steps += steps
        if Kernel.steps <= INTERPRETED_STEPS:
            lists: list[Any] = [array.tolist() for array in arrays]
            self.function(*lists)
            return np.array(lists[-1], arrays[-1].dtype)
        if self.compiled is None:
            import numba

            try:
                self.compiled = numba.njit(cache=True)(self.function)
            except RuntimeError:  # no folder to keep the cache in
                self.compiled = numba.njit(self.function)
        self.compiled(*arrays)
        return arrays[-1]
