"""The numbers that Word puts before paragraphs, such as a claim's. Its file holds only the rules for them."""

from typing import NamedTuple
from zipfile import ZipFile

import regex

from hypotaxis.io.docx_package import part_elements, supporting_part
from hypotaxis.io.markup import Element, attribute, local_name

_ROMAN_TENS = "", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"
_ROMAN_ONES = "", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"
_CHINESE_TENS = "", "十", "二十", "三十", "四十", "五十", "六十", "七十", "八十", "九十"
_CHINESE_ONES = "", "一", "二", "三", "四", "五", "六", "七", "八", "九"
_MAX_CIRCLED = 20  # Unicode's run from ① ends at ⑳
_MAX_DIGITS = 9
_MAX_TEMPLATE_LENGTH = 100


class _Level(NamedTuple):
    """How a list numbers the paragraphs at one depth."""

    start: int
    style: str  # such as `decimal`, `lowerRoman` or `bullet`
    template: str  # as in `%1.%2`, where %1 stands for the first level's number
    legal: bool  # every number in it is in figures


class _List(NamedTuple):
    levels: dict[int, _Level]  # by depth
    counters: dict[int, int]  # the last number at each depth; lists that share a definition share these


class _ListReference(NamedTuple):
    """What a paragraph or a style says of its list. What it does not say is empty."""

    list_id: str = ""
    depth: str = ""

    @classmethod
    def of(cls, element: Element) -> "_ListReference":
        return cls(attribute(element, "{*}pPr/{*}numPr/{*}numId"), attribute(element, "{*}pPr/{*}numPr/{*}ilvl"))


def _integer(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) <= _MAX_DIGITS else default


def _format_number(number: int, style: str) -> str:
    """Writes 4 as `iv`, `D`, `④` or `四`. Other styles, and numbers past 99, are written in figures."""
    text = f"{number:02}" if style == "decimalZero" else str(number)
    if not 0 < number < 100:
        return text
    tens, ones = divmod(number, 10)
    if style.endswith("Letter"):  # z is followed by aa, bb and so on
        rounds, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    elif style.endswith("Roman"):
        text = _ROMAN_TENS[tens] + _ROMAN_ONES[ones]
    elif "EnclosedCircle" in style and number <= _MAX_CIRCLED:
        text = chr(ord("①") + number - 1)
    elif "Counting" in style:
        text = _CHINESE_TENS[tens] + _CHINESE_ONES[ones]
    return text.upper() if style.startswith("upper") else text


def _depth(element: Element) -> int:
    return _integer(attribute(element, name="ilvl"), 0)


def _read_levels(definition: Element) -> dict[int, _Level]:
    return {
        _depth(level): _Level(
            start=_integer(attribute(level, "{*}start"), 0),
            style=attribute(level, ".//{*}numFmt"),
            template=attribute(level, "{*}lvlText")[:_MAX_TEMPLATE_LENGTH],
            legal=level.find("{*}isLgl") is not None,
        )
        for level in definition.iter("{*}lvl")
    }


class Numbering:
    """A document's lists. Those that share a definition count on from each other, unless one states its start."""

    def __init__(self, archive: ZipFile, name: str) -> None:
        self._lists: dict[str, _List] = {}
        self._restarts: dict[tuple[str, int], int] = {}  # by list and depth, the number that comes next
        self._styles: dict[str, _ListReference] = {}
        self._read_lists(archive, name)
        if self._lists:
            for style in part_elements(archive, supporting_part(archive, "styles"), name, "style"):
                self._styles[attribute(style, name="styleId")] = _ListReference.of(style)

    def _read_lists(self, archive: ZipFile, name: str) -> None:
        definitions: dict[str, dict[int, _Level]] = {}
        counters: dict[str, dict[int, int]] = {}
        for element in part_elements(archive, supporting_part(archive, "numbering"), name, "abstractNum", "num"):
            if local_name(element) == "abstractNum":
                definitions[attribute(element, name="abstractNumId")] = _read_levels(element)
                continue
            list_id = attribute(element, name="numId")
            definition_id = attribute(element, "{*}abstractNumId")
            levels = definitions.get(definition_id, {}) | _read_levels(element)
            self._lists[list_id] = _List(levels, counters.setdefault(definition_id, {}))
            for override in element.iterfind("{*}lvlOverride[{*}startOverride]"):
                self._restarts[list_id, _depth(override)] = _integer(attribute(override, "{*}startOverride"), 1)

    def next_label(self, paragraph: Element) -> str:
        """Counts a paragraph and returns its number, which is empty for a bullet. Call it once for each, in order."""
        direct = _ListReference.of(paragraph)
        styled = self._styles.get(attribute(paragraph, "{*}pPr/{*}pStyle"), _ListReference())
        list_id = direct.list_id or styled.list_id
        depth = _integer(direct.depth or styled.depth, 0)
        levels, counters = self._lists.get(list_id, _List({}, {}))
        level = levels.get(depth)
        if level is None or level.style in ("bullet", "none"):
            return ""
        following = counters.get(depth, level.start - 1) + 1
        counters[depth] = self._restarts.pop((list_id, depth), following)
        for deeper in [other for other in counters if other > depth]:
            del counters[deeper]

        def fill(placeholder: regex.Match[str]) -> str:
            cited_depth = int(placeholder[1]) - 1
            cited = levels.get(cited_depth)
            if cited is None:
                return ""
            return _format_number(counters.get(cited_depth, cited.start), "decimal" if level.legal else cited.style)

        return regex.sub(r"%(\d)", fill, level.template)
