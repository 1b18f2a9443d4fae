"""Follows words and whole phrases of a source through the links, to what stands for them in the translation."""

import numpy as np

from hypotaxis.core.arrays import Array, ragged_ranges, row_indices, row_offsets
from hypotaxis.core.constructions.construction import Construction
from hypotaxis.core.tree import extents
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.groups import Grouped

# What a candidate gains, beside the F1 of its phrase's linked words against the construction's.
HEAD_PARTNER_BONUS = 0.2
PREDICATE_BONUS = 0.2
_ANCESTOR_LEVELS = 2  # above a partner, at which its phrase's head is sought


def lookup(values: Array, words: Array, missing: int | str = -1) -> Array:
    """Returns the values of these words, and `missing` for the word -1."""
    return np.append(values, missing)[words]


def _by_dependents(source: Words, target: Words, partners: Array, is_free: Array) -> Array:
    """Gives an unlinked word the free predicate from which its dependents' partners hang."""
    dependents = np.flatnonzero((partners >= 0) & (lookup(partners, source.heads, 0) < 0) & ~source.is_function_word)
    dependents = dependents[lookup(is_free, target.heads[partners[dependents]], False).astype(bool)]
    inferred = partners.copy()
    inferred[source.heads[dependents]] = target.heads[partners[dependents]]
    return inferred


def _by_position(source: Words, target: Words, partners: Array, is_free: Array) -> Array:
    """Gives an unlinked predicate the first free one that stands between the partners of its nearest linked words."""
    unlinked = np.flatnonzero(source.constructions.clauses.predicates & (partners < 0))
    linked = np.flatnonzero(partners >= 0)
    next_index = linked.searchsorted(unlinked)
    previous_words = lookup(linked, next_index - 1)
    next_words = lookup(linked, next_index)
    sides = source.side[unlinked]
    side_offsets = row_offsets(target.counts)
    lows = np.where(lookup(source.side, previous_words) == sides, lookup(partners, previous_words), side_offsets[sides])
    highs = np.where(lookup(source.side, next_words) == sides, lookup(partners, next_words), side_offsets[sides + 1])
    free = np.append(np.flatnonzero(is_free), len(target))
    first_free = free[free.searchsorted(lows)]
    inferred = partners.copy()
    inferred[unlinked] = np.where(first_free < highs, first_free, -1)
    return inferred


def word_partners(source: Grouped, target: Grouped) -> Array:
    """Returns each source word's partner, or -1: its group's top or, if that is a function word, the top's head.

    Free translation leaves many verbs without a link. They get a predicate that is no other word's partner.
    """
    words = target.words
    content_words = np.where(words.is_function_word & (words.heads >= 0), words.heads, np.arange(len(words)))
    partners = lookup(content_words[target.tops], source.group)
    for infer in _by_dependents, _by_position:
        is_free = words.constructions.clauses.predicates & (target.group < 0)
        is_free[partners[partners >= 0]] = False
        partners = infer(source.words, words, partners, is_free)
    return partners


def phrase_counterparts(source: Grouped, target: Grouped, partners: Array, phrases: Construction) -> Array:
    """Returns, for each phrase, the head of the translation's phrase that best holds its words and no others, or -1.

    A candidate is tried with all that hangs from it, and without its coordinate and adverbial clauses.
    """
    target_words = target.words
    stride = len(target_words) + 1  # an instance and a target word are packed into one sorted key
    evidence = np.where(source.words.is_function_word, -1, partners)
    sizes = phrases.ends - phrases.starts
    instances = row_indices(sizes)
    reached = evidence[ragged_ranges(phrases.starts, sizes)]
    linked_keys = np.unique((instances * stride + reached)[reached >= 0])
    counterparts = np.full(len(sizes), -1)
    if not len(linked_keys):
        return counterparts

    instances, ancestors = np.divmod(linked_keys, stride)
    candidate_keys = [linked_keys]
    for _ in range(_ANCESTOR_LEVELS):
        ancestors = np.where(target_words.heads[ancestors] >= 0, target_words.heads[ancestors], ancestors)
        candidate_keys.append(instances * stride + ancestors)
    linked_counts = np.bincount(instances, minlength=len(sizes))
    instances, candidates = np.divmod(np.unique(np.concatenate(candidate_keys)), stride)

    is_partner = np.zeros(len(target_words), bool)
    is_partner[evidence[evidence >= 0]] = True
    partners_before = row_offsets(is_partner)
    clauses = target_words.constructions.clauses
    is_detachable = clauses.coordinate | clauses.subordinate["adverbial_clause"]
    scores = np.zeros(len(candidates))
    for starts, ends in target_words.extents, extents(np.where(is_detachable, -1, target_words.heads)):
        first, end = starts[candidates], ends[candidates]
        shared = linked_keys.searchsorted(instances * stride + end) - linked_keys.searchsorted(
            instances * stride + first
        )
        f1 = 2 * shared / (linked_counts[instances] + partners_before[end] - partners_before[first])
        scores = np.maximum(scores, f1)
    scores += HEAD_PARTNER_BONUS * (candidates == partners[phrases.heads[instances]])
    scores += PREDICATE_BONUS * clauses.predicates[candidates]

    best_last = np.lexsort((target_words.depths[candidates], scores))
    counterparts[instances[best_last]] = candidates[best_last]  # of several assignments to one place, the last stays

    # In `had to leave`, the clause is that of `had`, unless that verb translates a word outside the phrase.
    governors = np.where(
        lookup(target_words.related("xcomp"), counterparts, False), target_words.heads[counterparts], -1
    )
    is_inside = np.isin(np.arange(len(sizes)) * stride + governors, linked_keys)
    is_taken = lookup(is_partner, governors, True).astype(bool) & ~is_inside
    return np.where(is_taken | (governors < 0), counterparts, governors)
