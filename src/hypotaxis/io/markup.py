"""Reads XML safely, and takes inline tags out of text."""

import html
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from html.entities import html5
from typing import IO, Any

import regex
from lxml import etree

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.core.limits import MAX_XML_DEPTH, MAX_XML_TAGS

Element = Any  # lxml's, which has no type stubs
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
XML_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'

_PARSER_OPTIONS = {
    "encoding": "utf-8",
    "resolve_entities": "internal",
    "no_network": True,
    "huge_tree": True,  # SDLXLIFF embeds its original file as one text
    "remove_comments": True,
    "remove_pis": True,
}
_LEADING_BLANKS = "\ufeff \t\r\n"
_CHUNK_SIZE = 1 << 16  # characters
_MAX_REFERENCE_LENGTH = 9  # how far from a chunk's end a character reference that it cuts is looked for
_FORBIDDEN = lazy_pattern(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # in XML, even as references
_FORBIDDEN_OR_REFERENCE = lazy_pattern(
    rf"""
    {_FORBIDDEN.pattern}
    | (?i:
        &\#x0* (?: [0-8bcef] | 1[\da-f] ) ;              # the same control characters, in hexadecimal
      | &\#0* (?: [0-8] | 1[124-9] | 2\d | 3[01] ) ;     # and in decimal
    )
    """,
    regex.VERBOSE,
)
_IS_TOO_DEEP = etree.XPath(f"boolean(ancestor::*[{MAX_XML_DEPTH}] | {'*/' * (MAX_XML_DEPTH - 1)}*)")

# The inline elements of TMX and XLIFF that hold the original's formatting codes, and no text.
_CODE_TAGS = [f"{{*}}{name}" for name in ("bpt", "ept", "it", "ph", "ut", "x", "sub")]
_TRACKED_CHANGES = {"x-sdl-deleted": "deletion", "x-sdl-added": "insertion", "del": "deletion", "ins": "insertion"}
GAP = "\ufdd0"  # a noncharacter, put where a tag stood that may have parted two words
_GAP_BETWEEN_WORDS = lazy_pattern(rf"(?<=[\p{{Latin}}\d.,;:!?]){GAP}+(?=[\p{{Latin}}\d])")
_CLOSED_HTML_TAG = lazy_pattern(
    r"""
    < (a|b|i|u|em|strong|span|code|kbd|font|sub|sup|small|p|li|g) \b [^<>]{0,500} >
    (?= .{0,2000}? </\1> )
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.DOTALL,
)
_PARTING_TAG = lazy_pattern(r"(?i)</?(?:p|li)\b|<br\d* ?/?>")  # those that stand between two words
_NUMBERED_TAG = lazy_pattern(r"</?(?!h\d)[a-z]{1,2}\d{1,3}/?>")  # OmegaT's, such as <s0>
_CHARACTER_REFERENCE = lazy_pattern(r"&#?\w{1,32};")  # only with its semicolon: `R&D&notes` holds none
LINE_BREAK_TAG = lazy_pattern(r"(?i:<br\d* ?/?>)")


def iter_elements(text: IO[str], name: str, tags: Iterable[str]) -> Iterator[Element]:
    """Yields each element that has one of these tags, whole and with its ancestors. What came before it is freed.

    No file or address that the document names is read, and the library caps how far entities may expand.
    Control characters, which translation tools write though XML forbids them, become spaces.
    """
    qualified_tags = [f"{{*}}{tag}" for tag in tags]
    parser = etree.XMLPullParser(tag=qualified_tags, **_PARSER_OPTIONS)
    carried = ""  # the end of the last chunk, where a reference may go on in the next
    tags_in_unit = 0
    with _explaining_errors(name):
        for number, chunk in enumerate(iter(partial(text.read, _CHUNK_SIZE), "")):
            chunk = carried + chunk if number else chunk.lstrip(_LEADING_BLANKS)
            tags_in_unit += chunk.count("<")
            if tags_in_unit > MAX_XML_TAGS:
                raise InputError(
                    f"{name} has more than the limit of {MAX_XML_TAGS:,} tags in one unit. Export it again."
                )
            chunk, carried = _cut_before_reference(chunk)
            parser.feed(_FORBIDDEN_OR_REFERENCE.sub(" ", chunk).encode())
            for _, element in parser.read_events():
                if _IS_TOO_DEEP(element):
                    raise _too_deep(name)
                yield element
                tags_in_unit = 0
                if not has_ancestor(element, *qualified_tags):
                    _free(element)
        parser.feed(carried.encode())
        parser.close()


def parse_xml(text: str, name: str) -> Element:
    """Returns the root of a whole document, which is read as in `iter_elements`."""
    with _explaining_errors(name):
        cleaned = _FORBIDDEN_OR_REFERENCE.sub(" ", text.lstrip(_LEADING_BLANKS))
        root = etree.fromstring(cleaned.encode(), etree.XMLParser(**_PARSER_OPTIONS))
    if _IS_TOO_DEEP(root):
        raise _too_deep(name)
    return root


@contextmanager
def _explaining_errors(name: str) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        if "depth in document" in error.msg:  # the library's limit, which is higher than MAX_XML_DEPTH
            raise _too_deep(name) from None
        raise InputError(f"{name} is not well-formed XML: {error.msg}. Mend that, or export it again.") from None
    except UnicodeError:
        raise InputError(f"{name} mixes encodings. Export it again in UTF-8, or give --encoding.") from None


def _cut_before_reference(chunk: str) -> tuple[str, str]:
    cut = chunk.rfind("&", -_MAX_REFERENCE_LENGTH)
    return (chunk, "") if cut < 0 else (chunk[:cut], chunk[cut:])


def _too_deep(name: str) -> InputError:
    return InputError(f"{name} nests tags past the limit of {MAX_XML_DEPTH} levels. Export it again.")


def _free(element: Element) -> None:
    """Empties the element, and deletes all that stands before it in the document."""
    element.clear()
    for node in element, *element.iterancestors():
        while node.getprevious() is not None:
            del node.getparent()[0]


def has_ancestor(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def without_namespace(name: str) -> str:
    return name.rpartition("}")[2]


def local_name(element: Element) -> str:
    """The element's tag without its namespace."""
    return without_namespace(element.tag)


def attribute(parent: Element, path: str = ".", name: str = "val") -> str:
    """An attribute, in any namespace, of the first element on a path. It is empty if either is missing."""
    element = parent.find(path)
    if element is None:
        return ""
    return next((text for key, text in element.items() if without_namespace(key) == name), "")


def tag_pattern(text: str) -> regex.Pattern[str]:
    """Matches the tags in this text: the numbered ones, line breaks, and the kinds of HTML tag that it closes."""
    names = sorted({match[1].lower() for match in _CLOSED_HTML_TAG.finditer(text)})
    html_tags = [rf"(?i:</?{name}\b[^<>]{{0,500}}>)" for name in names]
    return regex.compile("|".join([*html_tags, LINE_BREAK_TAG.pattern, _NUMBERED_TAG.pattern]))


def without_tags(text: str) -> str:
    """Takes out the HTML and the numbered tags that tools leave in text. A tag that is never closed is text.

    `The <b>door</b><br>opened.` becomes `The door opened.`
    """
    if "<" in text:
        text = tag_pattern(text).sub(lambda match: GAP if _PARTING_TAG.match(match[0]) else "", text)
    return close_gaps(text).strip()


def unescape(text: str) -> str:
    """Puts its character for each reference such as `&amp;`. `&notes;` is none, though it opens with one."""

    def character(match: regex.Match[str]) -> str:
        is_known = match[0][1] == "#" or match[0][1:] in html5
        return html.unescape(match[0]) if is_known else match[0]

    return _CHARACTER_REFERENCE.sub(character, text)


def close_gaps(text: str) -> str:
    """Makes a space of each `GAP` between two words in Latin letters, and takes out the others."""
    return _GAP_BETWEEN_WORDS.sub(" ", text).replace(GAP, "") if GAP in text else text


def tracked_change(element: Element) -> str:
    """`deletion` or `insertion` if an inline element marks such a change of Trados or memoQ, and else empty."""
    if local_name(element) != "mrk":
        return ""
    kind = element.get("mtype")
    return _TRACKED_CHANGES.get(attribute(element, name="tctype") if kind == "x-mq-tc" else kind, "")


def _strip_codes(element: Element) -> None:
    """Removes formatting codes and tracked deletions. A placeholder leaves a gap."""
    for inline in list(element.iterdescendants("{*}ph", "{*}x", "{*}cp", "{*}mrk")):
        if local_name(inline) != "mrk":
            inline.tail = GAP + (inline.tail or "")
        elif tracked_change(inline) == "deletion":
            inline.tag = "x"
    etree.strip_elements(element, *_CODE_TAGS, with_tail=False)


def inline_text(element: Element | None) -> str:
    """The text of a segment in TMX or XLIFF, on one line."""
    if element is None:
        return ""
    if len(element):
        element = deepcopy(element)
        _strip_codes(element)
    lines = map(str.strip, "".join(element.itertext()).split("\n"))
    return without_tags(GAP.join(filter(None, lines)))


def xml_safe(text: str, place: str) -> str:
    """The text with a space, and a warning that names the `place`, for each character that XML cannot hold."""
    if not _FORBIDDEN.search(text):
        return text
    message = f"XML cannot hold a control character in {place}. A space is written for it."
    warnings.warn(message, InputWarning, stacklevel=2)
    return _FORBIDDEN.sub(" ", text)


def xml_line(element: Element) -> bytes:
    """The element in UTF-8, with a line break after it."""
    return etree.tostring(element, encoding="utf-8", with_tail=False) + b"\n"
