"""Carries points and stretches of a source over to its draft, through the links between their words."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from hypotaxis.core.arrays import Array
from hypotaxis.core.segment import Side
from hypotaxis.pipeline.loading import Model

Span = tuple[int, int]

_NEARBY_LINKS = 8  # on each side of a point, that have a say in where it goes
_PUNCTUATION_WEIGHT = 0.1  # of a mark that stands beside a point in both texts; the nearest link weighs 1
_LITERAL = regex.compile(r"[\p{Latin}\p{Greek}\p{N}]+")  # what a translation may repeat letter for letter


class _Words(NamedTuple):
    starts: Array
    ends: Array
    is_punctuation: Array

    @classmethod
    def of(cls, side: Side) -> "_Words":
        return cls(*side.spans, np.array([not any(map(str.isalnum, word)) for word in side.words], bool))


def _literal_starts(text: str) -> dict[str, list[int]]:
    starts = defaultdict(list)
    for match in _LITERAL.finditer(text):
        starts[match[0]].append(match.start())
    return starts


def _copied_offsets(source: str, draft: str) -> dict[int, int]:
    """Maps the characters of the names and numbers that both texts have equally often, from source to draft."""
    draft_starts = _literal_starts(draft)
    offsets = {}
    for literal, source_starts in _literal_starts(source).items():
        if len(draft_starts.get(literal, ())) == len(source_starts):
            for source_start, draft_start in zip(source_starts, draft_starts[literal], strict=True):
                offsets.update({source_start + step: draft_start + step for step in range(len(literal))})
    return offsets


def _best_range(gains: Array) -> Span:
    """Returns the range with the greatest sum, without zeros at its ends. Some gain must be positive."""
    sums = np.concatenate([[0], gains.cumsum()])
    end = int((sums - np.minimum.accumulate(sums)).argmax())
    start = end - int(sums[end::-1].argmin())
    return start, end


class Projection:
    """Tells where in a draft the places of its source are. All offsets count characters.

    For 关闭阀门 and `Close the valve`, `stretch(2, 4)` is the span of `valve`, and `point(2)` is just before it.
    """

    def __init__(self, source: Side, draft: Side, links: Array) -> None:
        """`links` has rows of [source word, draft word]."""
        self._source = _Words.of(source)
        self._draft = _Words.of(draft)
        self._links = links[np.lexsort(links.T[::-1])]
        self._is_linked = np.zeros(len(draft), bool)  # for each word of the draft
        self._is_linked[links[:, 1]] = True
        self._is_copy = source.text == draft.text
        self._copied = _copied_offsets(source.text, draft.text)
        self._source_length = len(source.text)
        self._draft_length = len(draft.text)

    def point(self, offset: int, trailing: bool = False) -> int:
        """Returns where something goes that stands between the source's characters, such as a placeholder.

        That is the start of a word or the draft's end, where the fewest links of nearby words cross it. A `trailing`
        point, such as a footnote's number, belongs to the word before it, and goes to the end of a word.
        """
        if self._is_copy:
            return offset
        if offset in self._copied and offset - 1 in self._copied:
            return self._copied[offset]
        if trailing and offset - 1 in self._copied:
            return self._copied[offset - 1] + 1
        gap = self._gap(offset, trailing)
        if gap == len(self._draft.starts):
            return self._draft_length
        if gap == 0:
            return 0
        return int(self._draft.ends[gap - 1] if trailing else self._draft.starts[gap])

    def stretch(self, start: int, end: int) -> Span:
        """Returns the one span of the draft that best renders a span of the source. It is empty if none does."""
        if exact := self._exact(start, end):
            return exact
        first, gains = self._gains(start, end)
        if not len(gains):
            return self._unlinked_stretch(start, end)
        low, high = _best_range(gains)
        return self._span(*self._widened(start, end, first + low, first + high))

    def pieces(self, start: int, end: int) -> list[Span]:
        """Returns all spans that render a span of the source, for what may be cut apart, such as bold type."""
        first, gains = self._gains(start, end)
        if self._exact(start, end) or not (gains < 0).any():
            low, high = self.stretch(start, end)
            return [(low, high)] if low < high else []
        rendering = np.flatnonzero(gains > 0)
        foreign_words_before = (gains < 0).cumsum()[rendering]
        groups = np.split(rendering + first, np.flatnonzero(np.diff(foreign_words_before)) + 1)
        return [self._span(*self._widened(start, end, int(group[0]), int(group[-1]) + 1)) for group in groups]

    def _exact(self, start: int, end: int) -> Span | None:
        """Returns the span, if it needs no links: it is the whole text, or the draft repeats it."""
        if self._is_copy:
            return start, end
        if start == 0 and end == self._source_length:
            return 0, self._draft_length
        if start not in self._copied or start >= end:
            return None
        shift = self._copied[start] - start
        is_repeated = all(self._copied.get(offset) == offset + shift for offset in range(start, end))
        return (start + shift, end + shift) if is_repeated else None

    def _source_words(self, start: int, end: int) -> Span:
        """Returns the range of the words that share a character with a span."""
        return int(self._source.ends.searchsorted(start, "right")), int(self._source.starts.searchsorted(end))

    def _gains(self, start: int, end: int) -> tuple[int, Array]:
        """Returns the first word of the draft that is linked to a span, and a gain for each from there to the last.

        The gain is 1 for a word that is linked to the span, -1 for one that is linked elsewhere, and else 0.
        """
        low, high = self._links[:, 0].searchsorted(self._source_words(start, end))
        rendering = self._links[low:high, 1]
        if start >= end or not len(rendering):
            return 0, np.empty(0, np.int64)
        first = int(rendering.min())
        gains = -self._is_linked[first : rendering.max() + 1].astype(np.int64)
        gains[rendering - first] = 1
        return first, gains

    def _widened(self, start: int, end: int, low: int, high: int) -> Span:
        """Widens a range of the draft's words over unlinked ones, where the source's span has a like edge."""
        first_word, end_word = self._source_words(start, end)
        if first_word == 0 and not self._is_linked[:low].any():
            low = 0
        elif self._source.is_punctuation[first_word] and self._is_loose_mark(low - 1):
            low -= 1
        if end_word == len(self._source.starts) and not self._is_linked[high:].any():
            high = len(self._is_linked)
        elif self._source.is_punctuation[end_word - 1] and self._is_loose_mark(high):
            high += 1
        return low, high

    def _is_loose_mark(self, word: int) -> bool:
        return 0 <= word < len(self._is_linked) and bool(self._draft.is_punctuation[word] and not self._is_linked[word])

    def _unlinked_stretch(self, start: int, end: int) -> Span:
        """Words that have no link are taken to be rendered by the unlinked words that stand in their place."""
        low = high = self._gap(start, trailing=True)
        while start < end and high < len(self._is_linked) and not self._is_linked[high]:
            if self._draft.is_punctuation[high]:
                break
            high += 1
        if low == high or not len(self._links):
            return self.point(start), self.point(start)
        return self._span(low, high)

    def _span(self, low: int, high: int) -> Span:
        return int(self._draft.starts[low]), int(self._draft.ends[high - 1])

    def _gap(self, offset: int, trailing: bool) -> int:
        """Returns the number of the draft's words that go before a point."""
        source_size = len(self._source.starts)
        draft_size = len(self._draft.starts)
        words_before = int(self._source.starts.searchsorted(offset))
        if words_before == 0:
            return 0
        if words_before == source_size and offset >= self._source.ends[-1]:
            return draft_size
        if not len(self._links):
            return round(draft_size * words_before / source_size)

        middle = int(self._links[:, 0].searchsorted(words_before))
        nearby = self._links[max(middle - _NEARBY_LINKS, 0) : middle + _NEARBY_LINKS]
        source_words, draft_words = nearby.T
        is_before = source_words < words_before
        linked_words, ranks = np.unique(source_words, return_inverse=True)  # words without a link add no distance
        linked_before = linked_words.searchsorted(words_before)
        distances = np.where(is_before, linked_before - ranks, ranks - linked_before + 1)
        low = draft_words.min() if is_before.any() else 0
        high = draft_size if is_before.all() else draft_words.max() + 1
        gaps = np.arange(low, high + 1)
        agrees = (draft_words < gaps[:, None]) == is_before
        scores = (agrees / distances**2).sum(1)

        if self._source.is_punctuation[words_before - 1]:
            scores += _PUNCTUATION_WEIGHT * ((gaps > 0) & self._draft.is_punctuation[gaps - 1])
        if words_before < source_size and self._source.is_punctuation[words_before]:
            next_words = np.minimum(gaps, draft_size - 1)
            scores += _PUNCTUATION_WEIGHT * ((gaps < draft_size) & self._draft.is_punctuation[next_words])
        best = gaps[np.isclose(scores, scores.max())]
        return int(best[0] if trailing else best[-1])


def project(sources: Sequence[str], drafts: Sequence[str], model: Model) -> list[Projection]:
    """Parses and links each source with its draft. Either may have several sentences."""
    if not sources:
        return []
    source_sides = model.parser.sides(sources, vectors=True)
    draft_sides = model.parser.sides(drafts, vectors=True)
    links = model.aligner.links(source_sides, draft_sides)
    return list(map(Projection, source_sides, draft_sides, links))
