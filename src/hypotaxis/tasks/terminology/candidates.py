"""Candidates for terms: any stretch of a run of units that begins and ends as a term can."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.tasks.terminology.tokens import Tokens
from hypotaxis.tasks.terminology.units import HYPHENS, Units

MAX_UNITS = 6  # in a candidate
_HASH_MULTIPLIER = 0x9E3779B97F4A7C15  # 2**64 divided by the golden ratio, as in Fibonacci hashing
_HASH_MODULUS = 2**64
_WITHOUT_JOINTS = str.maketrans("", "", " " + HYPHENS)


def _hash_name(name: str) -> tuple[int, int]:
    """Returns the polynomial hash of a name's letters, and the factor that moves another hash past it."""
    characters = name.translate(_WITHOUT_JOINTS)
    code = 0
    for character in characters:
        code = (code * _HASH_MULTIPLIER + ord(character)) % _HASH_MODULUS
    return code, pow(_HASH_MULTIPLIER, len(characters), _HASH_MODULUS)


def _first_of_usual_size(candidate_ids: Array, sizes: Array) -> Array:
    """Returns for each candidate the first of its occurrences that have its commonest size."""
    _, firsts, counts = np.unique(candidate_ids * (MAX_UNITS + 1) + sizes, return_index=True, return_counts=True)
    commonest_first = firsts[np.argsort(-counts, kind="stable")]
    _, chosen = np.unique(candidate_ids[commonest_first], return_index=True)
    return commonest_first[chosen]


@dataclass(frozen=True)
class Candidates:
    """The candidates and their occurrences, which differ at most in case, number, spaces, hyphens and word cuts."""

    units: Units
    # A row an occurrence:
    starts: Array  # its first unit
    sizes: Array  # in units
    candidate_ids: Array
    # A row a candidate:
    first_occurrences: Array  # the first of those that are cut into its usual number of units
    counts: Array

    @classmethod
    def of(cls, units: Units) -> "Candidates":
        """Grows all stretches by a unit at a time, and tells them apart by a rolling hash of their characters."""
        codes, shifts = np.array(list(map(_hash_name, units.type_names)), np.uint64)[units.types].T
        growing = np.flatnonzero(units.may_occur)
        hashes = codes[growing]
        starts_by_size = []
        hashes_by_size = []
        for size in range(1, MAX_UNITS + 1):
            last_units = growing + size - 1
            may_close = units.may_stand_alone if size == 1 else units.may_end
            complete = may_close[last_units]
            starts_by_size.append(growing[complete])
            hashes_by_size.append(hashes[complete])

            continues = units.joins_next[last_units]
            growing = growing[continues]
            hashes = hashes[continues] * shifts[growing + size] + codes[growing + size]
        _, candidate_ids, counts = np.unique(np.concatenate(hashes_by_size), return_inverse=True, return_counts=True)
        sizes = np.repeat(np.arange(1, MAX_UNITS + 1), [len(starts) for starts in starts_by_size])
        first_occurrences = _first_of_usual_size(candidate_ids, sizes)
        return cls(units, np.concatenate(starts_by_size), sizes, candidate_ids, first_occurrences, counts)

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def tokens(self) -> Tokens:
        return self.units.tokens

    @cached_property
    def last_units(self) -> Array:
        """The last unit of each occurrence."""
        return self.starts + self.sizes - 1

    @cached_property
    def by_span(self) -> Array:
        """[MAX_UNITS + 2, units + 1]: the candidate of each size that starts at each unit, or -1.

        The last row is empty, and stands for every size that is too large.
        """
        table = np.full((MAX_UNITS + 2, len(self.units) + 1), -1, np.int32)
        table[self.sizes, self.starts] = self.candidate_ids
        return table

    def mean(self, by_occurrence: Array) -> Array:
        """Returns each candidate's mean over its occurrences."""
        return np.bincount(self.candidate_ids, by_occurrence, len(self)) / self.counts

    def spellings(self, occurrences: Array) -> list[str]:
        """Returns these occurrences as the text has them."""
        first_tokens = self.units.first_tokens[self.starts[occurrences]]
        last_tokens = self.units.last_tokens[self.last_units[occurrences]]
        return self.tokens.spellings(first_tokens, last_tokens)
