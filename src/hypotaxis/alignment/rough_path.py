"""A rough path through the sentence vectors of two texts, refined from coarse to fine."""

from functools import partial

import numpy as np

from hypotaxis.alignment.banded_path import SkipCosts, band, best_path
from hypotaxis.core.arrays import Array, l2_normalize

COARSEST_LENGTH = 100  # the texts are halved until the shorter has so many items
_RADIUS = 12  # items, around the path of the coarser level

_MAX_ITEMS = 3  # that one item of the other text may stand for
_SHAPES = [(1, 1), (1, 2), (2, 1), (1, _MAX_ITEMS), (_MAX_ITEMS, 1)]
_MIN_GAIN = 0.01  # so that even unlike sentences are paired
_SKIP_COSTS = SkipCosts(item=0.05, gap=0.5)  # a gap costs two good pairs, so that a short text is not scattered


def _halved(vectors: Array) -> Array:
    return np.add.reduceat(vectors, np.arange(0, len(vectors), 2))


def _windows(vectors: Array, ends: slice) -> Array:
    """Returns [_MAX_ITEMS, ends, width]: the unit vector of the 1, 2, ... items before each end."""
    items = np.arange(ends.start, ends.stop) - np.arange(1, _MAX_ITEMS + 1)[:, None]
    return l2_normalize(vectors[items.clip(0)].cumsum(0))


def _gains(chinese: Array, english: Array, rows: slice, columns: slice) -> Array:
    chinese = _windows(chinese, rows)
    english = _windows(english, columns)
    cosines = np.array([chinese[down - 1] @ english[across - 1].T for down, across in _SHAPES])
    return cosines.clip(0) ** 2 + _MIN_GAIN


def rough_path(chinese: Array, english: Array) -> Array:
    """Returns points (i, j) from (0, 0) to the two lengths."""
    levels = [(chinese, english)]
    while min(map(len, levels[-1])) > COARSEST_LENGTH:
        rows, columns = levels[-1]
        levels.append((_halved(rows), _halved(columns)))
    points = np.array([(0, 0), (len(chinese), len(english))])
    for rows, columns in reversed(levels):
        lows, highs = band(2 * points, len(rows), len(columns), _RADIUS)
        points = best_path(lows, highs, _SHAPES, partial(_gains, rows, columns), _SKIP_COSTS)
    return points
