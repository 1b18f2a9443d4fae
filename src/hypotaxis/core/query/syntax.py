"""The syntax tree of a pattern. Nodes are hashable, so that patterns which share a test share its result."""

from dataclasses import dataclass

HEAD_PREFIX = "head_"


@dataclass(frozen=True)
class OneOf:
    """The attribute has one of these values."""

    attribute: str
    values: frozenset[str]


@dataclass(frozen=True)
class Matches:
    """A regular expression matches the whole of the attribute's value."""

    attribute: str
    expression: str


@dataclass(frozen=True)
class Not:
    operand: "Constraint"


@dataclass(frozen=True)
class And:
    """With no operands, as in `[]`, it is true of every token."""

    operands: tuple["Constraint", ...]


@dataclass(frozen=True)
class Or:
    operands: tuple["Constraint", ...]


Constraint = OneOf | Matches | Not | And | Or  # on one token


@dataclass(frozen=True)
class Spelling:
    """A bare word: one token, or several that spell it. If `partial`, it may start and end inside a token."""

    text: str
    partial: bool = False


@dataclass(frozen=True)
class Concatenation:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Alternation:
    options: tuple["Node", ...]


@dataclass(frozen=True)
class Repetition:
    body: "Node"
    minimum: int
    maximum: int | None


Node = Constraint | Spelling | Concatenation | Alternation | Repetition
