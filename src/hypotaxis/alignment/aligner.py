"""Links the words of a source to those of its translation, many to many."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hypotaxis.alignment.evidence import TAGS, Evidence, LinkableWords
from hypotaxis.core.arrays import Array
from hypotaxis.core.segment import Side

LONGEST_BLOCK = 192  # words on a side that are linked at once; the work grows with the cube of this
_SEEN = 64  # words to each side of a cut that help to place it
_DRIFT = 1_000  # how far from its proportional place a cut is sought on the other side


@dataclass(frozen=True)
class Aligner:
    evidence: Evidence
    linker: Callable[[dict[str, Array]], Array]  # logits [Chinese words, English words]

    def links(self, sources: Sequence[Side], translations: Sequence[Side]) -> list[Array]:
        """For each segment, sorted rows of [source word, translation word]."""
        found = [np.empty((0, 2), np.int64)] * len(sources)
        chosen = [at for at, pair in enumerate(zip(sources, translations, strict=True)) if all(pair)]
        words = self.evidence.linkable([side[at].sentences for at in chosen for side in (sources, translations)])
        for at, ours, theirs in zip(chosen, words[::2], words[1::2], strict=True):
            if sources[at].language == "en" and translations[at].language == "zh":
                links = self.link(theirs, ours)[:, ::-1]
            else:
                links = self.link(ours, theirs)
            found[at] = links[np.lexsort(links.T[::-1])]
        return found

    def link(self, chinese: LinkableWords, english: LinkableWords) -> Array:
        """Rows of [Chinese word, English word]."""
        found = [np.empty((0, 2), np.int64)]
        for origin, ours, theirs in self._blocks(chinese, english):
            given = {"planes": self.evidence.planes(ours, theirs), "chinese": ours.syntax, "english": theirs.syntax}
            found.append(np.argwhere(self.linker(given) > 0) + origin)
        return np.concatenate(found)

    def _blocks(
        self, chinese: LinkableWords, english: LinkableWords
    ) -> Iterator[tuple[tuple[int, int], LinkableWords, LinkableWords]]:
        """A long segment is halved, again and again, where the fewest likely links would cross the cut."""
        waiting = [((0, 0), chinese, english)]
        while waiting:
            (row, column), ours, theirs = block = waiting.pop()
            if not len(ours) or not len(theirs):
                continue
            if max(len(ours), len(theirs)) <= LONGEST_BLOCK:
                yield block
            else:
                i, j = self._cut(ours, theirs)
                waiting += [((row, column), ours[:i], theirs[:j]), ((row + i, column + j), ours[i:], theirs[j:])]

    def _cut(self, chinese: LinkableWords, english: LinkableWords) -> tuple[int, int]:
        flipped = len(english) > len(chinese)
        long, short = (english, chinese) if flipped else (chinese, english)
        top, left = len(long) // 2 - _SEEN, max(len(short) // 2 - _DRIFT, 0)
        rows, columns = long[top : top + 2 * _SEEN], short[left : left + 2 * _DRIFT]
        planes = self.evidence.planes(*((columns, rows) if flipped else (rows, columns)))
        planes = planes.transpose(0, 2, 1) if flipped else planes
        odds = np.exp(8 * (planes[-3] + planes[:3].mean(0)), dtype=np.float64)
        likely = odds / np.sqrt(odds.sum(0) * odds.sum(1, keepdims=True))
        before = likely.cumsum(0).cumsum(1)  # of a cut after each row and column
        gain = before - before[:, -1:] * before[-1] / before[-1, -1]
        gain += planes[-1] * (rows.syntax[:, :1] == TAGS.index("PUNCT"))  # both sides have the same mark here
        place = (top + 1 + np.arange(len(rows))[:, None]) / len(long) * len(short) - left - 1
        gain -= abs(np.arange(len(columns)) - place) / 200
        i, j = np.unravel_index(gain[_SEEN // 2 : -_SEEN // 2].argmax(), (_SEEN, len(columns)))
        cut = top + _SEEN // 2 + int(i) + 1, left + int(j) + 1
        return cut[::-1] if flipped else cut
