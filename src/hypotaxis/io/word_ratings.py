"""Reads a table of norms: words with their ratings, such as concreteness or reaction time."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from statistics import fmean
from unicodedata import normalize

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.io.file import File
from hypotaxis.io.reader import NumberedCells
from hypotaxis.io.registry import read_cells

_WORD_HEADER = regex.compile(r"(?i)words?|lemmas?|item|term|词|词语|词汇|单词")
_ID_HEADER = regex.compile(r"(?i)|id|no\.?|#|index|编号|序号")  # or none at all
_MISSING = regex.compile(r"(?i)|-|–|#|null|nan|#?n/?a")  # or empty
_WITH_THOUSANDS = regex.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")  # 1,234.5


@dataclass(frozen=True)
class _Column:
    header: str
    cells: Sequence[str]
    numbers: list[float | None]

    @classmethod
    def of(cls, header: str, cells: Sequence[str]) -> "_Column":
        """Commas are decimal marks throughout a column if one of them cannot part thousands."""
        decimal_comma = any("," in cell and not _WITH_THOUSANDS.fullmatch(cell) for cell in cells)
        return cls(header, cells, [_parse_number(cell, decimal_comma) for cell in cells])

    def rank_as_words(self) -> tuple[bool, int]:
        """The words are the column that is headed so, or else the most varied one that is not all numbers."""
        variety = len(set(self.cells)) if None in self.numbers else 0
        return bool(_WORD_HEADER.fullmatch(self.header)), variety

    def unreadable_rows(self) -> list[int]:
        """Returns the rows that have neither a number nor a mark for a missing one."""
        return [
            row for row, number in enumerate(self.numbers) if number is None and not _MISSING.fullmatch(self.cells[row])
        ]

    def holds_ratings(self) -> bool:
        number_count = len(self.numbers) - self.numbers.count(None)
        return not _ID_HEADER.fullmatch(self.header) and number_count > len(self.unreadable_rows())


def read_norms(path: Path, encoding: str | None) -> dict[str, dict[str, float]]:
    """Returns each word's rating in each column of numbers. A header such as `Conc.M` gives the key `conc_m`."""
    file = File(path)
    header, body = _split_header(read_cells(file, encoding, True) or [])
    cells_by_column = zip_longest(*(cells for _, cells in body), fillvalue="")
    columns = [_Column.of(name, cells) for name, cells in zip(header, cells_by_column, strict=False)]
    if not any(_has_letter(cell) for column in columns for cell in column.cells):
        raise InputError(f"{file.name} is no table of norms. Give a header, a column of words and columns of numbers.")
    words = max(columns, key=_Column.rank_as_words)

    norms = {}
    for column in columns:
        if column is words or not column.holds_ratings():
            continue
        if unreadable := column.unreadable_rows():
            line, _ = body[unreadable[0]]
            cell = column.cells[unreadable[0]]
            raise InputError(f"{file.name}, row {line}: {cell!r} under {column.header} is no number.")
        key = regex.sub(r"\W+", "_", column.header.casefold()).strip("_")
        if key in norms:
            raise InputError(f"{file.name} has two columns named {column.header}. Rename one.")
        norms[key] = _mean_ratings(words.cells, column.numbers)
    if not norms:
        raise InputError(f"{file.name} has no column of ratings. Give each one a header.")
    return norms


def _split_header(rows: Sequence[NumberedCells]) -> tuple[list[str], Sequence[NumberedCells]]:
    """Returns the header and the body. That starts at the first number, and the header is the last names above it."""
    start = next((index for index, (_, cells) in enumerate(rows) if any(map(_is_number, cells[1:]))), 0)
    for _, cells in reversed(rows[:start]):
        if sum(map(_has_letter, cells)) > 1:
            return cells, rows[start:]
    return [], rows[start:]


def _mean_ratings(words: Sequence[str], numbers: Sequence[float | None]) -> dict[str, float]:
    """Gives a word that has several rows their mean. The words keep the table's order, which the signature hashes."""
    ratings: dict[str, list[float]] = defaultdict(list)
    for word, number in zip(words, numbers, strict=True):
        word_ratings = ratings[word.casefold()]
        if number is not None:
            word_ratings.append(number)
    return {word: fmean(word_ratings) for word, word_ratings in ratings.items() if word_ratings}


def _parse_number(cell: str, decimal_comma: bool = False) -> float | None:
    try:
        number = float(normalize("NFKC", cell).replace(",", "." if decimal_comma else ""))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _is_number(cell: str) -> bool:
    return _parse_number(cell) is not None


def _has_letter(cell: str) -> bool:
    return any(map(str.isalpha, cell))
