"""From lines to parsed sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice, pairwise

import regex

from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.language import Language, detect_language
from hypotaxis.core.segment import Cell, Side, cell_text
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.atoms import Spans, find_spans, spans_of
from hypotaxis.parsing.encoder import Encoder
from hypotaxis.parsing.engine import Engine
from hypotaxis.parsing.sentence_boundaries import sentence_spans

_TOKEN = regex.compile(r"[^\s\x1c-\x1f]+")  # what str.split finds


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
    aligning: Callable[[], Encoder] | None = None

    def sentences(self, texts: Sequence[str], words: Sequence[Spans] | None = None) -> list[Sentence]:
        """Parses each text as exactly one sentence, over the given words if there are any."""
        languages = list(map(detect_language, texts))
        parsed: dict[int, Sentence] = {}
        for language in set(languages):
            indices = [index for index, text_language in enumerate(languages) if text_language == language]
            given_words = [words[index] for index in indices] if words else None
            sentences = self.engine(language).parse([texts[index] for index in indices], given_words)
            parsed.update(zip(indices, sentences, strict=True))
        return [parsed[index] for index in range(len(texts))]

    def sides(
        self, cells: Sequence[Cell], *, split: bool = True, pretokenized: bool = False, vectors: bool = False
    ) -> list[Side]:
        """Parses cells that are all raw or all parsed. Parsed ones keep their trees, and gain vectors if asked."""
        texts = list(map(cell_text, cells))
        parsed_cells = [cell for cell in cells if not isinstance(cell, str)]
        if parsed_cells:
            sentences = [sentence for cell in parsed_cells for sentence in cell]
            offsets = list(map(_offsets_when_joined, parsed_cells))
        else:
            sentences, offsets = self._parse_lines(texts, split, pretokenized)
        if vectors and sentences and (parsed_cells or self.aligning):
            sentences = self.with_vectors(sentences)
        remaining = iter(sentences)
        return [
            Side(text, list(map(_placed, islice(remaining, len(starts)), starts)))
            for text, starts in zip(texts, offsets, strict=True)
        ]

    def _parse_lines(
        self, lines: Sequence[str], split: bool, pretokenized: bool
    ) -> tuple[list[Sentence], list[list[int]]]:
        """Returns the sentences of all lines, and for each line where its sentences start."""
        spans_by_line = [_stripped_span(line) if pretokenized else sentence_spans(line, split) for line in lines]
        texts = [line[start:end] for line, spans in zip(lines, spans_by_line, strict=True) for start, end in spans]
        words = [find_spans(_TOKEN, text) for text in texts] if pretokenized else None
        return self.sentences(texts, words), [[start for start, _ in spans] for spans in spans_by_line]

    def with_vectors(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Returns the same words and trees, with this model's alignment vectors."""
        vectors: list[Array | None]
        if self.aligning:
            word_vectors = self.aligning().vectors(sentences)
            vectors = [word_vectors[start:end] for start, end in pairwise(row_offsets(lengths(sentences)))]
        else:
            reparsed = self.sentences([sentence.text for sentence in sentences], spans_of(sentences))
            vectors = [sentence.vectors for sentence in reparsed]
        return [replace(sentence, vectors=rows) for sentence, rows in zip(sentences, vectors, strict=True)]
