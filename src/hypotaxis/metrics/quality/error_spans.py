"""Joins the words of a translation that raters are likely to mark into spans."""

import numpy as np

from hypotaxis.core.records import ErrorSpan
from hypotaxis.core.segment import Side
from hypotaxis.metrics.quality.estimator import Estimate

# Chosen for span F1 on the development halves of WMT21 and TED.
MIN_WRONG = 0.16  # the probability from which a word is marked
MIN_MAJOR = 0.15  # from which its span is a major error


def error_spans(translation: Side, estimate: Estimate) -> list[ErrorSpan]:
    tokens = np.flatnonzero(estimate.wrong >= MIN_WRONG)
    if not len(tokens):
        return []
    starts, ends = translation.spans
    firsts = np.flatnonzero(np.diff(tokens, prepend=-2) > 1)
    lasts = np.append(firsts[1:], len(tokens)) - 1
    is_major = np.maximum.reduceat(estimate.badly_wrong[tokens], firsts) >= MIN_MAJOR
    rows = zip(starts[tokens[firsts]].tolist(), ends[tokens[lasts]].tolist(), is_major.tolist(), strict=True)
    return [{"start": start, "end": end, "severity": "major" if major else "minor"} for start, end, major in rows]
