"""The XML of WMT's test sets, with their references and systems' outputs."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from hypotaxis.core.language import language_of_code
from hypotaxis.io.format import Format, InputFile
from hypotaxis.io.lines import FileText
from hypotaxis.io.markup import Element, iter_elements, local_name
from hypotaxis.io.reader import Reader, Reiterable, Row, other_languages

_REFERENCE_PREFIX = "reference-"


class _Document(NamedTuple):
    id: str
    source: dict[str, str]  # its segments by id
    translations: dict[str, dict[str, str]]  # the same, by the translation's name


def _segments(side: Element) -> dict[str, str]:
    return {
        segment.get("id", str(number)): " ".join("".join(segment.itertext()).split())
        for number, segment in enumerate(side.iter("{*}seg"), 1)
    }


def _translation_name(side: Element) -> str:
    if local_name(side) == "ref":
        return _REFERENCE_PREFIX + side.get("translator", "A")
    return side.get("system", "system")


def _documents(text: FileText) -> Iterator[_Document]:
    with text.open() as file:
        for document in iter_elements(file, text.name, ["doc"]):
            source = document.find("{*}src")
            translations = list(document.iterchildren("{*}ref", "{*}hyp"))
            sides = translations if source is None else [source, *translations]
            codes = list(filter(None, (side.get("lang") or side.get("language") for side in sides)))
            if not all(map(language_of_code, codes)):
                raise other_languages(text.name, dict.fromkeys(codes))
            if source is not None:
                by_name = {_translation_name(side): _segments(side) for side in translations}
                yield _Document(document.get("id", ""), _segments(source), by_name)


def _rows(text: FileText, names: list[str]) -> Iterator[Row]:
    number = 0
    for document in _documents(text):
        for segment_id, source in document.source.items():
            number += 1
            translations = [document.translations.get(name, {}).get(segment_id, "") for name in names]
            yield Row(number, [source, *translations], segment_id, document.id)


def _read(file: InputFile) -> Reader:
    names = list(dict.fromkeys(name for document in _documents(file.text) for name in document.translations))
    references = frozenset(name for name in names if name.startswith(_REFERENCE_PREFIX))
    return Reader(["source", *names], Reiterable(partial(_rows, file.text, names)), "segment", references)


WMT_XML = Format("WMT XML", xml_roots=("dataset",), read=_read)
