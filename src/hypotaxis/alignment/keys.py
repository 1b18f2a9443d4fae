"""What the aligner knows of a word from its spelling alone."""

import re
import unicodedata
from collections.abc import Mapping
from zlib import crc32

import numpy as np

from hypotaxis.parsing.spelling import plain
from hypotaxis.text.arrays import Array
from hypotaxis.text.language import HAN

CHARACTERS = 4  # of a Chinese word that are looked up one by one
SOUNDS = 96

_SUFFIX = re.compile(r"(?<=\w{3})(?:i?e?s|i?ed|ings?|i?ly|[ey])$")
_DOUBLED = re.compile(r"([b-df-hj-np-tv-z])\1$")
_DIGITS = re.compile(r"\d(?:[\d,.]*\d)?")
_MARKS = str.maketrans("。、“”‘’《》〈〉【】–—", '.,""\'\'""""[]--')
_ALIKE = str.maketrans("pdgcqlvwzxjy", "btkkkrffsssi", "h")


def _hash(text: str) -> int:
    return crc32(text.encode()) or 1


def spelling(word: str) -> str:
    return unicodedata.normalize("NFKC", plain(word)).casefold()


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


def sound(word: str, pinyin: Mapping[str, str]) -> Array:
    """A unit vector that is close for a name and its transliteration: letter pairs, as spelt and as roughly heard."""
    letters = "".join(pinyin.get(character, character) for character in word[:24])
    heard = re.sub(r"(?<!^)[aeiou]+", "", letters.translate(_ALIKE))
    spelt, heard = f"^{letters}$", f"<{heard}>"
    pairs = [text[at : at + 2] for text in (spelt, heard.upper()) for at in range(len(text) - 1)]
    vector = np.zeros(SOUNDS, np.float32)
    for code in map(_hash, pairs):
        vector[code % SOUNDS] += 1 if code >> 16 & 1 else -1
    return vector / max(float(np.linalg.norm(vector)), 1)
