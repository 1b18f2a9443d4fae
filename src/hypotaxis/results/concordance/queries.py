"""The two things that can be searched for. Each finds its places in a batch of segments, then tallies a segment's."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np
from msgspec.json import decode

from hypotaxis.core.arrays import lengths, row_indices, row_offsets
from hypotaxis.core.constructions.construction import CONSTRUCTIONS
from hypotaxis.core.errors import InputError
from hypotaxis.core.query.pattern import Pattern
from hypotaxis.core.records import OutcomeRecord
from hypotaxis.results.concordance.hits import Counterpart, Hit
from hypotaxis.results.concordance.links import LinkedSegment
from hypotaxis.results.concordance.prefilter import Needles
from hypotaxis.results.concordance.views import SOURCE, SegmentView, tokens_of

PlaceT = TypeVar("PlaceT")
WordSpan = tuple[int, int, int]  # a side, and the first word and the end, counted through all its sentences
Instance = tuple[int, int, dict[int, OutcomeRecord]]  # its offsets, and its outcome in each translation that has one
# Outcomes tell relative clauses apart by where they stand, and spans do not.
_RELATIVE_CLAUSES = "relative_clause", "prenominal_clause", "participial_clause"
CONSTRUCTION_NAMES = *CONSTRUCTIONS, *_RELATIVE_CLAUSES[1:], "active", "sentence"


@dataclass
class Tally:
    """Counts all hits, and keeps the first `limit` of them."""

    limit: int | None
    hits: list[Hit] = field(default_factory=list)
    segments: int = 0
    sides: Counter[str] = field(default_factory=Counter)
    # By the side of the hit and the side that renders it. The hit's own side has the words that matched.
    renderings: dict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    @property
    def has_room(self) -> bool:
        return self.limit is None or len(self.hits) < self.limit


class Query(ABC, Generic[PlaceT]):
    """It searches `sides`, where 0 is the source. `note` tells the user if it is a fallback."""

    sides: Sequence[int] = (0,)
    note = ""

    @abstractmethod
    def find(self, segments: Sequence[SegmentView]) -> Mapping[int, list[PlaceT]]:
        """Returns the places of the hits, for the position of each segment that has any, in order."""

    @abstractmethod
    def count(self, segment: SegmentView, places: list[PlaceT], tally: Tally) -> None:
        """Adds the hits of one segment."""


class PatternQuery(Query[WordSpan]):
    def __init__(self, pattern: Pattern, sides: Sequence[int], longest: bool, note: str = "") -> None:
        self._pattern = pattern
        self._longest = longest
        self.sides = sides
        self.note = note

    def find(self, segments: Sequence[SegmentView]) -> Mapping[int, list[WordSpan]]:
        texts = [sides[side].sentences for sides in map(SegmentView.sides, segments) for side in self.sides]
        tokens = tokens_of([sentence for sentences in texts for sentence in sentences])
        spans = self._pattern.find(tokens, self._longest)
        sentence_counts = lengths(texts)
        matched_texts = row_indices(sentence_counts)[spans.sentences]
        words_before = tokens.offsets[spans.sentences] - tokens.offsets[row_offsets(sentence_counts)[matched_texts]]
        rows = np.column_stack([matched_texts, spans.starts + words_before, spans.ends + words_before])
        places = defaultdict(list)
        for text, start, end in rows.tolist():
            position, searched = divmod(text, len(self.sides))
            places[position].append((self.sides[searched], start, end))
        return places

    def count(self, segment: SegmentView, places: list[WordSpan], tally: Tally) -> None:
        linked_segment = LinkedSegment(segment)
        names = linked_segment.names
        for side, start, end in places:
            tally.sides[names[side]] += 1
            for other, positions in (side, range(start, end)), *linked_segment.linked(side, start, end).items():
                tally.renderings[names[side], names[other]][linked_segment.wording(other, positions).lower()] += 1
            if tally.has_room:
                tally.hits.append(linked_segment.hit(side, start, end))


class ConstructionQuery(Query[Instance]):
    def __init__(self, name: str) -> None:
        if name not in CONSTRUCTION_NAMES:
            raise InputError(f"There is no construction {name!r}. Choose from {', '.join(CONSTRUCTION_NAMES)}.")
        self._name = name
        self._kinds = _RELATIVE_CLAUSES if name == "relative_clause" else (name,)
        self.needles = Needles(f'{kind}"' for kind in self._kinds)  # an opening quote would slow the scan

    def find(self, segments: Sequence[SegmentView]) -> Mapping[int, list[Instance]]:
        return {position: found for position, found in enumerate(map(self._instances, segments)) if found}

    def _instances(self, segment: SegmentView) -> list[Instance]:
        """Outcomes cover all instances, but spans only those not nested too deeply. So spans are the second choice."""
        by_place: dict[tuple[int, int, int], dict[int, OutcomeRecord]] = defaultdict(dict)
        for index, translation in enumerate(segment.translations):
            repeats: Counter[tuple[int, int]] = Counter()  # two instances may have the same extent
            for outcome in decode(translation.became):
                if outcome["from"] in self._kinds:
                    start, end = outcome["source"]
                    by_place[start, end, repeats[start, end]][index] = outcome
                    repeats[start, end] += 1
        if by_place:
            return [(start, end, by_place[start, end, repeat]) for start, end, repeat in sorted(by_place)]
        spans = (span for sentence in segment.source.sentences for span in decode(sentence.spans))
        return [(span["start"], span["end"], {}) for span in spans if span["label"] == self._name]

    def count(self, segment: SegmentView, places: list[Instance], tally: Tally) -> None:
        for place in places:
            _, _, outcomes = place
            tally.sides[SOURCE] += 1
            for index, translation in enumerate(segment.translations):
                tally.renderings[SOURCE, translation.name][outcomes[index]["to"] if index in outcomes else ""] += 1
            if tally.has_room:
                tally.hits.append(_instance_hit(segment, place))


def _instance_hit(segment: SegmentView, instance: Instance) -> Hit:
    start, end, outcomes = instance
    counterparts = []
    for index, translation in enumerate(segment.translations):
        text = decode(translation.text)
        outcome = outcomes.get(index)
        spans = [outcome["translation"]] if outcome and outcome["translation"] else []
        linked = "".join(text[slice(*span)] for span in spans)
        became = outcome["to"] if outcome else None
        counterparts.append(Counterpart(translation.name, text, translation.language, spans, linked, became))
    place = segment.segment, segment.line, segment.id, segment.document
    return Hit(*place, SOURCE, decode(segment.source.text), segment.source.language, start, end, counterparts)
