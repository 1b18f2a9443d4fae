"""The grammar points of each language, as `zh.toml` and `en.toml` list them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from hypotaxis.core.language import Language


@dataclass(frozen=True, slots=True)
class Point:
    """A grammar point, and how it is found.

    Attributes:
        id: Its number in HSK 3.0, with a letter if the number has several entries, or a short name in English.
        level: From 1. In Chinese, 7 stands for HSK 7 to 9. In English, 1 is A1 and 6 is C2.
        name: Its name in English.
        example: A sentence that has it.
        chinese_name: Its name in Chinese, if it is a point of Chinese.
        pattern: What finds it, in the language of `search`.
        expression: In place of a pattern, a regular expression over the text, which can ask for a repeat: 走来走去.
        unless: A pattern. A match that overlaps one of its matches does not count.
        explains: The ids of points whose matches do not count where they overlap one of this point's.
    """

    id: str
    level: int
    name: str
    example: str
    chinese_name: str = ""
    pattern: str = ""
    expression: str = ""
    unless: str = ""
    explains: Sequence[str] = ()


@cache
def points_of(language: Language) -> tuple[Point, ...]:
    entries = tomllib.loads((files(__package__) / f"{language}.toml").read_text("utf-8"))
    return tuple(Point(key, **entry) for key, entry in entries.items())
