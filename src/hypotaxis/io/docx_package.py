"""The parts of the archive of a Word document or a workbook, as its relationships name them."""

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


def resolve_part(folder: str, address: str) -> str:
    """The part to which an address leads from a folder of the archive."""
    return posixpath.normpath(posixpath.join(folder, unquote(address))).lstrip("/")


def relationships(archive: ZipFile, owner: str) -> dict[str, tuple[str, str]]:
    """The kind and the name of each part to which a part refers, by id. The owner of the main part is ``."""
    folder, file_name = posixpath.split(owner)
    listing = posixpath.join(folder, "_rels", f"{file_name}.rels")
    parts = {}
    for number, element in enumerate(part_elements(archive, listing, f"The document's {listing}", "Relationship")):
        kind = element.get("Type", "").rpartition("/")[2]
        parts[element.get("Id", str(number))] = kind, resolve_part(folder, element.get("Target", ""))
    return parts


def related_parts(archive: ZipFile, owner: str, *kinds: str) -> list[str]:
    """The parts of these kinds, such as `header`, to which a part refers."""
    members = set(archive.namelist())
    parts = (part for kind, part in relationships(archive, owner).values() if kind in kinds and part in members)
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
