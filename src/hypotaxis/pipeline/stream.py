"""Text goes through the workers a chunk at a time, so memory does not grow with it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from hypotaxis.core.arrays import chunks, fork
from hypotaxis.core.segment import Cell, Side, cell_text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.reader import Row
from hypotaxis.parsing.domain import Domain, with_vocabulary
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.parsing.parser import Conversion, Parser
from hypotaxis.pipeline.documents import segments
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.workers import IN_PROCESS, Workers

T = TypeVar("T")
R = TypeVar("R")
Progress = Callable[[int, int], object]  # called with the number of segments done, and their total
Segment = tuple[Row, Sequence[Cell | Side]]  # a row, with its source and translations either raw or parsed

_LINE_OVERHEAD = 8  # characters that are added to each line's length, so that empty lines fill a chunk too


def _report_offset(progress: Progress, offset: int, total: int, done: int, _: int) -> None:
    progress(offset + done, total)


def share_progress(inputs: Sequence[ParallelText], progress: Progress | None) -> Iterator[Progress | None]:
    """Yields a callback for each input, which reports the progress through them all."""
    total = sum(texts.count for texts in inputs)
    offset = 0
    for texts in inputs:
        yield partial(_report_offset, progress, offset, total) if progress else None
        offset += texts.count


@dataclass(frozen=True)
class SideParser:
    """Parses cells into sides with one call's settings. It travels to the workers, where its parser is made anew."""

    model: Model
    glossary: Glossary | None = None
    lines: bool = False  # each cell is exactly one sentence
    pretokenized: bool = False
    vectors: bool = True  # links and the recogniser need them
    domain: Domain | None = None
    conversion: Conversion = Conversion.WORDS_AND_ARCS

    def __reduce__(self) -> tuple[object, ...]:
        return SideParser, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def parser(self) -> Parser:
        """The model's parser, which knows the glossary's terms and the domain's words too."""
        terms = self.glossary.terms if self.glossary else []
        return with_vocabulary(self.model.parser, terms, self.domain)

    @property
    def splits_sentences(self) -> bool:
        return not (self.lines or self.pretokenized)

    def __call__(self, cells: Sequence[Cell | Side]) -> list[Side]:
        if cells and isinstance(cells[0], Side):  # a document's segments were parsed before they were aligned
            return list(cast(Sequence[Side], cells))
        raw_cells = cast(Sequence[Cell], cells)
        return self.parser.sides(
            raw_cells,
            split=not self.lines,
            pretokenized=self.pretokenized,
            vectors=self.vectors,
            conversion=self.conversion,
        )


def parse_texts(
    texts: Iterable[Iterable[str]],
    count: int,
    parse: SideParser,
    workers: Workers,
    progress: Progress | None,
    extract: Callable[[Side], R],
) -> Iterator[Iterator[R]]:
    """Yields, for each of `count` texts, what `extract` takes from each of its parsed lines.

    Every text must have a line. Short texts share a chunk, and a long one is spread over several.
    """

    def parse_chunk(chunk: list[tuple[int, str]]) -> list[tuple[int, R]]:
        sides = parse([line for _, line in chunk])
        return [(text_index, extract(side)) for (text_index, _), side in zip(chunk, sides, strict=True)]

    def parse_lines() -> Iterator[tuple[int, R]]:
        indexed_lines = ((text_index, line) for text_index, lines in enumerate(texts) for line in lines)
        line_chunks = chunks(indexed_lines, lambda indexed: len(indexed[1]) + _LINE_OVERHEAD, parse.model.chunk)
        for parsed_chunk in workers.map(parse_chunk, line_chunks):
            if progress:
                texts_done, _ = parsed_chunk[0]
                progress(texts_done, count)
            yield from parsed_chunk

    for _, text_lines in groupby(parse_lines(), itemgetter(0)):
        yield map(itemgetter(1), text_lines)


class Task(NamedTuple):
    """A chunk of segments for one worker."""

    done: int  # the number of segments before it
    rows: list[Row]  # without their cells
    columns: Sequence[Sequence[Cell | Side]]  # the source's, and each translation's


def _parse_and_apply(parse: SideParser, work: Callable[..., R], task: Task) -> R:
    return work(task.rows, *map(parse, task.columns))


def _characters(row: Row) -> int:
    return sum(len(cell_text(cell)) for cell in row.cells)


def _segment_size(segment: Segment) -> int:
    """Returns what a segment counts for in a chunk: the mean length of its sides, and the overhead."""
    row, _ = segment
    return _characters(row) // len(row.cells) + _LINE_OVERHEAD


@dataclass(frozen=True)
class Stream:
    """Cuts parallel text into tasks, runs them on the workers and reports the progress."""

    texts: ParallelText
    side_parser: SideParser
    workers: Workers = IN_PROCESS
    progress: Progress | None = None
    whole_files: bool = False  # each file is one segment

    @property
    def paths(self) -> list[Path]:
        """The input files, which no output may replace."""
        glossary = self.side_parser.glossary
        glossary_paths = glossary.paths if glossary else ()
        return [*self.texts.paths, *glossary_paths]

    @property
    def rows_are_segments(self) -> bool:
        """Whether the segments are known before parsing."""
        return not (self.texts.documents or self.whole_files)

    def signature(self, **settings: str) -> str:
        """Returns the model's signature, with how the text was read and then the caller's settings."""
        parse = self.side_parser
        parsing = {"trees": self.texts.trees, "split": "sentences"}
        if parse.pretokenized:
            parsing["split"] = "pretokenized"
        elif parse.lines:
            parsing["split"] = "lines"
        if self.whole_files:
            parsing["segments"] = "texts"
        elif self.texts.documents:
            parsing["segments"] = "aligned"
        if parse.glossary:
            parsing["glossary"] = parse.glossary.digest
        if parse.domain:
            parsing["adapted"] = parse.domain.digest
        return parse.model.signature(**parsing, **settings)

    def tasks(self) -> Iterator[Task]:
        """Yields the tasks, which depend on the text alone and not on the workers."""
        if self.side_parser.pretokenized:
            self.texts.check_tokenized()
        done = 0
        for chunk in chunks(self._segments(), _segment_size, self.side_parser.model.chunk):
            rows = [row._replace(cells=[]) for row, _ in chunk]
            columns = list(zip(*(cells for _, cells in chunk), strict=True))
            yield Task(done, rows, columns)
            done += len(chunk)

    def run(self, work: Callable[[T], R], tasks: Iterable[tuple[int, T]]) -> Iterator[R]:
        """Yields `work(task)` for each task, which comes with the number of segments before it."""
        for_workers, for_progress = fork(tasks)
        results = self.workers.map(work, (task for _, task in for_workers))
        for result, (done, _) in zip(results, for_progress, strict=True):
            if self.rows_are_segments:
                self._report(done)
            yield result
        self._report(self.texts.count)

    def map(self, work: Callable[..., Iterable[R]]) -> Iterator[R]:
        """Parses each task and yields all that `work(rows, sources, *translations)` makes of its sides."""
        tasks = ((task.done, task) for task in self.tasks())
        return chain.from_iterable(self.run(partial(_parse_and_apply, self.side_parser, work), tasks))

    def _report(self, done: float) -> None:
        if self.progress:
            self.progress(int(done), self.texts.count)

    def _segments(self) -> Iterator[Segment]:
        if self.rows_are_segments:
            return ((row, row.cells) for row in self.texts)
        return self._document_segments()

    def _document_segments(self) -> Iterator[Segment]:
        """Progress is the share of the work, in which each character counts twice: for parsing, and for the rest."""
        input_size = sum(document.size for part in self.texts.parts for document in part.inputs)
        total_work = 2 * input_size + 1
        work_done = 0

        def advance(characters: int) -> None:
            nonlocal work_done
            self._report(min(work_done / total_work, 1) * self.texts.count)
            work_done += characters

        parse = self.side_parser
        for row, sides in segments(
            self.texts.parts, parse.model, parse, self.workers, parse.splits_sentences, self.whole_files, advance
        ):
            advance(_characters(row))
            yield row, sides
