"""TMX, the format of translation memories."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from lxml import etree

from hypotaxis.core.errors import InputWarning
from hypotaxis.core.language import OTHER_LANGUAGE, Language, main_language
from hypotaxis.core.version import __version__
from hypotaxis.io.format import Format
from hypotaxis.io.formats.delimited import SAMPLE_ROWS
from hypotaxis.io.lines import FileText
from hypotaxis.io.markup import XML_LANG, Element, elements, inline_text, local, storable
from hypotaxis.io.reader import Reader, Reiterable, Row, language_of, other_languages

_NAME = "x-name"  # a property that tells several translations of one language apart
_REFERENCE = "x-reference"  # one that names a translation as a reference


def _variants(unit: Element) -> Iterator[tuple[str, str, Element]]:
    """Each one's language code, a name that no other in the unit has, and its segment."""
    seen: Counter[str] = Counter()
    for variant in unit.iterchildren("{*}tuv"):
        code = variant.get(XML_LANG) or variant.get("lang", "")
        named = [own.text for own in variant.iterchildren("{*}prop") if own.get("type") == _NAME and own.text]
        seen[name := named[0] if named else code.lower()] += 1
        yield code, name if seen[name] == 1 else f"{name} {seen[name]}", variant.find("{*}seg")


def _copy(text: FileText, file: BinaryIO, reason: Callable[[int], str | None]) -> None:
    """Writes whole the units whose number has a reason, and adds the reason unless it is empty."""
    number = 0
    with text.open() as opened:
        for element in elements(opened, text.name, ["header", "tu"]):
            if not file.tell():
                root = etree.Element("tmx", version=element.getroottree().getroot().get("version", "1.4"))
                file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n%b>\n' % etree.tostring(root).removesuffix(b"/>"))
                file.write(etree.tostring(element, encoding="utf-8") * (local(element) == "header") + b"<body>\n")
            if local(element) == "tu" and (found := reason(number := number + 1)) is not None:
                if found:
                    element.insert(0, note := etree.Element("prop", type="x-reasons"))
                    note.text = found
                file.write(etree.tostring(element, encoding="utf-8", with_tail=False) + b"\n")
    file.write(b"</body>\n</tmx>\n")


def read_tmx(text: FileText) -> Reader:
    """The source is in the header's language. Variants such as en-US and en-GB are one text, unless a unit has both."""
    codes: dict[str, str] = {}  # by name
    declared, together, references = "", set(), set[str]()
    with text.open() as file:
        for element in elements(file, text.name, ["header", "tu"]):
            declared = declared if language_of(declared) else element.get("srclang", "")  # the header may say *all*
            variants = {name: code for code, name, _ in _variants(element)}
            together |= {own for own, count in Counter(map(language_of, variants.values())).items() if count > 1}
            codes |= variants
            references.update(own.text for own in element.iterchildren("{*}prop") if own.get("type") == _REFERENCE)
    languages = list(dict.fromkeys(filter(None, map(language_of, codes.values()))))
    if len(languages) < 2 and not all(map(language_of, codes.values())):
        raise other_languages(text.name, dict.fromkeys(code.lower() or "(none)" for code in codes.values()))
    source = own if (own := language_of(declared)) in languages else next(iter(languages), None)
    ours = [name for name, code in codes.items() if language_of(code) == source]
    ours.sort(key=lambda name: codes[name].lower() != declared.lower())
    theirs = [name for name, code in codes.items() if language_of(code) not in (source, None)]
    named = any(name != codes[name].lower() for name in theirs)
    columns = [
        ours,
        *([[name] for name in theirs] if named or together - {source, None} else [theirs] if theirs else []),
    ]
    if source in together:
        message = f"{text.name} has several variants of its source: {', '.join(ours)}. The first of these is read."
        warnings.warn(message, InputWarning, stacklevel=2)

    def rows() -> Iterator[Row]:
        with text.open() as file:
            for number, unit in enumerate(elements(file, text.name, ["tu"]), 1):
                found = {name: inline_text(segment) for _, name, segment in _variants(unit)}
                cells = [next((found[name] for name in column if name in found), "") for column in columns]
                yield Row(number, [*cells], unit.get("tuid", ""))

    return Reader(
        [next(iter(column), text.stem) for column in columns],
        Reiterable(rows),
        "unit",
        frozenset(references),
        True,
        partial(_copy, text),
        TMX.suffixes,
    )


Unit = tuple[str, Sequence[tuple[str, str]], Sequence[tuple[str, str]]]  # an id, each side's name and text, and notes


def _unit(number: int, unit: Unit, source: Language) -> bytes:
    (key, sides, notes), place = unit, f"pair {number:,}"
    element = etree.Element("tu", tuid=storable(key or str(number), place))
    for kind, note in notes:
        if note:
            etree.SubElement(element, "prop", type=f"x-{kind}").text = storable(note, place)
    for at, (name, text) in enumerate(sides):
        if text.strip():
            variant = etree.SubElement(element, "tuv", {XML_LANG: OTHER_LANGUAGE[source] if at else source})
            if at and len(sides) > 2:
                etree.SubElement(variant, "prop", type=_NAME).text = storable(name, place)
            etree.SubElement(variant, "seg").text = storable(text, place)
    return etree.tostring(element, encoding="utf-8") + b"\n" if element.find("tuv") is not None else b""


@contextmanager
def writing_tmx(file: BinaryIO) -> Iterator[Callable[[Unit], None]]:
    """A function that adds a unit. Empty sides are left out. The first units tell the direction."""
    waiting: list[Unit] = []
    source, count = None, 0

    def flush() -> None:
        nonlocal source, count
        if source is None:
            source = main_language(sides[0][1] for _, sides, _ in waiting)
            tool = {"creationtool": "hypotaxis", "creationtoolversion": __version__, "o-tmf": "hypotaxis"}
            header = etree.Element(
                "header", tool, segtype="sentence", adminlang="en", srclang=source, datatype="plaintext"
            )
            file.write(
                b'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n%b\n<body>\n' % etree.tostring(header)
            )
        file.writelines(_unit(number, unit, source) for number, unit in enumerate(waiting, count + 1))
        count += len(waiting)
        waiting.clear()

    def add(unit: Unit) -> None:
        waiting.append(unit)
        if len(waiting) == SAMPLE_ROWS:
            flush()

    yield add
    flush()
    file.write(b"</body>\n</tmx>\n")


TMX = Format("TMX", (".tmx",), xml_roots=("tmx",), read=lambda file: read_tmx(file.text), write_parallel=writing_tmx)
