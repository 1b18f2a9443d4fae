"""A pattern's position automaton (Glushkov 1961), run bit-parallel (Navarro and Raffinot 2004) from all starts at once.

A state is one occurrence of a constraint in the pattern, and a set of states is a row of bits. Nothing backtracks: a
step costs the same however ambiguous the pattern is, and there are no more steps than a sentence has tokens.
"""

from collections import defaultdict
from functools import reduce
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.errors import InputError
from hypotaxis.core.query.spelling import pieces_of
from hypotaxis.core.query.syntax import Alternation, Concatenation, Constraint, Node, Repetition, Spelling
from hypotaxis.core.query.tokens import Tokens

MAX_STATES = 400  # a step's cost grows with their square; this allows a gap of any real sentence's length
_BITS_OF_BYTES = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(bool)  # [256, 8]


class _Fragment(NamedTuple):
    """The states in which a part of the pattern can begin and end, and whether it can match no token."""

    first: frozenset[int] = frozenset()
    last: frozenset[int] = frozenset()
    nullable: bool = True


class _Builder:
    def __init__(self) -> None:
        self.constraints: list[Constraint] = []
        self.follow: list[set[int]] = []

    def build(self, node: Node) -> _Fragment:
        match node:
            case Concatenation(parts):
                return reduce(self._concatenate, map(self.build, parts))
            case Alternation(options):
                firsts, lasts, nullables = zip(*map(self.build, options), strict=True)
                return _Fragment(frozenset().union(*firsts), frozenset().union(*lasts), any(nullables))
            case Repetition():
                return self._repeat(node)
            case Spelling():
                return self._spell(node)
        state = frozenset({self._add_state(node)})
        return _Fragment(state, state, nullable=False)

    def _add_state(self, constraint: Constraint) -> int:
        if len(self.constraints) == MAX_STATES:
            raise InputError("The pattern is too long. Shorten it, or write * for a large count such as {0,500}.")
        self.constraints.append(constraint)
        self.follow.append(set())
        return len(self.constraints) - 1

    def _concatenate(self, left: _Fragment, right: _Fragment) -> _Fragment:
        for state in left.last:
            self.follow[state] |= right.first
        first = left.first | right.first if left.nullable else left.first
        last = left.last | right.last if right.nullable else right.last
        return _Fragment(first, last, left.nullable and right.nullable)

    def _repeat(self, node: Repetition) -> _Fragment:
        """Writes `x{1,3}` out as `x x? x?`, and `x{2,}` as `x x+`."""
        count = max(node.minimum, 1) if node.maximum is None else node.maximum
        whole = _Fragment()
        for index in range(count):
            copy = self.build(node.body)
            if not copy.first:  # as in `(x{0}){9}`
                break
            if node.maximum is None and index == count - 1:
                self._concatenate(copy, copy)
            whole = self._concatenate(whole, copy._replace(nullable=copy.nullable or index >= node.minimum))
        return whole

    def _spell(self, node: Spelling) -> _Fragment:
        starting: dict[int, set[int]] = defaultdict(set)
        ending: dict[int, set[int]] = defaultdict(set)
        for piece in pieces_of(node):
            state = self._add_state(piece.constraint)
            starting[piece.start].add(state)
            ending[piece.end].add(state)
            for previous in ending[piece.start]:
                self.follow[previous].add(state)
        return _Fragment(frozenset(starting[0]), frozenset(ending[max(ending)]), nullable=False)


class Automaton:
    def __init__(self, tree: Node) -> None:
        builder = _Builder()
        whole = builder.build(tree)
        if not whole.first:
            raise InputError("The pattern can match no word. Give a count above 0.")
        self._width = -(-len(builder.constraints) // 8)  # bytes in a set of states
        self._first = self._bits(whole.first)
        self._last = self._bits(whole.last)
        self._opening = {builder.constraints[state] for state in whole.first}
        states_of: dict[Constraint, set[int]] = defaultdict(set)
        for state, constraint in enumerate(builder.constraints):
            states_of[constraint].add(state)
        self._states_of = {constraint: self._bits(states) for constraint, states in states_of.items()}
        follow = np.zeros((8 * self._width, self._width), np.uint8)
        follow[: len(builder.follow)] = [self._bits(states) for states in builder.follow]
        # For each byte of a set and each of its 256 values, the states that may come next: [width, 256, width].
        by_bit = follow.reshape(self._width, 1, 8, self._width) * _BITS_OF_BYTES[:, :, None]
        self._successors = np.bitwise_or.reduce(by_bit, axis=2)

    def _bits(self, states: set[int] | frozenset[int]) -> Array:
        members = np.zeros(8 * self._width, bool)
        members[list(states)] = True
        return np.packbits(members)

    def _admitted(self, tokens: Tokens, positions: Array) -> Array:
        """Returns the states whose constraints the tokens at these positions meet: [positions, width]."""
        states = np.zeros((len(positions), self._width), np.uint8)
        for constraint, bits in self._states_of.items():
            states |= tokens.mask(constraint)[positions, None] * bits
        return states

    def _advance(self, states: Array) -> Array:
        successors = np.zeros_like(states)
        for byte in np.flatnonzero(states.any(axis=0)):
            successors |= self._successors[byte][states[:, byte]]
        return successors

    def run(self, tokens: Tokens, longest: bool) -> tuple[Array, Array]:
        """Returns each position at which a match starts, and the end of the shortest or longest match from there."""
        starts = np.flatnonzero(reduce(np.logical_or, map(tokens.mask, self._opening)))
        ends = np.zeros(len(starts), np.int64)
        live = np.arange(len(starts))
        positions = starts
        expected = self._first
        while len(live):
            states = expected & self._admitted(tokens, positions)
            accepts = (states & self._last).any(axis=1)
            ends[live[accepts]] = positions[accepts] + 1
            expected = self._advance(states)
            goes_on = expected.any(axis=1) & (positions + 1 < tokens.sentence_ends[positions])
            if not longest:
                goes_on &= ~accepts
            live = live[goes_on]
            positions = positions[goes_on] + 1
            expected = expected[goes_on]
        return starts[ends > 0], ends[ends > 0]
