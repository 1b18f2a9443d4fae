"""Markdown, with GitHub's tables and footnotes. It comes back from `translate` as itself."""

from hypotaxis.io.document_reader import document_reader
from hypotaxis.io.format import Format, InputFile
from hypotaxis.io.html_text import read_html
from hypotaxis.io.original import DraftRequest, Original
from hypotaxis.io.reader import Reader


def _read(file: InputFile) -> Reader:
    from hypotaxis.io.markdown_text import render_markdown

    name = file.file.name
    text = file.text.read()
    if "\0" in text:
        raise file.text.not_text()
    return document_reader(file, read_html(render_markdown(text, name), name))


def _open_original(file: InputFile, request: DraftRequest) -> Original:
    from hypotaxis.io.markdown_original import open_markdown

    return open_markdown(file, request)


MARKDOWN = Format(
    "Markdown",
    input_suffixes=(".md", ".markdown"),
    opens_with_any_tag=True,
    read=_read,
    open_original=_open_original,
    holds_any_lines=True,
)
