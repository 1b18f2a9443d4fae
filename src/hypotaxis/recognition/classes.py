"""A sentence's class, from its spans. The thresholds were fixed once, on training news, and models depend on them."""

from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.words import Words
from hypotaxis.recognition.spans import DEPTHS, Spans

CLASSES = "ordinary", "complex", "cross-lingual"
LONG_SPAN = 15  # words
SHIFTED_SHARE = 0.5  # of a sentence's words


def is_complex(words: Words, tags: Array) -> Array:
    """For each sentence, whether its constructions nest or run long."""
    spans = Spans.of(tags[:, :DEPTHS])
    hard = (spans.layers > 0) | (spans.ends - spans.starts >= LONG_SPAN)
    return np.bincount(words.sentence[spans.starts[hard]], minlength=len(words.sizes)) > 0


def class_codes(hard: Array, crossing: Array) -> Array:
    """Each sentence's place in CLASSES: cross-lingual, else complex, else ordinary."""
    return np.maximum(2 * crossing, hard)


def mean_by_sentence(words: Words, values: Array) -> Array:
    return np.bincount(words.sentence, values, len(words.sizes)) / np.maximum(words.sizes, 1)


def describe(words: Words, tags: Array, crossing: Array | None) -> list[dict[str, Any]]:
    """Each sentence's class and spans, with offsets into its side's text. With no `crossing`, its class is unknown."""
    hard, unknown = is_complex(words, tags), [None] * len(words.sizes)
    names = unknown if crossing is None else [CLASSES[code] for code in class_codes(hard, crossing).tolist()]
    flags = unknown if crossing is None else crossing.tolist()
    found: list[dict[str, Any]] = [
        {"class": name, "complex": own, "cross_lingual": cross, "spans": []}
        for name, own, cross in zip(names, hard.tolist(), flags, strict=True)
    ]
    spans = Spans.of(tags)
    columns = words.sentence[spans.starts], words.starts[spans.starts], words.ends[spans.ends - 1], spans.layers
    for label, sentence, start, end, layer in zip(spans.labels, *(own.tolist() for own in columns), strict=True):
        found[sentence]["spans"].append({"start": start, "end": end, "label": label, "layer": layer})
    return found
