"""The faults that a translated segment is flagged for."""

from itertools import pairwise

import numpy as np
import regex

from hypotaxis.core.language import HAN, detect_language, weighted_length
from hypotaxis.metrics.quality.numbers import differing_numbers

FLAGS = {
    "empty": "the source has words and the translation has none",
    "no_source": "the translation has words and the source has none",
    "untranslated": "the translation is in its source's language",
    "looping": "the translation says something over and over, and the source does not",
    "omitted": "much of the source has no counterpart in the translation",
    "added": "much of the translation has no counterpart in the source",
    "misaligned": "the two have little in common",
    "numbers": "a number that one side has in figures is not on the other side in any form",
    "glossary": "a term of the glossary is not translated as the glossary says",
    "inconsistent": "a term of the glossary is translated otherwise than it was before",
    "no_reference": "the references are empty, so BLEU and chrF count the translation as wrong",
    "no_edit_distance": "too large for the tree edit distance, so it has no reconstruction cost",
}
_UNIT = regex.compile(r"\p{Han}|[^\W\d\p{Han}]+|\d+")
_STUTTER = regex.compile(r"([^\W\d]{1,12}?)\1{7}")  # within a word
_LETTERS = regex.compile(r"\p{L}{2}|\p{Han}")
LONGEST_LOOP = 40  # words or Han characters


def _repeats(text: str) -> int:
    """The most times that a stretch stands in a row, counting one more if it is long."""
    units = _UNIT.findall(text.casefold())
    if len(set(pairwise(units))) > len(units) - 3:
        return 8 if _STUTTER.search(text) else 1
    codes, most = np.fromiter(map(hash, units), np.int64), 1
    for size in range(1, min(len(units) // 2, LONGEST_LOOP) + 1):
        same = (codes[size:] == codes[:-size]).tobytes()
        if b"\1" * size in same:
            most = max(most, max(map(len, same.split(b"\0"))) // size + 1 + (size >= 4))
    return most


def is_looping(source: str, translation: str) -> bool:
    return (repeats := _repeats(translation)) >= 4 and repeats > _repeats(source) + 1


def is_untranslated(source: str, translation: str) -> bool:
    """An address or a code may be copied, and Chinese may borrow many Latin words."""
    if not _LETTERS.search(source) or not _LETTERS.search(translation):
        return False
    if detect_language(source) == "zh":
        return (
            detect_language(translation) == "zh"
            and 4 * len(HAN.findall(translation)) > weighted_length(translation) // 2
        )
    return not HAN.search(translation) and not regex.fullmatch(r"\S*(?:[\d_/@]|\.\w)\S*", source.strip())


def text_flags(source: str, translation: str) -> list[str]:
    """Those that need no parse, for two sides that have words."""
    if is_untranslated(source, translation):
        return ["untranslated"]
    if is_looping(source, translation):
        return ["looping"]
    return ["numbers"] if any(differing_numbers(source, translation)) else []
