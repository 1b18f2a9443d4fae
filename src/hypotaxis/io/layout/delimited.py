"""Cuts lines into cells: TSV as corpora write it, with no quoting, and TSV or CSV as spreadsheets save them."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import HAN
from hypotaxis.core.limits import MAX_COLUMNS, MAX_LINE_LENGTH
from hypotaxis.io.layout.sampling import EvenSample
from hypotaxis.io.lines import Lines
from hypotaxis.io.reader import SAMPLE_ROWS, NumberedCells

_CORPUS_SEPARATORS = "\t", " ||| "  # which hardly occur in prose
_PUNCTUATION_SEPARATORS = ",;|"
MIN_TRANSLATED_SHARE = 0.1  # of the lines, that must have a separator for plain text to be a table
_ENGLISH = regex.compile(r"[A-Za-z]{2}")
_LETTER = regex.compile(r"\p{L}")
_HEADER_WORD = regex.compile(r"[\w.]{0,20}\w", regex.ASCII)
_FORMULA_GUARD = regex.compile(r"^'(?=\s*[-=+@])")  # the apostrophe that keeps a spreadsheet from running text
_CODE_FENCE = regex.compile(r"```\w*")  # around a table that was copied from a chat
_NEEDS_QUOTES = regex.compile(r'["\n,;\t]')
_TSV_FIELD = r"""(?: " (?<quoted> (?: [^"]++ | "" )*+ ) " | (?<bare> [^"\t\n]*+ ) )"""
_SPREADSHEET_ROW = regex.compile(rf"{_TSV_FIELD} (?: \t {_TSV_FIELD} )*+", regex.VERBOSE)


def _is_quoted_tsv(lines: Lines) -> bool:
    """Whether a spreadsheet could have written every quotation mark of a TSV. Corpora leave the text's marks bare.

    A spreadsheet quotes either just the cells that need it, or all cells of text.
    """
    row_text = ""  # the lines of a row, as long as a quoted cell is open
    tab_counts = set()
    has_quotes = has_needless_quotes = has_bare_text = has_joined_lines = False
    for line in lines:
        row_text += line
        if line:
            tab_counts.add(line.count("\t"))
        if row_text.count('"') % 2:
            if len(row_text) > MAX_LINE_LENGTH:
                return False
            row_text += "\n"
            has_joined_lines = True
            continue
        row = _SPREADSHEET_ROW.fullmatch(row_text)
        if row is None:
            return False
        row_text = ""
        quoted_cells = row.captures("quoted")
        has_quotes |= bool(quoted_cells)
        has_needless_quotes |= not all(map(_NEEDS_QUOTES.search, quoted_cells))
        has_bare_text = has_bare_text or any(map(_LETTER.search, row.captures("bare")))
        if has_needless_quotes and has_bare_text:
            return False
    if has_joined_lines and len(tab_counts) == 1 and lines.suffix != ".csv":
        return False  # each line is a whole row, so those marks belong to the text
    return has_quotes and not row_text


class Delimited:
    """The rows of a table in text that are not empty, each with the number of its first line."""

    def __init__(self, lines: Lines, separator: str) -> None:
        self.lines = lines
        self.separator = separator
        self.quoted = separator in ",;" or (separator == "\t" and _is_quoted_tsv(lines))

    def _quoted_rows(self) -> Iterator[NumberedCells]:
        ended_lines = (f"{line}\n" for line in self.lines)
        reader = csv.reader(ended_lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        number = 1
        try:
            for cells in reader:
                yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            limit = f" within the limit of {MAX_LINE_LENGTH:,} characters" if "field limit" in str(error) else ""
            raise InputError(
                f"{self.lines.name}, line {number}: a cell opens with a quotation mark and does not end with one"
                f"{limit}. Put the whole cell in quotation marks and double those inside it, or save the table as TSV."
            ) from None

    def _unquoted_rows(self) -> Iterator[NumberedCells]:
        return enumerate((line.split(self.separator) for line in self.lines), 1)

    def _raw_rows(self) -> Iterator[NumberedCells]:
        return self._quoted_rows() if self.quoted else self._unquoted_rows()

    def blank_lines(self) -> Iterator[int]:
        """The numbers of the lines that are empty rows."""
        return (number for number, cells in self._raw_rows() if not any(map(str.strip, cells)))

    def __iter__(self) -> Iterator[NumberedCells]:
        for number, raw_cells in self._raw_rows():
            if any(map(str.strip, raw_cells[MAX_COLUMNS:])):
                raise InputError(
                    f"{self.lines.name}, line {number}: more than the limit of {MAX_COLUMNS:,} columns. "
                    "Keep only the texts."
                )
            cells = list(map(str.strip, raw_cells[:MAX_COLUMNS]))
            if not any(cells) or (len(cells) == 1 and _CODE_FENCE.fullmatch(cells[0])):
                continue
            if self.separator == ",":
                cells = [_FORMULA_GUARD.sub("", cell) for cell in cells]
            yield number, cells

    def sample(self) -> list[NumberedCells]:
        """The first rows, as far as they can be read."""
        rows: list[NumberedCells] = []
        with suppress(InputError):
            rows.extend(islice(self, SAMPLE_ROWS))
        return rows


def is_bilingual(cells: Sequence[str]) -> bool:
    """Whether one cell has Chinese, and another has English and no Chinese."""
    return any(map(HAN.search, cells)) and any(_ENGLISH.search(cell) and not HAN.search(cell) for cell in cells)


def _is_mostly_bilingual(rows: Sequence[NumberedCells]) -> bool:
    return 2 * sum(is_bilingual(cells) for _, cells in rows) > len(rows)


def _evenness(rows: Sequence[NumberedCells]) -> float:
    """The share of the rows that have the commonest width above one."""
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)


def _has_header(rows: Sequence[NumberedCells]) -> bool:
    """Whether the first of several rows has one word in each cell."""
    return len(rows) > 2 and all(map(_HEADER_WORD.fullmatch, rows[0][1]))


def _separates_cells(mark: str, rows: Sequence[NumberedCells], first_lines: list[str]) -> bool:
    """Whether a punctuation mark parts the cells of what is known to be a table, or is only part of its one column."""
    paired = _is_mostly_bilingual(rows)
    evenness = _evenness(rows)
    headed = _has_header(rows)
    is_prose = not paired and all(line.count(mark) == line.count(f"{mark} ") for line in first_lines)
    if is_prose and not (evenness == 1 and headed):
        return False
    return evenness > 0.5 or not rows or (paired and headed)


def _corpus_separator(lines: Lines, expected: bool) -> str | None:
    """Judges all lines, since a table's first rows may have no translation yet."""
    samples: dict[str, EvenSample[str]] = {separator: EvenSample() for separator in _CORPUS_SEPARATORS}
    filled_count = 0
    for line in filter(None, lines):
        filled_count += 1
        for separator, sample in samples.items():
            if separator in line:
                sample.add(line)

    for separator, sample in samples.items():
        is_usual = 2 * sample.count >= filled_count
        if expected and is_usual:
            return separator
        rows = [(0, cells) for line in sample.items if len(cells := _filled_cells(line, separator)) > 1]
        translated_count = sample.count * len(rows) / max(len(sample.items), 1)
        min_translated = 1 if is_usual else 2
        if _is_mostly_bilingual(rows) and translated_count >= max(MIN_TRANSLATED_SHARE * filled_count, min_translated):
            return separator
    return None


def _filled_cells(line: str, separator: str) -> list[str]:
    return list(filter(str.strip, line.split(separator)))


def _is_table(table: Delimited, first_lines: list[str], expected: bool) -> bool:
    rows = table.sample()
    if expected:
        return _separates_cells(table.separator, rows, first_lines)
    return _is_mostly_bilingual(rows) and _evenness(rows) == 1 and len(rows) > 1


def find_table(lines: Lines, expected: bool) -> Delimited | None:
    """The lines as a table, with the first separator that fits, or None if they are plain text.

    Plain text may hold tabs and commas too, so where no table is `expected`, most rows must have both languages.
    """
    if separator := _corpus_separator(lines, expected):
        return Delimited(lines, separator)
    first_lines = list(islice(lines, SAMPLE_ROWS))
    filled_count = sum(map(bool, first_lines))
    header = first_lines[0] if first_lines else ""
    marks = sorted(_PUNCTUATION_SEPARATORS, key=lambda mark: mark not in header)  # a decimal comma is in no header
    for separator in marks:
        if 2 * sum(separator in line for line in first_lines) >= filled_count:
            table = Delimited(lines, separator)
            if _is_table(table, first_lines, expected):
                return table
    return Delimited(lines, "\t") if expected else None
