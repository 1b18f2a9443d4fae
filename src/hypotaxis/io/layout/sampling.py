"""Samples from all of a file, in one pass and in bounded memory."""

from collections.abc import Iterable
from random import Random
from typing import Generic, TypeVar

from hypotaxis.io.reader import SAMPLE_ROWS

T = TypeVar("T")


class EvenSample(Generic[T]):
    """Keeps up to `size` items, spread over all that are added, and in their order.

    The gaps vary, since a fixed one could hit only every second line. They are the same in every run.
    """

    def __init__(self, size: int = SAMPLE_ROWS) -> None:
        self.items: list[T] = []
        self.count = 0  # of all that were added
        self._size = size
        self._random = Random(0)
        self._stride = 1
        self._next = 0  # the position of the next item to keep

    def add(self, item: T) -> None:
        if self.count == self._next:
            self.items.append(item)
            if len(self.items) > self._size:
                self.items = self._thinned()
                self._stride *= 2
            self._next += self._random.randint(1, 2 * self._stride - 1)
        self.count += 1

    def _thinned(self) -> list[T]:
        """Keeps one of each two neighbours."""
        return [self._random.choice(self.items[index : index + 2]) for index in range(0, len(self.items), 2)]


def even_sample(items: Iterable[T], size: int = SAMPLE_ROWS) -> list[T]:
    sample: EvenSample[T] = EvenSample(size)
    for item in items:
        sample.add(item)
    return sample.items
