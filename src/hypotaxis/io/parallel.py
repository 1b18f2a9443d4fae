"""A source and its translations, from files of any format. All of it is checked before any of it is parsed."""

import hashlib
import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import Path

import regex

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import HAN, LANGUAGE_NAMES, detect_language, main_language
from hypotaxis.core.limits import MAX_LINE_LENGTH, MAX_TEXTS
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.segment import cell_text
from hypotaxis.io.file import File
from hypotaxis.io.formats.conllu import format_conllu
from hypotaxis.io.formats.delimited import SAMPLE_ROWS
from hypotaxis.io.layout.file_pairing import files_in, is_blank, match_files
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.layout.wrapped import is_wrapped, paragraphs, unwrapped, without_page_breaks
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.io.reader import Row
from hypotaxis.io.registry import read_file, read_lines
from hypotaxis.parsing.atoms import BLANK

NamedText = Text | Mapping[str, Text]
_VISIBLE = regex.compile(rf"[^{BLANK}]")
_FOREIGN = regex.compile(r"[\p{L}--[A-Za-zＡ-Ｚａ-ｚ]]", regex.V1)
_UNSPACED = regex.compile(r"\p{Han}{10}|\p{Han}{3}[，。]")


def _spelt(row: Row) -> bytes:
    cells = (cell if isinstance(cell, str) else "".join(format_conllu(own, {}) for own in cell) for cell in row.cells)
    return "\0".join([str(row.line), row.id, row.document, *cells, ""]).encode(errors="replace")


class Input:
    """One file or list: a column of text or trees, or several columns."""

    def __init__(self, text: Text, role: str, encoding: str | None, columns: Columns | None, pairs: bool) -> None:
        columns = regex.split("[,，]", columns) if isinstance(columns, str) else columns
        self.path = Path(text).absolute() if isinstance(text, os.PathLike) else None
        if isinstance(text, os.PathLike):
            file = text if isinstance(text, File) else File(Path(text))
            self.name, self.stem, self.reader = file.name, file.stem, read_file(file, encoding, columns, pairs)
        else:
            lines = open_lines(text, role)
            self.name, self.stem, self.reader = lines.name, lines.stem, read_lines(lines, columns, pairs)
        if not pairs and len(self.reader.names) > 1:
            self.reader = self.reader.source_alone()
        self.names, self.parsed = self.reader.names, False
        self.rows = self.filled = self.size = 0  # all rows, those up to the last that has text, and characters
        self.hash = hashlib.sha256()  # of what is read, however it is stored
        samples = self._check()
        if self.path and not self.filled:
            raise InputError(f"There is no text in {self.name}. Give a sentence or a paragraph a line.")
        self.filled = self.filled if self.path else self.rows  # a list gets a result for each of its items
        self.samples = [[row[at] for row in samples if any(map(str.isalpha, row[at]))] for at in range(len(self.names))]
        text = "".join(cell for row in samples for cell in row)[:20_000]
        if not HAN.search(text) and 2 * len(_FOREIGN.findall(text)) > sum(map(str.isalpha, text)):
            warnings.warn(
                f"No Chinese was found in {self.name}, and little English. If it is Chinese, name its encoding, "
                "as in --encoding gb18030.",
                InputWarning,
                stacklevel=2,
            )

    def _check(self) -> list[list[str]]:
        """Reads and counts all rows, and returns the first that have text."""
        samples: list[list[str]] = []
        for self.rows, row in enumerate(self.reader.rows, 1):  # noqa: B020
            self.parsed = not isinstance(row.cells[0], str)
            if any(_VISIBLE.search(cell) if isinstance(cell, str) else cell for cell in row.cells):
                sizes = [len(cell_text(cell)) for cell in row.cells]
                self.filled, self.size = self.rows, self.size + sum(sizes)
                self.hash.update(_spelt(row))
                if max(sizes) > MAX_LINE_LENGTH:
                    raise InputError(
                        f"{self.name}, {self.reader.unit} {row.line}: longer than the limit of {MAX_LINE_LENGTH:,} "
                        "characters. Cut it into paragraphs."
                    )
                if len(samples) < SAMPLE_ROWS:
                    samples.append(list(map(cell_text, row.cells)))
        return samples

    def leave_out(self, source: "Input") -> None:
        """A translation's file may hold the source too, in the columns that are in the source's language."""
        if len(self.names) == 1 or not source.samples[0]:
            return
        language = main_language(source.samples[0])
        copies = [at for at, own in enumerate(self.samples) if own and main_language(own) == language]
        if not copies or len(copies) == len(self.names):
            return
        if set(map(fingerprint, self.samples[copies[0]])).isdisjoint(map(fingerprint, source.samples[0])):
            message = f"{self.name} has another source than {source.name}. Only its translations are read."
            warnings.warn(message, InputWarning, stacklevel=2)
        kept = [at for at in range(len(self.names)) if at not in copies]
        self.reader, self.samples = self.reader.only(kept), [self.samples[at] for at in kept]
        self.names = self.reader.names
        if len(kept) == 1 and self.names[0].startswith("column "):
            self.names = [self.stem]

    def unwrap(self) -> None:
        """Each paragraph becomes a row, with the number of its first line."""
        rows = list(self.reader.rows)
        rows = [rows[at] for at in without_page_breaks([cell_text(row.cells[0]) for row in rows])]
        lines = [cell_text(row.cells[0]) for row in rows]
        joined = [rows[own.start]._replace(cells=[unwrapped(lines[own.start : own.stop])]) for own in paragraphs(lines)]
        self.reader, self.rows, self.filled = replace(self.reader, rows=joined), len(joined), len(joined)

    def describe(self) -> str:
        return f"{self.name} has {self.filled:,} {self.reader.unit}{'s' * (self.filled != 1)}"


@dataclass(frozen=True)
class ParallelDocument:
    """The files of one document of a folder, or all that were given."""

    document: str
    inputs: list[Input]

    @property
    def count(self) -> int:
        """Empty lines at the end of a file are no segments."""
        return max(own.filled for own in self.inputs)

    def check_lengths(self) -> None:
        if any(own.rows < self.count for own in self.inputs):
            raise InputError(
                f"The texts differ in length: {', '.join(own.describe() for own in self.inputs)}. Each translation "
                "needs a line for every line of the source; leave it empty where nothing was translated. "
                "For whole texts that are not aligned, give --documents."
            )

    def __iter__(self) -> Iterator[Row]:
        count = 0
        for rows in islice(zip(*(own.reader.rows for own in self.inputs), strict=False), self.count):
            count += 1
            cells = [cell for row in rows for cell in row.cells]
            yield rows[0]._replace(cells=cells, document=self.document or rows[0].document)
        if count < self.count:
            raise InputError(
                f"The input ended after {count:,} of its {self.count:,} segments. Did it change meanwhile?"
            )


def _is_folder(text: object) -> bool:
    return isinstance(text, os.PathLike) and os.path.isdir(text)  # noqa: PTH112 - unlike Path's, it raises nothing


def _named(texts: Iterable[NamedText]) -> list[tuple[str | None, Text]]:
    return [pair for own in texts for pair in (own.items() if isinstance(own, Mapping) else [(None, own)])]


def _distinct(names: list[str], inputs: list[Input]) -> list[str]:
    """Files of one stem are told apart by their suffixes or folders, and failing those by number."""
    files = [Path(own.name) for own in inputs for _ in own.names]
    for longer in [file.name for file in files], ["/".join(file.parts[-2:]) for file in files]:
        counts = Counter(names)
        if len(set(longer)) == len(longer):
            names = [name if counts[name] == 1 else other for name, other in zip(names, longer, strict=True)]
    taken = ["source"]
    for name in names[1:]:
        options = (name, *(f"{name} {number}" for number in range(2, len(names) + 2)))
        taken.append(next(option for option in options if option not in taken))
    return [names[0], *taken[1:]]


class ParallelText:
    """`references` are translations too, and come last. With `documents`, the texts need not be aligned.

    Without `pairs`, only the source is read, and plain text is never taken for a table.
    """

    def __init__(
        self,
        source: Text,
        translations: Iterable[NamedText] = (),
        references: Iterable[NamedText] = (),
        *,
        encoding: str | None = None,
        columns: Columns | None = None,
        pairs: bool = True,
        documents: bool = False,
    ) -> None:
        self._encoding, self._columns, self._pairs, self.documents = encoding, columns, pairs, documents
        given = [
            (name, text, at > 0) for at, own in enumerate((translations, references)) for name, text in _named(own)
        ]
        if _is_folder(source):
            self.parts = self._folders(Path(os.fspath(source)), given)  # type: ignore[arg-type]
        else:  # each file in a folder of translations is one of them
            given = [
                (name, own, is_reference)
                for name, text, is_reference in given
                for own in (files_in(Path(os.fspath(text))) if _is_folder(text) else [text])  # type: ignore[arg-type]
            ]
            self.parts = [self._part("", [source, *(text for _, text, _ in given)], sum(own[2] for own in given))]
        inputs = self.parts[0].inputs
        self.name = inputs[0].name
        for own, (name, _, _) in zip(inputs[1:], given, strict=False):
            own.names = [str(name)] if name is not None and len(own.names) == 1 else own.names
        self.count = sum(part.count for part in self.parts)
        if not self.count:
            raise InputError("There is no line to work on. Give a text, or a list that is not empty.")
        if sum(len(own.names) for own in inputs) > MAX_TEXTS:
            raise InputError(f"There are more than the limit of {MAX_TEXTS} texts. Compare fewer at a time.")
        self.names = _distinct([name for own in inputs for name in own.names], inputs)
        roles = [False, *(is_reference for _, _, is_reference in given), False]
        flags = [
            name in own.reader.references or (role and own.reader.references.isdisjoint(own.names))
            for own, role in zip(inputs, roles, strict=False)
            for name in own.names
        ]
        self.references = [name for name, flag in zip(self.names[1:], flags[1:], strict=True) if flag]
        self.paths = [own.path for part in self.parts for own in part.inputs if own.path]
        self._check_parts()

    def _part(self, document: str, texts: Sequence[Text | None], references: int = 0) -> ParallelDocument:
        inputs: list[Input] = []
        for at, text in enumerate(texts):
            role = "reference" if at >= len(texts) - references else "translation" if at else "source"
            text = [""] * inputs[0].filled if text is None and document else text
            inputs.append(Input(text, role, self._encoding, None if at else self._columns, self._pairs))  # type: ignore[arg-type]
        for own in inputs[1:]:
            own.leave_out(inputs[0])
        return ParallelDocument(document, inputs)

    def _folders(self, source: Path, given: Sequence[tuple[str | None, Text, bool]]) -> list[ParallelDocument]:
        if not all(_is_folder(text) for _, text, _ in given):
            raise InputError(
                f"{source} is a folder, so each translation must be a folder with files of the same names."
            )
        folders = [Path(os.fspath(text)) for _, text, _ in given]  # type: ignore[arg-type]
        matched = [(Path(own[0] or ""), own) for own in match_files(source, folders)]
        blank = {path for path, own in matched if len(own) == 1 and is_blank(path)}
        blank = blank if len(blank) < len(matched) else set()
        parts = [
            self._part(path.relative_to(source).as_posix(), [[""]] if path in blank else own) for path, own in matched
        ]
        inputs = parts[0].inputs
        names = (
            [own.resolve().name for own in (source, *folders)]
            if len(inputs) == 1 or folders
            else ["source", "translation"]
        )
        for own, name in zip(inputs, names, strict=True):
            own.names = [name] if len(own.names) == 1 else own.names
        return parts

    def _check_parts(self) -> None:
        columns = [[sample for own in part.inputs for sample in own.samples] for part in self.parts]
        for part, own in zip(self.parts, columns, strict=True):
            if len(own) != len(self.names):
                raise InputError(
                    f"{part.inputs[0].name} has {len(own) - 1} translations, and {self.parts[0].inputs[0].name} has "
                    f"{len(self.names) - 1}. Keep files of one kind in a folder."
                )
            if not self.documents:
                part.check_lengths()
        self.samples = [
            [text for sample in column for text in sample][:SAMPLE_ROWS] for column in zip(*columns, strict=True)
        ]
        self.languages = [main_language(sample) if sample else None for sample in self.samples]
        for name, language in zip(self.names[1:], self.languages[1:], strict=True):
            if language and language == self.languages[0]:
                message = f"{name} is in {LANGUAGE_NAMES[language]}, like the source. Links are made for Chinese with English."
                warnings.warn(message, InputWarning, stacklevel=2)

    @classmethod
    def of_two(
        cls,
        source: Text,
        translation: Text | None,
        encoding: str | None,
        columns: Columns | None,
        documents: bool = False,
    ) -> "ParallelText":
        given = [] if translation is None else [translation]
        texts = cls(source, given, encoding=encoding, columns=columns, documents=documents)
        if len(texts.names) != 2:
            remedy = "Choose one with --columns." if texts.names[1:] else "Give its translation as a second file."
            raise InputError(
                f"This takes a source and one translation, and found {len(texts.names) - 1} translations "
                f"for {texts.name}. {remedy}"
            )
        return texts

    @property
    def digest(self) -> str:
        own = [(part.document, part.count, [given.hash.hexdigest() for given in part.inputs]) for part in self.parts]
        return hashlib.sha256(repr(own).encode()).hexdigest()

    @property
    def trees(self) -> str:
        """Where they come from, for the signature."""
        given = [own.parsed for part in self.parts for own in part.inputs]
        return "given" if all(given) else "mixed" if any(given) else "parsed"

    def show_labels(self) -> None:
        """Automatic numbers become a part of the source's text."""
        for own in (part.inputs[0] for part in self.parts if part.inputs[0].reader.unit == "paragraph"):
            rows = [row._replace(cells=[row.labelled(cell_text(row.cells[0]))]) for row in own.reader.rows]
            own.reader = replace(own.reader, rows=rows)

    def _lone_lines(self) -> list[str]:
        """The first lines, if this is one file of plain text or paragraphs."""
        lone = self.paths and len(self.names) == 1 and not self.parts[0].document and not self.documents
        return self.samples[0] if lone and self.parts[0].inputs[0].reader.unit in ("line", "paragraph") else []

    def join_if_wrapped(self) -> None:
        if is_wrapped(self._lone_lines()):
            message = f"The lines of {self.name} are wrapped, so they are joined. With --lines, they stay apart."
            warnings.warn(message, InputWarning, stacklevel=3)
            self.parts[0].inputs[0].unwrap()
            self.count = self.parts[0].count

    def check_wrapped(self) -> None:
        """For the commands that answer line by line."""
        if is_wrapped(self._lone_lines()):
            message = f"The lines of {self.name} are wrapped in mid-sentence, and each is taken alone."
            warnings.warn(message + " Put each paragraph on one line.", InputWarning, stacklevel=3)

    def check_alternating(self) -> None:
        languages = list(map(detect_language, self._lone_lines()))
        if len(languages) >= 10 and sum(a != b for a, b in pairwise(languages)) > 0.9 * len(languages) - 1:
            message = f"The lines of {self.name} take turns in Chinese and English, and are read as one text."
            warnings.warn(message + " Put a pair on one line, with a tab between.", InputWarning, stacklevel=3)

    def check_tokenized(self) -> None:
        for name, sample in zip(self.names, self.samples, strict=True):
            if 2 * sum(bool(_UNSPACED.search(text)) for text in sample) > len(sample):
                message = (
                    f"{name} has no spaces between its Chinese words. Leave out --pretokenized to have them found."
                )
                warnings.warn(message, InputWarning, stacklevel=2)

    def __iter__(self) -> Iterator[Row]:
        return (row for part in self.parts for row in part)
