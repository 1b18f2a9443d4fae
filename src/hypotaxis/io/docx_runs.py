"""A paragraph of Word as runs and codes, and back.

A code's markup is a tuple of XML texts and of elements, which are written as they stand.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import regex

from hypotaxis.core.language import HAN
from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.io.docx_text import (
    UNKNOWN_SYMBOL,
    characters,
    in_script,
    is_hidden,
    is_tool_tag,
    ruby_base,
    visible_text,
)
from hypotaxis.io.inline import Code, Inline, Role, Run, Token, merge_runs, plain_text
from hypotaxis.io.markup import Element, attribute, local_name, xml_safe
from hypotaxis.io.xml_text import XmlText, escape_text, new_element, qualified_name

Markup = tuple[str | Element, ...]

_CONTAINERS = "hyperlink", "fldSimple", "sdt", "smartTag", "customXml", "ins", "moveTo", "dir", "bdo"
_PROPERTIES = "pPr", "rPr", "smartTagPr", "customXmlPr", "fldData"
_STALE = "proofErr", "lastRenderedPageBreak", "softHyphen"  # they hold only of the source's words
_BREAKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n"}
_RANGE_EDGE = lazy_pattern(r"(?<kind>bookmark|perm|\w+Range)(?<edge>Start|End)")
_FONT_HINT = lazy_pattern(r"""\s\w+:hint=["']\w*["']""")
_INVISIBLE_PROPERTY = lazy_pattern(r"<\w+:(?:lang|noProof)\b[^<>]*/>|<\w+:rFonts\s*/>|</?\w+:rPr\s*/?>|\s")
_TOOL_TAG = lazy_pattern(
    r"""
      < (?<name> [^<>/]+ ) (?<opens>) > | </ (?<name> [^<>/]+ ) (?<closes>) >   # of Trados
    | \[ \d+ (?<opens>) \} | \{ \d+ (?<closes>) \]                              # of memoQ
    | (?s: . [^<\[{]* )
    """,
    regex.VERBOSE,
)
_ORDINAL_ENDING = lazy_pattern(r"(?:st|nd|rd|th)\s*")
_ADDRESS = lazy_pattern(r"\w+://[!-~]+|www\.[!-~]+|[\w.+-]+@[\w.-]+", regex.ASCII)
_MERGE_FIELD = lazy_pattern(r"\s*MERGEFIELD\b")


@dataclass(frozen=True)
class RunStyle:
    looks: str  # its properties, less those that do not show
    run: Element = field(compare=False)  # one that has them


class Range(NamedTuple):
    """The `pair` of the codes of a bookmark, a comment or the like, which a document may have only once."""

    kind: str
    id: str


@dataclass
class _Field:
    """A field of Word that has begun and not ended."""

    start: int  # the index of its first token
    parent: Element  # of its first run
    instruction: str = ""
    result_start: int | None = None


def run_markup(xml: XmlText, run: Element, *content: str | Element) -> Markup:
    """A run like this one, with other content."""
    return xml.opening(run), *run.findall("{*}rPr"), *content, xml.closing(run)


def _text_element(run: Element, text: str) -> str:
    safe_text = escape_text(xml_safe(text, "a draft"))
    return new_element(qualified_name(run, "t"), safe_text, {"xml:space": "preserve"})


def token_markup(xml: XmlText, token: Token, in_english: bool = False) -> Markup:
    """In English, a run loses the hint by which Word gives its quotation marks a Chinese font."""
    if isinstance(token, Code):
        return token.markup
    assert isinstance(token.style, RunStyle)
    run = token.style.run
    properties = "".join(map(xml.outer, run.findall("{*}rPr")))
    if in_english:
        properties = _FONT_HINT.sub("", properties)
    return (xml.opening(run) + properties + _text_element(run, token.text) + xml.closing(run),)


def _has_words(tokens: Inline) -> bool:
    text = "".join(token.text for token in tokens if isinstance(token, Run)).strip()
    return any(map(str.isalpha, text)) and not _ADDRESS.fullmatch(text)


def _script_of(token: Token) -> str:
    if isinstance(token, Code) or not isinstance(token.style, RunStyle):
        return ""
    return attribute(token.style.run, "{*}rPr/{*}vertAlign").replace("baseline", "")


def _is_blank_to_fill(token: Token) -> bool:
    """Underlined spaces are a line to write on."""
    if isinstance(token, Code) or not isinstance(token.style, RunStyle):
        return False
    is_underlined = attribute(token.style.run, "{*}rPr/{*}u") not in ("", "none")
    return is_underlined and len(token.text) > 1 and token.text.isspace()


class _ParagraphReader:
    def __init__(self, xml: XmlText) -> None:
        self._xml = xml
        self._tokens: list[Token] = []
        self._fields: list[_Field] = []

    def read(self, paragraph: Element) -> list[Token]:
        self._read_children(paragraph)
        return merge_runs(self._with_codes_for_special_runs(merge_runs(self._tokens)))

    def _with_codes_for_special_runs(self, tokens: Inline) -> Iterator[Token]:
        """Raised and lowered text is no word of the sentence, unless it is Chinese or an ordinal's ending."""
        for previous, token in zip([None, *tokens], tokens, strict=False):
            script = _script_of(token)
            if _is_blank_to_fill(token):
                yield Code(Role.VARIABLE, token_markup(self._xml, token), token.text)
            elif not script or HAN.search(token.text) or token.text.isspace():
                yield token
            elif isinstance(previous, Run) and _ORDINAL_ENDING.fullmatch(token.text):
                yield previous._replace(text=token.text)
            elif previous is None and len(tokens) == 1:
                yield token
            else:
                yield self._script_code(token, in_script(token.text, script))

    def _script_code(self, token: Token, text: str) -> Code:
        """A citation such as [1] is an anchor, ² is shown to the translator, and ^(1.5) is hidden from it."""
        markup = token_markup(self._xml, token)
        if text == token.text:
            return Code(Role.ANCHOR, markup, text)
        return Code(Role.LITERAL if len(text) == len(token.text) else Role.VARIABLE, markup, text.strip())

    def _read_children(self, parent: Element) -> None:
        for element in parent:
            name = local_name(element)
            if name in _PROPERTIES + _STALE:
                continue
            if name == "r":
                self._read_run(element)
            elif name in _CONTAINERS:
                self._read_container(element)
            elif edge := _RANGE_EDGE.fullmatch(name):
                role = Role.OPEN if edge["edge"] == "Start" else Role.CLOSE
                self._tokens.append(Code(role, (element,), pair=Range(edge["kind"], attribute(element, name="id"))))
            elif name in ("oMath", "oMathPara"):
                self._tokens.append(Code(Role.VARIABLE, (element,), visible_text(element)))
            else:
                self._tokens.append(Code(Role.ANCHOR, (element,)))

    def _read_container(self, element: Element) -> None:
        """One without words, such as a check box or a link that shows its address, is a single code."""
        holder = element.find("{*}sdtContent") if local_name(element) == "sdt" else element
        contents = [] if holder is None else [child for child in holder if local_name(child) not in _PROPERTIES]
        if not contents:
            self._tokens.append(Code(Role.ANCHOR, (element,)))
            return
        extents = self._xml.extents
        opening = self._xml.text[extents[element].start : extents[contents[0]].start]
        closing = self._xml.text[extents[contents[-1]].end : extents[element].end]
        start = len(self._tokens)
        self._tokens.append(Code(Role.OPEN, (opening,), pair=element))
        self._read_children(holder)
        self._tokens.append(Code(Role.CLOSE, (closing,), pair=element))

        tokens = self._tokens[start:]
        has_loose_field = any(isinstance(token, Code) and token.keeps_order for token in tokens)
        is_merge_field = _MERGE_FIELD.match(attribute(element, name="instr"))
        is_change = local_name(element) in ("ins", "moveTo")
        if not has_loose_field and not is_change and (is_merge_field or not _has_words(tokens)):
            self._tokens[start:] = [self._single_code(tokens, (element,))]

    def _single_code(self, tokens: Inline, markup: Markup) -> Code:
        """What shows nothing or is raised, such as an index entry or a citation, is an anchor."""
        text = plain_text(tokens)
        is_level = any(isinstance(token, Run) and not _script_of(token) for token in tokens)
        return Code(Role.VARIABLE if is_level else Role.ANCHOR, markup, text)

    def _read_run(self, run: Element) -> None:
        if is_tool_tag(run):
            self._tokens += self._tool_tags(run)
            return
        properties = _FONT_HINT.sub("", "".join(map(self._xml.outer, run.findall("{*}rPr"))))
        style = RunStyle(_INVISIBLE_PROPERTY.sub("", properties), run)
        hidden = is_hidden(run)
        for part in run:
            name = local_name(part)
            if name in ("fldChar", "instrText"):
                self._read_field_part(part, style)
            elif name in _PROPERTIES + _STALE:
                continue
            elif hidden:
                self._tokens.append(Code(Role.ANCHOR, run_markup(self._xml, run, part)))
            else:
                self._tokens.append(self._part_token(part, style))

    def _tool_tags(self, run: Element) -> Iterator[Code]:
        """The inline tags that Trados and memoQ spell out in their tables for review."""
        for match in _TOOL_TAG.finditer("".join(map(characters, run))):
            markup = run_markup(self._xml, run, _text_element(run, match[0]))
            if match["opens"] is None and match["closes"] is None:
                yield Code(Role.VARIABLE, markup)
            else:
                yield Code(Role.CLOSE if match["opens"] is None else Role.OPEN, markup, pair=match["name"] or "memoQ")

    def _part_token(self, part: Element, style: RunStyle) -> Token:
        """A pronunciation guide goes with the characters that it stands over."""
        name = local_name(part)
        if name in ("t", "noBreakHyphen"):
            return Run(characters(part), style)
        if name == "ruby":
            return Run(visible_text(part), style)
        markup = run_markup(self._xml, style.run, part)
        if name in _BREAKS:
            return Code(Role.LITERAL, markup, _BREAKS[name])
        if name == "sym":
            symbol = characters(part)
            return Code(Role.VARIABLE if symbol == UNKNOWN_SYMBOL else Role.LITERAL, markup, symbol)
        stands_in_line = name == "object" or part.find("{*}inline") is not None
        return Code(Role.VARIABLE if stands_in_line else Role.ANCHOR, markup)

    def _read_field_part(self, part: Element, style: RunStyle) -> None:
        """The parts of a field that does not end in the element where it begins stay loose, and keep their order."""
        kind = attribute(part, name="fldCharType")
        if kind == "begin":
            self._fields.append(_Field(len(self._tokens), style.run.getparent()))
        self._tokens.append(Code(Role.ANCHOR, run_markup(self._xml, style.run, part), keeps_order=True))
        if not self._fields:
            return
        if local_name(part) == "instrText":
            self._fields[-1].instruction += part.text or ""
        elif kind == "separate":
            is_level = self._fields[-1].parent is style.run.getparent()
            self._fields[-1].result_start = len(self._tokens)
            if not is_level:
                self._fields[-1].parent = None
        elif kind == "end":
            ended = self._fields.pop()
            if ended.parent is style.run.getparent():
                self._tokens[ended.start :] = self._field_tokens(ended, style)

    def _field_tokens(self, ended: _Field, style: RunStyle) -> list[Token]:
        """The words of a field's result are translated. A field without any, such as a page number, is one code."""

        def markup_of(tokens: Inline) -> Markup:
            return tuple(part for token in tokens for part in token_markup(self._xml, token))

        if base := ruby_base(ended.instruction):
            return [Run(base, style)]
        result = [] if ended.result_start is None else self._tokens[ended.result_start : -1]
        if not _has_words(result) or _MERGE_FIELD.match(ended.instruction):
            return [self._single_code(result, markup_of(self._tokens[ended.start :]))]
        opening = Code(Role.OPEN, markup_of(self._tokens[ended.start : ended.result_start]), pair=object())
        return [opening, *result, replace(opening, role=Role.CLOSE, markup=markup_of(self._tokens[-1:]))]


def paragraph_tokens(xml: XmlText, paragraph: Element) -> list[Token]:
    """All of a paragraph but its properties. Its text boxes are within codes, and have paragraphs of their own."""
    return _ParagraphReader(xml).read(paragraph)
