"""Faults that show in the two texts alone, without a parse: a translation that loops, and one that is a copy."""

from itertools import pairwise

import numpy as np
import regex

from hypotaxis.core.language import HAN, detect_language, weighted_length

MIN_LOOP_REPEATS = 4
MAX_LOOP_LENGTH = 40  # of the stretch that is repeated, in words or Han characters
LONG_STRETCH = 4  # a stretch of so many words or Han characters counts as one repeat more
MIN_REPEATED_BIGRAMS = 2  # with fewer, no stretch stands three times in a row, and the search is skipped
STUTTER_REPEATS = 8

_TOKEN = regex.compile(r"\p{Han}|[^\W\d\p{Han}]+|\d+")
_STUTTER = regex.compile(rf"([^\W\d]{{1,12}}?)\1{{{STUTTER_REPEATS - 1}}}")  # a loop within a word
_LETTERS = regex.compile(r"\p{L}{2}|\p{Han}")
_ADDRESS_OR_CODE = regex.compile(r"\S*(?:[\d_/@]|\.\w)\S*")


def _max_repeats(text: str) -> int:
    """Returns the most times that one stretch stands in a row, counting one more if the stretch is long."""
    tokens = _TOKEN.findall(text.casefold())
    repeated_bigrams = len(tokens) - 1 - len(set(pairwise(tokens)))
    if repeated_bigrams < MIN_REPEATED_BIGRAMS:
        return STUTTER_REPEATS if _STUTTER.search(text) else 1
    codes = np.fromiter(map(hash, tokens), np.int64)
    max_repeats = 1
    for period in range(1, min(len(tokens) // 2, MAX_LOOP_LENGTH) + 1):
        matches = (codes[period:] == codes[:-period]).tobytes()  # as bytes, whose runs are quick to find
        if b"\1" * period not in matches:
            continue
        longest_run = max(map(len, matches.split(b"\0")))
        repeats = longest_run // period + 1
        if period >= LONG_STRETCH:
            repeats += 1
        max_repeats = max(max_repeats, repeats)
    return max_repeats


def is_looping(source: str, translation: str) -> bool:
    """Returns whether the translation repeats something at least twice more often than the source does."""
    repeats = _max_repeats(translation)
    return repeats >= MIN_LOOP_REPEATS and repeats > _max_repeats(source) + 1


def is_untranslated(source: str, translation: str) -> bool:
    """Returns whether the translation is in its source's language.

    An address or a code may be copied, and Chinese may borrow many Latin words.
    """
    if not _LETTERS.search(source) or not _LETTERS.search(translation):
        return False
    if detect_language(source) == "en":
        return not HAN.search(translation) and not _ADDRESS_OR_CODE.fullmatch(source.strip())
    if detect_language(translation) == "en":
        return False
    han_characters = len(HAN.findall(translation))
    return 4 * han_characters > weighted_length(translation) // 2  # they make over 3/8 of its weighted length
