"""Cuts a very long sentence into pieces that the network can read well, and joins their trees."""

from collections.abc import Sequence

import numpy as np

from hypotaxis.text.arrays import Array, bounds, owners

LONGEST_PIECE = 200  # words
_BREAKS = dict.fromkeys("。.！!？?；;", 3) | dict.fromkeys("：:", 2) | dict.fromkeys("，,", 1) | {"、": 0.5}


def cut_pieces(counts: Array, words: Sequence[str]) -> Array:
    """Words in each piece. A piece ends at the strongest mark in reach, and at the last of those."""
    edges, cuts = bounds(counts), []
    for sentence in np.flatnonzero(counts > LONGEST_PIECE):
        start, end = edges[sentence : sentence + 2]
        while end - start > LONGEST_PIECE:
            reach = range(start + LONGEST_PIECE // 4, min(start + LONGEST_PIECE, end - LONGEST_PIECE // 4))
            start = 1 + max(reach, key=lambda at: (_BREAKS.get(words[at], 0), at))
            cuts.append(start)
    return np.diff(np.union1d(edges, np.array(cuts, np.int64)))


def join_pieces(counts: Array, pieces: Array, heads: Array) -> tuple[Array, Array]:
    """Heads within each sentence from heads within each piece, and the later pieces' roots, now under the first's."""
    sentence = owners(counts)
    start, roots = bounds(counts)[sentence], np.flatnonzero(heads < 0)
    joined = np.where(heads < 0, -1, heads + np.repeat(bounds(pieces)[:-1], pieces) - start)
    first = roots[np.searchsorted(roots, start[roots])]
    later = roots[roots != first]
    joined[later] = first[roots != first] - start[later]
    return joined, later
