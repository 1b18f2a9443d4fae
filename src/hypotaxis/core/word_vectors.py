"""The shipped table of word vectors, in which Chinese and English words of like meaning lie close together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from hypotaxis.core.arrays import Array, l2_normalize
from hypotaxis.core.hashing import stable_hash
from hypotaxis.core.shipped import SHIPPED

VECTORS = "vectors.safetensors"
_LEVELS = 16  # of a component, so that two fit in a byte
_MIDDLE = (_LEVELS - 1) / 2
_STEP = 0.335  # between levels, in standard deviations: the least squared error for a normal variable (Max, 1960)


def _hashes(words: Iterable[str]) -> Array:
    return np.fromiter(map(stable_hash, words), np.uint32)


@dataclass(frozen=True)
class WordVectors:
    """Words are in lower case and in Simplified characters."""

    keys: Array  # the words' hashes, in ascending order
    codes: Array  # [words, width / 2], with four bits a component
    steps: Array  # [width]: between the levels of each component

    @classmethod
    def quantize(cls, words: Sequence[str], vectors: Array) -> "WordVectors":
        """The vectors must be centred, and of an even width."""
        keys, rows = np.unique(_hashes(words), return_index=True)
        steps = (_STEP * vectors.std(0)).astype(np.float32)
        levels = (vectors[rows] / steps + _MIDDLE).round().clip(0, _LEVELS - 1).astype(np.uint8)
        high, low = np.split(levels, 2, axis=1)
        return cls(keys, high * _LEVELS + low, steps)

    def look_up(self, words: Iterable[str]) -> Array:
        """Returns [words, width]: a unit vector for each word that the table has, and zeros for any other."""
        hashes = _hashes(words)
        rows = self.keys.searchsorted(hashes).clip(max=len(self.keys) - 1)
        levels = np.hstack(np.divmod(self.codes[rows], _LEVELS)).astype(np.float32)
        return l2_normalize((levels - _MIDDLE) * self.steps) * (self.keys[rows] == hashes)[:, None]

    def __contains__(self, word: str) -> bool:
        return bool(self.look_up([word]).any())

    def save(self, path: Path) -> None:
        save_file({name: np.ascontiguousarray(array) for name, array in vars(self).items()}, path)

    @classmethod
    def load(cls, path: Path) -> "WordVectors":
        return cls(**load_file(path))


@cache
def shipped_vectors() -> WordVectors:
    return WordVectors.load(SHIPPED / VECTORS)
