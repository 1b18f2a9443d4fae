"""The stretches of a line that are translated one at a time."""

import regex

from hypotaxis.core.language import weighted_length
from hypotaxis.parsing.sentence_boundaries import sentence_spans

LONG, LONGEST = (
    400,
    700,
)  # letters: past the first a sentence is cut at its semicolons, past the second wherever it can be
SEMICOLON = regex.compile(r"(?<=[;；])(?![^(（]{0,20}[)）])")
_CUTS = regex.compile(r"[;；：]|: "), regex.compile(r"，|, "), regex.compile(r"[、\s]"), regex.compile(r"\X")


def halves(text: str) -> tuple[str, str]:
    """Cut at the strongest mark near the middle."""
    for cut in _CUTS:
        if places := [
            found.end()
            for found in cut.finditer(text, len(text) // 4, 3 * len(text) // 4 + 1)
            if found.end() < len(text)
        ]:
            at = min(places, key=lambda own: abs(2 * own - len(text)))
            return text[:at], text[at:]
    return text[: len(text) // 2], text[len(text) // 2 :]


def units_of(line: str) -> list[tuple[int, int]]:
    """Its sentences, and the parts of those that are too long for a model to read whole."""
    found = []
    for start, end in sentence_spans(line):
        sentence = line[start:end]
        waiting = SEMICOLON.split(sentence)[::-1] if weighted_length(sentence) > LONG else [sentence]
        while waiting:
            if weighted_length(part := waiting.pop()) > LONGEST:
                waiting.extend(halves(part)[::-1])
                continue
            if part.strip():
                found.append((start + len(part) - len(part.lstrip()), start + len(part.rstrip())))
            start += len(part)
    return found
