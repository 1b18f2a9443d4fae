"""A sentence's class, from its spans. The thresholds were fixed once, on training news, and models depend on them."""

from collections.abc import Sequence

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.records import SentenceLabels, SpanRecord
from hypotaxis.core.words import Words
from hypotaxis.recognition.spans import DEPTHS, Spans

CLASSES = "ordinary", "complex", "cross-lingual"  # from the lowest to the highest
LONG_SPAN = 15  # a construction of so many words makes its sentence complex
SHIFTED_SHARE = 0.5  # a sentence is cross-lingual if at least this share of its words is shifted


def is_complex(words: Words, tags: Array) -> Array:
    """Returns, for each sentence, whether its constructions nest or run long."""
    spans = Spans.of(tags[:, :DEPTHS])
    nested_or_long = (spans.layers > 0) | (spans.ends - spans.starts >= LONG_SPAN)
    return np.bincount(words.sentence[spans.starts[nested_or_long]], minlength=len(words.sizes)) > 0


def class_codes(complex_sentences: Array, cross_lingual: Array) -> Array:
    """Returns each sentence's position in CLASSES: cross-lingual, else complex, else ordinary."""
    return np.maximum(2 * cross_lingual, complex_sentences)


def mean_by_sentence(words: Words, values: Array) -> Array:
    """Returns each sentence's mean of a value for each word, or 0 if it has no word."""
    return np.bincount(words.sentence, values, len(words.sizes)) / np.maximum(words.sizes, 1)


def _span_records(words: Words, tags: Array) -> list[list[SpanRecord]]:
    spans = Spans.of(tags)
    sentences = words.sentence[spans.starts].tolist()
    starts = words.starts[spans.starts].tolist()
    ends = words.ends[spans.ends - 1].tolist()
    layers = spans.layers.tolist()
    records: list[list[SpanRecord]] = [[] for _ in words.sentences]
    for sentence, start, end, label, layer in zip(sentences, starts, ends, spans.labels, layers, strict=True):
        records[sentence].append({"start": start, "end": end, "label": label, "layer": layer})
    return records


def describe(words: Words, tags: Array, cross_lingual: Array | None) -> list[SentenceLabels]:
    """Returns each sentence's class and spans, with offsets into its side's text.

    `tags` is [words, LAYERS]. Without `cross_lingual`, which holds a truth value for each sentence, no class is known.
    """
    complex_sentences = is_complex(words, tags)
    classes: Sequence[str | None]
    if cross_lingual is None:
        classes = verdicts = [None] * len(words.sentences)
    else:
        classes = [CLASSES[code] for code in class_codes(complex_sentences, cross_lingual).tolist()]
        verdicts = cross_lingual.tolist()
    rows = zip(classes, complex_sentences.tolist(), verdicts, _span_records(words, tags), strict=True)
    return [
        {"class": name, "complex": is_complex_sentence, "cross_lingual": verdict, "spans": spans}
        for name, is_complex_sentence, verdict, spans in rows
    ]
