"""Scores the recogniser against a labelled corpus, or its constructions against those of gold trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypedDict

import numpy as np

from hypotaxis.core.arrays import Array, chunks
from hypotaxis.core.length_bands import LENGTH_BANDS, length_band
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.evaluation.ratios import f1_percent, ratio
from hypotaxis.io.gold import read_treebank
from hypotaxis.io.lines import Text
from hypotaxis.parsing.standard.gsd import standardize
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.stream import SideParser
from hypotaxis.pipeline.workers import IN_PROCESS, Workers
from hypotaxis.recognition.classes import CLASSES, class_codes, describe, is_complex
from hypotaxis.recognition.corpus import Labelled, project
from hypotaxis.recognition.recognizer import Recognizer
from hypotaxis.recognition.spans import DEPTHS, Spans, construction_tags


class ClassScores(TypedDict):
    """The scores for the sentences of one gold class, from 0 to 1."""

    sentences: int
    word_accuracy: float | None  # a word is correct if its tags are, in all layers
    all_o_accuracy: float | None  # the same for a baseline that marks no span
    precision: float | None
    recall: float | None


class CorpusScores(TypedDict):
    """The scores on the labelled sentences of one language. F1 is in percent, and the rest run from 0 to 1."""

    sentences: int
    macro_f1: float
    construction_f1: float | None
    shift_f1: float | None
    complex_precision: float | None
    auc: float | None  # of risk, for telling the cross-lingual sentences
    auc_by_length: dict[str, float | None]
    by_class: dict[str, ClassScores]


class _Signed(TypedDict):
    signature: str


class RecognizerEvaluation(_Signed, total=False):
    """What `evaluate_recognizer` returns."""

    # For a labelled corpus, whichever languages it has.
    zh: CorpusScores
    en: CorpusScores
    # For a treebank, the F1 of constructions in percent.
    sentences: int
    rule_f1: float | None
    network_f1: float | None


def parsed_words(model: Model, texts: Sequence[str], workers: Workers = IN_PROCESS) -> Words:
    """Parses each text as one sentence."""
    parsed_chunks = workers.map(SideParser(model, lines=True), chunks(texts, len, model.chunk))
    return Words.of([side for sides in parsed_chunks for side in sides])


@dataclass(frozen=True)
class ParsedCorpus:
    """Labelled sentences as a model parses them, with their labels on its words."""

    words: Words
    tags: Array  # [words, layers]
    classes: Array  # [sentences], as places in CLASSES
    complex: Array  # [sentences]
    languages: Array  # [sentences]

    @classmethod
    def of(cls, model: Model, rows: Sequence[Labelled], workers: Workers = IN_PROCESS) -> Self:
        return cls.from_words(rows, parsed_words(model, [row["text"] for row in rows], workers))

    @classmethod
    def from_words(cls, rows: Sequence[Labelled], words: Words) -> Self:
        """Takes the rows as they are parsed already, each as a side of one sentence."""
        return cls(
            words,
            tags=project(rows, words),
            classes=np.array([CLASSES.index(row["class"]) for row in rows]),
            complex=np.array([row["complex"] for row in rows]),
            languages=np.array([row["language"] for row in rows]),
        )


def _span_set(tags: Array) -> set[tuple[int, int, int]]:
    spans = Spans.of(tags)
    return set(zip(spans.starts, spans.ends, spans.kinds, strict=True))


def spans_by_sentence(words: Words, gold_tags: Array, predicted_tags: Array) -> tuple[Array, Array]:
    """Counts each sentence's correct spans, and its gold and predicted spans together.

    A span is correct if a gold span has the same words and kind, in any layer.
    """

    def count(spans: set[tuple[int, int, int]]) -> Array:
        starts = [start for start, _, _ in spans]
        return np.bincount(words.sentence[starts], minlength=len(words.sizes))

    gold = _span_set(gold_tags)
    predicted = _span_set(predicted_tags)
    return count(gold & predicted), count(gold) + count(predicted)


def span_f1(words: Words, gold_tags: Array, predicted_tags: Array) -> float | None:
    """Returns the F1 of spans, in percent."""
    correct, gold_and_predicted = spans_by_sentence(words, gold_tags, predicted_tags)
    return f1_percent(int(correct.sum()), int(gold_and_predicted.sum()))


def macro_f1(gold: Array, predicted: Array) -> float:
    """Returns the mean F1 in percent, over the classes that occur in either."""
    classes = np.union1d(gold, predicted)[:, None]
    in_gold = gold == classes  # [classes, sentences]
    in_predicted = predicted == classes
    return float(np.mean(200 * (in_gold & in_predicted).sum(1) / (in_gold.sum(1) + in_predicted.sum(1))))


def area_under_curve(is_positive: Array, scores: Array) -> float | None:
    """Returns the probability that a positive scores above a negative. A tie counts half."""
    positives = scores[is_positive]
    negatives = np.sort(scores[~is_positive])
    below = int(np.searchsorted(negatives, positives, "left").sum())
    below_or_tied = int(np.searchsorted(negatives, positives, "right").sum())
    return ratio((below + below_or_tied) / 2, len(positives) * len(negatives))


def _share_among(condition: Array, among: Array) -> float | None:
    return ratio(int((condition & among).sum()), int(among.sum()))


def _scores_by_class(gold: ParsedCorpus, predicted_tags: Array, predicted_classes: Array) -> dict[str, ClassScores]:
    correct_words = np.asarray((predicted_tags == gold.tags).all(1))
    outside_spans = gold.tags.sum(1) == 0
    scores: dict[str, ClassScores] = {}
    for code, name in enumerate(CLASSES):
        in_gold = gold.classes == code
        in_predicted = predicted_classes == code
        class_words = in_gold[gold.words.sentence]
        scores[name] = {
            "sentences": int(in_gold.sum()),
            "word_accuracy": _share_among(correct_words, class_words),
            "all_o_accuracy": _share_among(outside_spans, class_words),
            "precision": _share_among(in_gold, in_predicted),
            "recall": _share_among(in_predicted, in_gold),
        }
    return scores


def _auc_by_length(is_positive: Array, risks: Array, sentence_lengths: Array) -> dict[str, float | None]:
    bands = np.array([length_band(length) for length in sentence_lengths])
    areas = {}
    for band in LENGTH_BANDS:
        in_band = bands == band
        if in_band.any():
            areas[band] = area_under_curve(is_positive[in_band], risks[in_band])
    return areas


def score_against_corpus(recognizer: Recognizer, gold: ParsedCorpus) -> CorpusScores:
    """Scores the recogniser's spans, classes and risks against a corpus's labels."""
    words = gold.words
    tags, risks, predicted_cross_lingual, *_ = recognizer.tag(words)
    predicted_complex = is_complex(words, tags)
    predicted_classes = class_codes(predicted_complex, predicted_cross_lingual)
    gold_cross_lingual = gold.classes == CLASSES.index("cross-lingual")
    return {
        "sentences": len(gold.classes),
        "macro_f1": macro_f1(gold.classes, predicted_classes),
        "construction_f1": span_f1(words, gold.tags[:, :DEPTHS], tags[:, :DEPTHS]),
        "shift_f1": span_f1(words, gold.tags[:, DEPTHS:], tags[:, DEPTHS:]),
        "complex_precision": _share_among(gold.complex, predicted_complex),
        "auc": area_under_curve(gold_cross_lingual, risks),
        "auc_by_length": _auc_by_length(gold_cross_lingual, risks, words.sizes),
        "by_class": _scores_by_class(gold, tags, predicted_classes),
    }


def score_by_language(
    model: Model, recognizer: Recognizer, rows: Sequence[Labelled], workers: Workers, signature: str
) -> RecognizerEvaluation:
    """Scores the recogniser on the Chinese and on the English sentences of a labelled corpus."""
    evaluation: RecognizerEvaluation = {"signature": signature}
    for language in "zh", "en":
        language_rows = [row for row in rows if row["language"] == language]
        if language_rows:
            evaluation[language] = score_against_corpus(recognizer, ParsedCorpus.of(model, language_rows, workers))
    return evaluation


def _constructions(words: Words, tags: Array) -> set[tuple[int, int, int, str]]:
    """Returns each construction's sentence, offsets and label, which do not depend on how words are segmented."""
    sentences = describe(words, tags[:, :DEPTHS], None)
    return {
        (index, span["start"], span["end"], span["label"])
        for index, sentence in enumerate(sentences)
        for span in sentence["spans"]
    }


def score_against_trees(
    model: Model, recognizer: Recognizer, treebank: Text, workers: Workers, signature: str
) -> RecognizerEvaluation:
    """Scores the constructions that the rule and the network find in a treebank's text against those of its trees."""
    sentences = list(map(standardize, read_treebank(treebank)))
    gold_words = Words.of([Side(sentence.text, [sentence]) for sentence in sentences])
    gold = _constructions(gold_words, construction_tags(gold_words))
    words = parsed_words(model, [sentence.text for sentence in sentences], workers)

    def f1(tags: Array) -> float | None:
        predicted = _constructions(words, tags)
        return f1_percent(len(gold & predicted), len(gold) + len(predicted))

    network_tags = recognizer.set(rule=False).tag(words).tags
    return {
        "signature": signature,
        "sentences": len(sentences),
        "rule_f1": f1(construction_tags(words)),
        "network_f1": f1(network_tags),
    }
