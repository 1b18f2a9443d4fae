"""A hash table of how likely Chinese words and characters are to translate English stems.

A slot is 32 bits. The lowest hold the pair's scores, and the rest are a fingerprint that tells whose slot it is.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import atomic_file

SCORE_COUNT = 3  # English given Chinese, Chinese given English, and the dictionary's score

_ADDRESS_BITS = 21
_SCORE_BITS = 6
_MAX_SCORE = (1 << _SCORE_BITS) - 1
SCORE_STEP = np.float32(1 / _MAX_SCORE)
_SCORE_SHIFTS = np.arange(SCORE_COUNT, dtype=np.uint32) * _SCORE_BITS
_FINGERPRINT_SHIFT = np.uint32(SCORE_COUNT * _SCORE_BITS)
_FIBONACCI_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def _locate(chinese: Array, english: Array) -> tuple[Array, Array]:
    """Returns each pair's address, which is the top of its hash, and its fingerprint, which is the bits below."""
    # Multiplying before adding gives the same hash, and is done once a key when the two are broadcast.
    hashes = (chinese.astype(np.uint64) << np.uint64(32)) * _FIBONACCI_MULTIPLIER
    hashes = hashes + english.astype(np.uint64) * _FIBONACCI_MULTIPLIER
    hashes >>= np.uint64(32 - _ADDRESS_BITS)
    fingerprints = hashes.astype(np.uint32) >> _FINGERPRINT_SHIFT
    hashes >>= np.uint64(32)
    return hashes.view(np.int64), fingerprints


@dataclass(frozen=True)
class Lexicon:
    slots: Array
    pinyin: Mapping[str, str]

    @classmethod
    def of(cls, chinese: Array, english: Array, scores: Array, pinyin: Mapping[str, str]) -> "Lexicon":
        """Stores `scores` [SCORE_COUNT, pairs], each from 0 to 1. Of pairs with one address, the first is kept."""
        addresses, fingerprints = _locate(chinese, english)
        packed_scores = ((scores * _MAX_SCORE).round().astype(np.uint32) << _SCORE_SHIFTS[:, None]).sum(0, np.uint32)
        taken, first_pairs = np.unique(addresses, return_index=True)
        slots = np.zeros(1 << _ADDRESS_BITS, np.uint32)
        slots[taken] = (fingerprints << _FINGERPRINT_SHIFT | packed_scores)[first_pairs]
        return cls(slots, pinyin)

    def scores(self, chinese: Array, english: Array) -> Array:
        """Returns [SCORE_COUNT, Chinese keys, English keys], with 0 for a pair that is not listed."""
        return self.quantized_scores(chinese, english) * SCORE_STEP

    def quantized_scores(self, chinese: Array, english: Array) -> Array:
        """Returns the scores as bytes that count SCORE_STEP. The sum of four still fits in a byte."""
        addresses, fingerprints = _locate(chinese[:, None], english)
        slots = self.slots.take(addresses)
        slots *= slots >> _FINGERPRINT_SHIFT == fingerprints
        return np.array([(slots >> shift).astype(np.uint8) for shift in _SCORE_SHIFTS]) & np.uint8(_MAX_SCORE)

    def save(self, path: Path) -> None:
        is_taken = self.slots > 0
        tensors = {"taken": np.packbits(is_taken), "values": self.slots[is_taken]}
        with atomic_file(path) as draft:
            draft.write_bytes(save(tensors, {"pinyin": json.dumps(self.pinyin, ensure_ascii=False)}))

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        slots = np.zeros(1 << _ADDRESS_BITS, np.uint32)
        with safe_open(path, "numpy") as file:
            slots[np.unpackbits(file.get_tensor("taken")).view(bool)] = file.get_tensor("values")
            return cls(slots, json.loads(file.metadata()["pinyin"]))
