"""Puts the drafts of a segment's parts together, and tells where in the whole each place of the source is."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hypotaxis.tasks.translation.chunking import stripped_span
from hypotaxis.tasks.translation.projection import Projection, Span
from hypotaxis.tasks.translation.shown_source import ShownSource


class _Section(NamedTuple):
    """A part of the source, or the white space between two, with its counterpart."""

    source: Span
    draft: Span
    projection: Projection | None  # it has none if it is copied, or if no code or style starts within it


class Correspondence:
    """It answers as a `Projection` does. `text` is the whole draft."""

    def __init__(self, source: ShownSource, drafts: Sequence[str], projections: Sequence[Projection | None]) -> None:
        self._source_text = source.text
        self._sections: list[_Section] = []
        texts = []
        position = 0
        for (start, end), draft, projection in zip(source.parts, drafts, projections, strict=True):
            texts += [source.text[position:start], draft]
            self._add((position, start), texts[-2], None)
            self._add((start, end), draft, projection)
            position = end
        texts.append(source.text[position:])
        self._add((position, len(source.text)), texts[-1], None)
        self.text = "".join(texts)
        self._starts = [section.source[0] for section in self._sections]

    def _add(self, source: Span, draft: str, projection: Projection | None) -> None:
        draft_start = self._sections[-1].draft[1] if self._sections else 0
        self._sections.append(_Section(source, (draft_start, draft_start + len(draft)), projection))

    def point(self, offset: int, trailing: bool) -> int:
        (start, _), (draft_start, _), projection = self._sections[bisect_right(self._starts, offset) - 1]
        if projection and offset > start:
            return draft_start + projection.point(offset - start, trailing)
        return draft_start + offset - start

    def stretch(self, start: int, end: int) -> Span | None:
        spans = list(self._spans(start, end, in_pieces=False))
        return (spans[0][0], spans[-1][1]) if spans else None

    def pieces(self, start: int, end: int) -> list[Span]:
        return list(self._spans(start, end, in_pieces=True))

    def _spans(self, start: int, end: int, in_pieces: bool) -> Iterator[Span]:
        """Yields those that are not empty, section by section."""
        for section in self._sections[bisect_right(self._starts, start) - 1 : bisect_right(self._starts, end)]:
            (source_start, source_end), (draft_start, draft_end), projection = section
            low = max(start, source_start)
            high = min(end, source_end)
            if projection:
                low, high = stripped_span(self._source_text[low:high], low)
            if low >= high:
                continue
            span = low - source_start, high - source_start
            if (low, high) == section.source:
                spans = [(0, draft_end - draft_start)]
            elif projection is None:
                spans = [span]
            else:
                spans = projection.pieces(*span) if in_pieces else [projection.stretch(*span)]
            yield from ((draft_start + first, draft_start + last) for first, last in spans if first < last)
