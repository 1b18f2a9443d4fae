"""The two-stage parse of a very long sentence: its pieces first, and then a skeleton of their highest words."""

from collections.abc import Callable, Sequence

import numpy as np

from hypotaxis.core.arrays import Array, row_indices, row_offsets
from hypotaxis.core.tree import depths

LONGEST_PIECE = 200  # words; up to this, one pass is better
SKELETON = 6  # words of a piece: its last, which is its mark, and the highest of the others
_BREAKS = dict.fromkeys("。.！!？?；;", 3) | dict.fromkeys("：:", 2) | dict.fromkeys("，,", 1) | {"、": 0.5}
Parse = Callable[[Array, Array], tuple[Array, ...]]  # words and their rows' sizes, to heads, relations and more


def cut_pieces(counts: Array, words: Sequence[str], longest: int) -> Array:
    """Words in each piece. A piece ends at the strongest mark in reach, and at the last of those."""
    edges, cuts = row_offsets(counts), []
    for sentence in np.flatnonzero(counts > longest):
        start, end = edges[sentence : sentence + 2]
        while end - start > longest:
            reach = range(start + longest // 4, min(start + longest, end - longest // 4))
            start = 1 + max(reach, key=lambda at: (_BREAKS.get(words[at], 0), at))
            cuts.append(start)
    return np.diff(np.union1d(edges, np.array(cuts, np.int64)))


def _highest(levels: Array, piece: Array, most: int) -> Array:
    order = np.lexsort((levels, piece))
    return np.sort(order[np.arange(len(order)) - piece.searchsorted(piece) < most])


def in_stages(parse: Parse, at: Array, counts: Array, words: Array, longest: int) -> tuple[Array, ...]:
    """What `parse` gives for the words `at`, with heads counted within each sentence.

    A piece hangs where its highest word in the skeleton does. That word's head is higher still, so there is no cycle.
    """
    pieces = cut_pieces(counts, words[at].tolist(), longest)
    heads, relations, *rest = parse(at, pieces)
    if len(pieces) == len(counts):
        return heads, relations, *rest
    piece, sentence = row_indices(pieces), row_indices(counts)
    heads = np.where(heads < 0, -1, heads + row_offsets(pieces)[piece])
    levels, marks = depths(heads), np.isin(words[at], list(_BREAKS))
    levels = np.where(marks & (heads >= 0), len(at), levels)
    levels[row_offsets(pieces)[1:] - 1] = 0
    chosen = _highest(levels, piece, min(SKELETON, longest // 4))
    chosen = chosen[counts[sentence[chosen]] > longest]
    sizes = np.unique(sentence[chosen], return_counts=True)[1]
    above, names, *_ = in_stages(parse, at[chosen], sizes, words, max(longest, LONGEST_PIECE))
    above = np.where(above < 0, -1, above + row_offsets(sizes)[row_indices(sizes)])
    tops = _highest(2 * depths(above) + marks[chosen], piece[chosen], 1)
    roots = np.flatnonzero(heads < 0)[piece[chosen[tops]]]
    heads[roots], relations[roots] = np.append(chosen, -1)[above[tops]], names[tops]
    return np.where(heads < 0, -1, heads - row_offsets(counts)[sentence]), relations, *rest
