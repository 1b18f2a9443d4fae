"""One text through a batch of segments, with what several measures need of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TypeVar

from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.metrics.familiarity import Familiarity, Ngrams
from hypotaxis.metrics.indicators.complexity import count_complexity
from hypotaxis.metrics.measure import Counts

T = TypeVar("T")


@dataclass(frozen=True)
class Column:
    """The source or one translation through a batch: a parsed side for each segment."""

    name: str
    sides: Sequence[Side]
    _familiarities: dict[Ngrams, Familiarity] = field(default_factory=dict)

    @cached_property
    def words(self) -> Words:
        return Words.of(self.sides)

    @cached_property
    def complexity(self) -> Counts:
        return count_complexity(self.words)

    def familiarity(self, ngrams: Ngrams) -> Familiarity:
        if ngrams not in self._familiarities:
            self._familiarities[ngrams] = ngrams.familiarity(self.words)
        return self._familiarities[ngrams]

    def group_by_side(self, by_sentence: Iterable[T]) -> list[list[T]]:
        """Takes something for each sentence of the column, and returns a list for each side."""
        remaining = iter(by_sentence)
        return [list(islice(remaining, len(side.sentences))) for side in self.sides]
