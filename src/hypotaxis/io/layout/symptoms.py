"""Signs in a sample of a text that it is not what it was read as. Each is worth a warning, and none a refusal."""

from collections.abc import Sequence
from itertools import pairwise

import regex

from hypotaxis.core.language import HAN, detect_language

MAX_CHECKED_CHARACTERS = 20_000
MIN_ALTERNATING_LINES = 10
MIN_ALTERNATING_SHARE = 0.9  # of the lines, that are in another language than the one before
_FOREIGN_LETTER = regex.compile(r"[\p{L}--[A-Za-zＡ-Ｚａ-ｚ]]", regex.V1)
_UNSPACED_CHINESE = regex.compile(r"\p{Han}{10}|\p{Han}{3}[，。]")


def looks_misdecoded(text: str) -> bool:
    """Tells whether a text has no Chinese and mostly letters that English lacks, as in a wrong encoding."""
    text = text[:MAX_CHECKED_CHARACTERS]
    return not HAN.search(text) and 2 * len(_FOREIGN_LETTER.findall(text)) > sum(map(str.isalpha, text))


def looks_alternating(lines: Sequence[str]) -> bool:
    """Tells whether lines take turns in the two languages, as a source and its translation may."""
    if len(lines) < MIN_ALTERNATING_LINES:
        return False
    switches = sum(previous != language for previous, language in pairwise(map(detect_language, lines)))
    return switches > MIN_ALTERNATING_SHARE * len(lines) - 1  # the first line cannot switch


def looks_untokenized(lines: Sequence[str]) -> bool:
    """Tells whether most lines have Chinese with no spaces between its words."""
    return 2 * sum(bool(_UNSPACED_CHINESE.search(line)) for line in lines) > len(lines)
