"""What a grader sees of texts: their indices, their mean word vectors, and their words as hashed features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, repeat

import numpy as np

from hypotaxis.core.arrays import Array, ragged_ranges, row_offsets
from hypotaxis.core.hashing import stable_hash
from hypotaxis.core.language import Language
from hypotaxis.core.segment import Side
from hypotaxis.core.tree_queries import Trees, folded
from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.catalogue import FAMILIES
from hypotaxis.metrics.indices.family import Family
from hypotaxis.metrics.indices.lexical import bigrams
from hypotaxis.tasks.grading.demands import DEMANDS
from hypotaxis.tasks.grading.shape import SHAPE

# Hashed features come in three bags, each with a range of hashes to itself. Stored graders depend on these numbers.
BAGS = 3
PHRASE_BAG, TOKEN_BAG, SUBWORD_BAG = range(BAGS)  # lemmas and word pairs; tokens; and parts of tokens
BAG_SIZE = 1 << 20
_NGRAM_LENGTH = 4  # characters in a part of an English token; a Chinese token's parts are its characters


def families_of(language: Language) -> list[Family]:
    """Returns the families of indices that describe one text in this language."""
    return [SHAPE, DEMANDS, *(family for family in FAMILIES if family.count and family.language in (None, language))]


@cache
def index_keys(language: Language) -> list[str]:
    return [index.key for family in families_of(language) for index in family.indices]


@dataclass(frozen=True)
class Profiles:
    """A batch of texts, a row a text."""

    language: Language
    indices: Array  # [texts, indices] in the order of `index_keys`; NaN where one is undefined
    vectors: Array  # [texts, width]: the mean of the words'
    feature_counts: Array  # how many hashed features each text has
    hashed_features: Array  # those of all texts, end to end

    @classmethod
    def of(cls, sides: Sequence[Side], language: Language) -> "Profiles":
        """Each side must have a word."""
        words = Words.of(sides)
        trees = words.trees
        vectors = np.add.reduceat(words.vectors, row_offsets(words.counts)[:-1]) / words.counts[:, None]
        rows, features = _hash_features(sides, trees)
        return cls(language, _measure(trees, language), vectors, np.bincount(rows), features.astype(np.int32))

    @classmethod
    def concatenate(cls, batches: Sequence["Profiles"]) -> "Profiles":
        return cls(
            batches[0].language,
            np.concatenate([batch.indices for batch in batches]),
            np.concatenate([batch.vectors for batch in batches]),
            np.concatenate([batch.feature_counts for batch in batches]),
            np.concatenate([batch.hashed_features for batch in batches]),
        )

    def __len__(self) -> int:
        return len(self.feature_counts)

    def __getitem__(self, rows: Array) -> "Profiles":
        counts = self.feature_counts[rows]
        positions = ragged_ranges(row_offsets(self.feature_counts)[rows], counts)
        return Profiles(self.language, self.indices[rows], self.vectors[rows], counts, self.hashed_features[positions])

    def rows(self) -> list["Profiles"]:
        """Returns each text as a batch of its own."""
        features = np.split(self.hashed_features, row_offsets(self.feature_counts)[1:-1])
        rows = zip(self.indices[:, None], self.vectors[:, None], self.feature_counts[:, None], features, strict=True)
        return [Profiles(self.language, *row) for row in rows]

    def columns(self, keys: Iterable[str]) -> Array:
        """Returns [texts, keys]: the values of these indices."""
        return self.indices[:, list(map(index_keys(self.language).index, keys))]


def _measure(trees: Trees, language: Language) -> Array:
    columns = []
    for family in families_of(language):
        assert family.count
        counts = family.count(trees)
        columns += [index.of(np.column_stack([counts[name] for name in index.counts])) for index in family.indices]
    return np.column_stack(columns)


def _hash(text: str, bag: int) -> int:
    return stable_hash(text) % BAG_SIZE + bag * BAG_SIZE


@lru_cache(1 << 16)
def _token_features(token: str) -> tuple[int, ...]:
    word = folded(token)
    subwords = list(word)
    if word.isascii():
        padded = f" {word} "
        subwords = [padded[start : start + _NGRAM_LENGTH] for start in range(len(padded) - _NGRAM_LENGTH + 1)]
    return _hash(word, TOKEN_BAG), *(_hash(subword, SUBWORD_BAG) for subword in subwords)


def _hash_features(sides: Sequence[Side], trees: Trees) -> tuple[Array, Array]:
    """Returns each distinct pair of a side and a feature that it has, in order, as two columns."""
    stride = BAGS * BAG_SIZE  # a pair is coded as side * stride + feature
    adjacent, pairs = bigrams(trees)
    phrases = chain(trees.lemmas, np.array(pairs, object)[adjacent])
    phrase_sides = np.append(trees.words.side, trees.words.side[adjacent])
    phrase_codes = np.unique(phrase_sides * stride + np.fromiter(map(_hash, phrases, repeat(PHRASE_BAG)), np.int64))
    token_codes = (
        row * stride + feature
        for row, side in enumerate(sides)
        for feature in set().union(*map(_token_features, set(side.words)))
    )
    return np.divmod(np.sort(np.append(phrase_codes, np.fromiter(token_codes, np.int64))), stride)
