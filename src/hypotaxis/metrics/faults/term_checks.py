"""Checks how a translation renders the terms of a glossary."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import Language
from hypotaxis.core.records import TermCheck
from hypotaxis.core.segment import Side
from hypotaxis.metrics.faults.pair import Finding, Pair, Span
from hypotaxis.metrics.faults.polarity import Polarity
from hypotaxis.parsing.glossary import Glossary, TermMatch, TermMatcher

MAX_GAP = 2  # words without a link to the term, within its rendering
_FUNCTION_TAGS = "DET", "ADP", "PUNCT", "AUX"


def linked_span(source: Side, translation: Side, links: Array, start: int, end: int) -> Span | None:
    """Returns the characters of the translation that the source's from `start` to `end` are linked to.

    That is the longest run of the linked words, without function words. It is None if there is no such word.
    """
    source_starts, source_ends = source.spans
    target_starts, target_ends = translation.spans
    source_words, target_words = links.T
    in_span = (source_starts[source_words] < end) & (source_ends[source_words] > start)
    tags = [tag for sentence in translation.sentences for tag in sentence.upos]
    linked = np.array([word for word in np.unique(target_words[in_span]) if tags[word] not in _FUNCTION_TAGS], int)
    if not len(linked):
        return None
    runs = np.split(linked, np.flatnonzero(np.diff(linked) > MAX_GAP + 1) + 1)
    longest = max(runs, key=len)
    return int(target_starts[longest[0]]), int(target_ends[longest[-1]])


class Rendering(NamedTuple):
    """How one occurrence of a term was translated."""

    occurrence: TermMatch  # in the source
    span: Span | None  # the characters of the translation that it is linked to
    text: str | None
    right: bool


class Verdict(Enum):
    """What became of the occurrences of a term that the source negates, such as 透明 in 不透明."""

    AS_GIVEN = auto()  # not transparent
    ABSORBED = auto()  # opaque: one word says both the negation and the term, so the glossary has no say
    DEPARTS = auto()  # not clear
    REVERSED = auto()  # transparent


@dataclass(frozen=True)
class TermUse:
    """One term's occurrences in a source and its renderings in a translation, as far as the texts alone tell."""

    affirmed: list[TermMatch]  # in the source
    negated: list[TermMatch]
    allowed: list[TermMatch]  # the renderings in the translation that may stand for the affirmed occurrences
    verdict: Verdict  # on the negated occurrences

    @property
    def unrendered(self) -> list[TermMatch]:
        """As many occurrences as lack a rendering. Without links it is unknown which they are."""
        faulty_negated = self.negated if self.verdict in (Verdict.DEPARTS, Verdict.REVERSED) else []
        return [*self.affirmed[len(self.allowed) :], *faulty_negated]


def _term_use(source: Polarity, occurrences: list[TermMatch], target: Polarity, matches: list[TermMatch]) -> TermUse:
    negations = {match: source.negations_of(match.start, match.end) for match in occurrences}
    affirmed = [match for match in occurrences if not negations[match]]
    negated = [match for match in occurrences if negations[match]]
    affirmed_matches = [match for match in matches if not target.negations_of(match.start, match.end)]
    allowed = matches if not matches or source.most else affirmed_matches

    source_negations = max(source.least, len(negated))
    spare_matches = len(matches) - len(affirmed)
    negated_matches = len(matches) - len(affirmed_matches)
    if any(count > 1 for count in negations.values()):  # 并非不透明 is "transparent" as well as "not opaque"
        verdict = Verdict.ABSORBED
    elif negated_matches >= len(negated):
        verdict = Verdict.AS_GIVEN
    elif spare_matches > negated_matches and target.most < source_negations:
        verdict = Verdict.REVERSED
    elif spare_matches >= len(negated):
        verdict = Verdict.AS_GIVEN
    else:
        verdict = Verdict.ABSORBED if target.least < source_negations else Verdict.DEPARTS
    return TermUse(affirmed, negated, allowed, verdict)


def term_uses(
    glossary: Glossary, language: Language, source: Polarity, occurrences: Iterable[TermMatch], translation: str
) -> dict[str, TermUse]:
    """Returns the use of each term that has an occurrence. `language` is the source's."""
    occurrences_by_term = defaultdict(list)
    for occurrence in occurrences:
        occurrences_by_term[occurrence.term].append(occurrence)
    target = Polarity(translation)
    return {
        term: _term_use(source, term_occurrences, target, glossary.rendered(term, language, translation))
        for term, term_occurrences in occurrences_by_term.items()
    }


def _affirmed_rendering(occurrence: TermMatch, use: TermUse, span: Span | None, translation: str) -> Rendering:
    """A translation may say a repeated term once, so an occurrence with no links is right if any other is."""
    allowed = use.allowed
    if span is None:
        return Rendering(occurrence, None, allowed[0].term if allowed else None, right=bool(allowed))
    start, end = span
    overlapping = [match for match in allowed if match.start < end and match.end > start]
    if overlapping:
        return Rendering(occurrence, span, overlapping[0].term, right=True)
    if len(allowed) >= len(use.affirmed):  # there is one for each, so the links erred
        return Rendering(occurrence, span, allowed[0].term, right=True)
    return Rendering(occurrence, span, translation[start:end], right=False)


def _negated_rendering(occurrence: TermMatch, use: TermUse, span: Span | None, target: Polarity) -> Rendering | None:
    """Returns None where a word such as *opaque* says the negation too, since that renders no term of the glossary."""
    if use.verdict is Verdict.AS_GIVEN:
        return Rendering(occurrence, span, use.allowed[0].term, right=True)
    if use.verdict is Verdict.ABSORBED:
        return None
    if use.verdict is Verdict.DEPARTS and span and not target.negations_of(*span):  # the negation is another word's
        return None
    return Rendering(occurrence, span, target.text[slice(*span)] if span else None, right=False)


def renderings(glossary: Glossary, source: Side, translation: Side, links: Array) -> Iterator[Rendering]:
    """Yields the rendering of each occurrence of a term in the source, where the glossary has a say in it."""
    language = source.language
    assert language
    occurrences = glossary.find(source.text, language, source.words)
    uses = term_uses(glossary, language, Polarity(source.text), occurrences, translation.text)
    target = Polarity(translation.text)
    for occurrence in occurrences:
        use = uses[occurrence.term]
        span = linked_span(source, translation, links, occurrence.start, occurrence.end)
        if occurrence not in use.negated:
            yield _affirmed_rendering(occurrence, use, span, translation.text)
        elif rendering := _negated_rendering(occurrence, use, span, target):
            yield rendering


def check_terms(glossary: Glossary, source: Side, translation: Side, links: Array) -> list[TermCheck]:
    """Returns the checks of a segment's terms, as its record holds them."""
    if not source.language or not translation:
        return []
    allowed = glossary.renderings[source.language]
    return [
        {
            "term": occurrence.term,
            "source": [occurrence.start, occurrence.end],
            "wanted": allowed[occurrence.term],
            "found": text,
            "right": right,
        }
        for occurrence, _, text, right in renderings(glossary, source, translation, links)
    ]


def term_finding(message: str, check: TermCheck, translation: str) -> Finding:
    """Places a finding on a term, and on the first stretch of the translation that reads as its rendering."""
    start, end = check["source"]
    matches = TermMatcher([check["found"]], lenient=True).find(translation) if check["found"] else []
    return Finding(message, (start, end), next(((match.start, match.end) for match in matches), None))


def glossary_findings(pair: Pair) -> Iterator[Finding]:
    for check in pair.terms:
        if not check["right"]:
            outcome = f"not “{check['found']}”" if check["found"] else "and is not translated"
            wanted = " or ".join(f"“{rendering}”" for rendering in check["wanted"])
            yield term_finding(f"{check['term']} should be {wanted}, {outcome}", check, pair.translation.text)
