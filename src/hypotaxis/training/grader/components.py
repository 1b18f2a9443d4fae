"""Principal components, chosen by Horn's parallel analysis and rotated by varimax."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import stats

from hypotaxis.core.arrays import Array

COLLINEAR = 0.9  # of two columns that correlate so closely, one is dropped
MAX_COMPONENTS = 10
MAX_SWEEPS = 200  # of varimax over all pairs of axes


class Components(NamedTuple):
    eigenvalues: Array  # one for each column, the largest first
    chance_eigenvalues: Array  # the same for shuffled columns
    loadings: Array  # [columns, components]
    scores: Array  # [rows, components], uncorrelated and of variance 1


def drop_collinear(table: Array, gold: Array) -> tuple[list[int], dict[int, int]]:
    """Returns the columns to keep, and for each other the one that stands for it: the one closer to the gold scores."""
    correlations = abs(np.corrcoef(table.T, gold))
    kept: list[int] = []
    stand_ins = {}
    for column in np.argsort(-correlations[-1, :-1], kind="stable").tolist():
        with_kept = correlations[column, kept]
        if kept and with_kept.max() >= COLLINEAR:
            stand_ins[column] = kept[with_kept.argmax()]
        else:
            kept.append(column)
    return kept, stand_ins


def varimax(loadings: Array) -> Array:
    """Returns the rotation matrix, by Kaiser's (1958) method: rows of unit length, and two axes at a time."""
    rows = loadings / np.linalg.norm(loadings, axis=1, keepdims=True).clip(1e-12)
    rotation = np.eye(rows.shape[1])
    for _ in range(MAX_SWEEPS):
        previous = rotation.copy()
        for axes in map(list, combinations(range(len(rotation)), 2)):
            # With each row's two loadings as a complex number, the best angle has a closed form.
            squares = (rows @ rotation[:, axes] @ [1, 1j]) ** 2
            angle = np.angle((squares**2).mean() - squares.mean() ** 2) / 4
            rotation[:, axes] = rotation[:, axes] @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        if np.allclose(previous, rotation, atol=1e-7):
            break
    return rotation


def _principal_axes(z_scores: Array) -> tuple[Array, Array]:
    """Returns the eigenvalues and eigenvectors of the correlation matrix, the largest first.

    scikit-learn's PCA stops at the number of rows, and a corpus may have fewer texts than indices.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(z_scores.T @ z_scores / len(z_scores))
    return eigenvalues[::-1], eigenvectors[:, ::-1]


def rotated_components(table: Array) -> Components:
    """Returns the leading components whose eigenvalues exceed 1 and those of shuffled columns, and at least one."""
    z_scores = stats.zscore(table)
    eigenvalues, eigenvectors = _principal_axes(z_scores)
    chance_eigenvalues, _ = _principal_axes(np.random.default_rng(0).permuted(z_scores, axis=0))
    too_weak = np.append(eigenvalues <= np.maximum(chance_eigenvalues, 1), True)
    count = int(np.clip(too_weak.argmax(), 1, MAX_COMPONENTS))
    loadings = eigenvectors[:, :count] * eigenvalues[:count] ** 0.5

    # The rotated components go by their variance, and each one's largest loading is positive.
    rotation = varimax(loadings)
    variances = ((loadings @ rotation) ** 2).sum(0)
    rotation = rotation[:, np.argsort(-variances)]
    rotated = loadings @ rotation
    rotation *= np.sign(rotated[abs(rotated).argmax(0), np.arange(count)])
    scores = z_scores @ (loadings / eigenvalues[:count]) @ rotation
    return Components(eigenvalues, chance_eigenvalues, loadings @ rotation, scores)
