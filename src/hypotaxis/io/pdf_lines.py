"""The lines of a PDF's pages with their places, from PDFium's characters."""

import math
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from ctypes import c_double
from itertools import groupby
from statistics import median_high
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.normalization import fold_look_alikes
from hypotaxis.io.docx_text import UNKNOWN_SYMBOL, in_script
from hypotaxis.io.file import File

# Distances are in ems of the line's font.
MAX_BASELINE_SHIFT = 0.7  # within one line
MIN_SCRIPT_SHIFT = 0.05
MAX_SCRIPT_SIZE = 0.85
MIN_GAP_ADVANCE = 1.8  # from one character to the next, past which a space parts even Chinese
NARROW_WIDTH = 0.5  # of a character that is not Chinese, on average

_LINE_END_HYPHEN = 2  # PDFium's code for it
_GAP = "\u3000"
_LIGATURE = regex.compile("[\ufb00-\ufb06]")
_UNMAPPED = regex.compile(r"[\p{Cc}\p{Cn}]")  # what a font without a table of its characters gives
_SYMBOL_BULLET = regex.compile(r"^\p{Co}\s*")
_SPACE_IN_CHINESE = regex.compile(r"(?<=[\p{Han}，。、；：！？（）《》]) (?=[\p{Han}，。、；：！？（）《》])")
_PDFIUM_LOCK = threading.Lock()  # the library may be used by one thread at a time


class _Character(NamedTuple):
    text: str  # with any space before it
    x: float  # along the line, however that is turned
    y: float  # of its baseline, upwards
    size: float


class Line(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float  # of its font
    page: int  # from 1


def text_width(text: str) -> float:
    """Estimates a width in ems."""
    return sum(1 if unicodedata.east_asian_width(character) in "WF" else NARROW_WIDTH for character in text)


def _characters(text_page: Any) -> Iterator[_Character]:
    x = c_double()
    y = c_double()
    matrix = pdfium.FS_MATRIX()
    space = ""
    for index in range(pdfium.FPDFText_CountChars(text_page)):
        code = pdfium.FPDFText_GetUnicode(text_page, index)
        character = "-" if code == _LINE_END_HYPHEN else chr(code)
        if character.isspace():
            space = space if character in "\r\n" else " "
            continue
        pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
        pdfium.FPDFText_GetMatrix(text_page, index, matrix)
        scale = math.hypot(matrix.a, matrix.b) or 1
        along = (x.value * matrix.a + y.value * matrix.b) / scale
        across = (y.value * matrix.a - x.value * matrix.b) / scale
        yield _Character(space + character, along, across, abs(pdfium.FPDFText_GetFontSize(text_page, index)) * scale)
        space = ""


def _cleaned(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # a character may come in two halves
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), fold_look_alikes(text))
    text = _SYMBOL_BULLET.sub("• ", _UNMAPPED.sub(UNKNOWN_SYMBOL, text.strip()))
    return _SPACE_IN_CHINESE.sub("", text).replace(_GAP, " ")


def _line(characters: Sequence[_Character], page: int) -> Line:
    size = median_high(character.size for character in characters) or 1
    baseline = next((character.y for character in characters if character.size == size), characters[0].y)

    def script(character: _Character) -> str:
        shift = (character.y - baseline) / size
        if character.size > MAX_SCRIPT_SIZE * size or abs(shift) < MIN_SCRIPT_SHIFT:
            return ""
        return "superscript" if shift > 0 else "subscript"

    runs = (in_script("".join(character.text for character in run), kind) for kind, run in groupby(characters, script))
    last = characters[-1]
    right = last.x + text_width(last.text[-1]) * last.size
    return Line(_cleaned("".join(runs)), characters[0].x, right, baseline, size, page)


def _page_lines(text_page: Any, page: int) -> Iterator[Line]:
    """The lines come in the order in which they are drawn, which follows a page's columns."""
    characters: list[_Character] = []
    for character in _characters(text_page):
        if characters:
            previous = characters[-1]
            size = max(character.size, previous.size)
            if abs(character.y - previous.y) > MAX_BASELINE_SHIFT * size:
                yield _line(characters, page)
                characters = []
            elif character.x - previous.x > MIN_GAP_ADVANCE * size:
                character = character._replace(text=_GAP + character.text.lstrip())
        characters.append(character)
    if characters:
        yield _line(characters, page)


class Page(NamedTuple):
    lines: list[Line]
    is_picture: bool  # it has an image and no text


def read_pages(file: File) -> list[Page]:
    pages = []
    try:
        with _PDFIUM_LOCK, file.open() as stream, pypdfium2.PdfDocument(stream.read()) as document:
            for number, page in enumerate(document, 1):
                text_page = page.get_textpage()
                lines = list(_page_lines(text_page.raw, number))
                is_picture = not lines and any(True for _ in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
                pages.append(Page(lines, is_picture))
                page.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code == pdfium.FPDF_ERR_PASSWORD:
            raise InputError(f"{file.name} is a PDF with a password. Save a copy that has none.") from None
        raise InputError(f"{file.name} is a PDF that is damaged or cut short. Get it again.") from None
    return pages
