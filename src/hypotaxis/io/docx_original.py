"""Writes a Word document again with drafts for its paragraphs. All else in it stays as it was."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import BinaryIO, NamedTuple
from zipfile import ZipFile, ZipInfo

from lxml import etree

from hypotaxis.core.language import Language
from hypotaxis.io.docx_numbering import Numbering
from hypotaxis.io.docx_package import main_part, related_parts
from hypotaxis.io.docx_review import CellPair, cell_pairs
from hypotaxis.io.docx_runs import Range, paragraph_tokens, token_markup
from hypotaxis.io.docx_text import cell_text, is_counted, join_at_deleted_marks
from hypotaxis.io.format import InputFile
from hypotaxis.io.inline import Code, Inline, Role, Run, Token, merge_runs, plain_text
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.markup import Element, has_ancestor
from hypotaxis.io.original import DraftRequest, Drafts, Original, target_language
from hypotaxis.io.reader import Row
from hypotaxis.io.splicing import Edit, splice
from hypotaxis.io.xml_text import XmlText, new_element, qualified_name

_TEXT_PARTS = "footnotes", "endnotes", "header", "footer"  # besides the main one


class _Passage(NamedTuple):
    """What is translated as one segment, and where its draft goes."""

    tokens: Inline
    paragraph: Element  # it gets the draft
    emptied: Sequence[Element] = ()  # further paragraphs, whose text the draft replaces too
    label: str = ""
    existing: str | None = None  # the text of the cell for its translation, if it has one


def _has_text(tokens: Inline) -> bool:
    return any(isinstance(token, Run) and token.text.strip() for token in tokens)


def _cell_passage(xml: XmlText, pair: CellPair) -> _Passage:
    """The paragraphs of a source are lines of its target."""
    tokens: list[Token] = []
    for paragraph in pair.source.iterchildren("{*}p"):
        if tokens:
            line_break = new_element(qualified_name(paragraph, "r"), f"<{qualified_name(paragraph, 'br')}/>")
            tokens.append(Code(Role.LITERAL, (line_break,), "\n"))
        parts = paragraph_tokens(xml, paragraph)
        tokens += [token for token in parts if isinstance(token, Run) or not isinstance(token.pair, Range)]
    first, *others = pair.target.iterchildren("{*}p")
    return _Passage(merge_runs(tokens), first, others, existing=cell_text(pair.target))


class _PartReader:
    """Finds the passages of one part. In a table that has a column for translations, only that column is filled."""

    def __init__(self, xml: XmlText, numbering: Numbering | None, columns: Columns | None) -> None:
        self._xml = xml
        self._numbering = numbering
        self._only_columns = bool(columns)
        self._pairs: dict[Element, CellPair] = {}  # by the source's first paragraph
        self._in_place: set[Element] = set()  # the paragraphs of a column that is named alone
        self._passed_over: set[Element] = set()
        for table in xml.root.iter("{*}tbl"):
            pairs = None if has_ancestor(table, "{*}tbl") else cell_pairs(table, columns)
            if pairs is not None:
                self._add_table(table, pairs)

    def _add_table(self, table: Element, pairs: Sequence[CellPair]) -> None:
        self._passed_over.update(table.iter("{*}p"))
        for pair in pairs:
            if pair.source is pair.target:
                self._in_place.update(pair.source.iter("{*}p"))
            elif pair.target.find("{*}p") is not None:
                self._pairs[pair.source.find("{*}p")] = pair

    def _is_translated_in_place(self, paragraph: Element) -> bool:
        if self._only_columns and self._passed_over:
            return paragraph in self._in_place
        return paragraph not in self._passed_over and not has_ancestor(paragraph, "{*}del", "{*}moveFrom")

    def _paragraphs(self) -> Iterator[tuple[Element, _Passage]]:
        for _, paragraph in etree.iterwalk(self._xml.root, tag="{*}p"):
            label = self._numbering.next_label(paragraph) if self._numbering and is_counted(paragraph) else ""
            if paragraph in self._pairs:
                yield paragraph, _cell_passage(self._xml, self._pairs[paragraph])
            elif self._is_translated_in_place(paragraph):
                yield paragraph, _Passage(paragraph_tokens(self._xml, paragraph), paragraph, label=label)

    def passages(self) -> Iterator[_Passage]:
        """Paragraphs that a tracked deletion joins are one, whose draft goes to the last."""
        for group in join_at_deleted_marks(self._paragraphs()):
            filled = [passage for passage in group if _has_text(passage.tokens)]
            if len(filled) > 1:
                tokens = merge_runs(token for passage in filled for token in passage.tokens)
                yield filled[-1]._replace(tokens=tokens, emptied=[passage.paragraph for passage in filled[:-1]])
            else:
                yield from filled


class _PartWriter:
    def __init__(self, xml: XmlText, contents: Mapping[Element, Inline], to: Language) -> None:
        self._xml = xml
        self._contents = contents  # by paragraph
        self._to = to

    def edits(self, element: Element) -> list[Edit]:
        """Those of the outermost paragraphs in an element. One in a text box is written with the code that has it."""
        edits: list[Edit] = []
        for paragraph in element.iter("{*}p"):
            is_nested = edits and self._xml.extents[paragraph].start < edits[-1].end
            if paragraph in self._contents and not is_nested:
                edits.append(self._xml.fill(paragraph, self._content(paragraph)))
        return edits

    def _content(self, paragraph: Element) -> str:
        parts = list(paragraph.findall("{*}pPr"))
        for token in self._contents[paragraph]:
            parts += token_markup(self._xml, token, in_english=self._to == "en")
        return "".join(part if isinstance(part, str) else self._element(part) for part in parts)

    def _element(self, element: Element) -> str:
        extent = self._xml.extents[element]
        return splice(self._xml.text, self.edits(element), extent.start, extent.end)


class _Package(NamedTuple):
    members: Sequence[tuple[ZipInfo, bytes]]
    parts: Mapping[str, XmlText]  # those with text, by name
    passages: Sequence[tuple[str, _Passage]]  # each with the name of its part


def _write(package: _Package, to: Language, file: BinaryIO, drafts: Drafts) -> None:
    contents: dict[str, dict[Element, Inline]] = {name: {} for name in package.parts}
    for index, draft in drafts.items():
        name, passage = package.passages[index]
        is_beside_source = passage.existing is not None
        if draft.target != draft.source or (is_beside_source and not draft.is_untranslated):
            contents[name].update(dict.fromkeys(passage.emptied, ()))
            contents[name][passage.paragraph] = draft.tokens
    with ZipFile(file, "w") as archive:
        for member, content in package.members:
            if contents.get(member.filename):
                xml = package.parts[member.filename]
                content = xml.encode(_PartWriter(xml, contents[member.filename], to).edits(xml.root))
            archive.writestr(member, content)


def _row(number: int, passage: _Passage) -> Row:
    settled = ("unconfirmed", passage.existing) if passage.existing else None
    return Row(number, [plain_text(passage.tokens)], settled=settled, label=passage.label, tokens=passage.tokens)


def open_docx(file: InputFile, request: DraftRequest) -> Original:
    """The rows are the body's, and then those of the notes, headers and footers, unless columns are named."""
    name = file.file.name
    with file.file.zipped() as archive:
        members = [(member, archive.read(member)) for member in archive.infolist()]
        body = main_part(archive)
        kinds = () if file.columns else _TEXT_PARTS
        part_names = [body, *(part for kind in kinds for part in sorted(related_parts(archive, body, kind)))]
        parts = {part: XmlText(archive.read(part).decode(), name) for part in part_names}
        numbering = Numbering(archive, name)

    passages: list[tuple[str, _Passage]] = []
    repeats: list[tuple[str, _Passage]] = []  # the second copies of text boxes, for older programs
    for part, xml in parts.items():
        for passage in _PartReader(xml, numbering if part == body else None, file.columns).passages():
            is_repeat = has_ancestor(passage.paragraph, "{*}Fallback")
            (repeats if is_repeat else passages).append((part, passage))
    package = _Package(members, parts, passages + repeats)
    rows = [_row(number, passage) for number, (_, passage) in enumerate(package.passages, 1)]
    to = target_language(name, request.to, [], rows)
    return Original(to, rows, partial(_write, package, to), repeats=len(repeats))
