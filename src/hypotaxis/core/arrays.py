"""Ragged rows as flat arrays: all rows' values end to end, with each row's length."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
T = TypeVar("T")


def row_offsets(counts: Array) -> Array:
    """Where each row starts, and then where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)


def row_indices(counts: Array) -> Array:
    """The row of each value."""
    return np.repeat(np.arange(len(counts)), counts)


def ragged_ranges(starts: Array, counts: Array) -> Array:
    """start, start + 1, ... for each row, end to end."""
    return np.repeat(starts - row_offsets(counts)[:-1], counts) + np.arange(np.sum(counts))


def batches_by_length(counts: Array, limit: int) -> Iterator[Array]:
    """The places of the values of rows that are equally long, a row a row, and about `limit` at a time."""
    starts = row_offsets(counts)[:-1]
    for size in np.unique(counts).tolist():
        rows = starts[counts == size, None] + np.arange(size)
        yield from np.array_split(rows, min(-(-rows.size // limit), len(rows)))


def lengths(rows: Iterable[Any]) -> Array:
    return np.fromiter(map(len, rows), np.int64)


def string_array(values: Iterable[str]) -> Array:
    return np.fromiter(values, object)


def slices(text: str, starts: Array, ends: Array) -> Iterator[str]:
    return map(text.__getitem__, map(slice, starts.tolist(), ends.tolist()))


def l2_normalize(vectors: Array) -> Array:
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i", vectors, vectors)), 1e-9)[..., None]


def chunks(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Consecutive items, in lists that close once their sizes reach the limit."""
    chunk, total = [], 0
    for item in items:
        chunk.append(item)
        total += size(item)
        if total >= limit:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def fork(items: Iterable[T]) -> tuple[Iterator[T], Iterator[T]]:
    """Like `itertools.tee`, which keeps dozens of items after both sides have had them; ours may be whole books."""
    source, queues = iter(items), (deque[T](), deque[T]())

    def side(own: deque[T]) -> Iterator[T]:
        while True:
            for item in () if own else islice(source, 1):
                for queue in queues:
                    queue.append(item)
            if not own:
                return
            yield own.popleft()

    return side(queues[0]), side(queues[1])
