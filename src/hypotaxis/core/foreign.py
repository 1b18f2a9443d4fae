"""Tells text in a third language from Chinese and English, with py3langid.

Its model is slow to load and unsure of names and fragments, so it is asked only about text that shows no sign of
being Chinese or English, and is believed only where it is sure.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

import regex

from hypotaxis.core.language import HAN, LETTERS_PER_HAN, count_han, weighted_length
from hypotaxis.core.word_frequency import common_words

MAX_JUDGED_LENGTH = 1_000  # characters at the start of a text
MIN_LATIN_WORDS = 4  # fewer may be a name or a borrowed phrase, such as `ad hoc`
MIN_OTHER_LETTERS = 4  # fewer may be symbols, such as `μΩ`
MIN_KANA_SHARE = 0.25  # of kana and Han characters together; Chinese that quotes a Japanese name has fewer
MIN_ENGLISH_SHARE = 0.15  # of the words, that are English function words, from which a text is English
COMMON_ZIPF = 4  # ten in a million words
MAX_COMMON_SHARE = 0.75  # of the words, that are common in English, past which a text is English
MIN_PROBABILITY = 0.6  # of the likeliest languages together, since the library confuses close relatives
LIKELIEST_COUNT = 2
MAX_ENGLISH_PROBABILITY = 0.005
POOLED_WORDS = 30  # short texts are judged together, so many words at a time

# English quotes Latin, and the others are the library's classes for Chinese dialects, pidgin and code.
_NOT_FOREIGN = frozenset({"en", "zh", "wuu", "yue", "pcm", "la", "zxx"})
_NAMES = {
    "ar": "Arabic", "de": "German", "es": "Spanish", "fr": "French", "hi": "Hindi", "id": "Indonesian",
    "it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "pl": "Polish", "pt": "Portuguese",
    "ru": "Russian", "th": "Thai", "tr": "Turkish", "vi": "Vietnamese",
}  # fmt: skip
_UNNAMED = "another language"
# Those that are no words of the neighbouring languages, as `a`, `in`, `is`, `of` and `was` are.
_ENGLISH_FUNCTION_WORDS = frozenset(
    """the and to that with for are were be been it its this these those you your they their she his from which
    what when not have has had can would should or by at if""".split()
)
# A quick test, which ASCII, the usual Han characters and their punctuation fail.
_MAY_BE_OTHER_SCRIPT = re.compile("[^\0-\x7f\u2000-\u206f、。〈-】一-鿿！-～]")
_TITLE_IN_CHINESE = regex.compile(r"《[^《》]*》")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_OTHER_SCRIPT_WORD = regex.compile(r"[[\p{L}\p{M}]--[\p{Latin}\p{Han}\p{Bopomofo}\p{Common}]]{2,}", regex.V1)
_LATIN_WORD = regex.compile(
    r"""
    (?<! [^\s"'“‘«„¿¡(\[] )               # not within a path, an address or a placeholder
    \p{Latin}++ (?: ['’-] \p{Latin}++ )*+
    (?= \p{P}{0,3} (?: \s | $ ) )
    """,
    regex.VERBOSE,
)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _language_of_script(text: str) -> str | None:
    """Names the language of a text that is mostly in a script which neither Chinese nor English has."""
    text = _TITLE_IN_CHINESE.sub("", text)
    other_words = _OTHER_SCRIPT_WORD.findall(text)
    kana_count = len(_KANA.findall(text))
    other_letters = max(sum(map(len, other_words)), kana_count)
    if other_letters < MIN_OTHER_LETTERS:
        return None
    han_count = count_han(text)
    latin_letters = sum(map(len, _LATIN_WORD.findall(text)))
    if kana_count >= MIN_KANA_SHARE * (kana_count + han_count) > 0:
        return _NAMES["ja"] if LETTERS_PER_HAN * (kana_count + han_count) > latin_letters else None
    if other_letters <= latin_letters + LETTERS_PER_HAN * han_count:
        return None
    return _NAMES.get(_identifier().classify(" ".join(other_words))[0], _UNNAMED)


def _may_be_english(words: list[str]) -> bool:
    """Capitalised words say nothing, since names are alike in all languages."""
    telling = list(filter(str.islower, words))
    if len(words) < MIN_LATIN_WORDS or 2 * len(telling) < MIN_LATIN_WORDS:
        return True
    if sum(word.lower() in _ENGLISH_FUNCTION_WORDS for word in words) >= MIN_ENGLISH_SHARE * len(words):
        return True
    common = common_words("en", COMMON_ZIPF)
    return sum(word in common for word in telling) > MAX_COMMON_SHARE * len(telling)


def _language_of_latin(text: str) -> str | None:
    han_letters = LETTERS_PER_HAN * count_han(text)
    if han_letters > len(text):
        return None
    words = _LATIN_WORD.findall(text)
    if han_letters > len(words) or _may_be_english(words):
        return None
    ranking: list[tuple[str, float]] = _identifier().rank(" ".join(words))
    code = ranking[0][0]
    if code in _NOT_FOREIGN or dict(ranking)["en"] > MAX_ENGLISH_PROBABILITY:
        return None
    if sum(probability for _, probability in ranking[:LIKELIEST_COUNT]) < MIN_PROBABILITY:
        return None
    return _NAMES.get(code, _UNNAMED)


def foreign_language(text: str) -> str | None:
    """Returns a name such as `French` or `another language` if a text is surely neither Chinese nor English."""
    text = text[:MAX_JUDGED_LENGTH]
    if _MAY_BE_OTHER_SCRIPT.search(text) and (language := _language_of_script(text)):
        return language
    return _language_of_latin(text)


def _pooled(texts: Iterable[str]) -> list[str]:
    """Joins neighbours that have no Han character, until they are long enough to judge."""
    passages: list[str] = []
    words: list[str] = []
    for text in texts:
        if HAN.search(text):
            passages.append(text)
            continue
        words += text.split()
        if len(words) >= POOLED_WORDS:
            passages.append(" ".join(words))
            words = []
    return [*passages, " ".join(words)] if words else passages


def main_foreign_language(texts: Iterable[str]) -> str | None:
    """Returns the name of the third language that most of a file's or a column's text is in, if there is one."""
    lengths: Counter[str | None] = Counter()
    for passage in _pooled(texts):
        lengths[foreign_language(passage)] += weighted_length(passage)
    if 2 * lengths[None] >= lengths.total():
        return None
    del lengths[None]
    return lengths.most_common(1)[0][0]
