"""TBX, the format of termbases. Versions 2 and 3 are read, and TBX-Basic of 2008 is written."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import BinaryIO

from lxml import etree

from hypotaxis.core.language import language_of_code
from hypotaxis.io.format import Add, Format, TermbaseEntry, TermUnit
from hypotaxis.io.lines import FileText
from hypotaxis.io.markup import (
    XML_DECLARATION,
    XML_LANG,
    Element,
    inline_text,
    iter_elements,
    local_name,
    xml_line,
    xml_safe,
)
from hypotaxis.io.reader import other_languages

SHUNNED = "deprecated", "superseded", "notrecommended", "obsolete", "forbidden"  # statuses of a term not to use
_OPENING = b"""<martif type="TBX-Basic" xml:lang="en">
<martifHeader><fileDesc><sourceDesc><p>hypotaxis terms</p></sourceDesc></fileDesc></martifHeader>
<text><body>
"""
_CLOSING = b"</body></text>\n</martif>\n"


def _status(term: Element) -> str:
    """The notes on whether a term may be used, in lower case. Their kind is a `type` attribute, or else their tag."""
    notes = term.getparent().iter("{*}*")
    statuses = (note for note in notes if note.get("type", local_name(note)).endswith(("Status", "Authorization")))
    return " ".join(note.text or "" for note in statuses).lower()


def _section_terms(section: Element) -> Iterator[tuple[str, bool]]:
    """One language's terms, the preferred first, each with whether it may be used."""
    for term in sorted(section.iter("{*}term"), key=lambda term: "preferred" not in _status(term)):
        if text := inline_text(term):
            status = _status(term)
            yield text, not any(word in status for word in SHUNNED)


def read_tbx(text: FileText) -> Iterator[TermbaseEntry]:
    """Yields each entry's Chinese and English terms. Other languages are refused, unless the file has both of these."""
    codes: dict[str, None] = {}  # in the order in which they occur
    with text.open() as file:
        for element in iter_elements(file, text.name, ["termEntry", "conceptEntry"]):
            entry: TermbaseEntry = {"zh": [], "en": []}
            for section in element.iter("{*}langSet", "{*}langSec"):
                code = section.get(XML_LANG) or section.get("lang", "")
                codes[code] = None
                if language := language_of_code(code):
                    entry[language] += _section_terms(section)
            yield entry
    languages = set(map(language_of_code, codes))
    if None in languages and not languages >= {"zh", "en"}:
        raise other_languages(text.name, codes)


def _entry_element(number: int, unit: TermUnit) -> Element:
    entry = etree.Element("termEntry", id=f"c{number}")
    place = f"term {number:,}"
    for position, (language, term) in enumerate(unit.terms.items()):
        group = etree.SubElement(etree.SubElement(entry, "langSet", {XML_LANG: language}), "tig")
        etree.SubElement(group, "term").text = xml_safe(term, place)
        if unit.example and position == 0:
            etree.SubElement(group, "descrip", type="context").text = xml_safe(unit.example, place)
    return entry


@contextmanager
def _write_terms(file: BinaryIO) -> Iterator[Add[TermUnit]]:
    numbers = count(1)
    file.write(XML_DECLARATION + _OPENING)
    yield lambda unit: file.write(xml_line(_entry_element(next(numbers), unit)))
    file.write(_CLOSING)


TBX = Format(
    "TBX",
    (".tbx",),
    xml_roots=("martif", "tbx"),
    read_terms=lambda file: read_tbx(file.text),
    refusal="a TBX termbase, which holds no sentences. Give it as a --glossary.",
    write_terms=_write_terms,
)
