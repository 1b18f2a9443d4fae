"""The numbers that Word puts before paragraphs, such as a claim's. Its file holds only the rules for them."""

import io
from collections.abc import Iterator
from typing import NamedTuple
from zipfile import ZipFile

import regex

from hypotaxis.io.markup import Element, attribute, elements, local

_ROMAN = [("", *own.split()) for own in ("x xx xxx xl l lx lxx lxxx xc", "i ii iii iv v vi vii viii ix")]
_HAN = "零一二三四五六七八九"


class _Level(NamedTuple):
    start: int
    kind: str
    text: str  # %1 stands for the first level's number
    legal: bool  # every number in it is in figures


def _number(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else default


def _spelt(number: int, kind: str) -> str:
    """In figures, where the kind is another or the number past 99."""
    (tens, ones), text = divmod(number, 10), f"{number:02}" if kind == "decimalZero" else str(number)
    if not 0 < number < 100:
        return text
    if kind.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * (1 + (number - 1) // 26)
    elif kind.endswith("Roman"):
        text = _ROMAN[0][tens] + _ROMAN[1][ones]
    elif "EnclosedCircle" in kind and number <= 20:
        text = chr(ord("①") + number - 1)
    elif "Counting" in kind:
        text = _HAN[tens] * (tens > 1) + "十" * (tens > 0) + _HAN[ones] * (ones > 0)
    return text.upper() if kind.startswith("upper") else text


def _levels(parent: Element) -> dict[int, _Level]:
    return {
        _number(attribute(own, name="ilvl"), 0): _Level(
            _number(attribute(own, "{*}start"), 0),
            attribute(own, ".//{*}numFmt"),
            attribute(own, "{*}lvlText")[:100],
            own.find("{*}isLgl") is not None,
        )
        for own in parent.iter("{*}lvl")
    }


def _part(archive: ZipFile, member: str, name: str, *tags: str) -> Iterator[Element]:
    if member in archive.namelist():
        with io.TextIOWrapper(archive.open(member), "utf-8") as text:
            yield from elements(text, name, tags)


class Numbering:
    """Lists that share a definition count on from each other, unless one of them states where it starts."""

    def __init__(self, archive: ZipFile, name: str) -> None:
        defined, self.lists = dict[str, dict[int, _Level]](), dict[str, tuple[dict[int, _Level], dict[int, int]]]()
        counts, self.restarts = dict[str, dict[int, int]](), dict[tuple[str, int], int]()
        for own in _part(archive, "word/numbering.xml", name, "abstractNum", "num"):
            if local(own) == "abstractNum":
                defined[attribute(own, name="abstractNumId")] = _levels(own)
                continue
            key, shared = attribute(own, name="numId"), attribute(own, "{*}abstractNumId")
            self.lists[key] = defined.get(shared, {}) | _levels(own), counts.setdefault(shared, {})
            for override in own.iterfind("{*}lvlOverride[{*}startOverride]"):
                depth = _number(attribute(override, name="ilvl"), 0)
                self.restarts[key, depth] = _number(attribute(override, "{*}startOverride"), 1)
        self.styles = {
            attribute(own, name="styleId"): self._stated(own)
            for own in (_part(archive, "word/styles.xml", name, "style") if self.lists else ())
        }

    @staticmethod
    def _stated(element: Element) -> tuple[str, str]:
        return attribute(element, "{*}pPr/{*}numPr/{*}numId"), attribute(element, "{*}pPr/{*}numPr/{*}ilvl")

    def label(self, paragraph: Element) -> str:
        """Each paragraph is asked once, in order. A bullet is no text."""
        own, styled = self._stated(paragraph), self.styles.get(attribute(paragraph, "{*}pPr/{*}pStyle"), ("", ""))
        key, depth = own[0] or styled[0], _number(own[1] or styled[1], 0)
        levels, counts = self.lists.get(key, ({}, {}))
        if depth not in levels or levels[depth].kind in ("bullet", "none"):
            return ""
        counts[depth] = self.restarts.pop((key, depth), counts.get(depth, levels[depth].start - 1) + 1)
        for deeper in [at for at in counts if at > depth]:
            del counts[deeper]

        def spelt(found: regex.Match[str]) -> str:
            level = levels.get(at := int(found[1]) - 1)
            return _spelt(counts.get(at, level.start), "" if levels[depth].legal else level.kind) if level else ""

        return regex.sub(r"%(\d)", spelt, levels[depth].text)
