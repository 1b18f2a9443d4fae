"""The checks that need more than one segment's text: the file's inline tags, and all earlier segments.

They read raw text in the main process, so a job brings their findings with it, and any worker can analyse it.
"""

from collections.abc import Iterator, Sequence
from itertools import repeat

from hypotaxis.core.segment import Cell, Side, cell_text
from hypotaxis.io.inline import Code, Role, TaggedText
from hypotaxis.metrics.faults.claims import ClaimSet, claim_findings
from hypotaxis.metrics.faults.flags import CLAIMS, INCONSISTENT
from hypotaxis.metrics.faults.pair import Surroundings
from hypotaxis.metrics.faults.repeats import RepeatedSources
from hypotaxis.pipeline.stream import Stream, Task


def text_of(cell: Cell | Side) -> str:
    return cell.text if isinstance(cell, Side) else cell_text(cell)


def _hidden_tags(cell: TaggedText | None, text: str) -> list[str]:
    """A code that the text shows, such as a placeholder, is checked there."""
    codes = [token for token in cell.tokens if isinstance(token, Code)] if cell else []
    return [code.markup for code in codes if code.role is not Role.WRAP and not (code.text and code.text in text)]


class FileChecks:
    """Reads the tasks of one stream in order. With `tags_only`, no segment is compared with earlier ones."""

    def __init__(self, stream: Stream, tags_only: bool = False) -> None:
        self._tags_only = tags_only
        column_count = len(stream.texts.names)
        self._tagged_rows: Iterator[Sequence[TaggedText | None]] = repeat([None] * column_count)
        if stream.rows_are_segments:
            self._tagged_rows = stream.texts.tagged_cells()
        self._claim_sets = [ClaimSet() for _ in range(column_count)]
        self._repeated_sources = RepeatedSources()

    def read(self, task: Task) -> list[list[Surroundings]]:
        """Returns, for each translation, the surroundings of each segment."""
        if len(task.columns) == 1:
            return []
        rows = enumerate(zip(*task.columns, strict=True), task.done + 1)
        by_segment = [list(self._check(segment, list(map(text_of, cells)))) for segment, cells in rows]
        return list(map(list, zip(*by_segment, strict=True)))

    def _check(self, segment: int, texts: Sequence[str]) -> Iterator[Surroundings]:
        source, *translations = texts
        source_tags, *target_tags = map(_hidden_tags, next(self._tagged_rows), texts)
        if self._tags_only:
            yield from (Surroundings(source_tags, tags) for tags in target_tags)
            return
        source_faults, *target_faults = map(ClaimSet.read, self._claim_sets, texts)
        repeats = self._repeated_sources.read(segment, source, translations)
        for tags, claim_faults, inconsistencies in zip(target_tags, target_faults, repeats, strict=True):
            findings = [(CLAIMS.name, finding) for finding in claim_findings(source_faults, claim_faults)]
            findings += [(INCONSISTENT.name, finding) for finding in inconsistencies]
            yield Surroundings(source_tags, tags, findings)
