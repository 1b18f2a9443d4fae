"""Hides the HTML tags and entities that exports leave in plain text and in the cells of tables."""

from collections.abc import Iterator
from dataclasses import replace

from hypotaxis.core.segment import cell_text
from hypotaxis.io.inline import Run, TaggedText
from hypotaxis.io.inline_text import find_tags
from hypotaxis.io.markup import unescape, without_tags
from hypotaxis.io.reader import Reader, Reiterable, Row


def without_markup(text: str) -> str:
    """`The <b>rain</b> didn&apos;t stop.` becomes `The rain didn't stop.` A text without markup stays as it is."""
    if "<" not in text and "&" not in text:
        return text
    shown = unescape(without_tags(text))
    return text if shown == text.strip() else shown


def with_markup_hidden(reader: Reader) -> Reader:
    """Its `tagged_cells` are the cells as the file has them."""

    def rows() -> Iterator[Row]:
        for row in reader.rows:
            yield row._replace(cells=[without_markup(cell_text(cell)) for cell in row.cells])

    def tagged_cells() -> Iterator[list[TaggedText]]:
        for row in reader.rows:
            yield [TaggedText.of(find_tags([Run(cell_text(cell))])) for cell in row.cells]

    return replace(reader, rows=Reiterable(rows), tagged_cells=tagged_cells)
