"""HTML pages and fragments. The commands that write a page render it themselves."""

from hypotaxis.io.document_reader import document_reader
from hypotaxis.io.format import Format, InputFile, write_utf8
from hypotaxis.io.html_text import read_html
from hypotaxis.io.reader import Reader


def _read(file: InputFile) -> Reader:
    return document_reader(file, read_html(file.text.read(), file.file.name))


HTML = Format(
    "HTML",
    (".html",),
    input_suffixes=(".htm", ".xhtml"),
    xml_roots=("html", "head", "meta"),
    opens_with_any_tag=True,
    read=_read,
    write_page=write_utf8,
)
