"""Pools segments, in all and by stratum: their counts are added up, and the ratios are taken last."""

import heapq
from collections import Counter
from dataclasses import dataclass, field
from itertools import permutations

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.length_bands import LENGTH_BANDS
from hypotaxis.core.records import RESULT_FORMAT, MeasureValues, SegmentRecord
from hypotaxis.metrics.catalogue import measure_of
from hypotaxis.metrics.measure import measure_values
from hypotaxis.metrics.quality.scores import CHRF
from hypotaxis.results.comparisons import compare, resample
from hypotaxis.results.partial_totals import (
    ALL_SEGMENTS,
    DIFFICULTY_COLUMN,
    DIFFICULTY_KNOWN_COLUMN,
    FIRST_SIDE_COLUMN,
    GROUPS,
    SEGMENTS_COLUMN,
    SHIFTED_WORDS_COLUMN,
    THOUSANDTHS,
    PartialTotals,
    count_columns,
)
from hypotaxis.results.strata import STRATA
from hypotaxis.results.summary import (
    PooledSource,
    PooledTranslation,
    Stratification,
    Stratum,
    StratumTranslation,
    Summary,
    TranslationSummary,
    Wins,
    empty_summary,
    values_of,
)
from hypotaxis.results.system_words import key_words
from hypotaxis.results.tally import MAX_EXAMPLES, Tally
from hypotaxis.results.units import Blocks, Documents, UnitName

WEIGHTED_COUNT_SCALE = 1_000  # measures take whole counts, so weighted ones are scaled up before they are rounded


@dataclass
class WinCounter:
    """Counts the segments in which the translation with index `a` has a higher chrF than that with index `b`."""

    a: int
    b: int
    count: int = 0
    largest_leads: list[tuple[float, int]] = field(default_factory=list)  # each with its segment's number

    def add(self, part: PartialTotals) -> None:
        leads = part.chrf[:, self.a] - part.chrf[:, self.b]
        won = leads > 0
        self.count += int(won.sum())
        new_leads = zip(leads[won].tolist(), part.segment_numbers[won].tolist(), strict=True)
        # Of equal leads, the earlier segment is kept.
        self.largest_leads = heapq.nlargest(
            MAX_EXAMPLES, [*self.largest_leads, *new_leads], key=lambda lead: (lead[0], -lead[1])
        )


class Totals:
    """Takes a result's segments in order, a part at a time, and gives their summary.

    Its memory does not grow with the segments, and the summary does not depend on how they were cut into parts.
    """

    def __init__(self) -> None:
        self.size = 0

    def _allocate(self, record: SegmentRecord) -> None:
        """Takes the names of the sides, their counts and their measures from the first record."""
        self._first_record = record
        self._columns = count_columns(record)
        width = FIRST_SIDE_COLUMN + sum(map(len, self._columns))
        self._sums = np.zeros((len(LENGTH_BANDS), len(GROUPS), width), np.int64)
        self._blocks = Blocks(width)
        self._documents = Documents(width)
        self._tallies = [Tally() for _ in self._columns]
        scored = [index for index, side in enumerate(record["translations"]) if CHRF.key in side["quality"]]
        self._win_counters = [WinCounter(a, b) for a, b in permutations(scored, 2)]

    def add(self, part: PartialTotals) -> None:
        if not self.size:
            self._allocate(part.first_record)
        self.size += len(part.counts)
        membership = part.membership.astype(float)  # a product of floats is much faster than one of integers
        for band, band_sums in enumerate(self._sums):
            in_band = part.length_bands == band
            band_sums += (membership[in_band].T @ part.counts[in_band]).astype(np.int64)
        self._blocks.add(part.counts)
        self._documents.add(part.documents, part.counts)
        for tally, later in zip(self._tallies, part.tallies, strict=True):
            tally.merge(later)
        for counter in self._win_counters:
            counter.add(part)

    def summary(self) -> Summary:
        if not self.size:
            return empty_summary()
        row = self._sums[:, ALL_SEGMENTS].sum(0)
        source = self._pool_source(row)
        translations = self._pool_translations(row)
        documents = self._documents.rows
        resampled_source, *resampled_translations = resample(
            [source, *translations], self._columns, self._blocks.rows, documents
        )
        blocks_name: UnitName = "segments" if self._blocks.block_size == 1 else "blocks"
        pooled_words: Counter[str] = Counter()
        for tally in self._tallies[1:]:
            pooled_words.update(tally.words)
        translation_summaries: list[TranslationSummary] = [
            {
                **translation,
                "flags": tally.flag_counts(),
                "became": tally.outcome_counts(),
                "terms": tally.term_renderings(),
                "explicitation": tally.explicitation_counts(),
                "key_words": key_words(tally.words, pooled_words, len(translations) - 1),
                "numerals": tally.numeral_counts(),
                "intervals": resampled.intervals(),
            }
            for translation, tally, resampled in zip(
                translations, self._tallies[1:], resampled_translations, strict=True
            )
        ]
        return Summary(
            format=RESULT_FORMAT,
            signature=self._first_record["signature"],
            segments=self.size,
            source={**source, "intervals": resampled_source.intervals()},
            translations=translation_summaries,
            by_class=self._strata("by_class"),
            by_construction=self._strata("by_construction"),
            by_length=self._strata("by_length"),
            comparisons=compare(resampled_translations, self._blocks.block_size),
            wins=self._wins(),
            block=self._blocks.block_size,
            unit=blocks_name if documents is None else "documents",
        )

    def _pool_source(self, row: Array) -> PooledSource:
        source = self._first_record["source"]
        counts = _read_counts(row, self._columns[0])
        risk = None
        if self._present_strata("by_class"):  # or there was no recogniser
            risk = int(row[SHIFTED_WORDS_COLUMN]) / counts["words"] / THOUSANDTHS
        difficulty = None
        if row[DIFFICULTY_KNOWN_COLUMN]:
            difficulty = int(row[DIFFICULTY_COLUMN]) / int(row[DIFFICULTY_KNOWN_COLUMN]) / THOUSANDTHS
        return PooledSource(
            name=source["name"],
            language=self._tallies[0].main_language(),
            counts=counts,
            measures=_pool_values(source["measures"], counts),
            risk=risk,
            difficulty=difficulty,
        )

    def _pool_translations(self, row: Array) -> list[PooledTranslation]:
        translations = []
        for side, columns, tally in zip(
            self._first_record["translations"], self._columns[1:], self._tallies[1:], strict=True
        ):
            counts = _read_counts(row, columns)
            translations.append(
                PooledTranslation(
                    name=side["name"],
                    reference=side["reference"],
                    language=tally.main_language(),
                    counts=counts,
                    measures=_pool_values(side["measures"], counts),
                    change=_pool_values(side["change"], counts),
                    quality=_pool_values(side["quality"], counts),
                )
            )
        return translations

    def _present_strata(self, stratification: Stratification) -> list[str]:
        return [name for name in STRATA[stratification] if self._sums[:, GROUPS[name], SEGMENTS_COLUMN].any()]

    def _strata(self, stratification: Stratification) -> dict[str, Stratum]:
        return {name: self._stratum(GROUPS[name]) for name in self._present_strata(stratification)}

    def _stratum(self, group: int) -> Stratum:
        row = self._sums[:, group].sum(0)
        expected_row = self._expected_counts(group)
        translations: list[StratumTranslation] = [
            {**observed, "expected": values_of(expected)}
            for observed, expected in zip(
                self._pool_translations(row), self._pool_translations(expected_row), strict=True
            )
        ]
        return Stratum(
            segments=int(row[SEGMENTS_COLUMN]),
            source={**self._pool_source(row), "expected": values_of(self._pool_source(expected_row))},
            translations=translations,
        )

    def _expected_counts(self, group: int) -> Array:
        """Returns the counts of all segments, with each length band weighted by the group's share of its words."""
        source_words = self._sums[:, :, self._columns[0]["words"]]  # [bands, groups]
        band_weights = source_words[:, group] / source_words[:, ALL_SEGMENTS].clip(1)
        weighted = band_weights @ self._sums[:, ALL_SEGMENTS]
        return (WEIGHTED_COUNT_SCALE * weighted).round().astype(np.int64)

    def _wins(self) -> list[Wins]:
        names = [translation["name"] for translation in self._first_record["translations"]]
        return [
            Wins(
                a=names[counter.a],
                b=names[counter.b],
                count=counter.count,
                segments=[segment for _, segment in counter.largest_leads],
            )
            for counter in self._win_counters
        ]


def _read_counts(row: Array, columns: dict[str, int]) -> dict[str, int]:
    return dict(zip(columns, row[list(columns.values())].tolist(), strict=True))


def _pool_values(segment_values: MeasureValues, counts: dict[str, int]) -> MeasureValues:
    """Returns the same measures as a segment has, but of these counts."""
    return measure_values(map(measure_of, segment_values), counts)
