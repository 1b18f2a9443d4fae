"""Chooses the segments that a page lists, and counts the distributions over all of them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import msgspec
import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.hashing import stable_hash
from hypotaxis.core.records import SegmentRecord, sides_of
from hypotaxis.metrics.catalogue import MEASURES
from hypotaxis.results.html.listing import listed_values

# The measures that get a histogram, each with the upper end of its axis.
HISTOGRAM_LIMITS = {
    "sentence_length": 60,
    "depth": 5,
    "reconstruction_cost": 1,
    "coverage": 1,
    "crossing": 1,
    "chrf": 100,
}
BINS = 20
MIN_SEGMENTS = 50  # in a sample, however many texts each has
MAX_SEGMENTS = 3_000  # however few; a test set of WMT's has about 2,000

# Why a segment is in a sample, in the page's words, and about the most that each reason may fill of it.
FLAGGED = "flagged"
WORST = "that score worst in some translation"
EXTREME = "at either end of a measure"
HARDEST = "of the highest difficulty"
RANDOM = "drawn at random"
MAX_SHARES = {FLAGGED: 0.4, WORST: 0.25, EXTREME: 0.1, HARDEST: 0.05, RANDOM: 1}

_KEYS = list(MEASURES)
_SCORE_COLUMNS = [_KEYS.index(key) for key in ("estimate", "chrf")]
_KNUTH_MULTIPLIER = 2_654_435_761  # spreads neighbouring numbers before they are hashed


class Candidate(NamedTuple):
    """A segment that may be listed."""

    lot: int  # a random number that depends on the segment's number alone
    segment: int
    is_flagged: bool
    difficulty: float | None
    values: Array  # [sides, measures]; NaN where undefined
    json: str  # the record


def _candidate(record: SegmentRecord, line: str) -> Candidate:
    return Candidate(
        lot=stable_hash(str(record["segment"] * _KNUTH_MULTIPLIER)),
        segment=record["segment"],
        is_flagged=any(translation["flags"] for translation in record["translations"]),
        difficulty=record["source"].get("difficulty"),
        values=np.array([listed_values(side, _KEYS) for side in sides_of(record)], float),
        json=line,
    )


def _histograms(values: Array, limit: float) -> Array:
    """Turns [segments, sides] into [sides, BINS]. The last bin holds all beyond the limit too. view.js bins alike."""
    bins = np.floor(values * BINS / limit).clip(0, BINS - 1)
    return (bins[..., None] == np.arange(BINS)).sum(0)


@dataclass(frozen=True)
class PartialSample:
    """What a sample needs of some records. A worker makes it."""

    candidates: list[Candidate]
    histograms: dict[str, Array]  # by measure

    @classmethod
    def of(cls, records: Sequence[SegmentRecord], lines: Sequence[str]) -> Self:
        """`lines` are the same records as JSON."""
        candidates = [_candidate(record, line) for record, line in zip(records, lines, strict=True)]
        values = np.array([candidate.values for candidate in candidates])
        histograms = {key: _histograms(values[..., _KEYS.index(key)], limit) for key, limit in HISTOGRAM_LIMITS.items()}
        return cls(candidates, histograms)


def _rankings(candidates: Sequence[Candidate]) -> dict[str, Array]:
    """Returns [candidates, rankings] for each reason. The lowest in a column comes first, and NaN never."""
    count = len(candidates)
    values = np.array([candidate.values for candidate in candidates])
    all_values = values.reshape(count, -1)
    return {
        FLAGGED: np.array([[0 if candidate.is_flagged else np.nan] for candidate in candidates]),
        WORST: values[..., _SCORE_COLUMNS].reshape(count, -1),
        EXTREME: np.hstack([all_values, -all_values]),
        HARDEST: -np.array([[candidate.difficulty] for candidate in candidates], float),
        RANDOM: np.zeros((count, 1)),
    }


def _leaders(rankings: Array, count: int) -> list[int]:
    """Returns the first row of each ranking, then the second of each, and so on, until each has its part of `count`."""
    rankings = rankings[:, ~np.isnan(rankings).all(0)]
    depth = math.ceil(count / max(rankings.shape[1], 1))
    rows = rankings.argsort(0, kind="stable")[:depth]
    is_ranked = ~np.isnan(np.take_along_axis(rankings, rows, 0))
    return list(dict.fromkeys(rows[is_ranked].tolist()))


class Sample:
    """Keeps as many segments as have about `max_texts` texts. Which ones does not depend on how they came in parts."""

    def __init__(self, max_texts: int) -> None:
        self.histograms: dict[str, Array] = {}
        self._max_texts = max_texts
        self._max_segments = MIN_SEGMENTS
        self._candidates: list[Candidate] = []
        self._unranked = 0

    def add(self, part: PartialSample) -> None:
        side_count = len(part.candidates[0].values)
        self._max_segments = min(max(self._max_texts // side_count, MIN_SEGMENTS), MAX_SEGMENTS)
        self._candidates += part.candidates
        self._unranked += len(part.candidates)
        if self._unranked > self._max_segments:
            self._drop_hopeless()
        for key, histogram in part.histograms.items():
            self.histograms[key] = self.histograms.get(key, 0) + histogram

    def _leaders_by_reason(self) -> dict[str, list[int]]:
        self._candidates.sort(key=lambda candidate: (candidate.lot, candidate.segment))  # which settles ties
        return {
            reason: _leaders(rankings, int(self._max_segments * MAX_SHARES[reason]))
            for reason, rankings in _rankings(self._candidates).items()
        }

    def _drop_hopeless(self) -> None:
        """Keeps those that lead for some reason."""
        leaders = set().union(*self._leaders_by_reason().values())
        self._candidates = [self._candidates[index] for index in leaders]
        self._unranked = 0

    def choose(self) -> tuple[Iterator[SegmentRecord], dict[str, int]]:
        """Returns the records in order, and how many were taken for each reason."""
        taken: set[int] = set()
        counts = {}
        for reason, leaders in self._leaders_by_reason().items():
            room = self._max_segments - len(taken)
            new = [index for index in leaders if index not in taken][:room]
            taken.update(new)
            counts[reason] = len(new)
        chosen = sorted((self._candidates[index] for index in taken), key=lambda candidate: candidate.segment)
        return (msgspec.json.decode(candidate.json) for candidate in chosen), counts
