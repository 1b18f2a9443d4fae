"""Word documents."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import BinaryIO, NamedTuple

import regex

from hypotaxis.formats.file import File
from hypotaxis.formats.markup import Element, elements, local, storable

BODY = "word/document.xml"
_SIGNS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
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


def _value(parent: Element, path: str) -> str:
    found = parent.find(path)
    return "" if found is None else next((value for key, value in found.items() if key.endswith("val")), "")


def _shifted(text: str, position: str) -> str:
    """Raised or lowered: 10⁵, or 10^(1.5) where Unicode has no such characters."""
    if position not in _SHIFTED:
        return text
    (sign, forms), core = _SHIFTED[position], text.strip()
    if forms.keys() >= set(text):
        return "".join(map(forms.__getitem__, text))
    return text if _DISTINCT.fullmatch(core) else text.replace(core, f"{sign}({core})")


def _text(paragraph: Element) -> str:
    """With tracked changes accepted. A text box is a paragraph of its own."""
    parts = []
    for run in paragraph.iter("{*}r"):
        own = next(run.iterancestors("{*}p", *_UNSEEN)) is paragraph
        if own and _value(run, "{*}rPr/{*}rStyle") not in _TAG_STYLES:
            text = "".join((part.text or "") if local(part) == "t" else _SIGNS.get(local(part), "") for part in run)
            parts.append((_value(run, "{*}rPr/{*}vertAlign"), text))
    stretches = groupby(parts, lambda part: part[0])
    text = "".join(_shifted("".join(text for _, text in own), position) for position, own in stretches)
    return text.strip() if next(paragraph.iterancestors(*_UNSEEN), None) is None else ""


def _cells(row: Element) -> list[str]:
    cells = []
    for cell in (own for own in row.iter("{*}tc") if next(own.iterancestors("{*}tr")) is row):
        span = _value(cell, "{*}tcPr/{*}gridSpan")
        cells += ["\n".join(filter(None, map(_text, cell.iter("{*}p"))))]
        cells += [""] * (min(int(span), MOST_SPAN) - 1 if span.isdecimal() else 0)
    return cells


def read_docx(file: File) -> Document:
    """The body: no headers, footnotes or comments."""
    found, table, rows = Document([], [], []), None, 0
    with file.zipped() as archive, io.TextIOWrapper(archive.open(BODY), "utf-8") as body:
        for element in elements(body, file.name, ["p", "tr"]):
            nested = next(element.iterancestors("{*}tr"), None) is not None
            if local(element) == "p" and (text := _text(element)):
                found.order.append((len(found.order) + 1, text))
                found.paragraphs.extend([] if nested else found.order[-1:])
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
