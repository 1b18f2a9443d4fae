"""From one language's text to its list of terms."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language, detect_language
from hypotaxis.core.normalization import fingerprint
from hypotaxis.parsing.glossary import TermMatcher
from hypotaxis.tasks.terminology.candidates import Candidates
from hypotaxis.tasks.terminology.evidence import gather_evidence
from hypotaxis.tasks.terminology.extractor import Extractor
from hypotaxis.tasks.terminology.keyness import Keyness
from hypotaxis.tasks.terminology.ranking import candidate_kinds, cut_off, term_probabilities
from hypotaxis.tasks.terminology.rare import find_rare_terms
from hypotaxis.tasks.terminology.tokens import Tokens
from hypotaxis.tasks.terminology.units import Units

PLAUSIBLE_SHARE = 0.7  # of the cut-off; from this score up, the CRF may add a rare candidate
MAX_EXAMPLE_LENGTH = 300  # characters


@dataclass(frozen=True)
class Term:
    """A term or a name that a text has.

    Attributes:
        term: Its commonest spelling, in the singular if the text has that.
        translation: What it is most often linked to in parallel text, or None.
        score: About its probability of being a term. For a pair, it is lowered where the two sides are often apart.
        frequency: The number of its occurrences.
        kind: `term` or `name`.
        language: `zh` or `en`.
        variants: All its spellings in the text, the commonest first.
        example: A sentence that has it.
        stage: What put it on the list: `statistics`, `crf`, or `list` if the user listed it.
        agreement: The share of its occurrences that have that translation, or None.
    """

    term: str
    translation: str | None
    score: float
    frequency: int
    kind: str
    language: Language
    variants: list[str]
    example: str
    stage: str
    agreement: float | None = None


class Extraction:
    """The candidates of one language's text, with their evidence and, once they are asked for, their scores."""

    def __init__(self, tokens: Tokens, extractor: Extractor) -> None:
        self.tokens = tokens
        self.extractor = extractor
        self.candidates = Candidates.of(Units.of(tokens))
        self.keyness = Keyness.of(self.candidates.units)
        self.evidence = gather_evidence(self.candidates, self.keyness)

    def spelt_as(self, terms: Collection[str]) -> Array:
        """Returns the mask of the candidates that are somewhere spelt as one of these terms."""
        mask = np.zeros(len(self.candidates), bool)
        if not terms:
            return mask
        fingerprints = set(map(fingerprint, terms))
        candidate_ids = self.candidates.candidate_ids
        spellings = self.candidates.spellings(np.arange(len(candidate_ids)))
        matches = {spelling for spelling in set(spellings) if fingerprint(spelling) in fingerprints}
        mask[candidate_ids[np.fromiter(map(matches.__contains__, spellings), bool)]] = True
        return mask

    @cached_property
    def _listed(self) -> Array:
        return self.spelt_as(self.extractor.listed_terms)

    @cached_property
    def _scores(self) -> Array:
        probabilities = term_probabilities(self.evidence, self.extractor.weights_for(self.tokens.language))
        return np.where(self._listed, 1.0, probabilities)

    def _stages(self) -> Array:
        """Returns what makes each candidate a term, or an empty string."""
        threshold = cut_off(self._scores)
        accepted = self._scores >= threshold
        plausible = self._scores >= PLAUSIBLE_SHARE * threshold
        rare = find_rare_terms(self.candidates, self.keyness, accepted, plausible)
        return np.select([self._listed, accepted, rare], ["list", "statistics", "crf"], "")

    def variants(self, mask: Array) -> dict[int, list[str]]:
        """Returns the spellings of each candidate in the mask, the commonest first."""
        occurrences = np.flatnonzero(mask[self.candidates.candidate_ids])
        candidate_ids = self.candidates.candidate_ids[occurrences].tolist()
        counts = Counter(zip(candidate_ids, self.candidates.spellings(occurrences), strict=True))
        variants = defaultdict(list)
        for (candidate, spelling), _ in counts.most_common():
            variants[candidate].append(spelling)
        return variants

    def terms_by_candidate(self) -> dict[int, Term]:
        """Returns the candidates that are terms, the best first."""
        candidates = self.candidates
        stages = self._stages()
        variants = self.variants(stages != "")
        ranking = np.array(sorted(variants, key=self._scores.__getitem__, reverse=True), int)
        first_tokens = candidates.units.first_tokens[candidates.starts[candidates.first_occurrences[ranking]]]

        # Lists are far quicker than arrays to read one value at a time.
        scores = self._scores[ranking].round(3).tolist()
        counts = candidates.counts[ranking].tolist()
        kinds = np.where(candidate_kinds(self.evidence)[ranking] == "name", "name", "term").tolist()
        ranked_stages = stages[ranking].tolist()
        sentence_ids = self.tokens.sentence_ids[first_tokens].tolist()
        offsets = self.tokens.starts[first_tokens].tolist()
        return {
            candidate: Term(
                term=headword(variants[candidate]),
                translation=None,
                score=scores[rank],
                frequency=counts[rank],
                kind=kinds[rank],
                language=self.tokens.language,
                variants=variants[candidate],
                example=_excerpt(self.tokens.sentence_texts[sentence_ids[rank]], offsets[rank]),
                stage=ranked_stages[rank],
            )
            for rank, candidate in enumerate(ranking.tolist())
        }

    def terms(self) -> list[Term]:
        """Returns all terms, beginning with the listed ones that are no candidates, such as one with a stop word."""
        terms = list(self.terms_by_candidate().values())
        covered = {fingerprint(variant) for term in terms for variant in term.variants}
        missing = [
            term
            for term in self.extractor.listed_terms
            if detect_language(term) == self.tokens.language and fingerprint(term) not in covered
        ]
        additions = [
            term for term in _search(missing, self.tokens) if covered.isdisjoint(map(fingerprint, term.variants))
        ]
        return additions + terms


def _search(listed_terms: list[str], tokens: Tokens) -> list[Term]:
    """Finds listed terms in the sentences' text, as those of a glossary are found."""
    if not listed_terms:
        return []
    matcher = TermMatcher(listed_terms)
    spelling_counts = defaultdict[str, Counter[str]](Counter)
    examples = {}
    for sentence in tokens.sentence_texts:
        for start, end, term in matcher.find(sentence):
            spelling_counts[term][sentence[start:end]] += 1
            if term not in examples:
                examples[term] = _excerpt(sentence, start)
    terms = []
    for term, counts in spelling_counts.items():
        variants = [spelling for spelling, _ in counts.most_common()]
        terms.append(
            Term(
                term=headword(variants),
                translation=None,
                score=1.0,
                frequency=counts.total(),
                kind="term",
                language=tokens.language,
                variants=variants,
                example=examples[term],
                stage="list",
            )
        )
    return terms


def headword(variants: list[str]) -> str:
    """Returns the first variant, but prefers a singular, and a small initial to a capital that may be a sentence's."""

    def drawbacks(variant: str) -> tuple[bool, bool]:
        also_in_lower_case = variant[0].isupper() and variant[0].lower() + variant[1:] in variants
        return variant.endswith("s"), also_in_lower_case

    return min(variants, key=drawbacks)


def _excerpt(sentence: str, offset: int) -> str:
    """Cuts a long sentence down to the part around an offset."""
    if len(sentence) <= MAX_EXAMPLE_LENGTH:
        return sentence
    start = max(min(offset - MAX_EXAMPLE_LENGTH // 3, len(sentence) - MAX_EXAMPLE_LENGTH), 0)
    end = start + MAX_EXAMPLE_LENGTH
    excerpt = sentence[start:end]
    if start > 0:
        excerpt = "…" + excerpt
    if end < len(sentence):
        excerpt += "…"
    return excerpt
