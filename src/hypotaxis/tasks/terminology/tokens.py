"""One language's text as flat arrays of word numbers, which is all that term extraction keeps of it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count, repeat

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices
from hypotaxis.core.language import Language
from hypotaxis.core.sentence import Sentence, joined_heads
from hypotaxis.core.words import UPOS

_CODES = {name: code for code, name in enumerate(UPOS)}


@dataclass
class Collector:
    language: Language
    texts: list[str] = field(default_factory=list)
    numbers: dict[str, int] = field(default_factory=lambda: defaultdict(count().__next__))  # of forms and lemmas
    parts: list[Array] = field(default_factory=list)
    vectors: list[Array] = field(default_factory=list)  # for each string, that of the first word that it stood for
    size: int = 0

    def add(self, sentences: Sequence[Sentence]) -> None:
        if not sentences:
            return
        sizes, known = lengths(sentences), len(self.numbers)
        starts, ends = (np.concatenate([getattr(own, name) for own in sentences]) for name in ("starts", "ends"))
        columns = [
            np.fromiter(map(self.numbers.__getitem__, chain.from_iterable(own.words for own in sentences)), np.int32),
            np.fromiter(map(self.numbers.__getitem__, chain.from_iterable(own.lemmas for own in sentences)), np.int32),
            np.fromiter(map(_CODES.get, chain.from_iterable(own.upos for own in sentences), repeat(0)), np.int32),
            joined_heads(sentences, self.size),
            starts,
            ends,
            row_indices(sizes) + len(self.texts),
        ]
        numbers, firsts = np.unique(np.concatenate(columns[:2]), return_index=True)
        vectors = np.concatenate([np.asarray(sentence.vectors) for sentence in sentences])
        self.vectors.append(vectors[firsts[numbers >= known] % len(vectors)])
        self.parts.append(np.stack(columns).astype(np.int32))
        self.texts += (sentence.text for sentence in sentences)
        self.size += len(starts)

    def tokens(self) -> "Tokens":
        return Tokens(
            self.language, self.texts, list(self.numbers), np.concatenate(self.vectors), *np.concatenate(self.parts, 1)
        )


@dataclass(frozen=True)
class Tokens:
    language: Language
    texts: list[str]  # of the sentences
    strings: list[str]
    vectors: Array  # of the strings
    forms: Array  # places in `strings`
    lemmas: Array
    upos: Array
    heads: Array
    starts: Array
    ends: Array
    sentence: Array

    def __len__(self) -> int:
        return len(self.forms)

    def tagged(self, *tags: str) -> Array:
        return np.array([name in tags for name in UPOS])[self.upos]

    def where(self, test: Callable[[str], object]) -> Array:
        """Which tokens have a form that passes the test."""
        return np.fromiter(map(bool, map(test, self.strings)), bool)[self.forms]

    @cached_property
    def opens(self) -> Array:
        return np.diff(self.sentence, prepend=-1) > 0

    @cached_property
    def glued(self) -> Array:
        """Whether a token touches the one before it."""
        return (self.starts == np.roll(self.ends, 1)) & ~self.opens

    def spellings(self, firsts: Array, lasts: Array) -> list[str]:
        places = self.sentence[firsts].tolist(), self.starts[firsts].tolist(), self.ends[lasts].tolist()
        return [self.texts[at][start:end] for at, start, end in zip(*places, strict=True)]
