"""Learns the Chinese words of a field from its raw text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
import regex

from hypotaxis.core.hashing import digest
from hypotaxis.core.language import Language
from hypotaxis.core.normalization import normalize
from hypotaxis.parsing.dictionary import MAX_WORD_ATOMS, hash_words
from hypotaxis.parsing.engine import Engine
from hypotaxis.parsing.glossary import TermMatcher
from hypotaxis.parsing.parser import Parser

MIN_HINT_COUNT = 4
MIN_JOIN_COUNT = 3
MIN_COHESION = 0.8  # the share of its rarer part's occurrences that a joined word has
MAX_JOINED_CHARACTERS = 3
_HAN_WORD = regex.compile(r"\p{Han}+")
_FUNCTION_WORDS = frozenset(
    "的了着过地得是在和与及或把被对从向为以于将也都就还又不没很更最这那该各每其所我你他她它们个中上下里内时后前有到一二三两等之而并且"
)


def _sorted_han_words(words: Iterable[str]) -> list[str]:
    return sorted({normalize(word) for word in words if _HAN_WORD.fullmatch(word)})


@dataclass(frozen=True)
class Domain:
    hints: list[str]  # words that the network is told of, as it is of the dictionary's
    whole: list[str]  # words that it would cut, and that are kept whole

    @property
    def digest(self) -> str:
        return digest([self.hints, self.whole])

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[str]]) -> "Domain":
        """Learns from sentences as the network cuts them.

        A word that it finds again and again becomes a hint, so that it is found everywhere. Two short words become
        one if one of them seldom occurs without the other.
        """
        unigrams = Counter[str]()
        bigrams = Counter[tuple[str, str]]()
        for words in sentences:
            unigrams.update(words)
            bigrams.update(pairwise(words))
        frequent = [
            word for word, count in unigrams.items() if count >= MIN_HINT_COUNT and 1 < len(word) <= MAX_WORD_ATOMS
        ]
        joined = [
            first + second
            for (first, second), count in bigrams.items()
            if count >= max(MIN_JOIN_COUNT, MIN_COHESION * min(unigrams[first], unigrams[second]))
            and len(first + second) <= MAX_JOINED_CHARACTERS
            and _FUNCTION_WORDS.isdisjoint([normalize(first), normalize(second)])
        ]
        return cls(_sorted_han_words(frequent + joined), _sorted_han_words(joined))


def with_vocabulary(parser: Parser, terms: Sequence[str], domain: Domain | None = None) -> Parser:
    """Returns a parser that keeps these terms whole, and knows this field's words."""
    domain = domain or Domain([], [])
    whole_words = [*terms, *domain.whole]
    if not domain.hints and not whole_words:
        return parser
    matcher = TermMatcher(whole_words)

    @cache
    def adapted_engine(language: Language) -> Engine:
        engine = parser.engine(language)
        dictionary = np.union1d(engine.dictionary, hash_words(domain.hints)) if domain.hints else engine.dictionary
        return replace(engine, dictionary=dictionary, whole_words=matcher.spans)

    return replace(parser, engine=adapted_engine)
