"""What the aligner knows of a word from its spelling alone."""

import re
import unicodedata
from collections.abc import Mapping
from zlib import crc32

import numpy as np

from hypotaxis.core.arrays import Array, l2_normalize
from hypotaxis.core.language import HAN
from hypotaxis.core.normalization import normalize

MAX_CHARACTERS = 4  # at the end of a Chinese word, which are also looked up one by one
ROMANIZED_BYTES = 32
SOUND_WIDTH = 96

_STEM_LETTERS = 6
_SUFFIX = re.compile(r"(?<=\w{3})(?:i?e?s|i?ed|ings?|i?ly|[ey])$")
_DOUBLED_CONSONANT = re.compile(r"([b-df-hj-np-tv-z])\1$")
_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")
_ASCII_MARKS = str.maketrans("。、“”‘’《》〈〉【】–—", '.,""\'\'""""[]--')
_SIMILAR_CONSONANTS = bytes.maketrans(b"pdgcqlvwzxjy", b"btkkkrffsssi")
_FIBONACCI_MULTIPLIER = np.uint32(2_654_435_761)


def _key(text: str) -> int:
    return crc32(text.encode()) or 1


def lexicon_spelling(word: str) -> str:
    return unicodedata.normalize("NFKC", normalize(word)).casefold()


def stem(word: str) -> str:
    """Returns a stem so crude that `decide` and `deciding` share it, and so do `develop` and `development`."""
    without_suffix = _SUFFIX.sub("", word.replace("’", "'"))
    return _DOUBLED_CONSONANT.sub(r"\1", without_suffix)[:_STEM_LETTERS]


def chinese_keys(word: str) -> list[int]:
    """Returns the word's key in the lexicon, then its characters' keys, and 0 for those that it lacks."""
    character_keys = [_key(f" {character}") for character in HAN.findall(word)[-MAX_CHARACTERS:]]
    padding = [0] * (MAX_CHARACTERS - len(character_keys))
    return [_key(word), *character_keys, *padding]


def english_key(word: str) -> int:
    return _key(stem(word))


def copy_key(word: str) -> int:
    """Returns one key for words that a translator would copy: `22日` and `22nd`, `3,000` and `3000`, `。` and `.`."""
    number = _NUMBER.search(word)
    return _key(number[0].replace(",", "") if number else word.translate(_ASCII_MARKS))


def romanize(word: str, pinyin: Mapping[int, str]) -> bytes:
    """Returns the word in Latin letters and then its rough consonants, padded to `ROMANIZED_BYTES`."""
    letters = word.translate(pinyin).encode()[: ROMANIZED_BYTES // 2]
    consonants = letters[:1].translate(_SIMILAR_CONSONANTS) + letters[1:].translate(_SIMILAR_CONSONANTS, b"aeiouh")
    both = b"^%b$\0<%b>" % (letters, consonants.upper())
    return both[:ROMANIZED_BYTES].ljust(ROMANIZED_BYTES, b"\0")


def sound_vectors(romanized: Array) -> Array:
    """Hashes the letter bigrams of each row into a unit vector, which is close for a name and its transliteration."""
    letters = np.pad(romanized, ((0, 0), (0, 1))).ravel()
    positions = np.flatnonzero((letters[:-1] > 0) & (letters[1:] > 0))
    words = positions // (ROMANIZED_BYTES + 1)
    bigrams = letters[positions] * np.uint32(256) + letters[positions + 1]
    hashes = bigrams * _FIBONACCI_MULTIPLIER >> np.uint32(16)
    dimensions = (hashes >> 1) % SOUND_WIDTH
    signs = (hashes & 1).astype(np.float32) * 2 - 1
    sums = np.zeros(len(romanized) * SOUND_WIDTH, np.float32)
    np.add.at(sums, words * SOUND_WIDTH + dimensions, signs)
    return l2_normalize(sums.reshape(-1, SOUND_WIDTH))
