"""How typical of the text each type of unit is: by its frequency beside general text, and by its vector."""

from typing import NamedTuple

import numpy as np

from hypotaxis.core import word_frequency
from hypotaxis.core.arrays import Array, l2_normalize
from hypotaxis.tasks.terminology.units import Units

MAX_KEYWORDS = 150
NEIGHBOURS = 5  # the nearest keywords, by which a type's topicality is judged
MIN_TEXT_LENGTH = 20_000  # a shorter text counts as so many words, or all its words would seem frequent
MAX_CONTRAST = 3
_ZIPF_WORDS = 1e9  # the Zipf scale counts occurrences in so many words


class Keyness(NamedTuple):
    """Columns with a row for each type of unit."""

    counts: Array
    zipf: Array  # in general text
    contrast: Array  # log10 of how much commoner it is here than in general text
    topicality: Array  # how close its vector is to those of the text's keywords, in standard deviations

    @classmethod
    def of(cls, units: Units) -> "Keyness":
        counts = np.bincount(units.types)
        zipf = word_frequency.zipf(units.type_names)
        contrast = np.log10(counts / max(len(units), MIN_TEXT_LENGTH) * _ZIPF_WORDS) - zipf
        return cls(counts, zipf, contrast.clip(0, MAX_CONTRAST), _topicality(units, counts, contrast))


def _topicality(units: Units, counts: Array, contrast: Array) -> Array:
    is_content = np.bincount(units.types, units.may_stand_alone) > 0
    if is_content.sum() < 2 * NEIGHBOURS:
        return np.zeros(len(counts))
    _, first_units = np.unique(units.types, return_index=True)
    vectors = units.tokens.vectors[units.tokens.forms[units.last_tokens[first_units]]]
    vectors = l2_normalize(vectors - vectors[is_content].mean(0))

    # A keyword is frequent, and more than ten times as common here as in general text.
    keyword_scores = np.sqrt(counts) * (contrast - 1).clip(0, MAX_CONTRAST - 1) * is_content
    keywords = np.argsort(-keyword_scores, kind="stable")[:MAX_KEYWORDS]
    cosines = vectors @ vectors[keywords].T  # [types, keywords]
    cosines[keywords, np.arange(len(keywords))] = 0  # no keyword is a neighbour of itself
    nearness = np.partition(cosines, -NEIGHBOURS)[:, -NEIGHBOURS:].mean(1)
    return (nearness - nearness[is_content].mean()) / max(nearness[is_content].std(), 1e-6)
