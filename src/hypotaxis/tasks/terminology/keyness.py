"""How typical of the text each type of unit is: by its frequency beside general text, and by its vector."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from hypotaxis.core import word_frequency
from hypotaxis.core.arrays import Array, l2_normalize, lengths, row_indices
from hypotaxis.core.word_vectors import shipped_vectors
from hypotaxis.tasks.terminology.tokens import sum_by_group
from hypotaxis.tasks.terminology.units import Units

MAX_KEYWORDS = 150
NEIGHBOURS = 5  # the nearest keywords, by which a type's topicality is judged
MIN_TEXT_LENGTH = 20_000  # a shorter text counts as so many words, or all its words would seem frequent
MAX_CONTRAST = 3
HALF_TRUST_TYPES = 30  # with so few content words a text hardly has a centre, so centrality counts half
_ZIPF_WORDS = 1e9  # the Zipf scale counts occurrences in so many words


class Keyness(NamedTuple):
    """Columns with a row for each type of unit."""

    counts: Array
    zipf: Array  # in general text
    contrast: Array  # log10 of how much commoner it is here than in general text
    topicality: Array  # how close its vector is to those of the nearest keywords, in standard deviations
    centrality: Array  # and how close to the centre of all the keywords

    @classmethod
    def of(cls, units: Units) -> "Keyness":
        counts = np.bincount(units.types)
        zipf = word_frequency.zipf(units.type_names)
        contrast = np.log10(counts / max(len(units), MIN_TEXT_LENGTH) * _ZIPF_WORDS) - zipf
        is_content = np.bincount(units.types, units.may_stand_alone) > 0
        topicality = centrality = np.zeros(len(counts))
        if is_content.sum() >= 2 * NEIGHBOURS:
            # A keyword is frequent, and more than ten times as common here as in general text.
            keyword_scores = np.sqrt(counts) * (contrast - 1).clip(0, MAX_CONTRAST - 1) * is_content
            topicality = _topicality(units, keyword_scores, is_content)
            trust = is_content.sum() / (is_content.sum() + HALF_TRUST_TYPES)
            centrality = trust * _centrality(units, keyword_scores, is_content)
        return cls(counts, zipf, contrast.clip(0, MAX_CONTRAST), topicality, centrality)


def _keywords(keyword_scores: Array) -> Array:
    return np.argsort(-keyword_scores, kind="stable")[:MAX_KEYWORDS]


def _z_scores(values: Array, reference: Array) -> Array:
    """Returns each value's distance from the mean of those in the `reference` mask, in their standard deviations."""
    return (values - values[reference].mean()) / max(values[reference].std(), 1e-6)


def _topicality(units: Units, keyword_scores: Array, is_content: Array) -> Array:
    _, first_units = np.unique(units.types, return_index=True)
    vectors = units.tokens.vectors[units.tokens.forms[units.last_tokens[first_units]]]
    vectors = l2_normalize(vectors - vectors[is_content].mean(0))
    keywords = _keywords(keyword_scores)
    cosines = vectors @ vectors[keywords].T  # [types, keywords]
    cosines[keywords, np.arange(len(keywords))] = 0  # no keyword is a neighbour of itself
    return _z_scores(np.partition(cosines, -NEIGHBOURS)[:, -NEIGHBOURS:].mean(1), is_content)


def _centrality(units: Units, keyword_scores: Array, is_content: Array) -> Array:
    """Averages two views of a type: the parser's vectors in this text, and the shipped table's where it has one."""
    by_parser = _nearness_to_centre(_mean_vectors(units, is_content), keyword_scores, is_content)
    table_vectors = _table_vectors(units)
    in_table = table_vectors.any(1)
    if (is_content & in_table).sum() < 2 * NEIGHBOURS:
        return by_parser
    by_table = _nearness_to_centre(table_vectors, keyword_scores * in_table, is_content & in_table)
    return np.where(in_table, (by_parser + by_table) / 2, by_parser)


def _nearness_to_centre(vectors: Array, keyword_scores: Array, reference: Array) -> Array:
    """Returns the z-score of each unit vector's product with the weighted sum of the keywords, itself left out."""
    keywords = _keywords(keyword_scores)
    nearness = vectors @ (keyword_scores[keywords] @ vectors[keywords])
    nearness[keywords] -= keyword_scores[keywords]
    return _z_scores(nearness, reference)


def _mean_vectors(units: Units, is_content: Array) -> Array:
    """Returns for each type the direction of all tokens of the forms that end it, less what content words share."""
    tokens = units.tokens
    pair_codes = np.unique(units.types * len(tokens.vocabulary) + tokens.forms[units.last_tokens])
    types, forms = np.divmod(pair_codes, len(tokens.vocabulary))
    vectors = l2_normalize(sum_by_group(tokens.vector_sums[forms], types))
    return l2_normalize(vectors - vectors[is_content].mean(0))


def _table_vectors(units: Units) -> Array:
    """Returns for each type the direction of those of its words that the table has, or zeros."""
    words = [name.split(" ") for name in units.type_names]
    vectors = shipped_vectors().look_up(chain.from_iterable(words))
    return l2_normalize(sum_by_group(vectors, row_indices(lengths(words))))
