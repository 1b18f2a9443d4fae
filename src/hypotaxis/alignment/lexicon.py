"""A table of how likely Chinese words and characters are to translate English stems."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from hypotaxis.core.arrays import Array
from hypotaxis.core.atomic import atomic_file

SLOT_BITS = 21
SCORES = 3  # English given Chinese, Chinese given English, and the dictionary's word; 6 bits each
_SHIFTS = np.arange(SCORES, dtype=np.uint32) * 6
_CHECKED = np.uint32(SCORES * 6)  # the bits above the scores tell whose slot it is


def _address(chinese: Array, english: Array) -> tuple[Array, Array]:
    """A pair's slot, and its fingerprint there."""
    mixed = (chinese.astype(np.uint64) << np.uint64(32) | english.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(64 - SLOT_BITS)).astype(np.intp), (mixed >> np.uint64(11)).astype(np.uint32) >> _CHECKED


@dataclass(frozen=True)
class Lexicon:
    slots: Array
    pinyin: Mapping[str, str]

    @classmethod
    def of(cls, chinese: Array, english: Array, scores: Array, pinyin: Mapping[str, str]) -> "Lexicon":
        """`scores` [SCORES, pairs] lie between 0 and 1. Of pairs that want one slot, the first has it."""
        at, prints = _address(chinese, english)
        packed = ((scores * 63).round().astype(np.uint32) << _SHIFTS[:, None]).sum(0, np.uint32)
        slots, (taken, first) = np.zeros(1 << SLOT_BITS, np.uint32), np.unique(at, return_index=True)
        slots[taken] = (prints << _CHECKED | packed)[first]
        return cls(slots, pinyin)

    def scores(self, chinese: Array, english: Array) -> Array:
        """[SCORES, Chinese keys, English keys]; 0 for a pair that is not listed."""
        at, prints = _address(chinese[:, None], english)
        found = self.slots[at]
        found *= found >> _CHECKED == prints
        return (found >> _SHIFTS[:, None, None] & np.uint32(63)).astype(np.float32) * np.float32(1 / 63)

    def save(self, path: Path) -> None:
        with atomic_file(path) as draft:
            parts = {"taken": np.packbits(self.slots > 0), "values": self.slots[self.slots > 0]}
            draft.write_bytes(save(parts, {"pinyin": json.dumps(self.pinyin, ensure_ascii=False)}))

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        with safe_open(path, "numpy") as stored:
            slots = np.zeros(1 << SLOT_BITS, np.uint32)
            slots[np.unpackbits(stored.get_tensor("taken")).view(bool)] = stored.get_tensor("values")
            return cls(slots, json.loads(stored.metadata()["pinyin"]))
