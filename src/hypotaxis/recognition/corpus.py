"""A labelled corpus: JSON Lines, a sentence a line, with its spans as offsets, so that any parser's words fit it."""

import json
from collections.abc import Sequence
from typing import NotRequired

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.core.records import SentenceLabels, SpanRecord
from hypotaxis.core.words import Words
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.spans import KINDS, LAYERS, Spans

CORPUS_FORMAT = 1
SPLITS = "train", "dev", "test"


class Labelled(SentenceLabels):
    """A labelled sentence. The offsets of its spans count characters in its `text`."""

    language: Language
    text: str
    # `label` writes these two for people to read. A corpus made by hand may lack them.
    translation: NotRequired[str]
    shifted: NotRequired[float]  # the share of its words
    # A sentence gets these when it is written to a corpus, where only `format` and `split` must be present.
    format: NotRequired[int]
    signature: NotRequired[str]
    split: NotRequired[str]
    document: NotRequired[str]
    line: NotRequired[int]


def _is_valid_span(span: SpanRecord, text: str) -> bool:
    in_text = 0 <= span["start"] < span["end"] <= len(text)
    return in_text and 0 <= span["layer"] < LAYERS and span["label"] in KINDS[span["layer"]]


def _is_valid(row: Labelled) -> bool:
    """A row that lacks a key, or has a value of the wrong type, may also raise an error."""
    return (
        row["split"] in SPLITS
        and row["language"] in LANGUAGE_NAMES
        and row["class"] in CLASSES
        and {row["complex"], row["cross_lingual"]} <= {True, False}
        and any(map(str.isalnum, row["text"]))
        and all(_is_valid_span(span, row["text"]) for span in row["spans"])
    )


def _parse_line(line: str, file_name: str, number: int) -> Labelled:
    try:
        row: Labelled = json.loads(line)
        is_newer = row["format"] > CORPUS_FORMAT
        if not is_newer and _is_valid(row):
            return row
    except (ValueError, LookupError, TypeError, RecursionError):
        is_newer = False
    if is_newer:
        raise InputError(f"{file_name} was made by a later release. Upgrade hypotaxis.")
    raise InputError(f"{file_name}, line {number}: not a labelled sentence. Give what `hypotaxis label` wrote.")


def read_corpus(texts: Sequence[Text], encoding: str | None = None) -> list[Labelled]:
    """Returns the sentences of one or more corpora, each checked."""
    rows = []
    for text in texts:
        lines = open_lines(text, "corpus", encoding)
        rows += [_parse_line(line, lines.name, number) for number, line in enumerate(lines, 1) if line.strip()]
    if not rows:
        raise InputError("There is no labelled sentence. Give what `hypotaxis label` wrote.")
    return rows


def train_dev_split(rows: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """Returns the training sentences that stand in no other split, and the development sentences."""
    held_out = {row["text"] for row in rows if row["split"] != "train"}
    train = [row for row in rows if row["split"] == "train" and row["text"] not in held_out]
    dev = [row for row in rows if row["split"] == "dev"]
    if not train or not dev:
        raise InputError(
            "Training needs train and dev sentences. Label five documents or more, or some with --split dev."
        )
    return train, dev


def project(rows: Sequence[Labelled], words: Words) -> Array:
    """Returns the rows' spans as tags [words, LAYERS], where `words` has a side for each row.

    A span holds the words that start in it.
    """
    row_starts = row_offsets(lengths(row["text"] for row in rows))  # as if their texts stood end to end
    spans = []
    for row, row_start in zip(rows, row_starts[:-1].tolist(), strict=True):
        for span in row["spans"]:
            kind = KINDS[span["layer"]].index(span["label"])
            spans.append((row_start + span["start"], row_start + span["end"], kind, span["layer"]))
    starts, ends, kinds, layers = np.array(spans, np.int64).reshape(-1, 4).T
    word_starts = words.starts + row_starts[words.side]
    first_words = np.searchsorted(word_starts, starts)
    end_words = np.searchsorted(word_starts, ends)
    return Spans(first_words, end_words, kinds, layers).tags(len(words))
