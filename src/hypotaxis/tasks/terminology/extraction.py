"""From one language's text to its list of terms."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language, detect_language
from hypotaxis.core.normalization import fingerprint
from hypotaxis.parsing.glossary import TermMatcher
from hypotaxis.tasks.terminology.candidates import Candidates, Units
from hypotaxis.tasks.terminology.evidence import Profile, evidence
from hypotaxis.tasks.terminology.ranking import WEIGHTS, Weights, chances, cut_off, kinds_of
from hypotaxis.tasks.terminology.rare import rare_terms
from hypotaxis.tasks.terminology.tokens import Tokens

PLAUSIBLE = 0.7  # of the cut-off, from which the CRF may add a rare candidate
LONGEST_EXAMPLE = 300  # characters


@dataclass(frozen=True)
class Term:
    """`term` is its commonest spelling, in the singular if the text has that. `score` is its chance of being a term."""

    term: str
    translation: str | None  # from parallel text
    score: float
    frequency: int
    kind: str  # term or name
    language: Language
    variants: list[str]
    example: str
    stage: str  # statistics, crf or list
    agreement: float | None = None  # the share of its occurrences that have that translation


@dataclass(frozen=True)
class Ranker:
    """The weights for each language, and terms that are taken wherever they occur."""

    weights: dict[str, Weights] = field(default_factory=dict)
    known: Collection[str] = ()


class Extraction:
    def __init__(self, tokens: Tokens, ranker: Ranker) -> None:
        self.found = Candidates.of(Units.of(tokens))
        self.profile, self.ranker = Profile.of(self.found.units), ranker
        self.evidence = evidence(self.found, self.profile)

    def among(self, terms: Collection[str]) -> Array:
        """Which candidates are spelt as one of these."""
        keys, chosen = set(map(fingerprint, terms)), np.zeros(len(self.found), bool)
        if keys:
            spellings = self.found.spellings(np.arange(len(self.found.owners)))
            wanted = {own for own in set(spellings) if fingerprint(own) in keys}
            chosen[self.found.owners[np.fromiter(map(wanted.__contains__, spellings), bool)]] = True
        return chosen

    @cached_property
    def known(self) -> Array:
        return self.among(self.ranker.known)

    @cached_property
    def scores(self) -> Array:
        return np.maximum(
            chances(self.evidence, self.ranker.weights.get(self.found.units.tokens.language, WEIGHTS)), self.known
        )

    @cached_property
    def stages(self) -> Array:
        """What put each candidate on the list, or an empty string."""
        least = cut_off(self.scores)
        listed = self.scores >= least
        rare = rare_terms(self.found, self.profile, listed, self.scores >= PLAUSIBLE * least)
        return np.select([self.known, listed, rare], ["list", "statistics", "crf"], "")

    def spellings(self, chosen: Array) -> dict[int, list[str]]:
        """For each chosen candidate, the commonest first."""
        occurrences, counts = np.flatnonzero(chosen[self.found.owners]), defaultdict[int, list[str]](list)
        pairs = Counter(zip(self.found.owners[occurrences].tolist(), self.found.spellings(occurrences), strict=True))
        for (owner, spelling), _ in pairs.most_common():
            counts[owner].append(spelling)
        return counts

    def terms(self) -> dict[int, Term]:
        """By candidate, the best first."""
        found, tokens, kinds = self.found, self.found.units.tokens, kinds_of(self.evidence)
        spellings = self.spellings(self.stages != "")
        order = np.array(sorted(spellings, key=self.scores.__getitem__, reverse=True), int)
        firsts = found.units.firsts[found.starts[found.samples[order]]]
        columns = (
            order,
            self.scores[order].round(3),
            found.counts[order],
            kinds[order],
            self.stages[order],
            tokens.sentence[firsts],
            tokens.starts[firsts],
        )
        return {
            at: Term(
                headword(spellings[at]),
                None,
                score,
                count,
                "name" if kind == "name" else "term",
                tokens.language,
                spellings[at],
                _example(tokens.texts[sentence], start),
                stage,
            )
            for at, score, count, kind, stage, sentence, start in zip(*(own.tolist() for own in columns), strict=True)
        }

    def every_term(self) -> list[Term]:
        """With the known terms that the rules make no candidates, such as one with a stop word."""
        terms, tokens = list(self.terms().values()), self.found.units.tokens
        listed = {fingerprint(own) for term in terms for own in term.variants}
        known = [own for own in self.ranker.known if detect_language(own) == tokens.language]
        matcher = TermMatcher(own for own in known if fingerprint(own) not in listed)
        places = defaultdict[str, list[tuple[str, int, int]]](list)
        for text in tokens.texts if matcher.trie else ():
            for start, end, term in matcher.find(text):
                places[term].append((text, start, end))
        more = []
        for own in places.values():
            spelt = [spelling for spelling, _ in Counter(text[start:end] for text, start, end in own).most_common()]
            if listed.isdisjoint(map(fingerprint, spelt)):
                example = _example(*own[0][:2])
                more.append(Term(headword(spelt), None, 1.0, len(own), "term", tokens.language, spelt, example, "list"))
        return more + terms


def headword(spellings: list[str]) -> str:
    """A capital may be the sentence's, so a spelling without one goes first."""
    return min(
        spellings, key=lambda own: (own.endswith("s"), own[0].isupper() and own[0].lower() + own[1:] in spellings)
    )


def _example(sentence: str, start: int) -> str:
    if len(sentence) <= LONGEST_EXAMPLE:
        return sentence
    low = max(min(start - LONGEST_EXAMPLE // 3, len(sentence) - LONGEST_EXAMPLE), 0)
    return "…" * (low > 0) + sentence[low : low + LONGEST_EXAMPLE] + "…" * (low + LONGEST_EXAMPLE < len(sentence))
