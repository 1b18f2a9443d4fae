"""A segment with its inline formatting, in one form for all formats: runs of text with codes between them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby
from typing import Any, NamedTuple

from hypotaxis.io.markup import GAP, close_gaps


class Role(Enum):
    """What a code is to the words around it."""

    OPEN = auto()  # starts a stretch, such as a link
    CLOSE = auto()
    ANCHOR = auto()  # clings to a place, as a footnote's number does
    VARIABLE = auto()  # stands for something that is not translated, such as a placeholder or an equation
    LITERAL = auto()  # shows text that a translation repeats, such as a tab or a raised 2
    WRAP = auto()  # breaks a line within a sentence


class Run(NamedTuple):
    text: str
    style: Hashable = None  # equal for runs that look alike; only its format reads more in it


@dataclass(frozen=True, eq=False)
class Code:
    role: Role
    markup: Any  # what its format writes for it
    text: str = ""  # how it reads in plain text
    pair: Hashable = None  # a closing code ends the last open one that has the same
    keeps_order: bool = False  # it may not change places with other codes


Token = Run | Code
Inline = Sequence[Token]


def plain_text(tokens: Inline) -> str:
    """The text that a reader sees. A variable that shows nothing still parts two words."""
    is_gap = [isinstance(token, Code) and token.role is Role.VARIABLE and not token.text for token in tokens]
    return close_gaps("".join(GAP if gap else token.text for token, gap in zip(tokens, is_gap, strict=True))).strip()


def merge_runs(tokens: Iterable[Token]) -> list[Token]:
    """Joins neighbouring runs of one style, and leaves out empty ones."""
    merged: list[Token] = []
    filled = (token for token in tokens if isinstance(token, Code) or token.text)
    for _, group in groupby(filled, lambda token: (token.style,) if isinstance(token, Run) else object()):
        first, *others = group
        if isinstance(first, Run) and others:
            first = first._replace(text="".join(run.text for run in (first, *others)))
        merged.append(first)
    return merged


def closing_indices(tokens: Inline) -> dict[int, int]:
    """From the index of each opening code to that of its closing one. A code without a partner is in neither."""
    open_indices: dict[Hashable, list[int]] = {}
    closings = {}
    for index, token in enumerate(tokens):
        if isinstance(token, Run):
            continue
        if token.role is Role.OPEN:
            open_indices.setdefault(token.pair, []).append(index)
        elif token.role is Role.CLOSE and open_indices.get(token.pair):
            closings[open_indices[token.pair].pop()] = index
    return closings


class TaggedText(str):
    """Text with its codes spelt out, as in `Click <b>Save</b>`. A format that has inline tags writes its `tokens`."""

    tokens: Inline  # whose codes have text for markup

    @classmethod
    def of(cls, tokens: Inline) -> "TaggedText":
        tagged = cls("".join(token.text if isinstance(token, Run) else token.markup for token in tokens).strip())
        tagged.tokens = tokens
        return tagged
