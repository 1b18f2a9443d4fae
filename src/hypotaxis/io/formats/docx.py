"""Word documents: tables of pairs, paragraphs that take turns in the two languages, or a source alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile
from typing import BinaryIO

from hypotaxis.core.errors import requiring_extra
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.io.docx_original import open_docx
from hypotaxis.io.docx_package import is_word_document
from hypotaxis.io.docx_text import Document, read_document
from hypotaxis.io.format import Add, DraftHeader, Format, InputFile
from hypotaxis.io.layout.delimited import is_bilingual
from hypotaxis.io.layout.header_row import MAX_HEADER_ROW
from hypotaxis.io.layout.headers import names_text
from hypotaxis.io.markup import xml_safe
from hypotaxis.io.original import DraftUnit
from hypotaxis.io.reader import NumberedCells, Reader, Row
from hypotaxis.io.tables import read_tables

# Tables that await their translations are read in place of the paragraphs only if they have so many times their text.
MONOLINGUAL_TABLE_RATIO = 10


def _holds_pairs(table: list[NumberedCells]) -> bool:
    return 2 * sum(is_bilingual(cells) for _, cells in table) >= len(table)


def _is_mostly_tables(document: Document) -> bool:
    table_size = sum(len(cell) for table in document.tables for _, cells in table for cell in cells)
    loose_size = sum(map(len, document.loose_paragraphs))
    if any(map(_holds_pairs, document.tables)):
        return table_size > loose_size
    first_rows = (cells for table in document.tables for _, cells in table[:MAX_HEADER_ROW])
    return table_size > MONOLINGUAL_TABLE_RATIO * loose_size and any(any(map(names_text, row)) for row in first_rows)


def _read_only_tables(file: InputFile, document: Document) -> Reader:
    tables = {f"table {number}": table for number, table in enumerate(document.tables, 1)}
    loose = [Row(number, [text]) for number, text in enumerate(document.loose_paragraphs, 1)]
    opening = takewhile(lambda row: (row.line, *row.cells) == document.paragraphs[row.line - 1], loose)
    opening_count = len(list(opening))
    reader = read_tables(file.file, tables, file.columns)
    return replace(reader, loose_paragraphs=(loose[:opening_count], loose[opening_count:]))


def _read(file: InputFile) -> Reader:
    return document_reader(file, read_document(file.file))


def document_reader(file: InputFile, document: Document) -> Reader:
    """Reads paragraphs and tables, be they of Word, HTML, Markdown, EPUB or PDF."""
    if file.pairs and document.tables and (file.columns or _is_mostly_tables(document)):
        return _read_only_tables(file, document)
    rows = [Row(number, [text], label=document.labels.get(number, "")) for number, text in document.paragraphs]
    return Reader([file.file.stem], rows, "paragraph")


@contextmanager
def _write_drafts(file: BinaryIO, header: DraftHeader) -> Iterator[Add[DraftUnit]]:
    """Writes a table of two columns, with a row for each segment that is not empty."""
    with requiring_extra("translate"):
        import docx

    document = docx.Document()
    table = document.add_table(1, 2, "Table Grid")
    for cell, language in zip(table.rows[0].cells, (header.source_language, header.target_language), strict=True):
        cell.paragraphs[0].add_run(LANGUAGE_NAMES[language]).bold = True
    row_number = 0

    def add(draft: DraftUnit) -> None:
        nonlocal row_number
        if draft.source.strip():
            row_number += 1
            for cell, text in zip(table.add_row().cells, (draft.source, draft.target), strict=True):
                cell.text = xml_safe(text, f"row {row_number:,}")

    yield add
    document.save(file)


DOCX = Format(
    "Word",
    (".docx",),
    sniff_zip=is_word_document,
    read=_read,
    open_original=open_docx,
    write_drafts=_write_drafts,
    drafts_in_columns=True,
)
