"""Finds the terms and numbers that a draft lacks, from the texts alone, and chooses among candidates by them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import regex

from hypotaxis.core.language import OTHER_LANGUAGE, Language
from hypotaxis.core.normalization import normalize
from hypotaxis.core.protected_text import count_protected
from hypotaxis.metrics.faults.number_matching import differing_numbers
from hypotaxis.metrics.faults.polarity import Polarity
from hypotaxis.metrics.faults.term_checks import TermUse, Verdict, term_uses
from hypotaxis.parsing.glossary import Glossary, TermMatch
from hypotaxis.tasks.translation.stand_ins import CODE

_SIGN = r"[A-Z]{0,2}\d{1,4}[A-Za-z]?['’′]?"  # 3, 12a, S101, 4'
REFERENCE_NUMERAL = regex.compile(
    rf"""
    [(（] [ ]?
    ( {_SIGN} (?: [ ]? [,，、;；–~～-] [ ]? {_SIGN} )* )  # one sign, or a list or a range of them
    [ ]? [)）]
    """,
    regex.VERBOSE,
)
LABEL = regex.compile(
    r"""
      [\[［【〔] \d{1,5} [\]］】〕]     # of a paragraph: [0012]
    | [(（]? \d{1,3} [)）]            # of a step: (1) or 1)
    | \d{1,3} [.．、] (?! [ ]? \d )   # of a claim: 1. but not 1.5
    """,
    regex.VERBOSE,
)
_LABEL_REACH = 8  # the characters at the start of a source in which its label is looked for


def count_digit_runs(text: str) -> Counter[str]:
    """Counts each run of digits, without its leading zeros and whatever stands around it."""
    return Counter(run.lstrip("0") for run in regex.findall(r"\d+", normalize(text)))


def dropped_digit_runs(source: str, draft: str) -> Counter[str]:
    return count_digit_runs(source) - count_digit_runs(draft)


class Faults(NamedTuple):
    """These sort with the best draft first, so the gravest kind leads."""

    reversed_terms: int
    protected: int  # placeholders, addresses and codes that are lost
    numbers: int
    terms: int


def _count_literals(text: str) -> Counter[str]:
    return count_protected(text) + Counter(CODE.findall(text))


@dataclass(frozen=True)
class Requirements:
    """What a source asks of its draft."""

    source: str
    to: Language
    glossary: Glossary | None = field(compare=False)

    @cached_property
    def polarity(self) -> Polarity:
        return Polarity(self.source)

    @cached_property
    def occurrences(self) -> list[TermMatch]:
        return self.glossary.find(self.source, OTHER_LANGUAGE[self.to], self.source) if self.glossary else []

    @cached_property
    def plain_occurrences(self) -> list[TermMatch]:
        """Those without a negation or a degree. For the others, a draft that lacks the term may be the better one."""
        return [match for match in self.occurrences if not self.polarity.is_qualified(match.start, match.end)]

    def rendering(self, term: str) -> str:
        """Returns the preferred translation of a term."""
        assert self.glossary
        return self.glossary.renderings[OTHER_LANGUAGE[self.to]][term][0]

    def missing_terms(self, draft: str) -> list[str]:
        """Returns the terms that are not as given, each as often as that is so."""
        return [match.term for use in self._uses(draft).values() for match in use.unrendered]

    def wrong_numbers(self, draft: str) -> int:
        labels = LABEL.findall(self.source[:_LABEL_REACH])[:1]
        numerals = REFERENCE_NUMERAL.findall(normalize(self.source))
        dropped_signs = count_digit_runs(" ".join(labels + numerals)) & dropped_digit_runs(self.source, draft)
        lost, added = differing_numbers(self.source, draft)
        return dropped_signs.total() + len(lost) + len(added)

    def faults(self, draft: str) -> Faults:
        uses = self._uses(draft)
        plain_counts = Counter(match.term for match in self.plain_occurrences)
        return Faults(
            reversed_terms=sum(use.verdict is Verdict.REVERSED for use in uses.values()),
            protected=(_count_literals(self.source) - _count_literals(draft)).total(),
            numbers=self.wrong_numbers(draft),
            terms=sum(max(plain_counts[term] - len(use.allowed), 0) for term, use in uses.items()),
        )

    def least_faulty(self, candidates: Sequence[str]) -> str:
        """Returns the first candidate, unless another has fewer faults and loses no negation or number."""
        best, *others = candidates
        if not others:
            return best
        fewest = self.faults(best)
        for candidate in others:
            if not any(fewest):
                break
            if fewest.reversed_terms or (
                self._keeps_negations(candidate, best) and self._keeps_digits(candidate, best)
            ):
                faults = self.faults(candidate)
                if faults < fewest:
                    best = candidate
                    fewest = faults
        return best

    def _keeps_negations(self, candidate: str, rival: str) -> bool:
        polarity = Polarity(candidate)
        rival_polarity = Polarity(rival)
        fewest = max(self.polarity.least, min(self.polarity.most, rival_polarity.most))
        return polarity.most >= fewest and polarity.least <= max(self.polarity.most, rival_polarity.least)

    def _keeps_digits(self, candidate: str, rival: str) -> bool:
        """Holds unless the candidate lacks a figure of the source that its rival has."""
        shared = count_digit_runs(self.source).keys() & count_digit_runs(rival).keys()
        return shared <= count_digit_runs(candidate).keys()

    def _uses(self, draft: str) -> dict[str, TermUse]:
        if not self.glossary:
            return {}
        return term_uses(self.glossary, OTHER_LANGUAGE[self.to], self.polarity, self.occurrences, draft)
