"""A parsed sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from hypotaxis.core.arrays import Array, lengths, slices
from hypotaxis.core.language import Language
from hypotaxis.core.tree import heads_counted_through


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    """Untouched text, and a column for each property of its words. Word i is `text[starts[i]:ends[i]]`.

    Attributes:
        text: The sentence as it was given.
        language: `zh` or `en`.
        starts: Where each word starts in `text`. Like the other columns, it is a NumPy array.
        ends: Where each word ends.
        lemmas: Each word's lemma.
        upos: Its universal part of speech.
        xpos: Its Penn tag in English, and `_` in Chinese.
        features: Its morphological features, as in CoNLL-U.
        heads: The index of its head, counted from 0. They make one tree, whose root has -1.
        relations: Its dependency relation.
        vectors: Its alignment vector, or None for trees that were read from a file.
        offset: Where in its line the sentence starts.
        line: The number of that line, from 1.
    """

    text: str
    language: Language
    starts: Array = field(repr=False)
    ends: Array = field(repr=False)
    lemmas: Array = field(repr=False)
    upos: Array = field(repr=False)
    xpos: Array = field(repr=False)
    features: Array = field(repr=False)
    heads: Array = field(repr=False)
    relations: Array = field(repr=False)
    vectors: Array | None = field(default=None, repr=False)
    offset: int = 0
    line: int = 1

    def __len__(self) -> int:
        return len(self.heads)

    @property
    def words(self) -> list[str]:
        """The words, as the text spells them."""
        return list(slices(self.text, self.starts, self.ends))


def joined_heads(sentences: Sequence[Sentence], origin: int = 0) -> Array:
    """Returns the heads of all their words end to end, counted from `origin`. A root keeps its -1."""
    heads = np.concatenate([np.empty(0, np.int64), *(sentence.heads for sentence in sentences)])
    return heads_counted_through(heads, lengths(sentences), origin)
