"""Lays a marked text out for reading, a few sentences at a time with their notes, for the page and the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import floor
from typing import NamedTuple

from hypotaxis.core.display import format_count
from hypotaxis.tasks.grading.target.records import MarkedPoint, MarkedSentence, MarkedWord, Marking

ENOUGH_NOTES = 4  # after so many, a passage ends with its sentence, so that a phone shows the notes near their words


class Piece(NamedTuple):
    """A stretch of a sentence that is marked in one way."""

    text: str
    word: MarkedWord | None
    in_grammar: bool


@dataclass
class Passage:
    """Sentences of one paragraph, by their numbers from 1, with the words that have had no note so far."""

    opens_paragraph: bool
    sentences: dict[int, MarkedSentence] = field(default_factory=dict)
    new_words: list[MarkedWord] = field(default_factory=list)

    @property
    def points(self) -> list[tuple[MarkedPoint, str]]:
        """Each grammar point with its words."""
        return [
            (point, sentence["text"][point["start"] : point["end"]])
            for sentence in self.sentences.values()
            for point in sentence["grammar"]
        ]


def note_key(word: MarkedWord) -> tuple[str, str, str]:
    """Uses of a word share a note, unless their glosses or their easier words differ."""
    return word["word"], word["gloss"], word["easier"]


def passages(sentences: Sequence[MarkedSentence]) -> list[Passage]:
    laid_out: list[Passage] = []
    noted = set()
    paragraph = None
    for number, sentence in enumerate(sentences, 1):
        opens_paragraph = sentence["paragraph"] != paragraph
        paragraph = sentence["paragraph"]
        if opens_paragraph or len(laid_out[-1].new_words) + len(laid_out[-1].points) >= ENOUGH_NOTES:
            laid_out.append(Passage(opens_paragraph))
        laid_out[-1].sentences[number] = sentence
        for word in sentence["words"]:
            if note_key(word) not in noted:
                noted.add(note_key(word))
                laid_out[-1].new_words.append(word)
    return laid_out


def pieces(sentence: MarkedSentence) -> Iterator[Piece]:
    """Cuts a sentence wherever a mark starts or ends. The pieces give back its text."""
    text = sentence["text"]
    marks: list[MarkedWord | MarkedPoint] = [*sentence["words"], *sentence["grammar"]]
    edges = {0, len(text), *(mark["start"] for mark in marks), *(mark["end"] for mark in marks)}
    words = {position: word for word in sentence["words"] for position in range(word["start"], word["end"])}
    for start, end in pairwise(sorted(edges)):
        in_grammar = any(point["start"] <= start < point["end"] for point in sentence["grammar"])
        yield Piece(text[start:end], words.get(start), in_grammar)


def percent(share: float) -> str:
    """Rounds down, so that 100% means every word."""
    return f"{floor(round(100 * share, 2))}%"


def headline(marking: Marking) -> str:
    sentences = marking["sentences"]
    words = format_count(len(marking["words"]), "different word")
    points = format_count(
        len({point["name"] for sentence in sentences for point in sentence["grammar"]}), "grammar point"
    )
    above = sum(sentence["above"] for sentence in sentences)
    return (
        f"{marking['level']} covers {percent(marking['coverage'])} of the words. "
        f"Above it: {words}, {points}, and {above:,} of {format_count(len(sentences), 'sentence')}."
    )
