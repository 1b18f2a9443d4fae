"""All the beads that end within a block of two texts, and sums over their sentences."""

from dataclasses import dataclass

import numpy as np

from hypotaxis.alignment.document import Document
from hypotaxis.core.arrays import Array

MAX_BEAD_SENTENCES = 9  # on one side; a quotation that is one Chinese sentence may be so many in English
_MAX_SENTENCE_PAIRS = 12  # the product of the two sides' sizes
BEAD_SHAPES = [
    (chinese, english)
    for chinese in range(1, MAX_BEAD_SENTENCES + 1)
    for english in range(1, MAX_BEAD_SENTENCES + 1)
    if chinese * english <= _MAX_SENTENCE_PAIRS
]
_CHINESE_SIZES, _ENGLISH_SIZES = np.array(BEAD_SHAPES).T

Features = dict[str, Array]  # each broadcasts to [BEAD_SHAPES, rows, columns]


def running_sums(values: Array) -> Array:
    """Returns the sum of the rows before each position, from the first to past the last."""
    sums = np.zeros((len(values) + 1, *values.shape[1:]), np.promote_types(values.dtype, np.float32))
    np.cumsum(values, 0, out=sums[1:])
    return sums


def window_sums(values: Array) -> Array:
    """Returns [MAX_BEAD_SENTENCES, n + 1, ...]: the sum of the 1, 2, ... rows before each position, or of all."""
    sums = running_sums(values)
    window_starts = np.arange(len(sums)) - np.arange(1, MAX_BEAD_SENTENCES + 1)[:, None]
    return sums - sums[window_starts.clip(0)]


@dataclass(frozen=True)
class BeadSide:
    """One side of the beads of a grid. Its arrays broadcast to [BEAD_SHAPES, rows, columns]."""

    document: Document  # only the sentences that these beads can hold
    sizes: Array
    starts: Array
    ends: Array

    @classmethod
    def of(cls, document: Document, ends: slice, sizes: Array, axes: tuple[int, int, int]) -> "BeadSide":
        first = max(ends.start - MAX_BEAD_SENTENCES, 0)
        local_ends = np.arange(ends.start - first, ends.stop - first).reshape(axes)
        sizes = sizes[:, None, None]
        return cls(document[first : max(ends.stop - 1, 1)], sizes, (local_ends - sizes).clip(0), local_ends)

    def total(self, values: Array) -> Array:
        """Sums a value of each sentence."""
        sums = running_sums(values)
        return sums[self.ends] - sums[self.starts]

    def last(self, values: Array) -> Array:
        return values[self.ends - 1]

    def inner_total(self, values: Array) -> Array:
        """Sums a value of each sentence but the last."""
        return self.total(values) - self.last(values)

    def square_total(self, values: Array) -> Array:
        """Sums a symmetric value of each two of its sentences."""
        sums = running_sums(running_sums(values).T)
        return sums[self.ends, self.ends] - 2 * sums[self.starts, self.ends] + sums[self.starts, self.starts]


@dataclass(frozen=True)
class BeadGrid:
    chinese: BeadSide
    english: BeadSide

    @classmethod
    def of(cls, chinese: Document, english: Document, rows: slice, columns: slice) -> "BeadGrid":
        """Returns the beads that end before these Chinese and these English sentences."""
        return cls(
            BeadSide.of(chinese, rows, _CHINESE_SIZES, (1, -1, 1)),
            BeadSide.of(english, columns, _ENGLISH_SIZES, (1, 1, -1)),
        )

    @property
    def shape(self) -> tuple[int, ...]:
        return np.broadcast_shapes(self.chinese.starts.shape, self.english.starts.shape)

    def total(self, values: Array) -> Array:
        """Sums a value [Chinese sentences, English sentences] over each bead."""
        windows = window_sums(window_sums(values.T).transpose(2, 0, 1))
        by_shape = windows[_CHINESE_SIZES - 1, :, _ENGLISH_SIZES - 1]
        return by_shape[:, self.chinese.ends.ravel()][:, :, self.english.ends.ravel()]
