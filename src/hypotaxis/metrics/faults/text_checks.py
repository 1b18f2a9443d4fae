"""Faults that show in the two texts alone, without a parse: loops, copies, leftovers and broken encodings."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from hypotaxis.core.foreign import foreign_language
from hypotaxis.core.language import HAN, LANGUAGE_NAMES, count_han, detect_language, weighted_length
from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.core.protected_text import blank_code
from hypotaxis.metrics.faults.pair import CheckedSide, Finding, Pair, Span, quote

MIN_LOOP_REPEATS = 4
MAX_LOOP_LENGTH = 40  # of the stretch that is repeated, in words or Han characters
LONG_STRETCH = 4  # a stretch of so many words or Han characters counts as one repeat more
MIN_REPEATED_BIGRAMS = 2  # with fewer, no stretch stands three times in a row, and the search is skipped
STUTTER_REPEATS = 8
MIN_GARBLED_CHARACTERS = 6

_TOKEN = lazy_pattern(r"\p{Han}|[^\W\d\p{Han}]+|\d+")
_STUTTER = lazy_pattern(rf"([^\W\d]{{1,12}}?)\1{{{STUTTER_REPEATS - 1}}}")  # a loop within a word
_LETTERS = lazy_pattern(r"\p{L}{2}|\p{Han}")
_ADDRESS_OR_CODE = lazy_pattern(r"\S*(?:[\d_/@]|\.\w)\S*")

_HAN_RUN = lazy_pattern(r"(?!丨)\p{Han}+(?:[，、]\p{Han}+)*[。！？]?")
_ENGLISH_RUN = lazy_pattern(r"[A-Za-z][a-z']*(?:,? [A-Za-z][a-z']*){2,}")
_ENGLISH_FUNCTION_WORD = lazy_pattern(r" (?:the|an?|is|are|was|were|be|to|of|in|for|with|and|that|not|it|you) [a-z]{4}")
_SET_OFF = lazy_pattern(
    r"[(（][^()（）]*[)）]|[“\"][^“”\"]*[”\"]|《[^《》]*》|「[^「」]*」|\[[^][]*\]"
)  # a gloss or a quotation
_LOST_CHARACTERS = lazy_pattern(r"\ufffd+|(?:锟斤拷)+|(?<=\p{L})鈥[\p{Han}?]|[\x80-\x9f]+")
_LATIN_1 = lazy_pattern(r"[\x80-\xb6\xb8-\xd6\xd8-\xff]")  # but for · and ×, which Chinese has
_WESTERN_ENCODINGS = "cp1252", "mac_roman", "cp437"  # of Windows, of Excel on a Mac, and of consoles
_UTF8_BYTES = lazy_pattern(
    r"""(?x)
      (?: [\xe0-\xef] [\x80-\xbf]{2} ){2,}                          # two Han characters, as one may be chance: café…”
    | (?: [\xc2\xc3] [\x80-\xbf] | \xe2 [\x80-\xbf]{2} | \xe2\x80   # accents, and marks that may have lost a byte
        | \xe3\x80 | \xef [\xbb\xbc] | \xf0\x9f ) [\x80-\xbf]*      # Chinese punctuation, a byte order mark, emoji
    """
)
_LOOK_ALIKE_MATHS = lazy_pattern(r"(?<![A-Za-z])[√¬](?=[π∑∏∫])")  # as in √π, whose bytes on a Mac are those of ù
_GARBLED_GREEK_OR_CYRILLIC = lazy_pattern(r"Î[±-¼©]|Ï[€ƒ‰]|(?:[ÐÑ][^\0-\x7fÀ-ÿ]){2,}")  # by Windows, as in 5 Î¼m


def _may_stutter(token: str) -> bool:
    return len(token) >= STUTTER_REPEATS and len(token) - len(set(token)) >= STUTTER_REPEATS - 1


def _max_repeats(text: str) -> int:
    """Returns the most times that one stretch stands in a row, counting one more if the stretch is long."""
    tokens = _TOKEN.findall(text.casefold())
    repeated_bigrams = len(tokens) - 1 - len(set(pairwise(tokens)))
    if repeated_bigrams < MIN_REPEATED_BIGRAMS:
        return STUTTER_REPEATS if any(map(_may_stutter, tokens)) and _STUTTER.search(text) else 1
    codes = np.fromiter(map(hash, tokens), np.int64)
    longest_period = min(len(tokens) // 2, repeated_bigrams + 1)  # each bigram of a repeated stretch is repeated
    max_repeats = 1
    for period in range(1, min(longest_period, MAX_LOOP_LENGTH) + 1):
        matches = (codes[period:] == codes[:-period]).tobytes()  # as bytes, whose runs are quick to find
        if b"\1" * period not in matches:
            continue
        longest_run = max(map(len, matches.split(b"\0")))
        repeats = longest_run // period + 1
        if period >= LONG_STRETCH:
            repeats += 1
        if period == 1 and not text.isascii():  # 妹妹，妹妹 is one word twice
            repeats -= 1
        max_repeats = max(max_repeats, repeats)
    return max_repeats


def is_looping(source: str, translation: str) -> bool:
    """Returns whether the translation repeats something at least twice more often than the source does."""
    repeats = _max_repeats(translation)
    return repeats >= MIN_LOOP_REPEATS and repeats > _max_repeats(source) + 1


def is_untranslated(source: str, translation: str) -> bool:
    """Returns whether the translation is in its source's language.

    An address or a code may be copied, and Chinese may borrow many Latin words.
    """
    if not _LETTERS.search(source) or not _LETTERS.search(translation):
        return False
    if detect_language(source) == "en":
        return not HAN.search(translation) and not _ADDRESS_OR_CODE.fullmatch(source.strip())
    if detect_language(translation) == "en":
        return False
    return 4 * count_han(translation) > weighted_length(translation) // 2  # they make over 3/8 of its weighted length


def loop_findings(pair: Pair) -> Iterator[Finding]:
    if is_looping(pair.source.text, pair.translation.text):
        yield Finding("The translation repeats itself")


def copy_findings(pair: Pair) -> Iterator[Finding]:
    if is_untranslated(pair.source.text, pair.translation.text):
        yield Finding(f"The translation is in {LANGUAGE_NAMES[detect_language(pair.source.text)]}, like its source")


def _foreign_language(side: CheckedSide) -> str | None:
    return foreign_language(side.text)


def language_findings(pair: Pair) -> Iterator[Finding]:
    for name, side in ("source", pair.source), ("translation", pair.translation):
        if language := side.once(_foreign_language):
            yield Finding(f"The {name} is in {language}")


def _is_utf8_read_as_gbk(text: str) -> bool:
    """Two such characters come of three bytes, so most of them decode again."""
    han_count = count_han(text)
    if han_count < MIN_GARBLED_CHARACTERS:
        return False
    return 2 * count_han(text.encode("gb18030", "ignore").decode(errors="ignore")) >= han_count


def _garbled_span(side: CheckedSide) -> Span | None:
    text = side.text
    if text.isascii():
        return None
    if _is_utf8_read_as_gbk(text):
        return 0, len(text)
    match = _LOST_CHARACTERS.search(text) or _GARBLED_GREEK_OR_CYRILLIC.search(text)
    if not match and _LATIN_1.search(text):
        text = _LOOK_ALIKE_MATHS.sub(" ", text)
        as_bytes = (text.encode(encoding, "replace").decode("latin-1") for encoding in _WESTERN_ENCODINGS)
        match = next(filter(None, map(_UTF8_BYTES.search, as_bytes)), None)  # a character is a byte, so offsets hold
    return match.span() if match else None


def encoding_findings(pair: Pair) -> Iterator[Finding]:
    if span := pair.source.once(_garbled_span):
        yield Finding(f"{quote(pair.source.text, span)} in the source comes of a wrong encoding", source=span)
    if span := _garbled_span(pair.translation):
        yield Finding(f"{quote(pair.translation.text, span)} comes of a wrong encoding", translation=span)


def leftover_findings(pair: Pair) -> Iterator[Finding]:
    """Chinese may borrow English names and terms, so only a run of words that reads as a phrase is left over there."""
    is_into_english = pair.source.language == "zh"
    pattern = _HAN_RUN if is_into_english else _ENGLISH_RUN
    if not pattern.search(pair.translation.text):
        return
    running_text = _SET_OFF.sub(lambda match: " " * len(match[0]), blank_code(pair.translation.text))
    for match in pattern.finditer(running_text):
        start = pair.source.text.find(match[0])
        if is_into_english or (start >= 0 and _ENGLISH_FUNCTION_WORD.search(match[0])):
            source_span = (start, start + len(match[0])) if start >= 0 else None
            yield Finding(f"{quote(running_text, match.span())} is left untranslated", source_span, match.span())
