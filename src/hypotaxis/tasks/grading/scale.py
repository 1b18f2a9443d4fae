"""The order of a user's levels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from hypotaxis.core.arrays import Array
from hypotaxis.core.errors import InputError

MAX_LEVELS = 15  # more different numbers than this are scores
_LEVEL_WORDS = (  # from the easiest up
    "starter 入门",
    "beginner beginners basic 零起点",
    "ele elementary easy simple low 初 初级 初等 易 简单 低",
    "pre-intermediate",
    "int intermediate medium middle mid 中 中级 中等",
    "upper-intermediate",
    "adv advanced hard difficult high 高 高级 高等 难 困难",
)
_RANKS = {word: rank for rank, synonyms in enumerate(_LEVEL_WORDS) for word in synonyms.split()}
CHINESE_DIGITS = str.maketrans("一二三四五六七八九", "123456789")
_NUMBERED_LEVEL = regex.compile(r"(?<stem>\D*?)-?(?<number>\d+)(?<rest>.*)")  # hsk-3, b1+, 2年级
_CEFR_STEMS = frozenset("abc")


@dataclass(frozen=True)
class Scale:
    """The levels from the easiest up, each with its score. A scale of plain scores has no levels."""

    levels: list[str]
    places: list[float]  # the score of each level
    sign: int = 1  # a label that is a number is multiplied by it, so that higher is harder

    @classmethod
    def of(cls, labels: Sequence[str], order: Sequence[str] = ()) -> "Scale":
        """Returns the scale of a corpus's labels. They are put in the user's `order`, or else in the one they imply."""
        names = list(dict.fromkeys(labels))
        numbers = [_parse_number(name) for name in names]
        if not order and all(map(math.isfinite, numbers)):
            places = sorted(set(numbers))
            if len(places) > MAX_LEVELS:
                return cls([], [])
            return cls([f"{place:g}" for place in places], places)
        levels = _in_order(names, order) if order else _infer_order(names)
        return cls(levels, [float(rank) for rank in range(1, len(levels) + 1)])

    @property
    def origin(self) -> float:
        """The score from which the steps rise."""
        return self.places[0] if self.levels else 0

    @property
    def steps(self) -> Array:
        """The distance from each level to the next. A scale of plain scores has one step of 1."""
        return np.diff(self.places) if self.levels else np.ones(1)

    @property
    def bounds(self) -> tuple[float, float]:
        return (self.places[0], self.places[-1]) if self.levels else (-np.inf, np.inf)

    def scores(self, labels: Sequence[str]) -> Array:
        places = dict(zip(map(str.casefold, self.levels), self.places, strict=True))
        return np.array([places.get(label.casefold(), self.sign * _parse_number(label)) for label in labels])

    def reverse(self) -> "Scale":
        """Returns the scale on which the same labels run the other way."""
        return Scale(self.levels[::-1], [-place for place in reversed(self.places)], -self.sign)

    def nearest(self, scores: Array) -> Array:
        """Returns the index of each score's level."""
        return abs(scores[:, None] - self.places).argmin(1)


def _parse_number(label: str) -> float:
    try:
        return float(label.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def _in_order(names: list[str], order: Sequence[str]) -> list[str]:
    """Sorts the names as the user listed them, in any letter case."""
    spellings = {name.casefold(): name for name in names}
    ordered = dict.fromkeys(name.casefold() for name in order)
    if unlisted := spellings.keys() - ordered.keys():
        raise InputError(f"The level {min(unlisted)!r} is not in --levels. Name every level, from the easiest up.")
    return [spellings[name] for name in ordered if name in spellings]


def _infer_order(names: list[str]) -> list[str]:
    """Sorts words such as *elementary*, CEFR's levels, or names that differ only from a number on."""
    normalized = {name: regex.sub(r"[\s_]+", "-", name.casefold()) for name in names}
    ranks = {name: _RANKS[word] for name, word in normalized.items() if word in _RANKS}
    if len(set(ranks.values())) == len(names):
        return sorted(names, key=ranks.__getitem__)

    sort_keys = {}
    for name, word in normalized.items():
        if match := _NUMBERED_LEVEL.fullmatch(word.translate(CHINESE_DIGITS)):
            sort_keys[name] = match["stem"], int(match["number"]), match["rest"]
    stems = {stem for stem, _, _ in sort_keys.values()}
    if len(sort_keys) == len(names) and (len(stems) == 1 or stems <= _CEFR_STEMS):
        return sorted(names, key=sort_keys.__getitem__)
    raise InputError(
        f"Cannot tell the order of the levels {', '.join(names[:MAX_LEVELS])}. "
        "Give them from the easiest up, with --levels."
    )
