"""From arc scores to trees.

A sentence's `arc_scores[i, j]` scores word j as the head of word i, and `arc_scores[i, i]` scores i as the root.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from hypotaxis.core.arrays import Array, chunks, lengths, row_offsets
from hypotaxis.core.tree import is_projective, is_tree

_SCORE_SCALE = 4096  # scores become whole numbers, which add up alike in any order
_CHART_CELLS = 30_000  # sentences share a chart until the squares of their lengths reach this, which stays in the cache
_RIGHTWARD, _LEFTWARD, _INCOMPLETE = range(3)  # the kinds of span


def best_trees(arc_scores: Sequence[Array], projective: bool = False) -> Array:
    """Returns each word's best head where those make an acceptable tree, and else the best projective tree.

    The sentences' words are end to end, and each head is counted within its sentence.
    """
    sizes = lengths(arc_scores)
    positions = np.arange(sizes.max())
    mask = positions < sizes[:, None]
    heads = np.tile(positions - 1, (len(sizes), 1))  # a chain of padding spoils no tree
    heads[mask] = np.concatenate([scores.argmax(1) for scores in arc_scores])
    heads[heads == positions] = -1
    is_valid = is_tree(heads)
    if projective:
        is_valid[is_valid] = is_projective(heads[is_valid])
    invalid = sorted(np.flatnonzero(~is_valid).tolist(), key=lambda sentence: -sizes[sentence])
    for chunk in chunks(invalid, lambda sentence: arc_scores[sentence].size, _CHART_CELLS):
        for sentence, tree in zip(chunk, projective_trees([arc_scores[sentence] for sentence in chunk]), strict=True):
            heads[sentence, : len(tree)] = tree
    return heads[mask]


def projective_trees(arc_scores: Sequence[Array]) -> Iterator[list[int]]:
    """Yields the best trees with one root and no crossing arcs, by Eisner (1996). The longest sentences come first.

    A complete span has its head at one end. An incomplete one is an arc, whose dependent may yet grow on the far side.
    The sentences lie end to end in two charts, which are filled a width at a step. Each is [direction, width, word],
    and holds the left parts of complete spans by their first words, or the right parts by their last, so that all the
    ways to split all the spans of a width are two slices. Arcs are held at one less than their width. Spans that run
    from one sentence into the next are filled too, and never read.
    """
    sizes = lengths(arc_scores)
    offsets = row_offsets(sizes)
    word_ranges = [slice(start, end) for start, end in pairwise(offsets.tolist())]
    left_parts, right_parts, root_scores = _start_charts(arc_scores, word_ranges)
    right_arcs, leftward = left_parts
    rightward, left_arcs = right_parts
    inner_rightward, inner_leftward = np.zeros_like(left_parts)  # the same spans by their heads, as parts of arcs

    ends = offsets[np.searchsorted(-sizes, -np.arange(1, sizes[0]))]  # of the sentences that are longer than a width
    for width, end in enumerate(ends.tolist(), 1):
        first, last = slice(end - width), slice(width, end)
        inside = np.maximum.reduce(inner_rightward[:width, first] + inner_leftward[width - 1 :: -1, last])
        right_arcs[width - 1, first] += inside
        left_arcs[width - 1, last] += inside
        complete = np.maximum.reduce(left_parts[:, :width, first] + right_parts[:, width - 1 :: -1, last], 1)
        rightward[width, last] = inner_rightward[width, first] = complete[_RIGHTWARD]
        leftward[width, first] = inner_leftward[width, last] = complete[_LEFTWARD]

    parts = (right_arcs, rightward), (leftward, left_arcs), (inner_rightward, inner_leftward)
    for size, words in zip(sizes.tolist(), word_ranges, strict=True):
        as_root = root_scores[words] + leftward[:size, words.start] + rightward[size - 1 :: -1, words.stop - 1]
        yield _trace_back([(left[:, words], right[:, words]) for left, right in parts], size, int(as_root.argmax()))


def _start_charts(arc_scores: Sequence[Array], word_ranges: Sequence[slice]) -> tuple[Array, Array, Array]:
    """Returns the charts of left and of right parts with only the arcs' own scores, and each word's as the root."""
    length = len(arc_scores[0])
    greatest_sum = length * _SCORE_SCALE * max(float(abs(scores).max()) for scores in arc_scores)
    dtype = np.int32 if greatest_sum < np.iinfo(np.int32).max else np.int64  # the narrower is faster
    left_parts, right_parts = np.zeros((2, 2, length, word_ranges[-1].stop), dtype)
    root_scores = np.empty(word_ranges[-1].stop, dtype)
    for scores, words in zip(arc_scores, word_ranges, strict=True):
        whole_scores = (scores * _SCORE_SCALE).astype(dtype)
        size = len(scores)
        heads = np.arange(size)
        widths = heads[1:, None]
        left_parts[_RIGHTWARD, : size - 1, words] = whole_scores[heads + widths - size, heads]
        right_parts[_LEFTWARD, : size - 1, words] = whole_scores[heads - widths, heads]
        root_scores[words] = whole_scores.diagonal()
    return left_parts, right_parts, root_scores


def _trace_back(parts: Sequence[tuple[Array, Array]], size: int, root: int) -> list[int]:
    """Returns one sentence's heads, from the charts of the left and right parts of each kind of span."""
    heads = [-1] * size
    spans = [(_LEFTWARD, 0, root), (_RIGHTWARD, root, size - 1)]
    while spans:
        kind, first, last = spans.pop()
        width = last - first
        if not width:
            continue
        middle = first
        if width > 1:
            left, right = parts[kind]
            scores = left[:width, first] + right[width - 1 :: -1, last]
            split = int(scores.argmax())
            middle += width - 1 if kind == _RIGHTWARD and scores[-1] == scores[split] else split  # the longest arc
        if kind == _RIGHTWARD:
            heads[middle + 1] = first
            spans += (_INCOMPLETE, first, middle + 1), (_RIGHTWARD, middle + 1, last)
        elif kind == _LEFTWARD:
            heads[middle] = last
            spans += (_LEFTWARD, first, middle), (_INCOMPLETE, middle, last)
        else:
            spans += (_RIGHTWARD, first, middle), (_LEFTWARD, middle + 1, last)
    return heads
