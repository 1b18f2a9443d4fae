"""Finds the grammar points of parsed sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import regex

from hypotaxis.core.query.pattern import Pattern
from hypotaxis.core.query.tokens import Tokens
from hypotaxis.core.sentence import Sentence
from hypotaxis.tasks.grading.grammar.inventory import Point, points_of
from hypotaxis.tasks.grading.remembering import once_per_sentence


class PointMatch(NamedTuple):
    """A use of a grammar point, at `text[start:end]` of its sentence. The other fields are those of its `Point`."""

    name: str
    level: int
    start: int
    end: int
    id: str = ""
    chinese_name: str = ""


class _Span(NamedTuple):
    """Words of a sentence, counted from 0, without the end."""

    start: int
    end: int

    @property
    def size(self) -> int:
        return self.end - self.start

    def overlaps(self, other: "_Span") -> bool:
        return self.start < other.end and other.start < self.end


class _Candidate(NamedTuple):
    point: Point
    span: _Span

    def explains(self, other: "_Candidate") -> bool:
        """Besides the points that it names, a frame explains its first and last word, unless that is a higher point."""
        if other.point.id in self.point.explains:
            return self.span.overlaps(other.span)
        is_at_edge = other.span.start == self.span.start or other.span.end == self.span.end
        return is_at_edge and other.span.size == 1 < self.span.size and other.point.level <= self.point.level


_compiled = cache(Pattern.parse)


def _pattern_spans(pattern: str, tokens: Tokens) -> dict[int, list[_Span]]:
    """Returns the matches by the index of their sentence."""
    spans = defaultdict(list)
    for index, start, end in zip(*(column.tolist() for column in _compiled(pattern).find(tokens)), strict=True):
        spans[index].append(_Span(start, end))
    return spans


def _expression_spans(expression: str, sentences: Sequence[Sentence]) -> dict[int, list[_Span]]:
    """Returns the matches that are whole words, by the index of their sentence."""
    spans = defaultdict(list)
    finditer = regex.compile(expression).finditer
    for index, sentence in enumerate(sentences):
        for match in finditer(sentence.text):
            if match.start() in sentence.starts and match.end() in sentence.ends:
                start, end = sentence.starts.searchsorted(match.span()).tolist()
                spans[index].append(_Span(start, end))
    return spans


def _spans_of(point: Point, sentences: Sequence[Sentence], tokens: Tokens) -> Iterator[tuple[int, _Span]]:
    matches = _pattern_spans(point.pattern, tokens) if point.pattern else _expression_spans(point.expression, sentences)
    exceptions = _pattern_spans(point.unless, tokens) if matches and point.unless else {}
    for index, spans in matches.items():
        for span in spans:
            if not any(map(span.overlaps, exceptions.get(index, ()))):
                yield index, span


def _resolve(candidates: Sequence[_Candidate], sentence: Sentence) -> list[PointMatch]:
    """Returns the candidates that no other explains, in the order of the text."""
    matches = []
    for candidate in sorted(candidates, key=lambda candidate: candidate.span):
        if not any(other.explains(candidate) for other in candidates):
            point, span = candidate
            start = int(sentence.starts[span.start])
            end = int(sentence.ends[span.end - 1])
            matches.append(PointMatch(point.name, point.level, start, end, point.id, point.chinese_name))
    return matches


@once_per_sentence
def find_points(sentences: Sequence[Sentence]) -> list[list[PointMatch]]:
    """Returns the grammar points of each sentence, in the order of its text. Languages may be mixed.

    Each call runs every pattern once, so give it many sentences at a time.
    """
    candidates: list[list[_Candidate]] = [[] for _ in sentences]
    for language in {sentence.language for sentence in sentences}:
        positions = [position for position, sentence in enumerate(sentences) if sentence.language == language]
        batch = [sentences[position] for position in positions]
        tokens = Tokens.of(batch)
        for point in points_of(language):
            for index, span in _spans_of(point, batch, tokens):
                candidates[positions[index]].append(_Candidate(point, span))
    return list(map(_resolve, candidates, sentences))
