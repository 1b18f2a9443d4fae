"""Chooses the segments that a page lists, and counts the distributions over all of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import msgspec
import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.hashing import stable_hash
from hypotaxis.core.records import SegmentRecord, sides_of
from hypotaxis.results.summary import value_of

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

# Why a segment is in a sample, in the page's words, and the most that each reason may fill of it.
FLAGGED = "flagged"
HARDEST = "of the highest difficulty"
RANDOM = "drawn at random"
MAX_SHARES = {FLAGGED: 0.25, HARDEST: 0.15, RANDOM: 1}

_KNUTH_MULTIPLIER = 2_654_435_761  # spreads neighbouring numbers before they are hashed


class Candidate(NamedTuple):
    """A segment that may be listed. Candidates compare by their fields, and the greatest are taken."""

    difficulty: float  # 0 unless the reason is HARDEST
    lot: int  # a random number that depends on the segment's number alone
    segment: int
    json: str  # the record


def _histograms(records: Sequence[SegmentRecord], key: str, limit: float) -> Array:
    """Returns [sides, BINS]. The last bin also holds all that lies beyond the limit."""
    values = np.array([[value_of(side, key) for side in sides_of(record)] for record in records], float)
    defined_by_side = (side_values[~np.isnan(side_values)] for side_values in values.T)
    return np.array([np.histogram(defined.clip(max=limit), BINS, (0, limit))[0] for defined in defined_by_side])


@dataclass(frozen=True)
class PartialSample:
    """What a sample needs of some records. A worker makes it."""

    side_count: int
    candidates: dict[str, list[Candidate]]  # by reason
    histograms: dict[str, Array]  # by measure

    @classmethod
    def of(cls, records: Sequence[SegmentRecord], lines: Sequence[str]) -> Self:
        """`lines` are the same records as JSON."""
        candidates: dict[str, list[Candidate]] = {reason: [] for reason in MAX_SHARES}
        for record, line in zip(records, lines, strict=True):
            segment = record["segment"]
            lot = stable_hash(str(segment * _KNUTH_MULTIPLIER))
            candidate = Candidate(0, lot, segment, line)
            candidates[RANDOM].append(candidate)
            candidates[HARDEST].append(Candidate(record["source"].get("difficulty") or 0, lot, segment, line))
            if any(translation["flags"] for translation in record["translations"]):
                candidates[FLAGGED].append(candidate)
        histograms = {key: _histograms(records, key, limit) for key, limit in HISTOGRAM_LIMITS.items()}
        return cls(len(sides_of(records[0])), candidates, histograms)


class Sample:
    """Keeps as many segments as have about `max_texts` texts. Which ones does not depend on how they came in parts."""

    def __init__(self, max_texts: int) -> None:
        self.histograms: dict[str, Array] = {}
        self._max_texts = max_texts
        self._max_segments = MIN_SEGMENTS
        self._best: dict[str, list[Candidate]] = {reason: [] for reason in MAX_SHARES}

    def add(self, part: PartialSample) -> None:
        self._max_segments = max(self._max_texts // part.side_count, MIN_SEGMENTS)
        for reason, candidates in part.candidates.items():
            ranked = sorted([*self._best[reason], *candidates], reverse=True)
            self._best[reason] = ranked[: int(self._max_segments * MAX_SHARES[reason])]
        for key, histogram in part.histograms.items():
            self.histograms[key] = self.histograms.get(key, 0) + histogram

    def choose(self) -> tuple[list[SegmentRecord], dict[str, int]]:
        """Returns the records in order, and how many were taken for each reason."""
        lines: dict[int, str] = {}
        counts = {}
        for reason, candidates in self._best.items():
            room = self._max_segments - len(lines)
            taken = [candidate for candidate in candidates if candidate.segment not in lines][:room]
            lines |= {candidate.segment: candidate.json for candidate in taken}
            counts[reason] = len(taken)
        return [msgspec.json.decode(lines[segment]) for segment in sorted(lines)], counts
