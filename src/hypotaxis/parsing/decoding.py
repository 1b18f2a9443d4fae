"""From arc scores to trees.

`arc_scores[s, i, j]` scores word j as the head of word i in sentence s, and `arc_scores[s, i, i]` scores i as the root.
"""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.kernels import Kernel
from hypotaxis.core.tree import is_projective, is_tree

_SCORE_SCALE = 4096  # scores become whole numbers, which add up alike whether the kernel is compiled or not


def best_trees(arc_scores: Array, sizes: Array, projective: bool = False) -> Array:
    """Returns each word's best head where those make an acceptable tree, and else the best projective tree.

    The sentences have these numbers of words. What is returned past their ends means nothing.
    """
    positions = np.arange(arc_scores.shape[1])
    heads = arc_scores.argmax(2)
    heads[heads == positions] = -1
    heads = np.where(positions < sizes[:, None], heads, positions - 1)  # a chain of padding spoils no tree
    is_valid = is_tree(heads)
    if projective:
        is_valid[is_valid] = is_projective(heads[is_valid])
    invalid = np.flatnonzero(~is_valid)
    if len(invalid):
        heads[invalid] = projective_trees(arc_scores[invalid], sizes[invalid])
    return heads


def projective_trees(arc_scores: Array, sizes: Array) -> Array:
    """Returns the heads [sentences, words] of the best trees with one root and no crossing arcs."""
    count, length, _ = arc_scores.shape
    scores = (arc_scores.ravel() * _SCORE_SCALE).astype(np.int64)
    chart, splits = np.zeros((2, 2 * length * length), np.int64)
    stack = np.zeros(6 * length + 6, np.int64)
    heads = np.zeros(count * length, np.int64)
    steps = int((sizes**3).sum()) // 4
    return _EISNER(steps, scores, sizes, chart, splits, stack, heads).reshape(count, length)


def _eisner(scores: Array, sizes: Array, chart: Array, splits: Array, stack: Array, heads: Array) -> None:
    """Eisner's algorithm (1996), in one function because a kernel can call no other.

    A span is `head * size + end`. The chart's first half scores complete spans. Its second half scores incomplete
    ones: an arc from `head` to `end`, whose dependent may yet grow on the far side.
    """
    length = len(heads) // len(sizes)  # with padding
    for sentence, size in enumerate(sizes):
        incomplete = size * size
        offset = sentence * length * length
        for word in range(size):
            chart[word * size + word] = 0
        for width in range(1, size):
            for left in range(size - width):
                right = left + width
                inside_score, inside_split = chart[right * size + left + 1], left
                for middle in range(left + 1, right):
                    score = chart[left * size + middle] + chart[right * size + middle + 1]
                    if score > inside_score:
                        inside_score, inside_split = score, middle
                for head, end in (left, right), (right, left):
                    span = head * size + end
                    chart[incomplete + span] = inside_score + scores[offset + end * length + head]
                    splits[incomplete + span] = inside_split
                    chart[span], splits[span] = chart[incomplete + span], end
                    for middle in range(left + 1, right):
                        score = chart[incomplete + head * size + middle] + chart[middle * size + end]
                        if score > chart[span]:
                            chart[span], splits[span] = score, middle

        root_score, root = 0, -1
        for word in range(size):
            score = chart[word * size] + chart[word * size + size - 1] + scores[offset + word * length + word]
            if root < 0 or score > root_score:
                root_score, root = score, word

        heads[sentence * length + root] = -1
        stack[0] = root * size
        stack[1] = root * size + size - 1
        top = 2
        while top:
            top -= 1
            span = stack[top]
            head = span % incomplete // size
            end = span % size
            split = splits[span]
            if span >= incomplete:
                heads[sentence * length + end] = head
                stack[top] = min(head, end) * size + split
                stack[top + 1] = max(head, end) * size + split + 1
                top += 2
            elif head != end:
                stack[top] = incomplete + head * size + split
                stack[top + 1] = split * size + end
                top += 2


_EISNER = Kernel(_eisner)
