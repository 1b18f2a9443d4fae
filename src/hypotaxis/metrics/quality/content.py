"""Tells omitted, added and misaligned content from a free translation, by what is left without links.

A network of a few hundred weights judges. It is fitted to translations with seeded faults, so any change to its
features calls for fitting it again.
"""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.metrics.indicators.groups import Grouped

KINDS = "omitted", "added", "misaligned"
WEIGHTS = SHIPPED / "flags.json"
_WEIGHT_NAMES = "inner", "inner_bias", "outer", "outer_bias", "threshold"

# What a word adds to a gap, in tenths of an unlinked content word.
_UNLINKED_CONTENT_WORD = 10
_UNLINKED_FUNCTION_WORD = 4
_LINKED_CONTENT_WORD = -20
_LINKED_FUNCTION_WORD = -7


class _SideFeatures(NamedTuple):
    """The features of one side, each with a value for each segment.

    The constants that are added to counts smooth those of short segments, and the divisors bring the logs near 1.
    """

    unlinked_content: Array
    unlinked_nouns: Array
    unlinked_function_words: Array
    longest_gap: Array
    log_words: Array
    log_letters: Array
    log_commas: Array
    log_roots: Array


def _longest_gap(side: Grouped) -> Array:
    """Returns, for each segment, the most by which unlinked words outweigh linked ones in any stretch."""
    words = side.words
    if_unlinked = np.where(words.content, _UNLINKED_CONTENT_WORD, _UNLINKED_FUNCTION_WORD)
    if_linked = np.where(words.content, _LINKED_CONTENT_WORD, _LINKED_FUNCTION_WORD)
    weights = np.where(side.group < 0, if_unlinked, if_linked)
    running_sums = weights.cumsum() - (words.side << 32)  # so that no stretch reaches back into another segment
    best_ending_here = running_sums - np.minimum.accumulate(running_sums - weights)
    longest = np.zeros(len(words.counts), np.int64)
    np.maximum.at(longest, words.side, best_ending_here)
    return longest / _UNLINKED_CONTENT_WORD


def _side_features(side: Grouped) -> _SideFeatures:
    words = side.words
    unlinked = side.group < 0
    content_words = words.total(words.content)
    is_noun = words.tagged("NOUN", "PROPN", "NUM")
    letters = (words.ends - words.starts) * np.where(words.chinese, 3, 1)  # a Han character says as much as three
    follows_word_of_side = np.diff(words.side, prepend=-1) == 0
    commas_before = np.where(follows_word_of_side, np.diff(words.commas, prepend=0), 0)
    return _SideFeatures(
        unlinked_content=(content_words - side.linked_content()) / (content_words + 3),
        unlinked_nouns=words.total(is_noun & unlinked) / (words.total(is_noun) + 3),
        unlinked_function_words=words.total(unlinked & ~words.content) / (words.counts + 4),
        longest_gap=_longest_gap(side) / (content_words + 3),
        log_words=np.log(words.counts + 3) / 4,
        log_letters=np.log(words.total(letters) + 12) / 4,
        log_commas=np.log(words.total(commas_before) + 2) / 2,
        log_roots=np.log(words.total(words.heads < 0) + 1),
    )


def evidence(source: Grouped, target: Grouped) -> Array:
    """Returns the network's input, [segments, features]."""
    source_features = _side_features(source)
    target_features = _side_features(target)
    log_word_ratio = 4 * (target_features.log_words - source_features.log_words)
    log_letter_ratio = 4 * (target_features.log_letters - source_features.log_letters)
    kept_arc_share = source.kept_arcs(target) / (source.group_counts() + 3)
    chinese_share = source.words.total(source.words.chinese) / source.words.counts.clip(1)
    return np.column_stack(
        [*source_features, *target_features, log_word_ratio, log_letter_ratio, kept_arc_share, chinese_share]
    )


@cache
def _shipped_weights() -> dict[str, Array]:
    stored = json.loads(WEIGHTS.read_bytes())
    return {name: np.array(stored[name]) for name in _WEIGHT_NAMES}


def kind_probabilities(features: Array, weights: dict[str, Array]) -> Array:
    """Returns the probabilities [segments, KINDS]. What is left of 1 is the probability of no fault."""
    hidden = np.tanh(np.einsum("si,ih->sh", features, weights["inner"]) + weights["inner_bias"])
    odds = np.exp(np.einsum("sh,hk->sk", hidden, weights["outer"]) + weights["outer_bias"])
    return odds[:, 1:] / odds.sum(1, keepdims=True)


def content_faults(source: Grouped, target: Grouped) -> list[str | None]:
    """Returns each segment's likeliest fault if a fault is likely enough, and else None."""
    weights = _shipped_weights()
    probabilities = kind_probabilities(evidence(source, target), weights)
    is_faulty = probabilities.sum(1) > weights["threshold"]
    return [KINDS[kind] if faulty else None for kind, faulty in zip(probabilities.argmax(1), is_faulty, strict=True)]
