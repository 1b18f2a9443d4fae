"""Cuts a line into the units that are translated one at a time."""

import regex

from hypotaxis.core.language import weighted_length
from hypotaxis.parsing.sentence_boundaries import sentence_spans

# Both are in letters, as `weighted_length` counts them.
MAX_UNCUT_LENGTH = 400  # a longer sentence is cut at its semicolons
MAX_UNIT_LENGTH = 700  # a longer part is cut wherever it can be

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


def halve(text: str) -> tuple[str, str]:
    """Cuts a text in two, at the strongest boundary in its middle half."""
    for boundary in _BOUNDARIES_STRONGEST_FIRST:
        matches = boundary.finditer(text, len(text) // 4, 3 * len(text) // 4 + 1)
        cuts = [match.end() for match in matches if match.end() < len(text)]
        if cuts:
            most_central = min(cuts, key=lambda cut: abs(2 * cut - len(text)))
            return text[:most_central], text[most_central:]
    middle = len(text) // 2
    return text[:middle], text[middle:]


def _cut_sentence(sentence: str) -> list[str]:
    """Returns parts that are short enough, and that make up the sentence when they are put end to end."""
    clauses = AFTER_SEMICOLON.split(sentence) if weighted_length(sentence) > MAX_UNCUT_LENGTH else [sentence]
    stack = clauses[::-1]
    parts = []
    while stack:
        part = stack.pop()
        if weighted_length(part) > MAX_UNIT_LENGTH:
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
