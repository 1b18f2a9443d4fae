"""The best monotone path through two sequences, by dynamic programming within a band."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array

# From rows and columns to the gains [bead shapes, rows, columns] of the beads that end there.
Gains = Callable[[slice, slice], Array]

# Gains are asked for in blocks of rows, so that memory stays small.
MAX_BLOCK_ROWS = 20
MAX_BLOCK_CELLS = 4_000

_DOWN = 1, 0
_ACROSS = 0, 1
_GAP_STEPS = None, _DOWN, _ACROSS  # a gap opens at a point, or comes to it by one of these


class SkipCosts(NamedTuple):
    """What it costs to leave items out. Of the two ways to count it, the cheaper is taken."""

    item: float
    gap: float  # for a whole run of items, however long, on one side or both


def blocks(lows: Array, highs: Array) -> Iterator[tuple[slice, slice]]:
    """Yields the rows and the columns of rectangles that cover the band."""
    top = 0
    while top < len(lows):
        bottom = min(top + MAX_BLOCK_ROWS, len(lows))
        while bottom > top + 1 and (bottom - top) * (highs[bottom - 1] - lows[top]) > MAX_BLOCK_CELLS:
            bottom -= 1
        yield slice(top, bottom), slice(int(lows[top]), int(highs[bottom - 1]) + 1)
        top = bottom


def best_path(
    lows: Array, highs: Array, bead_shapes: Sequence[tuple[int, int]], gains: Gains, costs: SkipCosts
) -> Array:
    """Returns the points (i, j) from (0, 0) to the last, with lows[i] <= j <= highs[i].

    A step is a bead of so many items a side, or leaves out one item.
    """
    steps = [*bead_shapes, _DOWN, _ACROSS]
    downward_steps = np.array(steps[:-1])
    reach = int(downward_steps.max())
    row_scores: list[Array] = []
    backpointers = []
    gap_scores = np.full(highs[-1] + 1, -np.inf)  # by column, of the latest row's paths that have paid for a gap
    for rows, columns in blocks(lows, highs):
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
            candidates[-1] -= costs.item
            if i == 0:
                candidates[0, 0] = 0
            scores, last_steps = _skip_across(candidates, costs.item)
            gap_scores[j], gap_steps = _extend_gaps(scores - costs.gap, gap_scores[j])
            backpointers.append(np.array([last_steps, gap_scores[j] > scores, gap_steps], np.int8))
            row_scores.append(np.maximum(scores, gap_scores[j]))
            table[i - top, j - left] = row_scores[i]
    return _trace_back(backpointers, lows, steps)


def _skip_across(candidates: Array, item_cost: float) -> tuple[Array, Array]:
    """Returns the best score at each point of a row, and its step: a row of `candidates`, or the one after those."""
    costs_so_far = item_cost * np.arange(candidates.shape[1])
    from_above = candidates.max(0) + costs_so_far
    scores = np.maximum.accumulate(from_above)
    return scores - costs_so_far, np.where(scores > from_above, len(candidates), candidates.argmax(0))


def _extend_gaps(opened_here: Array, from_above: Array) -> tuple[Array, Array]:
    """Returns the best score within a gap at each point of a row, and which of the `_GAP_STEPS` led there."""
    entered = np.maximum(opened_here, from_above)
    scores = np.maximum.accumulate(entered)
    return scores, np.where(scores > entered, _GAP_STEPS.index(_ACROSS), from_above > opened_here)


def _trace_back(backpointers: Sequence[Array], lows: Array, steps: Sequence[tuple[int, int]]) -> Array:
    """Follows the rows [3, columns] of each point's best step, whether a gap is better, and that gap's last step."""
    row = len(lows) - 1
    column = int(lows[row]) + backpointers[row].shape[1] - 1
    points = [(row, column)]
    gap_step = None
    while row or column:
        step_index, gap_is_better, gap_step_index = backpointers[row][:, column - lows[row]].tolist()
        if gap_step or gap_is_better:
            gap_step = _GAP_STEPS[gap_step_index]
        down, across = gap_step or steps[step_index]
        row -= down
        column -= across
        points.append((row, column))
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
