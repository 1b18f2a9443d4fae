"""The words that measures count: those of many sides end to end, less punctuation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, repeat
from zlib import crc32

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices, row_offsets, string_array
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence, joined_heads
from hypotaxis.core.tree import depths, extents, kept_heads

UPOS = "X ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB".split()
RELATIONS = (
    "dep acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj det discourse dislocated expl fixed "
    "flat iobj list mark nmod nsubj nummod obj obl parataxis root vocative xcomp"
).split()
_UPOS_CODES = {name: code for code, name in enumerate(UPOS)}
_COMMAS = frozenset("，,；;﹐､")


@cache
def relation_code(relation: str) -> int:
    """The same for a relation and its subtypes."""
    return crc32(relation.partition(":")[0].encode())


def is_in(values: Array, wanted: frozenset[str]) -> Array:
    return np.fromiter(map(wanted.__contains__, values), bool)


@dataclass(frozen=True)
class Words:
    """Punctuation's dependents have gone to its head, and indices run through all sides."""

    counts: Array  # words on each side
    side: Array
    sentence: Array
    chinese: Array  # by the language of the word's sentence
    forms: Array
    heads: Array
    depths: Array
    relations: Array  # as `relation_code` gives them
    upos: Array  # places in UPOS
    commas: Array  # commas and semicolons before the word, counted from the very first side
    origins: Array  # where each side starts in `index`
    index: Array  # for each token, punctuation included: its word, or -1
    sentences: list[Sentence]

    @classmethod
    def of(cls, sides: Sequence[Side]) -> "Words":
        sentences = [sentence for side in sides for sentence in side.sentences]
        sizes, tokens = lengths(sentences), lengths(sides)
        forms = string_array(chain.from_iterable(sentence.words for sentence in sentences))
        upos = np.fromiter(map(_UPOS_CODES.get, chain.from_iterable(s.upos for s in sentences), repeat(0)), np.int64)
        relations = np.fromiter(map(relation_code, chain.from_iterable(s.relations for s in sentences)), np.int64)
        heads = joined_heads(sentences)
        keep = (upos != _UPOS_CODES["PUNCT"]) & (relations != relation_code("punct"))
        index = np.where(keep, keep.cumsum() - 1, -1)
        heads, side = np.append(index, -1)[kept_heads(heads, keep)[keep]], row_indices(tokens)[keep]
        chinese = np.repeat(np.array([sentence.language == "zh" for sentence in sentences], bool), sizes)
        return cls(
            counts=np.bincount(side, minlength=len(sides)),
            side=side,
            sentence=row_indices(sizes)[keep],
            chinese=chinese[keep],
            forms=forms[keep],
            heads=heads,
            depths=depths(heads),
            relations=relations[keep],
            upos=upos[keep],
            commas=is_in(forms, _COMMAS).cumsum()[keep],
            origins=row_offsets(tokens)[:-1],
            index=index,
            sentences=sentences,
        )

    def __len__(self) -> int:
        return len(self.heads)

    def _gathered(self, rows: Iterable[Array]) -> Array:
        return np.concatenate([*rows] or [np.empty(0, np.int64)])[self.index >= 0]

    @cached_property
    def starts(self) -> Array:
        """Where each word starts in its side's text."""
        return self._gathered(sentence.starts + sentence.offset for sentence in self.sentences)

    @cached_property
    def ends(self) -> Array:
        return self._gathered(sentence.ends + sentence.offset for sentence in self.sentences)

    def column(self, name: str) -> Array:
        """A column of the sentences, such as `xpos`, or `relations` with their subtypes."""
        return self._gathered(getattr(sentence, name) for sentence in self.sentences)

    @property
    def vectors(self) -> Array:
        return self.column("vectors")

    @cached_property
    def sizes(self) -> Array:
        """Words in each sentence."""
        return np.bincount(self.sentence, minlength=len(self.sentences))

    @cached_property
    def firsts(self) -> Array:
        """The first word of each sentence that has one."""
        return np.flatnonzero(np.diff(self.sentence, prepend=-1))

    @cached_property
    def extents(self) -> tuple[Array, Array]:
        return extents(self.heads)

    @cached_property
    def content(self) -> Array:
        return self.tagged("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM")

    def tagged(self, *tags: str) -> Array:
        return np.array([name in tags for name in UPOS])[self.upos]

    def total(self, values: Array, words: Array | slice = slice(None)) -> Array:
        """The sum on each side of values that belong to these words, or to all."""
        return np.bincount(self.side[words], values, len(self.counts)).astype(np.int64)

    def sentence_total(self, values: Array) -> Array:
        """The sum on each side of a value for each sentence, over those that have a word."""
        return self.total(values[self.sentence[self.firsts]], self.firsts)

    def dependents(self, chosen: Array) -> Array:
        """How many of the chosen words hang from each word."""
        return np.bincount(self.heads[chosen & (self.heads >= 0)], minlength=len(self))

    def related(self, *relations: str) -> Array:
        return np.logical_or.reduce([self.relations == relation_code(own) for own in relations])
