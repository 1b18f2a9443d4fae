"""Tells the network where dictionary words could begin and end."""

from collections.abc import Sequence

import numpy as np

from hypotaxis.core.arrays import Array, row_indices, row_offsets
from hypotaxis.parsing.atoms import PRIME, Atoms, find_atoms

GAP = 2  # empty rows between sentences, as wide as one convolution reaches
LONGEST = 4  # atoms in a word
HINTS = 1 << 2 * (LONGEST - 1) + 1


def _grams(forms: Array) -> list[Array]:
    """Hashes of the 2, 3 and 4 atoms that start at each place."""
    padded, grams = np.pad(forms.astype(np.int64), (0, LONGEST)), [forms.astype(np.int64)]
    for by in range(1, LONGEST):
        grams.append((grams[-1] * 1_000_003 + padded[by : by + len(forms)]) % PRIME)
    return grams[1:]


def hash_words(words: Sequence[str]) -> Array:
    """The dictionary as the network stores it: sorted hashes."""
    atoms = find_atoms(words)
    first = row_offsets(atoms.counts)[:-1]
    found = [gram[first[atoms.counts == size]] for size, gram in enumerate(_grams(atoms.features[:, 0]), 2)]
    return np.unique(np.concatenate(found)).astype(np.int32)


def padded_positions(counts: Array) -> Array:
    """The row of each atom when sentences stand end to end, each followed by a gap."""
    return np.arange(counts.sum()) + GAP * row_indices(counts)


def network_rows(atoms: Atoms, dictionary: Array) -> Array:
    """The segmenter's input: each atom's features, then bits for the words that begin at it, end at it or hold it."""
    rows = np.zeros((atoms.counts.sum() + GAP * len(atoms.counts), 6), np.int32)
    rows[padded_positions(atoms.counts), :5] = atoms.features
    for bit, gram in enumerate(_grams(rows[:, 0])):
        found = np.searchsorted(dictionary, gram.astype(np.int32))
        at = np.flatnonzero((np.append(dictionary, -1)[found] == gram) & (rows[:, 0] > 0))
        at = at[at + bit + 1 < len(rows)]
        rows[at, 5] |= 1 << bit
        rows[at + bit + 1, 5] |= 1 << bit + LONGEST - 1
        for inner in range(1, bit + 1):
            rows[at + inner, 5] |= HINTS // 2
    return rows
