"""Marks what is above the target in parsed texts."""

import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import LANGUAGE_NAMES, Language, detect_language
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.labelled_texts import Item
from hypotaxis.recognition.units.split import split_sentences
from hypotaxis.tasks.grading.assessment import grade_texts, sentence_levels
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.grades import name_of
from hypotaxis.tasks.grading.grammar.points import PointMatch, find_points
from hypotaxis.tasks.grading.listed_words import LEVEL_NAMES, ListedWord, listed_words
from hypotaxis.tasks.grading.target.easier_words import easier_word
from hypotaxis.tasks.grading.target.glosses import gloss
from hypotaxis.tasks.grading.target.levels import CHOICES, Targets, level_name
from hypotaxis.tasks.grading.target.records import (
    MarkedGrade,
    MarkedPoint,
    MarkedSentence,
    MarkedWord,
    Marking,
    coverage_by_level,
    word_list,
)
from hypotaxis.tasks.grading.texts import has_letter, keep_gradable
from hypotaxis.tasks.splitting.rewriting import standalone

MAX_SPLIT_WORDS = 15  # a learner needs shorter sentences than `split` aims at by default
UNLISTED = "not listed"


def check_targets(targets: Targets, texts: Sequence[Item], graders: Mapping[Language, Grader]) -> None:
    """Refuses, before anything is parsed, a level that fits none of the texts, or a grader with other levels."""
    languages = {detect_language(text) for item in texts if any(map(str.isalpha, text := " ".join(item.lines)))}
    if languages and not languages & targets.keys():
        ((target_language, level),) = targets.items()
        (language,) = languages
        raise InputError(
            f"--target {level_name(level, target_language)} is a level of {LANGUAGE_NAMES[target_language]}, "
            f"but the text is in {LANGUAGE_NAMES[language]}. Give {CHOICES[language]}."
        )
    for language in languages & targets.keys():
        levels = graders[language].scale.levels if language in graders else []
        if not levels or not set(levels) <= set(LEVEL_NAMES[language]):
            raise InputError(
                f"--target needs a grader of {LANGUAGE_NAMES[language]} whose levels are {CHOICES[language]}. "
                "Leave out --grader."
            )


def grade_and_mark(
    texts: Iterable[Item], batches: Iterable[list[Side]], graders: Mapping[Language, Grader], targets: Targets
) -> Iterator[MarkedGrade]:
    """Yields each text's grade with its marking. At the end, it warns of texts whose language has no target."""
    markings = deque[Marking | None]()

    def mark(batch: list[Side]) -> None:
        markings.extend(_mark_batch(batch, graders, targets))

    unmarked = []
    for grade in grade_texts(texts, batches, graders, mark):
        marking = markings.popleft()
        if grade["language"] and not marking:
            unmarked.append(name_of(grade))
        yield {**grade, "target": marking}
    if unmarked:
        warnings.warn(
            f"Texts that are not marked, since the target is for another language: {len(unmarked):,}, such as "
            f'{unmarked[0]}. Give a level for each, as in --target "B1, HSK 3".',
            InputWarning,
            stacklevel=3,
        )


def _mark_batch(sides: Sequence[Side], graders: Mapping[Language, Grader], targets: Targets) -> list[Marking | None]:
    gradable = keep_gradable(sides)
    markings: list[Marking | None] = [None] * len(sides)
    for language in targets.keys() & graders.keys():
        rows = [row for row, side in enumerate(gradable) if side.language == language]
        if rows:
            sentences = [sentence for row in rows for sentence in gradable[row].sentences]
            marker = _Marker(sentences, graders[language], targets[language])
            for row in rows:
                markings[row] = marker.mark(sides[row].sentences)
    return markings


class _Marker:
    """Analyses the gradable sentences of many texts at once, and then marks a text at a time."""

    def __init__(self, sentences: Sequence[Sentence], grader: Grader, target: int) -> None:
        self._language = grader.language
        self._names = LEVEL_NAMES[grader.language]
        self._target = target
        self._words = {
            sentence: [word for word in words if not word.is_name_or_number]
            for sentence, words in zip(sentences, listed_words(sentences), strict=True)
        }
        self._points = dict(zip(sentences, find_points(sentences), strict=True))
        levels = sentence_levels(grader, sentences)
        self._levels = {
            sentence: level for sentence, level in zip(sentences, levels, strict=True) if has_letter(sentence)
        }
        above = [sentence for sentence, level in self._levels.items() if level in self._names[target:]]
        splits = split_sentences(above, MAX_SPLIT_WORDS) if above else ()
        self._splits = {split.sentence: standalone(split) for split in splits}

    def mark(self, sentences: Sequence[Sentence]) -> Marking:
        """Takes all sentences of a text. Those that are not gradable are shown without marks."""
        marked = list(map(self._mark_sentence, sentences, _paragraph_numbers(sentences)))
        counts = Counter(word.estimated_level for sentence in sentences for word in self._words.get(sentence, ()))
        levels = coverage_by_level({name: counts[level] for level, name in enumerate([*self._names, UNLISTED], 1)})
        return Marking(
            level=self._names[self._target - 1],
            coverage=levels[self._target - 1]["cumulative"],
            levels=levels,
            sentences=marked,
            words=word_list(marked),
        )

    def _mark_sentence(self, sentence: Sentence, paragraph: int) -> MarkedSentence:
        split = self._splits.get(sentence, [])
        words = self._words.get(sentence, [])
        return MarkedSentence(
            paragraph=paragraph,
            text=sentence.text,
            level=self._levels.get(sentence),
            above=sentence in self._splits,
            split=split if len(split) > 1 else [],
            words=[self._mark_word(sentence, word) for word in words if word.estimated_level > self._target],
            grammar=[self._mark_point(point) for point in self._points.get(sentence, ()) if point.level > self._target],
        )

    def _mark_word(self, sentence: Sentence, word: ListedWord) -> MarkedWord:
        pinyin, meaning = gloss(word.headword, word.upos, self._language)
        return MarkedWord(
            start=word.start,
            end=word.end,
            word=word.headword,
            pinyin=pinyin,
            level=self._names[word.level - 1] if word.level else UNLISTED,
            gloss=meaning,
            easier=easier_word(sentence, word, self._target),
        )

    def _mark_point(self, point: PointMatch) -> MarkedPoint:
        return MarkedPoint(start=point.start, end=point.end, name=point.name, level=self._names[point.level - 1])


def _paragraph_numbers(sentences: Sequence[Sentence]) -> Iterator[int]:
    """Offsets count from the start of a paragraph, so a new one begins where they do not go on."""
    paragraph = 0
    previous_end = inf
    for sentence in sentences:
        if sentence.offset < previous_end:
            paragraph += 1
        previous_end = sentence.offset + len(sentence.text)
        yield paragraph
