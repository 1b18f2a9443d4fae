"""XLIFF 1.2 and 2, with Trados's SDLXLIFF and memoQ's variant."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import PureWindowsPath
from typing import BinaryIO

from lxml import etree

from hypotaxis.io.format import Add, DraftHeader, DraftUnit, Format
from hypotaxis.io.lines import FileText
from hypotaxis.io.markup import Element, elements, inline_text, local, storable
from hypotaxis.io.reader import Reader, Reiterable, Row, language_of, other_languages

_LANGUAGES = ("source-language", "srcLang"), ("target-language", "trgLang")
_APPROVED = {"final", "signed-off", "reviewed", "ApprovedTranslation", "ApprovedSignOff", "Proofread"}
_DONE = {"translated", "Translated", "ManuallyConfirmed"}
_STATES = {"": "needs-review-translation", "translated": "translated"}
_KEPT = {"locked": {"translate": "no"}, "approved": {"approved": "yes"}}


def _marked(parent: Element | None) -> dict[str, Element]:
    marks = () if parent is None else parent.iter("{*}mrk")
    return {mark.get("mid", ""): mark for mark in marks if mark.get("mtype") == "seg"}


def _letters(parts: Iterable[Element | None]) -> int:
    """To tell whether a target has text outside its marks."""
    return sum(sum(map(str.isalnum, inline_text(deepcopy(own)))) for own in parts)


def _segments(unit: Element) -> Iterator[tuple[str, Element, Element | None]]:
    """Each one's id, source and target. A unit is one segment unless both its sides are cut alike."""
    key = unit.get("id", "")
    if local(unit) == "unit":
        segments = unit.findall("{*}segment")
        for number, own in enumerate(segments, 1):
            inner = f"/{own.get('id', number)}" * (len(segments) > 1)
            yield key + inner, own.find("{*}source"), own.find("{*}target")
        return
    target = unit.find("{*}target")
    ours, theirs = _marked(unit.find("{*}seg-source")), _marked(target)
    if ours and theirs.keys() <= ours.keys() and _letters([target]) == _letters(theirs.values()):
        yield from ((f"{key}/{mark}", ours[mark], theirs.get(mark)) for mark in ours)
    else:
        yield key, unit.find("{*}source"), target


def _settled(unit: Element, source: Element | None, target: Element | None) -> str:
    """`locked` if it is not to be translated, `approved` if it is reviewed, and `translated` if it is confirmed."""
    source = unit if source is None else source
    about = [unit, source.getparent(), *unit.findall("{*}target")]
    about += [own for own in unit.iterfind("{*}seg-defs/{*}seg") if own.get("id") == source.get("mid")]  # Trados's
    values = [(key.rpartition("}")[2], value) for own in about for key, value in own.items()]
    wanted = next(filter(None, (own.get("translate") for own in (unit, *unit.iterancestors()))), "yes")
    if wanted == "no" or ("locked", "true") in values or ("locked", "locked") in values:
        return "locked"
    states = {value for key, value in values if key in ("state", "conf", "status")}
    if target is None:
        return ""
    return "approved" if ("approved", "yes") in values or states & _APPROVED else "translated" * bool(states & _DONE)


def _rows(text: FileText, codes: list[str]) -> Iterator[Row]:
    """Fills `codes` with the source's and the target's language. Units that hold only tags are passed over."""
    number = 0
    with text.open() as file:
        for unit in elements(file, text.name, ["trans-unit", "unit"]):
            above = {key: value for own in unit.iterancestors("{*}file", "{*}xliff") for key, value in own.items()}
            codes[:] = [above.get(old) or above.get(new, "") for old, new in _LANGUAGES]
            if any(code and not language_of(code) for code in codes):
                raise other_languages(text.name, filter(None, codes))
            for key, source, target in _segments(unit):
                if any(cells := [inline_text(source), inline_text(target)]):
                    why, name = _settled(unit, source, target), PureWindowsPath(above.get("original", "")).name
                    kept = cells[1] or cells[0] * (why == "locked")
                    yield Row(number := number + 1, [*cells], key, name, (why, kept) if why and kept else None)


def read_xliff(text: FileText) -> Reader:
    """A file with no target yet is a source alone."""
    codes = ["", ""]
    translated = any(row.cells[1] for row in _rows(text, codes))
    reader = Reader(
        [codes[0] or "source", codes[1] or "target"], Reiterable(lambda: _rows(text, [])), "segment", tagged=True
    )
    return reader if translated else reader.source_alone(text.stem)


@contextmanager
def writing_xliff(
    file: BinaryIO, original: str, source: str, target: str
) -> Iterator[Callable[[str, str, str, str, str], None]]:
    """XLIFF 1.2. The function takes a unit's id, source, draft, a note, and why it is settled, if it is."""
    about = {"original": storable(original, "the file's name"), "source-language": source, "target-language": target}
    opening = etree.tostring(etree.Element("file", about, datatype="plaintext"), encoding="utf-8").removesuffix(b"/>")
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write(b'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n%b>\n<body>\n' % opening)

    def write(key: str, ours: str, theirs: str, note: str, settled: str) -> None:
        unit, place = etree.Element("trans-unit", _KEPT.get(settled, {}), id=storable(key, "an id")), f"segment {key}"
        etree.SubElement(unit, "source").text = storable(ours, place)
        etree.SubElement(unit, "target", state=_STATES.get(settled, "final")).text = storable(theirs, place)
        if note:
            etree.SubElement(unit, "note").text = storable(note, place)
        file.write(etree.tostring(unit, encoding="utf-8") + b"\n")

    yield write
    file.write(b"</body>\n</file>\n</xliff>\n")


@contextmanager
def _write_drafts(file: BinaryIO, header: DraftHeader) -> Iterator[Add[DraftUnit]]:
    with writing_xliff(file, *header) as add:
        yield lambda draft: add(*draft) if draft.source.strip() else None


XLIFF = Format(
    "XLIFF",
    (".xlf", ".xliff"),
    input_suffixes=(".sdlxliff",),
    xml_roots=("xliff",),
    read=lambda file: read_xliff(file.text),
    write_drafts=_write_drafts,
)
