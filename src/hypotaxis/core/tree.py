"""Walks over head arrays. `heads[i]` is the index of word i's head, or -1 for a root.

A walk doubles its stride at every step (pointer jumping), so it takes log n array operations and no recursion,
and works as well on many trees end to end as on one. Index -1 leads to a sentinel that is appended for the roots.
"""

from collections.abc import Iterator

import numpy as np

from hypotaxis.core.arrays import Array, row_offsets


def heads_counted_through(heads: Array, counts: Array, origin: int = 0) -> Array:
    """Turns heads that are counted within rows into heads that are counted through all of them, from `origin`."""
    return np.where(heads < 0, -1, heads + np.repeat(row_offsets(counts)[:-1], counts) + origin)


def is_tree(heads: Array) -> Array:
    """Tells whether the heads along the last axis make one tree with one root."""
    size = heads.shape[-1]
    has_one_root = (heads < 0).sum(-1) == 1
    in_range = ((heads >= -1) & (heads < size)).all(-1)
    flat_heads = heads.ravel()
    words = np.arange(heads.size)
    sentence_starts = words // max(size, 1) * size
    ancestor = np.where((flat_heads < 0) | (flat_heads >= size), words, flat_heads + sentence_starts)
    for _ in range(size.bit_length()):
        ancestor = ancestor[ancestor]
    reaches_root = (flat_heads[ancestor] < 0).reshape(heads.shape).all(-1)
    return has_one_root & in_range & reaches_root


def path_sums(heads: Array, values: Array) -> Array:
    """Returns, for each word, the sum of the values on its path to the root, both ends included."""
    sums = np.append(values.astype(np.int64), 0)
    ancestor = np.append(heads, -1)
    while ancestor.max() >= 0:
        sums = sums + sums[ancestor]
        ancestor = ancestor[ancestor]
    return sums[:-1]


def depths(heads: Array) -> Array:
    """Returns the number of arcs between each word and its root."""
    return path_sums(heads, heads >= 0)


def subtree_sums(heads: Array, values: Array) -> Array:
    """Returns, for each word, the sum of the values of the word and all below it."""
    sums = np.append(values.astype(np.int64), 0)
    ancestor = np.append(heads, -1)
    while ancestor.max() >= 0:
        np.add.at(sums, ancestor, sums.copy())
        sums[-1] = 0
        ancestor = ancestor[ancestor]
    return sums[:-1]


def kept_heads(heads: Array, keep: Array) -> Array:
    """Returns each word's nearest ancestor that is kept, or -1."""
    ancestor = np.append(heads, -1)
    stops = np.append(keep, True)
    while not stops[ancestor].all():
        ancestor = np.where(stops[ancestor], ancestor, ancestor[ancestor])
    return ancestor[:-1]


def ancestors(heads: Array) -> Iterator[tuple[Array, Array]]:
    """Yields every word with its head, then every word with its head's head, and so on, a level a step."""
    words = np.flatnonzero(heads >= 0)
    ancestor = heads[words]
    while len(words):
        yield words, ancestor
        ancestor = heads[ancestor]
        words = words[ancestor >= 0]
        ancestor = ancestor[ancestor >= 0]


def extents(heads: Array) -> tuple[Array, Array]:
    """Returns, for each word, the first word of its subtree, and the one after its last."""
    first = np.arange(len(heads) + 1)
    last = first.copy()
    ancestor = np.append(heads, -1)
    while ancestor.max() >= 0:
        np.minimum.at(first, ancestor, first.copy())
        np.maximum.at(last, ancestor, last.copy())
        ancestor = ancestor[ancestor]
    return first[:-1], last[:-1] + 1


def highest_with_edge(edges: Array, word_depths: Array) -> Array:
    """Takes an edge of each word's subtree. Returns, for each word, the highest one whose edge is there, or -1."""
    highest = np.full(len(edges), -1)
    deepest_first = np.argsort(-word_depths, kind="stable")
    highest[edges[deepest_first]] = deepest_first  # of several assignments to one word, the last stays
    return highest


def is_projective(heads: Array) -> Array:
    """Tells, for each tree of [sentences, words], whether no two of its arcs cross, and none passes over the root."""
    sentence_starts = np.arange(len(heads))[:, None] * heads.shape[1]
    flat_heads = np.where(heads < 0, -1, heads + sentence_starts).ravel()
    starts, ends = extents(flat_heads)
    has_no_gap = ends - starts == subtree_sums(flat_heads, np.ones(heads.size))
    return has_no_gap.reshape(heads.shape).all(1)
