"""Learns the Chinese words of a field from its raw text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
import regex

from hypotaxis.core.normalization import digest, normalize
from hypotaxis.parsing.dictionary import LONGEST, hash_words
from hypotaxis.parsing.engine import Engine
from hypotaxis.parsing.glossary import TermMatcher
from hypotaxis.parsing.parser import Parser

LEAST_HINTED, LEAST_JOINED = 4, 3  # occurrences
COHESION = 0.8  # the share of its rarer part's occurrences that a joined word has
LONGEST_JOINED = 3  # characters
_HAN = regex.compile(r"\p{Han}+")
_GRAMMAR = frozenset(
    "的了着过地得是在和与及或把被对从向为以于将也都就还又不没很更最这那该各每其所我你他她它们个中上下里内时后前有到一二三两等之而并且"
)


@dataclass(frozen=True)
class Domain:
    hints: list[str]  # words that the network is told of, as it is of the dictionary's
    whole: list[str]  # words that it would cut, and that are kept whole

    @property
    def digest(self) -> str:
        return digest([self.hints, self.whole])

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[str]]) -> "Domain":
        """From sentences as the network cuts them.

        A word that it finds again and again becomes a hint, so that it is found everywhere. Two short words become
        one if one of them seldom occurs without the other.
        """
        words, pairs = Counter[str](), Counter[tuple[str, str]]()
        for sentence in sentences:
            words.update(sentence)
            pairs.update(pairwise(sentence))
        hints = [word for word, count in words.items() if count >= LEAST_HINTED and 1 < len(word) <= LONGEST]
        whole = [
            first + second
            for (first, second), count in pairs.items()
            if count >= max(LEAST_JOINED, COHESION * min(words[first], words[second]))
            and len(first + second) <= LONGEST_JOINED
            and _GRAMMAR.isdisjoint([normalize(first), normalize(second)])
        ]
        return cls(
            *(sorted({normalize(word) for word in own if _HAN.fullmatch(word)}) for own in (hints + whole, whole))
        )


def with_vocabulary(parser: Parser, terms: Sequence[str], domain: Domain | None = None) -> Parser:
    """The parser that keeps these terms whole, and knows this field's words."""
    hints, whole = (domain.hints, [*terms, *domain.whole]) if domain else ([], terms)
    if not hints and not whole:
        return parser
    spans = TermMatcher(whole).spans

    def changed(engine: Engine) -> Engine:
        dictionary = np.union1d(engine.dictionary, hash_words(hints)) if hints else engine.dictionary
        return replace(engine, dictionary=dictionary, whole_words=spans)

    return replace(parser, engine=cache(lambda language: changed(parser.engine(language))))
