"""Joins the words of a translation that raters are likely to mark into spans."""

from hypotaxis.core.records import ErrorSpan
from hypotaxis.metrics.faults.pair import CheckedSide
from hypotaxis.metrics.quality.estimator import Estimate

# Chosen for span F1 on the development halves of WMT21 and TED.
MIN_WRONG = 0.16  # the probability from which a word is marked
MIN_MAJOR = 0.15  # from which its span is a major error


def error_spans(translation: CheckedSide, estimate: Estimate) -> list[ErrorSpan]:
    spans: list[ErrorSpan] = []
    next_token = None
    for token in (estimate.wrong >= MIN_WRONG).nonzero()[0].tolist():
        start, end = translation.span_of(token, token)
        if token != next_token:
            spans.append({"start": start, "end": end, "severity": "minor"})
        spans[-1]["end"] = end
        if estimate.badly_wrong[token] >= MIN_MAJOR:
            spans[-1]["severity"] = "major"
        next_token = token + 1
    return spans
