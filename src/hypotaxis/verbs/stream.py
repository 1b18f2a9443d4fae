"""Text goes through the parser a chunk at a time, so memory does not grow with it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from pathlib import Path

from hypotaxis.formats.parallel import Parallel
from hypotaxis.formats.reader import Row
from hypotaxis.loading import Loaded
from hypotaxis.parsing.domain import Domain, with_words
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.parsing.parser import Parser
from hypotaxis.text.arrays import chunks
from hypotaxis.text.segment import Cell, Side, cell_text
from hypotaxis.verbs.documents import aligned, whole

Progress = Callable[[int, int], object]  # segments done, and in all
Chunk = tuple[list[Row], list[list[Side]]]  # the rows, and a list of sides for the source and for each translation


def over_all(inputs: Sequence[Parallel], progress: Progress | None) -> Iterator[Progress | None]:
    """For each input, its part of the progress over them all."""
    *starts, total = accumulate((own.count for own in inputs), initial=0)
    return (progress and (lambda done, _, start=start: progress(start + done, total)) for start in starts)


def parse_texts(
    texts: Iterable[Iterable[str]], count: int, parser: Parser, chunk: int, progress: Progress | None
) -> Iterator[Iterator[Side]]:
    """The sides of each text's lines, with vectors. Each text has a line, and short texts share a chunk."""

    def parts() -> Iterator[tuple[int, Side]]:
        every = ((at, line) for at, lines in enumerate(texts) for line in lines)
        for part in chunks(every, lambda own: len(own[1]) + 8, chunk):
            places, lines = zip(*part, strict=True)
            if progress:
                progress(places[0], count)
            yield from zip(places, parser.sides(lines, vectors=True), strict=True)

    return ((side for _, side in own) for _, own in groupby(parts(), lambda part: part[0]))


@dataclass(frozen=True)
class Stream:
    texts: Parallel
    model: Loaded
    progress: Progress | None = None
    lines: bool = False
    pretokenized: bool = False
    vectors: bool = True
    glossary: Glossary | None = None
    domain: Domain | None = None
    whole: bool = False  # each file is one segment

    @cached_property
    def parser(self) -> Parser:
        return with_words(self.model.parser, self.glossary.terms if self.glossary else [], self.domain)

    @property
    def paths(self) -> list[Path]:
        """Of the inputs, which no output may replace."""
        return [*self.texts.paths, *(self.glossary.paths if self.glossary else ())]

    def signature(self, **settings: str) -> str:
        split = "pretokenized" if self.pretokenized else "lines" if self.lines else "sentences"
        aligning = {"segments": "texts"} if self.whole else {"segments": "aligned"} if self.texts.documents else {}
        lists = {key: own.digest for key, own in (("glossary", self.glossary), ("adapted", self.domain)) if own}
        return self.model.signature(trees=self.texts.trees, split=split, **aligning, **lists, **settings)

    def _parse(self, cells: Sequence[Cell]) -> list[Side]:
        return self.parser.sides(cells, split=not self.lines, pretokenized=self.pretokenized, vectors=self.vectors)

    def _report(self, done: float) -> None:
        if self.progress:
            self.progress(int(done), self.texts.count)

    def _size(self, row: Row) -> int:
        return sum(len(cell_text(cell)) + 8 for cell in row.cells) // len(row.cells)

    def __iter__(self) -> Iterator[Chunk]:
        if self.pretokenized:
            self.texts.check_tokenized()
        yield from self._documents() if self.texts.documents or self.whole else self._segments()
        self._report(self.texts.count)

    def _segments(self) -> Iterator[Chunk]:
        done = 0
        for rows in chunks(self.texts, self._size, self.model.chunk):
            self._report(done)
            yield rows, list(map(self._parse, zip(*(row.cells for row in rows), strict=True)))
            done += len(rows)

    def _documents(self) -> Iterator[Chunk]:
        """The segments are not known beforehand, so progress is the share of the work: parsing, and then the rest."""
        done, total = 0.0, 2 * sum(own.size for part in self.texts.parts for own in part.inputs) + 1

        def advance(cells: Sequence[Cell]) -> None:
            nonlocal done
            self._report(min(done / total, 1) * self.texts.count)
            done += sum(len(cell_text(cell)) for cell in cells)

        def parse(cells: Sequence[Cell]) -> list[Side]:
            advance(cells)
            return self._parse(cells)

        join, cut = not (self.lines or self.pretokenized), whole if self.whole else aligned
        segments = (segment for part in self.texts.parts for segment in cut(part, self.model, parse, join))
        for chunk in chunks(segments, lambda segment: self._size(segment[0]), self.model.chunk):
            advance([cell for row, _ in chunk for cell in row.cells])
            yield [row for row, _ in chunk], [list(own) for own in zip(*(sides for _, sides in chunk), strict=True)]
