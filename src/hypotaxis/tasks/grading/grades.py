"""The record of a text's grade, and its forms for a table and for the terminal."""

from collections.abc import Sequence
from typing import TypedDict

from rich.console import Group, RenderableType
from rich.text import Text

from hypotaxis.core.display import format_number, printable, terminal_table
from hypotaxis.core.language import Language
from hypotaxis.tasks.texts import Origin

MAX_EXPLAINED = 3  # texts; of more, the terminal shows only the table
MAX_SHOWN_POINTS = 3  # of grammar, in the terminal


class Reason(TypedDict):
    feature: str  # an aspect of the text, such as "Sentence length"
    effect: float  # how far it moves the score from the training texts' mean
    detail: str  # what bears it out in the text


class HardWord(TypedDict):
    word: str
    level: str  # in the CEFR or HSK word list


class GrammarPoint(TypedDict):
    name: str
    level: str  # in the CEFR or HSK 3.0
    uses: int
    words: str  # those of its first use
    sentence: str  # likewise


class Assessment(TypedDict):
    """What a grader says of a text. With no word in a grader's language, it has no level, score or range."""

    language: Language | None
    level: str | None  # None on a scale of plain scores too
    score: float | None  # higher is harder
    low: float | None  # the range in which its true score probably lies
    high: float | None
    words: int
    doubtful: bool  # many of its words are unknown, as in misspelt or foreign text
    reasons: list[Reason]  # the strongest first
    hardest_sentences: list[str]
    hardest_words: list[HardWord]
    grammar: list[GrammarPoint]  # each point once, the hardest first


class Grade(Origin, Assessment):
    """Where a text stands in the input, and what its grader says of it."""


GRADE_COLUMNS = list(Grade.__annotations__)


def name_of(grade: Grade) -> str:
    """Returns a text's name for people: its file, with its id or line."""
    place = grade["id"]
    if not place and grade["line"]:
        place = f"line {grade['line']}"
    return ", ".join(filter(None, [grade["file"], place])) or "Text"


def _describe(reason: Reason) -> str:
    return f"{reason['feature']} {reason['effect']:+.2f} ({reason['detail']})"


def _hardest_forms(grade: Grade) -> list[str]:
    return [hard_word["word"] for hard_word in grade["hardest_words"]]


def as_row(grade: Grade) -> dict[str, object]:
    """Returns the grade for a table, with texts in place of the nested records."""
    return {
        **grade,
        "reasons": list(map(_describe, grade["reasons"])),
        "hardest_words": _hardest_forms(grade),
        "grammar": [f"{point['name']} ({point['level']})" for point in grade["grammar"]],
    }


def _explanation(grade: Grade) -> list[str]:
    lines = [f"{name_of(grade)}:", *(f"  {_describe(reason)}" for reason in grade["reasons"])]
    if grade["hardest_words"]:
        lines.append(f"  Hardest words: {', '.join(_hardest_forms(grade))}")
    for point in grade["grammar"][:MAX_SHOWN_POINTS]:
        lines.append(f"  {point['level']} grammar: {point['name']} ({point['words']})")
    if grade["hardest_sentences"]:
        lines.append(f"  Hardest sentence: {grade['hardest_sentences'][0]}")
    return lines


def show_grades(grades: Sequence[Grade]) -> RenderableType:
    """Returns a table of the grades and, if there are only a few, their reasons."""
    rows = []
    for grade in grades:
        figures = [format_number(figure, 2) for figure in (grade["score"], grade["low"], grade["high"])]
        rows.append([name_of(grade), grade["level"] or "–", *figures])
    table = terminal_table(["", "Level", "Score", "From", "To"], rows)
    if len(grades) > MAX_EXPLAINED:
        return table
    return Group(table, *(Text(printable(line)) for grade in grades for line in _explanation(grade)))
