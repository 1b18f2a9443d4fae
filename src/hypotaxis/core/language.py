"""Tells Chinese from English."""

from collections.abc import Iterable
from typing import Literal

import regex

Language = Literal["zh", "en"]
LANGUAGE_NAMES: dict[Language, str] = {"zh": "Chinese", "en": "English"}
OTHER_LANGUAGE: dict[Language, Language] = {"zh": "en", "en": "zh"}

HAN = regex.compile(r"\p{Han}")
_HAN_RUNS = regex.compile(r"\p{Han}+")
_LATIN_WORDS = regex.compile(r"\p{Latin}+")
_CHINESE_MARKS = regex.compile(r"[。、]")
_WIDE = r"[\p{Han}\u3000-\u303f\uff01-\uff65]"
_BREAK_IN_CHINESE = regex.compile(rf"(?<={_WIDE}[”’]?)\n|\n(?=[“‘]?{_WIDE})")
_ENGLISH_GRAMMAR = regex.compile(
    r"\b(?:the|an?|of|to|in|is|are|was|were|and|or|that|for|with|as|it|he|she|we|you|they|means|said|by|on)\b",
    regex.IGNORECASE,
)


def detect_language(text: str) -> Language:
    """Chinese borrows Latin names freely, and English quotes Chinese, so signs of each one's grammar count most."""
    if not HAN.search(text):
        return "en"
    runs = _HAN_RUNS.findall(text)
    chinese = sum(map(len, runs)) + len(runs) + 6 * len(_CHINESE_MARKS.findall(text))
    english = len(_LATIN_WORDS.findall(text))
    return "zh" if not english or chinese >= english + 3 * len(_ENGLISH_GRAMMAR.findall(text)) else "en"


def weighted_length(text: str) -> int:
    """In letters. A Han character says about as much as three."""
    return len(text) + 2 * sum(map(len, _HAN_RUNS.findall(text)))


def join_lines(lines: Iterable[str]) -> str:
    """With a space between two, except beside Chinese."""
    return _BREAK_IN_CHINESE.sub("", "\n".join(filter(None, map(str.strip, lines)))).replace("\n", " ")


def main_language(texts: Iterable[str]) -> Language:
    """That of most of the texts that hold a letter."""
    votes = [detect_language(text) for text in texts if any(map(str.isalpha, text))]
    return "zh" if 2 * votes.count("zh") >= max(len(votes), 1) else "en"
