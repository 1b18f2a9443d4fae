"""Tells which of a table's columns are the source and its translations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import regex

from hypotaxis.core.foreign import main_foreign_language
from hypotaxis.core.language import Language, detect_language, main_language, weighted_length
from hypotaxis.io.layout import headers
from hypotaxis.io.layout.pinyin import is_pinyin

MAX_LENGTH_RATIO = 4  # a text more times longer or shorter than its source is no translation of it
MIN_CATEGORY_CELLS = 10  # in fewer, a repeat may be chance
MIN_USES_PER_CATEGORY = 5
MIN_PINYIN_SHARE = 0.6  # of the cells
JUDGED_CELLS = 50  # of a column, from which a third language is told
SENTENCE_MARK = regex.compile(r"[。，！？!?]|\p{L}{3}\.$")
_CODE = regex.compile(
    r"""\P{L}*                                 # a number
      | [!-~]* (?: [\d_/] | \.\w ) [!-~]*      # an id or a path""",
    regex.VERBOSE,
)


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    cells_by_row: Mapping[int, str]  # the filled ones, in a sample from all of the table

    @cached_property
    def cells(self) -> list[str]:
        return list(self.cells_by_row.values())

    @property
    def name(self) -> str:
        return self.header or f"{headers.UNHEADED}{self.index + 1}"

    @cached_property
    def _languages_by_row(self) -> dict[int, Language]:
        return {row: detect_language(cell) for row, cell in self.cells_by_row.items() if any(map(str.isalpha, cell))}

    def opposes(self, other: "Column") -> bool:
        """Tells whether the two are in different languages: as wholes, or row by row where the direction changes."""
        if self.language != other.language:
            return True
        other_languages = other._languages_by_row
        rows = self._languages_by_row.keys() & other_languages.keys()
        return 2 * sum(self._languages_by_row[row] != other_languages[row] for row in rows) > len(rows)

    @cached_property
    def third_language(self) -> str | None:
        """`pinyin`, or the name of the language that it is in, if that is neither Chinese nor English."""
        cells = self.cells[:: len(self.cells) // JUDGED_CELLS + 1]
        if headers.PINYIN.fullmatch(self.header) or sum(map(is_pinyin, cells)) > MIN_PINYIN_SHARE * len(cells):
            return "pinyin"
        return main_foreign_language(cells)

    @cached_property
    def language(self) -> Language:
        return main_language(self.cells)

    @cached_property
    def mean_length(self) -> float:
        return fmean(map(weighted_length, self.cells)) if self.cells else 1.0

    def length_ratio(self, other: "Column") -> float:
        """Returns how many times longer the longer of the two is."""
        return max(self.mean_length / other.mean_length, other.mean_length / self.mean_length)

    def could_translate(self, other: "Column") -> bool:
        return self.opposes(other) and self.length_ratio(other) <= MAX_LENGTH_RATIO

    @cached_property
    def is_text(self) -> bool:
        """Whether it holds text, and not notes, numbers, ids or categories."""
        if all(map(str.isdecimal, self.cells)):  # even under a header such as `segment`
            return False
        if headers.names_text(self.header):
            return True
        return not (headers.METADATA.fullmatch(self.header) or self._holds_categories() or self._holds_codes())

    def _holds_categories(self) -> bool:
        """Tells whether it is a few short labels over and over."""
        cells = self.cells
        if len(cells) < MIN_CATEGORY_CELLS or MIN_USES_PER_CATEGORY * len(set(cells)) > len(cells):
            return False
        return not any(" " in cell or SENTENCE_MARK.search(cell) for cell in cells)

    def _holds_codes(self) -> bool:
        return 2 * sum(bool(_CODE.fullmatch(cell)) for cell in self.cells) >= len(self.cells)


def choose_columns(columns: Sequence[Column]) -> list[Column]:
    """Returns the source and then its translations, or nothing if no column holds text."""
    texts = [column for column in columns if column.is_text]
    if not texts:
        return []
    if len(texts) > 2 or any(headers.PINYIN.fullmatch(column.header) for column in texts):
        texts = [column for column in texts if not column.third_language] or texts
    source = _choose_source(texts)
    translations = _choose_translations(source, texts)
    translations += [column for column in columns if _awaits_output(column)]
    if not headers.REMARKS.fullmatch(source.header):
        without_remarks = [column for column in translations if not headers.REMARKS.fullmatch(column.header)]
        translations = without_remarks or translations
    return [source, *sorted(translations, key=lambda column: column.index)]


def _choose_source(texts: Sequence[Column]) -> Column:
    """Takes the first column that is headed as the source, or else the first that has a translation.

    Where headers name both languages, only their columns count: one headed `source` then says where a text is from.
    Where they name one, its column is the source if several others translate it.
    """
    named_by_language = [column for column in texts if headers.names_language(column.header)]
    candidates = texts
    if len({column.language for column in named_by_language}) == 2:
        candidates = named_by_language
    if named_as_source := [column for column in candidates if headers.names_source(column.header)]:
        return named_as_source[0]
    candidates = [column for column in candidates if not headers.names_target(column.header)] or candidates
    translated = [column for column in candidates if any(map(column.could_translate, texts))]
    if named := next((column for column in named_by_language if column in translated), None):
        counterparts = [column for column in translated if column.opposes(named)]
        if len(counterparts) != 1 or named.index < counterparts[0].index:
            return named
        return counterparts[0]
    return (translated or candidates)[0]


def _choose_translations(source: Column, texts: Sequence[Column]) -> list[Column]:
    """Takes the columns in the other language that have a fitting header or length, or else the nearest in length."""
    candidates = [column for column in texts if column.opposes(source)]
    candidates = [column for column in candidates if not headers.names_source(column.header)]
    fitting = [column for column in candidates if headers.names_text(column.header) or column.could_translate(source)]
    return fitting or sorted(candidates, key=source.length_ratio)[:1]


def _awaits_output(column: Column) -> bool:
    """Tells whether a column is headed but empty, like that of a system which has not been run yet."""
    return bool(column.header) and not column.cells and not headers.METADATA.fullmatch(column.header)
