"""What groups are compared on, and the counts that one segment gives for it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple, cast

from hypotaxis.core.arrays import Array
from hypotaxis.core.constructions.construction import CONSTRUCTIONS, SUBORDINATE_CLAUSES
from hypotaxis.core.records import SideRecord, SourceRecord, TranslationRecord
from hypotaxis.metrics.catalogue import MEASURES, declaration_of, measure_of
from hypotaxis.metrics.measure import Declaration, Measure
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES
from hypotaxis.tasks.comparison.constructions import MAIN_CLAUSE

Section = Literal["structure", "difficulty", "constructions", "change", "outcomes", "indices"]
SECTION_TITLES: dict[Section, str] = {
    "structure": "Structure",
    "difficulty": "Difficulty",
    "constructions": "Constructions per 1,000 words",
    "change": "What translation changed",
    "outcomes": "What constructions became",
    "indices": "Established indices",
}

RATE_WORDS = 1_000  # a rate counts instances in so many words
MIN_OUTCOME_COUNT = 10  # in all groups together. A rarer outcome shows nothing, and makes the correction stricter.
_PAIR = "pair."  # before a translation's counts, which may stand beside those of its source
_TITLES = {
    "ba": "把",
    "pivot": "Pivot constructions",
    "stacked_modifiers": "Stacked modifiers",
    "coordination": "Long coordinations",
}

SUBORDINATION = Measure(
    "subordination",
    "Subordination",
    "subordinate clauses ÷ those and main clauses, of which each link of a chain and each coordinate clause is one",
    numerator="clauses.subordinate",
    denominator="clauses.all",
)
DIFFICULTY = (
    Measure(
        "difficulty",
        "Difficulty",
        "the MQM penalty that a machine translation of a sentence is expected to get",
        numerator="difficulty.sum",
        denominator="difficulty.sentences",
    ),
    Measure(
        "risk",
        "Risk",
        "share of words that are expected to shift in translation",
        numerator="risk.sum",
        denominator="risk.words",
    ),
)


class GroupMeasure(NamedTuple):
    declaration: Declaration
    section: Section
    counts: tuple[str, ...]  # the last one is its denominator, or else grows with the text
    of: Callable[[Array], Array]  # its value for each row of [rows, counts]

    @property
    def key(self) -> str:
        return self.declaration.key


def _source_counts(source: SourceRecord) -> dict[str, float]:
    difficulties = [value for sentence in source["sentences"] if (value := sentence.get("difficulty")) is not None]
    judged_words = 0 if source["risk"] is None else source["counts"]["words"]
    return {
        "difficulty.sum": sum(difficulties),
        "difficulty.sentences": len(difficulties),
        "risk.sum": (source["risk"] or 0) * judged_words,
        "risk.words": judged_words,
    }


def segment_counts(
    side: SideRecord, constructions: Mapping[str, int], translation: TranslationRecord | None
) -> dict[str, float]:
    """Returns the counts of a side and, if a translation is given, of what that did to the source."""
    counts: dict[str, float] = {**side["counts"]}
    counts |= {f"rate.{kind}": RATE_WORDS * constructions[kind] for kind in CONSTRUCTIONS if constructions[kind]}
    subordinate = sum(constructions[kind] for kind in SUBORDINATE_CLAUSES)
    counts["rate.subordinate_clause"] = RATE_WORDS * subordinate
    counts["clauses.subordinate"] = subordinate
    counts["clauses.all"] = subordinate + constructions[MAIN_CLAUSE]
    if "risk" in side:
        counts |= _source_counts(cast(SourceRecord, side))
    if translation:
        counts |= {_PAIR + name: count for name, count in translation["counts"].items()}
        counts |= Counter(f"became.{outcome['from']}" for outcome in translation["became"])
        counts |= Counter(f"became.{outcome['from']}.{outcome['to']}" for outcome in translation["became"])
    return counts


def pair_keys(translation: TranslationRecord) -> tuple[str, ...]:
    """Returns the keys of the measures that compare a translation with its source or its references."""
    return tuple(key for key in (*translation["change"], *translation["quality"]) if key not in translation["measures"])


def _ratio(measure: Measure, section: Section) -> GroupMeasure:
    return GroupMeasure(measure, section, measure.counts, measure.of)


def _stored(key: str, section: Section, prefix: str = "") -> GroupMeasure:
    declaration = declaration_of(key)
    measure = measure_of(key)
    counts = tuple(prefix + name for name in measure.counts)
    if key not in MEASURES:
        return GroupMeasure(declaration, "indices", counts, measure.of)
    return GroupMeasure(replace(declaration, title=declaration.full_title, detail_of=""), section, counts, measure.of)


def _rates(totals: Mapping[str, float]) -> Iterator[GroupMeasure]:
    for kind in "subordinate_clause", *CONSTRUCTIONS:
        if totals.get(f"rate.{kind}"):
            title = _TITLES.get(kind, kind.replace("_", " ").capitalize() + "s")
            meaning = f"instances in {RATE_WORDS:,} words"
            yield _ratio(Measure(f"{kind}_rate", title, meaning, f"rate.{kind}", "words", digits=1), "constructions")


def _outcome_shares(totals: Mapping[str, float]) -> Iterator[GroupMeasure]:
    for kind, kind_meaning in SOURCES.items():
        for outcome, outcome_meaning in OUTCOMES.items():
            count = f"became.{kind}.{outcome}"
            if totals.get(count, 0) >= MIN_OUTCOME_COUNT:
                title = f"{kind} → {outcome}".replace("_", " ").capitalize()
                meaning = f"share of the cases of {kind_meaning} that became {outcome_meaning}"
                yield _ratio(Measure(f"{kind}_to_{outcome}", title, meaning, count, f"became.{kind}"), "outcomes")


def measures_for(
    side_keys: Collection[str], change_keys: Collection[str], totals: Mapping[str, float]
) -> list[GroupMeasure]:
    """Returns the measures with these keys, and those that the groups' total counts allow, in order of section."""
    measures = [
        *(_stored(key, "structure") for key in side_keys),
        _ratio(SUBORDINATION, "structure"),
        *(_ratio(measure, "difficulty") for measure in DIFFICULTY if totals.get(measure.denominator)),
        *_rates(totals),
        *(_stored(key, "change", _PAIR) for key in change_keys),
        *_outcome_shares(totals),
    ]
    sections = list(SECTION_TITLES)
    return sorted(measures, key=lambda measure: sections.index(measure.section))
