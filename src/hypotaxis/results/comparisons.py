"""Each text's intervals, and each two translations compared on each measure."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.metrics.indicators.change import CHANGE
from hypotaxis.metrics.indicators.complexity import COMPLEXITY
from hypotaxis.metrics.indices.catalogue import index_of
from hypotaxis.metrics.measure import PooledMeasure
from hypotaxis.metrics.quality.integrity import INTEGRITY
from hypotaxis.metrics.quality.scores import SCORES
from hypotaxis.pipeline.describe import Record
from hypotaxis.results.statistics import LEAST_UNITS, holm, interval, paired_test, pseudo_values, resampled

PARTS: dict[str, Sequence[PooledMeasure]] = {"measures": COMPLEXITY, "change": CHANGE, "quality": (*SCORES, INTEGRITY)}
MEASURES = {measure.key: measure for part in PARTS.values() for measure in part}
LEVEL = 0.05
_OF_LENGTH = "sentence_length", "sentence_ratio"
_UNTESTED = "source_coverage", "translation_coverage"


def value_of(side: Record, key: str) -> float | None:
    """A measure of a segment's side or a summary's, whichever part holds it."""
    return next((side[part][key] for part in PARTS if key in side.get(part, ())), None)


def measure_of(key: str) -> PooledMeasure:
    return MEASURES.get(key) or index_of(key)


def keys_of(*sides: Record) -> list[str]:
    """The measures that every result has, and then the indices that these sides have."""
    return list(dict.fromkeys([*MEASURES, *(key for side in sides for part in PARTS for key in side.get(part, ()))]))


def compare(sides: Sequence[Record], columns: Sequence[Mapping[str, int]], units: Array, block: int) -> list[Record]:
    """Adds `intervals` to the summary's sides. `columns` says where in `units` each side's counts stand."""
    keys = [[key for key in keys_of(side) if value_of(side, key) is not None] for side in sides]
    if len(units) < LEAST_UNITS:
        for side, own in zip(sides, keys, strict=True):
            side["intervals"] = dict.fromkeys(own)
        return []
    sums = resampled(units)

    def counts(rows: Array, side: int, key: str) -> Array:
        return rows[:, [columns[side][name] for name in measure_of(key).counts]]

    samples = cache(lambda side, key: measure_of(key).of(counts(sums, side, key)))
    shares = cache(lambda side, key: pseudo_values(measure_of(key), counts(units, side, key)))
    for at, side in enumerate(sides):
        side["intervals"] = {key: interval(samples(at, key)) for key in keys[at]}
    found: list[Record] = []
    for a, b in combinations(range(1, len(sides)), 2):
        for key in (key for key in keys[a] if key in keys[b] and key not in _UNTESTED):
            differences = shares(a, key) - shares(b, key)
            if np.isnan(differences).any():
                continue
            test, spread = paired_test(differences), float(differences.std(ddof=1)) * block**0.5
            lengths = (
                shares(a, "sentence_length") - shares(b, "sentence_length")
                if all("sentence_length" in keys[at] for at in (a, b))
                else None
            )
            controlled = lengths is not None and not np.isnan(lengths).any() and key not in _OF_LENGTH
            found.append(
                {
                    "measure": key,
                    "a": sides[a]["name"],
                    "b": sides[b]["name"],
                    "difference": test.difference,
                    "interval": interval(samples(a, key) - samples(b, key)),
                    "effect": test.difference / spread if spread > 1e-12 else None,
                    "p": test.p,
                    "at_equal_length": paired_test(differences, lengths)._asdict() if controlled else None,
                }
            )
    for family in found, [own["at_equal_length"] for own in found if own["at_equal_length"]]:
        for test, adjusted in zip(family, holm([own["p"] for own in family]), strict=True):  # type: ignore[assignment]
            test["adjusted_p"] = adjusted  # type: ignore[index]
    return found


def significant(summary: Record) -> list[Record]:
    """The comparisons that hold after correction, the largest effects first."""
    return sorted(
        (own for own in summary["comparisons"] if own["adjusted_p"] < LEVEL), key=lambda own: -abs(own["effect"] or 9)
    )
