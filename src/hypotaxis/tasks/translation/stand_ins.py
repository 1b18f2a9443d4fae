"""Codes such as X1, which translators copy, and which so hold the place of text that they would change."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import regex

from hypotaxis.core.normalization import normalize

CODE = regex.compile(r"[A-Z]\d+")
_LETTERS = "XYZQKWJVUHGFDBMNPRTLCSEAIO"  # those that real codes have least come first


class StandIns(NamedTuple):
    """The codes for one source: a letter with which none of its own codes begins, and a number from 1."""

    letter: str

    @classmethod
    def for_source(cls, source: str) -> Self:
        taken = {code[0] for code in CODE.findall(normalize(source).upper())}
        return cls(next((letter for letter in _LETTERS if letter not in taken), _LETTERS[0] * 3))

    def code(self, index: int) -> str:
        return f"{self.letter}{index + 1}"

    def find(self, draft: str) -> Iterator[tuple[int, int, int]]:
        """Yields the start, the end and the index of each code. One that was garbled may have any index."""
        pattern = rf"(?:{self.letter}|(?<!\p{{Latin}}){self.letter.lower()})(\d{{1,9}})"
        for match in regex.finditer(pattern, normalize(draft)):
            yield match.start(), match.end(), int(match[1]) - 1
