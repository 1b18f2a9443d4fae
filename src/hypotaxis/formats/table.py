"""Tables of pairs: TSV as corpora write it, with no quoting, and TSV or CSV as spreadsheets save them."""

import csv
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from statistics import fmean

import regex

from hypotaxis.errors import InputError, InputWarning
from hypotaxis.formats.lines import LONGEST_LINE, Lines
from hypotaxis.text.language import HAN, NAMES, main_language

Row = tuple[int, list[str]]  # its line's number, and its cells
SUFFIXES = ".tsv", ".tab", ".csv"
SAMPLE_ROWS = 500

_SOURCE = regex.compile(r"(?i)(source|src|original|st|原文|源文|源语言?)([ _-]?(text|sentence|segment|zh|en))?")
_TEXT = regex.compile(
    r"(?i)(target|tgt|trg|tt|translation|reference|ref|mt|hyp|hypothesis|output|text|sentence|chinese|english|zh|en|cn"
    r"|zho|eng|cmn|译文|中文|英文|汉语|英语|参考译文|目标语言?)([ _-]?(\d+|[a-z]{1,2}|text|hans|hant))?"
)
_OTHER = regex.compile(
    r"(?i)(.*[ _-])?(id|no\.?|#|index|line|key|doc|docid|document|domain|genre|system|score|date|notes?|comments?|url)"
    r"|(.*[ _-])?(remarks?|status|author|speaker|translator|context)|序号|编号|备注|日期|状态"
)
_PROSE = regex.compile(r"\p{Han}|\p{L}\S*\s+\S|\s\p{L}|^\W*\p{L}+(?:['’]\p{L}+)?\W*$")
_SENTENCE_MARK = regex.compile(r"[。，！？!?]|\p{L}{3}\.$")


def _is_quoted(lines: Iterable[str], separator: str) -> bool:
    """Whether a spreadsheet could have written every quotation mark. Corpora leave the text's own marks bare."""
    mark = regex.escape(separator)
    field = rf'(?:"((?:[^"]++|"")*+)"|([^"{mark}\n]*+))'
    row, pending = regex.compile(rf"{field}(?:{mark}{field})*+"), ""
    needed = needless = bare = False
    for line in lines:
        pending += line
        if pending.count('"') % 2:
            if len(pending) > LONGEST_LINE:
                return False
            pending += "\n"
        elif match := row.fullmatch(pending):
            for cell in match.captures(1) + match.captures(3):
                reason = bool(regex.search(rf'["\n,;{mark}]', cell))
                needed, needless = needed or reason, needless or not reason
            bare, pending = bare or any(regex.search(r"\p{L}", c) for c in match.captures(2) + match.captures(4)), ""
            if needless and bare and separator == "\t":
                return False
        else:
            return False
    return not pending and (needed or needless)


def _rows(lines: Iterable[str], separator: str, quoted: bool) -> Iterator[Row]:
    """Empty rows are left out."""
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator) if quoted else None
    last = 0
    for number, cells in enumerate(reader or (line.split(separator) for line in lines), 1):
        if any(map(str.strip, cells)):
            yield last + 1, [cell.strip() for cell in cells]
        last = reader.line_num if reader else number


def _is_bilingual(rows: Sequence[Row]) -> bool:
    """Whether most rows have a Chinese cell and an English one."""
    both = sum({bool(HAN.search(cell)) for cell in cells if _PROSE.search(cell)} == {True, False} for _, cells in rows)
    return 2 * both > len(rows)


def find_separator(lines: Lines) -> str | None:
    """None unless the lines are a table. Plain text may hold tabs, so without the suffix it takes two languages."""
    sample = list(islice(lines, SAMPLE_ROWS))
    if lines.suffix not in SUFFIXES:
        return "\t" if _is_bilingual(list(_rows(sample, "\t", False))) else None

    def evenness(separator: str) -> float:
        widths = Counter(len(cells) for _, cells in _rows(sample, separator, _is_quoted(lines, separator)))
        return max((n for width, n in widths.items() if width > 1), default=0) / max(widths.total(), 1)

    if 2 * sum("\t" in line for line in sample) >= sum(map(bool, sample)):
        return "\t"
    best = max("\t,;|", key=evenness)
    return best if evenness(best) > 0.5 else "\t"


def _is_header(cells: list[str], below: Sequence[Row]) -> bool:
    """Labels, of which one is a usual column name or stands in English over Chinese text."""
    names = [cell for cell in cells if cell]
    if any(len(name) > 40 or _SENTENCE_MARK.search(name) for name in names) or not names:
        return False
    known = [any(pattern.fullmatch(name) for pattern in (_SOURCE, _TEXT, _OTHER)) for name in names]
    if any(map(HAN.search, names)):
        return any(found for found, name in zip(known, names, strict=True) if HAN.search(name))
    over_chinese = any(HAN.search(cell) for _, row in below[:3] for cell in row)
    return any(known) or (over_chinese and len(set(names)) == len(names) > 1 and all(" " not in n for n in names))


def _is_text(cells: list[str]) -> bool:
    """Not numbers, ids, or a few short labels over and over."""
    filled = [cell for cell in cells if cell]
    labels = len(filled) >= 10 and 5 * len(set(filled)) <= len(filled) and all(" " not in cell for cell in filled)
    labels = labels and not any(map(_SENTENCE_MARK.search, filled))
    return 2 * sum(bool(_PROSE.search(cell)) for cell in filled) > len(filled) and not labels


def _size(cells: list[str]) -> float:
    """The mean length of the filled cells. A Han character says about as much as three letters."""
    return fmean([len(cell) + 2 * len(HAN.findall(cell)) for cell in cells if cell])


class Table:
    """The source column and its translations. `wanted` gives their names or numbers; else they are told by content."""

    def __init__(self, lines: Lines, separator: str, wanted: Sequence[str | int] | None = None) -> None:
        self.lines, self.separator, self.quoted = lines, separator, _is_quoted(lines, separator)
        sample = list(islice(_rows(lines, separator, self.quoted), SAMPLE_ROWS))
        self.width = max(Counter(len(cells) for _, cells in sample if len(cells) > 1).most_common(1), default=(1,))[0]
        first = next((at for at, (_, cells) in enumerate(sample) if sum(map(bool, cells)) >= min(self.width, 2)), 0)
        header: list[str] = []
        self.skipped = 0  # the header, and any title above it
        if sample and _is_header(sample[first][1], sample[first + 1 :]):
            header, self.skipped = sample[first][1], first + 1
            self.width = max(self.width, len(header))
        header += [""] * (self.width - len(header))
        columns = [[cells[at] for _, cells in sample[self.skipped :] if at < len(cells)] for at in range(self.width)]
        self.chosen = [self._find(header, name) for name in wanted] if wanted else self._choose(header, columns)
        self.names = [header[at] or f"column {at + 1}" for at in self.chosen]

    def _find(self, header: list[str], name: str | int) -> int:
        folded, key = [cell.casefold() for cell in header], str(name).strip().casefold()
        if key and key in folded:
            return folded.index(key)
        if key.isdecimal() and 1 <= int(key) <= self.width:
            return int(key) - 1
        known = "".join(f"{cell}, " for cell in header if cell)
        raise InputError(f"{self.lines.name} has no column {name!r}. Use {known}1 to {self.width}.")

    def _choose(self, header: list[str], columns: list[list[str]]) -> list[int]:
        named = [at for at, name in enumerate(header) if _SOURCE.fullmatch(name) or _TEXT.fullmatch(name)]
        texts = [at for at, cells in enumerate(columns) if not _OTHER.fullmatch(header[at]) and _is_text(cells)]
        sizes = [_size(columns[at]) for at in texts]
        texts = [at for at, size in zip(texts, sizes, strict=True) if 4 * size >= max(sizes)]  # not names or notes
        texts = sorted({*texts, *(at for at in named if any(columns[at]))})
        if not texts:
            raise InputError(f"{self.lines.name} has no column of text. If it has, name it with --columns.")
        source = next((at for at in texts if _SOURCE.fullmatch(header[at])), texts[0])
        language = main_language(columns[source])
        alike = [at for at in texts if at != source and main_language(columns[at]) == language]
        if alike:
            warnings.warn(
                f"{self.lines.name}: left out column {', '.join(header[at] or str(at + 1) for at in alike)}, which is "
                f"in {NAMES[language]} like the source. --columns chooses the source and its translations.",
                InputWarning,
                stacklevel=2,
            )
        return [source, *(at for at in texts if at != source and at not in alike)]

    def __iter__(self) -> Iterator[Row]:
        for number, cells in islice(_rows(self.lines, self.separator, self.quoted), self.skipped, None):
            if any(cells[self.width :]):
                raise InputError(
                    f"{self.lines.name}, line {number}: {len(cells)} cells, where the table has {self.width}. "
                    f"Take the extra {'tab' if self.separator == chr(9) else repr(self.separator)} out of the text."
                )
            yield number, [cells[at] if at < len(cells) else "" for at in self.chosen]
