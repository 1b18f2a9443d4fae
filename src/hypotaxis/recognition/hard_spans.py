"""Joins the words on which translation is likely to break into spans, and gives each a reason in plain words.

The network finds the words. A reason is the first of some rules that fits, so it says what is there, not what the
network weighed.
"""

import numpy as np

from hypotaxis.core.arrays import Array, ragged_ranges
from hypotaxis.core.records import HardSpan
from hypotaxis.core.words import Words
from hypotaxis.metrics.familiarity import Familiarity

REASONS = (  # a span takes the first that fits any of its words
    "an idiom",
    "a name",
    "a dropped subject",
    "a term",
    "a long modifier",
    "a clause chain",
    "a rare word",
    "a number",
    "unusual wording",
)
LONG_MODIFIER = 6  # words
MAX_RARE_FREQUENCY = 0.5  # as `Familiarity` has it: about fifty times in the counted text


def _within(words: Words, starts: Array, ends: Array) -> Array:
    mask = np.zeros(len(words), bool)
    mask[ragged_ranges(starts, ends - starts)] = True
    return mask


def _lacks_subject(words: Words) -> Array:
    """Returns the mask of the Chinese main verbs and links of chains before which their sentence has no subject."""
    subjects_so_far = words.related("nsubj", "csubj").cumsum()
    subjects_before_sentence = np.append(0, subjects_so_far)[words.firsts[np.cumsum(_is_first(words)) - 1]]
    is_main_verb = words.tagged("VERB") & words.related("root", "conj", "parataxis") & (words.depths <= 1)
    return words.chinese & is_main_verb & (subjects_so_far == subjects_before_sentence)


def _is_first(words: Words) -> Array:
    return np.diff(words.sentence, prepend=-1) > 0


def _in_long_modifier(words: Words) -> Array:
    mask = np.zeros(len(words), bool)
    for kind in "relative_clause", "content_clause", "stacked_modifiers":
        _, starts, ends = words.constructions.by_kind[kind]
        is_long = ends - starts >= LONG_MODIFIER
        mask |= _within(words, starts[is_long], ends[is_long])
    return mask


def _word_reasons(words: Words, familiarity: Familiarity) -> Array:
    """Returns, for each word, the position of its first reason."""
    is_rare = familiarity.frequency <= MAX_RARE_FREQUENCY
    is_noun = words.tagged("NOUN")
    in_compound = words.related("compound")
    in_compound |= words.dependents(in_compound) > 0
    heads_chain_link = np.zeros(len(words), bool)
    heads_chain_link[words.constructions.by_kind["clause_chain"][0]] = True
    fits = {
        "an idiom": familiarity.idiom,
        "a name": words.tagged("PROPN"),
        "a dropped subject": _lacks_subject(words),
        "a term": is_noun & (is_rare | in_compound),
        "a long modifier": _in_long_modifier(words),
        "a clause chain": heads_chain_link,
        "a rare word": is_rare & ~words.tagged("NUM"),
        "a number": words.tagged("NUM"),
        "unusual wording": np.ones(len(words), bool),
    }
    return np.array([fits[reason] for reason in REASONS]).argmax(0)


def hard_spans(words: Words, is_hard: Array, familiarity: Familiarity) -> list[list[HardSpan]]:
    """Returns each sentence's spans. A span is a run of hard words, with any whole idiom, that no punctuation parts."""
    spans: list[list[HardSpan]] = [[] for _ in words.sentences]
    if not is_hard.any():
        return spans
    follows_break = words.follows_punctuation | _is_first(words)
    idiom_numbers = np.cumsum(~familiarity.idiom | follows_break | ~np.roll(familiarity.idiom, 1))
    is_hard = (np.bincount(idiom_numbers, is_hard) > 0)[idiom_numbers]
    hard_words = np.flatnonzero(is_hard)
    firsts = np.flatnonzero((np.diff(hard_words, prepend=-2) > 1) | follows_break[hard_words])
    lasts = np.append(firsts[1:], len(hard_words)) - 1
    reasons = np.minimum.reduceat(_word_reasons(words, familiarity)[hard_words], firsts)
    rows = zip(
        words.sentence[hard_words[firsts]].tolist(),
        words.starts[hard_words[firsts]].tolist(),
        words.ends[hard_words[lasts]].tolist(),
        reasons.tolist(),
        strict=True,
    )
    for sentence, start, end, reason in rows:
        spans[sentence].append({"start": start, "end": end, "reason": REASONS[reason]})
    return spans
