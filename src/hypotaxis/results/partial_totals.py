"""What the totals need of some records. A worker takes it where the records are made, and it is small to send."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Self

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.length_bands import LENGTH_BANDS
from hypotaxis.core.records import SegmentRecord, sides_of
from hypotaxis.metrics.quality.scores import CHRF
from hypotaxis.results.strata import STRATA, band_of, strata_of
from hypotaxis.results.tally import Tally

# A group of segments is either all of them or a stratum.
ALL_SEGMENTS = 0
GROUPS = {name: index for index, name in enumerate(["all", *chain.from_iterable(STRATA.values())])}

# A row of counts begins with these, and goes on with each side's counts in the order of their names.
SEGMENTS_COLUMN, SHIFTED_WORDS_COLUMN, DIFFICULTY_COLUMN, DIFFICULTY_KNOWN_COLUMN, FIRST_SIDE_COLUMN = range(5)
THOUSANDTHS = 1_000  # shifted words and difficulty are added up in whole ones, so that their order changes nothing


def count_columns(record: SegmentRecord) -> list[dict[str, int]]:
    """Returns, for each side, the column of each of its counts."""
    free_columns = count(FIRST_SIDE_COLUMN)
    columns = []
    for side in sides_of(record):
        column_by_name = {name: next(free_columns) for name in sorted(side["counts"])}
        columns.append({name: column_by_name[name] for name in side["counts"]})
    return columns


def _count_rows(records: Sequence[SegmentRecord]) -> Array:
    names_by_side = [sorted(side["counts"]) for side in sides_of(records[0])]
    rows = []
    for record in records:
        source = record["source"]
        shifted_words = round(THOUSANDTHS * (source["risk"] or 0)) * source["counts"]["words"]
        difficulty = source.get("difficulty")
        row = [1, shifted_words, round(THOUSANDTHS * (difficulty or 0)), difficulty is not None]
        for side, names in zip(sides_of(record), names_by_side, strict=True):
            row += map(side["counts"].__getitem__, names)
        rows.append(row)
    return np.array(rows, np.int64)


def _membership(records: Sequence[SegmentRecord]) -> Array:
    membership = np.zeros((len(records), len(GROUPS)), bool)
    membership[:, ALL_SEGMENTS] = True
    for row, record in enumerate(records):
        for stratum in strata_of(record):
            membership[row, GROUPS[stratum]] = True
    return membership


def _tallies(records: Sequence[SegmentRecord]) -> list[Tally]:
    source_tally = Tally()
    translation_tallies = [Tally() for _ in records[0]["translations"]]
    for record in records:
        source_tally.languages[record["source"]["language"]] += 1
        for tally, translation in zip(translation_tallies, record["translations"], strict=True):
            tally.add_translation(record, translation)
    return [source_tally, *translation_tallies]


@dataclass(frozen=True)
class PartialTotals:
    first_record: SegmentRecord  # it tells which sides, counts and measures all have
    segment_numbers: Array
    documents: list[str]
    counts: Array  # [records, columns]
    membership: Array  # [records, GROUPS]
    length_bands: Array  # the index of each record's band
    chrf: Array  # [records, translations]; NaN where there is none
    tallies: list[Tally]  # for each side

    @classmethod
    def of(cls, records: Sequence[SegmentRecord]) -> Self:
        chrf = [[side["quality"].get(CHRF.key) for side in record["translations"]] for record in records]
        return cls(
            first_record=records[0],
            segment_numbers=np.array([record["segment"] for record in records]),
            documents=[record["document"] for record in records],
            counts=_count_rows(records),
            membership=_membership(records),
            length_bands=np.array([LENGTH_BANDS.index(band_of(record)) for record in records]),
            chrf=np.array(chrf, float),
            tallies=_tallies(records),
        )
