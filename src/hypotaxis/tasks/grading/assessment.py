"""Grades texts."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, chunks, lengths, row_offsets
from hypotaxis.core.errors import InputWarning
from hypotaxis.core.language import Language
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words
from hypotaxis.io.labelled_texts import Item
from hypotaxis.metrics.indices.lexical import estimated_zipf
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.grades import Assessment, Grade, GrammarPoint, name_of
from hypotaxis.tasks.grading.grammar.points import PointMatch, find_points
from hypotaxis.tasks.grading.hard_words import hardest_words
from hypotaxis.tasks.grading.listed_words import LEVEL_NAMES, ListedWord, listed_words
from hypotaxis.tasks.grading.profile import Profiles
from hypotaxis.tasks.grading.reasons import Evidence, explain
from hypotaxis.tasks.grading.remembering import once_per_sentence, remembering
from hypotaxis.tasks.grading.standard import grammar_lifts
from hypotaxis.tasks.grading.texts import BATCH_TOKENS, has_letter, keep_gradable
from hypotaxis.tasks.texts import origin_of

MAX_HARDEST_SENTENCES = 3
# A text is doubtful if more than these shares of its words are very rare, or are beyond the word list.
MAX_RARE_SHARE = 0.6
MAX_UNLISTED_SHARE = 0.5
MIN_DOUBTFUL_WORDS = 3
_RARE_ZIPF = 3


@once_per_sentence
def _sentence_profiles(sentences: Sequence[Sentence]) -> list[Profiles]:
    """The sentences must be in one language."""
    batches = chunks((Side("", [sentence]) for sentence in sentences), len, BATCH_TOKENS)
    return [row for batch in batches for row in Profiles.of(batch, sentences[0].language).rows()]


class _Prediction(NamedTuple):
    """What a grader makes of texts, a row a text."""

    dense: Array  # its input
    outputs: Array  # its regression's
    raw_scores: Array
    point_levels: Array  # the mean level of the hardest grammar point in a sentence
    indices: Array  # the plain values of those that it reads

    @classmethod
    def of(cls, grader: Grader, profiles: Profiles) -> "_Prediction":
        features = grader.featurizer.apply(profiles)
        outputs = grader.regression.outputs(features)
        (point_levels,) = profiles.columns(["hardest_point"]).T
        indices = profiles.columns(grader.featurizer.keys)
        return cls(features.dense, outputs, grader.regression.scores(outputs), point_levels, indices)

    @classmethod
    def by_sentence(cls, grader: Grader, sentences: Sequence[Sentence]) -> "_Prediction":
        return cls.of(grader, Profiles.concatenate(_sentence_profiles(sentences)))

    def averaged(self, sizes: Array, offsets: Array) -> "_Prediction":
        """Turns rows of sentences into rows of texts. Only the indices are not weighted by the sentences' words."""
        weighted = self.dense, self.outputs, self.raw_scores, self.point_levels
        dense, outputs, raw_scores, point_levels = (_means(rows, sizes, offsets) for rows in weighted)
        indices = _means(np.nan_to_num(self.indices), ~np.isnan(self.indices.T), offsets)
        return _Prediction(dense, outputs, raw_scores, point_levels, indices)

    def lifts(self, grader: Grader) -> Array:
        """Returns what grammar points add to the regression's scores."""
        if grader.standard is None:
            return np.zeros_like(self.raw_scores)
        return grammar_lifts(grader.standard.scores(self.raw_scores), self.point_levels)

    def scores(self, grader: Grader) -> Array:
        if grader.standard is None:
            return self.raw_scores
        return grader.standard.scores(self.raw_scores) + self.lifts(grader)

    def levels(self, grader: Grader) -> list[str | None]:
        scale = grader.scale
        if not scale.levels:
            return [None] * len(self.raw_scores)
        return [scale.levels[index] for index in scale.nearest(self.scores(grader))]


def grade_texts(
    texts: Iterable[Item],
    batches: Iterable[list[Side]],
    graders: Mapping[Language, Grader],
    on_batch: Callable[[list[Side]], None] = lambda _: None,
) -> Iterator[Grade]:
    """Yields a grade for each text, given its parse. At the end, it warns of any sentences that it left out.

    `on_batch` is called before a batch's grades are yielded, while what was found in its sentences is remembered.
    """
    origins = map(origin_of, texts)
    left_out = Counter[str]()  # by file
    for batch in batches:
        sides = keep_gradable(batch)
        with remembering():
            assessments = {
                language: iter(list(assess(grader, [side for side in sides if side.language == language])))
                for language, grader in graders.items()
            }
            on_batch(batch)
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
    if not sides:
        return
    language = grader.language
    words = Words.of(sides)
    sentence_offsets = row_offsets(lengths(side.sentences for side in sides))
    by_sentence = _Prediction.by_sentence(grader, words.sentences)
    if grader.by_sentence:
        by_text = by_sentence.averaged(words.sizes, sentence_offsets)
    else:
        by_text = _Prediction.of(grader, Profiles.of(sides, language))

    scale = grader.scale
    ranges = (by_text.scores(grader)[:, None] + [0, -grader.error, grader.error]).clip(*scale.bounds).round(3).tolist()
    levels = by_text.levels(grader)
    lifts = by_text.lifts(grader).tolist()
    sentence_hardness = by_sentence.scores(grader) if grader.by_sentence else by_sentence.outputs @ scale.steps
    listed = listed_words(words.sentences)
    points = find_points(words.sentences)
    for row, (start, end) in enumerate(pairwise(sentence_offsets.tolist())):
        sentences = sides[row].sentences
        text_words = list(chain.from_iterable(listed[start:end]))
        to_learn = [word for word in text_words if not word.is_name_or_number]
        hard_words = hardest_words(sentences, listed[start:end], language)
        grammar = _distinct_points(sentences, points[start:end], language)
        evidence = Evidence(
            dense=by_text.dense[row],
            outputs=by_text.outputs[row],
            grammar_lift=lifts[row],
            indices=by_text.indices[row],
            word_levels=[word.estimated_level for word in to_learn],
            hardest_words=hard_words,
            grammar=grammar,
        )
        score, low, high = ranges[row]
        yield Assessment(
            language=language,
            level=levels[row],
            score=score,
            low=low,
            high=high,
            words=int(words.counts[row]),
            doubtful=int(words.counts[row]) >= MIN_DOUBTFUL_WORDS and _are_mostly_unknown(text_words, language),
            reasons=explain(grader, evidence),
            hardest_sentences=_hardest_sentences(sides[row], sentence_hardness[start:end]),
            hardest_words=hard_words,
            grammar=grammar,
        )


def sentence_levels(grader: Grader, sentences: Sequence[Sentence]) -> list[str | None]:
    """Returns the level that `assess` would give each sentence alone, in less time. Each must have a word."""
    return _Prediction.by_sentence(grader, sentences).levels(grader) if sentences else []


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
        grammar=[],
    )


def _means(by_sentence: Array, weights: Array, offsets: Array) -> Array:
    """Turns [sentences, ...] into [texts, ...], by weights [..., sentences]. Without any weight, a mean is NaN."""
    totals = np.add.reduceat(by_sentence.T * weights, offsets[:-1], axis=-1)
    total_weights = np.add.reduceat(weights, offsets[:-1], axis=-1, dtype=float)
    return (totals / np.where(total_weights > 0, total_weights, np.nan)).T


@lru_cache(1 << 16)
def _is_rare(headword: str, language: Language) -> bool:
    return estimated_zipf(headword, language) < _RARE_ZIPF


def _is_garbled_english(word: ListedWord, language: Language) -> bool:
    """The parser gives a misspelt or foreign word the same tag as an address or a list's mark."""
    return language == "en" and word.upos == "X" and word.headword.isalpha()


def _are_mostly_unknown(text_words: Sequence[ListedWord], language: Language) -> bool:
    words = [word for word in text_words if not word.is_name_or_number or _is_garbled_english(word, language)]
    rare = sum(_is_rare(word.headword, language) for word in words)
    unlisted = sum(word.estimated_level > len(LEVEL_NAMES[language]) for word in words)
    return rare > MAX_RARE_SHARE * len(words) or unlisted > MAX_UNLISTED_SHARE * len(words)


def _distinct_points(
    sentences: Sequence[Sentence], matches: Sequence[Sequence[PointMatch]], language: Language
) -> list[GrammarPoint]:
    """Returns each point with its first use: the hardest first, and within a level in the order of the text."""
    points: dict[tuple[int, str], GrammarPoint] = {}
    for sentence, sentence_matches in zip(sentences, matches, strict=True):
        for match in sentence_matches:
            first_use = GrammarPoint(
                name=match.name,
                level=LEVEL_NAMES[language][match.level - 1],
                uses=0,
                words=sentence.text[match.start : match.end],
                sentence=sentence.text,
            )
            points.setdefault((match.level, match.name), first_use)["uses"] += 1
    return [points[key] for key in sorted(points, key=lambda key: -key[0])]


def _hardest_sentences(side: Side, hardness: Array) -> list[str]:
    texts = (side.sentences[index].text for index in np.argsort(-hardness, kind="stable"))
    return list(dict.fromkeys(texts))[:MAX_HARDEST_SENTENCES]
