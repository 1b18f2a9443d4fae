"""The little sparse algebra that classifying needs. Only training has SciPy."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np

from hypotaxis.core.arrays import Array, lengths, ragged_ranges, row_indices, row_offsets

Key = TypeVar("Key", bound=Hashable)

_MIN_NORM = 1e-12  # in place of a divisor of 0


@dataclass(frozen=True)
class SparseRows:
    """A matrix in compressed sparse rows, with no column twice in a row."""

    values: Array
    columns: Array  # of each value
    offsets: Array  # where each row's values start, and then where the last row's end
    width: int

    @classmethod
    def of(cls, rows: Iterable[Mapping[Key, float]], columns: Mapping[Key, int]) -> "SparseRows":
        """Returns a row for each mapping, less the keys that are no columns."""
        entries = [[(columns[key], value) for key, value in row.items() if key in columns] for row in rows]
        indices, values = np.array(list(chain.from_iterable(entries)), float).reshape(-1, 2).T
        return cls(values, indices.astype(np.int32), row_offsets(lengths(entries)), len(columns))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def _rows(self) -> Iterator[tuple[Array, Array]]:
        for start, end in pairwise(self.offsets.tolist()):
            yield self.columns[start:end], self.values[start:end]

    def scaled(self, column_weights: Array) -> "SparseRows":
        return replace(self, values=self.values * column_weights[self.columns])

    def normalized(self, norm: float = 1) -> "SparseRows":
        """Gives each row that is not empty this Euclidean norm."""
        rows = row_indices(np.diff(self.offsets))
        norms = np.sqrt(np.bincount(rows, self.values**2)).clip(_MIN_NORM)
        return replace(self, values=self.values * (norm / norms)[rows])

    def times_dense(self, matrix: Array) -> Array:
        return np.array([values @ matrix[columns] for columns, values in self._rows()]).reshape(-1, matrix.shape[1])

    def times_sparse(self, other: "SparseRows") -> "SparseRows":
        """Multiplies a row at a time, so that it needs little more memory than the product does."""
        other_lengths = np.diff(other.offsets)
        row_columns = []
        row_values = []
        for columns, values in self._rows():
            counts = other_lengths[columns]
            places = ragged_ranges(other.offsets[columns], counts)
            distinct, inverse = np.unique(other.columns[places], return_inverse=True)
            row_columns.append(distinct)
            row_values.append(np.bincount(inverse, values.repeat(counts) * other.values[places]))
        return SparseRows(
            values=np.concatenate([np.empty(0), *row_values]),
            columns=np.concatenate([np.empty(0, np.int32), *row_columns]),
            offsets=row_offsets(lengths(row_columns)),
            width=other.width,
        )

    def dense(self) -> Array:
        matrix = np.zeros((len(self), self.width))
        matrix[row_indices(np.diff(self.offsets)), self.columns] = self.values
        return matrix
