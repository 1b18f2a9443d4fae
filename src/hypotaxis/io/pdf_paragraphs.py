"""Makes paragraphs of a PDF's lines, by their places on the page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from operator import attrgetter
from statistics import median_low

import regex

from hypotaxis.core.language import HAN, detect_language
from hypotaxis.io.layout.list_marks import ITEM_START
from hypotaxis.io.layout.wrapped import ends_sentence, unwrap
from hypotaxis.io.pdf_lines import Line, text_width

EDGE_LINES = 2  # at the top of a page and at its foot, which may be running heads
MIN_HEAD_PAGES = 3  # on which a running head stands, unless it is on every page
NEIGHBOURS = 4  # lines on each side of one, which show its column's margin
SIZE_TOLERANCE = 0.08  # within one paragraph
MAX_PITCH_RATIO = 1.2  # to the usual distance between lines, within one paragraph
# Distances are in ems.
MIN_HEAD_GAP = 1.8  # between a running head's baseline and the text's
MIN_INDENT = 0.8
MIN_FULL_WIDTH = 10
MARGIN_SLACK = 1.5  # a line may end early, since some marks may not start the next

_PAGE_NUMBER = regex.compile(
    r"""(?i) [-–—·\s]* (?: page \s* | 第 \s* )? (?: \d{1,4} | [ivx]{1,6} ) \s* 页?
        (?: \s* (?: / | of | [,，]? \s* 共 ) \s* \d{1,4} \s* 页? )? [-–—·\s]*""",
    regex.VERBOSE,
)
_NUMBER = regex.compile(r"\d+")
_FIRST_WORD = regex.compile(r"\p{Han}|[^\s\p{Han}]*")
_LABEL = regex.compile(r"[•▪◦●■]|[\[【]\d{4}[\]】]")  # a bullet, or the number of a patent's paragraph


def _edge_lines(lines: Sequence[Line]) -> list[Line]:
    """The outermost lines of a page, as far as a gap sets them off from the rest."""
    ordered = sorted(lines, key=attrgetter("baseline"))
    edges: list[Line] = []
    for inwards in ordered, ordered[::-1]:
        for count, (outer, inner) in enumerate(pairwise(inwards[: EDGE_LINES + 1]), 1):
            if abs(outer.baseline - inner.baseline) >= MIN_HEAD_GAP * outer.size:
                edges += inwards[:count]
    return edges


def _head_key(line: Line) -> tuple[str, int]:
    """What a running head keeps from page to page. A sentence keeps its numbers too."""
    return line.text if ends_sentence(line.text) else _NUMBER.sub("", line.text), round(line.baseline)


def _without_running_heads(pages: Sequence[Sequence[Line]], body_size: float) -> list[list[Line]]:
    """Larger lines stay, since each chapter's heading may stand in one place too."""
    edges = [{line for line in _edge_lines(lines) if not _is_larger(line.size, body_size)} for lines in pages]
    uses = Counter(key for lines in edges for key in set(map(_head_key, lines)))
    min_uses = max(2, min(MIN_HEAD_PAGES, len(pages)))
    kept = []
    for lines, edge_lines in zip(pages, edges, strict=True):
        heads = {line for line in edge_lines if uses[_head_key(line)] >= min_uses or _PAGE_NUMBER.fullmatch(line.text)}
        kept.append([line for line in lines if line not in heads])
    return kept


def _is_larger(size: float, other_size: float) -> bool:
    return size > (1 + SIZE_TOLERANCE) * other_size


def _split_footnotes(lines: list[Line], body_size: float) -> tuple[list[Line], list[Line]]:
    """Parts a page's text from the smaller lines at its end, which would interrupt a paragraph."""
    end = len(lines)
    while end and _is_larger(body_size, lines[end - 1].size):
        end -= 1
    return (lines[:end], lines[end:]) if end else (lines, [])


def _pitch(line: Line, next_line: Line) -> float | None:
    """The distance down to the next line in ems, or None if that opens another column or page."""
    if line.page != next_line.page or next_line.baseline >= line.baseline:
        return None
    return (line.baseline - next_line.baseline) / line.size


class _Flow:
    """Lines in the order in which they are read."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        pitches = (_pitch(line, next_line) for line, next_line in pairwise(lines) if not ends_sentence(line.text))
        self._usual_pitch = median_low(list(filter(None, pitches)) or [0])

    def _column_around(self, index: int) -> list[Line]:
        line = self._lines[index]
        nearby = self._lines[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]
        beside = (other for other in nearby if other.page == line.page and not _is_larger(other.size, line.size))
        return [line, *(other for other in beside if other.left < line.right and line.left < other.right)]

    def _is_full(self, index: int) -> bool:
        """Whether the next line's first word would not have fitted. The margin is where unfinished lines end."""
        line, next_line = self._lines[index : index + 2]
        column = self._column_around(index)
        margin = max(other.right for other in column)
        first_word = _FIRST_WORD.match(next_line.text)
        assert first_word  # it may be empty
        slack = (text_width(first_word[0]) + MARGIN_SLACK) * line.size
        if line.right + slack < margin or line.right - line.left < MIN_FULL_WIDTH * line.size:
            return False
        return any(other.right + slack >= margin and not ends_sentence(other.text) for other in column)

    def _opens_with_indent(self, index: int) -> bool:
        line = self._lines[index]
        margin = min(other.left for other in self._column_around(index))
        previous = self._lines[index - 1]
        if _pitch(previous, line):
            margin = previous.left
        return line.left - margin > MIN_INDENT * line.size

    def _goes_on(self, index: int) -> bool:
        line, next_line = self._lines[index : index + 2]
        if _is_larger(line.size, next_line.size) or _is_larger(next_line.size, line.size):
            return False
        if (_pitch(line, next_line) or 0) > MAX_PITCH_RATIO * self._usual_pitch or _LABEL.match(next_line.text):
            return False
        if not ends_sentence(line.text):
            return self._is_full(index) or (next_line.text[0].islower() and not HAN.search(line.text))
        if ITEM_START.match(next_line.text) or detect_language(line.text) != detect_language(next_line.text):
            return False
        return self._is_full(index) and not self._opens_with_indent(index + 1)

    def paragraphs(self) -> Iterator[Sequence[Line]]:
        start = 0
        for index in range(len(self._lines)):
            if index + 1 == len(self._lines) or not self._goes_on(index):
                yield self._lines[start : index + 1]
                start = index + 1


def join_paragraphs(pages: Sequence[Sequence[Line]]) -> list[str]:
    """Leaves out running heads and page numbers. A page's footnotes follow the last paragraph that starts on it."""
    sizes: Counter[float] = Counter()
    for line in chain.from_iterable(pages):
        sizes[round(line.size, 1)] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    parts = [_split_footnotes(lines, body_size) for lines in _without_running_heads(pages, body_size)]
    paragraphs = list(_Flow([line for body, _ in parts for line in body]).paragraphs())
    for _, footnotes in parts:
        paragraphs += _Flow(footnotes).paragraphs()
    paragraphs.sort(key=lambda lines: lines[0].page)
    return [unwrap([line.text for line in lines]) for lines in paragraphs]
