"""Word documents: tables of pairs, paragraphs that take turns in the two languages, or a source alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from hypotaxis.core.errors import requiring_extra
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.io.document_reader import document_reader
from hypotaxis.io.docx_original import open_docx
from hypotaxis.io.docx_package import is_word_document
from hypotaxis.io.docx_text import read_document
from hypotaxis.io.format import Add, DraftHeader, Format, InputFile
from hypotaxis.io.markup import xml_safe
from hypotaxis.io.original import DraftUnit
from hypotaxis.io.reader import Reader


def _read(file: InputFile) -> Reader:
    return document_reader(file, read_document(file.file))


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
