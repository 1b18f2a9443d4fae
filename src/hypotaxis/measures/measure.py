"""A measure is the ratio of two counts, and counts add up over segments."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from hypotaxis.text.arrays import Array

Counts = dict[str, Array]  # a value for each segment
Values = dict[str, float | None]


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


def values(measures: Iterable[Measure], counts: Mapping[str, int]) -> Values:
    return {measure.key: measure.value(counts) for measure in measures}


def by_segment(counts: Counts) -> list[dict[str, int]]:
    return [dict(zip(counts, row, strict=True)) for row in zip(*(c.tolist() for c in counts.values()), strict=True)]
