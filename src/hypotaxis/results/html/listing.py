"""The data from which segments.js lists a page's segments, and trees.js draws them.

Offsets in characters become ranges of words, since JavaScript counts characters otherwise than Python does. Words are
counted through all the sentences of a side. A NamedTuple becomes an array, which keeps the page small.
"""

from bisect import bisect_left
from collections.abc import Sequence
from operator import itemgetter
from typing import Literal, NamedTuple, TypedDict

from hypotaxis.core.records import Fault, SegmentRecord, SourceRecord, TermCheck, TranslationRecord
from hypotaxis.metrics.catalogue import MEASURES
from hypotaxis.recognition.spans import PATTERN_LAYER
from hypotaxis.results.strata import outcome_key, strata_of
from hypotaxis.results.summary import values_of

MAX_DRAWN_WORDS = 600  # a side with more gets no tree
DECIMALS = 3

WordRange = list[int]  # [first, end]
_ClassKey = TypedDict("_ClassKey", {"class": str | None})


class ListedOutcome(NamedTuple):
    key: str
    source: WordRange
    translation: WordRange | None


class ListedSpan(NamedTuple):
    label: str
    layer: int
    words: WordRange


class Mark(NamedTuple):
    """A stretch of running text that stands out. Its offsets count code points."""

    start: int
    end: int
    kind: str
    title: str


class ListedUnit(NamedTuple):
    text: str
    role: str
    order: int  # from 1


class ListedSide(TypedDict):
    text: str
    marks: list[Mark]
    values: list[float | None]  # in the order of MEASURES
    words: list[str]
    upos: list[str]
    relations: list[str]
    heads: list[int]


class ListedTranslation(ListedSide):
    flags: list[str]
    faults: list[tuple[str, str]]  # each flag with a message
    sourceMarks: list[Mark]  # where its faults are in the source
    notes: list[str]  # on the glossary's terms
    breaks: list[str]
    links: list[list[int]]
    became: list[ListedOutcome]


class ListedSegment(_ClassKey):
    segment: int
    line: int
    id: str
    document: str
    risk: float | None
    difficulty: float | None
    groups: list[str]
    spans: list[ListedSpan]
    units: list[ListedUnit]
    sides: list[ListedSide]  # the source, and then each ListedTranslation


def _list_side(side: SourceRecord | TranslationRecord) -> ListedSide:
    values = map(values_of(side).get, MEASURES)
    listed = ListedSide(
        text=side["text"],
        marks=[],
        values=[None if value is None else round(value, DECIMALS) for value in values],
        words=[],
        upos=[],
        relations=[],
        heads=[],
    )
    if side["counts"]["words"] > MAX_DRAWN_WORDS:
        return listed
    for sentence in side["sentences"]:
        words_before = len(listed["words"])
        listed["heads"] += [head + words_before if head >= 0 else -1 for head in sentence["heads"]]
        listed["words"] += sentence["words"]
        listed["upos"] += sentence["upos"]
        listed["relations"] += sentence["relations"]
    return listed


def _word_starts(side: ListedSide) -> list[int]:
    starts = []
    end = 0
    for word in side["words"]:
        start = side["text"].find(word, end)
        starts.append(start)
        end = start + len(word)
    return starts


def _word_range(word_starts: Sequence[int], offsets: Sequence[int]) -> WordRange:
    return [bisect_left(word_starts, offset) for offset in offsets]


def _term_note(check: TermCheck) -> str:
    rendering = f"is rendered “{check['found']}”" if check["found"] else "has no rendering"
    if check["right"]:
        return f"{check['term']} {rendering}."
    return f"{check['term']} {rendering}; the glossary has “{check['wanted'][0]}”."


def _fault_marks(faults: Sequence[Fault], side: Literal["source", "translation"]) -> list[Mark]:
    return [Mark(span[0], span[1], "fault", fault["message"]) for fault in faults if (span := fault[side])]


def _list_translation(translation: TranslationRecord, source_starts: Sequence[int]) -> ListedTranslation:
    listed = _list_side(translation)
    target_starts = _word_starts(listed)
    outcomes = [
        ListedOutcome(
            key=outcome_key(outcome["from"], outcome["to"]),
            source=_word_range(source_starts, outcome["source"]),
            translation=_word_range(target_starts, outcome["translation"]) if outcome["translation"] else None,
        )
        for outcome in translation["became"]
    ]
    faults = translation.get("faults", [])
    listed["marks"] = [
        Mark(span["start"], span["end"], f"error {span['severity']}", f"A {span['severity']} error is likely here")
        for span in translation.get("error_spans", ())
    ]
    listed["marks"] += _fault_marks(faults, "translation")
    return {
        **listed,
        "flags": translation["flags"],
        "faults": [(fault["flag"], fault["message"]) for fault in faults],
        "sourceMarks": _fault_marks(faults, "source"),
        "notes": list(dict.fromkeys(map(_term_note, translation.get("terms", ())))),
        "breaks": sorted({rule for sentence in translation["sentences"] for rule in sentence["breaks"]}),
        "links": translation["links"] if source_starts and target_starts else [],
        "became": outcomes,
    }


def _list_units(source: SourceRecord) -> list[ListedUnit]:
    """Returns the units of the sentences that have more than one."""
    return [
        ListedUnit(source["text"][unit["start"] : unit["end"]].strip(), unit["role"], unit["order"] + 1)
        for sentence in source["sentences"]
        if len(sentence["units"]) > 1
        for unit in sentence["units"]
    ]


def _list_spans(source: SourceRecord, word_starts: list[int]) -> list[ListedSpan]:
    """Patterns may overlap, so each takes the first row, from their layer down, that has room for it."""
    spans = sorted((span for sentence in source["sentences"] for span in sentence["spans"]), key=itemgetter("start"))
    row_ends: list[int] = []
    listed = []
    for span in spans:
        first, end = word_range = _word_range(word_starts, (span["start"], span["end"]))
        layer = span["layer"]
        if layer == PATTERN_LAYER:
            row = next((row for row, row_end in enumerate(row_ends) if row_end < first), len(row_ends))
            row_ends[row : row + 1] = [end]
            layer += row
        listed.append(ListedSpan(span["label"], layer, word_range))
    return listed


def list_segment(record: SegmentRecord) -> ListedSegment:
    source = record["source"]
    listed_source = _list_side(source)
    listed_source["marks"] = [
        Mark(span["start"], span["end"], "hard", span["reason"])
        for sentence in source["sentences"]
        for span in sentence.get("hard_spans", ())
    ]
    source_starts = _word_starts(listed_source)
    translations = [_list_translation(translation, source_starts) for translation in record["translations"]]
    return {
        "segment": record["segment"],
        "line": record["line"],
        "id": record["id"],
        "document": record["document"],
        "class": source["class"],
        "risk": source["risk"],
        "difficulty": source.get("difficulty"),
        "groups": strata_of(record),
        "spans": _list_spans(source, source_starts),
        "units": _list_units(source) if listed_source["words"] else [],
        "sides": [listed_source, *translations],
    }
