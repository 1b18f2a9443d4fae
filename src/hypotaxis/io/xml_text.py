"""An XML document that knows where in its text each element stands, so that it can be edited in place."""

import html
from collections.abc import Mapping
from typing import NamedTuple

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.io.markup import Element, local_name, parse_xml
from hypotaxis.io.splicing import Edit, splice

Attributes = Mapping[str, str | None]  # by name; None takes one away

_QUOTED = r""" "[^"]*+" | '[^']*+' """
_MARKUP = regex.compile(
    rf"""
      <!-- .*? --> | <!\[CDATA\[ .*? \]\]> | <\? .*? \?>
    | <!DOCTYPE (?: {_QUOTED} | \[ (?: <!--.*?--> | {_QUOTED} | [^\]] )*+ \] | [^>] )*+ >
    | (?<end_tag> </ [^>]*+ > )
    | (?<start_tag> < (?: [^>"']++ | {_QUOTED} )*+ > )
    """,
    regex.VERBOSE | regex.DOTALL,
)
_ATTRIBUTE = regex.compile(rf"\s+ (?<name> [^\s=]+ ) \s*=\s* (?: {_QUOTED} )", regex.VERBOSE)
_DECLARED_ENCODING = regex.compile(r"""\ufeff?\s*<\?xml[^>]*?encoding\s*=\s*["'](?!utf-8["'])\K[^"']*""", regex.I)
_SPACE_BEFORE = regex.compile(r"(?r)\s*")


class Extent(NamedTuple):
    """Where an element stands. One such as `<a/>` has its empty content at its end."""

    start: int
    content_start: int
    content_end: int
    end: int


def _extents(text: str) -> list[Extent]:
    """Those of a well-formed document's elements, in its order."""
    extents: list[Extent] = []
    open_indices = []
    for match in _MARKUP.finditer(text):
        start, end = match.span()
        if match["start_tag"]:
            if not match[0].endswith("/>"):
                open_indices.append(len(extents))
            extents.append(Extent(start, end, end, end))
        elif match["end_tag"]:
            index = open_indices.pop()
            extents[index] = extents[index]._replace(content_end=start, end=end)
    return extents


def qualified_name(relative: Element, name: str) -> str:
    """The name for a new element in the namespace of `relative`."""
    return f"{relative.prefix}:{name}" if relative.prefix else name


def new_element(name: str, content: str, attributes: Attributes | None = None) -> str:
    """The text of an element. `content` is XML."""
    return f"<{name}{_attribute_text(attributes or {})}>{content}</{name}>"


def escape_text(text: str) -> str:
    return html.escape(text, quote=False).replace("\r", "&#13;")


def quote_attribute(value: str) -> str:
    from xml.sax.saxutils import quoteattr  # which imports an HTTP client, and every command imports this file

    return quoteattr(value)


def _attribute_text(attributes: Attributes) -> str:
    return "".join(f" {name}={quote_attribute(value)}" for name, value in attributes.items() if value is not None)


class XmlText:
    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.root = parse_xml(text, name)
        elements = list(self.root.iter())
        extents = _extents(text)
        if len(elements) != len(extents):
            raise InputError(f"{name} has entities that hold tags, so it cannot be written back. Export it again.")
        self.extents: dict[Element, Extent] = dict(zip(elements, extents, strict=True))

    def outer(self, element: Element) -> str:
        extent = self.extents[element]
        return self.text[extent.start : extent.end]

    def inner(self, element: Element) -> str:
        extent = self.extents[element]
        return self.text[extent.content_start : extent.content_end]

    def opening(self, element: Element, changes: Attributes | None = None) -> str:
        """The start tag, with changed attributes. That of `<a/>` is `<a>`."""
        extent = self.extents[element]
        tag = self.text[extent.start : extent.content_start].removesuffix(">").removesuffix("/")
        if not changes:
            return f"{tag}>"
        remaining = dict(changes)

        def change(match: regex.Match[str]) -> str:
            name = match["name"]
            return _attribute_text({name: remaining.pop(name)}) if name in remaining else match[0]

        return f"{_ATTRIBUTE.sub(change, tag)}{_attribute_text(remaining)}>"

    def closing(self, element: Element) -> str:
        return f"</{qualified_name(element, local_name(element))}>"

    def indentation(self, element: Element) -> str:
        """The white space before an element, with any line break."""
        space = _SPACE_BEFORE.match(self.text, 0, self.extents[element].start)
        return space[0] if space else ""

    def change_attributes(self, element: Element, changes: Attributes) -> Edit:
        start, content_start, _, end = self.extents[element]
        tag = self.opening(element, changes)
        return Edit(start, content_start, tag if content_start < end else f"{tag[:-1]}/>")

    def fill(self, element: Element, content: str, changes: Attributes | None = None) -> Edit:
        """Gives an element other content."""
        extent = self.extents[element]
        return Edit(extent.start, extent.end, self.opening(element, changes) + content + self.closing(element))

    def insert_before(self, element: Element, markup: str) -> Edit:
        start = self.extents[element].start
        return Edit(start, start, markup + self.indentation(element))

    def insert_after(self, element: Element, markup: str) -> Edit:
        end = self.extents[element].end
        return Edit(end, end, self.indentation(element) + markup)

    def remove(self, element: Element) -> Edit:
        extent = self.extents[element]
        return Edit(extent.start - len(self.indentation(element)), extent.end, "")

    def encode(self, edits: list[Edit]) -> bytes:
        """The edited document, in UTF-8."""
        if encoding := _DECLARED_ENCODING.match(self.text):
            edits = [Edit(*encoding.span(), "UTF-8"), *edits]
        return splice(self.text, edits).encode()
