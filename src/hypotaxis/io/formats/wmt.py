"""The XML of WMT's test sets, with their references and systems' outputs."""

import warnings
from collections.abc import Iterator

from hypotaxis.core.errors import InputWarning
from hypotaxis.io.format import Format
from hypotaxis.io.lines import FileText
from hypotaxis.io.markup import Element, elements, local
from hypotaxis.io.reader import Reader, Reiterable, Row, language_of, other_languages


def _documents(text: FileText) -> Iterator[tuple[str, dict[str, str], dict[str, dict[str, str]]]]:
    """Each one's id, its source's segments by id, and the same for each translation by name."""

    def segments(side: Element) -> dict[str, str]:
        found = enumerate(side.iter("{*}seg"), 1)
        return {own.get("id", str(number)): " ".join("".join(own.itertext()).split()) for number, own in found}

    def name(side: Element) -> str:
        return f"reference-{side.get('translator', 'A')}" if local(side) == "ref" else side.get("system", "system")

    with text.open() as file:
        for document in elements(file, text.name, ["doc"]):
            source, sides = document.find("{*}src"), list(document.iterchildren("{*}ref", "{*}hyp"))
            codes = [own.get("lang") or own.get("language") for own in (source, *sides) if own is not None]
            if any(code and not language_of(code) for code in codes):
                raise other_languages(text.name, dict.fromkeys(filter(None, codes)))
            if source is not None:
                yield document.get("id", ""), segments(source), {name(side): segments(side) for side in sides}


def read_wmt(text: FileText) -> Reader:
    """Where some documents are translated, the others, such as a test suite's, are left out."""
    sizes = [(len(source), list(sides)) for _, source, sides in _documents(text)]
    names = list(dict.fromkeys(name for _, own in sizes for name in own))
    if names and (bare := sum(size for size, own in sizes if not own)):
        message = f"{text.name}: {bare:,} segments are left out, since their documents have no translation."
        warnings.warn(message, InputWarning, stacklevel=2)

    def rows() -> Iterator[Row]:
        number = 0
        for document, source, sides in _documents(text):
            for key, segment in source.items() if sides or not names else ():
                cells = [segment, *(sides.get(name, {}).get(key, "") for name in names)]
                yield Row(number := number + 1, [*cells], key, document)

    references = frozenset(name for name in names if name.startswith("reference-"))
    return Reader(["source", *names], Reiterable(rows), "segment", references)


WMT_XML = Format("WMT XML", xml_roots=("dataset",), read=lambda file: read_wmt(file.text))
