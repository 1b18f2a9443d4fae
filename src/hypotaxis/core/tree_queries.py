"""What constructions and indices ask of a batch of dependency trees."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from hypotaxis.core.arrays import Array, string_array
from hypotaxis.core.categorical import Categorical
from hypotaxis.core.normalization import normalize

if TYPE_CHECKING:
    from hypotaxis.core.words import Words


@lru_cache(1 << 16)
def folded(word: str) -> str:
    """Returns the spelling by which a word is looked up: normalised, in lower case, with a plain apostrophe."""
    return normalize(word).casefold().replace("’", "'")


def token_column(words: "Words", name: str) -> Array:
    """Is like `Words.column` for a column of strings, but keeps punctuation."""
    return string_array(chain.from_iterable(getattr(sentence, name) for sentence in words.sentences))


@dataclass(frozen=True)
class Trees:
    """Each query returns an array with a row for each of `words`: a Boolean mask, unless it is a column of strings.

    Masks combine, so the verbs that have an object are `words.tagged("VERB") & trees.has(words.related("obj"))`.
    """

    words: "Words"
    documents: Array  # for each side, a rising number that it shares with its neighbours in the same document

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def forms(self) -> Array:
        """The words, folded."""
        return string_array(map(folded, self.words.forms.tolist()))

    @cached_property
    def lemmas(self) -> Array:
        """The lemmas, folded. A Chinese word is its lemma, and so is one for which a treebank gives none."""
        lemmas = string_array(map(folded, self.words.column("lemmas")))
        return np.where(self.words.chinese | (lemmas == "_"), self.forms, lemmas)

    @cached_property
    def relations(self) -> Array:
        """The relations, with their subtypes."""
        return self.words.column("relations")

    @cached_property
    def xpos(self) -> Array:
        return self.words.column("xpos")

    @cached_property
    def categorical_forms(self) -> Categorical:
        return Categorical.of(self.forms.tolist())

    @cached_property
    def _categorical_relations(self) -> Categorical:
        return Categorical.of(self.relations.tolist())

    @cached_property
    def _categorical_xpos(self) -> Categorical:
        return Categorical.of(self.xpos.tolist())

    @cached_property
    def _categorical_features(self) -> Categorical:
        return Categorical.of(self.words.column("features").tolist())

    def exactly(self, *relations: str) -> Array:
        """Selects the words that have one of these relations. `Words.related` takes their subtypes too."""
        return self._categorical_relations.is_in(relations)

    def penn(self, *tags: str) -> Array:
        """Selects the words that have one of these tags of the Penn Treebank."""
        return self._categorical_xpos.is_in(tags)

    def has_feature(self, feature: str) -> Array:
        """Selects the words that have a morphological feature, such as `VerbForm=Fin`."""
        return self._categorical_features.map(lambda features: feature in features, bool)

    def spelt(self, forms: Iterable[str]) -> Array:
        """Selects the words that have one of these folded forms."""
        return self.categorical_forms.is_in(forms)

    def has(self, dependents: Array) -> Array:
        """Selects the heads of the words in a mask."""
        is_head = np.zeros(len(dependents) + 1, bool)  # the last place is for a root's head, -1
        is_head[self.words.heads[dependents]] = True
        return is_head[:-1]

    def under(self, heads: Array) -> Array:
        """Selects the dependents of the words in a mask."""
        return np.append(heads, False)[self.words.heads]  # a root's head, -1, reads the False

    @cached_property
    def precedes_head(self) -> Array:
        return self.words.heads > np.arange(len(self))

    @cached_property
    def opening(self) -> Array:
        """The first word of each sentence: `Words.firsts` as a mask."""
        mask = np.zeros(len(self), bool)
        mask[self.words.firsts] = True
        return mask

    @cached_property
    def nominal(self) -> Array:
        return self.words.tagged("NOUN", "PROPN", "PRON")

    @cached_property
    def copular(self) -> Array:
        """The words that have a copula, such as `happy` in `He is happy`."""
        return self.has(self.words.related("cop"))

    @cached_property
    def predicates(self) -> Array:
        """The verbs that are no modifiers or function words, and the words that have a copula."""
        minor = self.words.related("aux", "cop", "amod", "compound", "case", "mark", "fixed", "flat", "cc")
        return (self.words.tagged("VERB", "AUX") & ~minor) | self.copular

    @cached_property
    def subjects(self) -> Array:
        return self.words.related("nsubj", "csubj", "expl")

    @cached_property
    def prepositional(self) -> Array:
        """The words that have a preposition, such as `home` in `at home`."""
        return self.has(self.words.related("case") & self.precedes_head)

    @cached_property
    def finite(self) -> Array:
        """The predicates that are finite themselves, or by an auxiliary or a copula."""
        tensed = self.penn("MD", "VBZ", "VBP", "VBD") | self.has_feature("VerbForm=Fin")
        return self.predicates & (tensed | self.has(tensed & self.words.related("aux", "cop")))
