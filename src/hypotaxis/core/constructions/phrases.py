"""Long phrases: stacked modifiers and coordinations."""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.constructions.clauses import Clauses
from hypotaxis.core.constructions.construction import Construction

MIN_STACKED_MODIFIERS = 2
MIN_PHRASE_WORDS = 6  # of stacked modifiers with their noun, or of three conjuncts or more
MIN_PAIR_WORDS = 12  # of two conjuncts


def long_phrases(clauses: Clauses) -> dict[str, Construction]:
    trees = clauses.trees
    words = trees.words
    positions = np.arange(len(words))
    subtree_starts, subtree_ends = words.extents

    def extended_left(starts: Array, dependents: Array) -> Array:
        extended = starts.copy()
        np.minimum.at(extended, words.heads[dependents], subtree_starts[dependents])
        return extended

    modifiers = trees.precedes_head & words.related("amod", "nmod", "compound", "acl")
    modifier_starts = extended_left(positions, modifiers)
    is_stacked = words.tagged("NOUN", "PROPN") & (words.dependents(modifiers) >= MIN_STACKED_MODIFIERS)
    is_stacked &= positions + 1 - modifier_starts >= MIN_PHRASE_WORDS

    # A coordination begins with the determiners and modifiers of its first conjunct, and leaves out what all share.
    # Coordinate Chinese clauses are chains or serial verbs instead.
    conjuncts = words.related("conj") & (words.heads >= 0) & ~trees.precedes_head
    conjuncts &= ~(words.chinese & clauses.coordinate)
    starts = extended_left(modifier_starts, trees.precedes_head & words.related("det", "nummod"))
    ends = positions + 1
    np.maximum.at(ends, words.heads[conjuncts], subtree_ends[conjuncts])
    later_conjuncts = words.dependents(conjuncts)
    min_words = np.where(later_conjuncts > 1, MIN_PHRASE_WORDS, MIN_PAIR_WORDS)
    is_long_coordination = (later_conjuncts > 0) & (ends - starts >= min_words)

    return {
        "stacked_modifiers": Construction.where(is_stacked, modifier_starts, positions + 1),
        "coordination": Construction.where(is_long_coordination, starts, ends),
    }
