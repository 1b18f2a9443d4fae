"""The text of a Word document's paragraphs and tables, as a reader sees it with tracked changes accepted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple, TypeVar
from zipfile import ZipFile

import regex

from hypotaxis.io.docx_numbering import Numbering
from hypotaxis.io.docx_package import main_part, part_elements
from hypotaxis.io.file import File
from hypotaxis.io.markup import Element, attribute, has_ancestor, local_name
from hypotaxis.io.merged_cells import Merge, join_merged_rows
from hypotaxis.io.reader import NumberedCells

T = TypeVar("T")
MAX_SPAN = 63  # Word's limit on columns

_UNSEEN = "{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt"  # tracked deletions, second copies and pinyin guides
_VERTICAL_MERGE = "{*}tcPr/{*}vMerge"
_TAG_STYLES = "Tag", "mqInternal"  # in which Trados and memoQ show inline tags
_ELEMENT_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOL_FONT = {  # its characters, by their codes in hexadecimal
    f"{code:02X}": character
    for first_code, symbols in (
        (0x41, "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"),
        (0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"),
        (0x2D, "−"),
        (0xA2, "′≤⁄∞"),
        (0xAB, "↔←↑→↓°±″≥×∝∂•÷≠≡≈"),
    )
    for code, character in enumerate(symbols, first_code)
}
UNKNOWN_SYMBOL = "\ufffd"  # it is marked and not dropped, since 5 g is not 5 μg
_SCRIPTS = {  # the sign that marks each in plain text, and the characters that Unicode has for it
    "superscript": ("^", dict(zip("0123456789+-−–=()n ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ ", strict=True))),
    "subscript": ("_", dict(zip("0123456789+-−–=()nx ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₙₓ ", strict=True))),
}
_EQUATION_SCRIPTS = {"sup": "superscript", "sub": "subscript"}
_CLEAR_WHEN_LEVEL = regex.compile(r"st|nd|rd|th|TM|\[.*\]|[^\p{L}\d]*")  # an ordinal's ending, a citation, a sign
_RUBY_FIELD = regex.compile(
    r"""
    \s* EQ \b .*? \\o (?: \\a[dlrc] )? \s* \(   # one text over another
    \s* \\s \s* \\up \s* \d+ \s* \( [^()]* \)     # the raised one, which is the guide
    \s* [,;] (?<base> [^()]* ) \)
    """,
    regex.VERBOSE | regex.IGNORECASE,
)


class _Paragraph(NamedTuple):
    text: str
    label: str
    in_table: bool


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


def in_script(text: str, script: str) -> str:
    """Shows that text is raised or lowered: 10⁵, or 10^(1.5) where Unicode has no such characters."""
    if script not in _SCRIPTS:
        return text
    sign, forms = _SCRIPTS[script]
    if forms.keys() >= set(text):
        return "".join(forms[character] for character in text)
    stripped = text.strip()
    if _CLEAR_WHEN_LEVEL.fullmatch(stripped):
        return text
    return text.replace(stripped, f"{sign}({stripped})")


def characters(part: Element) -> str:
    """The text that one child of a run stands for."""
    tag = local_name(part)
    if tag == "t":
        return part.text or ""
    if tag == "fldChar" and attribute(part, name="fldCharType") == "end":
        return ruby_base(_instruction_before(part))
    if tag != "sym":
        return _ELEMENT_CHARACTERS.get(tag, "")
    if attribute(part, name="font") != "Symbol":
        return UNKNOWN_SYMBOL
    return _SYMBOL_FONT.get(attribute(part, name="char")[-2:].upper(), UNKNOWN_SYMBOL)


def is_hidden(run: Element) -> bool:
    vanish = "{*}rPr/{*}vanish"
    return run.find(vanish) is not None and attribute(run, vanish) not in ("0", "false", "off")


def is_tool_tag(run: Element) -> bool:
    return attribute(run, "{*}rPr/{*}rStyle") in _TAG_STYLES


def _visible_runs(element: Element) -> Iterator[Element]:
    """The runs of a text box are not among them, since that is another paragraph."""
    paragraph = element if local_name(element) == "p" else next(element.iterancestors("{*}p"))
    for run in element.iter("{*}r"):
        belongs = next(run.iterancestors("{*}p", *_UNSEEN)) is paragraph
        if belongs and not is_hidden(run) and not is_tool_tag(run):
            yield run


def ruby_base(instruction: str) -> str:
    """The characters under the pinyin, if a field's instruction is that of a pronunciation guide."""
    match = _RUBY_FIELD.match(instruction)
    return match["base"] if match else ""


def _instruction_before(end: Element) -> str:
    """The instruction of a field that ends at this `fldChar`."""
    earlier_runs = end.getparent().itersiblings("{*}r", preceding=True)
    texts = []
    for part in chain(end.itersiblings(preceding=True), chain.from_iterable(map(reversed, earlier_runs))):
        if local_name(part) == "fldChar":
            break
        if local_name(part) == "instrText":
            texts.append(part.text or "")
    return "".join(reversed(texts))


def _run_script(run: Element) -> str:
    in_equation = next(run.iterancestors("{*}sup", "{*}sub"), None)
    if in_equation is not None:
        return _EQUATION_SCRIPTS[local_name(in_equation)]
    return attribute(run, "{*}rPr/{*}vertAlign")


def _run_text(run: Element) -> str:
    """The first run of a fraction's denominator gets a slash before it."""
    text = "".join(map(characters, run))
    if local_name(run.getparent()) == "den" and next(run.itersiblings("{*}r", preceding=True), None) is None:
        return f"/{text}"
    return text


def visible_text(element: Element) -> str:
    """The text of a paragraph, or of something in one, with any spaces at its ends."""
    if local_name(element) == "p" and has_ancestor(element, *_UNSEEN):
        return ""
    runs = [(_run_script(run), _run_text(run)) for run in _visible_runs(element)]
    stretches = []
    for script, alike in groupby(runs, itemgetter(0)):
        stretches.append(in_script("".join(text for _, text in alike), script))
    return "".join(stretches)


def _has_deleted_mark(paragraph: Element) -> bool:
    return any(paragraph.find(f"{{*}}pPr/{{*}}rPr/{tag}") is not None for tag in _UNSEEN)


def is_counted(paragraph: Element) -> bool:
    """Whether a list would count the paragraph. It counts an empty one, but none whose end is deleted."""
    return not _has_deleted_mark(paragraph) and not has_ancestor(paragraph, *_UNSEEN)


def join_at_deleted_marks(paragraphs: Iterable[tuple[Element, T]]) -> Iterator[list[T]]:
    """Groups what was read of each paragraph. One whose end is a tracked deletion goes on in the next."""
    group: list[T] = []
    parent = None
    for paragraph, content in paragraphs:
        if group and paragraph.getparent() is not parent:
            yield group
            group = []
        parent = paragraph.getparent()
        group.append(content)
        if not _has_deleted_mark(paragraph):
            yield group
            group = []
    if group:
        yield group


def _column_count(element: Element, path: str) -> int:
    count = attribute(element, path)
    return min(int(count), MAX_SPAN) if count.isdecimal() else 0


def row_cells(row: Element) -> list[Element | None]:
    """Columns that the row skips, or that a cell spans, get None."""
    cells: list[Element | None] = [None] * _column_count(row, "{*}trPr/{*}gridBefore")
    for cell in row.iter("{*}tc"):
        if next(cell.iterancestors("{*}tr")) is row:
            cells.append(cell)
            cells += [None] * (_column_count(cell, "{*}tcPr/{*}gridSpan") - 1)
    return cells


def cell_text(cell: Element | None) -> str:
    """A nested table is text of its cell."""
    if cell is None:
        return ""
    groups = join_at_deleted_marks((paragraph, visible_text(paragraph)) for paragraph in cell.iter("{*}p"))
    return "\n".join(filter(None, ("".join(texts).strip() for texts in groups)))


class _TableReader:
    """Gathers the rows of a document's outermost tables."""

    def __init__(self) -> None:
        self._tables: list[tuple[list[NumberedCells], list[Merge]]] = []
        self._table: Element | None = None
        self._open_merges: dict[int, int] = {}  # by column, the index of the merge that the next row may continue
        self._row_count = 0

    def add(self, row: Element) -> None:
        table = next(row.iterancestors("{*}tbl"))
        if table is not self._table:
            self._table = table
            self._tables.append(([], []))
            self._open_merges = {}
        rows, merges = self._tables[-1]
        cells = row_cells(row)
        texts = list(map(cell_text, cells))
        if any(texts):
            self._row_count += 1
            rows.append((self._row_count, texts))
        for column, cell in enumerate(cells):
            if cell is None or cell.find(_VERTICAL_MERGE) is None:
                self._open_merges.pop(column, None)
            elif texts[column]:
                self._open_merges[column] = len(merges)
                merges.append(Merge(self._row_count, self._row_count, column))
            elif attribute(cell, _VERTICAL_MERGE) == "restart":
                self._open_merges.pop(column, None)
            elif (index := self._open_merges.get(column)) is not None:
                merges[index] = merges[index]._replace(last_row=self._row_count)

    def tables(self) -> list[list[NumberedCells]]:
        return [join_merged_rows(rows, merges) for rows, merges in self._tables if rows]


def _read_body(archive: ZipFile, name: str, tables: _TableReader) -> Iterator[tuple[Element, _Paragraph]]:
    """Yields each paragraph, and adds to `tables` on the way."""
    numbering = Numbering(archive, name)
    for element in part_elements(archive, main_part(archive), name, "p", "tr"):
        in_table = has_ancestor(element, "{*}tr")
        if local_name(element) == "p":
            label = numbering.next_label(element) if is_counted(element) else ""
            yield element, _Paragraph(visible_text(element), label, in_table)
        elif not in_table:
            tables.add(element)


def read_document(file: File) -> Document:
    """Reads the body, and no headers, footnotes or comments."""
    document = Document()
    tables = _TableReader()
    with file.zipped() as archive:
        for group in join_at_deleted_marks(_read_body(archive, file.name, tables)):
            if text := "".join(paragraph.text for paragraph in group).strip():
                document.add_paragraph(text, group[-1].label, group[-1].in_table)
    document.tables = tables.tables()
    return document
