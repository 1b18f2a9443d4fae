"""Tells the network where dictionary words could begin and end.

An atom's hint is a set of bits: one for each length of a word that begins at it, one for each length of a word that
ends at it, and one for standing inside a word.
"""

from collections.abc import Sequence

import numpy as np

from hypotaxis.core.arrays import Array, row_indices, row_offsets
from hypotaxis.parsing.atoms import FEATURE_COUNT, HASH_MODULUS, HASH_MULTIPLIER, Atoms, find_atoms

GAP = 2  # empty rows between sentences, as many as one convolution reaches
MAX_WORD_ATOMS = 4

_WORD_LENGTHS = range(2, MAX_WORD_ATOMS + 1)
_INSIDE_BIT = 1 << 2 * len(_WORD_LENGTHS)
HINT_COUNT = 2 * _INSIDE_BIT


def _ngram_hashes(form_hashes: Array) -> dict[int, Array]:
    """Returns, for each length of word, the hash of so many atoms from each position."""
    hashes = form_hashes.astype(np.int64)
    padded = np.pad(hashes, (0, MAX_WORD_ATOMS))
    by_length = {}
    for length in _WORD_LENGTHS:
        last_atoms = padded[length - 1 :][: len(hashes)]
        hashes = (hashes * HASH_MULTIPLIER + last_atoms) % HASH_MODULUS
        by_length[length] = hashes
    return by_length


def hash_words(words: Sequence[str]) -> Array:
    """Returns the dictionary as a network stores it: sorted hashes."""
    atoms = find_atoms(words)
    first = row_offsets(atoms.counts)[:-1]
    ngrams = _ngram_hashes(atoms.features[:, 0])
    word_hashes = [hashes[first[atoms.counts == length]] for length, hashes in ngrams.items()]
    return np.unique(np.concatenate(word_hashes)).astype(np.int32)


def padded_positions(counts: Array) -> Array:
    """Returns the row of each atom when sentences stand end to end, each followed by a gap."""
    return np.arange(counts.sum()) + GAP * row_indices(counts)


def _are_listed(hashes: Array, dictionary: Array) -> Array:
    is_listed = np.zeros(len(hashes), bool)
    if len(dictionary):
        order = hashes.argsort()  # in order, each search finds its way in the cache
        is_listed[order] = dictionary.take(dictionary.searchsorted(hashes[order]), mode="clip") == hashes[order]
    return is_listed


def network_rows(atoms: Atoms, dictionary: Array) -> Array:
    """Returns the segmenter's input: each atom's features and then its hint, with gaps between sentences."""
    rows = np.zeros((atoms.counts.sum() + GAP * len(atoms.counts), FEATURE_COUNT + 1), np.int32)
    rows[padded_positions(atoms.counts), :FEATURE_COUNT] = atoms.features
    form_hashes = rows[:, 0]
    hints = rows[:, -1]
    for length, hashes in _ngram_hashes(form_hashes).items():
        first = np.flatnonzero(_are_listed(hashes.astype(np.int32), dictionary) & (form_hashes > 0))
        first = first[first + length <= len(rows)]
        begins_bit = 1 << _WORD_LENGTHS.index(length)
        hints[first] |= begins_bit
        hints[first + length - 1] |= begins_bit << len(_WORD_LENGTHS)
        for inner in range(1, length - 1):
            hints[first + inner] |= _INSIDE_BIT
    return rows
