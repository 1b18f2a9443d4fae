"""Pools segments: their counts are added up, and the ratios are taken last."""

from collections import Counter
from collections.abc import Sequence

from hypotaxis.analysis.records import FORMAT, Record
from hypotaxis.measures.change import CHANGE
from hypotaxis.measures.complexity import COMPLEXITY
from hypotaxis.measures.measure import values


class Totals:
    """`names` and `languages` are the source's, then each translation's."""

    def __init__(self, names: Sequence[str], languages: Sequence[str | None], signature: str) -> None:
        self.names, self.languages, self.signature, self.segments = names, languages, signature, 0
        self.counts: list[Counter[str]] = [Counter() for _ in names]
        self.flags: list[Counter[str]] = [Counter() for _ in names]

    def add(self, records: Sequence[Record]) -> None:
        self.segments += len(records)
        columns = zip(*([record["source"], *record["translations"]] for record in records), strict=True)
        for counts, flags, sides in zip(self.counts, self.flags, columns, strict=False):
            sums = map(sum, zip(*(side["counts"].values() for side in sides), strict=True))
            counts.update(dict(zip(sides[0]["counts"], sums, strict=True)))
            flags.update(flag for side in sides for flag in side.get("flags", ()))

    def summary(self) -> Record:
        source, *translations = (
            {"name": name, "language": language, "measures": values(COMPLEXITY, counts), "counts": dict(counts)}
            for name, language, counts in zip(self.names, self.languages, self.counts, strict=True)
        )
        for translation, counts, flags in zip(translations, self.counts[1:], self.flags[1:], strict=True):
            translation |= {"change": values(CHANGE, counts), "flags": dict(flags)}
        head = {"format": FORMAT, "signature": self.signature, "segments": self.segments}
        return head | {"source": source, "translations": translations}
