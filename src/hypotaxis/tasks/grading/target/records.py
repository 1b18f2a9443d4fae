"""What `grade` says of a text against a target, and how the marks of several texts are pooled."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NotRequired, TypedDict

from hypotaxis.tasks.grading.grades import Grade


class MarkedWord(TypedDict):
    start: int  # in its sentence's text
    end: int
    word: str  # the headword
    pinyin: str  # empty in English
    level: str  # or "not listed"
    gloss: str
    easier: str  # a headword at or below the target, or an empty string


class MarkedPoint(TypedDict):
    """A grammar point."""

    start: int
    end: int
    name: str
    level: str


class MarkedSentence(TypedDict):
    """A sentence with those of its words and grammar points that are above the target."""

    paragraph: int  # from 1
    text: str
    level: str | None  # None without a word in the text's language
    above: bool
    split: list[str]  # shorter sentences that say the same, if it is above the target and there are any
    words: list[MarkedWord]
    grammar: list[MarkedPoint]


class ClassWord(TypedDict):
    """A row of the word list."""

    word: str
    pinyin: str
    level: str
    count: int
    gloss: str
    easier: str  # in this sentence
    sentence: str


class Coverage(TypedDict):
    level: str
    words: int  # running words of this level, without names and numbers
    cumulative: float  # the share of words at or below it


class Marking(TypedDict):
    level: str  # the target
    coverage: float  # the share of running words at or below it
    levels: list[Coverage]
    sentences: list[MarkedSentence]  # the whole text
    words: list[ClassWord]


class MarkedGrade(Grade):
    """A grade. If a target was given, it has the text against that, or None where the text's language has no target."""

    target: NotRequired[Marking | None]


WORD_LIST_COLUMNS = list(ClassWord.__annotations__)


def markings_of(grades: Iterable[MarkedGrade]) -> list[Marking]:
    return [marking for grade in grades if (marking := grade.get("target"))]


def word_list(sentences: Iterable[MarkedSentence]) -> list[ClassWord]:
    """Lists each marked word once, in the order of the text, with its shortest sentence that has an easier word."""
    uses: dict[tuple[str, str], list[tuple[MarkedWord, str]]] = {}
    for sentence in sentences:
        for word in sentence["words"]:
            uses.setdefault((word["word"], word["gloss"]), []).append((word, sentence["text"]))
    return list(map(_class_word, uses.values()))


def _class_word(uses: Sequence[tuple[MarkedWord, str]]) -> ClassWord:
    with_easier = [(word, text) for word, text in uses if word["easier"]]
    word, text = min(with_easier or uses, key=lambda use: len(use[1]))
    return ClassWord(
        word=word["word"],
        pinyin=word["pinyin"],
        level=word["level"],
        count=len(uses),
        gloss=word["gloss"],
        easier=word["easier"],
        sentence=text,
    )


def pooled_word_list(markings: Iterable[Marking]) -> list[ClassWord]:
    return word_list(sentence for marking in markings for sentence in marking["sentences"])


def coverage_by_level(counts: Mapping[str, int]) -> list[Coverage]:
    """Takes the words at each level, from the lowest. A text of only names and numbers is covered at every level."""
    total = sum(counts.values())
    return [
        Coverage(level=level, words=count, cumulative=round(known / total, 4) if total else 1.0)
        for (level, count), known in zip(counts.items(), accumulate(counts.values()), strict=True)
    ]


def pooled_coverage(markings: Iterable[Marking]) -> list[Coverage]:
    """The markings are in one language."""
    counts = Counter[str]()
    for marking in markings:
        counts.update({row["level"]: row["words"] for row in marking["levels"]})
    return coverage_by_level(counts)
