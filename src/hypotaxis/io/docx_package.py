"""The parts of a Word document's archive, as its relationships name them."""

import io
import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import ZipFile

import regex

from hypotaxis.io.markup import Element, iter_elements

_USUAL_MAIN_PART = "word/document.xml"
_WORD_ROOT = regex.compile(rb"<(?:\w+:)?document[\s>]")
_ROOT_BYTES = 1_000  # a part's root opens within so many


def part_elements(archive: ZipFile, part: str, name: str, *tags: str) -> Iterator[Element]:
    """Streams the elements of a part that have these tags. A part that is missing has none."""
    if part in archive.namelist():
        with io.TextIOWrapper(archive.open(part), "utf-8") as text:
            yield from iter_elements(text, name, tags)


def related_parts(archive: ZipFile, owner: str, *kinds: str) -> list[str]:
    """The parts of these kinds, such as `header`, to which a part refers. The owner of the main part is ``."""
    folder, file_name = posixpath.split(owner)
    listing = posixpath.join(folder, "_rels", f"{file_name}.rels")
    members = set(archive.namelist())
    parts = []
    for relationship in part_elements(archive, listing, f"The document's {listing}", "Relationship"):
        target = unquote(relationship.get("Target", ""))
        part = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
        if relationship.get("Type", "").rpartition("/")[2] in kinds and part in members:
            parts.append(part)
    return list(dict.fromkeys(parts))


def main_part(archive: ZipFile) -> str:
    return next(iter(related_parts(archive, "", "officeDocument")), _USUAL_MAIN_PART)


def supporting_part(archive: ZipFile, kind: str) -> str:
    """The part that holds the document's `styles` or its `numbering`."""
    return next(iter(related_parts(archive, main_part(archive), kind)), f"word/{kind}.xml")


def is_word_document(archive: ZipFile) -> bool:
    part = main_part(archive)
    if part not in archive.namelist():
        return False
    with archive.open(part) as file:
        return part == _USUAL_MAIN_PART or bool(_WORD_ROOT.search(file.read(_ROOT_BYTES)))
