"""A labelled corpus: JSON Lines, a sentence a line, with its spans as offsets, so that any parser's words fit it."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.core.words import Words
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.spans import KINDS, Spans

CORPUS_FORMAT = 1
SPLITS = "train", "dev", "test"
Labelled = dict[str, Any]


def _is_sound(row: Labelled) -> bool:
    size = len(row["text"])
    spans = all(0 <= own["start"] < own["end"] <= size and own["label"] in KINDS[own["layer"]] for own in row["spans"])
    marks = (
        row["split"] in SPLITS and row["class"] in CLASSES and {row["complex"], row["cross_lingual"]} <= {True, False}
    )
    marks = marks and row["language"] in LANGUAGE_NAMES
    return spans and marks and any(map(str.isalnum, row["text"])) and all(own["layer"] >= 0 for own in row["spans"])


def read_corpus(texts: Sequence[Text], encoding: str | None = None) -> list[Labelled]:
    rows = []
    for lines in (open_lines(text, "corpus", encoding) for text in texts):
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                rows.append(row := json.loads(line))
                newer = row["format"] > CORPUS_FORMAT
                sound = newer or _is_sound(row)
            except (ValueError, LookupError, TypeError, RecursionError):
                newer = sound = False
            if newer:
                raise InputError(f"{lines.name} was made by a later release. Upgrade hypotaxis.")
            if not sound:
                raise InputError(
                    f"{lines.name}, line {number}: not a labelled sentence. Give what `hypotaxis label` wrote."
                )
    if not rows:
        raise InputError("There is no labelled sentence. Give what `hypotaxis label` wrote.")
    return rows


def train_dev_split(rows: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """The train sentences that stand in no other split, and the dev sentences."""
    held = {row["text"] for row in rows if row["split"] != "train"}
    learnt = [row for row in rows if row["split"] == "train" and row["text"] not in held]
    dev = [row for row in rows if row["split"] == "dev"]
    if not learnt or not dev:
        raise InputError(
            "Training needs train and dev sentences. Label five documents or more, or some with --split dev."
        )
    return learnt, dev


def project(rows: Sequence[Labelled], words: Words) -> Array:
    """The rows' spans as tags on these words, a side a row. A span holds the words that start in it."""
    origins = row_offsets(lengths(row["text"] for row in rows))
    spans = [
        (origin + own["start"], origin + own["end"], KINDS[own["layer"]].index(own["label"]), own["layer"])
        for row, origin in zip(rows, origins.tolist(), strict=False)
        for own in row["spans"]
    ]
    starts, ends, kinds, layers = np.array(spans, np.int64).reshape(-1, 4).T
    places = words.starts + origins[words.side]
    return Spans(np.searchsorted(places, starts), np.searchsorted(places, ends), kinds, layers).tags(len(words))
