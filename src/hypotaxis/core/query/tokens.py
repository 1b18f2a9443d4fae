"""The tokens of many sentences as columns, and which of them meet a constraint."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain, count
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import regex

from hypotaxis.core.arrays import Array, lengths, row_indices, row_offsets
from hypotaxis.core.errors import InputError
from hypotaxis.core.query.syntax import HEAD_PREFIX, And, Constraint, Matches, Not, OneOf, Or
from hypotaxis.core.sentence import Sentence

# Each attribute, and the column that holds it in a `Sentence`. A stored sentence lacks the last two.
COLUMN_NAMES = {
    "word": "words",
    "lemma": "lemmas",
    "upos": "upos",
    "relation": "relations",
    "xpos": "xpos",
    "features": "features",
}
# The time that one regular expression may take on a column. A sound one takes a microsecond a value.
EXPRESSION_SECONDS = 2.0
EXPRESSION_SECONDS_PER_VALUE = 1e-4


class Column(NamedTuple):
    """An attribute of all tokens, dictionary-encoded, so that a test is made once for each distinct value."""

    vocabulary: dict[str, int]  # each value with its code, in the order of the codes
    codes: Array

    @classmethod
    def of(cls, values: Iterable[str]) -> "Column":
        vocabulary: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(vocabulary.__getitem__, values), np.intp)
        return cls(dict(vocabulary), codes)


def _accepted_values(test: OneOf | Matches, vocabulary: dict[str, int]) -> Array:
    if isinstance(test, OneOf):
        accepted = np.zeros(len(vocabulary), bool)
        accepted[[vocabulary[value] for value in test.values if value in vocabulary]] = True
        return accepted
    fullmatch = regex.compile(test.expression).fullmatch
    deadline = time.process_time() + EXPRESSION_SECONDS + EXPRESSION_SECONDS_PER_VALUE * len(vocabulary)
    try:
        matches = (fullmatch(value, timeout=max(deadline - time.process_time(), 0)) for value in vocabulary)
        return np.fromiter(map(bool, matches), bool, len(vocabulary))
    except (TimeoutError, MemoryError):
        raise InputError(
            f'The regular expression "{test.expression}" takes too long. Avoid a repeat within a repeat.'
        ) from None


class Tokens:
    """The tokens of a batch of sentences, end to end.

    Columns are read when a pattern first needs them, and the result of each constraint is kept. So make one `Tokens`
    for a batch, and give it to all patterns.

    Args:
        sizes: The number of tokens in each sentence.
        read_column: Returns the column of a name in COLUMN_NAMES' values.
        read_heads: Returns each token's head, counted from 0 within its sentence, and -1 for a root.
    """

    def __init__(self, sizes: Array, read_column: Callable[[str], Column], read_heads: Callable[[], Array]) -> None:
        self.offsets = row_offsets(sizes)
        self.sentence = row_indices(sizes)
        self._read_column = read_column
        self._read_heads = read_heads
        self._columns: dict[str, Column] = {}
        self._masks: dict[Constraint, Array] = {}

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Tokens":
        def read_column(name: str) -> Column:
            return Column.of(chain.from_iterable(map(attrgetter(name), sentences)))

        def read_heads() -> Array:
            return np.concatenate([np.empty(0, np.int64), *(sentence.heads for sentence in sentences)])

        return cls(lengths(sentences), read_column, read_heads)

    def __len__(self) -> int:
        return len(self.sentence)

    @cached_property
    def sentence_ends(self) -> Array:
        """For each token, the position after the last token of its sentence."""
        return self.offsets[1:][self.sentence]

    def _column(self, attribute: str) -> Column:
        if attribute not in self._columns:
            if attribute.startswith(HEAD_PREFIX):
                self._columns[attribute] = self._of_heads(self._column(attribute.removeprefix(HEAD_PREFIX)))
            else:
                self._columns[attribute] = self._read_column(COLUMN_NAMES[attribute])
        return self._columns[attribute]

    def _of_heads(self, column: Column) -> Column:
        """A root has no head, and every attribute of that is empty."""
        vocabulary = dict(column.vocabulary)
        empty = vocabulary.setdefault("", len(vocabulary))
        heads = self._read_heads()
        positions = self.offsets[self.sentence] + np.maximum(heads, 0)
        return Column(vocabulary, np.where(heads < 0, empty, column.codes[positions]))

    def mask(self, constraint: Constraint) -> Array:
        """Returns whether each token meets the constraint. The array is shared, and must not be changed."""
        if constraint not in self._masks:
            self._masks[constraint] = self._evaluate(constraint)
        return self._masks[constraint]

    def _evaluate(self, constraint: Constraint) -> Array:
        match constraint:
            case Not(operand):
                return ~self.mask(operand)
            case And(()):
                return np.ones(len(self), bool)
            case And(operands):
                return np.all([self.mask(operand) for operand in operands], axis=0)
            case Or(operands):
                return np.any([self.mask(operand) for operand in operands], axis=0)
        column = self._column(constraint.attribute)
        return _accepted_values(constraint, column.vocabulary)[column.codes]
