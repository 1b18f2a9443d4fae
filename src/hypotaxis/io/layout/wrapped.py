"""Joins the lines of hard-wrapped text, or of subtitles, into paragraphs."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import regex

from hypotaxis.core.language import HAN, detect_language, join_lines
from hypotaxis.core.word_frequency import zipf
from hypotaxis.io.layout.list_marks import ITEM_START

# Widths are in columns, of which a Chinese character takes two.
MIN_WRAP_WIDTH = 20
MAX_WRAP_WIDTH = 250
MIN_FULL_SHARE = 0.8  # of the wrap width: a line ends early where the next word does not fit
MAX_FULL_SHARE = 1.15
MIN_RAGGED_WIDTH = 8  # a full line may always fall short of the wrap width by so much
MIN_UNFINISHED_WIDTH = 30  # a line that is not full goes on only if it is so wide
MAX_LINES_PER_STOP = 8  # text with fewer stops is a list or unpunctuated speech, where a missing stop means nothing
MAX_PARAGRAPH_LENGTH = 2_000  # characters, past which the next stop at a line's end closes the paragraph
MAX_UNENDED_LENGTH = 10 * MAX_PARAGRAPH_LENGTH  # past this, any line's end closes it
MIN_CUT_SHARE = 0.2  # of the breaks after full lines, that must plainly fall within a sentence
MIN_WORD_ZIPF = 2.9  # about once in a million words

_FINAL_STOP = regex.compile(r"(?r)[.!?。！？…:：][\"'”’」』）)\]]*\s*$")  # (?r) searches from the end
_ANY_STOP = regex.compile(r"[.!?](?!\w)|[。！？]")
_INNER_STOP = regex.compile(r"[。！？]|\p{L}{3}[.!?]\s")
_CUT_SENTENCE = regex.compile(  # for two lines with a break between them
    r"""[,;，、的把和与被] \n                 # what ends no sentence
      | \n (?: \p{Ll} | [，。、；的了] )    # what opens none""",
    regex.VERBOSE,
)
_LOWER_CASE_START = regex.compile(r"\s*\p{Ll}")
_WIDE_CHARACTER = regex.compile(r"[\p{Han}\u3000-\u303f\uff01-\uff60“”‘’—…]")
_PAGE_NUMBER = regex.compile(r"[\s\-–—]*+\d{1,4}[\s\-–—]*")
_BROKEN_WORD = regex.compile(r"\b(\p{Latin}{1,30})[-\xad] *\n\s*(\p{Latin}+)")


class Paragraph(NamedTuple):
    text: str  # on one line, without spaces at its ends
    line_indices: Sequence[int]  # of the lines that it was joined from


def join_wrapped(lines: Sequence[str], *, cues: bool = False, drop_page_numbers: bool = True) -> list[Paragraph]:
    """Returns the paragraphs of a text. A line that is not wrapped is a paragraph, and an empty line is none.

    With `cues`, the lines are subtitles, which go on until a sentence ends.
    With `drop_page_numbers`, a page number that interrupts a sentence is left out.
    """
    indices: Sequence[int] = range(len(lines))
    if drop_page_numbers:
        indices = _without_page_breaks(lines)
        lines = [lines[index] for index in indices]
    return [
        Paragraph(unwrap(lines[span.start : span.stop]), indices[span.start : span.stop])
        for span in paragraphs(lines, cues)
    ]


def is_wrapped(lines: Sequence[str]) -> bool:
    """Tells whether a text is wrapped beyond doubt. Headlines and verses are not.

    Most lines must go on, and two thirds of those in lower case or, in Chinese, at one width.
    """
    breaks = [(lines[index - 1], lines[index]) for span in paragraphs(lines) for index in span[1:]]
    if 2 * len(breaks) <= len(lines):
        return False
    usual_width = median(_width(line) for line, _ in breaks)
    tolerance = 2 + usual_width / 40  # one character, and 2.5%
    sure_breaks = 0
    for line, next_line in breaks:
        if HAN.search(line):
            sure_breaks += abs(_width(line) - usual_width) <= tolerance
        else:
            sure_breaks += next_line.lstrip()[:1].islower()
    return 3 * sure_breaks >= 2 * len(breaks)


def paragraphs(lines: Sequence[str], cues: bool = False) -> Iterator[range]:
    """Yields the indices of each paragraph's lines. Text with an empty line after every line can be wrapped too."""
    filled = _filled_indices(lines)
    if not filled:
        return
    full_width = _full_width(lines)
    spacing = min((next_index - index for index, next_index in pairwise(filled)), default=1)
    final_stops = sum(ends_sentence(lines[index]) for index in filled)
    is_punctuated = MAX_LINES_PER_STOP * final_stops >= len(filled)

    start = filled[0]
    length = 0
    for index, next_index in pairwise(filled):
        line = lines[index]
        length += len(line)
        ended = ends_sentence(line)
        if cues:
            goes_on = is_punctuated and not ended
        elif next_index - index != spacing:
            goes_on = False
        elif _is_full(line, lines[next_index], ended, full_width):
            goes_on = True
        else:
            goes_on = is_punctuated and not ended and _is_unfinished(line, lines[next_index], full_width)
        max_length = MAX_PARAGRAPH_LENGTH if ended else MAX_UNENDED_LENGTH
        if not goes_on or length > max_length:
            yield range(start, index + 1)
            start = next_index
            length = 0
    yield range(start, filled[-1] + 1)


def _is_full(line: str, next_line: str, ended: bool, full_width: float) -> bool:
    """Tells whether a line reaches the margin, with no indent or list's item to open a paragraph after it."""
    if _width(line) < full_width or _indent(next_line) > max(_indent(line), 1):
        return False
    return not (ended and (ITEM_START.match(next_line) or detect_language(line) != detect_language(next_line)))


def _is_unfinished(line: str, next_line: str, full_width: float) -> bool:
    """Tells whether a line without a final stop goes on in lower case, though it does not reach the margin."""
    if not _LOWER_CASE_START.match(next_line) or _width(line) < MIN_UNFINISHED_WIDTH:
        return False
    return math.isfinite(full_width) or line.rstrip()[-1].islower()


def _full_width(lines: Sequence[str]) -> float:
    """Returns the width from which a line is full, or infinity if the text is not wrapped.

    In wrapped text a third of the lines are about as wide as the widest, and most of those stop in mid-sentence.
    """
    widths = sorted(_width(line) for line in lines if line.strip())
    if not widths:
        return math.inf
    wrap_width = widths[len(widths) * 9 // 10]  # the ninth decile, which a few overlong lines do not move
    if not MIN_WRAP_WIDTH <= wrap_width <= MAX_WRAP_WIDTH:
        return math.inf
    narrowest = MIN_FULL_SHARE * wrap_width
    widest = MAX_FULL_SHARE * wrap_width + 2
    full_lines = [line for line in lines if narrowest <= _width(line) <= widest]
    unended = sum(not ends_sentence(line) for line in full_lines)
    if 3 * len(full_lines) < len(widths) or 2 * unended <= len(full_lines):
        return math.inf
    lines_with_stops = sum(bool(_ANY_STOP.search(line)) for line in lines)
    if MAX_LINES_PER_STOP * lines_with_stops < len(widths):
        return math.inf
    full_width = min(narrowest, wrap_width - MIN_RAGGED_WIDTH)
    return full_width if _cuts_sentences(lines, full_width) else math.inf


def _cuts_sentences(lines: Sequence[str], full_width: float) -> bool:
    """Tells wrapped prose from rules, verses or headlines that are of one length and lack their final stops."""
    breaks = [
        (line.strip(), next_line.strip())
        for line, next_line in pairwise(filter(str.strip, lines))
        if _width(line) >= full_width and not ends_sentence(line)
    ]
    min_count = MIN_CUT_SHARE * len(breaks)
    unclear = [
        line[-1] + next_line[0]
        for line, next_line in breaks
        if not (_INNER_STOP.search(line) or _CUT_SENTENCE.search(f"{line[-1]}\n{next_line[0]}"))
    ]
    cut_count = len(breaks) - len(unclear)
    if cut_count < min_count:  # only now are the frequencies loaded, to find the Chinese words that were cut in two
        cut_count += int((zipf(filter(HAN.match, unclear)) >= MIN_WORD_ZIPF).sum())
    return cut_count >= min_count


def _without_page_breaks(lines: Sequence[str]) -> list[int]:
    """Returns the indices of all lines but page numbers in mid-sentence and the empty lines around those."""
    filled = _filled_indices(lines)
    full_width = _full_width(lines)
    dropped: set[int] = set()
    for before, index, after in zip(filled, filled[1:], filled[2:], strict=False):
        previous = lines[before]
        if _PAGE_NUMBER.fullmatch(lines[index]) and _width(previous) >= full_width and not ends_sentence(previous):
            dropped.update(range(before + 1, after))
    return [index for index in range(len(lines)) if index not in dropped]


def unwrap(lines: Sequence[str]) -> str:
    """Joins lines into one, and mends the words that were broken at their ends."""
    return join_lines(_BROKEN_WORD.sub(_mend_word, "\n".join(lines)).split("\n"))


def _mend_word(broken: regex.Match[str]) -> str:
    """Drops the hyphen if the word is a usual one without it: `research`, but `long-term`."""
    first, second = broken.groups()
    if float(zipf([(first + second).lower()])[0]) < MIN_WORD_ZIPF:
        return f"{first}-{second}"
    return first + second


def _filled_indices(lines: Sequence[str]) -> list[int]:
    return [index for index, line in enumerate(lines) if line.strip()]


def ends_sentence(line: str) -> bool:
    return _FINAL_STOP.search(line) is not None


def _width(line: str) -> int:
    """Counts columns. Quotation marks and dashes are wide only in a line that has Chinese."""
    line = line.rstrip()
    if HAN.search(line):
        return len(line) + len(_WIDE_CHARACTER.findall(line))
    return len(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
