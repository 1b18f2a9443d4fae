"""From lines to parsed sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice, pairwise

import regex

from hypotaxis.core.arrays import lengths, row_offsets
from hypotaxis.core.language import Language, detect_language
from hypotaxis.core.segment import Cell, Side, cell_text
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.atoms import Spans, find_spans, spans_of
from hypotaxis.parsing.encoder import Encoder
from hypotaxis.parsing.engine import Engine
from hypotaxis.parsing.sentence_boundaries import sentence_spans

_TOKEN = regex.compile(r"[^\s\x1c-\x1f]+")  # what str.split finds


@dataclass(frozen=True)
class Parser:
    """Engines load when a language first needs them. With `aligning`, that encoder gives the alignment vectors."""

    engine: Callable[[Language], Engine]
    aligning: Callable[[], Encoder] | None = None

    def sentences(self, texts: Sequence[str], words: Sequence[Spans] | None = None) -> list[Sentence]:
        """Each text is exactly one sentence."""
        languages = list(map(detect_language, texts))
        found: dict[int, Sentence] = {}
        for language in set(languages):
            chosen = [index for index, own in enumerate(languages) if own == language]
            parsed = self.engine(language).parse([texts[i] for i in chosen], words and [words[i] for i in chosen])
            found |= dict(zip(chosen, parsed, strict=True))
        return [found[index] for index in range(len(texts))]

    def sides(
        self, cells: Sequence[Cell], *, split: bool = True, pretokenized: bool = False, vectors: bool = False
    ) -> list[Side]:
        """The cells are all raw or all parsed. Parsed ones keep their trees, and gain vectors if those are wanted."""
        texts = list(map(cell_text, cells))
        given = [cell for cell in cells if not isinstance(cell, str)]
        if given:
            sentences = [sentence for cell in given for sentence in cell]
            offsets = [list(accumulate((len(s.text) + 1 for s in cell), initial=0))[:-1] for cell in given]
        else:
            spans = [_token_span(text) if pretokenized else sentence_spans(text, split) for text in texts]
            pieces = [text[start:end] for text, own in zip(texts, spans, strict=True) for start, end in own]
            sentences = self.sentences(
                pieces, [find_spans(_TOKEN, piece) for piece in pieces] if pretokenized else None
            )
            offsets = [[start for start, _ in own] for own in spans]
        if vectors and sentences and (given or self.aligning):
            sentences = self.with_vectors(sentences)
        stream = iter(sentences)
        return [
            Side(
                text, [replace(s, offset=at) if at else s for s, at in zip(islice(stream, len(own)), own, strict=True)]
            )
            for text, own in zip(texts, offsets, strict=True)
        ]

    def with_vectors(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The same words and trees, with this model's alignment vectors."""
        if self.aligning:
            flat, edges = self.aligning().vectors(sentences), row_offsets(lengths(sentences))
            found = [flat[start:end] for start, end in pairwise(edges)]
        else:
            again = self.sentences([sentence.text for sentence in sentences], spans_of(sentences))
            found = [parsed.vectors for parsed in again]  # type: ignore[misc]
        return [replace(sentence, vectors=vectors) for sentence, vectors in zip(sentences, found, strict=True)]


def _token_span(text: str) -> list[tuple[int, int]]:
    return [(len(text) - len(text.lstrip()), len(text.rstrip()))] if text.strip() else []
