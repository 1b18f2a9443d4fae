"""What the totals need of some records. It is taken where they are made, and is small enough to travel."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.pipeline.describe import Record
from hypotaxis.results.strata import BANDS, STRATA, band_of, strata_of

EXAMPLES = 3
GROUPS = {name: at for at, name in enumerate(["all", *chain.from_iterable(STRATA.values())])}
SEGMENTS, SHIFTED = 0, 1  # the first two columns; risk is summed in thousandths, so that order changes nothing
_EXAMPLE_SIZE = 60  # characters in the source's span of an example that reads best
Example = tuple[int, int, str, str | None]  # its rank, its segment, and its words on both sides
Examples = dict[tuple[str, str], list[Example]]


def sides_of(record: Record) -> list[Record]:
    return [record["source"], *record["translations"]]


def keep_best(examples: Examples, key: tuple[str, str], more: Iterable[Example]) -> None:
    examples[key] = sorted(dict.fromkeys([*examples.get(key, ()), *more]), key=lambda own: own[:2])[:EXAMPLES]


def _tally(record: Record, side: Record, tally: Counter[tuple[str, ...]], examples: Examples) -> None:
    text = record["source"]["text"]
    tally["language", side["language"]] += 1
    for flag in side.get("flags", ()):
        tally["flags", flag] += 1
    for own in side.get("terms", ()):
        tally["terms", own["term"], own["found"] or "", "right" * own["right"]] += 1
    for own in side.get("became", ()):
        tally["became", own["from"], own["to"]] += 1
        kept = examples.get(key := (own["from"], own["to"]), [])
        rank = abs(len(text) - _EXAMPLE_SIZE) + round(300 * (1 - (side["change"]["coverage"] or 0)))
        if (len(kept) < EXAMPLES or rank < kept[-1][0]) and all(old[1] != record["segment"] for old in kept):
            theirs = own["translation"] and side["text"][slice(*own["translation"])]
            keep_best(examples, key, [(rank, record["segment"], text[slice(*own["source"])], theirs)])


@dataclass(frozen=True)
class PartialTotals:
    first: Record
    numbers: Array
    rows: Array  # the first two columns, and then each side's counts in the order of their names
    member: Array  # [records, GROUPS]
    bands: Array
    scores: Array  # chrF of each side, or NaN
    tallies: list[Counter[tuple[str, ...]]]
    examples: list[Examples]

    @classmethod
    def of(cls, records: Sequence[Record]) -> "PartialTotals":
        names = [sorted(side["counts"]) for side in sides_of(records[0])]
        tallies, examples = [Counter[tuple[str, ...]]() for _ in names], [Examples() for _ in names]
        rows, member, scores = [], np.zeros((len(records), len(GROUPS)), bool), []
        for at, record in enumerate(records):
            source, sides = record["source"], sides_of(record)
            rows.append([1, round(1000 * (source["risk"] or 0)) * source["counts"]["words"]])
            member[at, [0, *map(GROUPS.__getitem__, strata_of(record))]] = True
            scores.append([side.get("quality", {}).get("chrf") for side in sides])
            for side, own, tally, kept in zip(sides, names, tallies, examples, strict=True):
                rows[-1] += map(side["counts"].__getitem__, own)
                _tally(record, side, tally, kept)
        numbers, bands = np.array([(own["segment"], BANDS.index(band_of(own))) for own in records]).T
        return cls(
            records[0], numbers, np.array(rows, np.int64), member, bands, np.array(scores, float), tallies, examples
        )
