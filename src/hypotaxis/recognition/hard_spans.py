"""Joins the words on which translation is likely to break into spans, and gives each a reason in plain words.

The network finds the words. A reason is the first of some rules that fits, so it says what is there, not what the
network weighed.
"""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.records import HardSpan
from hypotaxis.core.words import Words
from hypotaxis.metrics.familiarity import Familiarity

REASONS = (  # a span takes the first that fits any of its words
    "an idiom",
    "a name",
    "a term",
    "a rare word",
    "a dropped subject",
    "a long modifier",
    "a clause chain",
    "a number",
    "word choice",
)
LONG_MODIFIER = 6  # words
MAX_RARE_FREQUENCY = 0.5  # as `Familiarity` has it: about fifty times in the counted text
JOINERS = "-‐·•"  # punctuation within a name or a compound, as in Jean-Luc


def _lacks_subject(words: Words) -> Array:
    """Returns the mask of the Chinese main verbs and links of chains before which their sentence has no subject."""
    subjects_so_far = words.related("nsubj", "csubj").cumsum()
    subjects_before_sentence = np.append(0, subjects_so_far)[words.firsts[np.cumsum(words.trees.opening) - 1]]
    is_main_verb = words.tagged("VERB") & words.related("root", "conj", "parataxis") & (words.depths <= 1)
    return words.chinese & is_main_verb & (subjects_so_far == subjects_before_sentence)


def _heads_long_modifier(words: Words) -> Array:
    mask = np.zeros(len(words), bool)
    for kind in "relative_clause", "content_clause", "stacked_modifiers":
        heads, starts, ends = words.constructions.by_kind[kind]
        mask[heads[ends - starts >= LONG_MODIFIER]] = True
    return mask


def _word_reasons(words: Words, familiarity: Familiarity, in_idiom: Array) -> Array:
    """Returns, for each word, the position of its first reason."""
    is_rare = familiarity.frequency <= MAX_RARE_FREQUENCY
    is_noun = words.tagged("NOUN")
    in_compound = words.related("compound")
    in_compound |= words.dependents(in_compound) > 0
    heads_chain_link = np.zeros(len(words), bool)
    heads_chain_link[words.constructions.by_kind["clause_chain"][0]] = True
    fits = {
        "an idiom": in_idiom,
        "a name": words.tagged("PROPN"),
        "a term": is_noun & (is_rare | in_compound),
        "a rare word": is_rare & ~words.tagged("NUM"),
        "a dropped subject": _lacks_subject(words),
        "a long modifier": _heads_long_modifier(words),
        "a clause chain": heads_chain_link & ~is_noun,
        "a number": words.tagged("NUM"),
        "word choice": np.ones(len(words), bool),
    }
    return np.array([fits[reason] for reason in REASONS]).argmax(0)


def _follows_break(words: Words, may_join: Array) -> Array:
    """Returns the mask of the words that open a sentence, or follow punctuation other than a joiner."""
    is_first = words.trees.opening
    follows_break = words.follows_punctuation | is_first
    follows_one_mark = words.follows_punctuation & ~is_first & (words.starts == np.roll(words.ends, 1) + 1)
    for word in np.flatnonzero(follows_one_mark & may_join & np.roll(may_join, 1)):
        sentence = words.sentences[words.sentence[word]]
        follows_break[word] = sentence.text[words.starts[word] - sentence.offset - 1] not in JOINERS
    return follows_break


def _with_whole_runs(is_hard: Array, in_run: Array, follows_break: Array) -> Array:
    """Marks all of each run of words, such as an idiom, of which one is hard."""
    run_numbers = np.cumsum(~in_run | follows_break | ~np.roll(in_run, 1))
    return (np.bincount(run_numbers, is_hard) > 0)[run_numbers]


def hard_spans(words: Words, is_hard: Array, familiarity: Familiarity) -> list[list[HardSpan]]:
    """Returns each sentence's spans: runs of hard words that no punctuation parts, with whole idioms and names."""
    spans: list[list[HardSpan]] = [[] for _ in words.sentences]
    if not is_hard.any():
        return spans
    in_idiom = familiarity.idiom & words.chinese  # in English it could only be a collision of hashes
    in_name = words.tagged("PROPN")
    follows_break = _follows_break(words, is_hard | in_name)
    is_hard = _with_whole_runs(is_hard, in_idiom, follows_break) | _with_whole_runs(is_hard, in_name, follows_break)
    hard_words = np.flatnonzero(is_hard)
    firsts = np.flatnonzero((np.diff(hard_words, prepend=-2) > 1) | follows_break[hard_words])
    lasts = np.append(firsts[1:], len(hard_words)) - 1
    reasons = np.minimum.reduceat(_word_reasons(words, familiarity, in_idiom)[hard_words], firsts)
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
