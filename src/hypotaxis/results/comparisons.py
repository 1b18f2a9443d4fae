"""Each text's intervals, and each two translations compared on each measure."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations
from math import nan

import numpy as np

from hypotaxis.core.arrays import Array, string_array
from hypotaxis.metrics.catalogue import declaration_of, measure_of
from hypotaxis.results.statistics import (
    MIN_UNITS,
    NEGLIGIBLE,
    bootstrap_sums,
    holm,
    intervals,
    paired_tests,
    pseudo_values,
)
from hypotaxis.results.summary import (
    Comparison,
    Interval,
    Intervals,
    MeasuredSide,
    Significance,
    Summary,
    keys_of,
    value_of,
)

LEVEL = 0.05  # of significance
COVARIATE = "sentence_length"  # the measure that a test at equal length holds constant
PAIRS_AT_ONCE = 256  # of translations, whose differences in all samples still fit in the CPU's cache
CONSTANT_EFFECT = 9  # a difference that never varies has no effect size, and is ranked as a very large one


class ResampledSide:
    """One text's counts by unit and by bootstrap sample, from which its uncertainty follows."""

    def __init__(
        self, side: MeasuredSide, columns: Mapping[str, int], units: Array, sample_sums: Array, blocks: Array
    ) -> None:
        self.name: str = side["name"]
        self.keys = [key for key in keys_of(side) if value_of(side, key) is not None]
        self.has_enough_units = len(units) >= MIN_UNITS
        self._columns = columns
        self._units = units
        self._blocks = blocks
        self._sample_sums = sample_sums
        self._samples: dict[str, Array] = {}
        self._pseudo_values: dict[str, Array] = {}
        self._block_values: dict[str, Array] = {}

    def _columns_of(self, key: str) -> list[int]:
        return [self._columns[name] for name in measure_of(key).counts]

    def samples(self, key: str) -> Array:
        """Returns a measure's value in each bootstrap sample."""
        if key not in self._samples:
            self._samples[key] = measure_of(key).of(self._sample_sums[:, self._columns_of(key)])
        return self._samples[key]

    def pseudo_values(self, key: str) -> Array:
        """Returns each unit's share in a measure's pooled value."""
        if key not in self._pseudo_values:
            self._pseudo_values[key] = pseudo_values(measure_of(key), self._units[:, self._columns_of(key)])
        return self._pseudo_values[key]

    def block_values(self, key: str) -> Array:
        """Returns the same for the segments or their blocks, which an effect size goes by."""
        if self._blocks is self._units:
            return self.pseudo_values(key)
        if key not in self._block_values:
            self._block_values[key] = pseudo_values(measure_of(key), self._blocks[:, self._columns_of(key)])
        return self._block_values[key]

    def intervals(self) -> Intervals:
        if not self.has_enough_units:
            return dict.fromkeys(self.keys)
        samples = np.reshape([self.samples(key) for key in self.keys], (len(self.keys), len(self._sample_sums)))
        return dict(zip(self.keys, intervals(samples), strict=True))


def resample(
    sides: Sequence[MeasuredSide], columns: Sequence[Mapping[str, int]], blocks: Array, documents: Array | None = None
) -> list[ResampledSide]:
    """Draws the same samples for all sides: of the documents if there are any, and else of the segments' blocks.

    `columns` says where each side's counts stand in a row.
    """
    units = blocks if documents is None else documents
    sample_sums = bootstrap_sums(units)
    return [
        ResampledSide(side, side_columns, units, sample_sums, blocks)
        for side, side_columns in zip(sides, columns, strict=True)
    ]


def _has_shares(side: ResampledSide, key: str) -> bool:
    return key in side.keys and not np.isnan(side.pseudo_values(key)).any()


class _MeasureTable:
    """One measure's values for all the translations that have it, a row each, so that many are compared at once."""

    def __init__(self, key: str, translations: Sequence[ResampledSide]) -> None:
        self._key = key
        self._sides = [side for side in translations if _has_shares(side, key)]
        self._names = string_array(side.name for side in self._sides)
        self._shares = np.array([side.pseudo_values(key) for side in self._sides])
        self._block_shares = np.array([side.block_values(key) for side in self._sides])
        self._samples = np.array([side.samples(key) for side in self._sides])
        # On a few lines, many translations have the same counts, and so the same intervals with any other.
        first_rows: dict[bytes, int] = {}
        self._first_alike = np.array(
            [first_rows.setdefault(samples.tobytes(), row) for row, samples in enumerate(self._samples)], np.int64
        )
        self._known_intervals: dict[tuple[int, int], Interval | None] = {}
        is_controlled = not declaration_of(key).of_length
        self._has_length = np.array([is_controlled and _has_shares(side, COVARIATE) for side in self._sides])
        self._lengths = np.zeros_like(self._shares)
        for row in np.flatnonzero(self._has_length):
            self._lengths[row] = self._sides[row].pseudo_values(COVARIATE)

    def comparisons(self, block_size: int) -> Iterator[Comparison]:
        """Yields them before the correction, which needs all the others, and so with NaN for `adjusted_p`."""
        firsts, seconds = np.triu_indices(len(self._sides), 1)
        for start in range(0, len(firsts), PAIRS_AT_ONCE):
            pairs = slice(start, start + PAIRS_AT_ONCE)
            yield from self._compare(firsts[pairs], seconds[pairs], block_size)

    def _intervals(self, firsts: Array, seconds: Array) -> list[Interval | None]:
        pairs = list(zip(self._first_alike[firsts].tolist(), self._first_alike[seconds].tolist(), strict=True))
        if new_pairs := list(set(pairs).difference(self._known_intervals)):
            minuends, subtrahends = np.transpose(new_pairs)
            new_intervals = intervals(self._samples[minuends] - self._samples[subtrahends])
            self._known_intervals.update(zip(new_pairs, new_intervals, strict=True))
        return [ends and ends.copy() for ends in map(self._known_intervals.__getitem__, pairs)]

    def _compare(self, firsts: Array, seconds: Array, block_size: int) -> Iterator[Comparison]:
        differences = self._shares[firsts] - self._shares[seconds]
        # A block's mean varies less than a segment's value.
        segment_spreads = (self._block_shares[firsts] - self._block_shares[seconds]).std(1, ddof=1) * block_size**0.5
        rows = zip(
            self._names[firsts].tolist(),
            self._names[seconds].tolist(),
            self._intervals(firsts, seconds),
            segment_spreads.tolist(),
            paired_tests(differences),
            paired_tests(differences, self._lengths[firsts] - self._lengths[seconds]),
            (self._has_length[firsts] & self._has_length[seconds]).tolist(),
            strict=True,
        )
        for a, b, ends, spread, (difference, p), (controlled, controlled_p), is_controlled in rows:
            yield {
                "measure": self._key,
                "a": a,
                "b": b,
                "difference": difference,
                "interval": ends,
                "effect": difference / spread if spread > NEGLIGIBLE else None,
                "p": p,
                "at_equal_length": (
                    {"difference": controlled, "p": controlled_p, "adjusted_p": nan} if is_controlled else None
                ),
                "adjusted_p": nan,
            }


def _correct(tests: Sequence[Comparison | Significance]) -> None:
    """Sets each test's `adjusted_p`, by Holm's correction."""
    for test, adjusted_p in zip(tests, holm([test["p"] for test in tests]), strict=True):
        test["adjusted_p"] = adjusted_p


def compare(translations: Sequence[ResampledSide], block_size: int) -> list[Comparison]:
    """Tests each two translations on each measure that both have. A block holds `block_size` segments."""
    if len(translations) < 2 or not all(translation.has_enough_units for translation in translations):
        return []
    keys = [
        key for key in dict.fromkeys(key for side in translations for key in side.keys) if declaration_of(key).tested
    ]
    by_pair: dict[tuple[str, str], list[Comparison]] = {(a.name, b.name): [] for a, b in combinations(translations, 2)}
    for key in keys:
        for comparison in _MeasureTable(key, translations).comparisons(block_size):
            by_pair[comparison["a"], comparison["b"]].append(comparison)
    comparisons = list(chain.from_iterable(by_pair.values()))
    _correct(comparisons)
    _correct([test for comparison in comparisons if (test := comparison["at_equal_length"])])
    return comparisons


def vanishes_at_equal_length(comparison: Comparison) -> bool:
    """Whether a difference was tested at equal length too, and there lost its significance or its sign."""
    controlled = comparison["at_equal_length"]
    if not controlled:
        return False
    return not (controlled["adjusted_p"] < LEVEL and controlled["difference"] * comparison["difference"] > 0)


def significant_comparisons(summary: Summary) -> list[Comparison]:
    """Returns the comparisons that hold after correction, the largest effects first."""
    significant = [comparison for comparison in summary["comparisons"] if comparison["adjusted_p"] < LEVEL]
    return sorted(significant, key=lambda comparison: -abs(comparison["effect"] or CONSTANT_EFFECT))
