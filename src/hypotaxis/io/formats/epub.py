"""EPUB books, whose pages are read in the order of their spine."""

import codecs
import posixpath
from zipfile import ZipFile

from hypotaxis.core.errors import InputError
from hypotaxis.io.document_reader import document_reader
from hypotaxis.io.docx_package import part_elements, resolve_part
from hypotaxis.io.format import Format, InputFile
from hypotaxis.io.html_text import HtmlReader
from hypotaxis.io.markup import local_name
from hypotaxis.io.reader import Reader

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"  # it may also list only fonts
_UTF16_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE  # a page is in UTF-16 or UTF-8


def _pages(archive: ZipFile, name: str) -> list[str]:
    """The parts that hold the book's text, which its table of contents does not."""
    package, *_ = (element.get("full-path") for element in part_elements(archive, _CONTAINER, name, "rootfile"))
    parts: dict[str, str | None] = {}  # by id
    spine = []
    for element in part_elements(archive, package, name, "item", "itemref"):
        if local_name(element) == "itemref":
            spine.append(element.get("idref"))
            continue
        is_text = "html" in element.get("media-type", "html") and "nav" not in element.get("properties", "").split()
        parts[element.get("id")] = resolve_part(posixpath.dirname(package), element.get("href")) if is_text else None
    return list(dict.fromkeys(filter(None, (parts[page_id] for page_id in spine))))


def _read(file: InputFile) -> Reader:
    name = file.file.name
    reader = HtmlReader(name)
    with file.file.zipped() as archive:
        pages = _pages(archive, name)
        references = part_elements(archive, _ENCRYPTION, name, "CipherReference")
        if not {resolve_part("", reference.get("URI", "")) for reference in references}.isdisjoint(pages):
            raise InputError(f"{name} is locked by DRM, so its text cannot be read. Give a copy that is not locked.")
        for page in pages:
            content = archive.read(page)
            reader.add_page(content.decode("utf-16" if content.startswith(_UTF16_MARKS) else "utf-8"))
    return document_reader(file, reader.document)


EPUB = Format("EPUB", input_suffixes=(".epub",), sniff_zip=lambda archive: _CONTAINER in archive.namelist(), read=_read)
