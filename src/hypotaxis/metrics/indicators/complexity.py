"""Indicators of the complexity of one side's trees.

To add one, declare it in COMPLEXITY, and have `count_complexity` return any count that it lacks.
"""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree import ancestors
from hypotaxis.core.words import Words
from hypotaxis.metrics.measure import Counts, Measure

LONG_ARC = 5  # an arc that spans more words than this is long

BALANCE = Measure(
    "balance",
    "Balance",
    "1 − Σ|left − right| ÷ Σ(left + right) over heads, where left and right count the words below a head on each side",
    numerator="balanced_below",
    denominator="depth_sum",  # a word is below as many heads as it is deep
)
COMPLEXITY = (
    Measure(
        "depth",
        "Depth",
        "mean number of arcs between a non-root word and the root",
        numerator="depth_sum",
        denominator="arcs",
    ),
    Measure(
        "clause_levels",
        "Clause levels",
        "most subordinate clauses on one path from the root, as a mean over sentences",
        numerator="clause_level_sum",
        denominator="sentences",
    ),
    Measure(
        "long_distance",
        "Long arcs",
        f"share of arcs longer than {LONG_ARC} words",
        numerator="long_arcs",
        denominator="arcs",
    ),
    Measure(
        "branching",
        "Branching",
        "arcs ÷ words that have a dependent",
        numerator="arcs",
        denominator="heads",
    ),
    BALANCE,
    Measure(
        "sentence_length",
        "Words a sentence",
        "words ÷ sentences, without punctuation",
        numerator="words",
        denominator="sentences",
        digits=1,
        of_length=True,
    ),
)


def long_arcs(words: Words) -> Array:
    """Returns whether each word is the dependent of a long arc."""
    arc_lengths = abs(words.heads - np.arange(len(words)))
    return (words.heads >= 0) & (arc_lengths > LONG_ARC)


def _imbalance(words: Words) -> Array:
    """Returns |left − right| for each word, where left and right count its descendants on each side."""
    right_minus_left = np.zeros(len(words), np.int64)
    for descendants, heads in ancestors(words.heads):
        np.add.at(right_minus_left, heads, np.sign(descendants - heads))
    return abs(right_minus_left)


def count_complexity(words: Words) -> Counts:
    """Returns the counts behind COMPLEXITY for each side."""
    has_head = words.heads >= 0
    first_words = words.firsts
    deepest_levels = np.maximum.reduceat(words.constructions.clauses.levels, first_words)  # of each sentence
    return {
        "words": words.counts,
        "sentences": words.total(np.ones(len(first_words)), first_words),
        "arcs": words.total(has_head),
        "depth_sum": words.total(words.depths),
        "clause_level_sum": words.total(deepest_levels, first_words),
        "long_arcs": words.total(long_arcs(words)),
        "heads": words.total(words.dependents(has_head) > 0),
        "balanced_below": words.total(words.depths - _imbalance(words)),
    }
