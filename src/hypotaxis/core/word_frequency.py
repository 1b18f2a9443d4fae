"""How common a word is in general text, by wordfreq's lists, which are shipped with the models."""

import lzma
from collections.abc import Iterable
from functools import cache
from itertools import repeat

import msgspec
import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import HAN, Language
from hypotaxis.core.shipped import SHIPPED

UNSEEN_ZIPF = 1.0  # the value of a word that general text lacks
_ZIPF_OF_FIRST_BAND = 9  # a billion in a billion
_COMPOUND_RARITY = 30  # a compound is taken to be so many times rarer than its rarest part


def _bands(language: Language) -> list[str]:
    """Returns a string of words for each band. Each band is a centibel rarer than the one before."""
    content = lzma.decompress((SHIPPED / "frequencies" / f"{language}.json.xz").read_bytes())
    return msgspec.json.decode(content)["bands"]


@cache
def common_words(language: Language, min_zipf: int) -> frozenset[str]:
    """Returns the words of at least this `zipf`. They load in a fraction of the time that all frequencies take."""
    last_band = 100 * (_ZIPF_OF_FIRST_BAND - min_zipf)
    return frozenset(" ".join(_bands(language)[: last_band + 1]).split())


@cache
def _frequencies(language: Language) -> dict[str, float]:
    frequencies: dict[str, float] = {}
    for centibels, words in enumerate(_bands(language)):
        frequencies.update(zip(words.split(), repeat(10 ** (-centibels / 100))))
    return frequencies


def _frequency(word: str) -> float:
    is_chinese = not word.isascii() and HAN.search(word)
    frequencies = _frequencies("zh" if is_chinese else "en")
    if " " in word:
        return min(frequencies.get(part, 0) for part in word.split()) / _COMPOUND_RARITY
    return frequencies.get(word, 0)


def zipf(words: Iterable[str]) -> Array:
    """Returns log10 of each word's occurrences in a billion. Give lower case, with spaces within a compound."""
    return np.log10(np.fromiter(map(_frequency, words), float) * 1e9 + 10**UNSEEN_ZIPF)
