"""The inputs of one document, side by side, and the opening of files and folders as such documents."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, repeat
from pathlib import Path

from hypotaxis.core.errors import InputError
from hypotaxis.io.inline import TaggedText
from hypotaxis.io.input import Input
from hypotaxis.io.layout.column_order import match_columns
from hypotaxis.io.layout.file_pairing import is_blank, match_files
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.prose import ProseOptions
from hypotaxis.io.reader import Row


@dataclass(frozen=True)
class ParallelDocument:
    """The files of one document of a folder, or all the texts of a run that has no folder."""

    document: str  # its source's path within the folder, or nothing
    inputs: list[Input]  # the source first

    @property
    def count(self) -> int:
        """The number of segments."""
        return max(text.segment_count for text in self.inputs)

    @property
    def samples(self) -> list[list[str]]:
        """Texts from all over each column."""
        return [sample for text in self.inputs for sample in text.samples]

    def check_lengths(self) -> None:
        count = self.count
        if any(text.row_count < count for text in self.inputs):
            lengths = ", ".join(text.describe_length() for text in self.inputs)
            raise InputError(
                f"The texts differ in length: {lengths}. Each translation "
                "needs a line for every line of the source; leave it empty where nothing was translated. "
                "For whole texts that are not aligned, give --documents."
            )

    def tagged_cells(self) -> Iterator[list[TaggedText | None]]:
        """Yields the cells of each row with their inline tags, and None for those of a file that can have none."""
        columns: list[Iterable[Sequence[TaggedText | None]]] = [
            text.reader.tagged_cells() if text.reader.tagged_cells else repeat([None] * len(text.names))
            for text in self.inputs
        ]
        for cells_by_input in islice(zip(*columns, strict=False), self.count):
            yield [cell for cells in cells_by_input for cell in cells]

    def __iter__(self) -> Iterator[Row]:
        """Yields the source's rows, each with the cells of all inputs."""
        rows_read = 0
        for rows in islice(zip(*(text.reader.rows for text in self.inputs), strict=False), self.count):
            rows_read += 1
            cells = [cell for row in rows for cell in row.cells]
            own_cells = tuple(cell._replace(file=file) for file, row in enumerate(rows) for cell in row.own_cells)
            yield rows[0]._replace(cells=cells, document=self.document or rows[0].document, own_cells=own_cells)
        if rows_read < self.count:
            raise InputError(
                f"The input ended after {rows_read:,} of its {self.count:,} segments. Did it change meanwhile?"
            )


def as_folder(text: Text) -> Path | None:
    """Returns the path of a text that is a folder, and None for any other text."""
    if isinstance(text, os.PathLike) and os.path.isdir(text):  # noqa: PTH112 - unlike Path's, it raises nothing
        return Path(text)
    return None


@dataclass(frozen=True)
class DocumentOpener:
    """Opens texts with one set of options. `columns` are those of the source's file."""

    encoding: str | None
    columns: Columns | None
    pairs: bool
    documents: bool  # the texts are not aligned
    prose: ProseOptions | None
    source_only: bool
    keep_markup: bool

    def open_texts(self, source: Text, translations: Sequence[Text], references: Sequence[Text]) -> ParallelDocument:
        """Opens files or lists as one document."""
        inputs = [self._open_source(source)]
        inputs += [self._open_translation(text) for text in translations]
        inputs += [self._open_translation(text, "reference") for text in references]
        return self._assemble("", inputs)

    def open_folders(self, source: Path, translations: Sequence[Text]) -> list[ParallelDocument]:
        """Opens a document for each file of the source's folder. The first one's columns are named for the folders."""
        folders = [folder for folder in map(as_folder, translations) if folder]
        if len(folders) < len(translations):
            raise InputError(
                f"{source} is a folder, so each translation must be a folder with files of the same names."
            )
        matches = match_files(source, folders)
        blank = {path for path, counterparts in matches if not counterparts and is_blank(path)}
        if len(blank) == len(matches):  # then they are opened, to be refused
            blank.clear()

        documents = []
        for path, counterparts in matches:
            source_input = self._open_source([""] if path in blank else path)
            inputs = [source_input]
            for counterpart in counterparts:
                untranslated = [""] * source_input.segment_count
                inputs.append(self._open_translation(untranslated if is_blank(counterpart) else counterpart))
            documents.append(self._assemble(path.relative_to(source).as_posix(), inputs))

        first_inputs = documents[0].inputs
        for document in documents[1:]:
            for first, text in zip(first_inputs, document.inputs, strict=True):
                if len(first.names) == len(text.names) > 1:
                    text.keep_columns(match_columns(first.name, first.names, text.name, text.names))
        names = [folder.resolve().name for folder in (source, *folders)]
        if len(first_inputs) > len(names):  # one folder holds both sides
            names = ["source", "translation"]
        for text, name in zip(first_inputs, names, strict=True):
            text.rename(name)
        return documents

    def _open_source(self, text: Text) -> Input:
        return Input(text, "source", self.encoding, self.columns, self.pairs)

    def _open_translation(self, text: Text, role: str = "translation") -> Input:
        return Input(text, role, self.encoding, None, self.pairs)

    def _assemble(self, document: str, inputs: list[Input]) -> ParallelDocument:
        source, *translations = inputs
        for text in inputs:
            if self.prose:
                text.read_prose(self.prose, is_alone=not translations)
            if translations and not self.documents:
                text.keep_blank_rows()
        for translation in translations:
            translation.join_to(source, row_by_row=not self.documents)
        if self.source_only and len(source.names) > 1:
            source.keep_source()
        if not self.keep_markup:
            for text in inputs:
                text.hide_markup()
        return ParallelDocument(document, inputs)
