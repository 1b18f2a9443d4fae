"""A source and its draft, word by word."""

from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import joined_heads
from hypotaxis.core.word_frequency import zipf
from hypotaxis.parsing.inflection import base_forms
from hypotaxis.tasks.translation.repairs.dictionary import NOUN_TAGS, Dictionary

_MAX_TECHNICAL_ZIPF = 3.5  # "platen" and "collagen" are rarer, and "cylinder" is commoner
_NOMINAL_RELATIONS = "nsubj", "nsubj:pass", "obj", "obl", "nmod", "compound"  # in which a Chinese verb serves as a noun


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

    def dependents(self, word: int) -> Array:
        return np.flatnonzero(joined_heads(self.side.sentences) == word)

    def is_nominal(self, word: int) -> bool:
        return self.upos[word] in NOUN_TAGS or self.relations[word] in _NOMINAL_RELATIONS

    def is_ambiguous(self, words: Array) -> bool:
        """Tells whether these are one common English word. Most have several senses, as *current* and *gear* do."""
        form = self.form(words[0]).lower()
        return len(words) == 1 and form.isascii() and zipf(base_forms(form)).max() > _MAX_TECHNICAL_ZIPF

    def overlapping(self, start: int, end: int) -> Array:
        """Returns the indices of the words that share a character with a span."""
        return np.flatnonzero((self.starts < end) & (self.ends > start))


class AlignedDraft(NamedTuple):
    source: WordColumns
    draft: WordColumns
    links: Array  # [links, 2]: a word of the source and a word of the draft
    dictionary: Dictionary

    def is_attested(self, source_word: int, draft_word: int) -> bool:
        return self.dictionary.are_translations(self.source.form(source_word), self.draft.form(draft_word))
