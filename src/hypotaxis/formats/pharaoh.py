"""Word links as Pharaoh writes them: `i-j` for a sure link and `ipj` or `i?j` for a possible one, counted from 0."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hypotaxis.errors import InputError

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
