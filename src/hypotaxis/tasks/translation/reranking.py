"""Judges translations without a reference, by their estimate, what they cover and the structure that they keep."""

from collections.abc import Sequence

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices
from hypotaxis.core.language import HAN, weighted_length
from hypotaxis.core.segment import Side
from hypotaxis.metrics.column import Column
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.metrics.quality.estimator import WORST_PENALTY
from hypotaxis.metrics.quality.integrity import find_violations
from hypotaxis.pipeline.loading import Model

_FEATURE_WEIGHTS = {
    "coverage": 0.4,  # the share of the source's content words that are linked
    "kept_arcs": 0.25,  # the share of the source's arcs that the translation has too
    "length_mismatch": -0.06,
    "violations": -0.02,  # of the rules of grammar
    "log_penalty": -0.1,  # as the estimator expects it
    "agreement": 1.0,  # with the other candidates
}
WEIGHTS = np.array(list(_FEATURE_WEIGHTS.values()))
COVERAGE_COLUMN = list(_FEATURE_WEIGHTS).index("coverage")

USUAL_LENGTH_RATIO = {"zh": 1.5, "en": 0.95}  # of a translation to its source, by the source's language
_LENGTH_SMOOTHING = 5  # letters that are added to both lengths
_CHINESE_NGRAM_SIZES = 1, 2, 3
_ENGLISH_NGRAM_SIZES = 2, 4, 6


def _character_ngrams(text: str) -> set[str]:
    sizes = _CHINESE_NGRAM_SIZES if HAN.search(text) else _ENGLISH_NGRAM_SIZES
    return {text[start : start + size] for size in sizes for start in range(len(text))}


def _dice(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def _agreement(candidates: Sequence[str]) -> list[float]:
    """Returns each candidate's mean overlap with the others: what only one of them says is often wrong."""
    ngram_sets = [_character_ngrams(text.casefold()) for text in candidates]
    other_count = max(len(candidates) - 1, 1)
    return [
        sum(_dice(ngrams, other) for other in ngram_sets if other is not ngrams) / other_count for ngrams in ngram_sets
    ]


def _length_mismatch(sources: Sequence[Side], targets: Sequence[Side]) -> Array:
    """Returns how far each ratio of lengths is from the usual one, on a logarithmic scale."""
    ratios = [
        (weighted_length(target.text) + _LENGTH_SMOOTHING) / (weighted_length(source.text) + _LENGTH_SMOOTHING)
        for source, target in zip(sources, targets, strict=True)
    ]
    usual_ratios = [USUAL_LENGTH_RATIO[source.language or "zh"] for source in sources]
    return abs(np.log(ratios) - np.log(usual_ratios))


def evidence(model: Model, sources: Sequence[Side], candidates: Sequence[Sequence[str]]) -> Array:
    """Returns the features [candidates, features] of all candidates of all sources. `features @ WEIGHTS` scores them.

    The sources must have been parsed with vectors.
    """
    source_sides = [sources[index] for index in row_indices(lengths(candidates))]
    target_sides = model.parser.sides([text for texts in candidates for text in texts], vectors=True)
    columns = Column("source", source_sides), Column("candidates", target_sides)
    source, target = (column.words for column in columns)
    alignments = model.aligner.align(source_sides, target_sides)
    source_groups, target_groups = find_groups(source, target, [alignment.links for alignment in alignments])
    estimates = model.estimator(*columns, alignments)
    features = {
        "coverage": source_groups.linked_content() / source.total(source.content).clip(1),
        "kept_arcs": source_groups.kept_arcs(target_groups) / source.counts.clip(1),
        "length_mismatch": _length_mismatch(source_sides, target_sides),
        "violations": target.sentence_total(find_violations(target).sum(0)),
        "log_penalty": np.log1p([estimate.penalty if estimate else WORST_PENALTY for estimate in estimates]),
        "agreement": np.array([overlap for texts in candidates for overlap in _agreement(texts)]),
    }
    return np.column_stack([features[name] for name in _FEATURE_WEIGHTS])
