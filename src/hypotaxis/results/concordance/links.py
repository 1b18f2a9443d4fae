"""Follows the word links of one segment from a match to the other sides."""

from collections.abc import Collection, Sequence

from msgspec.json import decode

from hypotaxis.core.records import Offsets
from hypotaxis.results.concordance.hits import Counterpart, Hit
from hypotaxis.results.concordance.views import SegmentView

GAP = " … "


def _runs(positions: Sequence[int]) -> list[Offsets]:
    """Joins neighbours: [2, 3, 7] gives [[2, 4], [7, 8]]."""
    runs: list[Offsets] = []
    for position in positions:
        if runs and runs[-1][1] == position:
            runs[-1][1] += 1
        else:
            runs.append([position, position + 1])
    return runs


class LinkedSegment:
    """Sides count from 0, which is the source. Two translations are linked through the source."""

    def __init__(self, segment: SegmentView) -> None:
        self._segment = segment
        self._sides = segment.sides()
        self.names = segment.side_names()
        self._words = [side.words() for side in self._sides]
        self._links: list[list[list[int]]] = [decode(side.links) for side in self._sides]
        self._placed: list[tuple[str, list[Offsets]]] = []  # each side's text, and its words' offsets

    def linked(self, side: int, start: int, end: int) -> dict[int, list[int]]:
        """Returns the positions, on each other side, of the words that are linked to those from `start` to `end`."""
        sources: Collection[int] = range(start, end)
        linked = {}
        if side:
            sources = {source for source, target in self._links[side] if start <= target < end}
            linked[0] = sorted(sources)
        for other in range(1, len(self._sides)):
            if other != side:
                linked[other] = sorted({target for source, target in self._links[other] if source in sources})
        return linked

    def wording(self, side: int, positions: Sequence[int]) -> str:
        """Returns the words, with an ellipsis for each gap between them."""
        words = self._words[side]
        space = "" if self._sides[side].language == "zh" else " "
        return GAP.join([space.join(words[start:end]) for start, end in _runs(positions)])

    def hit(self, side: int, start: int, end: int) -> Hit:
        if not self._placed:
            texts = [decode(view.text) for view in self._sides]
            self._placed = [(text, view.word_offsets(text)) for text, view in zip(texts, self._sides, strict=True)]
        counterparts = [self._counterpart(*linked) for linked in self.linked(side, start, end).items()]
        text, offsets = self._placed[side]
        place = self._segment.segment, self._segment.line, self._segment.id, self._segment.document
        language = self._sides[side].language
        return Hit(*place, self.names[side], text, language, offsets[start][0], offsets[end - 1][1], counterparts)

    def _counterpart(self, side: int, positions: list[int]) -> Counterpart:
        text, offsets = self._placed[side]
        spans = [[offsets[start][0], offsets[end - 1][1]] for start, end in _runs(positions)]
        linked = GAP.join(text[start:end] for start, end in spans)
        return Counterpart(self.names[side], text, self._sides[side].language, spans, linked)
