"""Labelled stretches of words, and the same as layers of BIO tags.

In a layer, tag 0 is O. The kind k has B = 2k + 1 and I = 2k + 2, so an odd tag begins a span.
"""

from dataclasses import dataclass

import numpy as np

from hypotaxis.core.arrays import Array, lengths, ragged_ranges, row_indices
from hypotaxis.core.words import Words

# The constructions that nest, and that a recogniser tags. Stored recognisers depend on this order.
NESTING = (
    "clause_chain",
    "adverbial_clause",
    "complement_clause",
    "relative_clause",
    "coordination",
    "stacked_modifiers",
    "content_clause",
    "infinitive_clause",
)
SHIFTS = "cut_off", "moved", "recast"
DEPTHS = 3  # the layers of constructions, the outermost first
SHIFT_LAYER = DEPTHS  # the layer after them
LAYERS = DEPTHS + 1
PATTERN_LAYER = LAYERS  # in records only: patterns may overlap, so they have no tags
KINDS = [NESTING] * DEPTHS + [SHIFTS]  # of each layer
TAGS = 1 + 2 * len(NESTING)  # in the layers that have most


@dataclass(frozen=True)
class Spans:
    """Spans of words, with a column for each property. Ends are excluded."""

    starts: Array
    ends: Array
    kinds: Array  # positions in the layer's row of KINDS
    layers: Array

    @classmethod
    def of(cls, tags: Array) -> "Spans":
        """Reads the spans from tags [words, layers], in the order of their starts, and the outer ones first."""
        begins = tags % 2 == 1
        starts, layers = np.nonzero(begins)
        # A span stops at the next B or O, or after the last word. The layers are searched end to end.
        is_boundary = np.pad(begins | (tags == 0), ((0, 1), (0, 0)), constant_values=True)
        boundaries = np.flatnonzero(is_boundary.T)
        layer_offsets = layers * len(is_boundary)
        ends = boundaries[np.searchsorted(boundaries, layer_offsets + starts, "right")] - layer_offsets
        return cls(starts, ends, tags[starts, layers] // 2, layers)

    def tags(self, size: int) -> Array:
        """Returns the tags [size, LAYERS] of so many words."""
        tags = np.zeros((size, LAYERS), np.int64)
        sizes = self.ends - self.starts
        inside_tags = np.repeat(2 * self.kinds + 2, sizes)
        tags[ragged_ranges(self.starts, sizes), np.repeat(self.layers, sizes)] = inside_tags
        has_words = sizes > 0
        tags[self.starts[has_words], self.layers[has_words]] -= 1  # from I to B
        return tags

    @property
    def labels(self) -> list[str]:
        """The name of each span's kind."""
        return [KINDS[layer][kind] for layer, kind in zip(self.layers.tolist(), self.kinds.tolist(), strict=True)]


def nested(starts: Array, ends: Array, kinds: Array, depths: int) -> Spans:
    """Puts each span in the layer of its depth. One that crosses an earlier one, or lies too deep, is dropped."""
    order = np.lexsort((kinds, -ends, starts))
    layers = np.full(len(order), depths)
    open_ends: list[int] = []  # of the spans around the current word, the outermost first
    for span, start, end in zip(order.tolist(), starts[order].tolist(), ends[order].tolist(), strict=True):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if not open_ends or end <= open_ends[-1]:
            layers[span] = len(open_ends)
            open_ends.append(end)
    kept = layers < depths
    return Spans(starts[kept], ends[kept], kinds[kept], layers[kept])


def construction_tags(words: Words) -> Array:
    """Returns the tags [words, LAYERS] of the constructions that nest. The layer of shifts is left empty."""
    by_kind = [words.constructions.by_kind[kind] for kind in NESTING]
    heads, starts, ends = zip(*by_kind, strict=True)
    kinds = row_indices(lengths(heads))
    return nested(np.concatenate(starts), np.concatenate(ends), kinds, DEPTHS).tags(len(words))
