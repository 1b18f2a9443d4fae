"""A source and its translations, from files of any format. All of it is checked before any of it is parsed."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import regex

from hypotaxis.errors import InputError, InputWarning
from hypotaxis.formats.conllu import is_conllu, read_segments
from hypotaxis.formats.delimited import SAMPLE_ROWS, SUFFIXES, find_table
from hypotaxis.formats.lines import FileLines, Lines, Text, open_lines
from hypotaxis.formats.table import Table
from hypotaxis.parsing.atoms import BLANK
from hypotaxis.text.language import HAN, NAMES, main_language
from hypotaxis.text.segment import Cell, cell_text

Row = tuple[int, list[Cell]]  # the line that it comes from, and the source and translations
_VISIBLE = regex.compile(rf"[^{BLANK}]")
_FOREIGN = regex.compile(r"[\p{L}--[A-Za-zＡ-Ｚａ-ｚ]]", regex.V1)
_UNSPACED = regex.compile(r"\p{Han}{10}|\p{Han}{3}[，。]")
_NOT_READ = regex.compile(r"%PDF-|\{\\rtf|<\?xml|(?i:<!doctype|<html|<tmx|<xliff)")


def _listed(columns: Sequence[str | int] | None) -> Sequence[str | int] | None:
    return regex.split("[,，]", columns) if isinstance(columns, str) else columns


class Input:
    """One file: a column of text or trees, or a table of several."""

    def __init__(self, lines: Lines, columns: Sequence[str | int] | None = None, tables: bool = True) -> None:
        self.lines, self.parsed = lines, is_conllu(islice(lines, SAMPLE_ROWS), lines.suffix)
        if isinstance(lines, FileLines) and _NOT_READ.match(next(iter(lines), "")):
            raise InputError(f"{lines.name} is a PDF, RTF, XML or HTML file. Save its text as plain text or TSV.")
        is_file, columns = isinstance(lines, FileLines), _listed(columns)
        may_be_table = tables and not self.parsed and (is_file or columns)
        rows = find_table(lines, bool(columns) or lines.suffix in SUFFIXES) if may_be_table else None
        self.table = Table(rows, columns) if rows else None
        self.names = self.table.names if self.table and self.table.width > 1 else [lines.stem]
        self.rows = self.filled = 0  # all rows, and those up to the last that has text
        samples: list[list[str]] = []
        for self.rows, (_, cells) in enumerate(self, 1):  # noqa: B020
            if any(_VISIBLE.search(cell) if isinstance(cell, str) else cell for cell in cells):
                self.filled = self.rows
                if len(samples) < SAMPLE_ROWS:
                    samples.append(list(map(cell_text, cells)))
        if is_file and not self.filled:
            raise InputError(f"There is no text in {lines.name}. Give a sentence or a paragraph a line.")
        self.filled = self.filled if is_file else self.rows  # a list gets a result for each of its items
        self.samples = [[row[at] for row in samples if any(map(str.isalpha, row[at]))] for at in range(len(self.names))]
        text = "".join(cell for row in samples for cell in row)[:20_000]
        if not HAN.search(text) and 2 * len(_FOREIGN.findall(text)) > sum(map(str.isalpha, text)):
            warnings.warn(
                f"No Chinese was found in {lines.name}, and little English. If it is Chinese, name its encoding, "
                "as in --encoding gb18030.",
                InputWarning,
                stacklevel=2,
            )

    def __iter__(self) -> Iterator[Row]:
        if self.table:
            return ((number, [*cells]) for number, cells in self.table)
        cells: Iterable[Cell] = read_segments(self.lines, self.lines.name) if self.parsed else self.lines
        return ((number, [cell]) for number, cell in enumerate(cells, 1))

    def describe(self) -> str:
        unit = "row" if self.table else "segment" if self.parsed else "line"
        return f"{self.lines.name} has {self.filled:,} {unit}{'s' * (self.filled != 1)}"


def _distinct(names: list[str], inputs: list[Input]) -> list[str]:
    """Files of one stem are told apart by their suffixes or folders, and failing those by number."""
    files = [Path(own.lines.name) for own in inputs for _ in own.names]
    for longer in [file.name for file in files], ["/".join(file.parts[-2:]) for file in files]:
        counts = Counter(names)
        if len(set(longer)) == len(longer):
            names = [name if counts[name] == 1 else other for name, other in zip(names, longer, strict=True)]
    taken = ["source"]
    for name in names[1:]:
        options = (name, *(f"{name} {number}" for number in range(2, len(names) + 2)))
        taken.append(next(option for option in options if option not in taken))
    return [names[0], *taken[1:]]


class Parallel:
    def __init__(
        self,
        source: Text,
        translations: Iterable[Text | Mapping[str, Text]] = (),
        *,
        encoding: str | None = None,
        columns: Sequence[str | int] | None = None,
        tables: bool = True,
    ) -> None:
        self.inputs = [Input(open_lines(source, "source", encoding), columns, tables)]
        for given in translations:
            for name, text in given.items() if isinstance(given, Mapping) else [(None, given)]:
                self.inputs.append(own := Input(open_lines(text, "translation", encoding), tables=tables))
                if name is not None and len(own.names) == 1:
                    own.names = [str(name)]
        self.count = max(own.filled for own in self.inputs)  # empty lines at the end of a file are no segments
        if not self.count:
            raise InputError("There is no line to work on. Give a text, or a list that is not empty.")
        if any(own.rows < self.count for own in self.inputs):
            raise InputError(
                f"The texts differ in length: {', '.join(own.describe() for own in self.inputs)}. Each translation "
                "needs a line for every line of the source; leave it empty where nothing was translated."
            )
        self.names = _distinct([name for own in self.inputs for name in own.names], self.inputs)
        self.samples = [sample for own in self.inputs for sample in own.samples]
        self.languages = [main_language(sample) if sample else None for sample in self.samples]
        self.paths = [own.lines.path.absolute() for own in self.inputs if isinstance(own.lines, FileLines)]
        for name, language in zip(self.names[1:], self.languages[1:], strict=True):
            if language and language == self.languages[0]:
                message = f"{name} is in {NAMES[language]}, like the source. Links are made for Chinese with English."
                warnings.warn(message, InputWarning, stacklevel=2)

    @classmethod
    def of_two(
        cls, source: Text, translation: Text | None, encoding: str | None, columns: Sequence[str | int] | None
    ) -> "Parallel":
        texts = cls(source, [] if translation is None else [translation], encoding=encoding, columns=columns)
        if len(texts.names) != 2:
            raise InputError(
                f"This takes a source and one translation, and found {len(texts.names) - 1} translations. "
                "Give two files, or one table and its two --columns."
            )
        return texts

    def check_tokenized(self) -> None:
        for name, sample in zip(self.names, self.samples, strict=True):
            if 2 * sum(bool(_UNSPACED.search(text)) for text in sample) > len(sample):
                message = (
                    f"{name} has no spaces between its Chinese words. Leave out --pretokenized to have them found."
                )
                warnings.warn(message, InputWarning, stacklevel=2)

    def __iter__(self) -> Iterator[Row]:
        for rows in islice(zip(*self.inputs, strict=False), self.count):
            yield rows[0][0], [cell for _, cells in rows for cell in cells]
