"""Cuts rows of unequal length into batches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hypotaxis.core.arrays import Array, ragged_ranges, row_offsets
from hypotaxis.core.errors import InputError


@dataclass(frozen=True)
class Ragged:
    values: Array
    counts: Array
    starts: Array

    @classmethod
    def of(cls, values: Array, counts: Array) -> "Ragged":
        return cls(values, counts, row_offsets(counts)[:-1])

    def packed(self, chosen: Array) -> Array:
        return self.values[ragged_ranges(self.starts[chosen], self.counts[chosen])]

    def padded(self, chosen: Array) -> tuple[Array, Array]:
        mask = np.arange(self.counts[chosen].max()) < self.counts[chosen, None]
        rows = np.zeros(mask.shape + self.values.shape[1:], self.values.dtype)
        rows[mask] = self.packed(chosen)
        return rows, mask


def token_batches(sizes: Array, limit: int, order: Array) -> list[Array]:
    """The sentences in that order, about `limit` places a batch."""
    return np.split(order, np.flatnonzero(np.diff((sizes[order] + 1).cumsum() // limit)) + 1)


def endless_batches(sizes: Array, limit: int, random: np.random.Generator, longest: int = 512) -> Iterator[Array]:
    """Batches of sentences of like size, epoch after epoch."""
    usable = np.flatnonzero(sizes <= longest)
    if not len(usable):
        raise InputError(f"No sentence is short enough to train on. Give some of at most {longest} words or pieces.")
    while True:
        cut = token_batches(sizes, limit, usable[np.argsort(sizes[usable] * random.uniform(1, 1.15, len(usable)))])
        yield from (cut[index] for index in random.permutation(len(cut)))
