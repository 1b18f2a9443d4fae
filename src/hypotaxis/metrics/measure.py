"""How a measure is declared. It is a function of counts, and counts add up over segments.

So the value of a segment, of a whole text and of a bootstrap sample all come from sums of the same counts.
"""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple, Protocol

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.records import MeasureValues

Counts = dict[str, Array]  # for each count's name, an integer for each segment
Values = MeasureValues
DEFAULT_DIGITS = 3


class Requirement(NamedTuple):
    """An option of `analyze` without which a measure or a flag is not computed."""

    signature_key: str  # which the signature of a result has if the option was given
    option: str


REFERENCE = Requirement("scores", "--reference")
GLOSSARY = Requirement("glossary", "--glossary")


class PooledMeasure(Protocol):
    """Anything that is a function of summed counts: a ratio, a score of sacreBLEU's, or an established index."""

    @property
    def key(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def meaning(self) -> str: ...

    @property
    def counts(self) -> tuple[str, ...]:
        """The names of the counts that it needs."""

    def value(self, counts: Mapping[str, int]) -> float | None:
        """Returns the value for one set of counts, or None where it is undefined."""

    def of(self, rows: Array) -> Array:
        """Returns the value for each row of [rows, counts], or NaN where it is undefined."""


@dataclass(frozen=True)
class Declaration:
    """What tables, pages and significance tests need to know about a measure."""

    key: str  # in records and in conditions
    title: str  # of its row in a table
    meaning: str
    _: KW_ONLY
    digits: int = DEFAULT_DIGITS  # shown after the decimal point
    tested: bool = True  # whether translations are compared on it
    of_length: bool = False  # if so, a comparison on it is not repeated at equal sentence length
    detail_of: str = ""  # the title of a measure that it breaks down; overviews leave details out
    needs: Requirement | None = None

    @property
    def full_title(self) -> str:
        """The title away from a table, where a detail is not indented under the measure that it breaks down."""
        return f"{self.detail_of} {self.title.strip()}" if self.detail_of else self.title


@dataclass(frozen=True)
class Measure(Declaration):
    """The ratio of two counts. It is undefined where the denominator is 0."""

    numerator: str
    denominator: str

    @property
    def counts(self) -> tuple[str, ...]:
        return self.numerator, self.denominator

    def value(self, counts: Mapping[str, int]) -> float | None:
        denominator = counts[self.denominator]
        return counts[self.numerator] / denominator if denominator else None

    def of(self, rows: Array) -> Array:
        return rows[:, 0] / np.where(rows[:, 1] == 0, np.nan, rows[:, 1])


def measure_values(measures: Iterable[PooledMeasure], counts: Mapping[str, int]) -> MeasureValues:
    """Returns each measure's value for one set of counts."""
    return {measure.key: measure.value(counts) for measure in measures}


def by_segment(counts: Counts) -> list[dict[str, int]]:
    """Turns columns of counts into rows: {"words": array([3, 5])} gives [{"words": 3}, {"words": 5}]."""
    columns = [column.tolist() for column in counts.values()]
    return [dict(zip(counts, row, strict=True)) for row in zip(*columns, strict=True)]
