"""The segments that a page lists, and the distributions over all of them."""

import heapq
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate
from operator import itemgetter
from typing import Any
from zlib import crc32

import numpy as np

from hypotaxis.analysis.comparisons import MEASURES, value_of
from hypotaxis.analysis.records import Record
from hypotaxis.analysis.strata import strata_of
from hypotaxis.analysis.totals import sides_of
from hypotaxis.text.arrays import Array

BINS = 20
RANGES = {"sentence_length": 60, "depth": 5, "reconstruction_cost": 1, "coverage": 1, "crossing": 1, "chrf": 100}
LONGEST_DRAWN = 600  # words on a side
SHARES = {"flagged": 0.25, "of the highest risk": 0.15}  # of a sample, at most; the rest is drawn at random


def _chance(record: Record) -> int:
    return crc32(b"%d" % (record["segment"] * 2_654_435_761))


class Sample:
    """Keeps about `sides` texts. Which ones does not depend on how the records came in chunks."""

    def __init__(self, sides: int) -> None:
        self.sides, self.seen = sides, 0
        self.kept: dict[str, list[tuple[Any, int, Record]]] = {
            "flagged": [],
            "of the highest risk": [],
            "drawn at random": [],
        }
        self.histograms: dict[str, Array] = {}  # [sides, BINS]

    def add(self, records: Sequence[Record]) -> None:
        self.seen, self.limit = self.seen + len(records), max(self.sides // len(sides_of(records[0])), 50)
        flagged = [own for own in records if any(side["flags"] for side in own["translations"])]
        self._keep("flagged", flagged, _chance)
        self._keep("of the highest risk", records, lambda own: (own["source"]["risk"] or 0, _chance(own)))
        self._keep("drawn at random", records, _chance)
        for key, top in RANGES.items():
            values = np.array([[value_of(side, key) for side in sides_of(own)] for own in records], float)
            rows = [np.histogram(own[~np.isnan(own)].clip(max=top), BINS, (0, top))[0] for own in values.T]
            self.histograms[key] = self.histograms.get(key, 0) + np.array(rows)

    def _keep(self, kind: str, records: Sequence[Record], rank: Callable[[Record], Any]) -> None:
        ranked = ((rank(own), own["segment"], own) for own in records)
        self.kept[kind] = heapq.nlargest(
            int(self.limit * SHARES.get(kind, 1)), [*self.kept[kind], *ranked], itemgetter(0, 1)
        )

    def chosen(self) -> tuple[list[Record], dict[str, int]]:
        """The records in order, and how many were taken for each reason."""
        taken: dict[int, Record] = {}
        counts = {}
        for kind, kept in self.kept.items():
            fresh = [(number, record) for _, number, record in kept if number not in taken][: self.limit - len(taken)]
            taken, counts[kind] = taken | dict(fresh), len(fresh)
        return [taken[number] for number in sorted(taken)], counts


def _term_note(term: Record) -> str:
    found = f"is rendered “{term['found']}”" if term["found"] else "has no rendering"
    return f"{term['term']} {found}" + ("." if term["right"] else f"; the glossary has “{term['wanted'][0]}”.")


def _packed_side(side: Record) -> Record:
    """Heads count through all sentences."""
    packed = {
        "text": side["text"],
        "values": [None if (own := value_of(side, key)) is None else round(own, 3) for key in MEASURES],
    }
    packed |= {"flags": side.get("flags", []), "notes": list(dict.fromkeys(map(_term_note, side.get("terms", ()))))}
    sentences = side["sentences"] if side["counts"]["words"] <= LONGEST_DRAWN else []
    origins = list(accumulate((len(own["words"]) for own in sentences), initial=0))
    packed |= {key: [item for own in sentences for item in own[key]] for key in ("words", "upos", "relations")}
    packed["heads"] = [
        head + at if head >= 0 else -1 for own, at in zip(sentences, origins, strict=False) for head in own["heads"]
    ]
    return packed | {"breaks": sorted({rule for own in side["sentences"] for rule in own.get("breaks", ())})}


def _word_starts(text: str, words: Sequence[str]) -> list[int]:
    starts, end = [], 0
    for word in words:
        starts.append(start := text.find(word, end))
        end = start + len(word)
    return starts


def packed(record: Record) -> Record:
    """Offsets become the numbers of words, since a script counts characters otherwise."""
    source, sides = record["source"], list(map(_packed_side, sides_of(record)))
    starts = [_word_starts(side["text"], side["words"]) for side in sides]

    def words(side: int, span: Sequence[int] | None) -> list[int] | None:
        return span and [bisect_left(starts[side], own) for own in span]  # type: ignore[return-value]

    for at, translation in enumerate(record["translations"], 1):
        sides[at]["links"] = translation["links"] if sides[0]["words"] and sides[at]["words"] else []
        sides[at]["became"] = [
            [f"{own['from']}>{own['to']}", words(0, own["source"]), words(at, own["translation"])]
            for own in translation["became"]
        ]
    spans = [
        [own["label"], own["layer"], words(0, (own["start"], own["end"]))]
        for one in source["sentences"]
        for own in one["spans"]
    ]
    place = {key: record[key] for key in ("segment", "line", "id", "document")}
    return place | {
        "class": source["class"],
        "risk": source["risk"],
        "groups": strata_of(record),
        "spans": spans,
        "units": [
            [source["text"][own["start"] : own["end"]].strip(), own["role"], own["order"] + 1]
            for one in source["sentences"]
            for own in (one["units"] if len(one["units"]) > 1 and sides[0]["words"] else ())
        ],
        "sides": sides,
    }
