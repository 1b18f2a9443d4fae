"""The family of indices that says what a sentence asks of a learner: the levels of its words and of its grammar."""

from collections.abc import Sequence
from math import log1p

import numpy as np

from hypotaxis.core.tree_queries import Trees
from hypotaxis.metrics.indices.family import Family, count_word_values, mean
from hypotaxis.metrics.measure import Counts
from hypotaxis.tasks.grading.grammar.points import PointMatch, find_points
from hypotaxis.tasks.grading.listed_words import ListedWord, listed_words

_STEPS = 1, 2, 3, 4, 5  # the levels above which words and points are counted
_MAX_LEVEL = 6  # a word beyond the list is as often a plain thing, such as a giraffe, as a learned one
_FUNCTION_TAGS = frozenset(["ADV", "ADP", "AUX", "CCONJ", "SCONJ", "PART", "DET", "PRON"])


def _sentence_values(words: Sequence[ListedWord], points: Sequence[PointMatch]) -> dict[str, float]:
    to_learn = {word.headword: word for word in words if not word.is_name_or_number}.values()
    word_levels = sorted((min(word.estimated_level, _MAX_LEVEL) for word in to_learn), reverse=True)
    hardest, second_hardest, *_ = *word_levels, 1, 1
    function_levels = [word.level for word in to_learn if word.level and word.upos in _FUNCTION_TAGS]
    point_levels = {point.name: point.level for point in points}.values()
    return {
        "hardest_word": hardest,
        "second_hardest_word": second_hardest,
        "hardest_function_word": max(function_levels, default=1),
        "hardest_point": max(point_levels, default=1),
        **{f"words_above_{step}": log1p(sum(level > step for level in word_levels)) for step in _STEPS},
        **{f"points_above_{step}": log1p(sum(level > step for level in point_levels)) for step in _STEPS},
    }


def _count_demands(trees: Trees) -> Counts:
    words = trees.words
    sentences = [words.sentences[row] for row in words.sentence[words.firsts]]
    rows = list(map(_sentence_values, listed_words(sentences), find_points(sentences)))
    counts = Counts()
    for index in DEMANDS.indices:
        counts |= count_word_values(index.key, trees, np.array([row[index.key] for row in rows], float), words.firsts)
    return counts


DEMANDS = Family(
    "demands",
    "Levels of each sentence's words and grammar",
    "",
    None,
    [
        mean("hardest_word", "mean level of a sentence's hardest word"),
        mean("second_hardest_word", "mean level of a sentence's second hardest word"),
        mean("hardest_function_word", "mean level of a sentence's hardest adverb or function word"),
        mean("hardest_point", "mean level of a sentence's hardest grammar point"),
        *(mean(f"words_above_{step}", f"mean log of 1 + a sentence's words above level {step}") for step in _STEPS),
        *(mean(f"points_above_{step}", f"mean log of 1 + a sentence's points above level {step}") for step in _STEPS),
    ],
    _count_demands,
)
