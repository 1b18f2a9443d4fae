"""The ways in which a parser may have cut a bare word into tokens: 人工智能, or 人工 and 智能."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from hypotaxis.core.query.syntax import Constraint, Matches, OneOf, Spelling

MAX_PIECE_ATOMS = 8  # of a token that is only a part of the string; longer Chinese words hardly occur
# No cut falls within an atom, so that `into` does not find `in to`.
_ATOM = regex.compile(r"n['’]t | \p{Latin}+?(?=n['’]t) | \p{Latin}+ | \d+ | .", regex.VERBOSE)


class Piece(NamedTuple):
    """A token that spells the atoms from `start` to `end`."""

    start: int
    end: int
    constraint: Constraint


def atoms_of(text: str) -> list[str]:
    return _ATOM.findall(text)


def _constraint(text: str, open_start: bool, open_end: bool) -> Constraint:
    if open_start or open_end:
        before = ".*" if open_start else ""
        after = ".*" if open_end else ""
        return Matches("word", before + regex.escape(text) + after)
    return OneOf("word", frozenset({text, text.replace("'", "’"), text.replace("’", "'")}))


def pieces_of(spelling: Spelling) -> Iterator[Piece]:
    """Yields every piece, in the order of their starts."""
    atoms = atoms_of(spelling.text)
    for start in range(len(atoms)):
        ends = set(range(start + 1, min(start + MAX_PIECE_ATOMS, len(atoms)) + 1))
        if start == 0:
            ends.add(len(atoms))
        for end in sorted(ends):
            open_start = spelling.partial and start == 0
            open_end = spelling.partial and end == len(atoms)
            yield Piece(start, end, _constraint("".join(atoms[start:end]), open_start, open_end))
