"""Reads text with a pretrained encoder, in overlapping windows where it is long."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, l2_normalize, lengths, ragged_ranges, row_offsets
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.atoms import MUST_BEGIN, Atoms, find_atoms, spans_of, word_edges

if TYPE_CHECKING:
    from tokenizers import Tokenizer

WINDOW = 510  # the encoders' 512 pieces, less the two that open and close a text
MARGIN = 64  # pieces at a window's inner edge that only give context


class Window(NamedTuple):
    start: int
    # The pieces whose states are taken from this window.
    kept_start: int
    kept_end: int


def windows(piece_count: int) -> list[Window]:
    starts = [*range(0, piece_count - WINDOW, WINDOW - 2 * MARGIN), max(piece_count - WINDOW, 0)]
    cuts = [0, *(start + WINDOW - MARGIN for start in starts[:-1]), piece_count]
    return list(map(Window, starts, cuts, cuts[1:]))


def tokenize(tokenizer: "Tokenizer", atoms: Atoms) -> tuple[list[Array], Array]:
    """Returns each text's pieces, and for each atom the first and the last piece of its text that cover it."""
    pieces = []
    covers = []
    for text, (start, end) in zip(atoms.texts, pairwise(row_offsets(atoms.counts)), strict=True):
        encoding = tokenizer.encode(text)
        piece_starts, piece_ends = np.array(encoding.offsets[1:-1], np.int64).reshape(-1, 2).T
        last = np.maximum(np.searchsorted(piece_starts, atoms.ends[start:end]), 1)
        first = np.minimum(np.searchsorted(piece_ends, atoms.starts[start:end], "right") + 1, last)
        pieces.append(np.array(encoding.ids))
        covers.append(np.column_stack([first, last]))
    return pieces, np.concatenate(covers)


@dataclass(frozen=True)
class Encoder:
    tokenizer: "Tokenizer"
    run: Callable[[Array], Array]  # from pieces [texts, pieces] to states [texts, pieces, width]

    def read(self, atoms: Atoms) -> tuple[Array, Array]:
        """Returns the states of all pieces, end to end, and each atom's first and last row in them."""
        pieces, covers = tokenize(self.tokenizer, atoms)
        piece_counts = lengths(pieces)
        states: dict[int, Array] = {}
        for count in np.unique(piece_counts):
            indices = np.flatnonzero(piece_counts == count).tolist()
            batch = np.stack([pieces[index] for index in indices])
            states.update(zip(indices, self._run_in_windows(batch), strict=True))
        text_offsets = np.repeat(row_offsets(piece_counts)[:-1], atoms.counts)
        return np.concatenate([states[index] for index in range(len(pieces))]), covers + text_offsets[:, None]

    def _run_in_windows(self, pieces: Array) -> Array:
        opening, inner, closing = np.split(pieces, [1, -1], axis=1)
        kept_states = []
        for window in windows(inner.shape[1]):
            states = self.run(np.concatenate([opening, inner[:, window.start : window.start + WINDOW], closing], 1))
            # The first window also gives the opening piece's state, and the last the closing one's.
            start = window.kept_start - window.start + 1 if window.kept_start else 0
            end = window.kept_end - window.start + 1 if window.kept_end < inner.shape[1] else None
            kept_states.append(states[:, start:end])
        return np.concatenate(kept_states, 1)

    def context(self, atoms: Atoms) -> Array:
        """Returns what a teacher's segmenter adds to each atom: a half each of its first and last piece's state."""
        states, covers = self.read(atoms)
        as_first, as_last = np.split(states, 2, axis=1)
        return as_first[covers[:, 0]] + as_last[covers[:, 1]]

    def vectors(self, sentences: Sequence[Sentence]) -> Array:
        """Returns a unit vector for each of their words, end to end, from the sum of its pieces' states."""
        atoms = find_atoms([sentence.text for sentence in sentences], spans_of(sentences))
        first_atoms, last_atoms = word_edges(atoms.begins == MUST_BEGIN)
        states, covers = self.read(atoms)
        first_pieces = covers[first_atoms, 0]
        piece_counts = covers[last_atoms, 1] - first_pieces + 1
        piece_states = states[ragged_ranges(first_pieces, piece_counts)]
        return l2_normalize(np.add.reduceat(piece_states, row_offsets(piece_counts)[:-1]))
