"""Draws an estimator's batches from several campaigns of ratings."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Generic, TypeVar

BatchT = TypeVar("BatchT")


class CampaignMixture(Generic[BatchT]):
    """Each campaign gets its share of the batches. Its stream must not end, and a step takes `passes` batches."""

    def __init__(
        self, streams: Sequence[Iterator[BatchT]], shares: Sequence[float], passes: int, random: Random
    ) -> None:
        self._streams = streams
        self._shares = shares
        self._passes = passes
        self._random = random

    def next_batch(self) -> tuple[BatchT, int]:
        """Returns a batch, and the index of its campaign."""
        [campaign] = self._random.choices(range(len(self._streams)), self._shares)
        return next(self._streams[campaign]), campaign

    def skip_steps(self, steps: int) -> None:
        for _ in range(steps * self._passes):
            self.next_batch()
