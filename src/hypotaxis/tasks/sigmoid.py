"""The logistic function."""

import numpy as np

from hypotaxis.core.arrays import Array


def sigmoid(logits: Array) -> Array:
    """Is SciPy's `expit`, without the time that SciPy takes to load. Written with tanh, it cannot overflow."""
    return (1 + np.tanh(logits / 2)) / 2
