"""Segments from whole texts that are not aligned."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice, pairwise

import numpy as np

from hypotaxis.alignment.sentences import align_sentences, shared_cuts
from hypotaxis.core.arrays import Array, chunks, fork
from hypotaxis.core.segment import Cell, Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.layout.wrapped import paragraphs, unwrapped, without_page_breaks
from hypotaxis.io.parallel import ParallelDocument
from hypotaxis.io.reader import Row
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.workers import Workers

Parse = Callable[[Sequence[Cell]], list[Side]]


@dataclass(frozen=True)
class _Paragraphs:
    """One column of a file. Each of `groups` is the rows that make one of `joined`."""

    rows: Sequence[Row]
    lines: list[str]
    groups: list[range]
    joined: list[Cell]

    @classmethod
    def of(cls, rows: Sequence[Row], column: int, joining: str | None) -> "_Paragraphs":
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
        return cls(rows, lines, groups, joined)


@dataclass(frozen=True)
class _Document:
    """The sentences' offsets count through the whole text, and each has the line on which it starts."""

    text: str
    sentences: list[Sentence]

    @classmethod
    def of(cls, given: _Paragraphs, parsed: Iterator[Side]) -> "_Document":
        rows, lines, groups, sides = given.rows, given.lines, given.groups, list(islice(parsed, len(given.groups)))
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


def _columns(part: ParallelDocument, join: bool) -> list[_Paragraphs]:
    found = []
    for own in part.inputs:
        rows, unit = list(own.reader.rows), own.reader.unit
        joining = unit if join and unit in ("line", "cue", "paragraph") else None
        found += [_Paragraphs.of(rows, at, joining) for at in range(len(own.names))]
    return found


def _aligned(texts: Sequence[_Document], paths: Sequence[Array], document: str) -> Iterator[tuple[Row, list[Side]]]:
    """A segment ends wherever every translation has a cut. Its line is the one on which its source starts."""
    cuts, line = shared_cuts(paths) if paths else np.arange(len(texts[0].sentences) + 1)[:, None], 1
    for starts, ends in pairwise(cuts.tolist()):
        sides = list(map(_Document.side, texts, starts, ends))
        line = sides[0].sentences[0].line if sides[0].sentences else line
        yield Row(line, [side.text for side in sides], "", document), sides


def segments(
    parts: Sequence[ParallelDocument],
    model: Model,
    parse: Parse,
    workers: Workers,
    join: bool,
    whole: bool,
    advance: Callable[[int], object],
) -> Iterator[tuple[Row, list[Side]]]:
    """The workers parse and align some documents ahead. With `whole`, a text without translations is one segment."""

    def parsed(pieces: Iterable[list[Cell]]) -> Iterator[Side]:
        for sides in workers.map(parse, pieces):
            advance(sum(len(side.text) for side in sides))
            yield from sides

    ahead, behind = fork(_columns(part, join) for part in parts)
    sides = parsed(
        piece
        for own in ahead
        for column in own
        for piece in chunks(column.joined, lambda cell: len(cell) + 8, model.chunk)
    )
    documents = ([_Document.of(column, sides) for column in own] for own in behind)
    translated = sum(len(own.names) for own in parts[0].inputs) > 1
    sent, waiting = fork(documents) if translated else (iter(()), documents)
    pairs = ((source.sentences, own.sentences) for source, *translations in sent for own in translations)
    paths = workers.map(lambda pair: align_sentences(pair[0], pair[1], model.aligner.evidence), pairs)
    for part, texts in zip(parts, waiting, strict=True):
        if whole:
            yield Row(1, [texts[0].text], "", part.document), [Side(texts[0].text, texts[0].sentences)]
        else:
            yield from _aligned(texts, list(islice(paths, len(texts) - 1)), part.document)
