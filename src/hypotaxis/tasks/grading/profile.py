"""What a grader sees of texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, repeat
from zlib import crc32

import numpy as np

from hypotaxis.core.arrays import Array, ragged_ranges, row_offsets
from hypotaxis.core.language import Language
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.complexity import COMPLEXITY, count_complexity
from hypotaxis.metrics.indices.catalogue import FAMILIES
from hypotaxis.metrics.indices.family import Family, Formula, ratio
from hypotaxis.metrics.indices.lexical import bigrams, frequencies, vocabulary
from hypotaxis.metrics.indices.tree_queries import Trees, folded
from hypotaxis.metrics.measure import Counts

SLOTS, BAGS = 1 << 20, 3  # for the hashes of each bag: lemmas and pairs of words, tokens, and parts of words
_BANDS = 3, 4, 5, 9
_MARKS = {"commas": ",，、", "semicolons": ";；:：", "dashes": "–—(（", "questions": "?？!！", "quotes": '"“「'}


def _count_shape(trees: Trees) -> Counts:
    words, common, known = trees.words, frequencies(trees), vocabulary(trees)
    rarest, codes = np.zeros(len(words.counts)), np.unique(trees.forms, return_inverse=True)[1]
    np.maximum.at(rarest, words.side, (8 - common) * known)
    new = np.flatnonzero(known)[np.unique((words.side * len(codes) + codes)[known], return_index=True)[1]]
    counts = count_complexity(words) | {f"types_{band}": 1 + words.total(common[new] < band, new) for band in _BANDS}
    firsts = words.firsts
    texts = [words.sentences[at].text for at in words.sentence[firsts]]
    for name, marks in _MARKS.items():
        counts[name] = words.total(np.array([sum(map(text.count, marks)) for text in texts]), firsts)
    return counts | {"rarest": (100 * rarest).astype(np.int64)}


def _log(key: str, what: str, count: str) -> Formula:
    return Formula(key, key, f"logarithm of {what}", (count,), np.log)


SHAPE = Family(
    "shape",
    "Length, marks and shape of trees",
    "",
    None,
    [
        _log("log_words", "the number of words", "words"),
        _log("log_sentences", "the number of sentences", "sentences"),
        *(_log(f"log_types_{at}", f"1 + distinct words under {at} on the Zipf scale", f"types_{at}") for at in _BANDS),
        Formula("rarest_word", "rarest_word", "the rarest word's Zipf value", ("rarest",), lambda own: 8 - own / 100),
        *(ratio(name, f"the marks {marks} ÷ words", name, "words") for name, marks in _MARKS.items()),
        *COMPLEXITY,
    ],
    _count_shape,
)


def _slot(text: str, bag: int) -> int:
    return crc32(text.encode(errors="replace")) % SLOTS + bag * SLOTS


@lru_cache(1 << 16)
def _token_slots(token: str) -> tuple[int, ...]:
    word = folded(token)
    parts = [f" {word} "[at : at + 4] for at in range(len(word) - 1)] if word.isascii() else word
    return _slot(word, 1), *(_slot(part, 2) for part in parts)


def families_of(language: Language) -> list[Family]:
    return [SHAPE, *(own for own in FAMILIES if own.count and own.language in (None, language))]


@cache
def keys_of(language: Language) -> list[str]:
    return [index.key for family in families_of(language) for index in family.indices]


@dataclass(frozen=True)
class Profiles:
    """A row a text."""

    language: Language
    indices: Array  # NaN where one is undefined
    vectors: Array  # the mean of the words'
    sizes: Array  # how many of `slots` each text has
    slots: Array

    @classmethod
    def of(cls, sides: Sequence[Side], language: Language) -> "Profiles":
        """Each side has a word."""
        trees, columns = Trees(words := Words.of(sides), np.arange(len(sides))), []
        for family in families_of(language):
            counts = family.count(trees) if family.count else {}
            columns += [own.of(np.column_stack([counts[name] for name in own.counts])) for own in family.indices]
        adjacent, pairs = bigrams(trees)
        phrases = chain(trees.lemmas, np.array(pairs, object)[adjacent])
        owners = np.append(words.side, words.side[adjacent])
        found = np.unique(owners * BAGS * SLOTS + np.fromiter(map(_slot, phrases, repeat(0)), np.int64))
        tokens = (
            slot + at * BAGS * SLOTS
            for at, side in enumerate(sides)
            for slot in set().union(*map(_token_slots, set(side.words)))
        )
        owner, slots = np.divmod(np.sort(np.append(found, np.fromiter(tokens, np.int64))), BAGS * SLOTS)
        vectors = np.add.reduceat(words.vectors, row_offsets(words.counts)[:-1]) / words.counts[:, None]
        return cls(language, np.column_stack(columns), vectors, np.bincount(owner), slots.astype(np.int32))

    @classmethod
    def joined(cls, parts: Iterable["Profiles"]) -> "Profiles":
        languages, *columns = zip(*(vars(own).values() for own in parts), strict=True)
        return cls(languages[0], *map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, rows: Array) -> "Profiles":
        slots = self.slots[ragged_ranges(row_offsets(self.sizes)[rows], self.sizes[rows])]
        return Profiles(self.language, self.indices[rows], self.vectors[rows], self.sizes[rows], slots)

    def columns(self, keys: Iterable[str]) -> Array:
        return self.indices[:, list(map(keys_of(self.language).index, keys))]
