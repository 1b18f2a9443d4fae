"""Adds notes and near matches to the units of XLIFF, where the schemas allow them."""

from collections.abc import Sequence
from itertools import count

from hypotaxis.io.markup import Element, local_name, xml_safe
from hypotaxis.io.original import DraftUnit
from hypotaxis.io.splicing import Edit
from hypotaxis.io.xliff_units import Segment, is_version_2
from hypotaxis.io.xml_text import XmlText, escape_text, new_element, qualified_name

_TOOL = "hypotaxis"
_MATCHES_NAMESPACE = "urn:oasis:names:tc:xliff:matches:2.0"
_TEXTS = "{*}source", "{*}seg-source", "{*}target"
_REMARKS = "{*}context-group", "{*}count-group", "{*}prop-group", "{*}note", "{*}alt-trans"
_AFTER_NOTES = "{*}originalData", "{*}segment", "{*}ignorable"  # in a unit of XLIFF 2


def _text_element(name: str, text: str, **attributes: str) -> str:
    return new_element(name, escape_text(xml_safe(text, f"a {name}")), attributes)


def _match_content(prefix: str, source: str, target: str) -> str:
    return _text_element(f"{prefix}source", source) + _text_element(f"{prefix}target", target)


def alternatives(draft: DraftUnit, prefix: str = "", mark_id: str | None = None) -> str:
    """The draft's near matches, as the `alt-trans` elements of XLIFF 1.2."""
    elements = []
    for source, target, percent in draft.near_matches:
        attributes = {"mid": mark_id, "match-quality": str(percent), "origin": "translation memory"}
        elements.append(new_element(f"{prefix}alt-trans", _match_content(prefix, source, target), attributes))
    return "".join(elements)


def _referable_mark_id(segment: Segment) -> str | None:
    """The schema lets a match refer to no segment that stands within a tag."""
    return segment.mark_id if local_name(segment.parent) == "seg-source" else None


def _append_to_version_1(xml: XmlText, unit: Element, markup: str) -> list[Edit]:
    """It goes after the standard's elements, and so before those of a tool."""
    *_, last = unit.iterchildren(*_TEXTS, *_REMARKS)
    return [xml.insert_after(last, markup)] if markup else []


def _append_within(xml: XmlText, parent: Element, markup: str) -> Edit:
    return xml.insert_after(parent[-1], markup) if len(parent) else xml.fill(parent, markup)


def add_notes(xml: XmlText, unit: Element, notes: Sequence[str]) -> list[Edit]:
    name = qualified_name(unit, "note")
    if not is_version_2(unit):
        markup = "".join(_text_element(name, note, **{"from": _TOOL}) for note in notes)
        return _append_to_version_1(xml, unit, markup)
    if not notes:
        return []
    markup = "".join(_text_element(name, note, category=_TOOL) for note in notes)
    existing = unit.find("{*}notes")
    if existing is not None:
        return [_append_within(xml, existing, markup)]
    return [xml.insert_before(next(unit.iterchildren(*_AFTER_NOTES)), new_element(f"{name}s", markup))]


def missing_segment_ids(unit: Element, drafts: Sequence[tuple[Segment, DraftUnit]]) -> dict[Element, str]:
    """New ids for the `segment` elements of XLIFF 2 that have none, and to which a match must refer."""
    used_ids = {element.get("id") for element in unit.iter()}
    free_ids = (f"s{number}" for number in count(1) if f"s{number}" not in used_ids)
    matched = [segment.parent for segment, draft in drafts if draft.near_matches]
    return {element: next(free_ids) for element in matched if element.get("id") is None}


def add_matches(xml: XmlText, unit: Element, drafts: Sequence[tuple[Segment, DraftUnit]]) -> list[Edit]:
    prefix = qualified_name(unit, "")
    if not is_version_2(unit):
        markup = "".join(alternatives(draft, prefix, _referable_mark_id(segment)) for segment, draft in drafts)
        return _append_to_version_1(xml, unit, markup)

    new_ids = missing_segment_ids(unit, drafts)
    existing = unit.find(f"{{{_MATCHES_NAMESPACE}}}matches")
    namespaces = {"xmlns:mtc": _MATCHES_NAMESPACE}
    core_namespace = {f"xmlns:{unit.prefix}" if unit.prefix else "xmlns": unit.nsmap.get(unit.prefix)}
    inherited = {} if existing is None else namespaces | core_namespace  # an existing list may bind others
    matches = []
    for segment, draft in drafts:
        element = segment.parent
        for source, target, percent in draft.near_matches:
            attributes = {
                "ref": f"#{new_ids.get(element, element.get('id'))}",
                "similarity": str(percent),
                "type": "tm",
            }
            matches.append(new_element("mtc:match", _match_content(prefix, source, target), inherited | attributes))
    if not matches:
        return []
    if existing is not None:
        return [_append_within(xml, existing, "".join(matches))]
    return [xml.insert_before(unit[0], new_element("mtc:matches", "".join(matches), namespaces))]
