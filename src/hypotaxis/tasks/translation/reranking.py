"""Judges translations without a reference, by what they cover and how much of the structure they keep."""

from collections.abc import Sequence

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices
from hypotaxis.core.language import HAN, weighted_length
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.metrics.quality.integrity import find_violations
from hypotaxis.pipeline.loading import Model

# Of the source's coverage, the arcs that are kept, unlike lengths, breaches of grammar, and agreement with the others.
WEIGHTS = np.array([0.4, 0.25, -0.06, -0.02, 1.0])
SIZES = {"zh": 1.5, "en": 0.95}  # of a translation, beside its source in this language


def _agreement(texts: Sequence[str]) -> list[float]:
    """How much of its letters' n-grams each one shares with the others: what only one says is often wrong."""
    grams = [
        {text[at : at + size] for size in ((1, 2, 3) if HAN.search(text) else (2, 4, 6)) for at in range(len(text))}
        for text in map(str.casefold, texts)
    ]
    return [
        sum(2 * len(own & other) / max(len(own) + len(other), 1) for other in grams if other is not own)
        / max(len(grams) - 1, 1)
        for own in grams
    ]


def evidence(model: Model, sources: Sequence[Side], candidates: Sequence[Sequence[str]]) -> Array:
    """A row for each candidate of each source, which has vectors."""
    ours = [sources[at] for at in row_indices(lengths(candidates))]
    theirs = model.parser.sides([text for own in candidates for text in own], vectors=True)
    source, translation = Words.of(ours), Words.of(theirs)
    groups = find_groups(source, translation, model.aligner.links(ours, theirs))
    kept = groups[0].kept_arcs(groups[1]) / source.counts.clip(1)
    ratios = np.log(
        [(weighted_length(b.text) + 5) / (weighted_length(a.text) + 5) for a, b in zip(ours, theirs, strict=True)]
    )
    ratios -= np.log([SIZES[own.language or "zh"] for own in ours])
    broken = translation.sentence_total(find_violations(translation).sum(0))
    covered = groups[0].linked_content() / source.total(source.content).clip(1)
    agreed = [own for texts in candidates for own in _agreement(texts)]
    return np.column_stack([covered, kept, abs(ratios), broken, agreed])
