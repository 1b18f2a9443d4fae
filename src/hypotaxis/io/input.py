"""One file or list that a command is given, read through once to check it, count it and take a sample."""

import hashlib
import os
import warnings
from dataclasses import replace
from pathlib import Path

import regex

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import main_language
from hypotaxis.core.limits import MAX_LINE_LENGTH
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.segment import Cell, cell_text
from hypotaxis.io.file import File
from hypotaxis.io.format import InputFile
from hypotaxis.io.formats.conllu import format_conllu
from hypotaxis.io.layout.symptoms import looks_misdecoded
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.layout.wrapped import join_wrapped
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.io.reader import SAMPLE_ROWS, Row
from hypotaxis.io.registry import read_file, read_lines
from hypotaxis.parsing.atoms import BLANK

_VISIBLE = regex.compile(rf"[^{BLANK}]")


class Input:
    """One column of text or trees, or several columns. `role` names a list in messages, as in `the source`."""

    def __init__(self, text: Text, role: str, encoding: str | None, columns: Columns | None, pairs: bool) -> None:
        if isinstance(columns, str):
            columns = regex.split("[,，]", columns)
        self.path: Path | None = None
        self.file: InputFile | None = None
        if isinstance(text, os.PathLike):
            self.path = Path(text).absolute()
            file = text if isinstance(text, File) else File(Path(text))
            self.name = file.name
            self.stem = file.stem
            self.file = InputFile(file, encoding, columns, pairs)
            self.reader = read_file(file, encoding, columns, pairs)
        else:
            lines = open_lines(text, role)
            self.name = lines.name
            self.stem = lines.stem
            self.reader = read_lines(lines, columns, pairs)
        if not pairs and len(self.reader.names) > 1:
            self.reader = self.reader.source_alone()
        self.names = self.reader.names  # of its columns
        self._rows_as_read = self.reader.rows

        self.has_trees = False
        self.row_count = 0
        self.segment_count = 0  # the rows, less the empty ones at the end of a file
        self.size = 0  # in characters
        sample_rows = self._scan()
        if not self.path:
            self.segment_count = self.row_count  # a list gets a result for each of its items
        elif not self.segment_count:
            raise InputError(f"There is no text in {self.name}. Give a sentence or a paragraph a line.")

        self.samples = [  # each column's first cells that have a letter
            [row[column] for row in sample_rows if any(map(str.isalpha, row[column]))]
            for column in range(len(self.names))
        ]
        if self.path and looks_misdecoded("".join(cell for row in sample_rows for cell in row)):
            raise InputError(
                f"No Chinese was found in {self.name}, and little English. If it is Chinese, name its encoding, "
                "as in --encoding gb18030."
            )

    def _scan(self) -> list[list[str]]:
        """Checks and counts all rows, and returns the texts of the first that are not empty."""
        sample_rows: list[list[str]] = []
        for row in self.reader.rows:
            self.row_count += 1
            self._check_width(row)
            self.has_trees = not isinstance(row.cells[0], str)
            if not _has_text(row):
                continue
            texts = list(map(cell_text, row.cells))
            if max(map(len, texts)) > MAX_LINE_LENGTH:
                raise InputError(
                    f"{self.name}, {self.reader.unit} {row.line}: longer than the limit of {MAX_LINE_LENGTH:,} "
                    "characters. Cut it into paragraphs."
                )
            self.segment_count = self.row_count
            self.size += sum(map(len, texts))
            if len(sample_rows) < SAMPLE_ROWS:
                sample_rows.append(texts)
        return sample_rows

    def _check_width(self, row: Row) -> None:
        if len(row.cells) != len(self.names):
            raise InputError(
                f"{self.name}, {self.reader.unit} {row.line}: the number of texts is {len(row.cells)}, not "
                f"{len(self.names)}. Give one for each of {', '.join(self.names)}."
            )

    def compute_digest(self) -> str:
        """Reads all rows again, as the file has them, and returns a hash that no encoding or packing changes.

        A stopped run goes on only if this is the same, so the way in which it is computed can never change.
        """
        sha256 = hashlib.sha256()
        for row in filter(_has_text, self._rows_as_read):
            fields = [str(row.line), row.id, row.document, *map(_serialize, row.cells), ""]
            sha256.update("\0".join(fields).encode(errors="replace"))
        return sha256.hexdigest()

    def rename(self, name: str) -> None:
        """Names its only column. Several columns keep their headers."""
        if len(self.names) == 1:
            self.names = [name]

    def drop_source_columns(self, source: "Input") -> None:
        """Leaves out of a translation's file the columns in the source's language, unless it has no others."""
        source_sample = source.samples[0]
        if len(self.names) == 1 or not source_sample:
            return
        language = main_language(source_sample)
        copies = [column for column, sample in enumerate(self.samples) if sample and main_language(sample) == language]
        kept = [column for column in range(len(self.names)) if column not in copies]
        if not copies or not kept:
            return
        if set(map(fingerprint, self.samples[copies[0]])).isdisjoint(map(fingerprint, source_sample)):
            message = f"{self.name} has another source than {source.name}. Only its translations are read."
            warnings.warn(message, InputWarning, stacklevel=2)
        self.reader = self.reader.only(kept)
        self.samples = [self.samples[column] for column in kept]
        self.names = self.reader.names
        if self.names[0].startswith("column "):  # it had no header
            self.rename(self.stem)

    def join_wrapped_lines(self) -> None:
        """Makes each paragraph a row, with the number of its first line."""
        rows = list(self.reader.rows)
        paragraphs = join_wrapped([cell_text(row.cells[0]) for row in rows])
        joined = [rows[paragraph.line_indices[0]]._replace(cells=[paragraph.text]) for paragraph in paragraphs]
        self.reader = replace(self.reader, rows=joined)
        self.row_count = self.segment_count = len(joined)

    def show_labels(self) -> None:
        """Puts each paragraph's automatic number before its text."""
        if self.reader.unit == "paragraph":
            rows = [row._replace(cells=[row.labelled(cell_text(row.cells[0]))]) for row in self.reader.rows]
            self.reader = replace(self.reader, rows=rows)

    def describe_length(self) -> str:
        unit = self.reader.unit if self.segment_count == 1 else f"{self.reader.unit}s"
        return f"{self.name} has {self.segment_count:,} {unit}"


def _has_text(row: Row) -> bool:
    return any(_VISIBLE.search(cell) if isinstance(cell, str) else cell for cell in row.cells)


def _serialize(cell: Cell) -> str:
    return cell if isinstance(cell, str) else "".join(format_conllu(sentence, {}) for sentence in cell)
