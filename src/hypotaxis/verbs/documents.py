"""Segments from whole texts that are not aligned."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from hypotaxis.alignment.sentences import align_sentences, shared_cuts
from hypotaxis.formats.parallel import Part
from hypotaxis.formats.reader import Row
from hypotaxis.formats.wrapped import paragraphs, unwrapped, without_page_breaks
from hypotaxis.loading import Loaded
from hypotaxis.text.arrays import chunks
from hypotaxis.text.segment import Cell, Side
from hypotaxis.text.sentence import Sentence

Parse = Callable[[Sequence[Cell]], list[Side]]


@dataclass(frozen=True)
class _Document:
    """The sentences' offsets count through the whole text, and each has the line on which it starts."""

    text: str
    sentences: list[Sentence]

    @classmethod
    def of(cls, rows: Sequence[Row], column: int, joining: str | None, parse: Parse, chunk: int) -> "_Document":
        if joining and isinstance(rows[0].cells[column], str):
            rows = [rows[at] for at in without_page_breaks([str(row.cells[column]) for row in rows])]
        cells = [row.cells[column] for row in rows]
        lines = [cell for cell in cells if isinstance(cell, str)]
        groups = (
            list(paragraphs(lines, joining == "cue"))
            if joining and lines
            else [range(at, at + 1) for at in range(len(cells))]
        )
        joined = [unwrapped(lines[own.start : own.stop]) if len(own) > 1 else cells[own.start] for own in groups]
        sides = [side for part in chunks(joined, lambda cell: len(cell) + 8, chunk) for side in parse(part)]
        sentences, origin = [], 0
        for group, side in zip(groups, sides, strict=True):
            # Joining changes only spaces and hyphens, so the letters before a sentence tell its line.
            ends = list(accumulate(sum(map(str.isalnum, line)) for line in lines[group.start : group.stop - 1]))
            for own in side.sentences:
                at = group.start + (bisect_right(ends, sum(map(str.isalnum, side.text[: own.offset]))) if ends else 0)
                sentences.append(replace(own, offset=own.offset + origin, line=rows[at].line))
            origin += len(side.text) + 1
        return cls("\n".join(side.text for side in sides), sentences)

    def side(self, start: int, end: int) -> Side:
        if not (chosen := self.sentences[start:end]):
            return Side("", [])
        low, high = chosen[0].offset, chosen[-1].offset + len(chosen[-1].text)
        return Side(self.text[low:high], [replace(own, offset=own.offset - low) for own in chosen])


def _documents(part: Part, model: Loaded, parse: Parse, join: bool) -> list[_Document]:
    texts = []
    for own in part.inputs:
        rows, unit = list(own.reader.rows), own.reader.unit
        joining = unit if join and unit in ("line", "cue", "paragraph") else None
        texts += [_Document.of(rows, at, joining, parse, model.chunk) for at in range(len(own.names))]
    return texts


def whole(part: Part, model: Loaded, parse: Parse, join: bool) -> Iterator[tuple[Row, list[Side]]]:
    """A text that has no translation, as one segment."""
    (text,) = _documents(part, model, parse, join)
    yield Row(1, [text.text], "", part.document), [Side(text.text, text.sentences)]


def aligned(part: Part, model: Loaded, parse: Parse, join: bool) -> Iterator[tuple[Row, list[Side]]]:
    """A segment ends wherever every translation has a cut. Its line is the one on which its source starts."""
    source, *translations = texts = _documents(part, model, parse, join)
    paths = [align_sentences(source.sentences, own.sentences, model.aligner.evidence) for own in translations]
    cuts, line = shared_cuts(paths) if paths else np.arange(len(source.sentences) + 1)[:, None], 1
    for starts, ends in pairwise(cuts.tolist()):
        sides = list(map(_Document.side, texts, starts, ends))
        line = sides[0].sentences[0].line if sides[0].sentences else line
        yield Row(line, [side.text for side in sides], "", part.document), sides
