"""Walks over head arrays. `heads[i]` is the index of word i's head, or -1 for a root.

A walk doubles its stride at every step, so it takes log n array operations and no recursion,
and works as well on many trees end to end as on one.
"""

from collections.abc import Iterator

import numpy as np

from hypotaxis.core.arrays import Array


def is_tree(heads: Array) -> Array:
    """Whether the heads along the last axis make one tree with one root."""
    size = heads.shape[-1]
    valid = ((heads < 0).sum(-1) == 1) & ((heads >= -1) & (heads < size)).all(-1)
    flat, own = heads.ravel(), np.arange(heads.size)
    top = np.where((flat < 0) | (flat >= size), own, flat + own // max(size, 1) * size)
    for _ in range(size.bit_length()):
        top = top[top]
    return valid & (flat[top] < 0).reshape(heads.shape).all(-1)


def path_sums(heads: Array, values: Array) -> Array:
    """For each word, the sum of the values on its path to the root, both ends included."""
    sums, above = np.append(values.astype(np.int64), 0), np.append(heads, -1)
    while above.max() >= 0:
        sums, above = sums + sums[above], above[above]
    return sums[:-1]


def depths(heads: Array) -> Array:
    """Arcs between each word and its root."""
    return path_sums(heads, heads >= 0)


def subtree_sums(heads: Array, values: Array) -> Array:
    """For each word, the sum of the values in its subtree, its own included."""
    sums, above = np.append(values.astype(np.int64), 0), np.append(heads, -1)
    while above.max() >= 0:
        np.add.at(sums, above, sums.copy())
        sums[-1], above = 0, above[above]
    return sums[:-1]


def kept_heads(heads: Array, keep: Array) -> Array:
    """For each word, its nearest ancestor that is kept, or -1."""
    above, stops = np.append(heads, -1), np.append(keep, True)
    while not stops[above].all():
        above = np.where(stops[above], above, above[above])
    return above[:-1]


def ancestors(heads: Array) -> Iterator[tuple[Array, Array]]:
    """Every word with its head, then every word with its head's head, and so on. This walk goes a level a step."""
    words = np.flatnonzero(heads >= 0)
    above = heads[words]
    while len(words):
        yield words, above
        above = heads[above]
        words, above = words[above >= 0], above[above >= 0]


def extents(heads: Array) -> tuple[Array, Array]:
    """For each word, the first word of its subtree, and the one after its last."""
    first, last, above = np.arange(len(heads) + 1), np.arange(len(heads) + 1), np.append(heads, -1)
    while above.max() >= 0:
        np.minimum.at(first, above, first.copy())
        np.maximum.at(last, above, last.copy())
        above = above[above]
    return first[:-1], last[:-1] + 1
