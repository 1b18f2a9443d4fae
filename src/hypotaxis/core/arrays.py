"""Ragged rows as flat arrays: all rows' values end to end, with each row's length."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from math import ceil
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
T = TypeVar("T")
_MIN_NORM = 1e-9  # so that a vector of zeros stays one


def row_offsets(counts: Array) -> Array:
    """Returns where each row starts, and then where the last one ends: [2, 3] gives [0, 2, 5]."""
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)


def row_indices(counts: Array) -> Array:
    """Returns the row of each value: [2, 3] gives [0, 0, 1, 1, 1]."""
    return np.repeat(np.arange(len(counts)), counts)


def ragged_ranges(starts: Array, counts: Array) -> Array:
    """Returns a range for each row, end to end: starts [7, 20] and counts [2, 3] give [7, 8, 20, 21, 22]."""
    return np.repeat(starts - row_offsets(counts)[:-1], counts) + np.arange(np.sum(counts))


def padded_batches(counts: Array, limit: int, step: int) -> Iterator[tuple[Array, Array]]:
    """Yields the positions [rows, length] of rows, about `limit` values at a time, and a mask that is False at padding.

    Each row is padded to the next multiple of `step`, with position 0.
    """
    starts = row_offsets(counts)[:-1]
    padded_counts = -(-counts // step) * step
    for length in sorted(set(padded_counts.tolist())):
        rows = np.flatnonzero(padded_counts == length)
        mask = np.arange(length) < counts[rows, None]
        positions = (starts[rows, None] + np.arange(length)) * mask
        batch_rows = ceil(len(rows) / max(ceil(mask.size / limit), 1))
        for start in range(0, len(rows), batch_rows):
            yield positions[start : start + batch_rows], mask[start : start + batch_rows]


def batches_by_length(counts: Array, limit: int) -> Iterator[Array]:
    """Yields the positions [rows, length] of rows that are equally long, about `limit` values at a time."""
    return (positions for positions, _ in padded_batches(counts, limit, 1))


def lengths(rows: Iterable[Any]) -> Array:
    return np.fromiter(map(len, rows), np.int64)


def string_array(values: Iterable[str]) -> Array:
    return np.fromiter(values, object)


def is_in(values: Array, vocabulary: frozenset[str]) -> Array:
    """Is like `np.isin`, but quick on arrays of Python's strings."""
    return np.fromiter(map(vocabulary.__contains__, values), bool)


def slices(text: str, starts: Array, ends: Array) -> Iterator[str]:
    """Yields `text[start:end]` for each start and end, without a loop in Python."""
    return map(text.__getitem__, map(slice, starts.tolist(), ends.tolist()))


def l2_normalize(vectors: Array) -> Array:
    norms = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return vectors / np.maximum(norms, _MIN_NORM)[..., None]


def sigmoid(logits: Array) -> Array:
    """Is SciPy's `expit`, without the time that SciPy takes to load. Written with tanh, it cannot overflow."""
    return (1 + np.tanh(logits / 2)) / 2


def chunks(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Yields consecutive items, in lists that close once their sizes reach the limit."""
    chunk: list[T] = []
    total = 0
    for item in items:
        chunk.append(item)
        total += size(item)
        if total >= limit:
            yield chunk
            chunk = []
            total = 0
    if chunk:
        yield chunk


def fork(items: Iterable[T]) -> tuple[Iterator[T], Iterator[T]]:
    """Is like `itertools.tee`, which keeps dozens of items after both readers have had them; ours may be books."""
    source = iter(items)

    def read(backlog: deque[T], other_backlog: deque[T]) -> Iterator[T]:
        while True:
            if not backlog:
                try:
                    backlog.append(next(source))
                except StopIteration:
                    return
                other_backlog.append(backlog[0])
            yield backlog.popleft()

    first: deque[T] = deque()
    second: deque[T] = deque()
    return read(first, second), read(second, first)
