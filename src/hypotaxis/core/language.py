"""The two languages: their names, and how their texts are told apart, measured and joined."""

from collections.abc import Iterable
from typing import Literal

import regex

Language = Literal["zh", "en"]
LANGUAGE_NAMES: dict[Language, str] = {"zh": "Chinese", "en": "English"}
OTHER_LANGUAGE: dict[Language, Language] = {"zh": "en", "en": "zh"}

# What files, headers and attributes call the languages, in lower case.
LANGUAGE_CODES: dict[Language, tuple[str, ...]] = {
    "zh": ("chinese", "zho", "chi", "cmn", "zh", "cn"),
    "en": ("english", "eng", "en"),
}
NAMES_IN_CHINESE: dict[Language, tuple[str, ...]] = {"zh": ("中文", "汉语"), "en": ("英文", "英语")}
INITIALS_IN_CHINESE: dict[Language, str] = {"zh": "中", "en": "英"}  # enough for a header, but not within a name

HAN = regex.compile(r"\p{Han}")
LETTERS_PER_HAN = 3  # a Han character says about as much as so many letters

# The votes of a sign of grammar for its language, where a Han character or a Latin word has one.
_CHINESE_MARK_VOTES = 6
_ENGLISH_FUNCTION_WORD_VOTES = 3

_HAN_RUN = regex.compile(r"\p{Han}+")
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_CHINESE_MARK = regex.compile(r"[。、]")
_ENGLISH_FUNCTION_WORD = regex.compile(
    r"""\b(?: the | an? | of | to | in | is | are | was | were | and | or | that | for | with | as
            | it | he | she | we | you | they | means | said | by | on )\b""",
    regex.IGNORECASE | regex.VERBOSE,
)
_WIDE_CHARACTER = r"[\p{Han}\u3000-\u303f\uff01-\uff65]"
_BREAK_BESIDE_CHINESE = regex.compile(rf"(?<={_WIDE_CHARACTER}[”’]?)\n|\n(?=[“‘]?{_WIDE_CHARACTER})")


def language_of_code(code: str) -> Language | None:
    """Returns the language of a code such as `zh-CN`, `zh_Hans` or `EN`, or None for any other language."""
    primary_subtag = code.strip().lower().replace("_", "-").partition("-")[0]
    return next((language for language, codes in LANGUAGE_CODES.items() if primary_subtag in codes), None)


def detect_language(text: str) -> Language:
    """Chinese borrows Latin names freely, and English quotes Chinese, so signs of each one's grammar count most."""
    if text.isascii() or not HAN.search(text):
        return "en"
    latin_words = len(_LATIN_WORD.findall(text))
    if not latin_words:
        return "zh"
    han_runs = _HAN_RUN.findall(text)
    chinese_votes = sum(map(len, han_runs)) + len(han_runs) + _CHINESE_MARK_VOTES * len(_CHINESE_MARK.findall(text))
    english_votes = latin_words + _ENGLISH_FUNCTION_WORD_VOTES * len(_ENGLISH_FUNCTION_WORD.findall(text))
    return "zh" if chinese_votes >= english_votes else "en"


def main_language(texts: Iterable[str]) -> Language:
    """Returns the language of most of the texts that hold a letter."""
    votes = [detect_language(text) for text in texts if any(map(str.isalpha, text))]
    return "zh" if 2 * votes.count("zh") >= max(len(votes), 1) else "en"


def count_han(text: str) -> int:
    return 0 if text.isascii() else sum(map(len, _HAN_RUN.findall(text)))


def weighted_length(text: str) -> int:
    """Returns a length in letters, by which a Chinese text and an English one can be compared."""
    return len(text) + (LETTERS_PER_HAN - 1) * count_han(text)


def join_lines(lines: Iterable[str]) -> str:
    """Joins lines with a space between two, except beside Chinese."""
    text = "\n".join(filter(None, map(str.strip, lines)))
    return _BREAK_BESIDE_CHINESE.sub("", text).replace("\n", " ")
