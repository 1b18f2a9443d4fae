"""Tells pinyin from English, since handouts and textbooks set it between a text and its translation."""

import unicodedata

import regex

from hypotaxis.core.language import HAN
from hypotaxis.core.word_frequency import zipf

MIN_PINYIN_SHARE = 0.8  # of the words; the rest may be foreign names
MIN_TONED_SHARE = 0.3  # of the words, for neutral tones have no mark
MIN_TONELESS_WORDS = 3  # fewer may be a name, or English such as `He ran`
ENGLISH_ZIPF = 5  # from which a word such as `can` is more likely English
MAX_JUDGED_WORDS = 40
_WORD = regex.compile(r"(?:\p{Latin}\p{M}*[1-5]?){1,20}")
_TONE = regex.compile(r"[\u0300\u0304\u030c1-5]|(?<!e)\u0301")  # a combining mark or a number, but not the é of café
_ACCENT = regex.compile(r"[\p{M}1-5]")
_SYLLABLES = regex.compile(
    r"""(?:
        (?: [zcs]h | [bpmfdtnlgkhjqxrzcsyw] )
        (?: [iu]? a (?: ng? | [io] )? | [iuv]? e (?: ng? | i )? | i? ong | ou | u? o | i (?: ng? | u )? | u [ni]? | v )
      | \b (?: [ae] (?: ng? | [io] )? | ou? ) | er   # within a word, an apostrophe would stand before a vowel
    )+ r?""",
    regex.VERBOSE,
)


def is_pinyin(text: str) -> bool:
    """Tells whether a text is in pinyin. Without tones, it must be several words, all pinyin and few English."""
    if HAN.search(text):
        return False
    words = _WORD.findall(unicodedata.normalize("NFD", text.lower()))[:MAX_JUDGED_WORDS]
    pinyin_words = [word for word in words if _SYLLABLES.fullmatch(_ACCENT.sub("", word))]
    if not pinyin_words or len(pinyin_words) < MIN_PINYIN_SHARE * len(words):
        return False
    toned_count = sum(bool(_TONE.search(word)) for word in pinyin_words)
    if toned_count >= MIN_TONED_SHARE * len(words):
        return True
    return len(pinyin_words) == len(words) >= MIN_TONELESS_WORDS and 2 * int((zipf(words) >= ENGLISH_ZIPF).sum()) < len(
        words
    )
