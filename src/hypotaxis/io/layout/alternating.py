"""Pairs up paragraphs that take turns in the two languages."""

import math
from collections.abc import Sequence
from itertools import groupby

import regex

from hypotaxis.core.language import OTHER_LANGUAGE, Language, detect_language, main_language, weighted_length
from hypotaxis.io.layout.columns import MAX_LENGTH_RATIO
from hypotaxis.io.reader import Reader, Row
from hypotaxis.parsing.sentence_boundaries import sentence_spans

NumberedParagraphs = Sequence[tuple[int, str]]

# A row's misfit is the absolute logarithm of the ratio of its two lengths.
MAX_ROW_MISFIT = 1
ONE_SIDED_MISFIT = 0.5
MAX_MEAN_MISFIT = 0.7
MAX_PARAGRAPHS_PER_PAIR = 5  # with more, one language only interrupts the other
_PLACEHOLDER = regex.compile(r"(?i)n/?a")  # what aligners write for a missing side


def read_alternating(paragraphs: NumberedParagraphs) -> Reader | None:
    """Reads a text whose languages take turns, within paragraphs or between them. Returns None unless most pair up."""
    paragraphs = [(number, text) for number, text in paragraphs if not _PLACEHOLDER.fullmatch(text)]
    return _read_within_paragraphs(paragraphs) or _read_between_paragraphs(paragraphs)


def _read_within_paragraphs(paragraphs: NumberedParagraphs) -> Reader | None:
    """Most paragraphs must hold a text and then its translation, which is about as long."""
    stretches = [(number, _split_by_language(text)) for number, text in paragraphs]
    openings = [texts[0] for _, texts in stretches if len(texts) > 1]
    if 2 * len(openings) <= len(paragraphs):
        return None
    source = main_language(openings)
    rows = []
    for number, texts in stretches:
        rows += _pair_up([(number, text) for text in texts], source)
    if sum(map(_misfit, rows)) >= MAX_MEAN_MISFIT * len(rows):
        return None
    return Reader([source, OTHER_LANGUAGE[source]], rows, "paragraph")


def _read_between_paragraphs(paragraphs: NumberedParagraphs) -> Reader | None:
    """The source is the language that, put first, makes the lengths match best."""
    languages = list(dict.fromkeys(detect_language(text) for _, text in paragraphs))
    if len(languages) < 2:
        return None
    rows_by_source = {language: _pair_up(paragraphs, language) for language in languages}
    source = min(languages, key=lambda language: sum(map(_misfit, rows_by_source[language])))
    rows = rows_by_source[source]
    pairs = sum(all(row.cells) for row in rows)
    if 2 * pairs <= len(rows) or MAX_PARAGRAPHS_PER_PAIR * pairs < len(paragraphs):
        return None
    return Reader([source, OTHER_LANGUAGE[source]], rows, "paragraph")


def _split_by_language(text: str) -> list[str]:
    """Returns a text's stretches of sentences in one language, or all of it if those cannot translate each other."""
    stretches = []
    for _, run in groupby(sentence_spans(text), lambda span: detect_language(text[slice(*span)])):
        starts, ends = zip(*run, strict=True)
        stretches.append(text[starts[0] : ends[-1]])
    shorter, longer = sorted([_worded_length(stretches[0::2]), _worded_length(stretches[1::2])])
    return stretches if 0 < longer <= MAX_LENGTH_RATIO * shorter else [text]


def _worded_length(texts: Sequence[str]) -> int:
    return sum(weighted_length(text) for text in texts if any(map(str.isalpha, text)))


def _pair_up(paragraphs: NumberedParagraphs, source: Language) -> list[Row]:
    """Gives a run of translations to the run of sources before it: one to each, or else all to the last."""
    rows: list[Row] = []
    last_sources: list[Row] = []
    for is_source, group in groupby(paragraphs, lambda paragraph: detect_language(paragraph[1]) == source):
        run = list(group)
        if is_source:
            last_sources = [Row(number, [text, ""]) for number, text in run]
            rows += last_sources
        elif len(run) == len(last_sources):
            for row, (_, text) in zip(last_sources, run, strict=True):
                row.cells[1] = text
        elif last_sources:
            last_sources[-1].cells[1] = "\n".join(text for _, text in run)
        else:
            rows += [Row(number, ["", text]) for number, text in run]
    return rows


def _misfit(row: Row) -> float:
    source_length, target_length = (weighted_length(str(cell)) for cell in row.cells)
    if not source_length or not target_length:
        return ONE_SIDED_MISFIT
    return min(abs(math.log(source_length / target_length)), MAX_ROW_MISFIT)
