"""Short definitions of words: CC-CEDICT's with pinyin for Chinese, and WordNet's for English."""

import lzma
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from hypotaxis.core.language import Language
from hypotaxis.core.shipped import SHIPPED

PATH = SHIPPED / "glosses.json.xz"
WORDNET_PARTS = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
MAX_PIECE_LENGTH = 4  # characters of a word within a compound that the dictionary lacks


class Gloss(NamedTuple):
    pinyin: str = ""
    meaning: str = ""


class Dictionaries(msgspec.Struct):
    chinese: dict[str, Gloss]
    wordnet: dict[str, dict[str, str]]  # by part of speech, and then by word
    translations: dict[str, str]  # into Chinese, of listed English words that WordNet lacks, such as "antivirus"


def save_dictionaries(dictionaries: Dictionaries, path: Path) -> None:
    path.write_bytes(lzma.compress(msgspec.json.encode(dictionaries, order="sorted")))


@cache
def load_dictionaries(path: Path = PATH) -> Dictionaries:
    return msgspec.json.decode(lzma.decompress(path.read_bytes()), type=Dictionaries)


def gloss(headword: str, upos: str, language: Language) -> Gloss:
    """Returns the gloss of a headword in lower case or Simplified characters. It is empty for an unknown word."""
    return _chinese_gloss(headword) if language == "zh" else Gloss(meaning=_english_meaning(headword, upos))


@cache
def _function_words() -> dict[str, str]:
    """Our own definitions, since WordNet has no prepositions, conjunctions or pronouns."""
    lines = (Path(__file__).parent / "function_words.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines)


def _english_meaning(headword: str, upos: str) -> str:
    """Without a definition for its part of speech, it gives one for another and says so, or else a translation."""
    dictionaries = load_dictionaries()
    definitions = {part: words[headword] for part, words in dictionaries.wordnet.items() if headword in words}
    if WORDNET_PARTS.get(upos) in definitions:
        return definitions[WORDNET_PARTS[upos]]
    if headword in _function_words():
        return _function_words()[headword]
    if definitions:
        part, definition = next(iter(definitions.items()))
        return f"({part}) {definition}"
    adjective = headword.removesuffix("ly")
    if upos == "ADV" and adjective in dictionaries.wordnet["adj"]:
        return f"from {adjective}: {dictionaries.wordnet['adj'][adjective]}"
    return dictionaries.translations.get(headword, "")


def _chinese_gloss(headword: str) -> Gloss:
    """A compound that the dictionary lacks is glossed piece by piece, the longest first."""
    chinese = load_dictionaries().chinese
    if headword in chinese:
        return chinese[headword]
    pieces = []
    rest = headword
    while rest:
        beginnings = (rest[:length] for length in range(MAX_PIECE_LENGTH, 0, -1))
        piece = next(filter(chinese.__contains__, beginnings), None)
        if piece is None:
            return Gloss()
        pieces.append(piece)
        rest = rest.removeprefix(piece)
    return Gloss(
        " ".join(_first(chinese[piece].pinyin) for piece in pieces),
        " + ".join(f"{piece} {_first(chinese[piece].meaning)}" for piece in pieces),
    )


def _first(alternatives: str) -> str:
    """Returns the first reading or sense."""
    return alternatives.split(" / ")[0].split("; ")[0]
