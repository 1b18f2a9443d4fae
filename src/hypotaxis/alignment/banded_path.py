"""The best way through two sequences in step, searched within a band."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from hypotaxis.core.arrays import Array

Gains = Callable[[slice, slice], Array]  # of each kind of bead that ends in these rows and columns
BLOCK_ROWS, BLOCK_CELLS = 20, 4_000


def best_path(lows: Array, highs: Array, beads: Sequence[tuple[int, int]], gains: Gains) -> Array:
    """Points (i, j) from (0, 0) to the last, with lows[i] <= j <= highs[i].

    A step is a bead of so many items a side, or leaves out one item, which gains nothing.
    """
    steps = np.array([*beads, (1, 0), (0, 1)])
    reach, scores, choices = int(steps.max()), [np.empty(0)] * len(lows), []
    top = 0
    while top < len(lows):
        end = min(top + BLOCK_ROWS, len(lows))
        while end > top + 1 and (end - top) * (highs[end - 1] - lows[top]) > BLOCK_CELLS:
            end -= 1
        left, right = int(lows[top]), int(highs[end - 1]) + 1
        block = gains(slice(top, end), slice(left, right))
        table = np.full((reach + end - top, reach + right - left), -np.inf)
        for i in range(max(top - reach, 0), top):
            kept = scores[i][max(left - reach - lows[i], 0) :]
            table[reach + i - top, max(lows[i] - left + reach, 0) :][: len(kept)] = kept
        for i in range(top, end):
            own = np.arange(lows[i] - left, highs[i] + 1 - left)
            options = table[reach + i - top - steps[:-1, :1], reach + own - steps[:-1, 1:]]
            options[:-1] += block[:, i - top, own]
            options[0, 0] = options[0, 0] if i else 0
            direct = options.max(0)
            best = np.maximum.accumulate(direct)
            choices.append(np.where(best > direct, len(steps) - 1, options.argmax(0)).astype(np.int8))
            table[reach + i - top, reach + own] = scores[i] = best
        top = end
    points = [(len(lows) - 1, int(highs[-1]))]
    while any(point := points[-1]):
        down, across = steps[choices[point[0]][point[1] - lows[point[0]]]].tolist()
        points.append((point[0] - down, point[1] - across))
    return np.array(points[::-1])


def band(points: Array, rows: int, columns: int, radius: int) -> tuple[Array, Array]:
    """Lows and highs that hold every rectangle between two points of a path, and all within `radius` of one."""
    lows, highs = np.full(rows + 1, columns), np.zeros(rows + 1, np.int64)
    for (top, left), (bottom, right) in pairwise(np.minimum(points, (rows, columns)).tolist()):
        own = slice(max(top - radius, 0), bottom + radius + 1)
        lows[own], highs[own] = np.minimum(lows[own], left - radius), np.maximum(highs[own], right + radius)
    return lows.clip(0), highs.clip(max=columns)
