"""Indices from a user's table of ratings for words, such as concreteness, imageability or reaction time."""

import math
from collections.abc import Mapping
from functools import partial

import numpy as np

from hypotaxis.metrics.indices.family import Family, Formula, mean, summed
from hypotaxis.metrics.indices.lexical import lexical_words
from hypotaxis.metrics.indices.tree_queries import Trees, folded
from hypotaxis.metrics.measure import Counts

Norms = Mapping[str, Mapping[str, float]]  # for each column, each word's value
PREFIX, _COVERAGE = "norm_", "_coverage"


def norm_index(key: str) -> Formula:
    covering = key.endswith(_COVERAGE)
    return mean(key, "share of content words that have this norm" if covering else "mean over content words")


def _count(norms: Norms, trees: Trees) -> Counts:
    at, counts = np.flatnonzero(lexical_words(trees)), Counts()
    for name, table in norms.items():
        words = zip(trees.forms[at], trees.lemmas[at], strict=True)
        values = np.fromiter((table.get(form, table.get(lemma, math.nan)) for form, lemma in words), float)
        counts |= summed(PREFIX + name, trees, values, at)
        counts |= summed(PREFIX + name + _COVERAGE, trees, 1.0 * ~np.isnan(values), at)
    return counts


def norms_family(norms: Norms) -> Family:
    tables = {name: {folded(word): value for word, value in own.items()} for name, own in norms.items()}
    indices = [norm_index(PREFIX + name + end) for name in norms for end in ("", _COVERAGE)]
    return Family("norms", "Norms", "", None, indices, partial(_count, tables))
