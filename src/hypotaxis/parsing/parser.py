"""From lines to parsed sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import accumulate, islice, pairwise
from typing import Protocol

import numpy as np
import regex

from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.language import Language
from hypotaxis.core.segment import Cell, Side, cell_text
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.atoms import Spans, find_spans, spans_of
from hypotaxis.parsing.engine import Engine, parse_by_language
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.parsing.standard.gsd import standardize

_TOKEN = regex.compile(r"[^\s\x1c-\x1f]+")  # what str.split finds


class Conversion(Enum):
    """How much of a tree in GSDSimp's conventions is brought to the standard."""

    NOTHING = auto()  # for output that is to show the model's own conventions
    ARCS = auto()  # where links count the words as they are
    WORDS_AND_ARCS = auto()


class WordEncoder(Protocol):
    def vectors(self, sentences: Sequence[Sentence]) -> Array:
        """Returns a row for each word of all the sentences."""


@dataclass(frozen=True)
class EngineVectors:
    """Gives a parsing network's vectors to words that another network found."""

    engine: Callable[[Language], Engine]

    def vectors(self, sentences: Sequence[Sentence]) -> Array:
        reparsed = parse_by_language(self.engine, [sentence.text for sentence in sentences], spans_of(sentences))
        return np.concatenate([np.asarray(sentence.vectors) for sentence in reparsed])


def _stripped_span(text: str) -> list[tuple[int, int]]:
    if not text.strip():
        return []
    return [(len(text) - len(text.lstrip()), len(text.rstrip()))]


def _offsets_when_joined(sentences: Sequence[Sentence]) -> list[int]:
    """Returns where each sentence starts in their `cell_text`."""
    return list(accumulate((len(sentence.text) + 1 for sentence in sentences), initial=0))[:-1]


def _placed(sentence: Sentence, offset: int) -> Sentence:
    return replace(sentence, offset=offset) if offset else sentence


@dataclass(frozen=True)
class Parser:
    """Engines load when a language first needs them. With `aligning`, that encoder gives the alignment vectors."""

    engine: Callable[[Language], Engine]
    aligning: Callable[[], WordEncoder] | None = None

    def sentences(self, texts: Sequence[str], words: Sequence[Spans] | None = None) -> list[Sentence]:
        """Parses each text as exactly one sentence, over the given words if there are any."""
        return parse_by_language(self.engine, texts, words)

    def sides(
        self,
        cells: Sequence[Cell],
        *,
        split: bool = True,
        pretokenized: bool = False,
        vectors: bool = False,
        conversion: Conversion = Conversion.WORDS_AND_ARCS,
    ) -> list[Side]:
        """Parses cells that are all raw or all parsed. Parsed ones keep their trees, and gain vectors if asked."""
        texts = list(map(cell_text, cells))
        parsed_cells = [cell for cell in cells if not isinstance(cell, str)]
        if parsed_cells:
            sentences = [sentence for cell in parsed_cells for sentence in cell]
            offsets = list(map(_offsets_when_joined, parsed_cells))
        else:
            sentences, offsets = self._parse_lines(texts, split, pretokenized)
        if conversion != Conversion.NOTHING and (parsed_cells or not self._follows_standard(sentences)):
            keep_words = pretokenized or conversion == Conversion.ARCS
            sentences = [standardize(sentence, keep_words) for sentence in sentences]
        if vectors and (parsed_cells or self.aligning):
            sentences = self.with_vectors(sentences)
        remaining = iter(sentences)
        return [
            Side(text, list(map(_placed, islice(remaining, len(starts)), starts)))
            for text, starts in zip(texts, offsets, strict=True)
        ]

    def _follows_standard(self, sentences: Sequence[Sentence]) -> bool:
        has_chinese = any(sentence.language == "zh" for sentence in sentences)
        return not has_chinese or self.engine("zh").labels.follow_standard

    def _parse_lines(
        self, lines: Sequence[str], split: bool, pretokenized: bool
    ) -> tuple[list[Sentence], list[list[int]]]:
        """Returns the sentences of all lines, and where each line's start. A repeated sentence is parsed once."""
        spans_by_line = [_stripped_span(line) if pretokenized else sentence_spans(line, split) for line in lines]
        texts = [line[start:end] for line, spans in zip(lines, spans_by_line, strict=True) for start, end in spans]
        distinct = list(dict.fromkeys(texts))
        words = [find_spans(_TOKEN, text) for text in distinct] if pretokenized else None
        parsed = dict(zip(distinct, self.sentences(distinct, words), strict=True))
        return [parsed[text] for text in texts], [[start for start, _ in spans] for spans in spans_by_line]

    def with_vectors(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Returns the same words and trees, with this model's alignment vectors."""
        if not sentences:
            return []
        encoder = self.aligning() if self.aligning else EngineVectors(self.engine)
        word_vectors = encoder.vectors(sentences)
        vectors = [word_vectors[start:end] for start, end in pairwise(row_offsets(lengths(sentences)))]
        return [replace(sentence, vectors=rows) for sentence, rows in zip(sentences, vectors, strict=True)]
