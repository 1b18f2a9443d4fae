"""One file or list that a command is given, read through once to check it, count it and take a sample."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.foreign import main_foreign_language
from hypotaxis.core.language import detect_language, main_language
from hypotaxis.core.limits import MAX_LINE_LENGTH
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.segment import Cell, cell_text
from hypotaxis.io.file import File
from hypotaxis.io.format import InputFile
from hypotaxis.io.formats.conllu import format_conllu
from hypotaxis.io.joining import NamedReader, find_order
from hypotaxis.io.layout.alternating import Match
from hypotaxis.io.layout.columns import JUDGED_CELLS
from hypotaxis.io.layout.headers import is_unheaded, names_text
from hypotaxis.io.layout.notes import columns_of_notes
from hypotaxis.io.layout.pinyin import is_pinyin
from hypotaxis.io.layout.sampling import EvenSample, even_sample
from hypotaxis.io.layout.symptoms import looks_misdecoded
from hypotaxis.io.layout.table import CHOOSE_COLUMNS, Columns
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.io.loose_markup import with_markup_hidden, without_markup
from hypotaxis.io.prose import (
    PROSE_UNITS,
    ProseOptions,
    as_pairs,
    has_wrapped_lines,
    with_lines_joined,
    with_loose_pairs,
)
from hypotaxis.io.reader import LeftOut, Reader, Reiterable, Row, has_text, quoted
from hypotaxis.io.registry import input_format, read_file, read_lines

_TABLE_UNITS = "row", "line"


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
        self._rows_as_read = self.reader.rows
        self._dropped: list[LeftOut] = []
        self.is_unwrapped = False  # whether wrapped lines were joined
        self._take(self.reader)
        if self.path and not self.segment_count:
            raise InputError(f"There is no text in {self.name}. Give a sentence or a paragraph a line.")
        if not self.has_trees and (self.path or role == "source"):  # a listed translation is only flagged
            self._check_languages()

    def _check_languages(self) -> None:
        """Refuses a text in a third language. Of a table's further columns, those in one are left out already."""
        all_samples = "".join(cell for sample in self.samples for cell in sample)
        encoding_advice = ""
        if self.path and looks_misdecoded(all_samples):
            encoding_advice = (
                f"No Chinese was found in {self.name}, and little English. If it is Chinese, name its encoding, "
                "as in --encoding gb18030."
            )
        for name, sample in zip(self.names, self.samples, strict=True):
            texts = [text for text in even_sample(sample, JUDGED_CELLS) if not is_pinyin(text)]
            if language := main_foreign_language(texts):
                place = self.name if len(self.names) == 1 else f"{self.name}, {name},"
                raise InputError(f"{place} is in {language}. {encoding_advice or 'Give text in Chinese or English.'}")
        if encoding_advice:
            raise InputError(encoding_advice)

    def _take(self, reader: Reader) -> None:
        """Makes this its reader, and checks, counts and samples all rows."""
        self.reader = reader
        self.names = reader.names  # of its columns
        self.has_trees = False
        self.has_labels = False  # whether any row has an id or a document
        self._has_markup = False
        self.row_count = 0
        self.segment_count = 0  # the rows, less the empty ones at the end of a file
        self.size = 0  # in characters
        samples: list[EvenSample[str]] = [EvenSample() for _ in self.names]
        for row in reader.rows:
            self.row_count += 1
            self._check_width(row)
            if not has_text(row):
                continue
            self.has_trees = not isinstance(row.cells[0], str)
            self.has_labels = self.has_labels or bool(row.id or row.document)
            self.segment_count = self.row_count
            for sample, text in zip(samples, map(cell_text, row.cells), strict=True):
                if len(text) > MAX_LINE_LENGTH:
                    raise InputError(
                        f"{self.name}, {reader.unit} {row.line}: longer than the limit of {MAX_LINE_LENGTH:,} "
                        "characters. Cut it into paragraphs."
                    )
                if text:
                    self.size += len(text)
                    self._has_markup = self._has_markup or without_markup(text) != text
                    sample.add(text)
        if not self.path:
            self.segment_count = self.row_count  # a list gets a result for each of its items
        self.piece_counts = [sample.count for sample in samples]  # each column's filled cells
        # Cells that have a letter, from all over each column.
        self.samples = [[text for text in sample.items if any(map(str.isalpha, text))] for sample in samples]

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
        for row in filter(has_text, self._rows_as_read):
            fields = [str(row.line), row.id, row.document, *map(_serialize, row.cells), ""]
            sha256.update("\0".join(fields).encode(errors="replace"))
        return sha256.hexdigest()

    def rename(self, name: str) -> None:
        """Names its only column. Several columns keep their headers."""
        if len(self.names) == 1:
            self.names = [name]

    def read_prose(self, options: ProseOptions, is_alone: bool) -> None:
        """Joins wrapped lines, pairs paragraphs that translate each other, and drops columns that translate nothing.

        Beside other texts, the lines of plain text stand for segments, and stay as they are.
        """
        if any(self.reader.loose_paragraphs):
            self._take(with_loose_pairs(self.reader, main_language(self.samples[0]), options.match))
        if self.file and not self.file.columns:
            self._drop_notes(options.match)
        if not self.path or self.has_trees or len(self.names) > 1 or self.reader.unit not in PROSE_UNITS:
            return
        lines_are_free = is_alone and not options.lines
        if lines_are_free and not options.documents and has_wrapped_lines(self.reader):
            self._take(with_lines_joined(self.reader))
            self.is_unwrapped = True
        if lines_are_free or self.reader.unit == "paragraph":
            options = replace(options, needs_pairs=options.needs_pairs and is_alone)
            if pairs := as_pairs(self.reader, self.name, self.samples[0], options):
                self._take(pairs)
                self._rows_as_read = pairs.rows

    def _drop_notes(self, match: Match) -> None:
        """Under a header of its own, a column that translates nothing may as well be a system whose rows slipped."""
        if len(self.names) < 3 or self.reader.unit not in _TABLE_UNITS or all(map(names_text, self.names[1:])):
            return
        notes = [column for column in columns_of_notes(self.reader.rows, match) if not names_text(self.names[column])]
        for column in notes:
            if not is_unheaded(self.names[column]):
                raise InputError(
                    f"{self.name}: the column {self.names[column]} does not translate its source, as in "
                    f"{quoted(self.samples[column][0])}. It may hold notes, or be out of order. {CHOOSE_COLUMNS}"
                )
        for column in notes:
            example = quoted(self.samples[column][0])
            self._dropped.append(LeftOut(self.names[column], self.piece_counts[column], example, CHOOSE_COLUMNS))
        if notes:
            self.keep_columns([column for column in range(len(self.names)) if column not in notes])

    def keep_blank_rows(self) -> None:
        """Puts back the empty rows of a table of one column, as they keep the others beside their counterparts."""
        if self.reader.spaced_rows:
            self._take(replace(self.reader, rows=self.reader.spaced_rows))

    @property
    def left_out(self) -> list[LeftOut]:
        return [*self.reader.left_out, *self._dropped]

    def keep_source(self) -> None:
        for name, sample, piece_count in list(zip(self.names, self.samples, self.piece_counts, strict=True))[1:]:
            if sample:
                self._dropped.append(LeftOut(f"the translation {name}", piece_count, quoted(sample[0])))
        self.keep_columns([0])

    def keep_columns(self, columns: list[int]) -> None:
        self.reader = self.reader.only(columns)
        self.names = self.reader.names
        self.samples = [self.samples[column] for column in columns]
        self.piece_counts = [self.piece_counts[column] for column in columns]

    def join_to(self, source: "Input", row_by_row: bool) -> None:
        """Leaves out of a translation's file the columns in the source's language, unless it has no others.

        With `row_by_row`, its rows are put in the source's order, as far as those columns or its ids tell that.
        """
        copies = self._columns_like(source.samples[0])
        if row_by_row and (copies or (self.has_labels and source.has_labels)):
            named_readers = NamedReader(source.name, source.reader), NamedReader(self.name, self.reader)
            order = find_order(*named_readers, repeated_source=copies[0] if copies else None)
            if order is not None:
                self._take(self.reader.reordered(order))
                self._rows_as_read = self.reader.rows
        if copies:
            self.keep_columns([column for column in range(len(self.names)) if column not in copies])
            if is_unheaded(self.names[0]):
                self.rename(self.stem)

    def _columns_like(self, source_sample: list[str]) -> list[int]:
        """Returns the columns that repeat the source or are in its language, the most alike first, but never all."""
        if len(self.names) == 1 or not source_sample:
            return []
        fingerprints = set(map(fingerprint, source_sample))
        overlaps = [len(fingerprints.intersection(map(fingerprint, sample))) for sample in self.samples]
        language = main_language(source_sample)
        alike = [column for column, sample in enumerate(self.samples) if sample and main_language(sample) == language]
        if len(alike) == len(self.names):  # as where the direction changes from row to row
            alike = [column for column in alike if 2 * overlaps[column] > len(fingerprints)][:1]
        return sorted(alike, key=lambda column: -overlaps[column])

    def turn_to_one_direction(self) -> None:
        """Swaps the two texts of each row that runs against the usual direction."""
        if len(self.names) != 2 or self.has_trees:
            return
        language = main_language(self.samples[0])

        def turn(row: Row) -> Row:
            source, translation = (detect_language(cell_text(cell)) for cell in row.cells)
            return row._replace(cells=row.cells[::-1]) if source != language == translation else row

        if any(detect_language(text) != language for text in self.samples[0]):
            rows = self.reader.rows
            self._take(replace(self.reader, rows=Reiterable(lambda: map(turn, rows))))

    def hide_markup(self) -> None:
        """Takes HTML tags and entities out of a file whose format has no markup of its own."""
        if self._has_markup and self.file and input_format(self.file).may_hold_html:
            self.reader = with_markup_hidden(self.reader)

    def regroup(self, regroup: Callable[[Iterable[Row]], Iterator[Row]]) -> None:
        """Makes its rows those that `regroup` gives for them, which are counted and not kept."""
        rows = self.reader.rows
        segment_count = self.segment_count
        self.reader = replace(self.reader, rows=Reiterable(lambda: regroup(islice(rows, segment_count))))
        self.row_count = self.segment_count = sum(1 for _ in self.reader.rows)

    def show_labels(self) -> None:
        """Puts each paragraph's automatic number before its text."""
        if self.reader.unit == "paragraph":
            rows = [row._replace(cells=[row.labelled(cell_text(row.cells[0]))]) for row in self.reader.rows]
            self.reader = replace(self.reader, rows=rows)

    def describe_length(self) -> str:
        unit = self.reader.unit if self.segment_count == 1 else f"{self.reader.unit}s"
        return f"{self.name} has {self.segment_count:,} {unit}"


def _serialize(cell: Cell) -> str:
    return cell if isinstance(cell, str) else "".join(format_conllu(sentence, {}) for sentence in cell)
