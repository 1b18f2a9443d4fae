"""The best monotone path through two sequences, by dynamic programming within a band."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from hypotaxis.core.arrays import Array

# From rows and columns to the gains [bead shapes, rows, columns] of the beads that end there.
Gains = Callable[[slice, slice], Array]

# Gains are asked for in blocks of rows, so that memory stays small.
MAX_BLOCK_ROWS = 20
MAX_BLOCK_CELLS = 4_000


def _blocks(lows: Array, highs: Array) -> Iterator[tuple[slice, slice]]:
    """Yields the rows and the columns of rectangles that cover the band."""
    top = 0
    while top < len(lows):
        bottom = min(top + MAX_BLOCK_ROWS, len(lows))
        while bottom > top + 1 and (bottom - top) * (highs[bottom - 1] - lows[top]) > MAX_BLOCK_CELLS:
            bottom -= 1
        yield slice(top, bottom), slice(int(lows[top]), int(highs[bottom - 1]) + 1)
        top = bottom


def best_path(lows: Array, highs: Array, bead_shapes: Sequence[tuple[int, int]], gains: Gains) -> Array:
    """Returns the points (i, j) from (0, 0) to the last, with lows[i] <= j <= highs[i].

    A step is a bead of so many items a side, or leaves out one item, which gains nothing.
    """
    steps = np.array([*bead_shapes, (1, 0), (0, 1)])
    downward_steps = steps[:-1]
    sideways_step = len(steps) - 1
    reach = int(steps.max())
    row_scores: list[Array] = []
    backpointers = []
    for rows, columns in _blocks(lows, highs):
        block_gains = gains(rows, columns)
        # The block's scores, with a margin above and to the left for those of earlier blocks.
        top = rows.start - reach
        left = columns.start - reach
        table = np.full((rows.stop - top, columns.stop - left), -np.inf)
        for i in range(max(top, 0), rows.start):
            visible_scores = row_scores[i][max(left - lows[i], 0) :]
            table[i - top, max(lows[i] - left, 0) :][: len(visible_scores)] = visible_scores

        for i in range(rows.start, rows.stop):
            j = np.arange(lows[i], highs[i] + 1)
            candidates = table[i - top - downward_steps[:, :1], j - left - downward_steps[:, 1:]]
            candidates[:-1] += block_gains[:, i - rows.start, j - columns.start]
            if i == 0:
                candidates[0, 0] = 0
            from_above = candidates.max(0)
            scores = np.maximum.accumulate(from_above)
            backpointers.append(np.where(scores > from_above, sideways_step, candidates.argmax(0)).astype(np.int8))
            table[i - top, j - left] = scores
            row_scores.append(scores)

    points = [(len(lows) - 1, int(highs[-1]))]
    while points[-1] != (0, 0):
        row, column = points[-1]
        down, across = steps[backpointers[row][column - lows[row]]].tolist()
        points.append((row - down, column - across))
    return np.array(points[::-1])


def band(points: Array, rows: int, columns: int, radius: int) -> tuple[Array, Array]:
    """Returns lows and highs that hold each rectangle between two points of a path, and all within `radius` of one."""
    lows = np.full(rows + 1, columns)
    highs = np.zeros(rows + 1, np.int64)
    for (top, left), (bottom, right) in pairwise(np.minimum(points, (rows, columns)).tolist()):
        nearby = slice(max(top - radius, 0), bottom + radius + 1)
        lows[nearby] = np.minimum(lows[nearby], left - radius)
        highs[nearby] = np.maximum(highs[nearby], right + radius)
    return lows.clip(0), highs.clip(max=columns)
