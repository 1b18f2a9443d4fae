"""The report: findings, distributions, comparisons, and the segments behind them."""

from collections.abc import Iterator, Sequence

from hypotaxis.metrics.quality.flags import FLAGS
from hypotaxis.metrics.quality.integrity import RULES
from hypotaxis.pipeline.describe import Record
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES
from hypotaxis.results.comparisons import LEVEL, MEASURES, significant, value_of
from hypotaxis.results.findings import findings, format_measure, format_p
from hypotaxis.results.html.rendering import embedded, render
from hypotaxis.results.html.sample import RANGES, PageSample, Sample, packed
from hypotaxis.results.partial_totals import sides_of
from hypotaxis.results.statistics import RESAMPLES
from hypotaxis.results.strata import STRATA
from hypotaxis.results.terminal_summary import chosen_indices, notes

MOST_COMPARISONS = 200
_TITLES = {key: measure.title for key, measure in MEASURES.items()}
_TITLES |= {"source_coverage": "Coverage of the source", "translation_coverage": "Coverage of the translation"}


def _panels(sides: Sequence[Record]) -> Iterator[Record]:
    """For each measure, each text's value and interval, and their places on a scale from 0 to 100."""
    for key in sorted(MEASURES, key=lambda key: key not in ("chrf", "bleu")):
        found = [
            (side["name"], value, side["intervals"][key])
            for side in sides
            if (value := value_of(side, key)) is not None
        ]
        if found and not key.endswith("_coverage"):
            ends = [end for _, value, interval in found for end in (value, *(interval or ()))]
            low, high = min(ends), max(ends)
            rows = [
                {
                    "name": name,
                    "value": value,
                    "interval": interval,
                    "at": [
                        100 * (own - low) / (high - low) if high > low else 50 for own in (value, *(interval or ()))
                    ],
                }
                for name, value, interval in found
            ]
            yield {"key": key, "rows": rows, "low": low, "high": high}


def _outcomes(translations: Sequence[Record]) -> Iterator[Record]:
    """For each construction, its outcomes from the commonest down, with each translation's count and an example."""
    for kind in SOURCES:
        tables = [{own["to"]: own for own in side["became"] if own["from"] == kind} for side in translations]
        counts = {to: [table[to]["count"] if to in table else 0 for table in tables] for to in OUTCOMES}
        rows = []
        for to in sorted((to for to in counts if any(counts[to])), key=lambda to: -sum(counts[to])):
            at = counts[to].index(max(counts[to]))
            rows.append(
                {
                    "to": to,
                    "counts": counts[to],
                    "example": tables[at][to]["examples"][0],
                    "of": translations[at]["name"],
                }
            )
        if rows:
            yield {"from": kind, "total": sum(row["counts"][0] for row in rows), "rows": rows}


class Page:
    """Takes records as they come. It lists as many segments as have about `sides` texts."""

    def __init__(self, sides: int = 6_000) -> None:
        self.sample = Sample(sides)

    def add(self, glimpse: PageSample) -> None:
        self.sample.add(glimpse)

    def render(self, summary: Record) -> str:
        if not summary["segments"]:
            return render("page.html", title="No segments")
        sides, (records, sampled) = sides_of(summary), self.sample.chosen()
        names, keys = (
            [side["name"] for side in sides],
            [key for key in MEASURES if any(value_of(own, key) is not None for own in sides)],
        )
        became = {
            f"{own['from']}>{own['to']}": f"{SOURCES[own['from']]} → {OUTCOMES[own['to']]}"
            for side in sides[1:]
            for own in side["became"]
        }
        data = {"names": names, "keys": list(MEASURES), "titles": _TITLES, "became": became, "flags": FLAGS}
        data |= {
            "rules": {key: meaning.replace("*", "") for key, (meaning, _) in RULES.items()},
            "segments": list(map(packed, records)),
        }
        leading = [
            key
            for key in (
                "chrf",
                "bleu",
                "reconstruction_cost",
                "coverage",
                "consistency",
                "integrity",
                "depth",
                "clause_levels",
            )
            if key in keys
        ]
        return render(
            "report.html",
            ("trees.js", "segments.js"),
            title=f"{names[0]} and {len(names) - 1} translations" if len(names) > 2 else " and ".join(names),
            summary=summary,
            sides=sides,
            keys=keys,
            leading=leading,
            findings=findings(summary),
            notes=notes(summary),
            panels=list(_panels(sides)),
            indices=(indices := chosen_indices(sides)),
            titles=_TITLES | {own.key: own.title for own in indices},
            histograms={key: own.tolist() for key, own in self.sample.histograms.items() if own.any()},
            differences=significant(summary)[:MOST_COMPARISONS],
            different=len(significant(summary)),
            outcomes=list(_outcomes(sides[1:])),
            flagged=[flag for flag in FLAGS if any(flag in side["flags"] for side in sides[1:])],
            listed=len(records),
            sampled=sampled,
            data=embedded(data),
            **_HELPERS,
        )


_HELPERS: Record = {"shown": format_measure, "shown_p": format_p, "value_of": value_of, "sides_of": sides_of}
_HELPERS |= {"MEASURES": MEASURES, "RANGES": RANGES, "STRATA": STRATA, "FLAGS": FLAGS, "SOURCES": SOURCES}
_HELPERS |= {"OUTCOMES": OUTCOMES, "LEVEL": LEVEL, "RESAMPLES": RESAMPLES}
