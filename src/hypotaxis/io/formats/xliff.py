"""XLIFF 1.2 and 2, with the variants of Trados and memoQ. Each comes back as itself, and a new file is 1.2."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from lxml import etree

from hypotaxis.core.language import language_of_code
from hypotaxis.io.format import Add, DraftHeader, Format, InputFile
from hypotaxis.io.inline import TaggedText
from hypotaxis.io.inline_xml import tagged_text
from hypotaxis.io.lines import FileText
from hypotaxis.io.markup import XML_DECLARATION, Element, inline_text, iter_elements, xml_safe
from hypotaxis.io.original import DraftUnit
from hypotaxis.io.reader import Reader, Reiterable, Row, other_languages
from hypotaxis.io.xliff_notes import alternatives
from hypotaxis.io.xliff_original import DRAFT_STATE, UNTRANSLATED_STATE, copy_units, open_xliff
from hypotaxis.io.xliff_units import UNIT_TAGS, FileHeader, RowCounter, Segment, segments_of
from hypotaxis.io.xml_text import escape_text, new_element

# What is written for each reason why a segment is settled.
_TARGET_STATES = {"translated": "translated", "approved": "final", "locked": "final"}
_UNIT_ATTRIBUTES = {"locked": {"translate": "no"}, "approved": {"approved": "yes"}}


def _units(text: FileText) -> Iterator[tuple[FileHeader, Element]]:
    with text.open() as file:
        for unit in iter_elements(file, text.name, UNIT_TAGS):
            header = FileHeader.above(unit)
            codes = list(filter(None, (header.source_code, header.target_code)))
            if not all(map(language_of_code, codes)):
                raise other_languages(text.name, codes)
            yield header, unit


def _segment_rows(text: FileText) -> Iterator[tuple[Row, Segment]]:
    counter = RowCounter()
    for _, unit in _units(text):
        yield from counter.rows(unit)


def _rows(text: FileText) -> Iterator[Row]:
    return (row for row, _ in _segment_rows(text))


def _tagged_cells(text: FileText) -> Iterator[list[TaggedText]]:
    return ([tagged_text(segment.source), tagged_text(segment.target)] for _, segment in _segment_rows(text))


def _read(file: InputFile) -> Reader:
    """The first unit that has a target names the columns. A file with none is a source alone."""
    rows = Reiterable(partial(_rows, file.text))
    for header, unit in _units(file.text):
        if any(inline_text(segment.target) for segment in segments_of(unit)):
            return Reader(
                names=[header.source_code or "source", header.target_code or "target"],
                rows=rows,
                unit="segment",
                tagged_cells=partial(_tagged_cells, file.text),
                copy=partial(copy_units, file.text),
                copy_suffixes=XLIFF.suffixes + XLIFF.input_suffixes,
            )
    return Reader(["source", "target"], rows, "segment").source_alone(file.text.stem)


def _unit_line(draft: DraftUnit) -> str:
    def escaped(text: str) -> str:
        return escape_text(xml_safe(text, f"segment {draft.id}"))

    state = UNTRANSLATED_STATE if draft.is_untranslated else _TARGET_STATES.get(draft.settled, DRAFT_STATE)
    content = new_element("source", escaped(draft.source))
    content += new_element("target", escaped(draft.target), {"state": state})
    if draft.note:
        content += new_element("note", escaped(draft.note))
    attributes = {**_UNIT_ATTRIBUTES.get(draft.settled, {}), "id": xml_safe(draft.id, "an id")}
    return new_element("trans-unit", content + alternatives(draft), attributes) + "\n"


@contextmanager
def _write_drafts(file: BinaryIO, header: DraftHeader) -> Iterator[Add[DraftUnit]]:
    """Writes a unit for each segment that is not empty."""

    def add(draft: DraftUnit) -> None:
        if draft.source.strip():
            file.write(_unit_line(draft).encode())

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
    input_suffixes=(".sdlxliff", ".mqxliff"),
    xml_roots=("xliff",),
    read=_read,
    open_original=open_xliff,
    write_drafts=_write_drafts,
)
