"""The two-stage parse of a very long sentence: its pieces first, and then a skeleton of their highest words."""

from collections.abc import Callable, Sequence

import numpy as np

from hypotaxis.core.arrays import Array, row_indices, row_offsets
from hypotaxis.core.tree import depths, heads_counted_through

MAX_PIECE_WORDS = 200  # up to this, one pass is more accurate
SKELETON_WORDS = 6  # of a piece: its last word, which is its mark, and the highest of the others
_BREAK_STRENGTHS = {
    **dict.fromkeys("。.！!？?；;", 4),
    **dict.fromkeys("：:", 3),
    **dict.fromkeys("，,", 2),
    "、": 1,
}

# From the positions of words and the lengths of their rows, to the words' heads, relations and further columns.
RowParser = Callable[[Array, Array], tuple[Array, ...]]


def cut_pieces(counts: Array, words: Sequence[str], max_words: int) -> Array:
    """Returns the length of each piece. A piece ends at the strongest mark in reach, and at the last of those."""
    offsets = row_offsets(counts)
    min_words = max_words // 4
    cuts = []
    for sentence in np.flatnonzero(counts > max_words):
        start, end = offsets[sentence : sentence + 2]
        while end - start > max_words:
            in_reach = range(start + min_words, min(start + max_words, end - min_words))
            start = 1 + max(in_reach, key=lambda position: (_BREAK_STRENGTHS.get(words[position], 0), position))
            cuts.append(start)
    return np.diff(np.union1d(offsets, np.array(cuts, np.int64)))


def _highest(levels: Array, pieces: Array, count: int) -> Array:
    """Returns, in order, the `count` words of each piece whose levels are least."""
    order = np.lexsort((levels, pieces))
    rank_in_piece = np.arange(len(order)) - pieces.searchsorted(pieces)
    return np.sort(order[rank_in_piece < count])


def parse_in_stages(
    parse: RowParser, positions: Array, counts: Array, words: Array, max_words: int
) -> tuple[Array, ...]:
    """Returns what `parse` would for the words at these positions, but gives it no row of over `max_words`.

    A piece hangs where its highest word in the skeleton does. That word's head is higher still, so there is no cycle.
    """
    piece_counts = cut_pieces(counts, words[positions].tolist(), max_words)
    heads, relations, *other_columns = parse(positions, piece_counts)
    if len(piece_counts) == len(counts):
        return heads, relations, *other_columns

    pieces = row_indices(piece_counts)
    sentences = row_indices(counts)
    heads = heads_counted_through(heads, piece_counts)
    is_mark = np.isin(words[positions], list(_BREAK_STRENGTHS))
    levels = np.where(is_mark & (heads >= 0), len(positions), depths(heads))
    levels[row_offsets(piece_counts)[1:] - 1] = 0
    skeleton = _highest(levels, pieces, min(SKELETON_WORDS, max_words // 4))
    skeleton = skeleton[counts[sentences[skeleton]] > max_words]

    _, skeleton_counts = np.unique(sentences[skeleton], return_counts=True)
    skeleton_heads, skeleton_relations, *_ = parse_in_stages(
        parse, positions[skeleton], skeleton_counts, words, max(max_words, MAX_PIECE_WORDS)
    )
    skeleton_heads = heads_counted_through(skeleton_heads, skeleton_counts)

    # Of two words at one depth, the one that is no mark stands for the piece.
    piece_tops = _highest(2 * depths(skeleton_heads) + is_mark[skeleton], pieces[skeleton], 1)
    piece_roots = np.flatnonzero(heads < 0)[pieces[skeleton[piece_tops]]]
    heads[piece_roots] = np.append(skeleton, -1)[skeleton_heads[piece_tops]]
    relations[piece_roots] = skeleton_relations[piece_tops]
    return np.where(heads < 0, -1, heads - row_offsets(counts)[sentences]), relations, *other_columns
