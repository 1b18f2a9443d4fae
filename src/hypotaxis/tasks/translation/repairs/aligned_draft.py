"""A source and its draft, word by word."""

from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.segment import Side

NEARBY_WORDS = 2
NOUN_TAGS = "NOUN", "PROPN", "PART"


class Edit(NamedTuple):
    """Text that takes the place of a span of the draft. An insertion has an empty span."""

    start: int
    end: int
    text: str


class WordColumns:
    """The words of all sentences of a side, as columns."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.text = side.text
        self.starts, self.ends = side.spans
        self.upos = np.array([tag for sentence in side.sentences for tag in sentence.upos])
        self.xpos = np.array([tag for sentence in side.sentences for tag in sentence.xpos])
        self.relations = np.array([relation for sentence in side.sentences for relation in sentence.relations])

    def __len__(self) -> int:
        return len(self.starts)

    def form(self, word: int) -> str:
        return self.text[self.starts[word] : self.ends[word]]

    def overlapping(self, start: int, end: int) -> Array:
        """Returns the indices of the words that share a character with a span."""
        return np.flatnonzero((self.starts < end) & (self.ends > start))


class AlignedDraft(NamedTuple):
    source: WordColumns
    draft: WordColumns
    links: Array  # [links, 2]: a word of the source and a word of the draft

    def anchor_before(self, offset: int, reach: int) -> int | None:
        """Returns the draft's word for the nearest linked word that ends by an offset in the source.

        It looks back over `reach` words, and passes over punctuation and numbers.
        """
        last_word = np.searchsorted(self.source.ends, offset, "right") - 1
        source_words = self.links[:, 0]
        in_reach = (source_words <= last_word) & (source_words > last_word - reach)
        links = self.links[in_reach & ~np.isin(self.source.upos[source_words], ["PUNCT", "NUM"])]
        if not len(links):
            return None
        nearest_word = links[:, 0].max()
        return int(links[links[:, 0] == nearest_word, 1].max())
