"""What a check looks at, and what it finds."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from hypotaxis.alignment.aligner import Alignment
from hypotaxis.alignment.evidence import COPY_PLANE, WORD_PLANES
from hypotaxis.core.arrays import Array
from hypotaxis.core.normalization import normalize
from hypotaxis.core.records import MeasureValues, TermCheck
from hypotaxis.core.segment import Side
from hypotaxis.metrics.quality.estimator import Estimate

T = TypeVar("T")
Span = tuple[int, int]
MIN_LITERAL_SCORE = 0.7
QUOTED_CHARACTERS = 60  # of a stretch of text, in a message


class Finding(NamedTuple):
    """One fault. It has no span on a side where it has no place, or concerns all of it."""

    message: str
    source: Span | None = None
    translation: Span | None = None

    def turned(self) -> "Finding":
        return Finding(self.message, self.translation, self.source)


def quote(text: str, span: Span) -> str:
    """Returns a stretch of text for a message, without the middle of a long one."""
    stretch = " ".join(text[slice(*span)].split())
    if len(stretch) > QUOTED_CHARACTERS:
        stretch = f"{stretch[: QUOTED_CHARACTERS // 2]}…{stretch[-QUOTED_CHARACTERS // 2 :]}"
    return f"“{stretch}”"


def overlap(first: Sequence[int] | None, second: Sequence[int] | None) -> bool:
    return bool(first and second and first[0] < second[1] and second[0] < first[1])


def are_literal(matches: Array) -> Array:
    """Tells, from tokens' matches, whether the other side has a copy of each, or the lexicon's translation."""
    return (matches[..., WORD_PLANES].max(-1) >= MIN_LITERAL_SCORE) | (matches[..., COPY_PLANE] > 0)


class Surroundings(NamedTuple):
    """What the file tells of a pair besides its text."""

    source_tags: Sequence[str] = ()  # the inline tags that its reader took out
    target_tags: Sequence[str] = ()
    findings: Sequence[tuple[str, Finding]] = ()  # that took earlier segments to find, each with its flag


class CheckedSide:
    """A side's tokens through all its sentences. Each column is made when a check first asks for it."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.text = side.text
        self.language = side.language
        self.normalized = normalize(side.text)
        self._results: dict[object, Any] = {}

    def once(self, compute: Callable[["CheckedSide"], T]) -> T:
        """Returns what a function finds in this side alone, which holds for all of a source's translations."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        result: T = self._results[compute]
        return result

    @cached_property
    def starts(self) -> list[int]:
        return [sentence.offset + start for sentence in self.side.sentences for start in sentence.starts.tolist()]

    @cached_property
    def ends(self) -> list[int]:
        return [sentence.offset + end for sentence in self.side.sentences for end in sentence.ends.tolist()]

    @cached_property
    def forms(self) -> list[str]:
        """The tokens, normalised and in lower case."""
        return [self.normalized[start:end].lower() for start, end in zip(self.starts, self.ends, strict=True)]

    @cached_property
    def upos(self) -> list[str]:
        return [tag for sentence in self.side.sentences for tag in sentence.upos.tolist()]

    @cached_property
    def relations(self) -> list[str]:
        """Without their subtypes."""
        return [name.partition(":")[0] for sentence in self.side.sentences for name in sentence.relations.tolist()]

    @cached_property
    def heads(self) -> list[int]:
        """Counted through all sentences. A root has -1."""
        heads: list[int] = []
        for sentence in self.side.sentences:
            origin = len(heads)
            heads += [origin + head if head >= 0 else -1 for head in sentence.heads.tolist()]
        return heads

    def tokens_in(self, span: Span) -> range:
        return range(bisect_right(self.ends, span[0]), bisect_left(self.starts, span[1]))

    def span_of(self, first: int, last: int) -> Span:
        return self.starts[first], self.ends[last]


@dataclass(frozen=True)
class Pair:
    """One source and one translation of it, parsed, linked and measured."""

    source: CheckedSide
    translation: CheckedSide
    alignment: Alignment
    source_counts: Mapping[str, int]
    counts: Mapping[str, int]  # of the translation, and of what it changed. The flags that drop read only `words`.
    quality: MeasureValues  # with BLEU and chrF only where there are references
    terms: Sequence[TermCheck]
    estimate: Estimate | None
    surroundings: Surroundings

    @property
    def links(self) -> Array:
        return self.alignment.links

    def is_literal(self, source_token: int, target_token: int) -> bool:
        """Tells whether the lexicon knows both of two linked words as translations of a word on the other side."""
        matches = self.alignment.source_matches[source_token], self.alignment.target_matches[target_token]
        return all(map(are_literal, matches))

    def partners(self, tokens: Sequence[int], of_source: bool = True) -> list[int]:
        """Returns the tokens of the other side that these are linked to."""
        links = self.links if of_source else self.links[:, ::-1]
        return sorted({other for own, other in links.tolist() if own in tokens})
