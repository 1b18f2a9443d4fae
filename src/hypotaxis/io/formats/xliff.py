"""XLIFF. Versions 1.2 and 2 are read, with Trados's SDLXLIFF and memoQ's variant, and 1.2 is written."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from pathlib import PureWindowsPath
from typing import BinaryIO, NamedTuple

from lxml import etree

from hypotaxis.core.language import language_of_code
from hypotaxis.io.format import Add, DraftHeader, DraftUnit, Format, InputFile
from hypotaxis.io.lines import FileText
from hypotaxis.io.markup import (
    XML_DECLARATION,
    Element,
    inline_text,
    iter_elements,
    local_name,
    without_namespace,
    xml_line,
    xml_safe,
)
from hypotaxis.io.reader import Reader, Reiterable, Row, other_languages

# The states that the standard, Trados and memoQ give a segment.
_STATE_ATTRIBUTES = "state", "conf", "status"
_APPROVED_STATES = {"final", "signed-off", "reviewed", "ApprovedTranslation", "ApprovedSignOff", "Proofread"}
_TRANSLATED_STATES = {"translated", "Translated", "ManuallyConfirmed"}
# What is written for each reason why a segment is settled.
_TARGET_STATES = {"": "needs-review-translation", "translated": "translated", "approved": "final", "locked": "final"}
_UNIT_ATTRIBUTES = {"locked": {"translate": "no"}, "approved": {"approved": "yes"}}


class _Segment(NamedTuple):
    id: str
    source: Element | None
    target: Element | None


class _FileHeader(NamedTuple):
    """What the elements above a unit say of it. What they do not say is empty."""

    source_code: str = ""
    target_code: str = ""
    original: str = ""  # the name of the file that was translated

    @classmethod
    def above(cls, unit: Element) -> "_FileHeader":
        attributes: dict[str, str] = {}
        for ancestor in unit.iterancestors("{*}file", "{*}xliff"):
            attributes.update(ancestor.items())
        return cls(
            attributes.get("source-language") or attributes.get("srcLang", ""),
            attributes.get("target-language") or attributes.get("trgLang", ""),
            PureWindowsPath(attributes.get("original", "")).name,
        )


def _segment_marks(parent: Element | None) -> dict[str, Element]:
    if parent is None:
        return {}
    return {mark.get("mid", ""): mark for mark in parent.iter("{*}mrk") if mark.get("mtype") == "seg"}


def _letter_count(element: Element | None) -> int:
    return sum(map(str.isalnum, inline_text(deepcopy(element))))


def _version_1_segments(unit: Element) -> list[_Segment]:
    """A unit is one segment, unless marks cut its source and all of its target's text lies in the same marks."""
    unit_id = unit.get("id", "")
    target = unit.find("{*}target")
    source_marks = _segment_marks(unit.find("{*}seg-source"))
    target_marks = _segment_marks(target)
    marks_match = source_marks and target_marks.keys() <= source_marks.keys()
    if marks_match and _letter_count(target) == sum(map(_letter_count, target_marks.values())):
        return [_Segment(f"{unit_id}/{key}", mark, target_marks.get(key)) for key, mark in source_marks.items()]
    return [_Segment(unit_id, unit.find("{*}source"), target)]


def _version_2_segments(unit: Element) -> list[_Segment]:
    unit_id = unit.get("id", "")
    elements = unit.findall("{*}segment")
    segments = []
    for number, element in enumerate(elements, 1):
        segment_id = f"{unit_id}/{element.get('id', number)}" if len(elements) > 1 else unit_id
        segments.append(_Segment(segment_id, element.find("{*}source"), element.find("{*}target")))
    return segments


def _segment_attributes(unit: Element, segment: _Segment) -> set[tuple[str, str]]:
    """The names and values of all attributes that may tell a segment's state."""
    source = unit if segment.source is None else segment.source
    trados_definitions = [seg for seg in unit.iterfind("{*}seg-defs/{*}seg") if seg.get("id") == source.get("mid")]
    elements = [unit, source.getparent(), *unit.findall("{*}target"), *trados_definitions]
    return {(without_namespace(name), text) for element in elements for name, text in element.items()}


def _is_translatable(unit: Element) -> bool:
    """The nearest element that has a `translate` attribute decides."""
    answers = (element.get("translate") for element in (unit, *unit.iterancestors()))
    return next(filter(None, answers), "yes") != "no"


def _settled_reason(unit: Element, segment: _Segment) -> str:
    """`locked` if it is not to be translated, `approved` if it is reviewed, `translated` if confirmed, or empty."""
    attributes = _segment_attributes(unit, segment)
    if not _is_translatable(unit) or attributes & {("locked", "true"), ("locked", "locked")}:
        return "locked"
    if segment.target is None:
        return ""
    states = {state for name, state in attributes if name in _STATE_ATTRIBUTES}
    if ("approved", "yes") in attributes or states & _APPROVED_STATES:
        return "approved"
    return "translated" if states & _TRANSLATED_STATES else ""


def _settled(unit: Element, segment: _Segment, source: str, target: str) -> tuple[str, str] | None:
    """Why no draft may replace the target, and the text to keep. A locked segment with none keeps its source."""
    reason = _settled_reason(unit, segment)
    if reason == "locked":
        return reason, target or source
    return (reason, target) if reason and target else None


def _units(text: FileText) -> Iterator[tuple[_FileHeader, Element]]:
    with text.open() as file:
        for unit in iter_elements(file, text.name, ["trans-unit", "unit"]):
            header = _FileHeader.above(unit)
            codes = list(filter(None, (header.source_code, header.target_code)))
            if not all(map(language_of_code, codes)):
                raise other_languages(text.name, codes)
            yield header, unit


def _segments(unit: Element) -> list[_Segment]:
    return _version_2_segments(unit) if local_name(unit) == "unit" else _version_1_segments(unit)


def _rows(text: FileText) -> Iterator[Row]:
    """Segments that hold only tags are passed over."""
    number = 0
    for header, unit in _units(text):
        for segment in _segments(unit):
            source = inline_text(segment.source)
            target = inline_text(segment.target)
            if source or target:
                number += 1
                settled = _settled(unit, segment, source, target)
                yield Row(number, [source, target], segment.id, header.original, settled)


def _read(file: InputFile) -> Reader:
    """The first unit that has a target names the columns. A file with none is a source alone."""
    rows = Reiterable(partial(_rows, file.text))
    for header, unit in _units(file.text):
        if any(inline_text(segment.target) for segment in _segments(unit)):
            names = [header.source_code or "source", header.target_code or "target"]
            return Reader(names, rows, "segment", tagged=True)
    return Reader(["source", "target"], rows, "segment").source_alone(file.text.stem)


def _unit_element(draft: DraftUnit) -> Element:
    unit = etree.Element("trans-unit", _UNIT_ATTRIBUTES.get(draft.settled, {}), id=xml_safe(draft.id, "an id"))
    place = f"segment {draft.id}"
    etree.SubElement(unit, "source").text = xml_safe(draft.source, place)
    etree.SubElement(unit, "target", state=_TARGET_STATES[draft.settled]).text = xml_safe(draft.target, place)
    if draft.note:
        etree.SubElement(unit, "note").text = xml_safe(draft.note, place)
    return unit


@contextmanager
def _write_drafts(file: BinaryIO, header: DraftHeader) -> Iterator[Add[DraftUnit]]:
    """Writes a unit for each segment that is not empty."""

    def add(draft: DraftUnit) -> None:
        if draft.source.strip():
            file.write(xml_line(_unit_element(draft)))

    attributes = {
        "original": xml_safe(header.original, "the file's name"),
        "source-language": header.source_language,
        "target-language": header.target_language,
    }
    file_element = etree.tostring(etree.Element("file", attributes, datatype="plaintext"), encoding="utf-8")
    file.write(XML_DECLARATION + b'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n')
    file.write(file_element.removesuffix(b"/>") + b">\n<body>\n")
    yield add
    file.write(b"</body>\n</file>\n</xliff>\n")


XLIFF = Format(
    "XLIFF",
    (".xlf", ".xliff"),
    input_suffixes=(".sdlxliff",),
    xml_roots=("xliff",),
    read=_read,
    write_drafts=_write_drafts,
)
