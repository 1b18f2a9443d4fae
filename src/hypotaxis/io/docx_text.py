"""The text of a Word document's paragraphs and tables, as a reader sees it with tracked changes accepted."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

import regex

from hypotaxis.io.docx_numbering import Numbering
from hypotaxis.io.file import File
from hypotaxis.io.markup import Element, attribute, has_ancestor, iter_elements, local_name
from hypotaxis.io.reader import NumberedCells

BODY = "word/document.xml"
MAX_SPAN = 63  # Word's limit on columns

_UNSEEN = "{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt"  # tracked deletions, second copies and pinyin guides
_TAG_STYLES = "Tag", "mqInternal"  # in which Trados and memoQ show inline tags
_ELEMENT_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOL_FONT = {  # its characters, by their codes in hexadecimal
    f"{code:02X}": character
    for first_code, characters in (
        (0x41, "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"),
        (0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"),
        (0x2D, "−"),
        (0xA2, "′≤⁄∞"),
        (0xAB, "↔←↑→↓°±″≥×∝∂•÷≠≡≈"),
    )
    for code, character in enumerate(characters, first_code)
}
_UNKNOWN_SYMBOL = "\ufffd"  # it is marked and not dropped, since 5 g is not 5 μg
_SCRIPTS = {  # the sign that marks each in plain text, and the characters that Unicode has for it
    "superscript": ("^", dict(zip("0123456789+-−–=()n ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ ", strict=True))),
    "subscript": ("_", dict(zip("0123456789+-−–=()nx ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₙₓ ", strict=True))),
}
_EQUATION_SCRIPTS = {"sup": "superscript", "sub": "subscript"}
_CLEAR_WHEN_LEVEL = regex.compile(r"st|nd|rd|th|TM|\[.*\]|[^\p{L}\d]*")  # an ordinal's ending, a citation, a sign


@dataclass
class Document:
    """A document's body. Paragraphs that are not empty are numbered from 1, and so are the rows of all tables."""

    paragraphs: list[tuple[int, str]] = field(default_factory=list)  # in a table or not
    loose_paragraphs: list[str] = field(default_factory=list)  # outside the tables
    labels: dict[int, str] = field(default_factory=dict)  # the automatic numbers of the paragraphs that have one
    tables: list[list[NumberedCells]] = field(default_factory=list)

    def add_paragraph(self, text: str, label: str, in_table: bool) -> None:
        number = len(self.paragraphs) + 1
        self.paragraphs.append((number, text))
        if not in_table:
            self.loose_paragraphs.append(text)
        if label:
            self.labels[number] = label


def _in_script(text: str, script: str) -> str:
    """Shows that text is raised or lowered: 10⁵, or 10^(1.5) where Unicode has no such characters."""
    if script not in _SCRIPTS:
        return text
    sign, characters = _SCRIPTS[script]
    if characters.keys() >= set(text):
        return "".join(characters[character] for character in text)
    stripped = text.strip()
    if _CLEAR_WHEN_LEVEL.fullmatch(stripped):
        return text
    return text.replace(stripped, f"{sign}({stripped})")


def _characters(part: Element) -> str:
    """The text that one child of a run stands for."""
    tag = local_name(part)
    if tag == "t":
        return part.text or ""
    if tag != "sym":
        return _ELEMENT_CHARACTERS.get(tag, "")
    if attribute(part, name="font") != "Symbol":
        return _UNKNOWN_SYMBOL
    return _SYMBOL_FONT.get(attribute(part, name="char")[-2:].upper(), _UNKNOWN_SYMBOL)


def _is_hidden(run: Element) -> bool:
    vanish = "{*}rPr/{*}vanish"
    return run.find(vanish) is not None and attribute(run, vanish) not in ("0", "false", "off")


def _visible_runs(paragraph: Element) -> Iterator[Element]:
    """The runs of a text box are not among them, since that is another paragraph."""
    for run in paragraph.iter("{*}r"):
        belongs = next(run.iterancestors("{*}p", *_UNSEEN)) is paragraph
        if belongs and not _is_hidden(run) and attribute(run, "{*}rPr/{*}rStyle") not in _TAG_STYLES:
            yield run


def _run_script(run: Element) -> str:
    in_equation = next(run.iterancestors("{*}sup", "{*}sub"), None)
    if in_equation is not None:
        return _EQUATION_SCRIPTS[local_name(in_equation)]
    return attribute(run, "{*}rPr/{*}vertAlign")


def _run_text(run: Element) -> str:
    """The first run of a fraction's denominator gets a slash before it."""
    text = "".join(map(_characters, run))
    if local_name(run.getparent()) == "den" and next(run.itersiblings("{*}r", preceding=True), None) is None:
        return f"/{text}"
    return text


def _paragraph_text(paragraph: Element) -> str:
    if has_ancestor(paragraph, *_UNSEEN):
        return ""
    runs = [(_run_script(run), _run_text(run)) for run in _visible_runs(paragraph)]
    stretches = []
    for script, alike in groupby(runs, itemgetter(0)):
        stretches.append(_in_script("".join(text for _, text in alike), script))
    return "".join(stretches).strip()


def _is_counted(paragraph: Element) -> bool:
    """Whether a list would count the paragraph. It counts an empty one, but none whose end is deleted."""
    end_is_deleted = any(paragraph.find(f"{{*}}pPr/{{*}}rPr/{tag}") is not None for tag in _UNSEEN)
    return not end_is_deleted and not has_ancestor(paragraph, *_UNSEEN)


def _column_count(element: Element, path: str) -> int:
    count = attribute(element, path)
    return min(int(count), MAX_SPAN) if count.isdecimal() else 0


def _row_cells(row: Element) -> list[str]:
    """Columns that the row skips, or that a cell spans, get empty cells. A nested table is text of its cell."""
    cells = [""] * _column_count(row, "{*}trPr/{*}gridBefore")
    for cell in row.iter("{*}tc"):
        if next(cell.iterancestors("{*}tr")) is row:
            cells.append("\n".join(filter(None, map(_paragraph_text, cell.iter("{*}p")))))
            cells += [""] * (_column_count(cell, "{*}tcPr/{*}gridSpan") - 1)
    return cells


def read_document(file: File) -> Document:
    """Reads the body, and no headers, footnotes or comments."""
    document = Document()
    current_table = None
    row_number = 0
    with file.zipped() as archive, io.TextIOWrapper(archive.open(BODY), "utf-8") as body:
        numbering = Numbering(archive, file.name)
        for element in iter_elements(body, file.name, ["p", "tr"]):
            in_table = has_ancestor(element, "{*}tr")
            if local_name(element) == "p":
                label = numbering.next_label(element) if _is_counted(element) else ""
                if text := _paragraph_text(element):
                    document.add_paragraph(text, label, in_table)
                continue
            cells = [] if in_table else _row_cells(element)
            if any(cells):
                table = next(element.iterancestors("{*}tbl"))
                if table is not current_table:
                    current_table = table
                    document.tables.append([])
                row_number += 1
                document.tables[-1].append((row_number, cells))
    return document
