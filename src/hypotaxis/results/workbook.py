"""A result as an Excel workbook."""

from collections.abc import Iterator
from typing import Any

from hypotaxis.pipeline.describe import Record
from hypotaxis.results.columns import flatten
from hypotaxis.results.comparisons import keys_of, value_of
from hypotaxis.results.partial_totals import sides_of
from hypotaxis.results.strata import STRATA

Sheeted = tuple[str, dict[str, Any]]  # a sheet's name, and a row of it


def segment_row(record: Record) -> Sheeted:
    """The texts stand side by side, so that the sheet reads as aligned text. The counts are left to other formats."""
    row = flatten(record, counts=False)
    row |= {f"source.{key}": record["source"]["counts"][key] for key in ("words", "sentences")}
    first = [
        "segment",
        *["document"] * bool(record["document"]),
        "source.text",
        *(f"{side['name']}.text" for side in record["translations"]),
    ]
    return "Segments", {key: row[key] for key in first} | row


def summary_rows(summary: Record) -> Iterator[Sheeted]:
    yield from [("Scope", {"scope": summary["scope"]})] if "scope" in summary else []
    for side in sides_of(summary):
        for key, ends in side["intervals"].items():
            low, high = ends or (None, None)
            yield (
                "Summary",
                {"name": side["name"], "measure": key, "value": value_of(side, key), "low": low, "high": high},
            )
    for own in summary["comparisons"]:
        (low, high), controlled = own["interval"] or (None, None), own["at_equal_length"] or {}
        row = {key: own[key] for key in ("measure", "a", "b", "difference")} | {"low": low, "high": high}
        row |= {key: own[key] for key in ("effect", "p", "adjusted_p")}
        yield (
            "Comparisons",
            row | {f"{key} at equal length": controlled.get(key) for key in ("difference", "adjusted_p")},
        )
    for kind in STRATA:
        for name, stratum in summary[kind].items():
            for side in sides_of(stratum):
                row = {
                    "by": kind.removeprefix("by_"),
                    "group": name,
                    "segments": stratum["segments"],
                    "name": side["name"],
                }
                yield "Groups", row | {key: value_of(side, key) for key in keys_of(*sides_of(summary))}
    for side in summary["translations"]:
        for own in side["became"]:
            row = {"name": side["name"]} | {key: own[key] for key in ("from", "to", "count")}
            example = own["examples"][0]
            yield (
                "Constructions",
                row
                | {"segment": example["segment"]}
                | {f"{key} example": example[key] for key in ("source", "translation")},
            )
        for own in side["terms"]:
            yield from (("Terms", {"name": side["name"], "term": own["term"]} | way) for way in own["renderings"])
