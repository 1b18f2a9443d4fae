"""What the families ask of many sides' trees."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from hypotaxis.core.arrays import Array, string_array
from hypotaxis.core.normalization import normalize
from hypotaxis.core.words import Words, is_in


@lru_cache(1 << 16)
def folded(word: str) -> str:
    return normalize(word).casefold().replace("’", "'")


@dataclass(frozen=True)
class Trees:
    words: Words
    texts: Array  # for each side, a number that it shares with its neighbours of the same text

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def forms(self) -> Array:
        return string_array(map(folded, self.words.forms))

    @cached_property
    def lemmas(self) -> Array:
        """Chinese words have no other form, and a treebank may give none."""
        lemmas = string_array(map(folded, self.words.column("lemmas")))
        return np.where(self.words.chinese | (lemmas == "_"), self.forms, lemmas)

    @cached_property
    def relations(self) -> Array:
        return self.words.column("relations")

    @cached_property
    def xpos(self) -> Array:
        return self.words.column("xpos")

    def exactly(self, *relations: str) -> Array:
        """Where `Words.related` takes subtypes too."""
        return is_in(self.relations, frozenset(relations))

    def penn(self, *tags: str) -> Array:
        return is_in(self.xpos, frozenset(tags))

    def featuring(self, feature: str) -> Array:
        return np.fromiter((feature in own for own in self.words.column("features")), bool)

    def spelt(self, forms: Iterable[str]) -> Array:
        return is_in(self.forms, frozenset(forms))

    def has(self, dependents: Array) -> Array:
        return self.words.dependents(dependents) > 0

    def under(self, heads: Array) -> Array:
        return np.append(heads, False)[self.words.heads]

    @cached_property
    def early(self) -> Array:
        """The words that come before their heads."""
        return self.words.heads > np.arange(len(self))

    @cached_property
    def opening(self) -> Array:
        """Whether each word is the first of its sentence."""
        return np.diff(self.words.sentence, prepend=-1) > 0

    @cached_property
    def nominal(self) -> Array:
        return self.words.tagged("NOUN", "PROPN", "PRON")

    @cached_property
    def copular(self) -> Array:
        return self.has(self.words.related("cop"))

    @cached_property
    def predicates(self) -> Array:
        lesser = self.words.related("aux", "cop", "amod", "compound", "case", "mark", "fixed", "flat", "cc")
        return (self.words.tagged("VERB", "AUX") & ~lesser) | self.copular

    @cached_property
    def subjects(self) -> Array:
        return self.words.related("nsubj", "csubj", "expl")

    @cached_property
    def prepositional(self) -> Array:
        return self.has(self.words.related("case") & self.early)

    @cached_property
    def finite(self) -> Array:
        """Predicates that are so themselves or by an auxiliary."""
        tensed = self.penn("MD", "VBZ", "VBP", "VBD") | self.featuring("VerbForm=Fin")
        return self.predicates & (tensed | self.has(tensed & self.words.related("aux", "cop")))
