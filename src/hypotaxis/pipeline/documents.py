"""Makes segments of whole texts that are not aligned: it joins their lines, parses them, and aligns their sentences."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, islice, pairwise

import numpy as np

from hypotaxis.alignment.sentences import align_sentences, shared_cuts
from hypotaxis.core.arrays import Array, chunks, fork
from hypotaxis.core.segment import Cell, Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.layout.wrapped import join_wrapped
from hypotaxis.io.parallel_document import ParallelDocument
from hypotaxis.io.reader import Row
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.workers import Workers

Parse = Callable[[Sequence[Cell]], list[Side]]
_JOINABLE_UNITS = "line", "cue", "paragraph"  # the rows of a table or a translation memory are never wrapped
_PARAGRAPH_OVERHEAD = 8  # characters that a paragraph counts for in a chunk, beyond its text


@dataclass(frozen=True, slots=True)
class _Paragraph:
    cell: Cell
    line_numbers: Sequence[int]  # of the lines that it was joined from
    line_ends: Sequence[int] = ()  # the letters and digits up to the end of each of them but the last

    def line_of(self, text: str, offset: int) -> int:
        """Returns the line of a place in its text. Joining changes only spaces and hyphens, so the letters tell."""
        if not self.line_ends:
            return self.line_numbers[0]
        return self.line_numbers[bisect_right(self.line_ends, _count_letters(text[:offset]))]


@dataclass(frozen=True)
class _ParsedText:
    """One side of a document. Its sentences' offsets count through all of it, and each knows its first line."""

    text: str
    sentences: list[Sentence]
    paragraph_ends: list[int]  # the indices of the sentences that end one

    @classmethod
    def of(cls, paragraphs: Sequence[_Paragraph], parsed: Iterator[Side]) -> "_ParsedText":
        """Takes a side from `parsed` for each paragraph."""
        sides = list(islice(parsed, len(paragraphs)))
        sentences = []
        origin = 0
        for paragraph, side in zip(paragraphs, sides, strict=True):
            for sentence in side.sentences:
                line = paragraph.line_of(side.text, sentence.offset)
                sentences.append(replace(sentence, offset=origin + sentence.offset, line=line))
            origin += len(side.text) + len("\n")
        paragraph_ends = [end - 1 for end in accumulate(len(side.sentences) for side in sides)]
        return cls("\n".join(side.text for side in sides), sentences, paragraph_ends)

    def side(self, start: int, end: int) -> Side:
        """Returns a range of its sentences, with the text between them."""
        sentences = self.sentences[start:end]
        if not sentences:
            return Side("", [])
        origin = sentences[0].offset
        text = self.text[origin : sentences[-1].offset + len(sentences[-1].text)]
        return Side(text, [replace(sentence, offset=sentence.offset - origin) for sentence in sentences])


def segments(
    parts: Sequence[ParallelDocument],
    model: Model,
    parse: Parse,
    workers: Workers,
    join: bool,
    whole: bool,
    advance: Callable[[int], object],
) -> Iterator[tuple[Row, list[Side]]]:
    """Yields each segment's row and its parsed sides. The workers parse and align some documents ahead.

    With `join`, wrapped lines are joined. With `whole`, a text without translations is one segment.
    `advance` is told the number of characters in each chunk that has been parsed.
    """
    to_parse, to_assemble = fork(_read_columns(part, join) for part in parts)

    def parse_paragraphs() -> Iterator[Side]:
        for sides in workers.map(parse, _chunk_cells(to_parse, model.chunk)):
            advance(sum(len(side.text) for side in sides))
            yield from sides

    parsed = parse_paragraphs()
    documents: Iterator[list[_ParsedText]]
    documents = ([_ParsedText.of(column, parsed) for column in columns] for columns in to_assemble)
    to_align: Iterator[list[_ParsedText]] = iter(())
    has_translations = len(parts[0].samples) > 1
    if has_translations:  # without any, the search for a pair to align would hold all documents in memory
        to_align, documents = fork(documents)
    pairs = ((source, target) for source, *targets in to_align for target in targets)
    paths = workers.map(partial(_align, model), pairs)

    for part, texts in zip(parts, documents, strict=True):
        source, *targets = texts
        if whole:
            yield Row(1, [source.text], document=part.document), [Side(source.text, source.sentences)]
        else:
            yield from _cut_into_segments(texts, list(islice(paths, len(targets))), part.document)


def _align(model: Model, pair: tuple[_ParsedText, _ParsedText]) -> Array:
    source, target = pair
    evidence = model.aligner.evidence
    return align_sentences(source.sentences, target.sentences, evidence, source.paragraph_ends, target.paragraph_ends)


def _read_columns(part: ParallelDocument, join: bool) -> list[list[_Paragraph]]:
    """Returns the paragraphs of a document's source, and of each translation."""
    columns = []
    for text in part.inputs:
        rows = list(text.reader.rows)
        unit = text.reader.unit
        for column in range(len(text.names)):
            if join and unit in _JOINABLE_UNITS:
                columns.append(list(_join_rows(rows, column, cues=unit == "cue")))
            else:
                columns.append([_Paragraph(row.cells[column], [row.line]) for row in rows])
    return columns


def _join_rows(rows: Sequence[Row], column: int, cues: bool) -> Iterator[_Paragraph]:
    """Yields the paragraphs of one column. One that is a single line keeps its text untouched."""
    lines = [str(row.cells[column]) for row in rows]
    for text, indices in join_wrapped(lines, cues=cues):
        yield _Paragraph(
            cell=text if len(indices) > 1 else lines[indices[0]],
            line_numbers=[rows[index].line for index in indices],
            line_ends=list(accumulate(_count_letters(lines[index]) for index in indices[:-1])),
        )


def _count_letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _chunk_cells(documents: Iterable[list[list[_Paragraph]]], size: int) -> Iterator[list[Cell]]:
    """Yields the work for the parser. No chunk runs across two columns."""
    for columns in documents:
        for paragraphs in columns:
            cells = [paragraph.cell for paragraph in paragraphs]
            yield from chunks(cells, lambda cell: len(cell) + _PARAGRAPH_OVERHEAD, size)


def _cut_into_segments(
    texts: Sequence[_ParsedText], paths: Sequence[Array], document: str
) -> Iterator[tuple[Row, list[Side]]]:
    """Ends a segment wherever every translation's path has a cut, or with no translation after every sentence.

    A segment's line is the one on which its source starts. One with no source has the line of the segment before.
    """
    cuts = shared_cuts(paths) if paths else np.arange(len(texts[0].sentences) + 1)[:, None]  # [cuts, texts]
    line = 1
    for starts, ends in pairwise(cuts.tolist()):
        sides = [text.side(start, end) for text, start, end in zip(texts, starts, ends, strict=True)]
        if sides[0].sentences:
            line = sides[0].sentences[0].line
        yield Row(line, [side.text for side in sides], document=document), sides
