"""What a summary shows, in plain sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from hypotaxis.pipeline.describe import Record
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES
from hypotaxis.results.comparisons import MEASURES, significant, value_of
from hypotaxis.results.statistics import LEAST_UNITS

LEAST_GROUP = 20  # segments or constructions, for a finding about them
CHRF_SPREAD = 14  # about the standard deviation of one segment's; a weak spot must stand out from that
_DIFFERENCES = {  # what a higher value means, and a lower one
    "chrf": ("is closer to the reference", "is further from the reference"),
    "reconstruction_cost": ("restructures the source more", "stays closer to the source's structure"),
    "coverage": ("has more words with a counterpart", "has fewer words with a counterpart"),
    "crossing": ("reorders more", "reorders less"),
    "sentence_length": ("has longer sentences", "has shorter sentences"),
    "clause_levels": ("nests clauses more deeply", "nests clauses less deeply"),
    "depth": ("has deeper trees", "has flatter trees"),
    "integrity": ("breaks rules of grammar less often", "breaks rules of grammar more often"),
}


class Finding(NamedTuple):
    text: str
    view: dict[str, str]  # how the report lists the segments behind it


def format_measure(key: str, value: float | None, signed: bool = False) -> str:
    digits = 1 if key in ("bleu", "chrf", "sentence_length") else 3
    return "–" if value is None else f"{value:{'+' * signed}.{digits}f}".replace("-", "−")


def format_p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _source(summary: Record) -> Iterator[Finding]:
    source, classes = summary["source"], summary["by_class"]
    if not source["counts"]["words"]:
        return
    sentences, length = (
        source["counts"]["sentences"],
        format_measure("sentence_length", source["measures"]["sentence_length"]),
    )
    text = f"The source has {sentences:,} sentence{'s' * (sentences != 1)} "
    text += f"of {length} words on average."
    classed = sum(own["segments"] for own in classes.values())
    shares = [f"{own['segments'] / classed:.0%} {name}" for name, own in classes.items()]
    yield Finding(text + (f" Its segments are {_listed(shares)}." if shares else ""), {"sort": "risk"})


def _differences(summary: Record) -> Iterator[Finding]:
    """For each measure, the two translations that are furthest apart, if that is more than chance."""
    sides, found = {side["name"]: side for side in summary["translations"]}, significant(summary)
    for key, wordings in _DIFFERENCES.items():
        if tests := [own for own in found if own["measure"] == key]:
            test = max(tests, key=lambda own: abs(own["difference"]))
            values = " against ".join(format_measure(key, value_of(sides[test[at]], key)) for at in "ab")
            text = f"{test['a']} {wordings[test['difference'] < 0]} than {test['b']} "
            title = MEASURES[key].title
            text += f"({title[0].lower()}{title[1:]} {values}, p {format_p(test['adjusted_p'])})."
            if controlled := test["at_equal_length"]:
                holds = controlled["adjusted_p"] < 0.05 and controlled["difference"] * test["difference"] > 0
                text += "" if holds else " At equal sentence length, no such difference is shown."
            lower = {"order": "lowest"} if test["difference"] < 0 else {}
            yield Finding(text, {"sort": key, "side": test["a"], "against": test["b"]} | lower)
    for name, side in sides.items():
        gaps = side["flags"].get("empty", 0) + side["flags"].get("no_source", 0)
        if gaps > summary["segments"] / 100 and any(name in (own["a"], own["b"]) for own in found):
            text = f"Those differences include {gaps:,} segments where {name} or the source is empty. "
            yield Finding(
                text + 'To leave them out, select "not empty and not no_source".', {"flag": "any", "side": name}
            )
    if len(sides) > 1 and not found:
        few = summary["segments"] < 4 * LEAST_UNITS
        text = "No difference between the translations is larger than chance would give."
        yield Finding(text + " There are few segments to tell by." * few, {})


def _weak_spots(summary: Record) -> Iterator[Finding]:
    gaps = [
        (side["quality"]["chrf"] - side["expected"]["chrf"], side["name"], name, group["segments"])
        for name, group in summary["by_construction"].items()
        for side in group["translations"]
        if group["segments"] >= LEAST_GROUP and side["quality"].get("chrf") is not None
    ]
    if gaps := [own for own in gaps if -own[0] > max(1, 3 * CHRF_SPREAD / own[3] ** 0.5)]:
        gap, system, name, count = min(gaps)
        text = f"The weakest spot is {system} on the {count:,} segments with {name.replace('_', ' ')}: "
        text += f"{-gap:.1f} chrF below its level on segments of the same length."
        yield Finding(text, {"group": name, "side": system, "sort": "chrf", "order": "lowest"})


def _outcomes(side: Record) -> Iterator[Finding]:
    """The commonest change to the commonest kinds of clause."""
    rows = [own for own in side["became"] if own["to"] not in ("unlinked", own["from"]) and "clause" in own["from"]]
    totals = {own["from"]: sum(row["count"] for row in side["became"] if row["from"] == own["from"]) for own in rows}
    for kind in sorted(totals, key=totals.__getitem__, reverse=True)[:2]:
        if totals[kind] >= LEAST_GROUP:
            top = next(own for own in rows if own["from"] == kind)
            text = f"In {side['name']}, the commonest change to {SOURCES[kind]} is into "
            text += f"{OUTCOMES[top['to']]} ({top['count']:,} of {totals[kind]:,})."
            yield Finding(text, {"became": f"{kind}>{top['to']}", "side": side["name"]})


def _flagged(summary: Record) -> Iterator[Finding]:
    flagged = (side for side in summary["translations"] if side["flags"])
    sides = sorted(flagged, key=lambda side: (side["reference"], -sum(side["flags"].values())))
    for side in sides[:3]:
        counts = [f"{flag} ({count:,})" for flag, count in sorted(side["flags"].items(), key=lambda own: -own[1])]
        text = f"Flags in {side['name']}: {_listed(counts)}."
        if side["flags"].get("misaligned", 0) > max(summary["segments"] / 4, 2):
            text += " The lines are probably out of step: check them, or give --documents."
        yield Finding(text, {"flag": "any", "side": side["name"]})
    if rest := [f"{side['name']} ({sum(side['flags'].values()):,})" for side in sides[3:]]:
        yield Finding(f"There are flags in {_listed(rest)} too.", {"flag": "any"})


def _terms(summary: Record) -> Iterator[Finding]:
    for side in (side for side in summary["translations"][:3] if side["terms"]):
        renderings = [own for term in side["terms"] for own in term["renderings"]]
        right, total = sum(own["count"] * own["right"] for own in renderings), sum(own["count"] for own in renderings)
        text = f"{side['name']} follows the glossary in {right:,} of {total:,} places."
        if len(ways := [f"“{own['text']}”" for own in side["terms"][0]["renderings"] if own["text"]]) > 1:
            text += f" It renders {side['terms'][0]['term']} as {_listed(ways[:5])}."
        yield Finding(text, {"flag": "glossary", "side": side["name"]} if right < total else {})


def findings(summary: Record) -> list[Finding]:
    outcomes = [
        own
        for side in sorted(summary["translations"], key=lambda side: side["reference"])[:1]
        for own in _outcomes(side)
    ]
    return [
        *_source(summary),
        *_differences(summary),
        *_weak_spots(summary),
        *outcomes,
        *_terms(summary),
        *_flagged(summary),
    ]
