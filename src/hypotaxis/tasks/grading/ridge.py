"""Ridge regression on dense and sparse features, for all outputs and folds in one solution."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array

TOLERANCE, MOST_STEPS = 2e-3, 500


def ridge(dense: Array, sparse: Any, wanted: Array, penalty: float, folds: Sequence[Array]) -> tuple[Array, Array]:
    """Each row's outputs from a model that did not see its fold, and the weights [features, outputs] from all rows.

    There is no intercept. The dual problems are columns that conjugate gradients solve side by side.
    """
    dense, sparse, size = dense.astype(np.float32), sparse.astype(np.float32), wanted.shape[1]
    seen = np.ones((len(wanted), len(folds) + 1), np.float32)
    for at, fold in enumerate(folds):
        seen[fold, at] = 0
    seen, flipped = seen.repeat(size, 1), sparse.T.tocsr()

    def kernel(columns: Array) -> Array:
        return dense @ (dense.T @ columns) + sparse @ (flipped @ columns)

    residuals = np.tile(wanted.astype(np.float32), len(folds) + 1) * seen
    duals, ways, errors = 0 * residuals, residuals.copy(), (residuals**2).sum(0)
    enough = errors * TOLERANCE**2
    for _ in range(MOST_STEPS):
        if (errors <= enough).all():
            break
        moved = kernel(ways) * seen + penalty * ways
        steps = errors / (ways * moved).sum(0).clip(1e-30)
        duals += steps * ways
        residuals -= steps * moved
        before, errors = errors, (residuals**2).sum(0)
        ways = residuals + errors / before.clip(1e-30) * ways
    outputs = (kernel(duals) * (1 - seen)).reshape(len(wanted), -1, size).sum(1)
    return outputs, np.vstack([dense.T @ duals[:, -size:], flipped @ duals[:, -size:]])
