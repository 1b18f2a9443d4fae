"""Tells by the shipped lexicon whether two texts translate each other. It needs no parse, so it can judge a layout."""

from functools import cache

import numpy as np
import regex

from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.alignment.word_keys import chinese_keys, english_key, lexicon_spelling
from hypotaxis.core.language import HAN, LETTERS_PER_HAN, weighted_length
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.pipeline.loading import LEXICON

MIN_ENTRY_SCORE = 0.2  # from which the lexicon's entry counts as a translation
MAX_JUDGED_CHARACTERS = 300  # of Chinese. Longer texts are judged by their openings.
MAX_FREE_LENGTH_RATIO = 2  # texts whose lengths differ by more match less
_WORD = regex.compile(r"\p{Latin}+|\d+")
_FUNCTION_CHARACTERS = frozenset("的了着是在和也就都吧呢啊一个")
_FUNCTION_WORDS = frozenset(
    "a an the of to in on at for with by from as and that is are was were be been it its s t has have had".split()
)


@cache
def _lexicon() -> Lexicon:
    return Lexicon.load(SHIPPED / "fast" / LEXICON)


def lexical_match(chinese: str, english: str) -> float:
    """Returns how much of each text has a translation or a copy in the other, from 0 to 1.

    That is the harmonic mean of two shares: of the Han characters, and of the English content words.
    """
    lengths = weighted_length(chinese), weighted_length(english)
    chinese = lexicon_spelling(chinese[:MAX_JUDGED_CHARACTERS])
    english = lexicon_spelling(english[: LETTERS_PER_HAN * MAX_JUDGED_CHARACTERS])
    starts = [han.start() for han in HAN.finditer(chinese) if han[0] not in _FUNCTION_CHARACTERS]
    words = [word for word in _WORD.findall(english) if word not in _FUNCTION_WORDS]
    if not starts or not words:
        return 0.0

    keys = np.array([_keys_at(chinese, start) for start in starts])
    scores = _lexicon().scores(keys.ravel(), np.array(list(map(english_key, words))))
    english_given_chinese, chinese_given_english, _ = scores.reshape(-1, *keys.shape, len(words))
    is_linked = (english_given_chinese * chinese_given_english >= MIN_ENTRY_SCORE**2).any(1)  # [characters, words]
    is_copied = np.isin(words, _WORD.findall(chinese))
    chinese_share = is_linked.any(1).mean()
    english_share = (is_linked.any(0) | is_copied).mean()
    if not chinese_share:
        return 0.0
    length_fit = min(1, MAX_FREE_LENGTH_RATIO * min(lengths) / max(lengths))
    return float(length_fit * 2 * chinese_share * english_share / (chinese_share + english_share))


def _keys_at(text: str, position: int) -> list[int]:
    """Returns the keys of a character, of the word that it is alone, and of the words of two that hold it."""
    word_key, character_key, *_ = chinese_keys(text[position])
    bigrams = text[max(position - 1, 0) : position + 1], text[position : position + 2]
    return [character_key, word_key, *(chinese_keys(bigram)[0] for bigram in bigrams)]
