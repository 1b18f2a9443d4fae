"""IBM model 1 in both directions, counting the links that they agree on (Liang, Taskar and Klein 2006)."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from hypotaxis.core.arrays import Array, chunks, lengths, ragged_ranges, row_indices, row_offsets

IdPair = tuple[list[int], list[int]]  # the ids of the Chinese words of a sentence pair, and of the English ones

EM_ROUNDS = 5
DIAGONAL_TENSION = 2  # how strongly the prior favours like places in the two sentences
NULL_LINK_SCORE = 2e-3  # with which each word's possible links compete
MIN_EXPECTED_COUNT = 0.1

_CHUNK_CELLS = 2_000_000
_ID_BITS = 32  # a key holds the Chinese id above so many bits of the English one


def conditional_probabilities(counts: Array, conditions: Array) -> Array:
    """Returns each count's share of all those with the same condition, whose total is smoothed by adding 1."""
    return (counts / (np.bincount(conditions, counts) + 1)[conditions]).astype(np.float32)


def _relative_positions(sentence_sizes: Array) -> Array:
    """Returns the middle of each word, from 0 at the start of its sentence to 1 at the end."""
    positions = ragged_ranges(np.zeros_like(sentence_sizes), sentence_sizes)
    return ((positions + 0.5) / np.repeat(sentence_sizes, sentence_sizes)).astype(np.float32)


class _Cells:
    """Each Chinese word of some sentence pairs with each English word of the same pair.

    Attributes:
        keys: The distinct pairs of ids among the cells, sorted.
    """

    def __init__(self, pairs: Sequence[IdPair]) -> None:
        chinese, english = zip(*pairs, strict=True)
        self._chinese_sizes = lengths(chinese)
        self._english_sizes = lengths(english)
        rows, columns = self._coordinates()
        cell_keys = np.concatenate(chinese)[rows] << _ID_BITS | np.concatenate(english)[columns]
        self.keys, key_indices = np.unique(cell_keys, return_inverse=True)
        self._key_indices = key_indices.astype(np.int32)

    def _coordinates(self) -> tuple[Array, Array]:
        """Returns each cell's Chinese word and English word. They are too many to keep, so they are computed anew."""
        pair_of_word = row_indices(self._chinese_sizes)
        row_lengths = self._english_sizes[pair_of_word]
        return row_indices(row_lengths), ragged_ranges(row_offsets(self._english_sizes)[pair_of_word], row_lengths)

    def expected_counts(self, english_given_chinese: Array, chinese_given_english: Array) -> Array:
        """Returns the expected number of links for each key, given its two translation probabilities."""
        rows, columns = self._coordinates()
        chinese_positions = _relative_positions(self._chinese_sizes)[rows]
        english_positions = _relative_positions(self._english_sizes)[columns]
        prior = np.exp(-DIAGONAL_TENSION * abs(chinese_positions - english_positions))
        forward = english_given_chinese[self._key_indices] * prior
        forward /= (np.bincount(columns, forward) + NULL_LINK_SCORE).astype(np.float32)[columns]
        backward = chinese_given_english[self._key_indices] * prior
        backward /= (np.bincount(rows, backward) + NULL_LINK_SCORE).astype(np.float32)[rows]
        return np.bincount(self._key_indices, np.sqrt(forward * backward), len(self.keys))


def expected_links(pairs: Iterable[IdPair], shape: tuple[int, int]) -> csr_array:
    """Returns [Chinese ids, English ids]: how often each two words translate each other."""
    parts = [_Cells(chunk) for chunk in chunks(pairs, lambda pair: len(pair[0]) * len(pair[1]), _CHUNK_CELLS)]
    keys = np.sort(np.concatenate([part.keys for part in parts]))
    keys = keys[np.diff(keys, prepend=-1) > 0]
    indices_of_parts = [np.searchsorted(keys, part.keys) for part in parts]
    chinese, english = np.divmod(keys, 1 << _ID_BITS)

    english_given_chinese = chinese_given_english = np.ones(len(keys), np.float32)
    for _ in range(EM_ROUNDS):
        counts = np.zeros(len(keys))
        for part, indices in zip(parts, indices_of_parts, strict=True):
            counts[indices] += part.expected_counts(english_given_chinese[indices], chinese_given_english[indices])
        english_given_chinese = conditional_probabilities(counts, chinese)
        chinese_given_english = conditional_probabilities(counts, english)
    kept = counts > MIN_EXPECTED_COUNT
    return csr_array((counts[kept], (chinese[kept], english[kept])), shape)
