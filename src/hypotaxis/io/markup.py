"""Streams XML safely, and takes inline tags out of text."""

import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any

import regex
from lxml import etree

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.limits import MAX_XML_DEPTH, MAX_XML_TAGS

Element = Any
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
FORBIDDEN = regex.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # in XML, even as references

_FORBIDDEN_OR_REFERRED = regex.compile(
    rf"{FORBIDDEN.pattern}|(?i:&#x0*(?:[0-8bcef]|1[\da-f]);|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);)"
)
_CODES = [f"{{*}}{name}" for name in ("bpt", "ept", "it", "ph", "ut", "x", "sub")]  # what they hold is not text
_TOO_DEEP = etree.XPath(f"boolean(ancestor::*[{MAX_XML_DEPTH}] | {'*/' * (MAX_XML_DEPTH - 1)}*)")
_GAP = "\ufdd0"  # where a tag stood that may have parted two words
_PAIRED = regex.compile(
    r"(?is)<(a|b|i|u|em|strong|span|code|kbd|font|sub|sup|small|p|li|g)\b[^<>]{0,500}>(?=.{0,2000}?</\1>)"
)
_NUMBERED = regex.compile(r"</?(?!h\d)[a-z]{1,2}\d{1,3}/?>")  # OmegaT's
_BREAK = regex.compile(r"(?i)<br\d* ?/?>")
_PARTING = regex.compile(rf"(?<=[\p{{Latin}}\d.,;:!?]){_GAP}+(?=[\p{{Latin}}\d])")


def elements(text: IO[str], name: str, tags: Iterable[str]) -> Iterator[Element]:
    """Each element with one of these names, whole and with its ancestors. What came before it is freed.

    No file or address that the document names is read, and the library caps how far entities may expand.
    Control characters, which translation tools write though XML forbids them, become spaces.
    """
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{tag}" for tag in tags],
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        huge_tree=True,  # SDLXLIFF embeds its original file as one text
        remove_comments=True,
        remove_pis=True,
    )
    held, opened, started = "", 0, False
    try:
        for chunk in iter(partial(text.read, 1 << 16), ""):
            chunk = held + chunk if started else chunk.lstrip("\ufeff \t\r\n")
            cut = at if (at := chunk.rfind("&", -9)) >= 0 else len(chunk)  # a reference may go on in the next chunk
            held, opened, started = chunk[cut:], opened + chunk.count("<"), True
            if opened > MAX_XML_TAGS:
                raise InputError(
                    f"{name} has more than the limit of {MAX_XML_TAGS:,} tags in one unit. Export it again."
                )
            parser.feed(_FORBIDDEN_OR_REFERRED.sub(" ", chunk[:cut]).encode())
            for _, element in parser.read_events():
                if _TOO_DEEP(element):
                    raise _too_deep(name)
                yield element
                opened = 0
                if next(element.iterancestors(*(f"{{*}}{tag}" for tag in tags)), None) is None:
                    _free(element)
        parser.feed(held.encode())
        parser.close()
    except etree.XMLSyntaxError as error:
        if "depth in document" in error.msg:  # the library's own limit, which is higher
            raise _too_deep(name) from None
        raise InputError(f"{name} is not well-formed XML: {error.msg}. Mend that, or export it again.") from None
    except UnicodeError:
        raise InputError(f"{name} mixes encodings. Export it again in UTF-8, or give --encoding.") from None


def _too_deep(name: str) -> InputError:
    return InputError(f"{name} nests tags past the limit of {MAX_XML_DEPTH} levels. Export it again.")


def _free(element: Element) -> None:
    element.clear()
    for own in element, *element.iterancestors():
        while own.getprevious() is not None:
            del own.getparent()[0]


def local(element: Element) -> str:
    """Its name without the namespace."""
    return str(element.tag.rpartition("}")[2])


def attribute(parent: Element, path: str = ".", name: str = "val") -> str:
    """Of the first element on a path, in any namespace; or empty."""
    found = parent.find(path)
    return "" if found is None else next((own for key, own in found.items() if key.rpartition("}")[2] == name), "")


def without_tags(text: str) -> str:
    """Less the HTML and the numbered tags that tools leave in text. One that is never closed is text, and stays."""
    if "<" in text:
        for tag in {found[1].lower() for found in _PAIRED.finditer(text)}:
            text = regex.sub(rf"(?i)</?{tag}\b[^<>]{{0,500}}>", _GAP * (tag in ("p", "li")), text)
        text = _NUMBERED.sub("", _BREAK.sub(_GAP, text))
    return (_PARTING.sub(" ", text).replace(_GAP, "") if _GAP in text else text).strip()


def inline_text(element: Element | None) -> str:
    """The text of a segment in TMX or XLIFF, on one line."""
    if element is None:
        return ""
    if len(element):
        for own in list(element.iterdescendants("{*}ph", "{*}x", "{*}cp", "{*}mrk")):
            if local(own) != "mrk":
                own.tail = _GAP + (own.tail or "")
            elif own.get("mtype") == "x-sdl-deleted":
                own.tag = "x"
        etree.strip_elements(element, *_CODES, with_tail=False)
    return without_tags(_GAP.join(filter(None, map(str.strip, "".join(element.itertext()).split("\n")))))


def storable(text: str, place: str) -> str:
    """The text as XML can hold it."""
    if not FORBIDDEN.search(text):
        return text
    message = f"XML cannot hold a control character in {place}. A space is written for it."
    warnings.warn(message, InputWarning, stacklevel=2)
    return FORBIDDEN.sub(" ", text)
