"""Counts what one text's segments have besides their measures: languages, flags, outcomes and renderings of terms."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from hypotaxis.core.language import Language
from hypotaxis.core.records import OutcomeRecord, SegmentRecord, TranslationRecord
from hypotaxis.metrics.faults.flags import FLAGS
from hypotaxis.results.summary import NumeralCount, OutcomeCount, OutcomeExample, RenderingCount, TermRenderings

MAX_EXAMPLES = 3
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


@dataclass
class Tally:
    """Tallies of successive segments can be merged, with the same result wherever they were cut."""

    languages: Counter[Language | None] = field(default_factory=Counter)
    flags: Counter[str] = field(default_factory=Counter)
    renderings: Counter[Rendering] = field(default_factory=Counter)
    numerals: Counter[Naming] = field(default_factory=Counter)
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
        for naming, count in later.numerals.items():
            if naming in self.numerals or len(self.numerals) < MAX_NUMERALS:
                self.numerals[naming] += count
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
