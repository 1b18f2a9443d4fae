"""A result as the sheets of a workbook."""

from collections.abc import Iterator

from hypotaxis.core.records import SegmentRecord, sides_of
from hypotaxis.io.format import SheetRow
from hypotaxis.metrics.quality.estimator import ESTIMATE
from hypotaxis.results.columns import flatten
from hypotaxis.results.strata import STRATA
from hypotaxis.results.summary import Summary, TranslationSummary, keys_of, value_of


def segment_row(record: SegmentRecord) -> SheetRow:
    """The texts come first and side by side, so that the sheet reads as aligned text. Most counts are left out."""
    row = flatten(record, counts=False)
    row["source.words"] = record["source"]["counts"]["words"]
    row["source.sentences"] = record["source"]["counts"]["sentences"]
    leading = ["segment", "document"] if record["document"] else ["segment"]
    leading += ["source.text", *(f"{side['name']}.text" for side in record["translations"])]
    return SheetRow("Segments", {column: row[column] for column in leading} | row)


def fault_rows(record: SegmentRecord) -> Iterator[SheetRow]:
    """A row for each fault, with an empty column for the reviser."""
    source = record["source"]["text"]
    for translation in record["translations"]:
        for fault in translation.get("faults", ()):
            row = {
                "segment": record["segment"],
                "flag": fault["flag"],
                "message": fault["message"],
                "in the source": source[slice(*fault["source"])] if fault["source"] else None,
                "in the translation": translation["text"][slice(*fault["translation"])]
                if fault["translation"]
                else None,
                "source text": source,
                "translation text": translation["text"],
                "verdict": None,
                "name": translation["name"],
                "estimate": translation["quality"].get(ESTIMATE.key),
                "document": record["document"],
                "line": record["line"],
                "id": record["id"],
            }
            yield SheetRow("Faults", row)


def summary_rows(summary: Summary) -> Iterator[SheetRow]:
    """The rows of the sheets that follow the segments'."""
    if "scope" in summary:
        yield SheetRow("Scope", {"scope": summary["scope"]})
    yield from _measure_rows(summary)
    yield from _comparison_rows(summary)
    yield from _group_rows(summary)
    for translation in summary["translations"]:
        yield from _construction_rows(translation)
        yield from _term_rows(translation)
        name = {"name": translation["name"]}
        yield from (SheetRow("Numerals", {**name, **numeral}) for numeral in translation["numerals"])
        yield from (SheetRow("Explicitation", {**name, **shift}) for shift in translation["explicitation"])
        yield from (SheetRow("Key words", {**name, **word}) for word in translation["key_words"])


def _measure_rows(summary: Summary) -> Iterator[SheetRow]:
    for side in sides_of(summary):
        for measure, interval in side["intervals"].items():
            low, high = interval or (None, None)
            row = {"name": side["name"], "measure": measure, "value": value_of(side, measure), "low": low, "high": high}
            yield SheetRow("Summary", row)


def _comparison_rows(summary: Summary) -> Iterator[SheetRow]:
    for comparison in summary["comparisons"]:
        low, high = comparison["interval"] or (None, None)
        controlled = comparison["at_equal_length"]
        row = {
            "measure": comparison["measure"],
            "a": comparison["a"],
            "b": comparison["b"],
            "difference": comparison["difference"],
            "low": low,
            "high": high,
            "effect": comparison["effect"],
            "p": comparison["p"],
            "adjusted_p": comparison["adjusted_p"],
            "difference at equal length": controlled["difference"] if controlled else None,
            "adjusted_p at equal length": controlled["adjusted_p"] if controlled else None,
        }
        yield SheetRow("Comparisons", row)


def _group_rows(summary: Summary) -> Iterator[SheetRow]:
    measures = keys_of(*sides_of(summary))
    for grouping in STRATA:
        for group, stratum in summary[grouping].items():
            for side in sides_of(stratum):
                row = {
                    "by": grouping.removeprefix("by_"),
                    "group": group,
                    "segments": stratum["segments"],
                    "name": side["name"],
                }
                yield SheetRow("Groups", row | {measure: value_of(side, measure) for measure in measures})


def _construction_rows(translation: TranslationSummary) -> Iterator[SheetRow]:
    for shift in translation["became"]:
        example = shift["examples"][0]
        row = {
            "name": translation["name"],
            "from": shift["from"],
            "to": shift["to"],
            "count": shift["count"],
            "segment": example["segment"],
            "source example": example["source"],
            "translation example": example["translation"],
        }
        yield SheetRow("Constructions", row)


def _term_rows(translation: TranslationSummary) -> Iterator[SheetRow]:
    for term in translation["terms"]:
        for rendering in term["renderings"]:
            yield SheetRow("Terms", {"name": translation["name"], "term": term["term"], **rendering})
