"""Each text's intervals, and each two translations compared on each measure."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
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
    paired_test,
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


def _unit_differences(a: ResampledSide, b: ResampledSide, key: str) -> Array | None:
    """Returns a less b in each unit, or None if either lacks the measure."""
    if key not in a.keys or key not in b.keys:
        return None
    differences = a.pseudo_values(key) - b.pseudo_values(key)
    return None if np.isnan(differences).any() else differences


def _compare_pair(a: ResampledSide, b: ResampledSide, block_size: int) -> Iterator[_RawComparison]:
    length_differences = _unit_differences(a, b, COVARIATE)
    for key in a.keys:
        declaration = declaration_of(key)
        differences = _unit_differences(a, b, key) if declaration.tested else None
        if differences is None:
            continue
        test = paired_test(differences)
        test_at_equal_length = None
        if length_differences is not None and not declaration.of_length:
            test_at_equal_length = paired_test(differences, length_differences)
        # A block's mean varies less than a segment's value.
        segment_spread = float((a.block_values(key) - b.block_values(key)).std(ddof=1)) * block_size**0.5
        yield _RawComparison(
            measure=key,
            a=a.name,
            b=b.name,
            interval=interval(a.samples(key) - b.samples(key)),
            effect=test.difference / segment_spread if segment_spread > NEGLIGIBLE else None,
            test=test,
            test_at_equal_length=test_at_equal_length,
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
    raw_comparisons = [raw for a, b in combinations(translations, 2) for raw in _compare_pair(a, b, block_size)]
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
