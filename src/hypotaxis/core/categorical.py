"""A column of strings that repeat, held so that each distinct string is examined only once."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from hypotaxis.core.arrays import Array


@dataclass(frozen=True)
class Categorical:
    categories: dict[str, int]  # each distinct string with its code, in the order of the codes
    codes: Array  # a row each

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Categorical":
        categories: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(categories.__getitem__, strings), np.intp)
        return cls(dict(categories), codes)

    def map(self, function: Callable[[str], Any], dtype: DTypeLike) -> Array:
        """Returns the function's value for each row."""
        return np.fromiter(map(function, self.categories), dtype, len(self.categories))[self.codes]

    def is_in(self, strings: Iterable[str]) -> Array:
        """Returns the mask of the rows that hold one of these strings."""
        is_chosen = np.zeros(len(self.categories), bool)
        is_chosen[[self.categories[string] for string in self.categories.keys() & strings]] = True
        return is_chosen[self.codes]
