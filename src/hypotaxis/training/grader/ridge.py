"""Ridge regression on dense and sparse features, for all outputs and all folds in one solution.

scikit-learn's Ridge would solve each output of each fold apart, on one matrix that holds the dense features as sparse.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array

TOLERANCE = 2e-3  # of a residual's norm, as a share of the targets'
MAX_ITERATIONS = 500
_TINY = 1e-30  # in place of a divisor of 0, in a column that has converged


def cross_validated_ridge(
    dense: Array, sparse: Any, targets: Array, penalty: float, folds: Sequence[Array]
) -> tuple[Array, Array]:
    """Fits a model without each fold's rows, and one on all rows. There is no intercept.

    Returns each row's predictions [rows, outputs] by the model that did not see it, and the weights
    [dense + sparse features, outputs] of the model that saw all.
    """
    dense = dense.astype(np.float32)
    sparse = sparse.astype(np.float32)
    sparse_transposed = sparse.T.tocsr()
    rows, outputs = targets.shape
    models = len(folds) + 1

    # Each model's dual problem for each output is a column, in which the rows that it must not see are masked.
    in_training = np.ones((rows, models), np.float32)
    for model, held_out in enumerate(folds):
        in_training[held_out, model] = 0
    in_training = in_training.repeat(outputs, axis=1)

    def kernel(columns: Array) -> Array:
        return dense @ (dense.T @ columns) + sparse @ (sparse_transposed @ columns)

    duals = _conjugate_gradients(
        lambda columns: kernel(columns) * in_training + penalty * columns,
        np.tile(targets.astype(np.float32), models) * in_training,
    )
    predictions = (kernel(duals) * (1 - in_training)).reshape(rows, models, outputs).sum(1)
    final_duals = duals[:, -outputs:]
    return predictions, np.vstack([dense.T @ final_duals, sparse_transposed @ final_duals])


def _conjugate_gradients(multiply: Callable[[Array], Array], right_sides: Array) -> Array:
    """Solves `multiply(x) = right_sides` for all columns side by side. SciPy's `cg` takes one column."""
    solutions = np.zeros_like(right_sides)
    residuals = right_sides.copy()
    directions = right_sides.copy()
    squared_norms = (residuals**2).sum(0)
    goals = squared_norms * TOLERANCE**2
    for _ in range(MAX_ITERATIONS):
        if (squared_norms <= goals).all():
            break
        products = multiply(directions)
        step_sizes = squared_norms / (directions * products).sum(0).clip(_TINY)
        solutions += step_sizes * directions
        residuals -= step_sizes * products
        previous_norms = squared_norms
        squared_norms = (residuals**2).sum(0)
        directions = residuals + squared_norms / previous_norms.clip(_TINY) * directions
    return solutions
