import numpy as np
import pytest

from hypotaxis.core.arrays import l2_normalize
from hypotaxis.tasks.classification.sparse_rows import SparseRows


def sparse(matrix):
    rows = [{column: value for column, value in enumerate(row) if value} | {"no column": 1} for row in matrix]
    return SparseRows.of(rows, {column: column for column in range(matrix.shape[1])})


@pytest.mark.parametrize("seed", range(40))
def test_it_agrees_with_dense_algebra_even_with_empty_rows_or_no_columns(seed):
    random = np.random.default_rng(seed)
    height, inner, width = random.integers(0, 6, 3)
    left = random.normal(size=(height, inner)) * (random.random((height, inner)) < 0.5)
    right = random.normal(size=(inner, width)) * (random.random((inner, width)) < 0.5)
    weights = random.normal(size=(inner, 3))

    assert sparse(left).times_sparse(sparse(right)).dense() == pytest.approx(left @ right)
    assert sparse(left).times_dense(weights) == pytest.approx(left @ weights)
    assert sparse(left).scaled(weights[:, 0]).dense() == pytest.approx(left * weights[:, 0])
    assert sparse(left).normalized(0.5).dense() == pytest.approx(0.5 * l2_normalize(left))
