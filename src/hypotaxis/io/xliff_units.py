"""The units and segments of XLIFF 1.2 and 2, and the states that the standard, Trados and memoQ give them."""

from pathlib import PureWindowsPath
from typing import NamedTuple

from hypotaxis.io.markup import Element, inline_text, local_name, without_namespace
from hypotaxis.io.reader import Row

UNIT_TAGS = "trans-unit", "unit"
STATE_ATTRIBUTES = "state", "conf", "status"
APPROVED_STATES = {"final", "signed-off", "reviewed"}
APPROVED_STATES |= {"ApprovedTranslation", "ApprovedSignOff"}  # Trados
APPROVED_STATES |= {"Reviewer1Confirmed", "Reviewer2Confirmed", "Proofread"}  # memoQ
TRANSLATED_STATES = {"translated", "Translated", "ManuallyConfirmed"}
_UNSTARTED_STATES = {"new", "needs-translation", "initial", "NotStarted"}


class Segment(NamedTuple):
    id: str
    unit: Element
    source: Element | None  # a `source`, or a `mrk` within a `seg-source`
    target: Element | None

    @property
    def mark_id(self) -> str | None:
        return None if self.source is None else self.source.get("mid")

    @property
    def parent(self) -> Element:
        """What holds its source, which in XLIFF 2 is the `segment` element."""
        return self.unit if self.source is None else self.source.getparent()

    @property
    def state_holders(self) -> list[Element]:
        """The elements whose attributes may tell its state."""
        definitions = [seg for seg in self.unit.iterfind("{*}seg-defs/{*}seg") if seg.get("id") == self.mark_id]
        return [self.unit, self.parent, *self.unit.findall("{*}target"), *definitions]


class FileHeader(NamedTuple):
    """What the elements above a unit say of it. What they do not say is empty."""

    source_code: str = ""
    target_code: str = ""
    original: str = ""  # the name of the file that was translated

    @classmethod
    def above(cls, unit: Element) -> "FileHeader":
        attributes: dict[str, str] = {}
        for ancestor in unit.iterancestors("{*}file", "{*}xliff"):
            attributes.update(ancestor.items())
        return cls(
            attributes.get("source-language") or attributes.get("srcLang", ""),
            attributes.get("target-language") or attributes.get("trgLang", ""),
            PureWindowsPath(attributes.get("original", "")).name,
        )


def is_version_2(unit: Element) -> bool:
    return local_name(unit) == "unit"


def is_from_trados(unit: Element) -> bool:
    return unit.find("{*}seg-defs") is not None


def segment_marks(parent: Element | None) -> dict[str, Element]:
    if parent is None:
        return {}
    return {mark.get("mid", ""): mark for mark in parent.iter("{*}mrk") if mark.get("mtype") == "seg"}


def _letter_count(element: Element | None) -> int:
    return sum(map(str.isalnum, inline_text(element)))


def _version_1_segments(unit: Element) -> list[Segment]:
    """A unit is one segment, unless marks cut its source and all of its target's text lies in the same marks."""
    unit_id = unit.get("id", "")
    target = unit.find("{*}target")
    source_marks = segment_marks(unit.find("{*}seg-source"))
    target_marks = segment_marks(target)
    marks_match = source_marks and target_marks.keys() <= source_marks.keys()
    if marks_match and _letter_count(target) == sum(map(_letter_count, target_marks.values())):
        return [Segment(f"{unit_id}/{key}", unit, mark, target_marks.get(key)) for key, mark in source_marks.items()]
    return [Segment(unit_id, unit, unit.find("{*}source"), target)]


def _version_2_segments(unit: Element) -> list[Segment]:
    unit_id = unit.get("id", "")
    elements = unit.findall("{*}segment")
    segments = []
    for number, element in enumerate(elements, 1):
        segment_id = f"{unit_id}/{element.get('id', number)}" if len(elements) > 1 else unit_id
        segments.append(Segment(segment_id, unit, element.find("{*}source"), element.find("{*}target")))
    return segments


def segments_of(unit: Element) -> list[Segment]:
    return _version_2_segments(unit) if is_version_2(unit) else _version_1_segments(unit)


def _is_translatable(unit: Element) -> bool:
    """The nearest element that has a `translate` attribute decides."""
    answers = (element.get("translate") for element in (unit, *unit.iterancestors()))
    return next(filter(None, answers), "yes") != "no"


def _is_unstarted(unit: Element, states: set[str]) -> bool:
    """In XLIFF 2 and in Trados, a segment that has no state is not begun."""
    if states:
        return states <= _UNSTARTED_STATES
    return is_version_2(unit) or is_from_trados(unit)


def _settled(segment: Segment, source: str, target: str) -> tuple[str, str] | None:
    """A locked segment with no target keeps its source. A copy of the source that is not begun is no target."""
    attributes = {(without_namespace(name), text) for holder in segment.state_holders for name, text in holder.items()}
    if not _is_translatable(segment.unit) or attributes & {("locked", "true"), ("locked", "locked")}:
        return "locked", target or source
    if not target:
        return None
    states = {state for name, state in attributes if name in STATE_ATTRIBUTES}
    if ("approved", "yes") in attributes or states & APPROVED_STATES:
        return "approved", target
    if states & TRANSLATED_STATES:
        return "translated", target
    if target == source and _is_unstarted(segment.unit, states):
        return None
    return "unconfirmed", target


class RowCounter:
    """Makes rows of the segments of one file, unit by unit."""

    def __init__(self) -> None:
        self._count = 0

    def rows(self, unit: Element) -> list[tuple[Row, Segment]]:
        """Segments that hold only tags are passed over."""
        rows = []
        original = FileHeader.above(unit).original
        for segment in segments_of(unit):
            source = inline_text(segment.source)
            target = inline_text(segment.target)
            if source or target:
                self._count += 1
                settled = _settled(segment, source, target)
                rows.append((Row(self._count, [source, target], segment.id, original, settled), segment))
        return rows
