"""The paragraphs and tables of HTML, as a browser shows them. Markdown and EPUB are read through it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import join_lines
from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.io.docx_text import MAX_SPAN, Document, in_script
from hypotaxis.io.layout.wrapped import join_wrapped
from hypotaxis.io.markup import Element, has_ancestor
from hypotaxis.io.merged_cells import Merge, join_merged_rows
from hypotaxis.io.reader import NumberedCells

_UNREAD_TAGS = frozenset(
    """title script style template noscript svg iframe object canvas audio video select textarea nav rt rp del
    annotation annotation-xml""".split()
)
_PARAGRAPH_TAGS = frozenset("p h1 h2 h3 h4 h5 h6 li dt dd caption figcaption".split())  # a <br> does not end one
_BLOCK_TAGS = _PARAGRAPH_TAGS | frozenset(
    """html body div section article main header footer aside address blockquote center details summary dialog figure
    fieldset legend form button hr pre ul ol dl menu table tr td th""".split()
)
_SCRIPTS = {"sup": "superscript", "sub": "subscript"}
_HIDING_STYLE = lazy_pattern(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_UNREAD_ROLE = lazy_pattern(r"\b(?:pagebreak|noteref|backlink|navigation|headerlink|footnote-(?:back)?ref)\b")
_CODE_CLASS = lazy_pattern(r"(?i)code|highlight|language-|lang-|listing|brush")
_EARLY_END = lazy_pattern(r"(?i)</(?:body|html)\s*>")  # a browser shows what follows it, and the library would not
_BREAK = "\ufdd1"  # a noncharacter, which stands for <br> while white space is collapsed
_SPACES = lazy_pattern(r"[ \t\r\f\xa0]+")
_INVISIBLE = lazy_pattern("[\xad\u200b\ufeff]")


def _parse(html: str, name: str) -> Element | None:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(f"{_EARLY_END.sub('', html.lstrip(chr(0xFEFF)))}<br>".encode(), parser)
    for error in parser.error_log.filter_from_fatals():  # the library stops there, and gives what it has
        raise InputError(f"{name}, line {error.line}: {error.message.strip()}. Save the page's text as plain text.")
    return root


def _is_code(element: Element) -> bool:
    if element.tag != "pre":
        return False
    around = [element, *list(element.iterancestors())[:2]]
    return element.find("code") is not None or any(_CODE_CLASS.search(part.get("class", "")) for part in around)


def _is_unread(element: Element) -> bool:
    """Besides what is not shown, that is code, menus, and the marks of footnotes and pages."""
    if element.tag in _UNREAD_TAGS or element.get("hidden") is not None or _is_code(element):
        return True
    if element.tag == "sup" and element.find("a") is not None:
        return True
    roles = " ".join(element.get(name, "") for name in ("epub:type", "role", "class"))
    return bool(_UNREAD_ROLE.search(roles) or _HIDING_STYLE.search(element.get("style", "")))


def _simplify(root: Element) -> None:
    """Empties what is not read, and spells out raised and lowered text."""
    for element in list(root.iter()):
        if element.tag not in ("html", "body") and _is_unread(element):
            element.clear(keep_tail=True)
    for element in list(root.iter(*_SCRIPTS)):
        text = in_script("".join(element.itertext()), _SCRIPTS[element.tag])
        element.clear(keep_tail=True)
        element.text = text


def _collapsed(pieces: list[str]) -> str:
    text = _SPACES.sub(" ", _INVISIBLE.sub("", "".join(pieces)))
    return "\n".join(filter(None, (join_lines(line.split("\n")) for line in text.split(_BREAK))))


def _paragraphs(top: Element) -> Iterator[tuple[Element, str]]:
    """Yields the text between each two edges of blocks, with the innermost block that holds it."""
    blocks = [top]
    pieces: list[str] = []
    for event, element in etree.iterwalk(top, ("start", "end")):
        is_block = element.tag in _BLOCK_TAGS
        if is_block or (element.tag == "br" and blocks[-1].tag not in _PARAGRAPH_TAGS):
            if blocks[-1].tag == "pre":
                lines = "".join(pieces).splitlines()
                yield from ((blocks[-1], paragraph.text) for paragraph in join_wrapped(lines, drop_page_numbers=False))
            elif text := _collapsed(pieces):
                yield blocks[-1], text
            pieces = []
        if event == "start":
            if is_block:
                blocks.append(element)
            pieces.append(_BREAK if element.tag == "br" and pieces else element.text or "")
        else:
            if is_block:
                blocks.pop()
            pieces.append(element.tail or "")


def _count(element: Element, name: str) -> int:
    count = element.get(name, "").strip()
    return int(count) if count.isdecimal() and len(count) < 10 else 1


def _lays_out_page(table: Element) -> bool:
    """A table that holds headings or other tables, or has one column, only arranges its text."""
    holds_structure = next(table.iterdescendants("table", "h1", "h2", "h3"), None) is not None
    return holds_structure or all(len(row) < 2 for row in table.iter("tr"))


@dataclass
class HtmlReader:
    """Adds pages to one document."""

    name: str  # for messages
    document: Document = field(default_factory=Document)
    _row_count: int = 0

    def _table_rows(self, table: Element) -> list[NumberedCells]:
        rows = []
        merges = []
        covered_until: dict[int, int] = {}  # by column, the last row that a cell above reaches
        for row in table.iter("tr"):
            self._row_count += 1
            cells: list[str] = []
            for cell in row.iterchildren("td", "th"):
                while covered_until.get(len(cells), 0) >= self._row_count:
                    cells.append("")
                last_row = self._row_count + _count(cell, "rowspan") - 1
                columns = range(len(cells), len(cells) + max(min(_count(cell, "colspan"), MAX_SPAN), 1))
                if last_row > self._row_count:
                    merges.append(Merge(self._row_count, last_row, columns[0]))
                    covered_until |= dict.fromkeys(columns, last_row)
                cells.append("\n".join(text for _, text in _paragraphs(cell)))
                cells += [""] * (len(columns) - 1)
            if any(cells):
                rows.append((self._row_count, cells))
        return join_merged_rows(rows, merges)

    def add_page(self, html: str) -> None:
        root = _parse(html, self.name)
        if root is None:
            return
        _simplify(root)
        tables = dict.fromkeys(table for table in root.iter("table") if not _lays_out_page(table))
        self.document.tables += filter(None, map(self._table_rows, tables))
        labels = {
            item: f"{number}."
            for listing in root.iter("ol")
            for number, item in enumerate(listing.iterchildren("li"), _count(listing, "start"))
        }
        for block, text in _paragraphs(root):
            is_in_cell = block.tag in ("td", "th") or has_ancestor(block, "td", "th")
            is_in_table = is_in_cell and next(block.iterancestors("table"), None) in tables
            label = labels.pop(block, "") or labels.pop(block.getparent(), "")
            self.document.add_paragraph(text, label, is_in_table)


def read_html(html: str, name: str) -> Document:
    reader = HtmlReader(name)
    reader.add_page(html)
    return reader.document
