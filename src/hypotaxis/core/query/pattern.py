"""Patterns in the Corpus Query Language, and their matches in sentences.

patterns = [Pattern.parse('把 []{0,5} [upos="VERB"]'), Pattern.parse('[lemma="be"] [xpos="VBN"]')]
for matches in find_all(patterns, sentences):
    for sentence, start, end in zip(*matches):
        print(sentences[sentence].words[start:end])
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.query.automaton import Automaton
from hypotaxis.core.query.parser import parse_pattern
from hypotaxis.core.query.syntax import Node
from hypotaxis.core.query.tokens import COLUMN_NAMES, Tokens
from hypotaxis.core.sentence import Sentence


class Spans(NamedTuple):
    """A row for each match, in the order of the text. Words count from 0 in their sentence, and ends are excluded."""

    sentences: Array
    starts: Array
    ends: Array


class Pattern:
    """A compiled pattern."""

    def __init__(self, tree: Node) -> None:
        self.tree = tree
        self._automaton = Automaton(tree)

    @classmethod
    def parse(cls, text: str, attributes: Sequence[str] = tuple(COLUMN_NAMES)) -> "Pattern":
        """Raises an InputError if the text is not a pattern over these attributes and those of their heads."""
        return cls(parse_pattern(text, attributes))

    def find(self, tokens: Tokens, longest: bool = False) -> Spans:
        """Takes the shortest or the longest match from each token, and drops those within another, as CQP does.

        A match has at least one token, and stays within its sentence.
        """
        starts, ends = self._automaton.run(tokens, longest)
        is_outermost = np.diff(np.maximum.accumulate(ends), prepend=0) > 0
        sentences = tokens.sentence[starts[is_outermost]]
        offsets = tokens.offsets[sentences]
        return Spans(sentences, starts[is_outermost] - offsets, ends[is_outermost] - offsets)


def find_all(patterns: Iterable[Pattern], sentences: Sequence[Sentence], longest: bool = False) -> list[Spans]:
    """Returns the matches of each pattern. The patterns share the columns, and the tests that they have in common."""
    tokens = Tokens.of(sentences)
    return [pattern.find(tokens, longest) for pattern in patterns]
