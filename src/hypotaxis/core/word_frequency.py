"""How common a word is in general text, by wordfreq."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import HAN

UNSEEN_ZIPF = 1.0  # the value of a word that general text lacks


@cache
def _shares(chinese: bool) -> dict[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict("zh" if chinese else "en")


def _share(word: str) -> float:
    shares = _shares(not word.isascii() and bool(HAN.search(word)))
    return min(shares.get(part, 0) for part in word.split()) / 30 if " " in word else shares.get(word, 0)


def zipf(words: Iterable[str]) -> Array:
    """log10 of each one's occurrences in a billion words. They are in lower case; a compound has spaces within it."""
    return np.log10(np.fromiter(map(_share, words), float) * 1e9 + 10**UNSEEN_ZIPF)
