"""Text goes through the workers a chunk at a time, so memory does not grow with it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from itertools import accumulate, chain, groupby
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hypotaxis.core.arrays import chunks, fork
from hypotaxis.core.segment import Cell, Side, cell_text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.reader import Row
from hypotaxis.parsing.domain import Domain, with_vocabulary
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.parsing.parser import Parser
from hypotaxis.pipeline.documents import segments
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.workers import IN_PROCESS, Workers

T = TypeVar("T")
R = TypeVar("R")
Progress = Callable[[int, int], object]  # segments done, and in all


def share_progress(inputs: Sequence[ParallelText], progress: Progress | None) -> Iterator[Progress | None]:
    """For each input, its part of the progress over them all."""
    *starts, total = accumulate((own.count for own in inputs), initial=0)
    return (progress and (lambda done, _, start=start: progress(start + done, total)) for start in starts)


@dataclass(frozen=True)
class SideParser:
    """How text is parsed. It travels to the workers, where its parser is made anew."""

    model: Model
    glossary: Glossary | None = None
    lines: bool = False
    pretokenized: bool = False
    vectors: bool = True
    domain: Domain | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return SideParser, tuple(getattr(self, own.name) for own in fields(self))

    @cached_property
    def parser(self) -> Parser:
        return with_vocabulary(self.model.parser, self.glossary.terms if self.glossary else [], self.domain)

    def __call__(self, cells: Sequence[Cell | Side]) -> list[Side]:
        """The sides of a document's segments have been parsed already."""
        if cells and isinstance(cells[0], Side):
            return list(cells)  # type: ignore[arg-type]
        return self.parser.sides(cells, split=not self.lines, pretokenized=self.pretokenized, vectors=self.vectors)  # type: ignore[arg-type]


def parse_texts(
    texts: Iterable[Iterable[str]],
    count: int,
    reading: SideParser,
    workers: Workers,
    progress: Progress | None,
    kept: Callable[[Side], R],
) -> Iterator[Iterator[R]]:
    """What is kept of each line of each text. Each text has a line, and short texts share a chunk."""

    def work(part: list[tuple[int, str]]) -> list[tuple[int, R]]:
        return [(at, kept(side)) for (at, _), side in zip(part, reading([line for _, line in part]), strict=True)]

    def parts() -> Iterator[tuple[int, R]]:
        every = ((at, line) for at, lines in enumerate(texts) for line in lines)
        for part in workers.map(work, chunks(every, lambda own: len(own[1]) + 8, reading.model.chunk)):
            if progress:
                progress(part[0][0], count)
            yield from part

    return ((side for _, side in own) for _, own in groupby(parts(), lambda part: part[0]))


class Task(NamedTuple):
    done: int  # segments before it
    rows: list[Row]  # without their cells
    columns: Sequence[Sequence[Cell | Side]]  # the source's, and each translation's


def _parsed(reading: SideParser, work: Callable[..., R], task: Task) -> R:
    return work(task.rows, *map(reading, task.columns))


@dataclass(frozen=True)
class Stream:
    texts: ParallelText
    reading: SideParser
    workers: Workers = IN_PROCESS
    progress: Progress | None = None
    whole: bool = False  # each file is one segment

    @property
    def paths(self) -> list[Path]:
        """Of the inputs, which no output may replace."""
        return [*self.texts.paths, *(self.reading.glossary.paths if self.reading.glossary else ())]

    @property
    def counted(self) -> bool:
        """Whether the segments are known before parsing."""
        return not (self.texts.documents or self.whole)

    def signature(self, **settings: str) -> str:
        own = self.reading
        split = "pretokenized" if own.pretokenized else "lines" if own.lines else "sentences"
        aligning = {"segments": "texts"} if self.whole else {"segments": "aligned"} if self.texts.documents else {}
        lists = {key: given.digest for key, given in (("glossary", own.glossary), ("adapted", own.domain)) if given}
        return own.model.signature(trees=self.texts.trees, split=split, **aligning, **lists, **settings)

    def _report(self, done: float) -> None:
        if self.progress:
            self.progress(int(done), self.texts.count)

    def tasks(self) -> Iterator[Task]:
        """They depend on the text alone, not on the workers."""
        if self.reading.pretokenized:
            self.texts.check_tokenized()
        found: Iterable[tuple[Row, Sequence[Cell | Side]]] = ((row, row.cells) for row in self.texts)
        found, done = found if self.counted else self._documents(), 0
        for chunk in chunks(found, lambda own: _size(own[0]) // len(own[0].cells) + 8, self.reading.model.chunk):
            rows, cells = zip(*chunk, strict=True)
            yield Task(done, [row._replace(cells=[]) for row in rows], list(zip(*cells, strict=True)))
            done += len(chunk)

    def _documents(self) -> Iterator[tuple[Row, list[Side]]]:
        """Progress is the share of the work: parsing, and then the rest."""
        done, total = 0, 2 * sum(own.size for part in self.texts.parts for own in part.inputs) + 1

        def advance(characters: int) -> None:
            nonlocal done
            self._report(min(done / total, 1) * self.texts.count)
            done += characters

        reading, join = self.reading, not (self.reading.lines or self.reading.pretokenized)
        for row, sides in segments(self.texts.parts, reading.model, reading, self.workers, join, self.whole, advance):
            advance(_size(row))
            yield row, sides

    def run(self, work: Callable[[T], R], tasks: Iterable[tuple[int, T]]) -> Iterator[R]:
        """Each task comes with the number of segments before it."""
        sent, followed = fork(tasks)
        for result, (done, _) in zip(self.workers.map(work, (task for _, task in sent)), followed, strict=True):
            if self.counted:
                self._report(done)
            yield result
        self._report(self.texts.count)

    def map(self, work: Callable[..., Iterable[R]]) -> Iterator[R]:
        """`work` takes some rows, their sources' sides and each translation's, and gives a list."""
        own = partial(_parsed, self.reading, work)
        return chain.from_iterable(self.run(own, ((task.done, task) for task in self.tasks())))


def _size(row: Row) -> int:
    return sum(len(cell_text(cell)) for cell in row.cells)
