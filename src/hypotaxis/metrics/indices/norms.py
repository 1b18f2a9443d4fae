"""Indices from a user's table of ratings for words, such as concreteness, imageability or reaction time."""

import math
from collections.abc import Mapping
from functools import partial

import numpy as np

from hypotaxis.core.tree_queries import Trees, folded
from hypotaxis.metrics.indices.family import Family, Formula, count_word_values, mean
from hypotaxis.metrics.indices.lexical import lexical_words
from hypotaxis.metrics.measure import Counts

Norms = Mapping[str, Mapping[str, float]]  # for each column of the table, each word's rating
_PREFIX = "norm_"
_COVERAGE_SUFFIX = "_coverage"


def norm_index(key: str) -> Formula:
    """Declares an index by its key alone, so that a stored result needs no table: `norm_rt` or `norm_rt_coverage`."""
    if key.endswith(_COVERAGE_SUFFIX):
        return mean(key, "share of content words that have this norm")
    return mean(key, "mean over content words")


def _count_norms(norms: Norms, trees: Trees) -> Counts:
    """A word is rated by its form, or else by its lemma."""
    content_words = np.flatnonzero(lexical_words(trees))
    spellings = list(zip(trees.forms[content_words], trees.lemmas[content_words], strict=True))
    counts = Counts()
    for name, table in norms.items():
        ratings = np.fromiter((table.get(form, table.get(lemma, math.nan)) for form, lemma in spellings), float)
        is_rated = ~np.isnan(ratings)
        counts |= count_word_values(_PREFIX + name, trees, ratings, content_words)
        counts |= count_word_values(_PREFIX + name + _COVERAGE_SUFFIX, trees, is_rated.astype(float), content_words)
    return counts


def norms_family(norms: Norms) -> Family:
    """Returns a family with two indices for each column: its mean rating, and its coverage."""
    tables = {name: {folded(word): rating for word, rating in table.items()} for name, table in norms.items()}
    indices = [norm_index(_PREFIX + name + suffix) for name in norms for suffix in ("", _COVERAGE_SUFFIX)]
    return Family("norms", "Norms", note="", language=None, indices=indices, count=partial(_count_norms, tables))
