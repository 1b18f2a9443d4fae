"""Scores the recogniser against a labelled corpus, or its constructions against those of gold trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hypotaxis.core.arrays import Array, chunks
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.evaluation.attachment import band, share
from hypotaxis.io.gold import read_treebank
from hypotaxis.io.lines import Text
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.stream import SideParser
from hypotaxis.pipeline.workers import IN_PROCESS, Workers
from hypotaxis.recognition.classes import CLASSES, class_codes, describe, is_complex
from hypotaxis.recognition.constructions import construction_tags
from hypotaxis.recognition.corpus import Labelled, project
from hypotaxis.recognition.recognizer import Recognizer
from hypotaxis.recognition.spans import DEPTHS, Spans


def parsed_words(model: Model, texts: Sequence[str], workers: Workers = IN_PROCESS) -> Words:
    parts = workers.map(SideParser(model, lines=True), chunks(texts, len, model.chunk))
    return Words.of([side for part in parts for side in part])


@dataclass(frozen=True)
class ParsedCorpus:
    """Labelled sentences as a model parses them, with their labels on its words."""

    words: Words
    tags: Array
    classes: Array
    complex: Array
    languages: Array

    @classmethod
    def of(cls, model: Model, rows: Sequence[Labelled], workers: Workers = IN_PROCESS) -> "ParsedCorpus":
        words = parsed_words(model, [row["text"] for row in rows], workers)
        columns = zip(*((CLASSES.index(row["class"]), row["complex"], row["language"]) for row in rows), strict=True)
        return cls(words, project(rows, words), *map(np.array, columns))


def spans_by_sentence(words: Words, wanted: Array, found: Array) -> tuple[Array, Array]:
    """Spans with the same words and kind, at any depth; and the spans of both together."""
    one, other = ({*zip(own.starts, own.ends, own.kinds, strict=True)} for own in map(Spans.of, (wanted, found)))
    right, both = (words.sentence[[span[0] for span in own]] for own in (one & other, [*one, *other]))
    return np.bincount(right, minlength=len(words.sizes)), np.bincount(both, minlength=len(words.sizes))


def span_f1(words: Words, wanted: Array, found: Array) -> float | None:
    right, both = spans_by_sentence(words, wanted, found)
    return share(int(right.sum()), int(both.sum()), 200)


def macro_f1(wanted: Array, found: Array) -> float:
    """In percent, over the classes that either has."""
    kinds = np.union1d(wanted, found)[:, None]
    return float(
        np.mean(
            200 * ((wanted == kinds) & (found == kinds)).sum(1) / ((wanted == kinds).sum(1) + (found == kinds).sum(1))
        )
    )


def area_under_curve(wanted: Array, scores: Array) -> float | None:
    """The chance that a positive scores above a negative; a tie counts half."""
    positives, negatives = scores[wanted], np.sort(scores[~wanted])
    below = sum(int(np.searchsorted(negatives, positives, side).sum()) for side in ("left", "right"))
    return share(below / 2, len(positives) * len(negatives), 1)


def score_against_corpus(recognizer: Recognizer, given: ParsedCorpus) -> dict[str, Any]:
    words, wanted = given.words, given.classes
    tags, risks, crossing = recognizer.tag(words)
    hard = is_complex(words, tags)
    found = class_codes(hard, crossing)
    right, blank = np.asarray((tags == given.tags).all(1)), given.tags.sum(1) == 0
    by_class = {}
    for code, name in enumerate(CLASSES):
        own, hits = (wanted == code)[words.sentence], int(((wanted == code) & (found == code)).sum())
        by_class[name] = {
            "sentences": int((wanted == code).sum()),
            "word_accuracy": share(int(right[own].sum()), int(own.sum()), 1),
            "all_o_accuracy": share(int(blank[own].sum()), int(own.sum()), 1),
            "precision": share(hits, int((found == code).sum()), 1),
            "recall": share(hits, int((wanted == code).sum()), 1),
        }
    bands = np.array([band(size) for size in words.sizes])
    within = {name: bands == name for name in dict.fromkeys(bands[np.argsort(words.sizes)].tolist())}
    layers = {"construction_f1": slice(DEPTHS), "shift_f1": slice(DEPTHS, None)}
    return {
        "sentences": len(wanted),
        "macro_f1": macro_f1(wanted, found),
        **{key: span_f1(words, given.tags[:, own], tags[:, own]) for key, own in layers.items()},
        "complex_precision": share(int((hard & given.complex).sum()), int(hard.sum()), 1),
        "auc": area_under_curve(wanted == 2, risks),
        "auc_by_length": {name: area_under_curve(wanted[own] == 2, risks[own]) for name, own in within.items()},
        "by_class": by_class,
    }


def _offsets(words: Words, tags: Array) -> set[tuple[object, ...]]:
    rows = enumerate(describe(words, tags[:, :DEPTHS], None))
    return {(at, span["start"], span["end"], span["label"]) for at, row in rows for span in row["spans"]}


def score_against_trees(model: Model, recognizer: Recognizer, treebank: Text, workers: Workers) -> dict[str, Any]:
    sentences = read_treebank(treebank)
    gold, words = (
        Words.of([Side(own.text, [own]) for own in sentences]),
        parsed_words(model, [own.text for own in sentences], workers),
    )
    network = recognizer.set(rule=False)
    wanted, tags = (
        _offsets(gold, construction_tags(gold)),
        {"rule": construction_tags(words), "network": network.tag(words)[0]},
    )
    found = {f"{key}_f1": _offsets(words, own) for key, own in tags.items()}
    return {"sentences": len(sentences)} | {
        key: share(len(wanted & own), len(wanted) + len(own), 200) for key, own in found.items()
    }
