"""Each text's intervals, and each two translations compared on each measure."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.metrics.catalogue import declaration_of, measure_of
from hypotaxis.results.statistics import (
    MIN_UNITS,
    NEGLIGIBLE,
    PairedTest,
    bootstrap_sums,
    holm,
    interval,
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
        return {key: interval(self.samples(key)) for key in self.keys}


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


class _RawComparison(NamedTuple):
    """A comparison before the correction, which needs all the others."""

    measure: str
    a: str
    b: str
    interval: Interval | None
    effect: float | None
    test: PairedTest
    test_at_equal_length: PairedTest | None


def _has_shares(side: ResampledSide, key: str) -> bool:
    return key in side.keys and not np.isnan(side.pseudo_values(key)).any()


class _MeasureTable:
    """One measure's values for all the translations that have it, a row each, so that many are compared at once."""

    def __init__(self, key: str, translations: Sequence[ResampledSide]) -> None:
        self._key = key
        self._sides = [side for side in translations if _has_shares(side, key)]
        self._shares = np.array([side.pseudo_values(key) for side in self._sides])
        self._block_shares = np.array([side.block_values(key) for side in self._sides])
        self._samples = np.array([side.samples(key) for side in self._sides])
        is_controlled = not declaration_of(key).of_length
        self._has_length = np.array([is_controlled and _has_shares(side, COVARIATE) for side in self._sides])
        self._lengths = np.zeros_like(self._shares)
        for row in np.flatnonzero(self._has_length):
            self._lengths[row] = self._sides[row].pseudo_values(COVARIATE)

    def comparisons(self, block_size: int) -> Iterator[_RawComparison]:
        for row, a in enumerate(self._sides[:-1]):
            later = slice(row + 1, None)
            differences = self._shares[row] - self._shares[later]
            # A block's mean varies less than a segment's value.
            segment_spreads = (self._block_shares[row] - self._block_shares[later]).std(1, ddof=1) * block_size**0.5
            rows = zip(
                self._sides[later],
                intervals(self._samples[row] - self._samples[later]),
                segment_spreads.tolist(),
                paired_tests(differences),
                paired_tests(differences, self._lengths[row] - self._lengths[later]),
                (self._has_length[row] & self._has_length[later]).tolist(),
                strict=True,
            )
            for b, ends, spread, test, controlled, is_controlled in rows:
                effect = test.difference / spread if spread > NEGLIGIBLE else None
                yield _RawComparison(
                    self._key, a.name, b.name, ends, effect, test, controlled if is_controlled else None
                )


def _correct(tests: Sequence[PairedTest | None]) -> list[Significance | None]:
    """Applies Holm's correction to those tests that were made."""
    adjusted = iter(holm([test.p for test in tests if test]))
    return [
        Significance(difference=test.difference, p=test.p, adjusted_p=next(adjusted)) if test else None
        for test in tests
    ]


def compare(translations: Sequence[ResampledSide], block_size: int) -> list[Comparison]:
    """Tests each two translations on each measure that both have. A block holds `block_size` segments."""
    if not all(translation.has_enough_units for translation in translations):
        return []
    keys = [
        key for key in dict.fromkeys(key for side in translations for key in side.keys) if declaration_of(key).tested
    ]
    tables = (_MeasureTable(key, translations) for key in keys if len(translations) > 1)
    raw_comparisons = [raw for table in tables for raw in table.comparisons(block_size)]
    positions = {side.name: position for position, side in enumerate(translations)}
    raw_comparisons.sort(key=lambda raw: (positions[raw.a], positions[raw.b]))
    adjusted_p_values = holm([raw.test.p for raw in raw_comparisons])
    tests_at_equal_length = _correct([raw.test_at_equal_length for raw in raw_comparisons])
    return [
        Comparison(
            measure=raw.measure,
            a=raw.a,
            b=raw.b,
            difference=raw.test.difference,
            interval=raw.interval,
            effect=raw.effect,
            p=raw.test.p,
            at_equal_length=at_equal_length,
            adjusted_p=adjusted_p,
        )
        for raw, adjusted_p, at_equal_length in zip(
            raw_comparisons, adjusted_p_values, tests_at_equal_length, strict=True
        )
    ]


def significant_comparisons(summary: Summary) -> list[Comparison]:
    """Returns the comparisons that hold after correction, the largest effects first."""
    significant = [comparison for comparison in summary["comparisons"] if comparison["adjusted_p"] < LEVEL]
    return sorted(significant, key=lambda comparison: -abs(comparison["effect"] or CONSTANT_EFFECT))
