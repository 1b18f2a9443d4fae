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

Link = tuple[int, int]


class LinkedPair(NamedTuple):
    source: list[str]
    translation: list[str]
    sure: set[Link]
    possible: set[Link]  # the sure ones too


def format_links(links: Iterable[Iterable[int]]) -> str:
    return " ".join(f"{ours}-{theirs}" for ours, theirs in links)


def read_links(source: list[str], translation: list[str], links: str, place: str) -> LinkedPair:
    pair = LinkedPair(source, translation, set(), set())
    for text in links.split():
        found = re.fullmatch(r"(\d{1,9})([-pP?])(\d{1,9})", text)
        if not found or int(found[1]) >= len(source) or int(found[3]) >= len(translation):
            raise InputError(
                f"{place}: {text!r} is no link between {len(source)} and {len(translation)} words. "
                "Write links as 0-0 or 0p0, counting words from 0."
            )
        pair.possible.add(link := (int(found[1]), int(found[3])))
        if found[2] == "-":
            pair.sure.add(link)
    return pair


def read_linked_pairs(lines: Iterable[str], name: str) -> Iterator[LinkedPair]:
    """Three columns with tabs between: the source's words, the translation's words, and their links."""
    for number, line in enumerate(lines, 1):
        if "\t" not in line and not line.strip():
            continue
        cells = line.split("\t")
        if len(cells) < 2 or any(map(str.strip, cells[3:])):
            raise InputError(
                f"{name}, line {number}: expected words, a tab, the translation's words, a tab, and links."
            )
        yield read_links(cells[0].split(), cells[1].split(), " ".join(cells[2:]), f"{name}, line {number}")


def format_words(words: Iterable[str]) -> str:
    return " ".join("_".join(word.split()) for word in words)


class LinkLines(NamedTuple):
    name: str
    lines: list[tuple[int, str]]

    def between(self, sources: Sequence[Side], translations: Sequence[Side]) -> list[Array]:
        """The sure and possible links."""
        found = []
        for ours, theirs, (number, line) in zip(sources, translations, self.lines, strict=True):
            worded = line.count("\t") == 2 or re.search(r"[^\d\spP?-]", line.rpartition("\t")[0])
            *words, links = [*line.split("\t"), ""][:3] if worded else [line]
            if words and [own.split() for own in words] != [
                format_words(side.words).split() for side in (ours, theirs)
            ]:
                raise InputError(
                    f"{self.name}, line {number}: these are not the words of segment {number}. Keep the words that "
                    "`hypotaxis align --words` wrote, or give the texts with spaces between words and --pretokenized."
                )
            pair = read_links(ours.words, theirs.words, links, f"{self.name}, line {number}")
            found.append(np.array(sorted(pair.possible), np.int64).reshape(-1, 2))
        return found


class GivenLinks:
    """A user's links, a line a segment, with or without the words that `align --words` puts before them."""

    def __init__(self, text: Text, encoding: str | None, segments: int | None) -> None:
        lines = open_lines(text, "links", encoding)
        self.name, self.path = lines.name, Path(text).absolute() if isinstance(text, os.PathLike) else None
        count, filled, whole = 0, 0, hashlib.sha256()
        for count, line in enumerate(lines, 1):
            whole.update(f"{line}\n".encode())
            filled = count if line.strip() else filled
        if segments is not None and not filled <= segments <= count:
            raise self._miscounted(f"{count:,} lines for {segments:,} segments")
        self.digest, self._lines = whole.hexdigest(), enumerate(lines, 1)

    def _miscounted(self, found: str) -> InputError:
        return InputError(f"{self.name} has {found}. Give a line for each segment, as `hypotaxis align` writes them.")

    def take(self, count: int) -> LinkLines:
        if len(lines := list(islice(self._lines, count))) < count:
            raise self._miscounted("fewer lines than there are segments")
        return LinkLines(self.name, lines)

    def finish(self) -> None:
        if any(line.strip() for _, line in self._lines):
            raise self._miscounted("more lines than there are segments")
