"""Makes a reader of a document's paragraphs and tables, be they of Word, HTML, Markdown, EPUB or PDF."""

from dataclasses import replace
from itertools import takewhile

from hypotaxis.io.docx_text import Document
from hypotaxis.io.format import InputFile
from hypotaxis.io.layout.delimited import is_bilingual
from hypotaxis.io.layout.header_row import MAX_HEADER_ROW
from hypotaxis.io.layout.headers import names_text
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


def document_reader(file: InputFile, document: Document) -> Reader:
    """Reads the tables if they hold most of the text, and else a segment a paragraph."""
    if file.pairs and document.tables and (file.columns or _is_mostly_tables(document)):
        return _read_only_tables(file, document)
    rows = [Row(number, [text], label=document.labels.get(number, "")) for number, text in document.paragraphs]
    return Reader([file.file.stem], rows, "paragraph")
