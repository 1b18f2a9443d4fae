"""Word documents."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from typing import BinaryIO, NamedTuple

import regex

from hypotaxis.core.errors import InputWarning, requiring_extra
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.io.docx_numbering import Numbering
from hypotaxis.io.file import File
from hypotaxis.io.format import Add, DraftHeader, DraftUnit, Format, InputFile
from hypotaxis.io.formats.delimited import is_bilingual
from hypotaxis.io.layout.alternating import read_alternating
from hypotaxis.io.layout.table import SENTENCE_MARK
from hypotaxis.io.markup import Element, attribute, elements, local, storable
from hypotaxis.io.reader import Reader, Row
from hypotaxis.io.tables import read_tables

BODY = "word/document.xml"
_SIGNS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOLS = {  # of the font Symbol, by their codes
    f"{code:02X}": sign
    for first, signs in (
        (0x41, "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"),
        (0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"),
        (0x2D, "−"),
        (0xA2, "′≤⁄∞"),
        (0xAB, "↔←↑→↓°±″≥×∝∂•÷≠≡≈"),
    )
    for code, sign in enumerate(signs, first)
}
_UNSEEN = "{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt"  # tracked deletions, second copies and pinyin guides
_TAG_STYLES = "Tag", "mqInternal"  # in which Trados and memoQ show inline tags
_SHIFTED = {
    "superscript": ("^", dict(zip("0123456789+-−–=()n ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ ", strict=True))),
    "subscript": ("_", dict(zip("0123456789+-−–=()nx ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₙₓ ", strict=True))),
}
_DISTINCT = regex.compile(r"st|nd|rd|th|TM|\[.*\]|[^\p{L}\d]*")  # an ordinal's ending, a citation, a sign
MOST_SPAN = 63  # Word's limit on columns


class Document(NamedTuple):
    paragraphs: list[tuple[int, str]]  # outside tables and not empty, each with its number
    tables: list[list[tuple[int, list[str]]]]
    order: list[tuple[int, str]]  # every paragraph, in a table or not
    labels: dict[int, str]  # the automatic numbers of those that have one


def _shifted(text: str, position: str) -> str:
    """Raised or lowered: 10⁵, or 10^(1.5) where Unicode has no such characters."""
    if position not in _SHIFTED:
        return text
    (sign, forms), core = _SHIFTED[position], text.strip()
    if forms.keys() >= set(text):
        return "".join(map(forms.__getitem__, text))
    return text if _DISTINCT.fullmatch(core) else text.replace(core, f"{sign}({core})")


def _characters(part: Element) -> str:
    """A symbol that is not known is marked, since 5 g is not 5 μg."""
    if local(part) != "sym":
        return (part.text or "") if local(part) == "t" else _SIGNS.get(local(part), "")
    code, font = (attribute(part, name=own) for own in ("char", "font"))
    return _SYMBOLS.get(code[-2:].upper(), "\ufffd") if font == "Symbol" else "\ufffd"


def _text(paragraph: Element) -> str:
    """With tracked changes accepted. A text box is a paragraph of its own."""
    parts = []
    for run in paragraph.iter("{*}r"):
        own = next(run.iterancestors("{*}p", *_UNSEEN)) is paragraph
        hidden = run.find("{*}rPr/{*}vanish") is not None and attribute(run, "{*}rPr/{*}vanish") not in (
            "0",
            "false",
            "off",
        )
        if own and not hidden and attribute(run, "{*}rPr/{*}rStyle") not in _TAG_STYLES:
            place = next((local(own) for own in run.iterancestors("{*}sup", "{*}sub")), "")  # in an equation
            slash = "/" * (
                local(run.getparent()) == "den" and next(run.itersiblings("{*}r", preceding=True), None) is None
            )
            position = f"{place.replace('sup', 'super')}script" if place else attribute(run, "{*}rPr/{*}vertAlign")
            parts.append((position, slash + "".join(map(_characters, run))))
    stretches = groupby(parts, lambda part: part[0])
    text = "".join(_shifted("".join(text for _, text in own), position) for position, own in stretches)
    return text.strip() if next(paragraph.iterancestors(*_UNSEEN), None) is None else ""


def _is_shown(element: Element) -> bool:
    """Whether it is a paragraph whose end is not deleted."""
    marks = (mark for own in _UNSEEN for mark in element.iterfind(f"{{*}}pPr/{{*}}rPr/{own}"))
    return local(element) == "p" and next(chain(element.iterancestors(*_UNSEEN), marks), None) is None


def _blanks(count: str, less: int = 0) -> list[str]:
    return [""] * (min(int(count), MOST_SPAN) - less if count.isdecimal() else 0)


def _cells(row: Element) -> list[str]:
    cells = _blanks(attribute(row, "{*}trPr/{*}gridBefore"))
    for cell in (own for own in row.iter("{*}tc") if next(own.iterancestors("{*}tr")) is row):
        cells += [
            "\n".join(filter(None, map(_text, cell.iter("{*}p")))),
            *_blanks(attribute(cell, "{*}tcPr/{*}gridSpan"), 1),
        ]
    return cells


def read_docx(file: File) -> Document:
    """The body: no headers, footnotes or comments."""
    found, table, rows = Document([], [], [], {}), None, 0
    with file.zipped() as archive, io.TextIOWrapper(archive.open(BODY), "utf-8") as body:
        numbering = Numbering(archive, file.name)
        for element in elements(body, file.name, ["p", "tr"]):
            nested = next(element.iterancestors("{*}tr"), None) is not None
            label = numbering.label(element) if _is_shown(element) else ""  # an empty paragraph takes one too
            if local(element) == "p" and (text := _text(element)):
                found.order.append((len(found.order) + 1, text))
                found.paragraphs.extend([] if nested else found.order[-1:])
                found.labels.update({len(found.order): label} if label else {})
            elif local(element) == "tr" and not nested and any(cells := _cells(element)):
                if (own := next(element.iterancestors("{*}tbl"))) is not table:
                    table = own
                    found.tables.append([])
                found.tables[-1].append((rows := rows + 1, cells))
    return found


@contextmanager
def writing_docx(file: BinaryIO, header: tuple[str, str]) -> Iterator[Callable[[str, str], None]]:
    """A table of two columns. The function adds a row."""
    import docx

    document, count = docx.Document(), 0
    table = document.add_table(1, 2, "Table Grid")
    for cell, name in zip(table.rows[0].cells, header, strict=True):
        cell.paragraphs[0].add_run(name).bold = True

    def add(*texts: str) -> None:
        nonlocal count
        count += 1
        for cell, text in zip(table.add_row().cells, texts, strict=True):
            cell.text = storable(text, f"row {count:,}")

    yield add
    document.save(file)


def _read(input_file: InputFile) -> Reader:
    file, columns, pairs = input_file.file, input_file.columns, input_file.pairs
    document = read_docx(file)
    tabled = sum(len(cell) for table in document.tables for _, cells in table for cell in cells)
    loose = sum(len(text) for _, text in document.paragraphs)
    bilingual = any(2 * sum(is_bilingual(cells) for _, cells in table) >= len(table) for table in document.tables)
    if pairs and tabled and (columns or tabled > loose * (1 if bilingual else 10)):
        if outside := sum(bool(SENTENCE_MARK.search(text)) for _, text in document.paragraphs):
            message = f"{file.name}: only its tables are read. Paragraphs of text that are left out: {outside:,}."
            warnings.warn(message, InputWarning, stacklevel=2)
        return read_tables(file, {f"table {at}": table for at, table in enumerate(document.tables, 1)}, columns)
    rows = [Row(number, [text], label=document.labels.get(number, "")) for number, text in document.order]
    alone = Reader([file.stem], rows, "paragraph")
    return (pairs and read_alternating(document.order)) or alone


@contextmanager
def _write_drafts(file: BinaryIO, header: DraftHeader) -> Iterator[Add[DraftUnit]]:
    names = LANGUAGE_NAMES[header.source_language], LANGUAGE_NAMES[header.target_language]
    with requiring_extra("translate"), writing_docx(file, names) as add:
        yield lambda draft: add(draft.source, draft.target) if draft.source.strip() else None


DOCX = Format("Word", (".docx",), zip_member=BODY, read=_read, write_drafts=_write_drafts)
