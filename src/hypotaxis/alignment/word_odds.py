"""How likely each word of a Chinese passage is to translate each word of an English one."""

from dataclasses import replace

import numpy as np

from hypotaxis.alignment.document import is_tagged
from hypotaxis.alignment.evidence import COPY_PLANE, COSINE_PLANE, SOUND_PLANE, Evidence, LinkableWords
from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.alignment.text_profile import TextProfile
from hypotaxis.alignment.word_keys import sound_vectors
from hypotaxis.core.arrays import Array

_CHANCE_SOUND_LIKENESS = 0.3
MAX_LOG_ODDS = 9.0  # beyond which further evidence adds nothing
ODDS_FLOOR = 0.2  # of any two words

TRANSLATED_SHARE = 0.5  # of words, that have a counterpart

# A short text lacks surroundings to compare with. So many words with the usual mean odds stand in for them.
PRIOR_WORDS = 50
_USUAL_ODDS = 8.0


def _word_types(words: LinkableWords) -> tuple[LinkableWords, Array]:
    """Returns one word of each spelling, with its sound and without its vector, and each word's index among them."""
    _, first_words, types = np.unique(words.keys["chinese"][:, 0], return_index=True, return_inverse=True)
    distinct = words[first_words]
    return replace(distinct, sounds=sound_vectors(distinct.keys["romanized"]), vectors=distinct.vectors[:, :0]), types


def spelling_evidence(
    chinese: LinkableWords, english: LinkableWords, evidence: Evidence, text_lexicon: Lexicon
) -> tuple[Array, Array, Array]:
    """Returns planes [kinds of evidence, Chinese spellings, English spellings], and each word's row or column."""
    chinese, rows = _word_types(chinese)
    english, columns = _word_types(english)
    planes = evidence.planes(chinese, english)
    name_likeness = (planes[SOUND_PLANE] - _CHANCE_SOUND_LIKENESS).clip(0) * is_tagged(english, "PROPN")
    copies = planes[COPY_PLANE] * ~english.is_punctuation
    text_scores = text_lexicon.scores(chinese.keys["chinese"][:, 0], english.keys["english"])
    return np.concatenate([planes[:COSINE_PLANE], [name_likeness, copies], text_scores]), rows, columns


def standard_cosines(chinese: LinkableWords, english: LinkableWords, profile: TextProfile) -> Array:
    """Returns by how many deviations each cosine exceeds chance, so that one weight serves every model's vectors."""
    return (chinese.vectors @ english.vectors.T - profile.cosine_median) / profile.cosine_spread


def word_odds(
    chinese: LinkableWords, english: LinkableWords, evidence: Evidence, profile: TextProfile, weights: Array
) -> Array:
    """Returns [Chinese words, English words]. `weights` are a bias, the cosine's, and those of `spelling_evidence`."""
    planes, rows, columns = spelling_evidence(chinese, english, evidence, profile.lexicon)
    log_odds = (np.tensordot(weights[2:], planes, 1) + weights[0])[:, columns][rows]
    log_odds += weights[1] * standard_cosines(chinese, english, profile)
    return np.exp(log_odds.clip(max=MAX_LOG_ODDS)) + ODDS_FLOOR


def background_odds(odds: Array) -> Array:
    """Returns each column's mean odds."""
    return (odds.sum(0) + PRIOR_WORDS * _USUAL_ODDS) / (len(odds) + PRIOR_WORDS)


def soft_links(odds: Array) -> Array:
    """Returns the probability of each link, where a word's possible partners compete for it."""
    links = odds / np.sqrt(odds.sum(0) + PRIOR_WORDS * _USUAL_ODDS)
    links /= np.sqrt(odds.sum(1, keepdims=True) + PRIOR_WORDS * _USUAL_ODDS)
    return links
