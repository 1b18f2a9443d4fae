"""Cuts rows of unequal length into batches for training."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hypotaxis.core.arrays import Array, ragged_ranges, row_offsets
from hypotaxis.core.errors import InputError

_LENGTH_JITTER = 1.15  # sentences whose lengths are within this ratio may change places, so that epochs differ


@dataclass(frozen=True)
class Ragged:
    """Rows of unequal length, end to end in `values`."""

    values: Array
    counts: Array
    starts: Array

    @classmethod
    def of(cls, values: Array, counts: Array) -> "Ragged":
        return cls(values, counts, row_offsets(counts)[:-1])

    def packed(self, rows: Array) -> Array:
        """Returns the values of these rows, end to end."""
        return self.values[ragged_ranges(self.starts[rows], self.counts[rows])]

    def padded(self, rows: Array) -> tuple[Array, Array]:
        """Returns these rows padded with zeros [rows, longest, ...], and the mask of their values."""
        mask = np.arange(self.counts[rows].max()) < self.counts[rows, None]
        padded = np.zeros(mask.shape + self.values.shape[1:], self.values.dtype)
        padded[mask] = self.packed(rows)
        return padded, mask


def token_batches(sizes: Array, limit: int, order: Array) -> list[Array]:
    """Cuts the sentences, in that order, into batches of about `limit` tokens."""
    batch_numbers = (sizes[order] + 1).cumsum() // limit
    return np.split(order, np.flatnonzero(np.diff(batch_numbers)) + 1)


def endless_batches(sizes: Array, limit: int, random: np.random.Generator, longest: int = 512) -> Iterator[Array]:
    """Yields batches of sentences of like size, in random order, epoch after epoch."""
    usable = np.flatnonzero(sizes <= longest)
    if not len(usable):
        raise InputError(f"No sentence is short enough to train on. Give some of at most {longest} words or pieces.")
    while True:
        jittered_sizes = sizes[usable] * random.uniform(1, _LENGTH_JITTER, len(usable))
        batches = token_batches(sizes, limit, usable[np.argsort(jittered_sizes)])
        for index in random.permutation(len(batches)):
            yield batches[index]
