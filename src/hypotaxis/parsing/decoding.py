"""From arc scores to trees."""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.kernels import Kernel
from hypotaxis.core.tree import is_tree


def best_trees(arcs: Array) -> Array:
    """Each word's best head where those make a tree, and else the best tree without crossing arcs.

    `arcs[s, i, j]` scores j as i's head in sentence s, and i itself as the root.
    """
    heads = arcs.argmax(2)
    heads[heads == np.arange(arcs.shape[1])] = -1
    broken = np.flatnonzero(~is_tree(heads))
    if len(broken):
        heads[broken] = projective_trees(arcs[broken])
    return heads


def projective_trees(arcs: Array) -> Array:
    count, size, _ = arcs.shape
    scores = (arcs.ravel() * 4096).astype(np.int64)  # whole numbers add up alike, compiled or not
    charts, splits = np.zeros((2, 2 * size * size), np.int64)
    room = np.array([count, size]), charts, splits, np.zeros(6 * size + 6, np.int64), np.zeros(count * size, np.int64)
    return _KERNEL(count * size**3 // 4, scores, *room).reshape(count, size)


def _eisner(scores: Array, shape: Array, charts: Array, splits: Array, stack: Array, heads: Array) -> None:
    """Eisner (1996). A chart is indexed by a span's head and its other end.

    Its first half holds finished spans, and its second half arcs, whose dependent may yet grow on the far side.
    """
    size = shape[1]
    open_ = size * size
    for sentence in range(shape[0]):
        own = sentence * open_
        for width in range(1, size):
            for left in range(size - width):
                right = left + width
                best, at = charts[right * size + left + 1], left
                for middle in range(left + 1, right):
                    score = charts[left * size + middle] + charts[right * size + middle + 1]
                    if score > best:
                        best, at = score, middle
                for head, end in (left, right), (right, left):
                    span = head * size + end
                    charts[open_ + span], splits[open_ + span] = best + scores[own + end * size + head], at
                    most, where = charts[open_ + span], end
                    for middle in range(left + 1, right):
                        score = charts[open_ + head * size + middle] + charts[middle * size + end]
                        if score > most:
                            most, where = score, middle
                    charts[span], splits[span] = most, where
        best, root = 0, -1
        for word in range(size):
            score = charts[word * size] + charts[word * size + size - 1] + scores[own + word * size + word]
            if root < 0 or score > best:
                best, root = score, word
        heads[sentence * size + root], stack[0], stack[1], top = -1, root * size, root * size + size - 1, 2
        while top:
            top -= 1
            span = stack[top]
            head, end, at = span % open_ // size, span % size, splits[span]
            if span >= open_:
                heads[sentence * size + end] = head
                stack[top], stack[top + 1] = min(head, end) * size + at, max(head, end) * size + at + 1
                top += 2
            elif head != end:
                stack[top], stack[top + 1] = open_ + head * size + at, at * size + end
                top += 2


_KERNEL = Kernel(_eisner)
