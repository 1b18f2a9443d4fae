"""What the aligner knows of a word from its spelling alone."""

import re
import unicodedata
from collections.abc import Mapping
from zlib import crc32

import numpy as np

from hypotaxis.core.arrays import Array, l2_normalize
from hypotaxis.core.language import HAN
from hypotaxis.core.normalization import normalize

CHARACTERS = 4  # of a Chinese word that are looked up one by one
LETTERS, SOUNDS = 32, 96

_SUFFIX = re.compile(r"(?<=\w{3})(?:i?e?s|i?ed|ings?|i?ly|[ey])$")
_DOUBLED = re.compile(r"([b-df-hj-np-tv-z])\1$")
_DIGITS = re.compile(r"\d(?:[\d,.]*\d)?")
_MARKS = str.maketrans("。、“”‘’《》〈〉【】–—", '.,""\'\'""""[]--')
_ALIKE = bytes.maketrans(b"pdgcqlvwzxjy", b"btkkkrffsssi")


def _hash(text: str) -> int:
    return crc32(text.encode()) or 1


def lexicon_spelling(word: str) -> str:
    return unicodedata.normalize("NFKC", normalize(word)).casefold()


def stem(word: str) -> str:
    """Crude on purpose: it brings `decide`, `decided` and `deciding` together, and `develop` and `development`."""
    return _DOUBLED.sub(r"\1", _SUFFIX.sub("", word.replace("’", "'")))[:6]


def chinese_keys(word: str) -> list[int]:
    """The word's key in the lexicon, then its characters', and 0 for those that it lacks."""
    characters = [_hash(f" {character}") for character in HAN.findall(word)[-CHARACTERS:]]
    return [_hash(word), *characters, *[0] * (CHARACTERS - len(characters))]


def english_key(word: str) -> int:
    return _hash(stem(word))


def copy_key(word: str) -> int:
    """The same for words that a translator would copy: `22日` and `22nd`, `3,000` and `3000`, `。` and `.`."""
    number = _DIGITS.search(word)
    return _hash(number[0].replace(",", "") if number else word.translate(_MARKS))


def letters(word: str, pinyin: Mapping[int, str]) -> bytes:
    """The word in Latin letters as spelt, and again as roughly heard, in LETTERS bytes."""
    spelt = word.translate(pinyin).encode()[: LETTERS // 2]
    heard = spelt[:1].translate(_ALIKE) + spelt[1:].translate(_ALIKE, b"aeiouh")
    return (b"^%b$\0<%b>" % (spelt, heard.upper()))[:LETTERS].ljust(LETTERS, b"\0")


def sounds(rows: Array) -> Array:
    """From rows of `letters`, unit vectors of letter pairs, which are close for a name and its transliteration."""
    word, at = np.nonzero((rows[:, :-1] > 0) & (rows[:, 1:] > 0))
    codes = (rows[word, at] * np.uint32(256) + rows[word, at + 1]) * np.uint32(2_654_435_761) >> np.uint32(16)
    sums = np.bincount(word * SOUNDS + (codes >> 1) % SOUNDS, (codes & 1) * 2.0 - 1, len(rows) * SOUNDS)
    return l2_normalize(sums.astype(np.float32).reshape(-1, SOUNDS))
