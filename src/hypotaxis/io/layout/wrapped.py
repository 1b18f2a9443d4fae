"""Joins the lines of hard-wrapped text, or of subtitles, into paragraphs."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

import regex

from hypotaxis.core.language import HAN, join_lines
from hypotaxis.core.word_frequency import zipf

LONGEST_PARAGRAPH = 2_000  # characters, past which the next stop at a line's end closes it
_ENDED = regex.compile(r"(?r)[.!?。！？…:：][\"'”’」』）)\]]*\s*$")
_WIDE = regex.compile(r"[\p{Han}\u3000-\u303f\uff01-\uff60“”‘’—…]")
LEAST_ZIPF = 2.9  # about once in a million words
_PAGE = regex.compile(r"[\s\-–—]*+\d{1,4}[\s\-–—]*")
_BROKEN = regex.compile(r"\b(\p{Latin}{1,30})[-\xad] *\n\s*(\p{Latin}+)")
_ITEM = regex.compile(r"\s*(?:[-*•#]+ |\(?\d{1,3}[.)、] ?(?!\d)|（\d{1,3}）)")


def _width(line: str) -> int:
    return len(line := line.rstrip()) + (len(_WIDE.findall(line)) if HAN.search(line) else 0)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _wrapping(lines: Sequence[str]) -> float:
    """The width from which a line is full, or infinity if the text is not wrapped.

    In wrapped text many lines are about as wide as the widest, and most of those stop in mid-sentence.
    """
    widths = sorted(_width(line) for line in lines if line.strip())
    widest = widths[len(widths) * 9 // 10] if widths else 0
    full = [line for line in lines if 0.8 * widest <= _width(line) <= 1.15 * widest + 2]
    unended = sum(not _ENDED.search(line) for line in full)
    stopped = sum(bool(regex.search(r"[.!?](?!\w)|[。！？]", line)) for line in lines)
    wrapped = (
        20 <= widest <= 250 and 3 * len(full) >= len(widths) and 2 * unended > len(full) and 8 * stopped >= len(widths)
    )
    return min(0.8 * widest, widest - 8) if wrapped else float("inf")


def paragraphs(lines: Sequence[str], cues: bool = False) -> Iterator[range]:
    """The lines of each. Text that has an empty line after every line is wrapped all the same."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    full, size, start = _wrapping(lines), 0, 0
    spacing = min((after - at for at, after in pairwise(filled)), default=1)
    punctuated = 8 * sum(bool(_ENDED.search(lines[at])) for at in filled) >= len(filled)
    for at, after in pairwise([*filled, len(lines) + spacing]):
        start, size = (start, size + len(lines[at])) if size else (at, len(lines[at]))
        line, following, ended = lines[at], lines[after] if after < len(lines) else "", _ENDED.search(lines[at])
        if cues:
            goes_on = punctuated and not ended
        else:
            is_full = (
                _width(line) >= full
                and _indent(following) <= max(_indent(line), 1)
                and not (ended and _ITEM.match(following))
            )
            unfinished = (
                not ended
                and regex.match(r"\s*\p{Ll}", following)
                and (full < float("inf") or line.rstrip()[-1].islower())
            )
            goes_on = after - at == spacing and bool(is_full or (unfinished and punctuated and _width(line) >= 30))
        if not (following and goes_on) or size > LONGEST_PARAGRAPH * (1 if ended else 10):
            yield range(start, at + 1)
            size = 0


def is_wrapped(lines: Sequence[str]) -> bool:
    """Beyond doubt: most lines go on, in lower case or, in Chinese, at one width. Headlines and verses do not."""
    joins = [(lines[at - 1], lines[at]) for own in paragraphs(lines) for at in own[1:]]
    usual = median([_width(line) for line, _ in joins] or [0])
    sure = sum(
        abs(_width(line) - usual) <= 2 + usual / 40 if HAN.search(line) else following.lstrip()[:1].islower()
        for line, following in joins
    )
    return 2 * len(joins) > len(lines) and 3 * sure >= 2 * len(joins)


def without_page_breaks(lines: Sequence[str]) -> list[int]:
    """The lines of wrapped text, less each page number in mid-sentence and the empty lines around it."""
    filled, dropped = [at for at, line in enumerate(lines) if line.strip()], set[int]()
    full = _wrapping(lines)
    for before, at, after in zip(filled, filled[1:], filled[2:], strict=False):
        if _PAGE.fullmatch(lines[at]) and _width(lines[before]) >= full and not _ENDED.search(lines[before]):
            dropped.update(range(before + 1, after))
    return [at for at in range(len(lines)) if at not in dropped]


def _mended(found: regex.Match[str]) -> str:
    first, second = found[1], found[2]
    return first + "-" * (float(zipf([(first + second).lower()])[0]) < LEAST_ZIPF) + second


def unwrapped(lines: Sequence[str]) -> str:
    """One line. A hyphen at a line's end goes if the word is a usual one without it: re-search, but long-term."""
    return join_lines(_BROKEN.sub(_mended, "\n".join(lines)).split("\n"))
