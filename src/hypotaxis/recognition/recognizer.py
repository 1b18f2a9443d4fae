"""Runs a recogniser, which is a network and its CRF, over parsed sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, batches_by_length, row_indices, row_offsets, sigmoid
from hypotaxis.core.constructions.construction import PATTERNS
from hypotaxis.core.records import Recognition, SentenceLabels, SpanRecord
from hypotaxis.core.words import Words
from hypotaxis.metrics.familiarity import Familiarity, Ngrams
from hypotaxis.recognition.classes import CLASSES, SHIFTED_SHARE, describe, mean_by_sentence
from hypotaxis.recognition.decoding import FREE, allowed_transitions, best_tags, inside
from hypotaxis.recognition.features import glued, structural_features
from hypotaxis.recognition.hard_spans import hard_spans
from hypotaxis.recognition.shifts import MIN_SHIFT_WORDS
from hypotaxis.recognition.spans import DEPTHS, KINDS, LAYERS, NESTING, PATTERN_LAYER, SHIFT_LAYER, construction_tags

LONGEST_PIECE = 200  # words that the network reads at once; a longer sentence is cut into pieces
BATCH_WORDS = 1_000
RISK_DIGITS = 3
DIFFICULTY_DIGITS = 3
# What the network gives for each word besides its tags, as logits. The last two are the logarithms of rates.
SHIFTED, PENALTY, HARDNESS = range(3)
WORD_OUTPUTS = 3
_SHIFT_BONUSES = 0.1, 0.3, 0.8, 2.0  # added in turn to the scores of shifts, until a cross-lingual sentence shows one


def _default_thresholds() -> dict[str, float]:
    return {"zh": SHIFTED_SHARE, "en": SHIFTED_SHARE}


@dataclass(frozen=True)
class Settings:
    """How the network's scores are used. Training chooses these on the development set."""

    constraints: bool = True
    beam: int = 0  # 0 for Viterbi
    rule: bool = True  # whether constructions come from the label function, and not from the network
    thresholds: dict[str, float] = field(default_factory=_default_thresholds)  # the risk of a cross-lingual sentence
    rule_bonus: float = 0  # what the network adds to the score of each tag that the label function gives
    # By language, the hardness from which a word is in a hard span. A language is absent if no ratings were learned.
    hardness_thresholds: dict[str, float] = field(default_factory=dict)


class Recognized(NamedTuple):
    """What a recogniser finds in some sentences."""

    tags: Array  # [words, LAYERS]
    risks: Array  # [sentences]
    cross_lingual: Array  # [sentences]
    penalties: Array  # [words]; a sentence's difficulty is their sum
    hardness: Array  # [words]: the penalty of the errors that raters are expected to mark on its translation
    familiarity: Familiarity


@dataclass(frozen=True)
class Recognizer:
    """Tags constructions and shifts, and foretells which words will be shifted and which mistranslated."""

    run: Callable[[dict[str, Array]], list[Array]]  # sentences of one length, to tag scores and WORD_OUTPUTS
    transitions: Array  # [LAYERS, TAGS, TAGS]
    read: Callable[[Words], Array]  # the words as the network takes them
    ngrams: Ngrams
    settings: Settings

    def set(self, **settings: Any) -> "Recognizer":
        """Returns a copy with these settings changed."""
        return replace(self, settings=replace(self.settings, **settings))

    def scores(self, words: Words, constructions: Array, familiarity: Familiarity) -> tuple[Array, Array]:
        """Returns the tag scores [words, LAYERS, TAGS], and the logits [words, WORD_OUTPUTS]."""
        tag_count = self.transitions.shape[-1]
        inputs = structural_features(words, _as_known(constructions, tag_count))
        inputs |= {"words": self.read(words), "familiarity": familiarity.as_matrix()}
        positions = np.arange(len(words)) - row_offsets(words.sizes)[row_indices(words.sizes)]  # in the sentence
        piece_starts = np.flatnonzero(positions % LONGEST_PIECE == 0)
        piece_sizes = np.diff(piece_starts, append=len(words))
        tag_scores = np.empty((len(words), LAYERS, tag_count), np.float32)
        logits = np.empty((len(words), WORD_OUTPUTS))
        batches = list(batches_by_length(piece_sizes, BATCH_WORDS))
        batch_inputs = [{name: rows.take(batch, 0) for name, rows in inputs.items()} for batch in batches]
        for batch, (scores, outputs) in zip(batches, [self.run(each) for each in batch_inputs], strict=True):
            tag_scores[batch] = scores
            logits[batch] = np.atleast_3d(outputs)  # a stored network may have the first output alone
        return tag_scores, logits

    def decode(self, layer: int, scores: Array, sizes: Array, glue: Array, outer: Array | None = None) -> Array:
        """Returns the best tags of one layer, nested in the `outer` layer's if there is one.

        Without constraints, the tags are mended afterwards, so that they still make spans.
        """
        tag_count = min(1 + 2 * len(KINDS[layer]), self.transitions.shape[-1])
        scores = scores[:, :tag_count]
        transitions = self.transitions[layer, :tag_count, :tag_count]
        any_tag = np.ones(tag_count, bool)
        if not self.settings.constraints:
            tags = best_tags(scores, np.stack([transitions, transitions]), sizes, any_tag, glue, self.settings.beam)
            return _mend_tags(tags, sizes, tag_count)
        transitions = np.where(allowed_transitions(tag_count), transitions, -np.inf)
        allowed = any_tag if outer is None else inside(outer, tag_count)
        return best_tags(scores, transitions, sizes, allowed, glue, self.settings.beam)

    def tag(self, words: Words, familiarity: Familiarity | None = None) -> Recognized:
        tags = construction_tags(words)
        glue = glued(words)
        familiarity = familiarity or self.ngrams.familiarity(words)
        scores, logits = self.scores(words, tags, familiarity)
        if not self.settings.rule:
            outer = None
            for layer in range(DEPTHS):
                bonuses = self.settings.rule_bonus * (tags[:, layer, None] == np.arange(scores.shape[2]))
                tags[:, layer] = self.decode(layer, scores[:, layer] + bonuses, words.sizes, glue, outer)
                outer = tags[:, layer]
        risks = mean_by_sentence(words, sigmoid(logits[:, SHIFTED])).round(RISK_DIGITS)
        is_chinese = mean_by_sentence(words, words.chinese) > 0
        thresholds = np.where(is_chinese, self.settings.thresholds["zh"], self.settings.thresholds["en"])
        cross_lingual = (risks >= thresholds) & (words.sizes > MIN_SHIFT_WORDS)  # a shift and its head must fit
        tags[:, SHIFT_LAYER] = self._decode_shifts(words, scores[:, SHIFT_LAYER], glue, cross_lingual)
        penalties, hardness = np.exp(logits[:, [PENALTY, HARDNESS]].T)
        return Recognized(tags, risks, cross_lingual, penalties, hardness, familiarity)

    def _decode_shifts(self, words: Words, scores: Array, glue: Array, cross_lingual: Array) -> Array:
        """Returns the tags of shifts. A cross-lingual sentence with none is decoded again, with a larger bonus."""
        tags = np.zeros(len(words), np.int64)
        is_shift = np.arange(scores.shape[1]) > 0
        pending = words.sizes > 0
        for bonus in _SHIFT_BONUSES:
            rows = np.flatnonzero(pending[words.sentence])
            bonuses = bonus * cross_lingual[words.sentence[rows], None] * is_shift
            tags[rows] = self.decode(SHIFT_LAYER, scores[rows] + bonuses, words.sizes[pending], glue[rows])
            pending = cross_lingual & (mean_by_sentence(words, tags) == 0)
        return tags


def _as_known(tags: Array, tag_count: int) -> Array:
    """Migrates tags for a stored recogniser that has fewer. It learned every clause on a noun as a relative clause."""
    relative_begins = 1 + 2 * NESTING.index("relative_clause")
    return np.where(tags < tag_count, tags, relative_begins + (tags % 2 == 0))


def _mend_tags(tags: Array, sizes: Array, tag_count: int) -> Array:
    """Turns each I that continues no span into the B of its kind."""
    previous = np.append(0, tags[:-1])
    previous[row_offsets(sizes[sizes > 0])[:-1]] = 0
    is_valid = allowed_transitions(tag_count)[FREE, previous, tags]
    return np.where(is_valid, tags, tags - 1)


def _pattern_spans(words: Words) -> list[list[SpanRecord]]:
    """Returns the spans of each sentence's patterns."""
    spans: list[list[SpanRecord]] = [[] for _ in words.sentences]
    for kind in PATTERNS:
        heads, starts, ends = words.constructions.by_kind[kind]
        rows = zip(
            words.sentence[heads].tolist(), words.starts[starts].tolist(), words.ends[ends - 1].tolist(), strict=True
        )
        for sentence, start, end in rows:
            spans[sentence].append({"start": start, "end": end, "label": kind, "layer": PATTERN_LAYER})
    return spans


def difficulties(words: Words, recognized: Recognized) -> Array:
    return np.bincount(words.sentence, recognized.penalties, len(words.sizes)).round(DIFFICULTY_DIGITS)


def _predictions(words: Words, recognizer: Recognizer, familiarity: Familiarity | None) -> list[Recognition]:
    recognized = recognizer.tag(words, familiarity)
    thresholds = recognizer.settings.hardness_thresholds
    word_thresholds = np.where(words.chinese, thresholds.get("zh", np.inf), thresholds.get("en", np.inf))
    rows = zip(
        words.sentences,
        describe(words, recognized.tags, recognized.cross_lingual),
        recognized.risks.tolist(),
        difficulties(words, recognized).tolist(),
        hard_spans(words, recognized.hardness >= word_thresholds, recognized.familiarity),
        strict=True,
    )
    return [
        {
            **labels,
            "risk": risk,
            "difficulty": difficulty if sentence.language in thresholds else None,
            "hard_spans": spans,
        }
        for sentence, labels, risk, difficulty, spans in rows
    ]


def recognize(words: Words, recognizer: Recognizer | None, familiarity: Familiarity | None = None) -> list[Recognition]:
    """Returns what is recognised in each sentence. Without a recogniser, only its constructions are known."""
    if recognizer is None:
        recognitions = [unpredicted(labels) for labels in describe(words, construction_tags(words), None)]
    else:
        rows = zip(_predictions(words, recognizer, familiarity), words.sizes.tolist(), strict=True)
        recognitions = [recognition if size else unpredicted(recognition) for recognition, size in rows]
    for recognition, patterns in zip(recognitions, _pattern_spans(words), strict=True):
        recognition["spans"] += patterns
    return recognitions


def unpredicted(labels: SentenceLabels) -> Recognition:
    """Returns the record of a sentence of which nothing is foretold."""
    return {**labels, "class": None, "risk": None, "difficulty": None, "hard_spans": []}


def segment_class_and_risk(sentences: Sequence[Recognition], sizes: Sequence[int]) -> tuple[str | None, float | None]:
    """Returns the highest class of a segment's sentences, and their risk weighted by their numbers of words.

    Both are None if no sentence has a class.
    """
    classes = [sentence["class"] for sentence in sentences if sentence["class"]]
    if not classes:
        return None, None
    shifted_words = 0.0
    for sentence, size in zip(sentences, sizes, strict=True):
        shifted_words += (sentence["risk"] or 0) * size
    return max(classes, key=CLASSES.index), round(shifted_words / sum(sizes), RISK_DIGITS)


def segment_difficulty(sentences: Sequence[Recognition]) -> float | None:
    """Returns the sum over a segment's sentences, or None if none of them has a difficulty."""
    known = [difficulty for sentence in sentences if (difficulty := sentence.get("difficulty")) is not None]
    return round(sum(known), DIFFICULTY_DIGITS) if known else None
