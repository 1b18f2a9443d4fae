"""Word links as Pharaoh writes them: `i-j` for a sure link and `ipj` or `i?j` for a possible one, counted from 0."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.errors import InputError
from hypotaxis.core.segment import Side
from hypotaxis.io.lines import Text, open_lines

Link = tuple[int, int]  # a word of the source, and a word of the translation
_LINK = re.compile(r"(?P<source>\d{1,9})(?P<kind>[-pP?])(?P<target>\d{1,9})")
_NO_PART_OF_A_LINK = re.compile(r"[^\d\spP?-]")


class LinkedPair(NamedTuple):
    source: list[str]
    translation: list[str]
    sure: set[Link]
    possible: set[Link]  # the sure ones too


def format_links(links: Iterable[Iterable[int]]) -> str:
    return " ".join(f"{source}-{target}" for source, target in links)


def format_words(words: Iterable[str]) -> str:
    """Joins words with spaces. A space within a word becomes an underscore."""
    return " ".join("_".join(word.split()) for word in words)


def read_links(source: list[str], translation: list[str], links: str, place: str) -> LinkedPair:
    """Reads the links between two lists of words. `place` names their line in a message."""
    pair = LinkedPair(source, translation, sure=set(), possible=set())
    for text in links.split():
        match = _LINK.fullmatch(text)
        if not match or int(match["source"]) >= len(source) or int(match["target"]) >= len(translation):
            raise InputError(
                f"{place}: {text!r} is no link between {len(source)} and {len(translation)} words. "
                "Write links as 0-0 or 0p0, counting words from 0."
            )
        link = int(match["source"]), int(match["target"])
        pair.possible.add(link)
        if match["kind"] == "-":
            pair.sure.add(link)
    return pair


def read_linked_pairs(lines: Iterable[str], name: str) -> Iterator[LinkedPair]:
    """Reads three columns with tabs between: the source's words, the translation's words, and their links."""
    for number, line in enumerate(lines, 1):
        if "\t" not in line and not line.strip():
            continue
        place = f"{name}, line {number}"
        cells = line.split("\t")
        if len(cells) < 2 or any(map(str.strip, cells[3:])):
            raise InputError(f"{place}: expected words, a tab, the translation's words, a tab, and links.")
        source, translation, *links = cells
        yield read_links(source.split(), translation.split(), " ".join(links), place)


class LinkLines(NamedTuple):
    """The lines of a user's links for some segments. They can be read only once the words are known."""

    name: str
    lines: list[tuple[int, str]]  # each with its number

    def between(self, sources: Sequence[Side], translations: Sequence[Side]) -> list[Array]:
        """Returns each segment's sure and possible links, as [links, 2]."""
        segments = zip(self.lines, sources, translations, strict=True)
        return [self._read(number, line, source.words, target.words) for (number, line), source, target in segments]

    def _read(self, number: int, line: str, source: list[str], translation: list[str]) -> Array:
        place = f"{self.name}, line {number}"
        links = line
        if _has_words(line):
            cells = line.split("\t")
            expected_words = [format_words(source).split(), format_words(translation).split()]
            if [cell.split() for cell in cells[:2]] != expected_words:
                raise InputError(
                    f"{place}: these are not the words of segment {number}. Keep the words that "
                    "`hypotaxis align --words` wrote, or give the texts with spaces between words and --pretokenized."
                )
            links = cells[2] if len(cells) > 2 else ""
        pair = read_links(source, translation, links, place)
        return np.array(sorted(pair.possible), np.int64).reshape(-1, 2)


def _has_words(line: str) -> bool:
    """Tells whether words stand before a line's links. Links alone may have tabs between them too."""
    before_last_tab = line.rpartition("\t")[0]
    return line.count("\t") == 2 or _NO_PART_OF_A_LINK.search(before_last_tab) is not None


class GivenLinks:
    """A user's links, a line a segment, with or without the words that `align --words` puts before them.

    `segments` is the number of segments, if that is known before the texts are aligned.
    """

    def __init__(self, text: Text, encoding: str | None, segments: int | None) -> None:
        lines = open_lines(text, "links", encoding)
        self.name = lines.name
        self.path = Path(text).absolute() if isinstance(text, os.PathLike) else None
        sha256 = hashlib.sha256()
        line_count = 0
        last_filled = 0
        for line in lines:
            sha256.update(f"{line}\n".encode())
            line_count += 1
            if line.strip():
                last_filled = line_count
        if segments is not None and not last_filled <= segments <= line_count:
            raise self._count_error(f"{line_count:,} lines for {segments:,} segments")
        self.digest = sha256.hexdigest()
        self._unread = enumerate(lines, 1)

    def take(self, count: int) -> LinkLines:
        """Returns the lines of the next segments."""
        lines = list(islice(self._unread, count))
        if len(lines) < count:
            raise self._count_error("fewer lines than there are segments")
        return LinkLines(self.name, lines)

    def finish(self) -> None:
        """Checks that no links are left over."""
        if any(line.strip() for _, line in self._unread):
            raise self._count_error("more lines than there are segments")

    def _count_error(self, amount: str) -> InputError:
        return InputError(f"{self.name} has {amount}. Give a line for each segment, as `hypotaxis align` writes them.")
