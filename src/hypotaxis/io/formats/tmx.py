"""TMX, the format of translation memories. A unit (`tu`) holds a variant (`tuv`) for each of its texts."""

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import BinaryIO, NamedTuple

from lxml import etree

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import OTHER_LANGUAGE, Language, language_of_code, main_language
from hypotaxis.core.version import __version__
from hypotaxis.io.format import Add, Format, InputFile, ParallelUnit
from hypotaxis.io.inline import Role, Run, TaggedText, closing_indices
from hypotaxis.io.inline_xml import tagged_text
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
from hypotaxis.io.reader import SAMPLE_ROWS, CopyChoice, Reader, Reiterable, Row, other_languages

_NAME_PROPERTY = "x-name"  # tells several translations in one language apart
_REFERENCE_PROPERTY = "x-reference"  # names a translation that is a reference
_CLOSING = b"</body>\n</tmx>\n"


class _Variant(NamedTuple):
    code: str  # of its language
    name: str  # which no other variant of the unit has
    segment: Element


def _properties(element: Element, kind: str) -> list[str]:
    return [prop.text for prop in element.iterchildren("{*}prop") if prop.get("type") == kind and prop.text]


def _language_code(variant: Element) -> str:
    return variant.get(XML_LANG) or variant.get("lang", "")


def _variants(unit: Element) -> Iterator[_Variant]:
    seen: dict[str, int] = {}
    for variant in unit.iterchildren("{*}tuv"):
        code = _language_code(variant)
        names = _properties(variant, _NAME_PROPERTY) if len(variant) > 1 else []  # most have only a segment
        name = names[0] if names else code.lower()
        seen[name] = seen.get(name, 0) + 1
        yield _Variant(code, name if seen[name] == 1 else f"{name} {seen[name]}", variant.find("{*}seg"))


@dataclass
class _Survey:
    """What a first pass through a memory tells of its texts."""

    codes: dict[str, str] = field(default_factory=dict)  # each variant's language code, by its name
    source_code: str = ""  # as the file declares it
    repeated: set[Language | None] = field(default_factory=set)  # languages of which some unit has several variants
    references: set[str] = field(default_factory=set)

    def add(self, element: Element) -> None:
        """Takes in the header or a unit."""
        if not language_of_code(self.source_code):  # the header may say *all*, and leave it to the units
            self.source_code = element.get("srclang", "")
        codes = {variant.name: variant.code for variant in _variants(element)}
        variant_counts = Counter(map(language_of_code, codes.values()))
        self.repeated.update(language for language, count in variant_counts.items() if count > 1)
        self.codes |= codes
        self.references.update(_properties(element, _REFERENCE_PROPERTY))

    def source_language(self, file_name: str) -> Language | None:
        """The declared language, or else the first. Other languages are refused, unless it has both of the two."""
        languages = list(dict.fromkeys(map(language_of_code, self.codes.values())))
        known = [language for language in languages if language]
        if len(known) < 2 and None in languages:
            raise other_languages(file_name, dict.fromkeys(code.lower() or "(none)" for code in self.codes.values()))
        declared = language_of_code(self.source_code)
        return declared if declared in known else next(iter(known), None)

    def source_column(self, source: Language | None) -> list[str]:
        """The names of the source's variants, with the declared one first."""
        names = [name for name, code in self.codes.items() if language_of_code(code) == source]
        return sorted(names, key=lambda name: self.codes[name].lower() != self.source_code.lower())

    def translation_columns(self, source: Language | None) -> list[list[str]]:
        """Variants such as en-US and en-GB are one text, unless they have names or some unit has both."""
        names = [name for name, code in self.codes.items() if language_of_code(code) not in (source, None)]
        are_named = any(name != self.codes[name].lower() for name in names)
        if are_named or self.repeated - {source, None}:
            return [[name] for name in names]
        return [names] if names else []


def _elements(text: FileText, *tags: str) -> Iterator[Element]:
    with text.open() as file:
        yield from iter_elements(file, text.name, tags)


def _last_change(unit: Element) -> float | None:
    """The latest date of a unit and of its Chinese and English variants. One that cannot be read is passed over."""
    times = []
    for element in unit, *unit.iterchildren("{*}tuv"):
        written = element.get("changedate") or element.get("creationdate")
        if written and (element is unit or language_of_code(_language_code(element))):
            with suppress(ValueError):
                date = datetime.fromisoformat(written.strip())
                times.append(date.replace(tzinfo=date.tzinfo or UTC).timestamp())
    return max(times, default=None)


def _segments(unit: Element, columns: list[list[str]]) -> list[Element | None]:
    """A column is a list of names of variants, and takes the first that the unit has."""
    segments = {variant.name: variant.segment for variant in _variants(unit)}
    return [next((segments[name] for name in column if name in segments), None) for column in columns]


def _rows(text: FileText, columns: list[list[str]]) -> Iterator[Row]:
    for number, unit in enumerate(_elements(text, "tu"), 1):
        cells = map(inline_text, _segments(unit, columns))
        yield Row(number, [*cells], unit.get("tuid", ""), changed=_last_change(unit))


def _tagged_cells(text: FileText, columns: list[list[str]]) -> Iterator[list[TaggedText]]:
    return (list(map(tagged_text, _segments(unit, columns))) for unit in _elements(text, "tu"))


def _check_segments(unit: Element, file_name: str) -> None:
    """Refuses a variant whose text stands outside any `seg`, since it would be lost."""
    for variant in unit.iterchildren("{*}tuv"):
        if variant.find("{*}seg") is not None:
            continue
        strays = [child for child in variant if local_name(child) not in ("prop", "note")]
        texts = [variant.text, *(child.tail for child in variant), *map(inline_text, strays)]
        if "".join(filter(None, texts)).strip():
            raise InputError(
                f"{file_name}, line {variant.sourceline}: a <tuv> has text but no <seg>. "
                "Put each text between <seg> and </seg>, or export the memory again."
            )


def _read(file: InputFile) -> Reader:
    text = file.text
    survey = _Survey()
    for element in _elements(text, "header", "tu"):
        _check_segments(element, text.name)
        survey.add(element)
    source = survey.source_language(text.name)
    columns = [survey.source_column(source), *survey.translation_columns(source)]
    if source in survey.repeated:
        variants = ", ".join(columns[0])
        message = f"{text.name} has several variants of its source: {variants}. The first of these is read."
        warnings.warn(message, InputWarning, stacklevel=2)
    return Reader(
        names=[column[0] if column else text.stem for column in columns],
        rows=Reiterable(partial(_rows, text, columns)),
        unit="unit",
        references=frozenset(survey.references),
        tagged_cells=partial(_tagged_cells, text, columns),
        copy=partial(_copy, text),
        copy_suffixes=TMX.suffixes,
    )


def _copied_opening(first: Element) -> bytes:
    """All before the units, from the first element that was read. That is the header, unless there is none."""
    root = etree.Element("tmx", version=first.getroottree().getroot().get("version", "1.4"))
    start_tag = etree.tostring(root).removesuffix(b"/>") + b">\n"
    header = etree.tostring(first, encoding="utf-8") if local_name(first) == "header" else b""
    return XML_DECLARATION + start_tag + header + b"<body>\n"


def _copy(text: FileText, file: BinaryIO, choose: CopyChoice) -> None:
    """Writes the chosen units whole. A unit's note becomes its first property."""
    unit_number = 0
    for position, element in enumerate(_elements(text, "header", "tu")):
        if position == 0:
            file.write(_copied_opening(element))
        if local_name(element) != "tu":
            continue
        unit_number += 1
        note = choose(unit_number)
        if note is None:
            continue
        if note:
            reasons = etree.Element("prop", type="x-reasons")
            reasons.text = note
            element.insert(0, reasons)
        file.write(xml_line(element))
    file.write(_CLOSING)


def _opening(source: Language) -> bytes:
    tool = {"creationtool": "hypotaxis", "creationtoolversion": __version__, "o-tmf": "hypotaxis"}
    header = etree.Element("header", tool, segtype="sentence", adminlang="en", srclang=source, datatype="plaintext")
    return XML_DECLARATION + b'<tmx version="1.4">\n' + xml_line(header) + b"<body>\n"


def _segment_element(text: str, place: str, code_numbers: dict[tuple[str, int], int]) -> Element:
    """`code_numbers` grows with the codes of a unit, so that the same code has the same `x` in all its segments."""
    segment = etree.Element("seg")
    tokens = text.tokens if isinstance(text, TaggedText) else [Run(text)]
    closings = closing_indices(tokens)
    openings = {end: start for start, end in closings.items()}
    uses: Counter[str] = Counter()
    for index, token in enumerate(tokens):
        if isinstance(token, Run) or token.role is Role.WRAP:
            words = xml_safe(token.text, place)
            if len(segment):
                segment[-1].tail = (segment[-1].tail or "") + words
            else:
                segment.text = (segment.text or "") + words
        elif index in openings:
            etree.SubElement(segment, "ept", i=str(openings[index])).text = xml_safe(token.markup, place)
        else:
            uses[token.markup] += 1
            number = code_numbers.setdefault((token.markup, uses[token.markup]), len(code_numbers) + 1)
            tag, pairing = ("bpt", {"i": str(index)}) if index in closings else ("ph", {})
            etree.SubElement(segment, tag, pairing, x=str(number)).text = xml_safe(token.markup, place)
    return segment


def _unit_line(number: int, unit: ParallelUnit, source: Language) -> bytes:
    """Empty sides are left out, and so is a unit that has no others."""
    unit_id, sides, notes = unit
    place = f"pair {number:,}"
    element = etree.Element("tu", tuid=xml_safe(unit_id or str(number), place))
    for kind, note in notes:
        if note:
            etree.SubElement(element, "prop", type=f"x-{kind}").text = xml_safe(note, place)
    code_numbers: dict[tuple[str, int], int] = {}
    for position, (name, text) in enumerate(sides):
        if not text.strip():
            continue
        is_translation = position > 0
        variant = etree.SubElement(element, "tuv", {XML_LANG: OTHER_LANGUAGE[source] if is_translation else source})
        if is_translation and len(sides) > 2:
            etree.SubElement(variant, "prop", type=_NAME_PROPERTY).text = xml_safe(name, place)
        variant.append(_segment_element(text, place, code_numbers))
    return b"" if element.find("tuv") is None else xml_line(element)


@contextmanager
def writing_tmx(file: BinaryIO) -> Iterator[Add[ParallelUnit]]:
    """The header states the source's language, so the first units wait until they have told it."""
    pending: list[ParallelUnit] = []
    source: Language | None = None
    written_count = 0

    def flush() -> None:
        nonlocal source, written_count
        if source is None:
            source = main_language(sides[0][1] for _, sides, _ in pending)
            file.write(_opening(source))
        for unit in pending:
            written_count += 1
            file.write(_unit_line(written_count, unit, source))
        pending.clear()

    def add(unit: ParallelUnit) -> None:
        pending.append(unit)
        if len(pending) == SAMPLE_ROWS:
            flush()

    yield add
    flush()
    file.write(_CLOSING)


TMX = Format("TMX", (".tmx",), xml_roots=("tmx",), read=_read, write_parallel=writing_tmx)
