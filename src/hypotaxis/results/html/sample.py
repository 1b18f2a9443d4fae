"""The segments that a page lists, and the distributions over all of them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter
from typing import Any
from zlib import crc32

import numpy as np
import orjson

from hypotaxis.core.arrays import Array
from hypotaxis.pipeline.describe import Record
from hypotaxis.results.comparisons import MEASURES, value_of
from hypotaxis.results.partial_totals import sides_of
from hypotaxis.results.strata import strata_of

BINS = 20
RANGES = {"sentence_length": 60, "depth": 5, "reconstruction_cost": 1, "coverage": 1, "crossing": 1, "chrf": 100}
LONGEST_DRAWN = 600  # words on a side
SHARES = {"flagged": 0.25, "of the highest risk": 0.15}  # of a sample, at most; the rest is drawn at random
Ranked = tuple[Any, int, str]  # a rank, a segment's number, and its record as JSON


def _chance(record: Record) -> int:
    return crc32(b"%d" % (record["segment"] * 2_654_435_761))


@dataclass(frozen=True)
class PageSample:
    """What a sample needs of some records: for each reason, its candidates with their ranks; and the histograms."""

    sides: int
    ranked: dict[str, list[Ranked]]
    histograms: dict[str, Array]  # [sides, BINS]

    @classmethod
    def of(cls, records: Sequence[Record], lines: Sequence[str]) -> "PageSample":
        drawn = [(_chance(own), own["segment"], line) for own, line in zip(records, lines, strict=True)]
        pairs, histograms = list(zip(records, drawn, strict=True)), {}
        ranked: dict[str, list[Ranked]] = {
            "flagged": [own for record, own in pairs if any(side["flags"] for side in record["translations"])],
            "of the highest risk": [((record["source"]["risk"] or 0, own[0]), *own[1:]) for record, own in pairs],
            "drawn at random": drawn,
        }
        for key, top in RANGES.items():
            values = np.array([[value_of(side, key) for side in sides_of(own)] for own in records], float)
            rows = [np.histogram(own[~np.isnan(own)].clip(max=top), BINS, (0, top))[0] for own in values.T]
            histograms[key] = np.array(rows)
        return cls(len(sides_of(records[0])), ranked, histograms)


class Sample:
    """Keeps about `sides` texts. Which ones does not depend on how the records came in chunks."""

    def __init__(self, sides: int) -> None:
        self.sides, self.kept, self.histograms = sides, dict[str, list[Ranked]](), dict[str, Array]()

    def add(self, glimpse: PageSample) -> None:
        self.limit = max(self.sides // glimpse.sides, 50)
        for kind, ranked in glimpse.ranked.items():
            best = sorted([*self.kept.get(kind, ()), *ranked], key=itemgetter(0, 1), reverse=True)
            self.kept[kind] = best[: int(self.limit * SHARES.get(kind, 1))]
        self.histograms = {key: self.histograms.get(key, 0) + own for key, own in glimpse.histograms.items()}

    def chosen(self) -> tuple[list[Record], dict[str, int]]:
        """The records in order, and how many were taken for each reason."""
        taken: dict[int, str] = {}
        counts = {}
        for kind, kept in self.kept.items():
            fresh = [(number, line) for _, number, line in kept if number not in taken][: self.limit - len(taken)]
            taken, counts[kind] = taken | dict(fresh), len(fresh)
        return [orjson.loads(taken[number]) for number in sorted(taken)], counts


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
