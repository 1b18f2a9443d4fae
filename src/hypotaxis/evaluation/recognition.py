"""Scores the recogniser against a labelled corpus, or its constructions against those of gold trees."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from hypotaxis.errors import InputError, InputWarning
from hypotaxis.evaluation.attachment import band, share
from hypotaxis.formats.conllu import is_conllu
from hypotaxis.formats.lines import Text, open_lines
from hypotaxis.formats.treebank import read_treebank
from hypotaxis.loading import Loaded, ModelName, load
from hypotaxis.measures.words import Words
from hypotaxis.recognition.classes import CLASSES, class_codes, describe, is_complex
from hypotaxis.recognition.constructions import construction_tags
from hypotaxis.recognition.corpus import Labelled, project, read_corpus
from hypotaxis.recognition.recognizer import Recognizer
from hypotaxis.recognition.spans import DEPTHS, Spans
from hypotaxis.text.arrays import Array, chunks
from hypotaxis.text.segment import Side
from hypotaxis.verbs.stream import Reading
from hypotaxis.workers import ALONE, Workers


def parsed_words(model: Loaded, texts: Sequence[str], workers: Workers = ALONE) -> Words:
    parts = workers.map(Reading(model, lines=True), chunks(texts, len, model.chunk))
    return Words.of([side for part in parts for side in part])


@dataclass(frozen=True)
class Prepared:
    """Labelled sentences as a model parses them, with their labels on its words."""

    words: Words
    tags: Array
    classes: Array
    complex: Array
    languages: Array

    @classmethod
    def of(cls, model: Loaded, rows: Sequence[Labelled], workers: Workers = ALONE) -> "Prepared":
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


def _against_corpus(recognizer: Recognizer, given: Prepared) -> dict[str, Any]:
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


def _against_trees(model: Loaded, recognizer: Recognizer, treebank: Text, workers: Workers) -> dict[str, Any]:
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


def evaluate_recognizer(
    gold: Text, *, beam: int = 0, model: ModelName = "fast", encoding: str | None = None, jobs: int | None = None
) -> dict[str, Any]:
    """`gold` is what `label` wrote, of which the test sentences count; or a treebank. A `beam` replaces Viterbi."""
    loaded, lines = load(model), open_lines(gold, "corpus", encoding)
    workers = Workers(jobs)
    if beam < 0:
        raise InputError("Give a --beam of 0 or more.")
    if loaded.recognizer is None:
        raise InputError(f"{model} has no recogniser. See `train recognizer`.")
    recognizer = loaded.recognizer.set(beam=beam)
    head = {"signature": loaded.signature(beam=str(beam))}
    if is_conllu(islice(lines, 500), lines.suffix):
        return head | _against_trees(loaded, recognizer, lines, workers)
    rows = [row for row in read_corpus([lines]) if row["split"] == "test"]
    if not rows:
        raise InputError(f"{lines.name} has no test sentence. Label more documents, or label with --split test.")
    if any(f"parser:{loaded.parser_digest}|" in str(row.get("signature")) for row in rows):
        warnings.warn(
            "This model's parser labelled the corpus, so its constructions and `complex` are right by definition. "
            "Label with another model, or score against a treebank.",
            InputWarning,
            stacklevel=2,
        )
    parts = {own: [row for row in rows if row["language"] == own] for own in ("zh", "en")}
    return head | {
        own: _against_corpus(recognizer, Prepared.of(loaded, part, workers)) for own, part in parts.items() if part
    }
