"""Indicators of one side's trees."""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree import ancestors, path_sums
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.clauses import subordinate_clauses
from hypotaxis.metrics.measure import Counts, Measure

LONG_ARC = 5

BALANCE = Measure(
    "balance",
    "Balance",
    "1 − Σ|left − right| ÷ Σ(left + right) over heads, where left and right count the words below a head on each side",
    "balanced_below",
    "depth_sum",  # a word is below as many heads as it is deep
)
COMPLEXITY = (
    Measure("depth", "Depth", "mean number of arcs between a non-root word and the root", "depth_sum", "arcs"),
    Measure(
        "clause_levels",
        "Clause levels",
        "most subordinate clauses on one path from the root, as a mean over sentences",
        "clause_level_sum",
        "sentences",
    ),
    Measure("long_distance", "Long arcs", f"share of arcs longer than {LONG_ARC} words", "long_arcs", "arcs"),
    Measure("branching", "Branching", "arcs ÷ words that have a dependent", "arcs", "heads"),
    BALANCE,
    Measure("sentence_length", "Words a sentence", "words ÷ sentences, without punctuation", "words", "sentences"),
)


def long_arcs(words: Words) -> Array:
    """The words that hang from one."""
    return (words.heads >= 0) & (abs(words.heads - np.arange(len(words))) > LONG_ARC)


def count_complexity(words: Words) -> Counts:
    size, has_head = len(words), words.heads >= 0
    firsts = words.firsts
    levels = path_sums(words.heads, subordinate_clauses(words))
    lean = np.zeros(size, np.int64)
    for below, above in ancestors(words.heads):
        np.add.at(lean, above, np.sign(below - above))
    return {
        "words": words.counts,
        "sentences": words.total(np.ones(len(firsts)), firsts),
        "arcs": words.total(has_head),
        "depth_sum": words.total(words.depths),
        "clause_level_sum": words.total(np.maximum.reduceat(levels, firsts), firsts),
        "long_arcs": words.total(long_arcs(words)),
        "heads": words.total(np.bincount(words.heads[has_head], minlength=size) > 0),
        "balanced_below": words.total(words.depths - abs(lean)),
    }
