"""Signs in a sample of a text that it is not what it was read as."""

from collections.abc import Sequence

import regex

from hypotaxis.core.language import HAN

MAX_CHECKED_CHARACTERS = 20_000
_FOREIGN_LETTER = regex.compile(r"[\p{L}--[A-Za-zＡ-Ｚａ-ｚ]]", regex.V1)
_UNSPACED_CHINESE = regex.compile(r"\p{Han}{10}|\p{Han}{3}[，。]")


def looks_misdecoded(text: str) -> bool:
    """Tells whether a text has no Chinese and mostly letters that English lacks, as in a wrong encoding."""
    text = text[:MAX_CHECKED_CHARACTERS]
    return not HAN.search(text) and 2 * len(_FOREIGN_LETTER.findall(text)) > sum(map(str.isalpha, text))


def looks_untokenized(lines: Sequence[str]) -> bool:
    """Tells whether most lines have Chinese with no spaces between its words."""
    return 2 * sum(bool(_UNSPACED_CHINESE.search(line)) for line in lines) > len(lines)
