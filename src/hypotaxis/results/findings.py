"""What a summary shows, in plain sentences, and what a reader should know before trusting it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from hypotaxis.core.display import format_count
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.core.records import sides_of
from hypotaxis.metrics.catalogue import MEASURES
from hypotaxis.metrics.indices.catalogue import LEFT_OUT
from hypotaxis.metrics.measure import DEFAULT_DIGITS
from hypotaxis.metrics.quality.estimator import ESTIMATE
from hypotaxis.metrics.quality.scores import CHRF
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES
from hypotaxis.results.comparisons import significant_comparisons, vanishes_at_equal_length
from hypotaxis.results.statistics import MIN_UNITS
from hypotaxis.results.strata import outcome_key
from hypotaxis.results.summary import Comparison, OutcomeCount, Summary, TranslationSummary, value_of
from hypotaxis.results.views import AGAINST_GLOSSARY, BY_GLOSSARY, View, rendering_key

MIN_GROUP_SIZE = 20  # segments or constructions, for a finding about them
FEW_SEGMENTS = 4 * MIN_UNITS  # with fewer, it means little that no difference is significant
MAX_TRANSLATIONS = 3  # whose flags, and whose terms, get a finding each
MAX_CLAUSE_KINDS = 2
MIN_CHANGES = 5  # of one kind, to be called the commonest; fewer may all be the parser's errors
MAX_RENDERINGS = 5
MAX_EMPTY_PERCENT = 1  # of the segments; with more, differences come with a warning

# A weak spot must lie so many standard errors below the score that is expected, and by a gap that matters.
MIN_STANDARD_ERRORS = 3
MIN_GAPS = {CHRF.key: 1, ESTIMATE.key: 0.25}  # the first score that a result has is used
STANDARD_ERRORS_IN_INTERVAL = 2 * 1.96

# With more misaligned segments than both of these, the files themselves are probably out of step.
MAX_MISALIGNED_SHARE = 0.25
MAX_MISALIGNED_SEGMENTS = 2

NATIVE_BALANCE = {"zh": (0.26, 0.37), "en": (0.29, 0.39)}  # the lowest and highest genre, by benchmarks/native.py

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


class Finding(NamedTuple):
    text: str
    view: View  # lists the segments behind it
    links: Sequence[tuple[str, View]] = ()  # phrases of the text, in order, that have segments of their own


def format_measure(key: str, value: float | None, signed: bool = False) -> str:
    if value is None:
        return "–"
    digits = MEASURES[key].digits if key in MEASURES else DEFAULT_DIGITS
    sign = "+" if signed else ""
    return f"{value:{sign}.{digits}f}".replace("-", "−")


def format_p(p: float) -> str:
    """Returns what follows the letter p: "= 0.020" or "< 0.001"."""
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"


def _in_sentence(key: str) -> str:
    """Returns a measure's title without its capital."""
    title = MEASURES[key].title
    return title[0].lower() + title[1:]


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
    links = []
    if class_sizes:
        total = sum(class_sizes.values())
        shares = [f"{size / total:.0%} {name}" for name, size in class_sizes.items()]
        text += f" Its segments are {_join_with_and(shares)}."
        links = [(share, View(group=name)) for share, name in zip(shares, class_sizes, strict=True)]
    yield Finding(text, View(sort="sentence_length", side=source["name"], only="valued"), links)
    if source["difficulty"] is not None:
        text = (
            f"Its mean difficulty is {source['difficulty']:.1f}: the penalty that a machine translation of a segment "
            "can expect, at 5 for a major error and 1 for a minor one."
        )
        yield Finding(text, View(sort="difficulty", only="valued"))


def _difference_finding(comparison: Comparison, translations: dict[str, TranslationSummary]) -> Finding:
    key = comparison["measure"]
    a, b = comparison["a"], comparison["b"]
    is_lower = comparison["difference"] < 0
    higher_wording, lower_wording = _WORDINGS[key]
    values = " against ".join(format_measure(key, value_of(translations[name], key)) for name in (a, b))
    text = (
        f"{a} {lower_wording if is_lower else higher_wording} than {b} "
        f"({_in_sentence(key)} {values}, p {format_p(comparison['adjusted_p'])})."
    )
    if vanishes_at_equal_length(comparison):
        text += " At equal sentence length, no such difference is shown."
    view = View(sort=key, side=a, against=b, only="valued")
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
            yield Finding(text, View(flag="empty,no_source", side=name))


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
    """A construction on which the systems, taken together, score lower than its segments' lengths explain."""

    gap: float  # their mean score less what is expected, so below 0
    construction: str
    segments: int
    scores: dict[str, float]  # by system


def _weak_spots(summary: Summary, key: str) -> Iterator[_WeakSpot]:
    """References count only where there is no system."""
    scored = [translation for translation in summary["translations"] if value_of(translation, key) is not None]
    systems = [translation for translation in scored if not translation["reference"]] or scored
    names = [system["name"] for system in systems]
    widths = [interval[1] - interval[0] for system in systems if (interval := system["intervals"][key])]
    if not widths:
        return
    for construction, stratum in summary["by_construction"].items():
        segments = stratum["segments"]
        scores = {}
        gaps = []
        for side in stratum["translations"]:
            observed = value_of(side, key)
            expected = side["expected"].get(key)
            if side["name"] in names and observed is not None and expected is not None:
                scores[side["name"]] = observed
                gaps.append(observed - expected)
        standard_error = fmean(widths) / STANDARD_ERRORS_IN_INTERVAL * (summary["segments"] / segments) ** 0.5
        min_gap = max(MIN_GAPS[key], MIN_STANDARD_ERRORS * standard_error)
        if segments >= MIN_GROUP_SIZE and gaps and -fmean(gaps) > min_gap:
            yield _WeakSpot(fmean(gaps), construction, segments, scores)


def _weak_spot_findings(summary: Summary) -> Iterator[Finding]:
    """Tells the construction first, and then ranks the systems by their scores on it, not by their gaps."""
    is_scored = any(value_of(translation, CHRF.key) is not None for translation in summary["translations"])
    key = CHRF.key if is_scored else ESTIMATE.key
    spot = min(_weak_spots(summary, key), default=None)
    if not spot:
        return
    ranked = sorted(spot.scores, key=spot.scores.__getitem__)
    whose = f"{ranked[0]}'s" if len(ranked) == 1 else "the systems' mean"
    text = (
        f"The weakest spot is the {spot.segments:,} segments with {spot.construction.replace('_', ' ')}: "
        f"{whose} {_in_sentence(key)} is {format_measure(key, -spot.gap)} lower than on segments of similar length."
    )
    view = View(group=spot.construction, sort=key, order="lowest")
    if len(ranked) == 1:
        yield Finding(text, view | {"side": ranked[0]})
        return
    links = [
        (f"{name} ({format_measure(key, spot.scores[name])})", view | {"side": name})
        for name in (ranked[0], ranked[-1])
    ]
    yield Finding(f"{text} On those segments, they range from {links[0][0]} up to {links[1][0]}.", view, links)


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
        change = commonest_change[kind]
        if totals[kind] >= MIN_GROUP_SIZE and change["count"] >= MIN_CHANGES:
            text = (
                f"In {translation['name']}, the commonest change to {SOURCES[kind]} is into "
                f"{OUTCOMES[change['to']]} ({change['count']:,} of {totals[kind]:,} such clauses)."
            )
            yield Finding(text, View(has=outcome_key(kind, change["to"]), side=translation["name"]))


def _term_finding(translation: TranslationSummary) -> Finding:
    renderings = [rendering for term in translation["terms"] for rendering in term["renderings"]]
    total = sum(rendering["count"] for rendering in renderings)
    right = sum(rendering["count"] for rendering in renderings if rendering["right"])
    name = translation["name"]
    share = f"{right:,} of {total:,} places"
    text = f"{name} follows the glossary in {share}."
    links = [(share, View(has=BY_GLOSSARY, side=name))] if right else []
    if right < total:
        departures = format_count(total - right, "place")
        text += f" It departs from it in {departures}."
        links.append((departures, View(has=AGAINST_GLOSSARY, side=name)))
    most_varied = translation["terms"][0]
    term = most_varied["term"]
    variants = [
        (f"“{rendering['text']}”", View(has=rendering_key(term, rendering["text"], rendering["right"]), side=name))
        for rendering in most_varied["renderings"]
        if rendering["text"]
    ][:MAX_RENDERINGS]
    if len(variants) > 1:
        text += f" It renders {term} as {_join_with_and([variant for variant, _ in variants])}."
        links += variants
    return Finding(text, {}, links)


def _flag_total(translation: TranslationSummary) -> int:
    return sum(translation["flags"].values())


def _flag_finding(translation: TranslationSummary, segments: int) -> Finding:
    flags = Counter(translation["flags"])
    name = translation["name"]
    links = [(f"{flag} ({count:,})", View(flag=flag, side=name)) for flag, count in flags.most_common()]
    text = f"Flags in {name}: {_join_with_and([phrase for phrase, _ in links])}."
    if flags["misaligned"] > max(MAX_MISALIGNED_SHARE * segments, MAX_MISALIGNED_SEGMENTS):
        text += " The lines are probably out of step: check them, or give --documents."
    return Finding(text, View(flag="any", side=name), links)


def _flag_findings(summary: Summary) -> Iterator[Finding]:
    """Tells the flags of the translations that have most. References come last."""
    flagged = [translation for translation in summary["translations"] if translation["flags"]]
    flagged.sort(key=lambda translation: (translation["reference"], -_flag_total(translation)))
    for translation in flagged[:MAX_TRANSLATIONS]:
        yield _flag_finding(translation, summary["segments"])
    others = [translation["name"] for translation in flagged[MAX_TRANSLATIONS:]]
    if others:
        links = [(name, View(flag="any", side=name)) for name in others]
        yield Finding(f"There are flags in {_join_with_and(others)} too.", {}, links)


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
