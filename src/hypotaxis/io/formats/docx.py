"""Word documents: tables of pairs, paragraphs that take turns in the two languages, or a source alone."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from hypotaxis.core.errors import InputWarning, requiring_extra
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.io.docx_original import open_docx
from hypotaxis.io.docx_package import is_word_document
from hypotaxis.io.docx_text import Document, read_document
from hypotaxis.io.format import Add, DraftHeader, Format, InputFile
from hypotaxis.io.layout.alternating import read_alternating
from hypotaxis.io.layout.columns import SENTENCE_MARK
from hypotaxis.io.layout.delimited import is_bilingual
from hypotaxis.io.markup import xml_safe
from hypotaxis.io.original import DraftUnit
from hypotaxis.io.reader import NumberedCells, Reader, Row
from hypotaxis.io.tables import read_tables

# Tables that hold no pairs are read in place of the paragraphs only if they have so many times their text.
MONOLINGUAL_TABLE_RATIO = 10


def _holds_pairs(table: list[NumberedCells]) -> bool:
    return 2 * sum(is_bilingual(cells) for _, cells in table) >= len(table)


def _is_mostly_tables(document: Document) -> bool:
    table_size = sum(len(cell) for table in document.tables for _, cells in table for cell in cells)
    loose_size = sum(map(len, document.loose_paragraphs))
    ratio = 1 if any(map(_holds_pairs, document.tables)) else MONOLINGUAL_TABLE_RATIO
    return table_size > ratio * loose_size


def _read_only_tables(file: InputFile, document: Document) -> Reader:
    if left_out := sum(bool(SENTENCE_MARK.search(text)) for text in document.loose_paragraphs):
        message = f"{file.file.name}: only its tables are read. Paragraphs of text that are left out: {left_out:,}."
        warnings.warn(message, InputWarning, stacklevel=2)
    tables = {f"table {number}": table for number, table in enumerate(document.tables, 1)}
    return read_tables(file.file, tables, file.columns)


def _read(file: InputFile) -> Reader:
    return document_reader(file, read_document(file.file))


def document_reader(file: InputFile, document: Document) -> Reader:
    """Reads paragraphs and tables, be they of Word, HTML, Markdown, EPUB or PDF."""
    if file.pairs:
        if document.tables and (file.columns or _is_mostly_tables(document)):
            return _read_only_tables(file, document)
        if alternating := read_alternating(document.paragraphs):
            return alternating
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
