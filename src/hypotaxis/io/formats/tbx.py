"""TBX, the format of termbases."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import BinaryIO

from lxml import etree

from hypotaxis.core.language import Language
from hypotaxis.io.format import Add, Format, TermUnit
from hypotaxis.io.lines import FileText
from hypotaxis.io.markup import XML_LANG, Element, elements, inline_text, local, storable
from hypotaxis.io.reader import language_of, other_languages

SHUNNED = "deprecated", "superseded", "notrecommended", "obsolete", "forbidden"


def _status(term: Element) -> str:
    return " ".join(
        note.text or ""
        for note in term.getparent().iter("{*}*")
        if note.get("type", local(note)).endswith(("Status", "Authorization"))
    ).lower()


def read_tbx(text: FileText) -> Iterator[dict[Language, list[tuple[str, bool]]]]:
    """Each entry's terms in either language, the preferred first, each with whether it may be used. TBX 2 or 3."""
    codes: dict[str, None] = {}
    with text.open() as file:
        for entry in elements(file, text.name, ["termEntry", "conceptEntry"]):
            found: dict[Language, list[tuple[str, bool]]] = {"zh": [], "en": []}
            for section in entry.iter("{*}langSet", "{*}langSec"):
                codes[code := section.get(XML_LANG) or section.get("lang", "")] = None
                for term in sorted(section.iter("{*}term"), key=lambda own: "preferred" not in _status(own)):
                    if (language := language_of(code)) and (spelt := inline_text(term)):
                        found[language].append((spelt, not any(word in _status(term) for word in SHUNNED)))
            yield found
    if len(set(map(language_of, codes)) - {None}) < 2 and not all(map(language_of, codes)):
        raise other_languages(text.name, codes)


@contextmanager
def writing_tbx(file: BinaryIO) -> Iterator[Callable[[Mapping[str, str], str], None]]:
    """TBX-Basic of 2008. The function takes a term for each language, and an example of the first."""
    count = 0

    def add(terms: Mapping[str, str], example: str) -> None:
        nonlocal count
        count += 1
        entry, place = etree.Element("termEntry", id=f"c{count}"), f"term {count:,}"
        for at, (language, term) in enumerate(terms.items()):
            group = etree.SubElement(etree.SubElement(entry, "langSet", {XML_LANG: language}), "tig")
            etree.SubElement(group, "term").text = storable(term, place)
            if example and not at:
                etree.SubElement(group, "descrip", type="context").text = storable(example, place)
        file.write(etree.tostring(entry, encoding="utf-8") + b"\n")

    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<martif type="TBX-Basic" xml:lang="en">\n<martifHeader>')
    file.write(b"<fileDesc><sourceDesc><p>hypotaxis terms</p></sourceDesc></fileDesc></martifHeader>\n<text><body>\n")
    yield add
    file.write(b"</body></text>\n</martif>\n")


@contextmanager
def _write_terms(file: BinaryIO) -> Iterator[Add[TermUnit]]:
    with writing_tbx(file) as add:
        yield lambda unit: add({str(language): term for language, term in unit.terms.items()}, unit.example)


TBX = Format(
    "TBX",
    (".tbx",),
    xml_roots=("martif", "tbx"),
    read_terms=lambda file: read_tbx(file.text),
    refusal="a TBX termbase, which holds no sentences. Give it as a --glossary.",
    write_terms=_write_terms,
)
