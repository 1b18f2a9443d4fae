"""Converts a treebank to other conventions, and keeps the sentences whose conversion can be trusted."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from hypotaxis.core.arrays import chunks
from hypotaxis.core.language import Language
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.tree import extents
from hypotaxis.parsing.parser import Parser

LEAST_AGREEMENT = 0.7


def _phrases(sentence: Sentence) -> set[tuple[int, int]]:
    """The characters under each word that has dependents. Conventions differ far less on these than on heads."""
    first, end = extents(sentence.heads)
    return {
        (sentence.starts[low], sentence.ends[high - 1]) for low, high in zip(first, end, strict=True) if high - low > 1
    }


def agreement(given: Sentence, parsed: Sentence) -> float:
    """The share of the parse's phrases that cross none of the given tree's."""
    ours, theirs = _phrases(parsed), _phrases(given)
    sound = [not any(a < c < b < d or c < a < d < b for c, d in theirs) for a, b in ours]
    return sum(sound) / (len(sound) + 1)


def converted(other: Sequence[Sentence], parser: Parser, most: Mapping[Language, int]) -> list[Sentence]:
    """The parser's trees, with its own words, for the sentences where they agree best with the given trees.

    They stop at `most` words of each language, so that they do not drown the first treebank.
    """
    given = [own for own in other if most[own.language]]
    parsed = (own for chunk in chunks(given, len, 10_000) for own in parser.sentences([one.text for one in chunk]))
    scored = sorted(
        ((agreement(old, new), new) for old, new in zip(given, parsed, strict=True)), key=lambda own: -own[0]
    )
    kept = []
    for language, limit in most.items():
        own = [new for score, new in scored if score >= LEAST_AGREEMENT and new.language == language]
        kept += [new for new, size in zip(own, accumulate(map(len, own)), strict=True) if size <= limit]
    return kept
