"""Pairs up paragraphs that take turns in the two languages."""

import math
from collections.abc import Sequence
from itertools import groupby

import regex

from hypotaxis.core.language import OTHER_LANGUAGE, Language, detect_language, main_language, weighted_length
from hypotaxis.io.layout.table import UNLIKE
from hypotaxis.io.reader import Reader, Row
from hypotaxis.parsing.sentence_boundaries import sentence_spans

MOST_MISFIT = 0.7  # the log of a ratio of lengths, on average
_MISSING = regex.compile(r"(?i)n/?a")  # what aligners write for a missing side


def _paired(paragraphs: Sequence[tuple[int, str]], source: Language) -> list[Row]:
    """A run of translations belongs to the run of sources before it: one to each, or else all to the last."""
    rows: list[Row] = []
    waiting = 0
    for is_source, run in groupby(paragraphs, lambda paragraph: detect_language(paragraph[1]) == source):
        numbers, texts = zip(*run, strict=True)
        if is_source:
            rows += [Row(number, [text, ""]) for number, text in zip(numbers, texts, strict=True)]
            waiting = len(texts)
        elif waiting == len(texts):
            for row, text in zip(rows[-waiting:], texts, strict=True):
                row.cells[1] = text
        elif rows:
            rows[-1].cells[1] = "\n".join(texts)
        else:
            rows += [Row(number, ["", text]) for number, text in zip(numbers, texts, strict=True)]
    return rows


def _misfit(rows: Sequence[Row]) -> float:
    sizes = ([weighted_length(str(cell)) for cell in row.cells] for row in rows)
    return sum(min(abs(math.log(ours / theirs)), 1) if ours and theirs else 0.5 for ours, theirs in sizes)


def _by_language(text: str) -> list[str]:
    """Its stretches of sentences in one language, if they are long enough to translate each other."""
    runs = (list(own) for _, own in groupby(sentence_spans(text), lambda span: detect_language(text[slice(*span)])))
    found = [text[own[0][0] : own[-1][1]] for own in runs]
    sizes = [sum(weighted_length(own) for own in found[at::2] if any(map(str.isalpha, own))) for at in (0, 1)]
    return found if 0 < max(sizes) <= UNLIKE * min(sizes) else [text]


def _halved(paragraphs: Sequence[tuple[int, str]]) -> Reader | None:
    """None unless most paragraphs hold a text and then its translation, which is about as long."""
    parts = [(number, _by_language(text)) for number, text in paragraphs]
    both = [own for _, own in parts if len(own) > 1]
    if 2 * len(both) <= len(parts):
        return None
    source = main_language(own[0] for own in both)
    rows = [row for number, own in parts for row in _paired([(number, text) for text in own], source)]
    return (
        Reader([source, OTHER_LANGUAGE[source]], rows, "paragraph") if _misfit(rows) < MOST_MISFIT * len(rows) else None
    )


def read_alternating(paragraphs: Sequence[tuple[int, str]]) -> Reader | None:
    """None unless most paragraphs pair up. The source is the language that, put first, makes lengths match best."""
    kept = [(number, text) for number, text in paragraphs if not _MISSING.fullmatch(text)]
    languages = list(dict.fromkeys(detect_language(text) for _, text in kept))
    if (halved := _halved(kept)) or len(languages) < 2:
        return halved
    rows, source = min(((_paired(kept, own), own) for own in languages), key=lambda option: _misfit(option[0]))
    if 2 * sum(all(row.cells) for row in rows) <= len(rows) or 5 * sum(all(row.cells) for row in rows) < len(kept):
        return None
    return Reader([source, OTHER_LANGUAGE[source]], rows, "paragraph")
