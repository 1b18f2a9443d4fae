"""Finds a table's header, its source column and its translations."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from statistics import fmean

import regex

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import HAN, Language, main_language, weighted_length
from hypotaxis.io.formats.delimited import SAMPLE_ROWS, Cells, is_bilingual
from hypotaxis.io.reader import Row

Columns = Sequence[str | int]
TITLE_ROWS = 10  # above a header, at most
UNLIKE = 4  # a column so many times longer or shorter than the source holds no translation of it

_SOURCE = r"source|src|original|st|原文|源文本?|源语言?|原句"
_LANGUAGE = r"chinese|english|zh|en|cn|zho|eng|cmn|中文|英文|汉语|英语|中|英"
_TEXT = (
    r"target|tgt|trg|tt|translation|reference|ref|mt|hyp|hypothesis|output|text|sentence|segment|string"
    r"|terms?|术语|(?:参考|机器|人工)?(?:译文|翻译)|译句|目标(?:文本|语言?)|句子|文本"
)
_FILLER = (
    r"\([A-Za-z][A-Za-z ,]{1,25}\)|[\W_\d]|[一二三四五]|简体|繁体|simplified|traditional|han[st]|us|uk|gb|tw"
    r"|(?<=[\W_])[a-z]\b"
)
_LABEL = regex.compile(
    rf"(?i)(?:{_FILLER})*(?:(?:(?<source>{_SOURCE})|(?<language>{_LANGUAGE})|{_TEXT})(?:{_FILLER})*)+"
)
_NOTES = regex.compile(
    r"(?i)(.*[ _-])?(id|no\.?|#|index|key|docid|score|date|url)|line|doc|document|domain|genre|notes?|comments?"
    r"|remarks?|status|author|speaker|context|序号|编号|备注|日期|状态"
)
_REMARKS = regex.compile(r"(?i).*(?:\b(?:notes?|comments?|remarks?|feedback)|备注|批注|意见)")
_ID = regex.compile(r"(?i)(?:(?:seg(?:ment)?|sent(?:ence)?|string|unit)[ _-]?)?id|no\.?|#|index|key|序号|编号")
_DOCUMENT = regex.compile(r"(?i)doc(?:ument)?(?:[ _-]?id)?|文档")
_REFERENCE = regex.compile(
    r"(?i)(?:(?:references?|refs?)(?:[ _-]translation)?|参考(?:译文|翻译)?)(?:[ _.-]?(?:\d+|[a-z]))?"
)
_CODE = regex.compile(r"\P{L}*|[!-~]*(?:[\d_/]|\.\w)[!-~]*")  # a number, an id, a path
SENTENCE_MARK = regex.compile(r"[。，！？!?]|\p{L}{3}\.$")


def names_text(header: str) -> bool:
    """Whether it names a language, a source, a translation or the like."""
    return bool(_LABEL.fullmatch(header))


class ColumnWarning(InputWarning):
    """A column of text was left out."""


@dataclass(frozen=True)
class _Column:
    place: int
    header: str
    cells: list[str]  # those of the first rows that are filled

    @property
    def name(self) -> str:
        return self.header or f"column {self.place + 1}"

    def labelled(self, kind: str | int = 0) -> bool:
        """Whether the header names a text, or, by `kind`, the source or a language."""
        found = _LABEL.fullmatch(self.header)
        return bool(found and found[kind])

    @cached_property
    def language(self) -> Language:
        return main_language(self.cells)

    @cached_property
    def size(self) -> float:
        return fmean(list(map(weighted_length, self.cells)) or [1])

    def unlike(self, other: "_Column") -> float:
        return max(self.size / other.size, other.size / self.size)

    @property
    def is_text(self) -> bool:
        """Not notes, numbers, ids, or a few short labels over and over."""
        cells = self.cells
        labels = len(cells) >= 10 and 5 * len(set(cells)) <= len(cells)
        labels = labels and not any(" " in cell or SENTENCE_MARK.search(cell) for cell in cells)
        codes = 2 * sum(bool(_CODE.fullmatch(cell)) for cell in cells) >= len(cells)
        numbers = all(map(str.isdecimal, cells))  # as under `segment`
        return not numbers and (self.labelled() or not (_NOTES.fullmatch(self.header) or labels or codes))


def _is_header(cells: list[str], below: Sequence[Cells]) -> bool:
    """Short labels, of which one names a text; or all in English, over Chinese text that is much longer."""
    names = [cell for cell in cells if cell]
    if "source.text" in names:
        return True
    if any(len(name) > 40 or SENTENCE_MARK.search(name) for name in names):
        return False
    if any(map(HAN.search, names)):
        return any(_LABEL.fullmatch(name) for name in names if HAN.search(name) or not is_bilingual(names[:2]))
    chinese = [
        (len(row[at]), len(name))
        for _, row in below
        for at, name in enumerate(cells[: len(row)])
        if HAN.search(row[at])
    ]
    over_chinese = len(set(names)) == len(names) > 1 and any(size > name for size, name in chinese)
    return any(map(_LABEL.fullmatch, names)) or over_chinese


def _find_header(sample: Sequence[Cells], width: int) -> int | None:
    """The last row that could be one, before the first row of text."""
    found = None
    for at, (_, cells) in enumerate(sample[:TITLE_ROWS]):
        if sum(map(bool, cells)) >= min(width, 2) and _is_header(cells, sample[at + 1 : at + TITLE_ROWS]):
            found = at
            if any(map(_LABEL.fullmatch, cells)):
                break
        elif width == 1 or (is_bilingual(cells) and not cells[0].endswith((":", "："))):
            break
    return found


def _choose(columns: Sequence[_Column]) -> list[_Column]:
    """The source, then its translations. A column of a system with no output yet is one too."""
    if any(own.header == "source.text" for own in columns):  # our own export
        return [replace(own, header=own.header[:-5]) for own in columns if own.header.endswith(".text")]
    texts = [own for own in columns if own.is_text]
    if not texts:
        return []
    named = [own for own in texts if own.labelled("language")]
    pool = named if len({own.language for own in named}) == 2 else texts
    paired = [a for a in pool if any(a.language != b.language and a.unlike(b) <= UNLIKE for b in texts)]
    source = (
        [own for own in pool if own.labelled("source")] or [own for own in named if own in paired] or paired or pool
    )[0]
    others = [own for own in texts if own.language != source.language and not own.labelled("source")]
    others = [own for own in others if own.labelled() or own.unlike(source) <= UNLIKE] or sorted(
        others, key=source.unlike
    )[:1]
    others += [own for own in columns if own.header and not own.cells and not _NOTES.fullmatch(own.header)]
    if not _REMARKS.fullmatch(source.header):
        others = [own for own in others if not _REMARKS.fullmatch(own.header)] or others
    return [source, *sorted(others, key=lambda own: own.place)]


class Table:
    """`wanted` gives the names or numbers of the source and its translations; else they are told by content."""

    def __init__(
        self,
        rows: Iterable[Cells],
        name: str,
        wanted: Columns | None = None,
        sample: Sequence[Cells] = (),
        headed: bool = False,
    ) -> None:
        self.rows, self.name, sample = rows, name, sample or list(islice(rows, SAMPLE_ROWS))
        width = max(Counter(len(cells) for _, cells in sample if len(cells) > 1).most_common(1), default=(1,))[0]
        names = {str(name).strip().casefold() for name in wanted or () if not str(name).strip().isdecimal()}
        holding = (at for at, (_, cells) in enumerate(sample[:TITLE_ROWS]) if names & set(map(str.casefold, cells)))
        top = 0 if headed else next(holding, _find_header(sample, width))
        header, self.skipped = ([], 0) if top is None else (sample[top][1], top + 1)  # with any title above it
        if isinstance(rows, list):  # a sheet's cells cannot run into each other, so a row may be wider than most
            width = max(len(cells) for _, cells in rows)
        elif header and len({len(cells) for _, cells in sample[top:]}) > 2:  # the text's own commas part its cells
            width = len(header)
        self.header, self.width, body = header, max(width, len(header)), [cells for _, cells in sample[self.skipped :]]
        columns = [
            _Column(at, name, [cells[at] for cells in body if at < len(cells) and cells[at]])
            for at, name in enumerate(header + [""] * (self.width - len(header)))
        ]
        chosen = [self._find(columns, name) for name in wanted] if wanted else _choose(columns)
        if not chosen:
            raise InputError(f"{self.name} has no column of text. If it has, name it with --columns.")
        self.chosen, self.names = [own.place for own in chosen], [own.name for own in chosen]
        self.references = frozenset(own.name for own in chosen[1:] if _REFERENCE.fullmatch(own.header))
        others = [own for own in columns if own not in chosen]
        self.keys = [
            next((own.place for own in others if kind.fullmatch(own.header)), None) for kind in (_ID, _DOCUMENT)
        ]
        if (
            not wanted
            and "source.text" not in header
            and (left := [own.name for own in columns if own.is_text and own not in chosen])
        ):
            warnings.warn(
                f"{self.name}: the source is {chosen[0].name}. Left out, as no translation of it: {', '.join(left)}. "
                "--columns chooses the source and its translations.",
                ColumnWarning,
                stacklevel=2,
            )

    def _find(self, columns: list[_Column], name: str | int) -> _Column:
        key = str(name).strip().casefold()
        found = [own for own in columns if key and own.header.casefold() == key]
        found += [own for own in columns if str(own.place + 1) == key]
        if not found:
            known = "".join(f"{own.header}, " for own in columns if own.header)
            raise InputError(f"{self.name} has no column {name!r}. Use {known}1 to {self.width}.")
        return found[0]

    def __iter__(self) -> Iterator[Row]:
        for number, cells in islice(self.rows, self.skipped, None):
            if any(cells[self.width :]):
                raise InputError(
                    f"{self.name}, line {number}: {len(cells)} cells, where the table has {self.width}. "
                    "Put text that holds the separator in quotation marks, or take it out."
                )
            if cells == self.header and self.width > 1:  # again, as where files were joined
                continue
            *texts, key, document = (
                cells[at] if at is not None and at < len(cells) else "" for at in self.chosen + self.keys
            )
            yield Row(number, [*texts], key, document)
