"""How indices are declared.

A family is a list of indices and a function that counts what they need. To add an index, declare it in its family's
list with `ratio`, `mean`, `deviation` or `Formula`, and have that function return its counts.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.core.tree_queries import Trees
from hypotaxis.metrics.measure import Counts, Measure, PooledMeasure

FIXED_POINT_SCALE = 10_000  # counts are integers, so a real value is summed in these parts of 1


@dataclass(frozen=True)
class Family:
    """Indices that are counted together."""

    name: str  # as `--measures` takes it
    title: str
    note: str  # for docs/indices.md
    language: Language | None  # if there is one, only the sentences in it are counted
    indices: Sequence[PooledMeasure]
    count: Callable[[Trees], Counts] | None  # None for a family that compares two sides
    needs_context: bool = False  # whether a segment's counts depend on the segments before it


@dataclass(frozen=True)
class Formula:
    """An index that is any function of counts."""

    key: str
    title: str
    meaning: str
    counts: tuple[str, ...]
    function: Callable[..., Array | float]  # takes the counts in order, as numbers or as arrays
    divisors: int = 1  # the index is undefined where one of so many last counts is 0

    def value(self, counts: Mapping[str, int]) -> float | None:
        arguments = [counts[name] for name in self.counts]
        if not all(arguments[-self.divisors :]):
            return None
        return float(self.function(*arguments))

    def of(self, rows: Array) -> Array:
        defined = rows[:, -self.divisors :].all(axis=1, keepdims=True)
        return np.asarray(self.function(*np.where(defined, rows, np.nan).T))


def ratio(key: str, meaning: str, numerator: str, denominator: str, title: str = "") -> Measure:
    """Declares the ratio of two counts."""
    return Measure(key, title or key, meaning, numerator, denominator)


def mean(key: str, meaning: str, title: str = "") -> Formula:
    """Declares the mean of the values that `count_word_values` or `count_segment_values` gets under this key."""
    return Formula(key, title or key, meaning, (f"{key}_sum", f"{key}_n"), _fixed_point_mean)


def deviation(key: str, meaning: str, total: str, size: str) -> Formula:
    """Declares a population's standard deviation, from the counts `total`, `{total}_squares` and `size`."""
    return Formula(key, key, meaning, (f"{total}_squares", total, size), _standard_deviation)


def _fixed_point_mean(total: Array, size: Array) -> Array:
    return total / FIXED_POINT_SCALE / size


def _standard_deviation(squares: Array, total: Array, size: Array) -> Array:
    variance = squares / size - (total / size) ** 2
    return abs(variance) ** 0.5  # rounding can leave a variance of 0 just below it


def count_word_values(key: str, trees: Trees, values: Array, words: Array | slice = slice(None)) -> Counts:
    """Returns the counts of a `mean`, from values that belong to these words, or to all. NaN is left out."""
    defined = ~np.isnan(values)
    return {
        f"{key}_sum": trees.words.total(_fixed_point(values, defined), words),
        f"{key}_n": trees.words.total(defined, words),
    }


def count_segment_values(key: str, values: Array, defined: Array) -> Counts:
    """Returns the counts of a `mean`, from a value for each segment and a mask of those that count."""
    return {f"{key}_sum": _fixed_point(values, defined).astype(np.int64), f"{key}_n": defined.astype(np.int64)}


def _fixed_point(values: Array, defined: Array) -> Array:
    return np.where(defined, values * FIXED_POINT_SCALE, 0).round()


def needed_counts(indices: Iterable[PooledMeasure]) -> list[str]:
    """Returns the names of the counts that these indices need, each once."""
    return list(dict.fromkeys(name for index in indices for name in index.counts))
