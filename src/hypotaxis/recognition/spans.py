"""Labelled stretches of words, and the same as BIO tags."""

from dataclasses import dataclass

import numpy as np

from hypotaxis.core.arrays import Array, ragged_ranges

CONSTRUCTIONS = (
    "clause_chain",
    "adverbial_clause",
    "complement_clause",
    "relative_clause",
    "coordination",
    "stacked_modifiers",
)
SHIFTS = "cut_off", "moved", "recast"
DEPTHS = 3  # layers of constructions; the layer after them holds the shifts
LAYERS = DEPTHS + 1
KINDS = [CONSTRUCTIONS] * DEPTHS + [SHIFTS]
TAGS = 1 + 2 * len(CONSTRUCTIONS)  # O, then B and I of each kind


@dataclass(frozen=True)
class Spans:
    """Ends are excluded. A kind is a place in its layer's row of KINDS."""

    starts: Array
    ends: Array
    kinds: Array
    layers: Array

    def tags(self, size: int) -> Array:
        """[words, LAYERS]"""
        tags, sizes = np.zeros((size, LAYERS), np.int64), self.ends - self.starts
        tags[ragged_ranges(self.starts, sizes), np.repeat(self.layers, sizes)] = np.repeat(2 * self.kinds + 2, sizes)
        tags[self.starts[sizes > 0], self.layers[sizes > 0]] -= 1
        return tags

    @classmethod
    def of(cls, tags: Array) -> "Spans":
        """In order of their starts, the outer ones first."""
        starts, layers = np.nonzero(tags % 2)
        breaks = np.flatnonzero(np.pad((tags == 0) | (tags % 2 == 1), ((0, 1), (0, 0)), constant_values=True).T)
        origins = layers * (len(tags) + 1)
        ends = breaks[np.searchsorted(breaks, origins + starts, "right")] - origins
        return cls(starts, ends, tags[starts, layers] // 2, layers)

    @property
    def labels(self) -> list[str]:
        return [KINDS[layer][kind] for layer, kind in zip(self.layers.tolist(), self.kinds.tolist(), strict=True)]


def nested(starts: Array, ends: Array, kinds: Array, depths: int) -> Spans:
    """Each span at its depth. One that crosses an earlier one, or lies too deep, is dropped."""
    order = np.lexsort((kinds, -ends, starts))
    layers = np.full(len(order), depths)
    open_ends: list[int] = []
    for at, start, end in zip(order.tolist(), starts[order].tolist(), ends[order].tolist(), strict=True):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if not open_ends or end <= open_ends[-1]:
            layers[at] = len(open_ends)
            open_ends.append(end)
    kept = layers < depths
    return Spans(starts[kept], ends[kept], kinds[kept], layers[kept])
