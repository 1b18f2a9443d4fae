"""How far the indicators from a parser's trees lie from those of gold trees."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from hypotaxis.metrics.measure import Measure, Values

Rows = Sequence[dict[str, int]]  # each segment's counts


def _pooled(rows: Rows) -> Counter[str]:
    total: Counter[str] = Counter()
    for row in rows:
        total.update(row)
    return total


def indicator_errors(measures: Iterable[Measure], gold: Rows, found: Rows) -> dict[str, Values]:
    """The pooled value of each; and over the segments where both are defined, their mean distance and correlation."""
    totals, errors = (_pooled(gold), _pooled(found)), {}
    for measure in measures:
        both = np.array([(measure.value(a), measure.value(b)) for a, b in zip(gold, found, strict=True)], float)
        ours, theirs = both[~np.isnan(both).any(1)].T
        varied = len(ours) and np.ptp(ours) and np.ptp(theirs)
        errors[measure.key] = {
            "gold": measure.value(totals[0]),
            "found": measure.value(totals[1]),
            "segment_error": float(abs(ours - theirs).mean()) if len(ours) else None,
            "correlation": float(np.corrcoef(ours, theirs)[0, 1]) if varied else None,
        }
    return errors
