"""Pools segments, in all and by class: their counts are added up, and the ratios are taken last."""

from collections import Counter
from collections.abc import Sequence

from hypotaxis.analysis.records import FORMAT, Record
from hypotaxis.measures.change import CHANGE
from hypotaxis.measures.complexity import COMPLEXITY
from hypotaxis.measures.measure import values
from hypotaxis.recognition.classes import CLASSES


class _Pool:
    def __init__(self, sides: int) -> None:
        self.segments, self.shifted = 0, 0  # in thousandths of words, so that the order of adding changes nothing
        self.counts: list[Counter[str]] = [Counter() for _ in range(sides)]
        self.flags: list[Counter[str]] = [Counter() for _ in range(sides)]

    def add(self, records: Sequence[Record]) -> None:
        self.segments += len(records)
        sources = [record["source"] for record in records]
        self.shifted += sum(round(1000 * (own["risk"] or 0)) * own["counts"]["words"] for own in sources)
        columns = zip(*([record["source"], *record["translations"]] for record in records), strict=True)
        for counts, flags, sides in zip(self.counts, self.flags, columns, strict=False):
            sums = map(sum, zip(*(side["counts"].values() for side in sides), strict=True))
            counts.update(dict(zip(sides[0]["counts"], sums, strict=True)))
            flags.update(flag for side in sides for flag in side.get("flags", ()))

    def summary(self, names: Sequence[str], languages: Sequence[str | None], recognized: bool) -> Record:
        source, *translations = (
            {"name": name, "language": language, "measures": values(COMPLEXITY, counts), "counts": dict(counts)}
            for name, language, counts in zip(names, languages, self.counts, strict=True)
        )
        for translation, counts, flags in zip(translations, self.counts[1:], self.flags[1:], strict=True):
            translation |= {"change": values(CHANGE, counts), "flags": dict(flags)}
        risk = self.shifted / self.counts[0]["words"] / 1000 if recognized else None
        return {"segments": self.segments, "source": source | {"risk": risk}, "translations": translations}


class Totals:
    """`names` and `languages` are the source's, then each translation's."""

    def __init__(self, names: Sequence[str], languages: Sequence[str | None], signature: str) -> None:
        self.names, self.languages, self.signature = names, languages, signature
        self.whole, self.classes = _Pool(len(names)), {name: _Pool(len(names)) for name in CLASSES}

    def add(self, records: Sequence[Record]) -> None:
        self.whole.add(records)
        for name, pool in self.classes.items():
            pool.add([record for record in records if record["source"]["class"] == name])

    def summary(self) -> Record:
        classes = {
            key: pool.summary(self.names, self.languages, True) for key, pool in self.classes.items() if pool.segments
        }
        whole = self.whole.summary(self.names, self.languages, bool(classes))
        return {"format": FORMAT, "signature": self.signature, **whole, "by_class": classes}
