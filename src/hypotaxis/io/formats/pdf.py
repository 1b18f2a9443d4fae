"""The text of PDFs. Pictures of text are not read."""

import warnings
from collections.abc import Sequence
from statistics import median

import regex

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.io.document_reader import document_reader
from hypotaxis.io.docx_text import UNKNOWN_SYMBOL, Document
from hypotaxis.io.format import Format, InputFile
from hypotaxis.io.reader import Reader

MAX_UNKNOWN_SHARE = 0.05  # of the characters; a few are symbols in formulas
MAX_PAGES_NAMED = 10  # in a warning
_UNKNOWN_CHARACTER = regex.compile(rf"[{UNKNOWN_SYMBOL}\p{{Co}}]")
_OCR_ADVICE = "Run OCR on it, and give the result."


def _check_text(name: str, lines: Sequence[str]) -> None:
    text = "".join(lines)
    if len(_UNKNOWN_CHARACTER.findall(text)) > MAX_UNKNOWN_SHARE * len(text):
        raise InputError(f"{name} is a PDF whose fonts do not say which characters they show. {_OCR_ADVICE}")
    if len(lines) > 1 and median(map(len, lines)) == 1:
        raise InputError(f"{name} is a PDF whose text runs down the page. Save it as plain text or docx.")


def _check_pictures(name: str, picture_pages: Sequence[int], text_page_count: int) -> None:
    """A few pages without text are covers or figures, and most are a scan."""
    if len(picture_pages) > text_page_count or not text_page_count:
        raise InputError(f"{name} is a PDF with no text on most of its pages, like a scan. {_OCR_ADVICE}")
    if picture_pages:
        listed = ", ".join(map(str, picture_pages[:MAX_PAGES_NAMED]))
        message = f"{name}: {len(picture_pages):,} pages hold only pictures, which are not read: {listed}."
        warnings.warn(message, InputWarning, stacklevel=2)


def _read(file: InputFile) -> Reader:
    from hypotaxis.io.pdf_lines import read_pages
    from hypotaxis.io.pdf_paragraphs import join_paragraphs

    name = file.file.name
    pages = read_pages(file.file)
    text_pages = [page.lines for page in pages if page.lines]
    _check_pictures(name, [number for number, page in enumerate(pages, 1) if page.is_picture], len(text_pages))
    _check_text(name, [line.text for lines in text_pages for line in lines])
    document = Document()
    for text in join_paragraphs(text_pages):
        document.add_paragraph(text, label="", in_table=False)
    return document_reader(file, document)


PDF = Format("PDF", input_suffixes=(".pdf",), magic=b"%PDF-", read=_read)
