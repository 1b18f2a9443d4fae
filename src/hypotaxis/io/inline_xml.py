"""The inline elements of XLIFF and TMX as codes. The markup of each is its element."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from hypotaxis.core.language import join_lines
from hypotaxis.io.inline import Code, Role, Run, TaggedText, Token, merge_runs
from hypotaxis.io.inline_text import find_tags, find_wraps
from hypotaxis.io.markup import LINE_BREAK_TAG, XML_SPACE, Element, inline_text, local_name, tracked_change
from hypotaxis.io.xml_text import quote_attribute

CONTAINERS = "g", "pc", "mrk", "hi"  # they hold text to translate
_CLOSERS = {"bpt": "ept", "bx": "ex", "sc": "ec", "sm": "em"}  # by the element that opens a stretch
_PAIR_ATTRIBUTES = "rid", "startRef", "i", "id"  # the first that an element has names its pair
_PLACEHOLDERS = "ph", "x"
_INDENTATION = regex.compile(r"(?<before>\S?)\s*\n(?:[ ]{2}|\t)\s*(?=(?<after>\S?))")
_VARIABLE = regex.compile(
    r"""\$? \{+ [ ]? [\w.:]+ [ ]? \}+      # {0}, ${name}, {{ name }}
      | % (?: \d+\$ | \(\w+\) )? [\w@.]+   # %s, %1$s, %(name)s""",
    regex.VERBOSE,
)


def _native_code(element: Element) -> str:
    """What stood in the document from which the segment was taken, if the element says."""
    return "".join(element.itertext()) or element.get("equiv-text") or element.get("equiv", "")


def _keeps_order(element: Element) -> bool:
    return element.get("canReorder", "yes") != "yes"


def _empty_code(element: Element) -> Code:
    """The code of an element that holds no text to translate."""
    name = local_name(element)
    native = _native_code(element)
    pair_id = next(filter(None, map(element.get, _PAIR_ATTRIBUTES)), "")
    code = Code(Role.ANCHOR, element, keeps_order=_keeps_order(element))
    if name in _CLOSERS:
        return replace(code, role=Role.OPEN, pair=(_CLOSERS[name], pair_id))
    if name in _CLOSERS.values():
        return replace(code, role=Role.CLOSE, pair=(name, pair_id))
    if name not in _PLACEHOLDERS:
        return code
    if element.get("ctype") == "lb" or element.get("subType") == "xlf:lb" or LINE_BREAK_TAG.fullmatch(native):
        return replace(code, role=Role.LITERAL, text="\n")
    return replace(code, role=Role.VARIABLE, text=native if _VARIABLE.fullmatch(native) else "")


def _unindent(match: regex.Match[str]) -> str:
    if match["before"] and match["after"]:
        return join_lines([match["before"], match["after"]])[:-1]
    return match["before"] + " "


def _tokens(parent: Element, keeps_spaces: bool) -> Iterator[Token]:
    def run(text: str | None) -> Run:
        is_indented = text and "\n" in text and not keeps_spaces
        return Run(_INDENTATION.sub(_unindent, text or "") if is_indented else text or "")

    yield run(parent.text)
    for element in parent:
        if change := tracked_change(element):
            if change == "insertion":
                yield from _tokens(element, keeps_spaces)
        elif local_name(element) not in CONTAINERS:
            yield _empty_code(element)
        elif element.get("mtype") == "protected" or element.get("translate") == "no":
            yield Code(Role.VARIABLE, element, inline_text(element))
        else:
            yield Code(Role.OPEN, element, pair=element, keeps_order=_keeps_order(element))
            yield from _tokens(element, keeps_spaces)
            yield Code(Role.CLOSE, element, pair=element)
        yield run(element.tail)


def segment_tokens(segment: Element) -> list[Token]:
    """A segment with its tracked changes accepted, and without the indentation of its XML.

    Tags that are spelt out in its text are codes too, whose markup is text.
    """
    answers = (element.get(XML_SPACE) for element in (segment, *segment.iterancestors()))
    keeps_spaces = next(filter(None, answers), "") == "preserve"
    return find_wraps(find_tags(merge_runs(_tokens(segment, keeps_spaces))))


def _spelling(code: Code) -> str:
    """The native code, or else the tag with its id."""
    if isinstance(code.markup, str):
        return code.markup
    name = local_name(code.markup)
    element_id = code.markup.get("id")
    tag = name if element_id is None else f"{name} id={quote_attribute(element_id)}"
    if name not in CONTAINERS:
        return _native_code(code.markup) or f"<{tag}/>"
    if code.role is Role.VARIABLE:
        return code.text
    return f"<{tag}>" if code.role is Role.OPEN else f"</{name}>"


def tagged_text(segment: Element | None) -> TaggedText:
    tokens = [] if segment is None else segment_tokens(segment)
    spelt = [token if isinstance(token, Run) else replace(token, markup=_spelling(token)) for token in tokens]
    return TaggedText.of(spelt)
