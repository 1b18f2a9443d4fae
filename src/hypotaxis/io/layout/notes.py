"""Finds the columns that look like translations by their language and length, and translate nothing."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from hypotaxis.core.language import detect_language
from hypotaxis.core.segment import cell_text
from hypotaxis.io.layout.alternating import MIN_MATCH, Match
from hypotaxis.io.layout.sampling import even_sample
from hypotaxis.io.reader import Row

JUDGED_ROWS = 60
MIN_JUDGED_ROWS = 4  # so few may all be free translations
MIN_TRANSLATION_SHARE = 0.7  # of a column's cells, that match their sources
MAX_NOTES_SHARE = 0.25  # a note may quote a word of its source


def columns_of_notes(rows: Iterable[Row], match: Match) -> list[int]:
    """Returns the columns that hardly ever match the source, but only if another one mostly does."""
    matches: dict[int, list[bool]] = defaultdict(list)
    for row in even_sample(rows, JUDGED_ROWS):
        source, *targets = map(cell_text, row.cells)
        for column, target in enumerate(targets, 1):
            texts = {detect_language(text): text for text in (source, target) if any(map(str.isalpha, text))}
            if len(texts) == 2:
                matches[column].append(match(texts["zh"], texts["en"]) >= MIN_MATCH)
    shares = {column: fmean(judged) for column, judged in matches.items() if len(judged) >= MIN_JUDGED_ROWS}
    if max(shares.values(), default=0) < MIN_TRANSLATION_SHARE:
        return []
    return sorted(column for column, share in shares.items() if share <= MAX_NOTES_SHARE)
