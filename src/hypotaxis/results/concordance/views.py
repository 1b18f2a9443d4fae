"""Stored records, decoded only as far as a search needs. A `Raw` field stays JSON until it is read."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
from msgspec import Raw, Struct
from msgspec.json import decode

from hypotaxis.core.arrays import lengths
from hypotaxis.core.query.tokens import Column, Tokens
from hypotaxis.core.records import Offsets

ATTRIBUTES = "word", "lemma", "upos", "relation"  # those that a stored sentence has
SOURCE = "source"  # the name of the source, as in a result's tables
_EMPTY = Raw(b"[]")


class SentenceView(Struct, gc=False):
    start: int
    words: Raw
    lemmas: Raw
    upos: Raw
    heads: Raw
    relations: Raw
    spans: Raw = _EMPTY


class SideView(Struct, gc=False):
    name: str
    text: Raw
    language: str | None
    sentences: list[SentenceView]
    links: Raw = _EMPTY
    became: Raw = _EMPTY

    def words(self) -> list[str]:
        """Returns the words of all its sentences, as links count them."""
        return [word for sentence in self.sentences for word in decode(sentence.words)]

    def word_offsets(self, text: str) -> list[Offsets]:
        """Returns where each word stands in the side's text, which a record does not store."""
        offsets = []
        for sentence in self.sentences:
            end = sentence.start
            for word in decode(sentence.words):
                start = max(text.find(word, end), end)
                end = start + len(word)
                offsets.append([start, end])
        return offsets


class SegmentView(Struct, gc=False):
    format: int
    signature: str
    segment: int
    line: int
    id: str
    document: str
    source: SideView
    translations: list[SideView]

    def sides(self) -> list[SideView]:
        return [self.source, *self.translations]

    def side_names(self) -> list[str]:
        return [SOURCE, *(translation.name for translation in self.translations)]


decode_segment = msgspec.json.Decoder(SegmentView).decode


def tokens_of(sentences: Sequence[SentenceView]) -> Tokens:
    """Decodes a column of all the sentences in one call, once a pattern asks for it."""

    def read_lists(name: str) -> list[list[Any]]:
        lists: list[list[Any]] = decode(b"[%b]" % b",".join(map(attrgetter(name), sentences)))
        return lists

    def read_column(name: str) -> Column:
        return Column.of(chain.from_iterable(read_lists(name)))

    heads = read_lists("heads")
    return Tokens(lengths(heads), read_column, lambda: np.fromiter(chain.from_iterable(heads), np.int64))
