"""Links the words of a source to those of its translation, many to many."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hypotaxis.alignment.evidence import COPY_PLANE, COSINE_PLANE, PLANES, WORD_PLANES, Evidence, LinkableWords
from hypotaxis.core.arrays import Array
from hypotaxis.core.segment import Side

MAX_BLOCK_WORDS = 192  # on a side, that are linked at once; the work grows with the cube of this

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
        return Alignment(self.links[:, ::-1], self.target_matches, self.source_matches)


class _Block(NamedTuple):
    chinese: LinkableWords
    english: LinkableWords
    origin: tuple[int, int]  # its first word on each side of the segment


@dataclass(frozen=True)
class Aligner:
    evidence: Evidence
    linker: Callable[[dict[str, Array]], Array]  # gives logits [Chinese words, English words]

    def links(self, sources: Sequence[Side], translations: Sequence[Side]) -> list[Array]:
        """Returns, for each segment, sorted rows of [source word, translation word]."""
        return [alignment.links for alignment in self.align(sources, translations)]

    def align(self, sources: Sequence[Side], translations: Sequence[Side]) -> list[Alignment]:
        pairs = list(zip(sources, translations, strict=True))
        words = iter(self.evidence.linkable([side.sentences for pair in pairs if all(pair) for side in pair]))
        alignments = []
        for source, translation in pairs:
            if not source or not translation:
                alignments.append(Alignment.unlinked(len(source), len(translation)))
                continue
            source_words = next(words)
            target_words = next(words)
            if source.language == "en" and translation.language == "zh":
                alignment = self._align_words(target_words, source_words).turned()
            else:
                alignment = self._align_words(source_words, target_words)
            alignments.append(alignment._replace(links=alignment.links[np.lexsort(alignment.links.T[::-1])]))
        return alignments

    def link(self, chinese: LinkableWords, english: LinkableWords) -> Array:
        """Returns rows of [Chinese word, English word]."""
        return self._align_words(chinese, english).links

    def _align_words(self, chinese: LinkableWords, english: LinkableWords) -> Alignment:
        no_links, chinese_matches, english_matches = Alignment.unlinked(len(chinese), len(english))
        links = [no_links]
        for block in self._blocks(chinese, english):
            planes = self.evidence.planes(block.chinese, block.english)
            logits = self.linker({"planes": planes, "chinese": block.chinese.syntax, "english": block.english.syntax})
            links.append(np.argwhere(logits > 0) + block.origin)
            scores = np.concatenate([planes, (logits[None] / _MAX_LOGIT).clip(-1, 1)])
            row, column = block.origin
            chinese_matches[row : row + len(block.chinese)] = scores.max(2).T
            english_matches[column : column + len(block.english)] = scores.max(1).T
        return Alignment(np.concatenate(links), chinese_matches, english_matches)

    def _blocks(self, chinese: LinkableWords, english: LinkableWords) -> Iterator[_Block]:
        """Halves a long segment, again and again, where the fewest likely links would cross the cut."""
        stack = [_Block(chinese, english, (0, 0))]
        while stack:
            block = stack.pop()
            if not len(block.chinese) or not len(block.english):
                continue
            if max(len(block.chinese), len(block.english)) <= MAX_BLOCK_WORDS:
                yield block
                continue
            i, j = self._cut(block.chinese, block.english)
            row, column = block.origin
            stack.append(_Block(block.chinese[:i], block.english[:j], block.origin))
            stack.append(_Block(block.chinese[i:], block.english[j:], (row + i, column + j)))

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
