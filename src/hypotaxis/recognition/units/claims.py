"""The preamble and the elements of a patent claim, and how they nest."""

from bisect import bisect_left
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import regex

from hypotaxis.recognition.units.claim_marks import (
    CLAIM_LIMITATION,
    ITEM_LIMITATION,
    STATEMENT,
    STEP_LABEL,
    Boundary,
    Mark,
    claim_boundaries,
    is_claim,
)

NAME_CHARACTERS = 3  # by which the Chinese name of a part is known again

_ITEM_OPENING = regex.compile(r"(?i)[\s;；,，]*(?P<conjunction>(?:and|or)\b|以及|和|及|或者?)?[\s,，]*")
_LABEL_COUNTERS = {  # each with what stands for it in a label's style
    "i": regex.compile(r"\b[ivx]+\b"),
    "a": regex.compile(r"\b[a-hj-z]\b"),
    "A": regex.compile(r"[A-Z](?!\d)"),
    "1": regex.compile(r"[\d一二三四五六七八九十①-⑳]+"),
}
_LABEL_MARKS = str.maketrans("（）．、", "()..", " ")


class ClaimPart(NamedTuple):
    role: str  # `preamble`, `element` or `limitation`
    depth: int  # 0 for the preamble


@dataclass
class _Piece:
    """The text from one boundary to the next. An item is a piece that follows a colon or a semicolon."""

    mark: Mark  # before it
    label_style: str  # such as `(1)` for `(3)`, or empty
    is_last_item: bool  # it opens with `and` or the like
    limits_claim: bool
    limits_item: bool
    is_statement: bool  # it speaks of a thing that was named, where a list would name a new one
    has_subject: bool
    elaborates: bool  # the piece before it brought in its subject
    # These look ahead.
    opens_list: bool = False
    next_item: "_Piece | None" = None  # before any further colon
    new_thing_follows: bool = False  # in an item before any further colon
    next_label_style: str = ""


@dataclass
class _List:
    depth: int
    first_item: _Piece
    latest_item: _Piece
    label_style: str


def _label_style(text: str, offset: int) -> str:
    label = STEP_LABEL.match(text, offset)
    style = label[0].translate(_LABEL_MARKS) if label else ""
    for symbol, counter in _LABEL_COUNTERS.items():
        style = counter.sub(symbol, style)
    return style


def _elaborates(text: str, previous_start: int, start: int) -> bool:
    determiner = STATEMENT.match(text, start)
    if not determiner:
        return False
    name = text[determiner.end() : determiner.end() + NAME_CHARACTERS]
    return text.find(name, previous_start, start) > previous_start + len("其中，所述")  # and was not its subject


def _piece(text: str, boundary: Boundary, word_start: int, previous_start: int, has_subject: bool) -> _Piece:
    opening = _ITEM_OPENING.match(text, boundary.start if boundary.mark == Mark.SEMICOLON else boundary.end)
    assert opening
    limits_claim = bool(CLAIM_LIMITATION.match(text, word_start))
    limits_item = bool(ITEM_LIMITATION.match(text, word_start))
    is_statement = limits_claim or limits_item or bool(STATEMENT.match(text, word_start))
    return _Piece(
        boundary.mark,
        label_style=_label_style(text, max(opening.end(), boundary.end)),
        is_last_item=bool(opening["conjunction"]),
        limits_claim=limits_claim,
        limits_item=limits_item,
        is_statement=is_statement,
        has_subject=has_subject or is_statement,
        elaborates=_elaborates(text, previous_start, word_start),
    )


def _look_ahead(pieces: Sequence[_Piece]) -> None:
    for following, piece in pairwise(reversed(pieces)):
        piece.next_label_style = following.label_style or following.next_label_style
        piece.opens_list = following.mark == Mark.COLON
        if following.mark == Mark.SEMICOLON:
            piece.next_item = following
            piece.new_thing_follows = following.new_thing_follows or not following.is_statement
        elif following.mark == Mark.COMMA:
            piece.next_item = following.next_item
            piece.new_thing_follows = following.new_thing_follows


class _Outline:
    """The lists that are open as a claim is read, from the outermost in."""

    def __init__(self) -> None:
        self.lists: list[_List] = []
        self.depth = 0  # of the latest piece
        self.limitation_depth = 0  # of the latest item's `wherein`, if it has had one

    def place(self, piece: _Piece) -> ClaimPart:
        role = "limitation" if piece.limits_claim or piece.limits_item else "element"
        if piece.mark == Mark.COLON:
            self._open_list(piece, self.depth + 1)
        elif piece.limits_claim and not (self.lists and piece.mark == Mark.SEMICOLON and piece.is_last_item):
            self.lists.clear()
            self.depth = 1
        elif not self.lists:
            self._open_list(piece, 2 if self.depth and piece.limits_item else 1)
        elif piece.mark == Mark.SEMICOLON:
            self._close_lists(piece)
            self._add_item(piece)
        elif self._stands_beside_item(piece):
            self._add_item(piece)
        else:
            role = "limitation"
            self._add_below_item(piece)
        return ClaimPart(role, self.depth)

    def _open_list(self, piece: _Piece, depth: int) -> None:
        self.lists.append(_List(depth, piece, piece, piece.label_style))
        self._add_item(piece)

    def _add_item(self, piece: _Piece) -> None:
        """What has no label, between two steps that have one, belongs to the first of them."""
        current = self.lists[-1]
        current.latest_item = piece
        current.label_style = current.label_style or piece.label_style
        is_within_step = piece.next_label_style == current.label_style != "" and not piece.label_style
        self.depth = current.depth + is_within_step
        self.limitation_depth = 0

    def _add_below_item(self, piece: _Piece) -> None:
        self.depth = self.lists[-1].depth + 1
        if piece.limits_item:
            self.limitation_depth = self.depth
        elif self.limitation_depth:
            self.depth = self.limitation_depth + 1

    def _close_lists(self, piece: _Piece) -> None:
        """A step goes back to the list with its style of label. The outermost list is never closed."""
        styles = [open_list.label_style for open_list in self.lists]
        if piece.label_style and piece.label_style in styles:
            del self.lists[len(styles) - styles[::-1].index(piece.label_style) :]
            return
        if len(self.lists) > 1 and piece.has_subject and piece.opens_list and not piece.label_style:
            self.lists.pop()  # it stands beside the item that opened that list
            return
        while len(self.lists) > 1 and _ends_list(piece, self.lists[-1]):
            self.lists.pop()

    def _stands_beside_item(self, piece: _Piece) -> bool:
        """Tells whether what follows a comma is an item too, and no detail of the latest one."""
        current = self.lists[-1]
        item = current.latest_item
        if item.label_style:
            return False
        if piece.limits_item:  # the statements in the later items belong with it
            return piece.next_item is not None and piece.next_item.is_statement and not item.has_subject
        has_semicolons = item.mark == Mark.SEMICOLON or piece.next_item is not None
        return item.has_subject and not self.limitation_depth and not (has_semicolons and piece.elaborates)


def _ends_list(piece: _Piece, inner: _List) -> bool:
    """Tells whether an item no longer belongs to a list within a list."""
    if inner.latest_item.is_last_item and inner.latest_item is not inner.first_item:
        return True
    if not piece.is_statement or piece.new_thing_follows:
        return False
    if inner.label_style and piece.next_label_style == inner.label_style:
        return False
    return piece.limits_claim or piece.limits_item or not inner.first_item.is_statement


def claim_parts(text: str, word_starts: Sequence[int], clause_starts: Container[int] = ()) -> dict[int, ClaimPart]:
    """Returns a claim's parts by the index of their first words, or nothing if the sentence is no claim.

    `clause_starts` are the offsets at which a Chinese clause opens with a subject of its own.
    """
    if not word_starts or not is_claim(text):
        return {}
    pieces: dict[int, _Piece] = {}
    previous_start = 0
    for boundary in claim_boundaries(text, clause_starts):
        word = bisect_left(word_starts, boundary.end)
        if 0 < word < len(word_starts) and word not in pieces:
            start = word_starts[word]
            pieces[word] = _piece(text, boundary, start, previous_start, has_subject=start in clause_starts)
            previous_start = start
    _look_ahead(list(pieces.values()))
    outline = _Outline()
    return {0: ClaimPart("preamble", 0)} | {word: outline.place(piece) for word, piece in pieces.items()}
