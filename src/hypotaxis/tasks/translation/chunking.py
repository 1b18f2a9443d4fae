"""Cuts a line into the units that are translated one at a time."""

from collections.abc import Iterable
from itertools import pairwise

import regex

from hypotaxis.core.language import weighted_length
from hypotaxis.core.protected_text import blank_protected, find_protected
from hypotaxis.parsing.sentence_boundaries import sentence_spans

# All are in letters, as `weighted_length` counts them.
MAX_UNCUT_LENGTH = 400  # a longer sentence is cut at its semicolons
MAX_UNIT_LENGTH = 700  # a longer part is cut wherever it can be
MIN_CLAUSE_LENGTH = 15  # less, such as 其中, means nothing alone

AFTER_SEMICOLON = regex.compile(
    r"""
    (?<= [;；] )
    (?! [^(（]{0,20} [)）] )  # but not within brackets, as in (12; 14)
    """,
    regex.VERBOSE,
)
_BOUNDARIES_STRONGEST_FIRST = (
    regex.compile(r"[;；：]|: "),
    regex.compile(r"，|, "),
    regex.compile(r"[、\s]"),
    regex.compile(r"\X"),
)
_CLAUSE_END = regex.compile(
    r"""
    (?: [，；：] | [,;:] (?= [ \p{Han}] ) )
    (?! [^(（]{0,40} [)）] )  # but not within brackets
    """,
    regex.VERBOSE,
)
_PROTECTED_FILLER = "\ufffc"  # the object replacement character


def _cut_near_middle(text: str, cuts: Iterable[int]) -> tuple[str, str]:
    most_central = min(cuts, key=lambda cut: abs(2 * cut - len(text)))
    return text[:most_central], text[most_central:]


def halve(text: str) -> tuple[str, str]:
    """Cuts a text in two, at the strongest boundary in its middle half, and if it can outside protected text."""
    prose = blank_protected(text, _PROTECTED_FILLER)
    for boundary in _BOUNDARIES_STRONGEST_FIRST:
        matches = boundary.finditer(prose, len(text) // 4, 3 * len(text) // 4 + 1)
        cuts = [match.end() for match in matches if match.end() < len(text) and match[0] != _PROTECTED_FILLER]
        if cuts:
            return _cut_near_middle(text, cuts)
    edges = [edge for start, end, *_ in find_protected(text) for edge in (start, end) if 0 < edge < len(text)]
    return _cut_near_middle(text, edges or [len(text) // 2])


def halve_at_clause(text: str) -> tuple[str, str] | None:
    """Cuts a text after the most central mark that ends a clause, or returns None if it has none."""
    marks = _CLAUSE_END.finditer(blank_protected(text, _PROTECTED_FILLER))
    cuts = [mark.end() for mark in marks if weighted_length(text[: mark.start()]) >= MIN_CLAUSE_LENGTH]
    cuts = [cut for cut in cuts if weighted_length(text[cut:]) >= MIN_CLAUSE_LENGTH]
    return _cut_near_middle(text, cuts) if cuts else None


def _cut_sentence(sentence: str) -> list[str]:
    """Returns parts that are short enough, and that make up the sentence when they are put end to end."""
    cuts = []
    if weighted_length(sentence) > MAX_UNCUT_LENGTH:
        cuts = [match.end() for match in AFTER_SEMICOLON.finditer(blank_protected(sentence))]
    clauses = [sentence[start:end] for start, end in pairwise([0, *cuts, len(sentence)])]
    stack = clauses[::-1]
    parts = []
    while stack:
        part = stack.pop()
        if weighted_length(part) > MAX_UNIT_LENGTH and blank_protected(part).strip():
            stack.extend(reversed(halve(part)))
        else:
            parts.append(part)
    return parts


def stripped_span(text: str, offset: int = 0) -> tuple[int, int]:
    """Returns the span of a text that begins at `offset`, without the spaces around it."""
    return offset + len(text) - len(text.lstrip()), offset + len(text.rstrip())


def units_of(line: str) -> list[tuple[int, int]]:
    """Returns the spans of a line's sentences, and of the parts of those that are too long to be read whole."""
    spans = []
    for start, end in sentence_spans(line):
        offset = start
        for part in _cut_sentence(line[start:end]):
            if part.strip():
                spans.append(stripped_span(part, offset))
            offset += len(part)
    return spans


def unit_texts(line: str) -> list[str]:
    return [line[start:end] for start, end in units_of(line)]
