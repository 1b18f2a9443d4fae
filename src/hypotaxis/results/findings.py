"""What a summary shows, in plain sentences, and what a reader should know before trusting it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypedDict

from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.core.records import sides_of
from hypotaxis.metrics.catalogue import MEASURES
from hypotaxis.metrics.indices.catalogue import LEFT_OUT
from hypotaxis.metrics.measure import DEFAULT_DIGITS
from hypotaxis.metrics.quality.scores import CHRF
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES
from hypotaxis.results.comparisons import LEVEL, significant_comparisons
from hypotaxis.results.statistics import MIN_UNITS
from hypotaxis.results.strata import outcome_key
from hypotaxis.results.summary import Comparison, OutcomeCount, Summary, TranslationSummary, value_of

MIN_GROUP_SIZE = 20  # segments or constructions, for a finding about them
FEW_SEGMENTS = 4 * MIN_UNITS  # with fewer, it means little that no difference is significant
MAX_TRANSLATIONS = 3  # whose flags, and whose terms, get a finding each
MAX_CLAUSE_KINDS = 2
MAX_RENDERINGS = 5
MAX_EMPTY_PERCENT = 1  # of the segments; with more, differences come with a warning

# A weak spot must lie so many standard errors, and so many points, below the chrF that is expected.
MIN_STANDARD_ERRORS = 3
MIN_CHRF_GAP = 1
CHRF_SPREAD = 14  # about the standard deviation of one segment's chrF

# With more misaligned segments than both of these, the files themselves are probably out of step.
MAX_MISALIGNED_SHARE = 0.25
MAX_MISALIGNED_SEGMENTS = 2

NATIVE_BALANCE = {"zh": (0.26, 0.37), "en": (0.29, 0.40)}  # the lowest and highest genre, by benchmarks/native.py

# The measures whose differences make a finding, in this order, with what a higher and a lower value mean.
# Differences on any other measure appear in the table of comparisons.
_WORDINGS = {
    "estimate": ("is estimated to be better", "is estimated to be worse"),
    "chrf": ("is closer to the reference", "is further from the reference"),
    "reconstruction_cost": ("restructures the source more", "stays closer to the source's structure"),
    "coverage": ("has more words with a counterpart", "has fewer words with a counterpart"),
    "crossing": ("reorders more", "reorders less"),
    "sentence_length": ("has longer sentences", "has shorter sentences"),
    "clause_levels": ("nests clauses more deeply", "nests clauses less deeply"),
    "depth": ("has deeper trees", "has flatter trees"),
    "integrity": ("breaks rules of grammar less often", "breaks rules of grammar more often"),
}


class View(TypedDict, total=False):
    """Settings of the report's list of segments, by the names of its controls."""

    side: str
    against: str
    group: str
    flag: str
    became: str
    sort: str
    order: Literal["lowest"]


class Finding(NamedTuple):
    text: str
    view: View  # lists the segments behind it


def format_measure(key: str, value: float | None, signed: bool = False) -> str:
    if value is None:
        return "–"
    digits = MEASURES[key].digits if key in MEASURES else DEFAULT_DIGITS
    sign = "+" if signed else ""
    return f"{value:{sign}.{digits}f}".replace("-", "−")


def format_p(p: float) -> str:
    """Returns what follows the letter p: "= 0.020" or "< 0.001"."""
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"


def format_count(count: int, noun: str) -> str:
    """Returns "1 segment" or "2,000 segments"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _join_with_and(phrases: Sequence[str]) -> str:
    """Returns "a", "a and b" or "a, b and c"."""
    *others, last = phrases
    return f"{', '.join(others)} and {last}" if others else last


def _source_findings(summary: Summary) -> Iterator[Finding]:
    source = summary["source"]
    if not source["counts"]["words"]:
        return
    sentences = format_count(source["counts"]["sentences"], "sentence")
    mean_length = format_measure("sentence_length", source["measures"]["sentence_length"])
    text = f"The source has {sentences} of {mean_length} words on average."
    class_sizes = {name: stratum["segments"] for name, stratum in summary["by_class"].items()}
    if class_sizes:
        total = sum(class_sizes.values())
        shares = [f"{size / total:.0%} {name}" for name, size in class_sizes.items()]
        text += f" Its segments are {_join_with_and(shares)}."
    yield Finding(text, {"sort": "risk"})
    if source["difficulty"] is not None:
        text = (
            f"Its mean difficulty is {source['difficulty']:.1f}: the penalty that a machine translation of a segment "
            "can expect, at 5 for a major error and 1 for a minor one."
        )
        yield Finding(text, {"sort": "difficulty"})


def _holds_at_equal_length(comparison: Comparison) -> bool:
    """A difference that was not tested at equal length is taken to hold."""
    controlled = comparison["at_equal_length"]
    if not controlled:
        return True
    return controlled["adjusted_p"] < LEVEL and controlled["difference"] * comparison["difference"] > 0


def _difference_finding(comparison: Comparison, translations: dict[str, TranslationSummary]) -> Finding:
    key = comparison["measure"]
    a, b = comparison["a"], comparison["b"]
    is_lower = comparison["difference"] < 0
    higher_wording, lower_wording = _WORDINGS[key]
    title = MEASURES[key].title
    values = " against ".join(format_measure(key, value_of(translations[name], key)) for name in (a, b))
    text = (
        f"{a} {lower_wording if is_lower else higher_wording} than {b} "
        f"({title[0].lower()}{title[1:]} {values}, p {format_p(comparison['adjusted_p'])})."
    )
    if not _holds_at_equal_length(comparison):
        text += " At equal sentence length, no such difference is shown."
    view = View(sort=key, side=a, against=b)
    if is_lower:
        view["order"] = "lowest"
    return Finding(text, view)


def _empty_segment_findings(summary: Summary, differences: Sequence[Comparison]) -> Iterator[Finding]:
    """Warns of differences that may come from missing text."""
    differing = {name for comparison in differences for name in (comparison["a"], comparison["b"])}
    for translation in summary["translations"]:
        name = translation["name"]
        empty = translation["flags"].get("empty", 0) + translation["flags"].get("no_source", 0)
        if name in differing and 100 * empty > MAX_EMPTY_PERCENT * summary["segments"]:
            text = (
                f"Those differences include {empty:,} segments where {name} or the source is empty. "
                'To leave them out, select "not empty and not no_source".'
            )
            yield Finding(text, {"flag": "any", "side": name})


def _difference_findings(summary: Summary) -> Iterator[Finding]:
    """Tells, for each measure, the two translations that are furthest apart, if that is more than chance."""
    translations = {translation["name"]: translation for translation in summary["translations"]}
    differences = significant_comparisons(summary)
    for key in _WORDINGS:
        on_measure = [comparison for comparison in differences if comparison["measure"] == key]
        if on_measure:
            largest = max(on_measure, key=lambda comparison: abs(comparison["difference"]))
            yield _difference_finding(largest, translations)
    yield from _empty_segment_findings(summary, differences)
    if len(translations) > 1 and not differences:
        text = "No difference between the translations is larger than chance would give."
        if summary["segments"] < FEW_SEGMENTS:
            text += " There are few segments to tell by."
        yield Finding(text, {})


class _WeakSpot(NamedTuple):
    gap: float  # chrF less what is expected, so below 0
    translation: str
    construction: str
    segments: int


def _weak_spots(summary: Summary) -> Iterator[_WeakSpot]:
    for construction, stratum in summary["by_construction"].items():
        segments = stratum["segments"]
        if segments < MIN_GROUP_SIZE:
            continue
        min_gap = max(MIN_CHRF_GAP, MIN_STANDARD_ERRORS * CHRF_SPREAD / segments**0.5)
        for translation in stratum["translations"]:
            observed = translation["quality"].get(CHRF.key)
            expected = translation["expected"].get(CHRF.key)
            if observed is not None and expected is not None and expected - observed > min_gap:
                yield _WeakSpot(observed - expected, translation["name"], construction, segments)


def _weak_spot_findings(summary: Summary) -> Iterator[Finding]:
    weakest = min(_weak_spots(summary), default=None)
    if weakest:
        text = (
            f"The weakest spot is {weakest.translation} on the {weakest.segments:,} segments with "
            f"{weakest.construction.replace('_', ' ')}: "
            f"{-weakest.gap:.1f} chrF below its level on segments of the same length."
        )
        yield Finding(text, View(group=weakest.construction, side=weakest.translation, sort=CHRF.key, order="lowest"))


def _outcome_findings(summary: Summary) -> Iterator[Finding]:
    """Tells the commonest change to the commonest kinds of clause, in the first translation that is no reference."""
    if not summary["translations"]:
        return
    translation = min(summary["translations"], key=lambda translation: translation["reference"])
    totals: Counter[str] = Counter()
    commonest_change: dict[str, OutcomeCount] = {}
    for outcome in translation["became"]:
        kind = outcome["from"]
        totals[kind] += outcome["count"]
        if "clause" in kind and outcome["to"] not in ("unlinked", kind):
            commonest_change.setdefault(kind, outcome)
    for kind in sorted(commonest_change, key=lambda kind: -totals[kind])[:MAX_CLAUSE_KINDS]:
        if totals[kind] >= MIN_GROUP_SIZE:
            change = commonest_change[kind]
            text = (
                f"In {translation['name']}, the commonest change to {SOURCES[kind]} is into "
                f"{OUTCOMES[change['to']]} ({change['count']:,} of {totals[kind]:,})."
            )
            yield Finding(text, {"became": outcome_key(kind, change["to"]), "side": translation["name"]})


def _term_finding(translation: TranslationSummary) -> Finding:
    renderings = [rendering for term in translation["terms"] for rendering in term["renderings"]]
    total = sum(rendering["count"] for rendering in renderings)
    right = sum(rendering["count"] for rendering in renderings if rendering["right"])
    text = f"{translation['name']} follows the glossary in {right:,} of {total:,} places."
    most_varied = translation["terms"][0]
    variants = [f"“{rendering['text']}”" for rendering in most_varied["renderings"] if rendering["text"]]
    if len(variants) > 1:
        text += f" It renders {most_varied['term']} as {_join_with_and(variants[:MAX_RENDERINGS])}."
    return Finding(text, {"flag": "glossary", "side": translation["name"]} if right < total else {})


def _flag_total(translation: TranslationSummary) -> int:
    return sum(translation["flags"].values())


def _flag_finding(translation: TranslationSummary, segments: int) -> Finding:
    flags = Counter(translation["flags"])
    counts = [f"{flag} ({count:,})" for flag, count in flags.most_common()]
    text = f"Flags in {translation['name']}: {_join_with_and(counts)}."
    if flags["misaligned"] > max(MAX_MISALIGNED_SHARE * segments, MAX_MISALIGNED_SEGMENTS):
        text += " The lines are probably out of step: check them, or give --documents."
    return Finding(text, {"flag": "any", "side": translation["name"]})


def _flag_findings(summary: Summary) -> Iterator[Finding]:
    """Tells the flags of the translations that have most. References come last."""
    flagged = [translation for translation in summary["translations"] if translation["flags"]]
    flagged.sort(key=lambda translation: (translation["reference"], -_flag_total(translation)))
    for translation in flagged[:MAX_TRANSLATIONS]:
        yield _flag_finding(translation, summary["segments"])
    others = [f"{translation['name']} ({_flag_total(translation):,})" for translation in flagged[MAX_TRANSLATIONS:]]
    if others:
        yield Finding(f"There are flags in {_join_with_and(others)} too.", {"flag": "any"})


def findings(summary: Summary) -> list[Finding]:
    with_terms = [translation for translation in summary["translations"][:MAX_TRANSLATIONS] if translation["terms"]]
    return [
        *_source_findings(summary),
        *_difference_findings(summary),
        *_weak_spot_findings(summary),
        *_outcome_findings(summary),
        *map(_term_finding, with_terms),
        *_flag_findings(summary),
    ]


def caveats(summary: Summary) -> Iterator[str]:
    """Yields what a reader should know before trusting the figures."""
    sides = sides_of(summary)
    native_ranges = []
    for language in dict.fromkeys(side["language"] for side in sides if side["language"]):
        low, high = NATIVE_BALANCE[language]
        native_ranges.append(f"{low:.2f} to {high:.2f} in {LANGUAGE_NAMES[language]}")
    if native_ranges:
        yield f"Balance is no grade. Native text has {' and '.join(native_ranges)}."
    if summary["translations"]:
        yield "Differences between the languages include the parser's errors, which are more in Chinese."
    for side in sides:
        for language, count_name in LEFT_OUT.items():
            if left_out := side["counts"].get(count_name):
                name = LANGUAGE_NAMES[language]
                yield f"Sentences of {side['name']} that the {name} indices leave out, as not {name}: {left_out:,}."
    if not summary["by_class"] and summary["source"]["counts"]["words"]:
        yield "This model has no recogniser, so no classes, risk or difficulty. See `hypotaxis train recognizer`."
