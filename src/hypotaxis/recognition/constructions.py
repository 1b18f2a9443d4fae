"""The first label function: the constructions of one tree."""

from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree import extents
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.clauses import chain_links
from hypotaxis.recognition.spans import CONSTRUCTIONS, DEPTHS, nested

MIN_CLAUSE_WORDS = 2
MIN_STACKED_MODIFIERS = 2
MIN_PHRASE_WORDS = 6  # of stacked modifiers with their noun, or of three conjuncts or more
MIN_PAIR_WORDS = 12  # of two conjuncts


class Construction(NamedTuple):
    """One kind of construction, with a value for each word."""

    is_head: Array  # whether the word heads one
    starts: Array  # if so, its first word
    ends: Array  # and the word after its last


def _clauses(is_head: Array, starts: Array, ends: Array) -> Construction:
    return Construction(is_head & (ends - starts >= MIN_CLAUSE_WORDS), starts, ends)


def _chain_clauses(words: Words, is_link: Array) -> Construction:
    """The treebank often hangs each link of a chain from the next. Here they stand side by side, and do not nest."""
    if not is_link.any():
        return _clauses(is_link, *words.extents)
    hangs_from_link = is_link & np.append(is_link, False)[words.heads]
    return _clauses(is_link, *extents(np.where(hangs_from_link, -1, words.heads)))


def _extend_left(words: Words, starts: Array, dependents: Array) -> Array:
    """Returns each word's start, moved left to take in the subtrees of these dependents of it."""
    extended = starts.copy()
    np.minimum.at(extended, words.heads[dependents], words.extents[0][dependents])
    return extended


def _extend_right(words: Words, ends: Array, dependents: Array) -> Array:
    """Returns each word's end, moved right to take in the subtrees of these dependents of it."""
    extended = ends.copy()
    np.maximum.at(extended, words.heads[dependents], words.extents[1][dependents])
    return extended


def _stacked_modifiers(words: Words) -> Construction:
    positions = np.arange(len(words))
    modifiers = (positions < words.heads) & words.related("amod", "nmod", "compound", "acl")
    starts = _extend_left(words, positions, modifiers)
    ends = positions + 1
    is_stacked = (words.dependents(modifiers) >= MIN_STACKED_MODIFIERS) & (ends - starts >= MIN_PHRASE_WORDS)
    return Construction(words.tagged("NOUN", "PROPN") & is_stacked, starts, ends)


def _coordinations(words: Words, modifier_starts: Array) -> Construction:
    """A coordination begins with the determiners and modifiers of its first conjunct, and leaves out what all share."""
    positions = np.arange(len(words))
    determiners = (positions < words.heads) & words.related("det", "nummod")
    conjuncts = (positions > words.heads) & (words.heads >= 0) & words.related("conj")
    starts = _extend_left(words, modifier_starts, determiners)
    ends = _extend_right(words, positions + 1, conjuncts)
    later_conjuncts = words.dependents(conjuncts)
    min_words = np.where(later_conjuncts > 1, MIN_PHRASE_WORDS, MIN_PAIR_WORDS)
    return Construction((later_conjuncts > 0) & (ends - starts >= min_words), starts, ends)


def find_constructions(words: Words) -> dict[str, Construction]:
    """Returns where each kind of CONSTRUCTIONS stands."""
    is_link = chain_links(words)
    stacked_modifiers = _stacked_modifiers(words)
    return {
        "clause_chain": _chain_clauses(words, is_link),
        "adverbial_clause": _clauses(words.related("advcl") & ~is_link, *words.extents),
        "complement_clause": _clauses(words.related("ccomp", "csubj"), *words.extents),
        "relative_clause": _clauses(words.related("acl"), *words.extents),
        "stacked_modifiers": stacked_modifiers,
        "coordination": _coordinations(words, stacked_modifiers.starts),
    }


def construction_tags(words: Words) -> Array:
    """Returns the tags [words, LAYERS] of the constructions. The layer of shifts is left empty."""
    by_name = find_constructions(words)
    by_kind = [by_name[name] for name in CONSTRUCTIONS]
    is_head = np.stack([construction.is_head for construction in by_kind])  # [CONSTRUCTIONS, words]
    starts = np.stack([construction.starts for construction in by_kind])
    ends = np.stack([construction.ends for construction in by_kind])
    kinds, _ = np.nonzero(is_head)
    return nested(starts[is_head], ends[is_head], kinds, DEPTHS).tags(len(words))
