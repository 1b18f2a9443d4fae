"""Pools segments, in all and by stratum: their counts are added up, and the ratios are taken last."""

import heapq
from collections import Counter
from itertools import chain, count, permutations

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.metrics.measure import measure_values
from hypotaxis.metrics.quality.flags import FLAGS
from hypotaxis.pipeline.describe import RESULT_FORMAT, Record
from hypotaxis.results.comparisons import PARTS, compare, measure_of
from hypotaxis.results.partial_totals import (
    EXAMPLES,
    GROUPS,
    SEGMENTS,
    SHIFTED,
    Examples,
    PartialTotals,
    keep_best,
    sides_of,
)
from hypotaxis.results.strata import BANDS, STRATA

MOST_UNITS = 4_096  # that the statistics keep; past that, neighbours are pooled in blocks


class Totals:
    """Its memory does not grow with the segments, and its summary does not depend on how they came in chunks."""

    def __init__(self) -> None:
        self.size, self.block = 0, 1

    def _begin(self, record: Record) -> None:
        sides, place = sides_of(record), count(2)
        self.signature, self.heads = (
            record["signature"],
            [{key: own[key] for key in ("name", "reference") if key in own} for own in sides],
        )
        places = [{name: next(place) for name in sorted(side["counts"])} for side in sides]
        self.columns = [{name: own[name] for name in side["counts"]} for side, own in zip(sides, places, strict=True)]
        self.measures = [{part: list(map(measure_of, side[part])) for part in PARTS if part in side} for side in sides]
        width = next(place)
        self.sums, self.units = (
            np.zeros((len(BANDS), len(GROUPS), width), np.int64),
            np.zeros((MOST_UNITS, width), np.int64),
        )
        self.tallies: list[Counter[tuple[str, ...]]] = [Counter() for _ in sides]
        self.examples: list[Examples] = [{} for _ in sides]
        scored = [at for at, side in enumerate(sides) if "chrf" in side.get("quality", ())]
        self.wins: dict[tuple[int, int], tuple[int, list[tuple[float, int]]]] = {
            pair: (0, []) for pair in permutations(scored, 2)
        }

    def add(self, part: PartialTotals) -> None:
        if not self.size:
            self._begin(part.first)
        rows, member, bands = part.rows, part.member.astype(float), part.bands
        for tally, examples, more, others in zip(self.tallies, self.examples, part.tallies, part.examples, strict=True):
            tally.update(more)
            for key, own in others.items():
                keep_best(examples, key, own)
        for band, sums in enumerate(self.sums):
            sums += (member[bands == band].T @ rows[bands == band]).astype(np.int64)
        while self.size + len(rows) > MOST_UNITS * self.block:
            self.units, self.block = (
                np.pad(self.units[::2] + self.units[1::2], ((0, MOST_UNITS // 2), (0, 0))),
                2 * self.block,
            )
        np.add.at(self.units, (self.size + np.arange(len(rows))) // self.block, rows)
        self.size += len(rows)
        for (a, b), (wins, best) in self.wins.items():
            won = (leads := part.scores[:, a] - part.scores[:, b]) > 0
            found = zip(leads[won].tolist(), (-part.numbers[won]).tolist(), strict=True)
            self.wins[a, b] = wins + int(won.sum()), heapq.nlargest(EXAMPLES, chain(best, found))

    def _sides(self, row: Array) -> list[Record]:
        sides: list[Record] = []
        for head, columns, tally, parts in zip(self.heads, self.columns, self.tallies, self.measures, strict=True):
            counts = dict(zip(columns, row[list(columns.values())].tolist(), strict=True))
            language = max(("zh", "en"), key=lambda own: tally["language", own])
            side = head | {"language": language if tally["language", language] else None, "counts": counts}
            sides.append(side | {part: measure_values(own, counts) for part, own in parts.items()})
        return sides

    def _pooled(self, row: Array) -> Record:
        source, *translations = self._sides(row)
        recognized = self.sums[:, [GROUPS[name] for name in STRATA["by_class"]], SEGMENTS].any()
        source["risk"] = int(row[SHIFTED]) / source["counts"]["words"] / 1000 if recognized else None
        return {"segments": int(row[SEGMENTS]), "source": source, "translations": translations}

    def _stratum(self, group: int) -> Record:
        """`expected` is what all segments give when their length bands are weighted as the stratum's are."""
        words, found = self.sums[:, :, self.columns[0]["words"]], self._pooled(self.sums[:, group].sum(0))
        weighted = (words[:, group] / words[:, 0].clip(1)) @ self.sums[:, 0]
        for side, expected in zip(
            sides_of(found), self._sides((1000 * weighted).round().astype(np.int64)), strict=True
        ):
            side["expected"] = {key: value for part in PARTS for key, value in expected.get(part, {}).items()}
        return found

    def _became(self, side: int) -> list[Record]:
        found = sorted((key[1], -number, key[2]) for key, number in self.tallies[side].items() if key[0] == "became")
        return [
            {
                "from": kind,
                "to": outcome,
                "count": -number,
                "examples": [
                    dict(zip(("segment", "source", "translation"), own[1:], strict=True))
                    for own in self.examples[side][kind, outcome]
                ],
            }
            for kind, number, outcome in found
        ]

    def _terms(self, side: int) -> list[Record]:
        """Each term of the glossary that the source has, with its renderings. Those with the most go first."""
        found: dict[str, list[Record]] = {}
        for (_, term, text, right), number in (own for own in self.tallies[side].most_common() if own[0][0] == "terms"):
            found.setdefault(term, []).append({"text": text or None, "count": number, "right": bool(right)})
        return [
            {"term": term, "renderings": found[term]}
            for term in sorted(found, key=lambda term: (-len(found[term]), term))
        ]

    def summary(self) -> Record:
        whole = self._pooled(self.sums[:, 0].sum(0))
        for at, side in enumerate(whole["translations"], 1):
            side["flags"] = {flag: number for flag in FLAGS if (number := self.tallies[at]["flags", flag])}
            side |= {"became": self._became(at), "terms": self._terms(at)}
        for key, names in STRATA.items():
            whole[key] = {
                name: self._stratum(GROUPS[name]) for name in names if self.sums[:, GROUPS[name], SEGMENTS].any()
            }
        whole["comparisons"] = compare(
            sides_of(whole), self.columns, self.units[: -(-self.size // self.block)], self.block
        )
        whole["wins"] = [
            {
                "a": self.heads[a]["name"],
                "b": self.heads[b]["name"],
                "count": wins,
                "segments": [-own for _, own in best],
            }
            for (a, b), (wins, best) in self.wins.items()
        ]
        return {"format": RESULT_FORMAT, "signature": self.signature, **whole, "block": self.block}
