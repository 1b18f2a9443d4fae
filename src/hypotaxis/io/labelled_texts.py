"""Texts to classify or grade, with or without their labels."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.segment import cell_text
from hypotaxis.io.file import File
from hypotaxis.io.frames import frame_rows, is_frame
from hypotaxis.io.layout.alternating import Match
from hypotaxis.io.layout.delimited import is_bilingual
from hypotaxis.io.layout.file_pairing import files_in, is_blank
from hypotaxis.io.layout.header_row import MAX_HEADER_ROW
from hypotaxis.io.layout.table import Table
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.io.loose_markup import without_markup
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.prose import ProseOptions
from hypotaxis.io.reader import NumberedCells
from hypotaxis.io.registry import read_cells

Labelled = os.PathLike[str] | Mapping[str, Iterable[str]] | Iterable[tuple[str, object]]
_HeaderPatterns = Mapping[str, regex.Pattern[str]]  # for each field, what may head its column
_HEADERS = {
    "label": regex.compile(r"(?i)labels?|class|category|topic|level|grade|score|类别|分类|标签|类|等级|级别|难度"),
    "text": regex.compile(r"(?i)text|content|body|sentence|abstract|essay|passage|作文|课文|文本|内容|正文|句子|摘要"),
    "split": regex.compile(r"(?i)split"),
    "id": regex.compile(r"(?i)id|name|student|title|编号|序号|姓名|标题"),
}
_FRAME_NAME = "the table"
_QUOTED_CHARACTERS = 100  # of a string, in a message


class Item(NamedTuple):
    """One text, and where it comes from."""

    file: str
    line: int | None  # None where a whole file is one text
    id: str
    lines: list[str]
    label: str = ""
    split: str = ""  # the part of a data set that it belongs to, such as `train`


def read_items(
    text: Text, encoding: str | None, lines: bool = False, labelled: bool | str = False, match: Match | None = None
) -> Iterator[Item]:
    """Yields a text for each row of a table or item of a list. Any other file or string is one, unless `lines`.

    With `labelled`, a table must have labels too. A string there is the header of their column.
    With `match`, a file in which a source and its translation take turns gives only its source.
    """
    if is_frame(text):
        table = _read_table(_FRAME_NAME, list(frame_rows(text, _FRAME_NAME)), labelled, headed=True)
        yield from (row._replace(file="") for row in table)
    elif not isinstance(text, os.PathLike):
        text_lines = list(open_lines(text, "text"))
        if isinstance(text, str) and not lines:
            yield Item("", None, "", text_lines)
        else:
            yield from (Item("", number, "", [line]) for number, line in enumerate(text_lines, 1))
    elif Path(text).is_dir():
        for path in files_in(Path(text)):
            if is_blank(path):
                yield Item(str(path), None, "", [])
            else:
                yield from read_items(path, encoding, lines, match=match)
    else:
        yield from _read_file(File(Path(text)), encoding, lines, labelled, match)


def _read_file(
    file: File, encoding: str | None, lines: bool, labelled: bool | str, match: Match | None
) -> Iterable[Item]:
    table = read_cells(file, encoding, bool(labelled))
    if table is not None:
        shown = [(number, list(map(without_markup, cells))) for number, cells in table]
        return _read_table(file.name, shown, labelled)
    prose = ProseOptions(match, lines, documents=not lines, needs_pairs=False) if match else None
    rows = ParallelText(file, encoding=encoding, pairs=False, prose=prose, source_only=True)
    if lines:
        return [Item(file.name, row.line, row.id, [cell_text(row.cells[0])]) for row in rows]
    return [Item(file.name, None, "", [cell_text(row.cells[0]) for row in rows])]


def _read_table(name: str, rows: Sequence[NumberedCells], labelled: bool | str, headed: bool = False) -> Iterator[Item]:
    """Finds the columns by their headers. Failing those, the texts are the longest, and the labels repeat."""
    patterns = dict(_HEADERS)
    if isinstance(labelled, str):
        patterns["label"] = regex.compile("(?i)" + regex.escape(labelled))
    header, body = (rows[0][1], rows[1:]) if headed else _split_header(rows, patterns, min_width=2 if labelled else 1)
    columns = list(zip_longest(*(cells for _, cells in body), fillvalue=""))
    indices = _match_headers(header[: len(columns)], patterns)
    if isinstance(labelled, str) and "label" not in indices:
        raise InputError(f"{name} has no column {labelled!r}. Its header is: {', '.join(header) or 'missing'}.")
    if not labelled and "text" not in indices and (pairs := _table_of_pairs(name, rows, headed)):
        yield from (Item(name, row.line, row.id, [cell_text(row.cells[0])]) for row in pairs)
        return
    if columns and "text" not in indices:
        sizes = [sum(map(len, column)) for column in columns]
        indices["text"] = sizes.index(max(sizes))
    if labelled and "label" not in indices:
        indices["label"] = _guess_label_column(name, columns, taken=set(indices.values()))

    for row, (line, _) in enumerate(body):
        fields = dict.fromkeys(patterns, "") | {field: columns[index][row] for field, index in indices.items()}
        yield Item(name, line, fields["id"], [fields["text"]], fields["label"], fields["split"].casefold())


def _table_of_pairs(name: str, rows: Sequence[NumberedCells], headed: bool) -> Table | None:
    """Where a table holds a source with its translations, its texts are the source's, as for every other command."""
    if 2 * sum(is_bilingual(cells) for _, cells in rows) > len(rows):
        with suppress(InputError):  # no column is text
            table = Table(list(rows), name, headed=headed)
            return table if table.has_pairs else None
    return None


def _split_header(
    rows: Sequence[NumberedCells], patterns: _HeaderPatterns, min_width: int
) -> tuple[list[str], Sequence[NumberedCells]]:
    """Returns the header, which may be empty, and the rows below it."""
    first_rows = [cells for _, cells in rows[:MAX_HEADER_ROW]]
    for index, cells in enumerate(first_rows):
        if len(cells) >= min_width and _match_headers(cells, patterns):
            return cells, rows[index + 1 :]
    if _starts_with_field_names(first_rows):
        return first_rows[0], rows[1:]
    return [], rows


def _starts_with_field_names(rows: Sequence[list[str]]) -> bool:
    """Tells whether the first row has one English word in each cell, and no other row has only single words."""
    if len(rows) < 2 or not all(cell.isidentifier() and cell.isascii() for cell in rows[0]):
        return False
    return not any(all(map(str.isidentifier, cells)) for cells in rows[1:])


def _match_headers(header: Sequence[str], patterns: _HeaderPatterns) -> dict[str, int]:
    """Returns the first column of each field that the header names."""
    indices: dict[str, int] = {}
    for field, pattern in patterns.items():
        for index, cell in enumerate(header):
            if pattern.fullmatch(cell):
                indices.setdefault(field, index)
    return indices


def _guess_label_column(name: str, columns: Sequence[Sequence[str]], taken: set[int]) -> int:
    """Returns the only column left that has several values, of which some repeat."""
    repeating = {index for index, column in enumerate(columns) if 1 < len(set(column)) < len(column)}
    candidates = repeating - taken
    if len(candidates) != 1:
        raise InputError(f"Cannot tell which column of {name} has the labels. Head it `label`, and the texts `text`.")
    return candidates.pop()


def read_labelled(
    examples: Labelled, encoding: str | None, column: str | None = None, match: Match | None = None
) -> list[Item]:
    """Reads a table, a folder with a subfolder for each label, a mapping from labels to texts, or (text, label) pairs.

    `column` is the header of a table's labels. Labels that differ only in case are spelt as the first of them is.
    """
    if isinstance(examples, str):
        raise InputError(
            f"A string is read as text. For a file or folder pass Path({examples[:_QUOTED_CHARACTERS]!r})."
        )
    if isinstance(examples, Mapping):
        texts = _read_pairs((text, label) for label, group in examples.items() for text in group)
    elif is_frame(examples):
        texts = list(_read_table(_FRAME_NAME, list(frame_rows(examples, _FRAME_NAME)), column or True, headed=True))
    elif not isinstance(examples, os.PathLike):
        texts = _read_pairs(examples)
    elif Path(examples).is_dir():
        texts = _read_subfolders(Path(examples), encoding, match)
    else:
        texts = list(read_items(examples, encoding, labelled=column or True))

    spellings: dict[str, str] = {}
    for text in texts:
        if not text.label or not any(map(str.isalnum, "".join(text.lines))):
            raise InputError(
                f"{text.file}, row {text.line or 1}: a text and a label are needed. Fill them in, or delete the row."
            )
        spellings.setdefault(text.label.casefold(), text.label)
    return [text._replace(label=spellings[text.label.casefold()]) for text in texts]


def _read_pairs(pairs: Iterable[tuple[str, object]]) -> list[Item]:
    return [
        Item("The texts", number, "", list(open_lines(text, "text")), str(label))
        for number, (text, label) in enumerate(pairs, 1)
    ]


def _read_subfolders(folder: Path, encoding: str | None, match: Match | None) -> list[Item]:
    paths = files_in(folder)
    for path in paths:
        if path.parent == folder:
            raise InputError(f"{path} has no label. Put each text in a subfolder that is named for its label.")
    texts = []
    for path in paths:
        label = path.relative_to(folder).parts[0]
        texts += [text._replace(label=label) for text in read_items(path, encoding, match=match)]
    return texts
