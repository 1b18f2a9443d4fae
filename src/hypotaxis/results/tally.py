"""Counts what one text's segments have besides their measures: languages, flags, outcomes and renderings of terms."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import NamedTuple, TypeVar

from hypotaxis.core.language import Language
from hypotaxis.core.records import OutcomeRecord, SegmentRecord, TranslationRecord
from hypotaxis.metrics.faults.flags import FLAGS
from hypotaxis.results.summary import (
    ExplicitationCount,
    NumeralCount,
    OutcomeCount,
    OutcomeExample,
    RenderingCount,
    TermRenderings,
)

T = TypeVar("T")
MAX_EXAMPLES = 3
MAX_WORDS = 50_000  # the first so many different ones are counted
MAX_LISTED_WORDS = 10  # of each kind of explicitation
MAX_NUMERALS = 2_000  # the first so many namings are counted; one patent has far fewer
IDEAL_SOURCE_LENGTH = 60  # characters in the source of an example that reads best
UNLINKED_PENALTY = 300  # a segment without links is as bad an example as one that is so many characters too long

Outcome = tuple[str, str]  # a kind of construction, and what it became
Rendering = tuple[str, str | None, bool]  # a term, its counterpart, and whether the glossary allows that
Naming = tuple[str, str, str | None]  # a reference numeral, and its part's name on each side


class Example(NamedTuple):
    penalty: int
    segment: int
    source: str
    translation: str | None


def _add_within(counts: Counter[T], later: Counter[T], limit: int) -> None:
    """Adds the later counts, but no new key once there are so many."""
    for key, count in later.items():
        if key in counts or len(counts) < limit:
            counts[key] += count


@dataclass
class Tally:
    """Tallies of successive segments can be merged, with the same result wherever they were cut."""

    languages: Counter[Language | None] = field(default_factory=Counter)
    flags: Counter[str] = field(default_factory=Counter)
    renderings: Counter[Rendering] = field(default_factory=Counter)
    numerals: Counter[Naming] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)  # the segments that have each, if there are rivals
    explicitation: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # by kind, change and word
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    examples: dict[Outcome, list[Example]] = field(default_factory=dict)  # the best first

    def add_translation(self, record: SegmentRecord, translation: TranslationRecord) -> None:
        self.languages[translation["language"]] += 1
        for flag in translation["flags"]:
            self.flags[flag] += 1
        for check in translation.get("terms", ()):
            self.renderings[check["term"], check["found"] or None, check["right"]] += 1
        for numeral in translation.get("numerals", ()):
            self.numerals[numeral["numeral"], numeral["source"], numeral["translation"]] += 1
        for shift in translation.get("explicitation", ()):
            text = translation["text"] if shift["change"] == "added" else record["source"]["text"]
            self.explicitation[shift["kind"], shift["change"], text[shift["start"] : shift["end"]].lower()] += 1
        if len(record["translations"]) > 1:
            words = (word for sentence in translation["sentences"] for word in sentence["words"])
            self.words.update(dict.fromkeys(filter(str.isalpha, map(str.lower, words))).keys())
        for outcome in translation["became"]:
            self.outcomes[outcome["from"], outcome["to"]] += 1
            self._offer_example(record, translation, outcome)

    def _offer_example(self, record: SegmentRecord, translation: TranslationRecord, outcome: OutcomeRecord) -> None:
        """A good example is of a handy length and well linked. A segment gives one for each outcome at most."""
        source_text = record["source"]["text"]
        unlinked_share = 1 - (translation["change"]["coverage"] or 0)
        penalty = abs(len(source_text) - IDEAL_SOURCE_LENGTH) + round(UNLINKED_PENALTY * unlinked_share)
        key = outcome["from"], outcome["to"]
        best = self.examples.get(key, [])
        if len(best) >= MAX_EXAMPLES and penalty >= best[-1].penalty:
            return
        if any(example.segment == record["segment"] for example in best):
            return
        source_words = source_text[slice(*outcome["source"])]
        target_words = translation["text"][slice(*outcome["translation"])] if outcome["translation"] else None
        self._keep_best(key, [Example(penalty, record["segment"], source_words, target_words)])

    def _keep_best(self, key: Outcome, candidates: Iterable[Example]) -> None:
        distinct = dict.fromkeys([*self.examples.get(key, ()), *candidates])
        self.examples[key] = sorted(distinct, key=lambda example: (example.penalty, example.segment))[:MAX_EXAMPLES]

    def merge(self, later: "Tally") -> None:
        self.languages.update(later.languages)
        self.flags.update(later.flags)
        self.renderings.update(later.renderings)
        _add_within(self.numerals, later.numerals, MAX_NUMERALS)
        _add_within(self.words, later.words, MAX_WORDS)
        _add_within(self.explicitation, later.explicitation, MAX_WORDS)
        self.outcomes.update(later.outcomes)
        for key, examples in later.examples.items():
            self._keep_best(key, examples)

    def main_language(self) -> Language | None:
        if self.languages["en"] > self.languages["zh"]:
            return "en"
        return "zh" if self.languages["zh"] else None

    def flag_counts(self) -> dict[str, int]:
        return {flag: self.flags[flag] for flag in FLAGS if self.flags[flag]}

    def outcome_counts(self) -> list[OutcomeCount]:
        """Returns them by kind of construction, and for each kind from the commonest down."""
        outcome_counts: list[OutcomeCount] = []
        for (kind, outcome), count in self.outcomes.items():
            examples = [
                OutcomeExample(segment=example.segment, source=example.source, translation=example.translation)
                for example in self.examples[kind, outcome]
            ]
            outcome_counts.append({"from": kind, "to": outcome, "count": count, "examples": examples})
        return sorted(outcome_counts, key=lambda row: (row["from"], -row["count"], row["to"]))

    def explicitation_counts(self) -> list[ExplicitationCount]:
        """Returns the commonest words of each kind and change."""
        rows = sorted(self.explicitation.items(), key=lambda row: (*row[0][:2], -row[1], row[0]))
        return [
            ExplicitationCount(kind=kind, change=change, word=word, count=count)
            for _, of_kind in groupby(rows, lambda row: row[0][:2])
            for (kind, change, word), count in islice(of_kind, MAX_LISTED_WORDS)
        ]

    def numeral_counts(self) -> list[NumeralCount]:
        """Returns them in the order of their numbers."""
        rows = sorted(
            self.numerals.items(), key=lambda row: (int("".join(filter(str.isdecimal, row[0][0]))), row[0][0])
        )
        return [
            NumeralCount(numeral=numeral, source=source, translation=translation, count=count)
            for (numeral, source, translation), count in rows
        ]

    def term_renderings(self) -> list[TermRenderings]:
        """Returns the glossary's terms that the source has. Those that are rendered in the most ways come first."""
        renderings: dict[str, list[RenderingCount]] = {}
        for (term, text, right), count in self.renderings.most_common():
            renderings.setdefault(term, []).append(RenderingCount(text=text, count=count, right=right))
        terms = sorted(renderings, key=lambda term: (-len(renderings[term]), term))
        return [TermRenderings(term=term, renderings=renderings[term]) for term in terms]
