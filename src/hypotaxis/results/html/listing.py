"""The data from which a page lists its segments, and what it needs only once a segment is opened.

Offsets count UTF-16 code units, as JavaScript does. Words are counted through all the sentences of a side.
A NamedTuple becomes an array, which keeps the page small.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypedDict

from hypotaxis.core.records import Offsets, SegmentRecord, SourceRecord, TranslationRecord, sides_of
from hypotaxis.metrics.faults.flags import FLAGS
from hypotaxis.metrics.quality.scores import CHRF
from hypotaxis.results.html.topics import instances_of
from hypotaxis.results.strata import strata_of
from hypotaxis.results.summary import MeasuredSide, values_of

MAX_DRAWN_WORDS = 600  # a side with more gets no tree
DECIMALS = 3

_ClassKey = TypedDict("_ClassKey", {"class": str | None})


class ListedFault(NamedTuple):
    flag: str
    message: str
    source: Offsets | None
    translation: Offsets | None


class ListedInstance(NamedTuple):
    topic: int  # its index among the page's topics
    source: Offsets | None
    translation: Offsets | None


class ListedSpan(NamedTuple):
    label: str
    layer: int
    place: Offsets | None


class Hint(NamedTuple):
    """A stretch where an error is somewhat likelier than elsewhere."""

    place: Offsets | None
    reason: str


class ListedUnit(NamedTuple):
    text: str
    role: str
    order: int  # from 1


class ListedSide(TypedDict):
    """A source has no faults and no instances: its translations hold their places in it."""

    text: str
    values: list[float | None]  # in the order of the page's measures
    faults: list[ListedFault]
    instances: list[ListedInstance]


class ListedSegment(_ClassKey):
    segment: int
    line: int
    id: str
    document: str
    risk: float | None
    difficulty: float | None
    groups: list[str]
    sides: list[ListedSide]  # the source, and then each translation


class SideDetails(TypedDict):
    words: list[str]
    upos: list[str]
    relations: list[str]
    heads: list[int]
    hints: list[Hint]
    links: list[list[int]]  # to the source's words
    breaks: list[str]


class SegmentDetails(TypedDict):
    spans: list[ListedSpan]
    units: list[ListedUnit]
    sides: list[SideDetails]


def listed_values(side: MeasuredSide, keys: Sequence[str]) -> list[float | None]:
    """Returns values as the page has them. chrF stays exact, since the summary counts wins by however little."""
    exact_key = CHRF.key
    return [
        round(value, DECIMALS) if value and key != exact_key else value
        for key, value in zip(keys, map(values_of(side).get, keys), strict=True)
    ]


def _utf16(text: str, offsets: Offsets | None) -> Offsets | None:
    if not offsets or text.isascii():
        return offsets
    return [len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2 for offset in offsets]


def _list_faults(translation: TranslationRecord, source_text: str) -> list[ListedFault]:
    """A flag without a fault, as older results have them, gets its meaning for a message."""
    text = translation["text"]
    faults = [
        ListedFault(
            fault["flag"], fault["message"], _utf16(source_text, fault["source"]), _utf16(text, fault["translation"])
        )
        for fault in translation.get("faults", ())
        if fault["flag"] in translation["flags"]
    ]
    explained = {fault.flag for fault in faults}
    unexplained = [flag for flag in translation["flags"] if flag not in explained]
    return faults + [ListedFault(flag, FLAGS.get(flag, ""), None, None) for flag in unexplained]


def _list_instances(
    translation: TranslationRecord, source_text: str, topics: Mapping[str, int]
) -> list[ListedInstance]:
    return [
        ListedInstance(topics[key], _utf16(source_text, source_place), _utf16(translation["text"], place))
        for key, source_place, place in instances_of(translation, source_text)
        if key in topics
    ]


def list_segment(record: SegmentRecord, measure_keys: Sequence[str], topics: Mapping[str, int]) -> ListedSegment:
    """`topics` gives the index of each topic that the page has, by its key."""
    source = record["source"]
    sides = [
        ListedSide(text=side["text"], values=listed_values(side, measure_keys), faults=[], instances=[])
        for side in sides_of(record)
    ]
    for listed, translation in zip(sides[1:], record["translations"], strict=True):
        listed["faults"] = _list_faults(translation, source["text"])
        listed["instances"] = _list_instances(translation, source["text"], topics)
    return {
        "segment": record["segment"],
        "line": record["line"],
        "id": record["id"],
        "document": record["document"],
        "class": source["class"],
        "risk": source["risk"],
        "difficulty": source.get("difficulty"),
        "groups": strata_of(record),
        "sides": sides,
    }


def _tree_details(side: SourceRecord | TranslationRecord) -> SideDetails:
    details = SideDetails(words=[], upos=[], relations=[], heads=[], hints=[], links=[], breaks=[])
    if side["counts"]["words"] > MAX_DRAWN_WORDS:
        return details
    for sentence in side["sentences"]:
        words_before = len(details["words"])
        details["heads"] += [head + words_before if head >= 0 else -1 for head in sentence["heads"]]
        details["words"] += sentence["words"]
        details["upos"] += sentence["upos"]
        details["relations"] += sentence["relations"]
    return details


def _source_details(source: SourceRecord) -> SideDetails:
    details = _tree_details(source)
    details["hints"] = [
        Hint(_utf16(source["text"], [span["start"], span["end"]]), span["reason"])
        for sentence in source["sentences"]
        for span in sentence.get("hard_spans", ())
    ]
    return details


def _translation_details(translation: TranslationRecord) -> SideDetails:
    details = _tree_details(translation)
    details["hints"] = [
        Hint(_utf16(translation["text"], [span["start"], span["end"]]), f"perhaps a {span['severity']} error")
        for span in translation.get("error_spans", ())
    ]
    details["links"] = translation["links"] if details["words"] else []
    details["breaks"] = sorted({rule for sentence in translation["sentences"] for rule in sentence["breaks"]})
    return details


def _list_units(source: SourceRecord) -> list[ListedUnit]:
    """Returns the units of the sentences that have more than one."""
    return [
        ListedUnit(source["text"][unit["start"] : unit["end"]].strip(), unit["role"], unit["order"] + 1)
        for sentence in source["sentences"]
        if len(sentence["units"]) > 1
        for unit in sentence["units"]
    ]


def segment_details(record: SegmentRecord) -> SegmentDetails:
    source = record["source"]
    source_details = _source_details(source)
    spans = [
        ListedSpan(span["label"], span["layer"], _utf16(source["text"], [span["start"], span["end"]]))
        for sentence in source["sentences"]
        for span in sentence["spans"]
    ]
    return SegmentDetails(
        spans=spans,
        units=_list_units(source) if source_details["words"] else [],
        sides=[source_details, *map(_translation_details, record["translations"])],
    )
