"""Links the words of a source to those of its translation, many to many."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from hypotaxis.alignment.evidence import COPY_PLANE, COSINE_PLANE, PLANES, WORD_PLANES, Evidence, LinkableWords
from hypotaxis.core.arrays import Array, chunks
from hypotaxis.core.segment import Side

MAX_BLOCK_WORDS = 192  # on a side, that are linked at once; the work grows with the cube of this
# Each step is taken for so many pairs of words before the next, which keeps its code in the processor's cache.
_BATCH_CELLS = 100_000

# How a longer segment is cut in two.
_CONTEXT_WORDS = 64  # to each side of the longer side's middle, that help to place the cut
_MAX_DRIFT = 1_000  # how many words from its proportional place the cut is sought on the shorter side
_DRIFT_PER_LINK = 200  # so many words of drift cost as much as one link that is cut
_SHARPNESS = 8  # turns similarity into odds

# A word's matches: its best score with any word of the other side, on each plane of evidence, and last by the linker.
MATCH_WIDTH = PLANES + 1
_MAX_LOGIT = 8  # the linker's best logit is divided by this, and kept between -1 and 1


class Alignment(NamedTuple):
    """The links of one segment, and how well each token is matched."""

    links: Array  # sorted rows of [source token, translation token]
    source_matches: Array  # [tokens, MATCH_WIDTH]
    target_matches: Array

    @classmethod
    def unlinked(cls, source_size: int, target_size: int) -> "Alignment":
        matches = (np.zeros((size, MATCH_WIDTH), np.float32) for size in (source_size, target_size))
        return cls(np.empty((0, 2), np.int64), *matches)

    def turned(self) -> "Alignment":
        """Returns the alignment with its sides exchanged."""
        links = self.links[self.links[:, 1].argsort(kind="stable"), ::-1]
        return Alignment(links, self.target_matches, self.source_matches)


class _Block(NamedTuple):
    chinese: LinkableWords
    english: LinkableWords
    segment: int
    origin: tuple[int, int] = (0, 0)  # its first word on each side of the segment


def _with_block(alignment: Alignment, origin: tuple[int, int], planes: Array, logits: Array) -> Alignment:
    """Writes a block's matches into the alignment, and returns it with the block's links after its own."""
    rows, columns = logits.shape
    top, left = origin
    scores = np.concatenate([planes, (logits[None] / _MAX_LOGIT).clip(-1, 1)])
    row_maxima = np.maximum.reduceat(scores.ravel(), np.arange(0, scores.size, columns))  # is quicker than `max`
    alignment.source_matches[top : top + rows] = row_maxima.reshape(MATCH_WIDTH, rows).T
    alignment.target_matches[left : left + columns] = scores.max(1).T
    links = np.array(np.divmod(np.flatnonzero(logits > 0), columns)).T + origin
    return alignment._replace(links=np.concatenate([alignment.links, links]))


@dataclass(frozen=True)
class Aligner:
    evidence: Evidence
    linker: Callable[[dict[str, Array]], Array]  # gives logits [Chinese words, English words]

    def links(self, sources: Sequence[Side], translations: Sequence[Side]) -> list[Array]:
        """Returns, for each segment, sorted rows of [source word, translation word]."""
        return [alignment.links for alignment in self.align(sources, translations)]

    def align(self, sources: Sequence[Side], translations: Sequence[Side]) -> list[Alignment]:
        pairs = list(zip(sources, translations, strict=True))
        are_turned = [source.language == "en" and translation.language == "zh" for source, translation in pairs]
        pairs = [pair[::-1] if is_turned else pair for pair, is_turned in zip(pairs, are_turned, strict=True)]
        alignments = [Alignment.unlinked(len(chinese), len(english)) for chinese, english in pairs]
        segments = [segment for segment, pair in enumerate(pairs) if all(pair)]
        words = self.evidence.linkable([side.sentences for segment in segments for side in pairs[segment]])
        self._fill(alignments, (_Block(next(words), next(words), segment) for segment in segments))
        rows = zip(alignments, are_turned, strict=True)
        return [alignment.turned() if is_turned else alignment for alignment, is_turned in rows]

    def link(self, chinese: LinkableWords, english: LinkableWords) -> Array:
        """Returns rows of [Chinese word, English word]."""
        alignments = [Alignment.unlinked(len(chinese), len(english))]
        self._fill(alignments, [_Block(chinese, english, segment=0)])
        return alignments[0].links

    def _fill(self, alignments: list[Alignment], segments: Iterable[_Block]) -> None:
        """Links these whole segments, and writes what it finds into their alignments."""
        blocks = chain.from_iterable(map(self._blocks, segments))
        for batch in chunks(blocks, lambda block: len(block.chinese) * len(block.english), _BATCH_CELLS):
            all_planes = [self.evidence.planes(block.chinese, block.english) for block in batch]
            all_logits = [
                self.linker({"planes": planes, "chinese": block.chinese.syntax, "english": block.english.syntax})
                for block, planes in zip(batch, all_planes, strict=True)
            ]
            for block, planes, logits in zip(batch, all_planes, all_logits, strict=True):
                alignments[block.segment] = _with_block(alignments[block.segment], block.origin, planes, logits)

    def _blocks(self, segment: _Block) -> Iterator[_Block]:
        """Halves a long segment, again and again, where the fewest likely links would cross the cut.

        The blocks come in the order of the text, so that their links are sorted.
        """
        stack = [segment]
        while stack:
            block = stack.pop()
            if not len(block.chinese) or not len(block.english):
                continue
            if max(len(block.chinese), len(block.english)) <= MAX_BLOCK_WORDS:
                yield block
                continue
            i, j = self._cut(block.chinese, block.english)
            row, column = block.origin
            stack.append(_Block(block.chinese[i:], block.english[j:], block.segment, (row + i, column + j)))
            stack.append(_Block(block.chinese[:i], block.english[:j], block.segment, block.origin))

    def _cut(self, chinese: LinkableWords, english: LinkableWords) -> tuple[int, int]:
        """Returns where to cut each side: near the middle of the longer one, and wherever fits on the other."""
        english_is_longer = len(english) > len(chinese)
        longer, shorter = (english, chinese) if english_is_longer else (chinese, english)
        top = len(longer) // 2 - _CONTEXT_WORDS
        left = max(len(shorter) // 2 - _MAX_DRIFT, 0)
        rows = longer[top : top + 2 * _CONTEXT_WORDS]
        columns = shorter[left : left + 2 * _MAX_DRIFT]
        if english_is_longer:
            planes = self.evidence.planes(columns, rows).transpose(0, 2, 1)
        else:
            planes = self.evidence.planes(rows, columns)

        # The gain of a cut after each row and column: the links before it, beyond what chance would put there.
        odds = np.exp(_SHARPNESS * (planes[COSINE_PLANE] + planes[WORD_PLANES].mean(0)), dtype=np.float64)
        soft_links = odds / np.sqrt(odds.sum(0) * odds.sum(1, keepdims=True))
        links_before = soft_links.cumsum(0).cumsum(1)
        gains = links_before - links_before[:, -1:] * links_before[-1] / links_before[-1, -1]
        gains += planes[COPY_PLANE] * rows.is_punctuation[:, None]  # both sides have the same mark here
        proportional_columns = (top + 1 + np.arange(len(rows))[:, None]) / len(longer) * len(shorter) - left - 1
        gains -= abs(np.arange(len(columns)) - proportional_columns) / _DRIFT_PER_LINK

        margin = _CONTEXT_WORDS // 2
        row, column = divmod(int(gains[margin:-margin].argmax()), len(columns))
        cut = top + margin + row + 1, left + column + 1
        return cut[::-1] if english_is_longer else cut
