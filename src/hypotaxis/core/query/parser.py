"""Parses a pattern by recursive descent.

alternation  = sequence ("|" sequence)*
sequence     = (atom quantifier?)+
atom         = "(" alternation ")" | "[" disjunction? "]" | value | bare word
disjunction  = conjunction ("|" conjunction)*
conjunction  = test ("&" test)*
test         = "!" test | "(" disjunction ")" | attribute ("=" | "!=") value
value        = a regular expression in quotes, then "%c" to ignore case or "%l" to take it literally
"""

from collections.abc import Callable, Sequence
from math import prod
from typing import TypeVar

import regex

from hypotaxis.core.display import printable
from hypotaxis.core.errors import InputError
from hypotaxis.core.query.syntax import (
    HEAD_PREFIX,
    Alternation,
    And,
    Concatenation,
    Constraint,
    Matches,
    Node,
    Not,
    OneOf,
    Or,
    Repetition,
    Spelling,
)
from hypotaxis.core.words import UPOS

T = TypeVar("T")
MAX_NESTING = 40  # far more than anyone writes, and far less than Python's stack holds
MAX_EXPRESSION_REPEATS = 100_000  # `regex` unrolls counted repeats as it compiles, and nested ones multiply

_QUANTIFIERS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_SPACE = regex.compile(r"\s*")
_NAME = regex.compile(r"\w+")
_BARE_WORD = regex.compile(r'(?:[^\s\[\](){}|?*+"&!=<>\\%]|%(?![a-z]))+')
_QUOTED = regex.compile(r"""(["'])((?:\\.|(?!\1)[^\\])*+)\1""", regex.DOTALL)
_FLAGS = regex.compile(r"%([a-z]+)")
_COUNTS = regex.compile(r"\{\s*(?=,?\s*[0-9])([0-9]{0,9})\s*(?:(,)\s*([0-9]{0,9})\s*)?\}")
_EXPRESSION_COUNT = regex.compile(r"\{\s*0*([1-9][0-9]{0,9})")
_METACHARACTER = regex.compile(r"[\\.^$*+?{}\[\]()]")


class _Parser:
    def __init__(self, text: str, attributes: Sequence[str]) -> None:
        self._text = text
        self._attributes = attributes
        self._position = 0
        self._depth = 0

    def parse(self) -> Node:
        if undecoded := regex.search(r"\p{Cs}", self._text):
            raise self._error("this is not text in the system's encoding", undecoded.start())
        node = self._alternation()
        if self._peek():
            raise self._error("this ) closes nothing")
        return node

    def _error(self, problem: str, position: int | None = None) -> InputError:
        position = self._position if position is None else position
        marked = printable(f"{self._text[:position]}▶{self._text[position:]}")
        return InputError(f"Cannot read the pattern at character {position + 1}: {problem}.\n  {marked}")

    def _peek(self) -> str:
        """Passes over spaces, and returns the next character, or nothing at the end."""
        space = _SPACE.match(self._text, self._position)
        assert space
        self._position = space.end()
        return self._text[self._position : self._position + 1]

    def _accept(self, symbol: str) -> bool:
        self._peek()
        is_next = self._text.startswith(symbol, self._position)
        if is_next:
            self._position += len(symbol)
        return is_next

    def _read(self, lexeme: regex.Pattern[str]) -> regex.Match[str] | None:
        self._peek()
        match = lexeme.match(self._text, self._position)
        if match:
            self._position = match.end()
        return match

    def _separated(self, parse: Callable[[], T], separator: str, join: Callable[[tuple[T, ...]], T]) -> T:
        operands = [parse()]
        while self._accept(separator):
            operands.append(parse())
        return operands[0] if len(operands) == 1 else join(tuple(operands))

    def _nested(self, parse: Callable[[], T], closing: str = "") -> T:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise self._error("it nests too deeply")
        node = parse()
        if not self._accept(closing):
            raise self._error(f"expected {closing}")
        self._depth -= 1
        return node

    def _alternation(self) -> Node:
        return self._separated(self._sequence, "|", Alternation)

    def _sequence(self) -> Node:
        parts = [self._quantified(self._atom())]
        while self._peek() not in ("", "|", ")"):
            parts.append(self._quantified(self._atom()))
        return parts[0] if len(parts) == 1 else Concatenation(tuple(parts))

    def _atom(self) -> Node:
        if self._accept("("):
            return self._nested(self._alternation, ")")
        if self._accept("["):
            return And(()) if self._accept("]") else self._nested(self._disjunction, "]")
        if self._peek() == '"':
            return self._value("word")
        if word := self._read(_BARE_WORD):
            return Spelling(word[0])
        raise self._error('expected a word, or a token in brackets such as [upos="VERB"]')

    def _quantified(self, body: Node) -> Node:
        for symbol, (least, most) in _QUANTIFIERS.items():
            if self._accept(symbol):
                return Repetition(body, least, most)
        if self._peek() != "{":
            return body
        counts = self._read(_COUNTS)
        if not counts:
            raise self._error("expected a count such as {2}, {0,5} or {1,}")
        minimum = int(counts[1] or 0)
        if not counts[2]:
            return Repetition(body, minimum, minimum)
        maximum = int(counts[3]) if counts[3] else None
        if maximum is not None and maximum < minimum:
            raise self._error("the smaller count must come first", counts.start())
        return Repetition(body, minimum, maximum)

    def _disjunction(self) -> Constraint:
        return self._separated(self._conjunction, "|", Or)

    def _conjunction(self) -> Constraint:
        return self._separated(self._test, "&", And)

    def _test(self) -> Constraint:
        if self._accept("!"):
            return Not(self._nested(self._test))
        if self._accept("("):
            return self._nested(self._disjunction, ")")
        name = self._read(_NAME)
        if not name or name[0].removeprefix(HEAD_PREFIX) not in self._attributes:
            problem = f"expected an attribute: {', '.join(self._attributes)}, or one of them after {HEAD_PREFIX}"
            raise self._error(problem, name.start() if name else None)
        if self._accept("!="):
            return Not(self._value(name[0]))
        if self._accept("="):
            return self._value(name[0])
        raise self._error("expected = or !=")

    def _value(self, attribute: str) -> Constraint:
        quoted = self._read(_QUOTED)
        if not quoted:
            is_unclosed = self._peek() in ('"', "'")
            raise self._error("this quote is not closed" if is_unclosed else 'expected a value in "straight quotes"')
        flags = self._flags()
        expression = regex.escape(quoted[2].replace('\\"', '"')) if "l" in flags else quoted[2]
        if "c" in flags:
            expression = f"(?i){expression}"
        if _METACHARACTER.search(expression):
            self._check_expression(expression, quoted.start())
            return Matches(attribute, expression)
        values = frozenset(expression.split("|"))
        if attribute.endswith("upos") and not values <= {*UPOS, ""}:
            raise self._error(f"the parts of speech are {', '.join(sorted(UPOS))}", quoted.start())
        return OneOf(attribute, values)

    def _flags(self) -> str:
        flags = self._read(_FLAGS)
        if flags and flags[1].strip("cl"):
            raise self._error("the flags are %c, to ignore case, and %l, to take a value literally", flags.start())
        return flags[1] if flags else ""

    def _check_expression(self, expression: str, position: int) -> None:
        if prod(map(int, _EXPRESSION_COUNT.findall(expression))) > MAX_EXPRESSION_REPEATS:
            raise self._error("this regular expression repeats too much", position)
        try:
            regex.compile(expression)
        except (regex.error, RecursionError, ValueError, KeyError) as error:
            problem = f"not a regular expression ({getattr(error, 'msg', error)}). Add %l to take it literally"
            raise self._error(problem, position) from None


def parse_pattern(text: str, attributes: Sequence[str]) -> Node:
    """Returns the syntax tree, or raises an InputError that shows the place of the mistake."""
    return _Parser(text, attributes).parse()
