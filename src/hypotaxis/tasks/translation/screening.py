"""Tells which text needs a translation, and which candidates are no translation at all."""

from collections.abc import Iterable

import regex

from hypotaxis.core.language import HAN, Language, detect_language, weighted_length
from hypotaxis.core.protected_text import blank_protected, find_protected
from hypotaxis.metrics.faults.text_checks import is_looping
from hypotaxis.tasks.translation.memory import memory_key

# A candidate runs on if it is longer than so many times its source, plus a margin in letters.
MAX_LENGTH_RATIO = 5
LENGTH_MARGIN = 200

_ENGLISH_FRAME = regex.compile(
    r"""
      ^ [A-Z][a-z]* [ ] [A-Za-z]   # begins with two words in Latin letters
    | [a-z] [ ] [a-z]+ [.!?] $     # ends with two, and an English stop
    | ^ [A-Z] .* \. $              # has a capital and a full stop
    """,
    regex.VERBOSE,
)
_LOWERCASE_WORD = regex.compile(r"\b[a-z]{2,}\b")
_CHINESE_PUNCTUATION = regex.compile("[，。、；？！]")
_FOUR_ENGLISH_WORDS = regex.compile(r"(?:\b[A-Za-z][a-z]* ){3}[a-z]{2}")
_TWO_LETTERS = regex.compile(r"\p{L}{2}")
_REPEATED_SIGNS = regex.compile(r"([\W_]{1,3}?)\1{11}")


def _is_english(text: str) -> bool:
    """Also holds of a sentence with English words and marks, around a Chinese name that outweighs them."""
    if detect_language(text) == "en":
        return True
    return bool(_ENGLISH_FRAME.search(text) and _LOWERCASE_WORD.search(text) and not _CHINESE_PUNCTUATION.search(text))


def has_english_phrase(text: str) -> bool:
    return bool(_FOUR_ENGLISH_WORDS.search(text))


def needs_translation(text: str, to: Language) -> bool:
    """A message with cases does, although it is protected, so that it gets a note."""
    is_message = any(stretch.kind == "message" for stretch in find_protected(text))
    prose = text if is_message else blank_protected(text).strip()
    if to == "en":
        return bool(HAN.search(prose))
    return _is_english(prose) and bool(_TWO_LETTERS.search(prose))


def is_untranslated(source: str, candidate: str, to: Language) -> bool:
    """Tells whether a candidate is in the wrong language, or is a copy of the source."""
    prose = blank_protected(candidate).strip()
    in_target_language = bool(HAN.search(prose)) if to == "zh" else _is_english(prose)
    return not in_target_language or memory_key(source) == memory_key(candidate)


def is_degenerate(source: str, candidate: str) -> bool:
    """Tells whether a candidate is empty, or runs on in words or signs."""
    if not any(map(str.isalnum, candidate)):
        return True
    if weighted_length(candidate) > MAX_LENGTH_RATIO * weighted_length(source) + LENGTH_MARGIN:
        return True
    if _REPEATED_SIGNS.search(candidate) and not _REPEATED_SIGNS.search(source):
        return True
    return is_looping(source, candidate)


def usable_candidates(source: str, candidates: Iterable[str], to: Language) -> list[str]:
    return [text for text in candidates if not is_untranslated(source, text, to) and not is_degenerate(source, text)]
