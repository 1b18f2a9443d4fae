"""Cuts lines into cells: TSV as corpora write it, with no quoting, and TSV or CSV as spreadsheets save them."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import HAN
from hypotaxis.core.limits import MAX_COLUMNS, MAX_LINE_LENGTH
from hypotaxis.io.lines import Lines

Cells = tuple[int, list[str]]  # its line's number, and its cells
SUFFIXES = ".tsv", ".tab", ".csv"
SAMPLE_ROWS = 500

_ENGLISH = regex.compile(r"[A-Za-z]{2}")
_GUARD = regex.compile(r"^'(?=\s*[-=+@])")  # which keeps a spreadsheet from running text
_TAB_FIELD = r'(?:"((?:[^"]++|"")*+)"|([^"\t\n]*+))'
_QUOTED_ROW = regex.compile(rf"{_TAB_FIELD}(?:\t{_TAB_FIELD})*+")


def _is_quoted(lines: Iterable[str]) -> bool:
    """Whether a spreadsheet could have written every quotation mark of a TSV. Corpora leave the text's marks bare."""
    pending, needed, needless, bare, joined = "", False, False, False, False
    widths = set()
    for line in lines:
        pending += line
        widths.add(line.count("\t") if line else None)
        if pending.count('"') % 2:
            if len(pending) > MAX_LINE_LENGTH:
                return False
            pending, joined = pending + "\n", True
        elif match := _QUOTED_ROW.fullmatch(pending):
            reasons = [bool(regex.search(r'["\n,;\t]', cell)) for cell in match.captures(1) + match.captures(3)]
            needed, needless = needed or any(reasons), needless or not all(reasons)
            bare = bare or any(regex.search(r"\p{L}", cell) for cell in match.captures(2) + match.captures(4))
            pending = ""
            if needless and bare:
                return False
        else:
            return False
    whole_rows = len(widths - {None}) == 1  # then a mark that closes on a later line is the text's own
    return not pending and (needed or needless) and not (joined and whole_rows)


class Delimited:
    """The rows that are not empty."""

    def __init__(self, lines: Lines, separator: str) -> None:
        self.lines, self.separator = lines, separator
        self.quoted = separator in ",;" or (separator == "\t" and _is_quoted(lines))

    def __iter__(self) -> Iterator[Cells]:
        ended = (f"{line}\n" for line in self.lines)
        reader = (
            csv.reader(ended, delimiter=self.separator, skipinitialspace=True, strict=True) if self.quoted else None
        )
        last, guarded = 0, self.separator == ","
        try:
            for number, cells in enumerate(reader or (line.split(self.separator) for line in self.lines), 1):
                if any(map(str.strip, cells[MAX_COLUMNS:])):
                    raise InputError(
                        f"{self.lines.name}, line {last + 1}: more than the limit of {MAX_COLUMNS:,} columns. "
                        "Keep only the texts."
                    )
                if any(map(str.strip, cells := cells[:MAX_COLUMNS])):
                    yield last + 1, [_GUARD.sub("", cell.strip()) if guarded else cell.strip() for cell in cells]
                last = reader.line_num if reader else number
        except csv.Error as error:
            within = f" within the limit of {MAX_LINE_LENGTH:,} characters" * ("field limit" in str(error))
            raise InputError(
                f"{self.lines.name}, line {last + 1}: a cell opens with a quotation mark and does not end with one"
                f"{within}. "
                "Put the whole cell in quotation marks and double those inside it, or save the table as TSV."
            ) from None

    def sample(self) -> list[Cells]:
        """The first rows, as far as they can be read."""
        rows: list[Cells] = []
        with suppress(InputError):
            rows.extend(islice(self, SAMPLE_ROWS))
        return rows


def is_bilingual(cells: Sequence[str]) -> bool:
    return any(map(HAN.search, cells)) and any(_ENGLISH.search(cell) and not HAN.search(cell) for cell in cells)


def _evenness(rows: Sequence[Cells]) -> float:
    widths = Counter(len(cells) for _, cells in rows)
    return max((count for width, count in widths.items() if width > 1), default=0) / max(len(rows), 1)


def _is_header(rows: Sequence[Cells]) -> bool:
    """Whether the first of several rows has one word in each cell."""
    return len(rows) > 2 and all(regex.fullmatch(r"[\w.]{0,20}\w", cell, flags=regex.ASCII) for cell in rows[0][1])


def find_table(lines: Lines, expected: bool) -> Delimited | None:
    """Plain text may hold tabs and commas, so where no table is expected, most rows must have both languages."""
    start = list(islice(lines, SAMPLE_ROWS))
    commas = sorted(",;|", key=lambda own: not (start and own in start[0]))  # a decimal comma is not in the header
    for separator in "\t", " ||| ", *commas:
        if 2 * sum(separator in line for line in start) < sum(map(bool, start)):
            continue
        rows = (table := Delimited(lines, separator)).sample()
        paired, even = 2 * sum(is_bilingual(cells) for _, cells in rows) > len(rows), _evenness(rows)
        if separator in ("\t", " ||| "):
            found = expected or paired
        elif expected:
            prose = not paired and all(line.count(separator) == line.count(f"{separator} ") for line in start)
            headed = _is_header(rows)
            found = (even > 0.5 or not rows or (paired and headed)) and (not prose or (even == 1 and headed))
        else:
            found = paired and even == 1 and len(rows) > 1
        if found:
            return table
    return Delimited(lines, "\t") if expected else None
