"""Translations that people rated, with the errors that they marked (MQM, Freitag et al. 2021)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from hypotaxis.alignment.aligner import Alignment
from hypotaxis.core.arrays import Array, chunks, ragged_ranges
from hypotaxis.core.segment import Side
from hypotaxis.pipeline.loading import Model

MAJOR_PENALTY = 5
_BATCH_TEXTS = 1_000

SideName = Literal["source", "translation"]


class MarkedError(NamedTuple):
    """One rater's mark. `side` is None where its place is unknown."""

    side: SideName | None
    start: int
    end: int
    is_major: bool
    kind: Literal["omission", "addition", "punctuation", "other"]


class RatedPair(NamedTuple):
    """One system's translation of one source."""

    campaign: str  # raters are more severe in some than in others
    document: str
    system: str
    source: str
    translation: str
    penalty: float  # the raters' mean, on MQM's scale: 5 for a major error and 1 for a minor one
    raters: int
    errors: list[MarkedError] | None  # of all raters; None if the campaign published only scores
    is_human: bool = False

    def has_major(self, kind: str) -> bool:
        return any(error.is_major and error.kind == kind for error in self.errors or ())

    def share_of_raters(self, errors: Iterable[MarkedError], starts: Array, ends: Array) -> Array:
        """Returns, for each stretch of text, the share of the raters whose errors among these touch it."""
        marks = np.zeros(len(starts), np.float32)
        for error in errors:
            marks += (starts < error.end) & (ends > error.start)
        return np.minimum(marks / self.raters, 1)


def by_source(pairs: Iterable[RatedPair]) -> list[list[RatedPair]]:
    """Groups the translations of each source within a campaign."""
    groups = defaultdict(list)
    for pair in pairs:
        groups[pair.campaign, pair.document, pair.source].append(pair)
    return list(groups.values())


class LinkedCampaign(NamedTuple):
    """Rated pairs, with each distinct text parsed and each distinct pair linked."""

    pairs: list[RatedPair]
    sides: dict[str, Side]
    alignments: dict[tuple[str, str], Alignment]

    @classmethod
    def of(cls, model: Model, pairs: list[RatedPair]) -> "LinkedCampaign":
        campaign = cls(pairs, {}, {})
        text_pairs = dict.fromkeys((pair.source, pair.translation) for pair in pairs)
        distinct_texts = dict.fromkeys(text for texts in text_pairs for text in texts)
        for texts in chunks(distinct_texts, lambda _: 1, _BATCH_TEXTS):
            campaign.sides.update(zip(texts, model.parser.sides(texts, vectors=True), strict=True))
        for batch in chunks(text_pairs, lambda _: 1, _BATCH_TEXTS):
            sources = [campaign.sides[source] for source, _ in batch]
            translations = [campaign.sides[translation] for _, translation in batch]
            campaign.alignments.update(zip(batch, model.aligner.align(sources, translations), strict=True))
        return campaign

    def columns(self, pairs: Sequence[RatedPair]) -> tuple[list[Side], list[Side], list[Array]]:
        """Returns the sources, the translations and the links of some of the pairs."""
        return (
            [self.sides[pair.source] for pair in pairs],
            [self.sides[pair.translation] for pair in pairs],
            [self.alignments[pair.source, pair.translation].links for pair in pairs],
        )

    def carried_errors(self, pair: RatedPair) -> Iterator[tuple[MarkedError, Array]]:
        """Yields each error with the source's tokens that it stands on, or that its own words are linked to.

        Errors of punctuation, and those that reach no token, are left out.
        """
        source_starts, source_ends = self.sides[pair.source].spans
        starts, ends = self.sides[pair.translation].spans
        source_tokens, translation_tokens = self.alignments[pair.source, pair.translation].links.T
        for error in pair.errors or ():
            if error.side == "source":
                tokens = np.flatnonzero((source_starts < error.end) & (source_ends > error.start))
            elif error.side == "translation" and error.kind not in ("omission", "punctuation"):
                is_marked = (starts < error.end) & (ends > error.start)
                tokens = np.unique(source_tokens[is_marked[translation_tokens]])
            else:
                continue
            if len(tokens):
                yield error, tokens

    def source_penalties(self, pair: RatedPair) -> Array:
        """Returns a rater's mean penalty on each character of the source. An error's is spread over its tokens."""
        starts, ends = self.sides[pair.source].spans
        by_token = np.zeros(len(starts))
        for error, tokens in self.carried_errors(pair):
            by_token[tokens] += (MAJOR_PENALTY if error.is_major else 1) / len(tokens) / pair.raters
        by_character = np.zeros(len(pair.source))
        by_character[ragged_ranges(starts, ends - starts)] = np.repeat(by_token / (ends - starts), ends - starts)
        return by_character
