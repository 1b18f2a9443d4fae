"""How far the indicators from a parser's trees lie from those of gold trees."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypedDict

import numpy as np

from hypotaxis.metrics.measure import Measure

SegmentCounts = Sequence[dict[str, int]]


class IndicatorError(TypedDict):
    """One indicator, from gold trees and from predicted ones. The last two are over the segments that define both."""

    gold: float | None  # pooled over all segments
    found: float | None  # the same, from the predicted trees
    segment_error: float | None  # the mean absolute difference
    correlation: float | None  # Pearson's; None if either is constant


def _sum_counts(segments: SegmentCounts) -> Counter[str]:
    total: Counter[str] = Counter()
    for counts in segments:
        total.update(counts)
    return total


def indicator_errors(
    measures: Iterable[Measure], gold: SegmentCounts, predicted: SegmentCounts
) -> dict[str, IndicatorError]:
    """Compares each measure on the counts of the same segments, and returns the errors by its key."""
    gold_total = _sum_counts(gold)
    predicted_total = _sum_counts(predicted)
    errors: dict[str, IndicatorError] = {}
    for measure in measures:
        gold_values = np.array([measure.value(counts) for counts in gold], float)  # None becomes NaN
        predicted_values = np.array([measure.value(counts) for counts in predicted], float)
        defined = ~np.isnan(gold_values) & ~np.isnan(predicted_values)
        gold_values = gold_values[defined]
        predicted_values = predicted_values[defined]
        segment_error = None
        correlation = None
        if defined.any():
            segment_error = float(abs(gold_values - predicted_values).mean())
            if np.ptp(gold_values) and np.ptp(predicted_values):
                correlation = float(np.corrcoef(gold_values, predicted_values)[0, 1])
        errors[measure.key] = {
            "gold": measure.value(gold_total),
            "found": measure.value(predicted_total),
            "segment_error": segment_error,
            "correlation": correlation,
        }
    return errors
