"""How indices are declared."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.metrics.indices.tree_queries import Trees
from hypotaxis.metrics.measure import Counts, Measure, PooledMeasure

SCALE = 10_000  # counts are integers, so a real value is summed in these parts of 1


@dataclass(frozen=True)
class Formula:
    """`function` takes the counts in order. It is undefined where one of the last `divisors` of them is 0."""

    key: str
    title: str
    meaning: str
    counts: tuple[str, ...]
    function: Callable[..., Array | float]
    divisors: int = 1

    def value(self, counts: Mapping[str, int]) -> float | None:
        given = [counts[name] for name in self.counts]
        return float(self.function(*given)) if all(given[-self.divisors :]) else None

    def of(self, rows: Array) -> Array:
        return np.asarray(self.function(*np.where(rows[:, -self.divisors :].all(1, keepdims=True), rows, np.nan).T))


def ratio(key: str, meaning: str, numerator: str, denominator: str, title: str = "") -> Measure:
    return Measure(key, title or key, meaning, numerator, denominator)


def mean(key: str, meaning: str, title: str = "") -> Formula:
    """Of the values that `summed` or `each` was given under this key."""
    return Formula(key, title or key, meaning, (f"{key}_sum", f"{key}_n"), lambda total, size: total / SCALE / size)


def deviation(key: str, meaning: str, total: str, size: str) -> Formula:
    """Of a population. Beside the count `total` stands that of its squares."""
    counts = f"{total}_squares", total, size
    return Formula(key, key, meaning, counts, lambda squares, total, n: abs(squares / n - (total / n) ** 2) ** 0.5)


def summed(key: str, trees: Trees, values: Array, words: Array | slice = slice(None)) -> Counts:
    """The values belong to these words, or to all. NaN is left out."""
    known, total = ~np.isnan(values), trees.words.total
    return {f"{key}_sum": total(np.where(known, values * SCALE, 0).round(), words), f"{key}_n": total(known, words)}


def each(key: str, values: Array, known: Array) -> Counts:
    """A value for each segment."""
    return {f"{key}_sum": np.where(known, values * SCALE, 0).round().astype(np.int64), f"{key}_n": 1 * (known > 0)}


@dataclass(frozen=True)
class Family:
    """One with a `language` counts only the sentences in it. One without `count` compares two sides."""

    name: str
    title: str
    note: str
    language: Language | None
    indices: Sequence[PooledMeasure]
    count: Callable[[Trees], Counts] | None


def needed_counts(indices: Iterable[PooledMeasure]) -> list[str]:
    return list(dict.fromkeys(name for index in indices for name in index.counts))
