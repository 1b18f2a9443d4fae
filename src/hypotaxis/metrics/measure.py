"""A measure is the ratio of two counts, and counts add up over segments."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hypotaxis.core.arrays import Array

Counts = dict[str, Array]  # a value for each segment
Values = dict[str, float | None]


class PooledMeasure(Protocol):
    """Anything that is a function of summed counts."""

    @property
    def key(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def meaning(self) -> str: ...
    @property
    def counts(self) -> tuple[str, ...]: ...
    def value(self, counts: Mapping[str, int]) -> float | None: ...
    def of(self, rows: Array) -> Array: ...


@dataclass(frozen=True)
class Measure:
    key: str
    title: str
    meaning: str
    numerator: str
    denominator: str

    def value(self, counts: Mapping[str, int]) -> float | None:
        """None where it is undefined."""
        return counts[self.numerator] / counts[self.denominator] if counts[self.denominator] else None

    @property
    def counts(self) -> tuple[str, ...]:
        return self.numerator, self.denominator

    def of(self, rows: Array) -> Array:
        """The value of each row of `counts`, or NaN."""
        return rows[:, 0] / np.where(rows[:, 1] == 0, np.nan, rows[:, 1])


def measure_values(measures: Iterable[PooledMeasure], counts: Mapping[str, int]) -> Values:
    return {measure.key: measure.value(counts) for measure in measures}


def by_segment(counts: Counts) -> list[dict[str, int]]:
    return [dict(zip(counts, row, strict=True)) for row in zip(*(c.tolist() for c in counts.values()), strict=True)]
