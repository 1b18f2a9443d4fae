"""Edits a text in place, so that all else stays as it was, letter for letter."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple


class Edit(NamedTuple):
    """Text that takes the place of a span. An insertion has an empty span."""

    start: int
    end: int
    text: str


def splice(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """Returns `text[start:end]` with the edits, which may not overlap. Insertions at one place keep their order."""
    parts = []
    position = start
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        parts += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join([*parts, text[position:end]])


def line_starts(text: str) -> list[int]:
    """The offset of each line, and then one past the text's end."""
    return [0, *accumulate(len(line) + 1 for line in text.split("\n"))]


def line_end(text: str) -> str:
    """What most of the text's lines end in."""
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
