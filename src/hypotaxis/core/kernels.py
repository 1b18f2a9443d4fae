"""Loops that NumPy cannot express: interpreted while the work is small, and compiled by Numba once it is not.

Loading Numba takes half a second, and its first compilation several, which a few sentences should not wait for.
"""

import pickle
from collections.abc import Callable
from functools import cached_property

import numpy as np

from hypotaxis.core.arrays import Array

INTERPRETED_STEPS = 1_200_000  # about the time that loading Numba takes
_CACHE_ERRORS = OSError, EOFError, pickle.UnpicklingError  # of a full disk, or of a file that a crash cut short


class Kernel:
    """Wraps a function of flat integer arrays that fills the last of them, so that both ways give the same result."""

    steps = 0  # of all kernels, since Numba is loaded once for all

    def __init__(self, function: Callable[..., None]) -> None:
        self.function = function

    @cached_property
    def compiled(self) -> Callable[..., None]:
        import numba

        try:
            return numba.njit(cache=True)(self.function)
        except RuntimeError:  # there is no folder to keep the cache in
            return numba.njit(self.function)

    def _run_compiled(self, arrays: tuple[Array, ...]) -> None:
        try:
            self.compiled(*arrays)
        except _CACHE_ERRORS:  # Numba reads and writes its cache before the function starts
            import numba

            self.compiled = numba.njit(self.function)
            self.compiled(*arrays)

    def __call__(self, steps: int, *arrays: Array) -> Array:
        """Runs the function, which takes about so many steps on these arrays, and returns the last array."""
        Kernel.steps += steps
        if Kernel.steps > INTERPRETED_STEPS:
            self._run_compiled(arrays)
            return arrays[-1]
        lists = [array.tolist() for array in arrays]  # which Python indexes faster than arrays
        self.function(*lists)
        return np.array(lists[-1], arrays[-1].dtype)
