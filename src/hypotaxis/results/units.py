"""The units that the statistics resample: documents where enough are known, and else segments."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.hashing import stable_hash

MAX_UNITS = 4_096
MIN_DOCUMENTS = 10  # with fewer, no test could be significant after its correction

UnitName = Literal["segments", "blocks", "documents"]


class Blocks:
    """Rows of counts. At first each is a segment. Whenever there would be too many, each two neighbours become one."""

    def __init__(self, width: int) -> None:
        self.block_size = 1
        self._segments = 0
        self._blocks = np.zeros((MAX_UNITS, width), np.int64)

    def add(self, counts: Array) -> None:
        while self._segments + len(counts) > MAX_UNITS * self.block_size:
            pairs = self._blocks[::2] + self._blocks[1::2]
            self._blocks = np.concatenate([pairs, np.zeros_like(pairs)])
            self.block_size *= 2
        positions = self._segments + np.arange(len(counts))
        np.add.at(self._blocks, positions // self.block_size, counts)
        self._segments += len(counts)

    @property
    def rows(self) -> Array:
        return self._blocks[: math.ceil(self._segments / self.block_size)]


class Documents:
    """A row of counts for each document. Past the limit, a further document joins an earlier one's row, whole."""

    def __init__(self, width: int) -> None:
        self._row_by_name: dict[str, int] = {}
        self._sums = np.zeros((MAX_UNITS, width), np.int64)
        self._all_named = True

    def _row_of(self, name: str) -> int:
        if name in self._row_by_name or len(self._row_by_name) < MAX_UNITS:
            return self._row_by_name.setdefault(name, len(self._row_by_name))
        return stable_hash(name) % MAX_UNITS

    def add(self, names: Sequence[str], counts: Array) -> None:
        self._all_named = self._all_named and all(names)
        if self._all_named:
            np.add.at(self._sums, list(map(self._row_of, names)), counts)

    @property
    def rows(self) -> Array | None:
        """None unless every segment has a document, and there are enough."""
        count = len(self._row_by_name)
        return self._sums[:count] if self._all_named and count >= MIN_DOCUMENTS else None
