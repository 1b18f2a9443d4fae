"""The order of a user's levels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from hypotaxis.core.arrays import Array
from hypotaxis.core.errors import InputError

MOST_LEVELS = 15  # more numbers than this are scores
_RISING = """
starter|入门 beginner|beginners|basic|零起点 ele|elementary|easy|simple|low|初|初级|初等|易|简单|低
pre-intermediate int|intermediate|medium|middle|mid|中|中级|中等
upper-intermediate adv|advanced|hard|difficult|high|高|高级|高等|难|困难
""".split()
_RANKS = {name: rank for rank, names in enumerate(_RISING) for name in names.split("|")}
_DIGITS = str.maketrans("一二三四五六七八九", "123456789")


def _number(label: str) -> float:
    try:
        return float(label.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def _ordered(names: list[str]) -> list[str]:
    words = {name: regex.sub(r"[\s_]+", "-", name.casefold()) for name in names}
    if len({_RANKS.get(own, -1) for own in words.values()} - {-1}) == len(names):
        return sorted(names, key=lambda name: _RANKS[words[name]])
    found = {name: regex.fullmatch(r"(\D*?)-?(\d+)(.*)", own.translate(_DIGITS)) for name, own in words.items()}
    keys = {name: (own[1], int(own[2]), own[3]) for name, own in found.items() if own}
    stems = {stem for stem, _, _ in keys.values()}
    if len(keys) < len(names) or not (len(stems) == 1 or stems <= set("abc")):
        raise InputError(
            f"Cannot tell the order of the levels {', '.join(names[:MOST_LEVELS])}. "
            "Give them from the easiest up, with --levels."
        )
    return sorted(names, key=keys.__getitem__)


@dataclass(frozen=True)
class Scale:
    """The levels from the easiest up, each with its place. Scores have no levels, and are multiplied by `sign`."""

    levels: list[str]
    places: list[float]
    sign: int = 1

    @classmethod
    def of(cls, labels: Sequence[str], order: Sequence[str] = ()) -> "Scale":
        names = list(dict.fromkeys(labels))
        if not order and all(math.isfinite(_number(own)) for own in names):
            places = sorted(set(map(_number, names)))
            return cls([f"{own:g}" for own in places], places) if len(places) <= MOST_LEVELS else cls([], [])
        if unknown := {own.casefold() for own in names} - {own.casefold() for own in order or names}:
            raise InputError(f"The level {min(unknown)!r} is not in --levels. Name every level, from the easiest up.")
        spelt = {own.casefold(): own for own in names}
        levels = [spelt.pop(own.casefold()) for own in order if own.casefold() in spelt] or _ordered(names)
        return cls(levels, [float(at) for at in range(1, len(levels) + 1)])

    def values(self, labels: Sequence[str]) -> Array:
        known = dict(zip(map(str.casefold, self.levels), self.places, strict=True))
        return np.array([known.get(own.casefold(), self.sign * _number(own)) for own in labels])

    def flipped(self) -> "Scale":
        return Scale(self.levels[::-1], [-own for own in self.places[::-1]], -self.sign)

    def nearest(self, scores: Array) -> Array:
        """Each score's level, by its index."""
        return abs(scores[:, None] - self.places).argmin(1)
