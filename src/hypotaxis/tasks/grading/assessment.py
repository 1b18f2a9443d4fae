"""Grades texts."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, chunks, lengths, row_offsets
from hypotaxis.core.errors import InputWarning
from hypotaxis.core.language import Language
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.io.labelled_texts import Item
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.grades import Assessment, Grade, name_of
from hypotaxis.tasks.grading.hard_words import hardest_words
from hypotaxis.tasks.grading.profile import Profiles
from hypotaxis.tasks.grading.reasons import explain
from hypotaxis.tasks.grading.texts import BATCH_TOKENS, has_letter, keep_gradable
from hypotaxis.tasks.texts import origin_of

MAX_HARDEST_SENTENCES = 3
# A text is doubtful if more than these shares of its words are very rare, or are beyond the word list.
MAX_RARE_SHARE = 0.6
MAX_UNLISTED_SHARE = 0.5
MIN_DOUBTFUL_WORDS = 3
_UNLISTED_INDEX = {"en": "cefr_beyond", "zh": "hsk_beyond"}


class _Prediction(NamedTuple):
    """The grader's input, its regression's outputs and its score, a row a text."""

    dense: Array
    outputs: Array
    scores: Array

    @classmethod
    def of(cls, grader: Grader, profiles: Profiles) -> "_Prediction":
        features = grader.featurizer.apply(profiles)
        outputs = grader.regression.outputs(features)
        return cls(features.dense, outputs, grader.regression.scores(outputs))


def grade_texts(
    texts: Iterable[Item], batches: Iterable[list[Side]], graders: Mapping[Language, Grader]
) -> Iterator[Grade]:
    """Yields a grade for each text, given its parse. At the end, it warns of any sentences that it left out."""
    origins = map(origin_of, texts)
    left_out = Counter[str]()  # by file
    for batch in batches:
        sides = keep_gradable(batch)
        assessments = {
            language: assess(grader, [side for side in sides if side.language == language])
            for language, grader in graders.items()
        }
        for whole_side, side in zip(batch, sides, strict=True):
            origin = next(origins)
            language = side.language if side.language in graders else None
            for sentence in whole_side.sentences:
                if sentence.language != language and has_letter(sentence):
                    left_out[origin["file"] or "the text"] += 1
            assessment = next(assessments[language]) if language else _ungraded(side.language)
            yield {**origin, **assessment}
    if left_out:
        ((worst_file, _),) = left_out.most_common(1)
        warnings.warn(
            "Sentences that are left out, since their text or the grader is in another language: "
            f"{left_out.total():,}, most of all in {worst_file}.",
            InputWarning,
            stacklevel=3,
        )


def assess(grader: Grader, sides: Sequence[Side]) -> Iterator[Assessment]:
    """Yields an assessment of each side. The sides come from `keep_gradable`, and are in the grader's language."""
    words = Words.of(sides)
    sentence_offsets = row_offsets(lengths(side.sentences for side in sides))
    sentence_batches = chunks((Side("", [sentence]) for sentence in words.sentences), len, BATCH_TOKENS)
    sentence_profiles = Profiles.concatenate([Profiles.of(batch, grader.language) for batch in sentence_batches])
    by_sentence = _Prediction.of(grader, sentence_profiles)
    profiles = Profiles.of(sides, grader.language)
    if grader.by_sentence:
        by_text = _Prediction(*(_mean_by_words(rows, words, sentence_offsets) for rows in by_sentence))
    else:
        by_text = _Prediction.of(grader, profiles)

    scale = grader.scale
    ranges = (by_text.scores[:, None] + [0, -grader.error, grader.error]).clip(*scale.bounds).round(3).tolist()
    levels = [scale.levels[index] for index in scale.nearest(by_text.scores)] if scale.levels else None
    doubtful = _is_doubtful(profiles, words.counts).tolist()
    indices = profiles.columns(grader.featurizer.keys)
    sentence_hardness = by_sentence.outputs @ scale.steps
    hard_words = hardest_words(words.trees, grader.language)
    for row, (start, end) in enumerate(pairwise(sentence_offsets.tolist())):
        score, low, high = ranges[row]
        yield Assessment(
            language=grader.language,
            level=levels[row] if levels else None,
            score=score,
            low=low,
            high=high,
            words=int(words.counts[row]),
            doubtful=doubtful[row],
            reasons=explain(grader, by_text.dense[row], by_text.outputs[row], indices[row]),
            hardest_sentences=_hardest_sentences(sides[row], sentence_hardness[start:end]),
            hardest_words=hard_words[row],
        )


def warn_of_doubtful(grades: Sequence[Grade]) -> None:
    doubtful = [grade for grade in grades if grade["doubtful"]]
    if doubtful:
        warnings.warn(
            f"Many words are unknown in {len(doubtful):,} of the texts, such as {name_of(doubtful[0])}. "
            "Misspelt or foreign words count as hard.",
            InputWarning,
            stacklevel=3,
        )


def _ungraded(language: Language | None) -> Assessment:
    return Assessment(
        language=language,
        level=None,
        score=None,
        low=None,
        high=None,
        words=0,
        doubtful=False,
        reasons=[],
        hardest_sentences=[],
        hardest_words=[],
    )


def _mean_by_words(by_sentence: Array, words: Words, sentence_offsets: Array) -> Array:
    """Turns [sentences, ...] into [texts, ...], weighting each sentence by its number of words."""
    totals = np.add.reduceat(by_sentence.T * words.sizes, sentence_offsets[:-1], axis=-1)
    return (totals / words.counts).T


def _is_doubtful(profiles: Profiles, word_counts: Array) -> Array:
    rare, unlisted = profiles.columns(["zipf_under_3", _UNLISTED_INDEX[profiles.language]]).T
    return ((rare > MAX_RARE_SHARE) | (unlisted > MAX_UNLISTED_SHARE)) & (word_counts >= MIN_DOUBTFUL_WORDS)


def _hardest_sentences(side: Side, hardness: Array) -> list[str]:
    texts = (side.sentences[index].text for index in np.argsort(-hardness, kind="stable"))
    return list(dict.fromkeys(texts))[:MAX_HARDEST_SENTENCES]
