"""Reads text with a pretrained encoder, in overlapping windows where it is long."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from hypotaxis.core.arrays import Array, l2_normalize, lengths, ragged_ranges, row_offsets
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.atoms import Atoms, find_atoms, spans_of, word_edges

if TYPE_CHECKING:
    from tokenizers import Tokenizer

WINDOW = 510  # the encoders' 512 pieces, less the two that open and close a text
MARGIN = 64  # pieces at a window's inner edge that only give context


def tokenize(tokenizer: "Tokenizer", atoms: Atoms) -> tuple[list[Array], Array]:
    """Each text's pieces, and for each atom the first and last piece of its text that cover it."""
    pieces, covers, edges = [], [], row_offsets(atoms.counts)
    for encoded, start, end in zip(map(tokenizer.encode, atoms.texts), edges, edges[1:], strict=False):
        starts, ends = np.array(encoded.offsets[1:-1], np.int64).reshape(-1, 2).T
        last = np.maximum(np.searchsorted(starts, atoms.ends[start:end]), 1)
        first = np.minimum(np.searchsorted(ends, atoms.starts[start:end], "right") + 1, last)
        pieces.append(np.array(encoded.ids))
        covers.append(np.column_stack([first, last]))
    return pieces, np.concatenate(covers)


def windows(size: int) -> list[tuple[int, int, int]]:
    """For a text of `size` pieces: where each window starts, and the stretch of the text that it answers for."""
    starts = [*range(0, size - WINDOW, WINDOW - 2 * MARGIN), max(size - WINDOW, 0)]
    cuts = [0, *(start + WINDOW - MARGIN for start in starts[:-1]), size]
    return list(zip(starts, cuts, cuts[1:], strict=False))


@dataclass(frozen=True)
class Encoder:
    tokenizer: "Tokenizer"
    run: Callable[[Array], Array]  # texts of one length, as pieces, to a state for each piece

    def read(self, atoms: Atoms) -> tuple[Array, Array]:
        """The states of all pieces, end to end, and each atom's first and last row in them."""
        pieces, covers = tokenize(self.tokenizer, atoms)
        sizes = lengths(pieces)
        states: list[Array] = [np.empty(0)] * len(pieces)
        for size in np.unique(sizes).tolist():
            chosen = np.flatnonzero(sizes == size)
            for index, rows in zip(chosen, self._windowed(np.stack([pieces[i] for i in chosen])), strict=True):
                states[index] = rows
        return np.concatenate(states), covers + np.repeat(row_offsets(sizes)[:-1], atoms.counts)[:, None]

    def _windowed(self, pieces: Array) -> Array:
        opening, inner, closing = pieces[:, :1], pieces[:, 1:-1], pieces[:, -1:]
        parts = []
        for start, low, high in windows(inner.shape[1]):
            states = self.run(np.concatenate([opening, inner[:, start : start + WINDOW], closing], 1))
            parts.append(states[:, low - start + (low > 0) : high - start + 1 + (high == inner.shape[1])])
        return np.concatenate(parts, 1)

    def context(self, atoms: Atoms) -> Array:
        """What a teacher's segmenter adds to each atom: one half of its first piece's state, and one of its last's."""
        states, covers = self.read(atoms)
        as_first, as_last = np.split(states, 2, axis=1)
        return as_first[covers[:, 0]] + as_last[covers[:, 1]]

    def word_vectors(self, atoms: Atoms, first: Array, last: Array) -> Array:
        """The sum of the pieces of each word that runs from atom `first` to atom `last`."""
        states, covers = self.read(atoms)
        sizes = covers[last, 1] - covers[first, 0] + 1
        return np.add.reduceat(states[ragged_ranges(covers[first, 0], sizes)], row_offsets(sizes)[:-1])

    def vectors(self, sentences: Sequence[Sentence]) -> Array:
        """Of all their words, end to end, at unit length."""
        atoms = find_atoms([own.text for own in sentences], spans_of(sentences))
        return l2_normalize(self.word_vectors(atoms, *word_edges(atoms.begins > 0)))
