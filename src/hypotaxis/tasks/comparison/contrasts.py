"""Turns the groups' sums into their values, and into corrected tests of their differences."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.records import RESULT_FORMAT
from hypotaxis.results.comparisons import COVARIATE
from hypotaxis.results.statistics import MIN_UNITS, NEGLIGIBLE, holm
from hypotaxis.results.summary import Significance
from hypotaxis.tasks.comparison.group import Group, Sums, Unit
from hypotaxis.tasks.comparison.key_items import key_items
from hypotaxis.tasks.comparison.measures import GroupMeasure, measures_for
from hypotaxis.tasks.comparison.notes import MAX_PAIRED_GROUPS, REST, notes_on
from hypotaxis.tasks.comparison.statistics import Estimate, contrast, contrast_at_equal, estimate, standard_deviation
from hypotaxis.tasks.comparison.summary import GroupComparison, GroupContrast, GroupSummary, MeasureDescription

QUARTILES = 25, 75


@dataclass(frozen=True)
class Sample:
    """The counts of some units, and the measures that they have."""

    name: str
    measures: Mapping[str, GroupMeasure]
    columns: Mapping[str, int]
    units: Array  # their numbers
    rows: Array  # [units, columns]

    def counts(self, key: str) -> Array:
        return self.rows[:, [self.columns[name] for name in self.measures[key].counts]]

    def value(self, key: str) -> float | None:
        (value,) = self.measures[key].of(self.counts(key).sum(0, keepdims=True))
        return float(value) if np.isfinite(value) else None

    def unit_values(self, key: str) -> Array:
        return self.measures[key].of(self.counts(key))

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """Those of the measures that enough units have."""
        estimates = {key: estimate(measure.of, self.counts(key), self.units) for key, measure in self.measures.items()}
        return {key: pooled for key, pooled in estimates.items() if pooled}


class Design:
    """The measures of a comparison, and the samples that it tests. `indices`, if any, are the only ones to be kept."""

    def __init__(self, groups: Sequence[Group], indices: Collection[str] = ()) -> None:
        self.groups = groups
        totals: Sums = Counter()
        for group in groups:
            for sums in group.documents.values():
                totals.update(sums)
        side_keys = dict.fromkeys(key for group in groups for key in group.side_keys)
        change_keys = dict.fromkeys(key for group in groups for key in group.change_keys)
        self._stored_keys = {*side_keys, *change_keys}
        self.measures: list[GroupMeasure] = []
        self.lone_indices: list[str] = []  # which only one group has
        for measure in measures_for(side_keys, change_keys, totals):
            is_index = measure.section == "indices"
            if is_index and indices and measure.key not in indices:
                continue
            if sum(self._has(group, measure) for group in groups) > 1:
                self.measures.append(measure)
            elif is_index:
                self.lone_indices.append(measure.key)
        names = dict.fromkeys(name for measure in self.measures for name in measure.counts)
        self._columns = {name: column for column, name in enumerate(names)}
        self._unit_numbers: dict[Unit, int] = {}
        self.samples = [self._sample(group, group.units) for group in groups]

    def _has(self, group: Group, measure: GroupMeasure) -> bool:
        if measure.section == "outcomes":
            return bool(group.change_keys)
        if measure.section == "difficulty":
            return set(group.sides) == {"source"}
        return measure.key not in self._stored_keys or measure.key in (*group.side_keys, *group.change_keys)

    def _sample(self, group: Group, units: Mapping[Unit, Sums]) -> Sample:
        numbers = [self._unit_numbers.setdefault(key, len(self._unit_numbers)) for key in units]
        rows = np.array([[sums.get(name, 0) for name in self._columns] for sums in units.values()], float)
        measures = {measure.key: measure for measure in self.measures if self._has(group, measure)}
        return Sample(group.name, measures, self._columns, np.array(numbers), rows)

    @cached_property
    def by_document(self) -> list[Sample]:
        """Each group with a row for each of its documents, however few."""
        return [self._sample(group, group.documents) for group in self.groups]

    def _rest(self, position: int) -> Sample:
        """Pools all groups but one, by document if they have enough."""
        others = [*self.by_document[:position], *self.by_document[position + 1 :]]
        if len({unit for other in others for unit in other.units.tolist()}) < MIN_UNITS:
            others = [*self.samples[:position], *self.samples[position + 1 :]]
        units, places = np.unique(np.concatenate([other.units for other in others]), return_inverse=True)
        rows = np.zeros((len(units), len(self._columns)))
        np.add.at(rows, places, np.concatenate([other.rows for other in others]))
        shared_keys = set.intersection(*(set(other.measures) for other in others))
        measures = {measure.key: measure for measure in self.measures if measure.key in shared_keys}
        return Sample(REST, measures, self._columns, units, rows)

    def pairs(self) -> Iterator[tuple[Sample, Sample]]:
        if len(self.samples) <= MAX_PAIRED_GROUPS:
            yield from combinations(self.samples, 2)
        else:
            yield from ((sample, self._rest(position)) for position, sample in enumerate(self.samples))


def _at_equal_length(a: Sample, b: Sample, key: str) -> Significance | None:
    if a.measures[key].declaration.of_length or COVARIATE not in a.estimates or COVARIATE not in b.estimates:
        return None
    test = contrast_at_equal(a.estimates[key], b.estimates[key], a.estimates[COVARIATE], b.estimates[COVARIATE])
    return Significance(difference=test.difference, p=test.p, adjusted_p=test.p) if test else None


def _uncorrected_contrasts(a: Sample, b: Sample) -> Iterator[GroupContrast]:
    for key in a.estimates:
        if key not in b.estimates or not a.measures[key].declaration.tested:
            continue
        test = contrast(a.estimates[key], b.estimates[key])
        deviation = standard_deviation(a.estimates[key], b.estimates[key])
        varies = deviation > NEGLIGIBLE
        yield GroupContrast(
            measure=key,
            a=a.name,
            b=b.name,
            difference=test.difference,
            interval=test.interval,
            effect=test.difference / deviation if varies else None,
            effect_interval=[end / deviation for end in test.interval] if varies else None,
            p=test.p,
            adjusted_p=test.p,
            at_equal_length=_at_equal_length(a, b, key),
        )


def _correct(tests: Sequence[Significance]) -> None:
    for test, adjusted_p in zip(tests, holm([test["p"] for test in tests]), strict=True):
        test["adjusted_p"] = adjusted_p


def _quartiles(sample: Sample, key: str) -> list[float] | None:
    """Units are weighted as in the pooled value."""
    values = sample.unit_values(key)
    weights = sample.counts(key)[:, -1]
    defined = np.isfinite(values) & (weights > 0)
    if defined.sum() < MIN_UNITS:
        return None
    return np.percentile(values[defined], QUARTILES, weights=weights[defined], method="inverted_cdf").tolist()


def _summarise(group: Group, sample: Sample) -> GroupSummary:
    ((side, _),) = group.sides.most_common(1)
    values = {key: sample.value(key) for key in sample.measures}
    defined_keys = [key for key, value in values.items() if value is not None]
    return GroupSummary(
        name=group.name,
        side=side,
        language=group.language,
        signatures=list(group.signatures),
        documents=len(group.documents),
        segments=group.segments,
        sentences=sum(sums["sentences"] for sums in group.documents.values()),
        words=sum(sums["words"] for sums in group.documents.values()),
        unit="documents" if group.has_enough_documents else "blocks" if group.block_size > 1 else "segments",
        units=len(sample.units),
        measures=values,
        intervals={key: sample.estimates[key].interval if key in sample.estimates else None for key in defined_keys},
        quartiles={key: _quartiles(sample, key) for key in defined_keys},
    )


def _describe(measure: GroupMeasure) -> MeasureDescription:
    declaration = measure.declaration
    return MeasureDescription(
        title=declaration.title, meaning=declaration.meaning, section=measure.section, digits=declaration.digits
    )


def compare_groups(design: Design, notes: Sequence[str] = ()) -> GroupComparison:
    """All contrasts are one family for Holm's correction, and those at equal length are another."""
    contrasts = [test for a, b in design.pairs() for test in _uncorrected_contrasts(a, b)]
    _correct(contrasts)
    _correct([test["at_equal_length"] for test in contrasts if test["at_equal_length"]])
    summaries = [_summarise(group, sample) for group, sample in zip(design.groups, design.samples, strict=True)]
    return GroupComparison(
        format=RESULT_FORMAT,
        groups=summaries,
        measures={measure.key: _describe(measure) for measure in design.measures},
        comparisons=contrasts,
        key_items=key_items(design.groups),
        notes=[*notes, *notes_on(design.groups, summaries, design.lone_indices)],
    )
