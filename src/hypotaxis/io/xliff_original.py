"""Writes an XLIFF file again: with drafts for its targets, or with only some of its units."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import BinaryIO

from hypotaxis.core.language import Language, language_of_code
from hypotaxis.io.format import InputFile
from hypotaxis.io.inline import Role, Run, Token, plain_text
from hypotaxis.io.inline_xml import segment_tokens
from hypotaxis.io.lines import FileText
from hypotaxis.io.markup import XML_SPACE, Element, inline_text, local_name, without_namespace, xml_safe
from hypotaxis.io.original import DraftRequest, Drafts, DraftUnit, Original, target_language
from hypotaxis.io.reader import CopyChoice, Row
from hypotaxis.io.splicing import Edit, splice
from hypotaxis.io.xliff_notes import add_matches, add_notes, missing_segment_ids
from hypotaxis.io.xliff_units import (
    APPROVED_STATES,
    TRANSLATED_STATES,
    UNIT_TAGS,
    FileHeader,
    RowCounter,
    Segment,
    is_from_trados,
    is_version_2,
    segment_marks,
)
from hypotaxis.io.xml_text import Attributes, XmlText, escape_text, new_element, qualified_name

DRAFT_STATE = "needs-review-translation"
UNTRANSLATED_STATE = "needs-translation"
_UNCONFIRMED_STATES = {"state": "initial", "conf": "Draft", "status": "PartiallyEdited"}  # XLIFF 2, Trados, memoQ

DraftedSegments = Sequence[tuple[Segment, DraftUnit]]


def _units(xml: XmlText) -> Iterator[Element]:
    return xml.root.iter(*(f"{{*}}{tag}" for tag in UNIT_TAGS))


def _markup(xml: XmlText, token: Token, place: str) -> str:
    if isinstance(token, Run):
        return escape_text(xml_safe(token.text, place))
    if isinstance(token.markup, str):
        return escape_text(token.markup)
    if token.pair is not token.markup:  # it is a whole element
        return xml.outer(token.markup)
    return xml.opening(token.markup) if token.role is Role.OPEN else xml.closing(token.markup)


def _content(xml: XmlText, draft: DraftUnit) -> str:
    return "".join(_markup(xml, token, f"segment {draft.id}") for token in draft.tokens)


def _set_target(xml: XmlText, parent: Element, content: str, changes: Attributes) -> Edit:
    """Fills the target of a `trans-unit` or a `segment`, or adds one that treats spaces as its source does."""
    target = parent.find("{*}target")
    if target is not None:
        return xml.fill(target, content, changes)
    *_, source = parent.iterchildren("{*}source", "{*}seg-source")
    attributes = {"xml:space": parent.find("{*}source").get(XML_SPACE), **changes}
    return xml.insert_after(source, new_element(qualified_name(source, "target"), content, attributes))


def _outer_codes(parent: Element) -> list[tuple[str, str | None]]:
    """The inline elements that stand around and between the segments."""
    within = {element for mark in segment_marks(parent).values() for element in mark.iter()}
    return [(element.tag, element.get("id")) for element in parent.iterdescendants() if element not in within]


def _marked_content(xml: XmlText, unit: Element, contents: Mapping[str, str]) -> str:
    """A target that is cut into segments, with new contents for some.

    It takes the source's frame if it lacks their marks, or if it has other codes around them and no text to keep.
    """
    frame = unit.find("{*}target")
    marks = segment_marks(frame)
    keeps_text = any(inline_text(mark) for mark_id, mark in marks.items() if mark_id not in contents)
    has_marks = contents.keys() <= marks.keys()
    if not (has_marks and (keeps_text or _outer_codes(frame) == _outer_codes(unit.find("{*}seg-source")))):
        contents = {**{mark_id: xml.inner(mark) for mark_id, mark in marks.items()}, **contents}
        frame = unit.find("{*}seg-source")
        marks = segment_marks(frame)
    edits = [xml.fill(mark, contents[mark_id]) for mark_id, mark in marks.items() if mark_id in contents]
    extent = xml.extents[frame]
    return splice(xml.text, edits, extent.content_start, extent.content_end)


def _target_state(unit: Element, drafts: DraftedSegments) -> Attributes:
    """Trados and memoQ keep states of their own, and get no other beside them."""
    is_from_tool = is_from_trados(unit) or any(without_namespace(name) == "status" for name in unit.attrib)
    if is_from_tool and unit.find("{*}target[@state]") is None:
        return {}
    is_untranslated = all(draft.is_untranslated for _, draft in drafts)
    return {"state": UNTRANSLATED_STATE if is_untranslated else DRAFT_STATE, "state-qualifier": None}


def _target_edits(xml: XmlText, unit: Element, drafts: DraftedSegments) -> list[Edit]:
    if is_version_2(unit):
        return [_set_target(xml, segment.parent, _content(xml, draft), {}) for segment, draft in drafts]
    segment, draft = drafts[0]
    if local_name(segment.source) == "mrk":
        contents = {segment.mark_id or "": _content(xml, draft) for segment, draft in drafts}
        content = _marked_content(xml, unit, contents)
    else:
        content = _content(xml, draft)
    return [_set_target(xml, unit, content, _target_state(unit, drafts))]


def _withdrawn_confirmations(element: Element) -> dict[str, str | None]:
    """The changes of attributes after which an element no longer says that a person has confirmed its target."""
    changes: dict[str, str | None] = {}
    prefixes = {f"{{{namespace}}}": f"{prefix}:" for prefix, namespace in element.nsmap.items() if prefix}
    for name, value in element.items():
        bare_name = without_namespace(name)
        if bare_name in _UNCONFIRMED_STATES and value in APPROVED_STATES | TRANSLATED_STATES:
            changes[prefixes.get(name.removesuffix(bare_name), "") + bare_name] = _UNCONFIRMED_STATES[bare_name]
            changes["subState"] = None
        elif (name, value) == ("approved", "yes"):
            changes[name] = "no"
    return changes


def _attribute_edits(xml: XmlText, unit: Element, drafts: DraftedSegments) -> list[Edit]:
    """A draft must not pass for confirmed, and a match of XLIFF 2 needs its segment to have an id."""
    holders = {holder for segment, _ in drafts for holder in segment.state_holders if local_name(holder) != "target"}
    changes = {holder: _withdrawn_confirmations(holder) for holder in holders}
    if is_version_2(unit):
        for element, segment_id in missing_segment_ids(unit, drafts).items():
            changes[element]["id"] = segment_id
    return [xml.change_attributes(holder, change) for holder, change in changes.items() if change]


def _unit_edits(xml: XmlText, unit: Element, drafts: DraftedSegments) -> list[Edit]:
    """A target that only repeats its source gets no note, since its state tells as much."""
    noted = [draft for _, draft in drafts if draft.note and draft.target != draft.source]
    notes = [f"{draft.id}: {draft.note}" if "/" in draft.id else draft.note for draft in noted]
    edits = _attribute_edits(xml, unit, drafts) + _target_edits(xml, unit, drafts)
    return edits + add_matches(xml, unit, drafts) + add_notes(xml, unit, notes)


def _write(xml: XmlText, segments: Sequence[Segment], to: Language, file: BinaryIO, drafts: Drafts) -> None:
    drafts_by_unit = defaultdict(list)
    for index, draft in drafts.items():
        drafts_by_unit[segments[index].unit].append((segments[index], draft))
    edits = [edit for unit, unit_drafts in drafts_by_unit.items() for edit in _unit_edits(xml, unit, unit_drafts)]
    if any(map(is_version_2, drafts_by_unit)) and not xml.root.get("trgLang"):  # which a file with targets must have
        edits.append(xml.change_attributes(xml.root, {"trgLang": to}))
    file.write(xml.encode(edits))


def open_xliff(file: InputFile, request: DraftRequest) -> Original:
    xml = XmlText(file.text.read(), file.text.name)
    counter = RowCounter()
    rows: list[Row] = []
    segments = []
    for unit in _units(xml):
        for row, segment in counter.rows(unit):
            tokens = [] if segment.source is None else segment_tokens(segment.source)
            rows.append(row._replace(cells=[plain_text(tokens)], tokens=tokens))
            segments.append(segment)
    declared = (language_of_code(FileHeader.above(unit).target_code) for unit in _units(xml))
    to = target_language(file.text.name, request.to, declared, rows)
    return Original(to, rows, partial(_write, xml, segments, to))


def _placeholders_for_empty_files(xml: XmlText, removed: set[Element]) -> list[Edit]:
    """A `file` of XLIFF 2 must hold a unit or a group."""
    edits = []
    for file in xml.root.iterchildren("{*}file"):
        members = list(file.iterchildren("{*}unit", "{*}group"))
        if members and removed.issuperset(members):
            edits.append(xml.insert_after(members[-1], new_element(qualified_name(file, "group"), "", {"id": "none"})))
    return edits


def copy_units(text: FileText, file: BinaryIO, choose: CopyChoice) -> None:
    """Writes the file without the units that are not chosen. In a unit that stays, such a segment loses its target."""
    xml = XmlText(text.read(), text.name)
    counter = RowCounter()
    edits = []
    removed = set()
    for unit in _units(xml):
        choices = [(segment, choose(row.line)) for row, segment in counter.rows(unit)]
        if choices and all(note is None for _, note in choices):
            removed.add(unit)
            edits.append(xml.remove(unit))
        elif choices:
            left_out = [segment.target for segment, note in choices if note is None]
            edits += [xml.fill(target, "") for target in left_out if target is not None]
            edits += add_notes(xml, unit, [note for _, note in choices if note])
    file.write(xml.encode(edits + _placeholders_for_empty_files(xml, removed)))
