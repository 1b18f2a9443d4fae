"""Texts to classify, with or without their labels."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.segment import cell_text
from hypotaxis.io.file import File
from hypotaxis.io.layout.file_pairing import files_in, is_blank
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.registry import read_cells

Labelled = os.PathLike[str] | Mapping[str, Iterable[str]] | Iterable[tuple[str, object]]
_HEADERS = {
    "label": regex.compile(r"(?i)labels?|class|category|topic|level|grade|score|类别|分类|标签|类|等级|级别|难度"),
    "text": regex.compile(r"(?i)text|content|body|sentence|abstract|essay|passage|作文|课文|文本|内容|正文|句子|摘要"),
    "split": regex.compile(r"(?i)split"),
    "id": regex.compile(r"(?i)id|name|student|title|编号|序号|姓名|标题"),
}


class Item(NamedTuple):
    file: str
    line: int | None  # None where a whole file is one text
    id: str
    lines: list[str]
    label: str = ""
    split: str = ""


def _table(file: File, rows: list[tuple[int, list[str]]], labelled: bool | str) -> Iterator[Item]:
    """By their headers; else the texts are the longest column, and the labels the one with the fewest values."""
    named = {"label": regex.compile("(?i)" + regex.escape(labelled))} if isinstance(labelled, str) else {}
    top = next(
        (
            at
            for at, (_, cells) in enumerate(rows[:10])
            if len(cells) > bool(labelled)
            and any(own.fullmatch(cell) for own in (_HEADERS | named).values() for cell in cells)
        ),
        None,
    )
    if top is None and len(rows) > 1 and all(cell.isidentifier() and cell.isascii() for cell in rows[0][1]):
        top = 0 if all(any(not cell.isidentifier() for cell in cells) for _, cells in rows[1:10]) else None
    header, body = ([], rows) if top is None else (rows[top][1], rows[top + 1 :])
    columns = list(zip_longest(*(cells for _, cells in body), fillvalue=""))
    found = {
        key: next((at for at, cell in enumerate(header[: len(columns)]) if own.fullmatch(cell)), None)
        for key, own in (_HEADERS | named).items()
    }
    if named and found["label"] is None:
        raise InputError(f"{file.name} has no column {labelled!r}. Its header is: {', '.join(header) or 'missing'}.")
    if found["text"] is None:
        found["text"] = max(range(len(columns)), key=lambda at: sum(map(len, columns[at])), default=None)
    if labelled and found["label"] is None:
        others = [at for at, own in enumerate(columns) if at not in found.values() and 1 < len(set(own)) < len(own)]
        if len(others) != 1:
            raise InputError(
                f"Cannot tell which column of {file.name} has the labels. Head it `label`, and the texts `text`."
            )
        found["label"] = others[0]
    for row, (line, _) in enumerate(body):
        cells = {key: "" if at is None else columns[at][row] for key, at in found.items()}
        yield Item(file.name, line, cells["id"], [cells["text"]], cells["label"], cells["split"].casefold())


def read_items(text: Text, encoding: str | None, lines: bool = False, labelled: bool | str = False) -> Iterator[Item]:
    """A table has a text a row. Any other file is one text or, with `lines`, one a line, as a list is."""
    if not isinstance(text, os.PathLike):
        given = list(open_lines(text, "text"))
        yield from (
            [Item("", None, "", given)]
            if isinstance(text, str) and not lines
            else (Item("", at, "", [own]) for at, own in enumerate(given, 1))
        )
    elif Path(text).is_dir():
        for path in files_in(Path(text)):
            yield from [Item(str(path), None, "", [])] if is_blank(path) else read_items(path, encoding, lines)
    elif (rows := read_cells(file := File(Path(text)), encoding, bool(labelled))) is not None:
        yield from _table(file, rows, labelled)
    else:
        found = [
            (row.line, row.id, cell_text(row.cells[0])) for row in ParallelText(file, encoding=encoding, pairs=False)
        ]
        whole = Item(file.name, None, "", [own for _, _, own in found])
        yield from (Item(file.name, line, key, [own]) for line, key, own in found) if lines else [whole]


def read_labelled(given: Labelled, encoding: str | None, column: str | None = None) -> list[Item]:
    """A table, a folder with a subfolder for each label, a mapping from labels to texts, or (text, label) pairs."""
    if isinstance(given, str):
        raise InputError(f"A string is read as text. For a file or folder pass Path({given[:100]!r}).")
    if isinstance(given, os.PathLike) and (folder := Path(given)).is_dir():
        paths = files_in(folder)
        if loose := [path for path in paths if path.parent == folder]:
            raise InputError(f"{loose[0]} has no label. Put each text in a subfolder that is named for its label.")
        items = [
            item._replace(label=path.relative_to(folder).parts[0])
            for path in paths
            for item in read_items(path, encoding)
        ]
    elif isinstance(given, os.PathLike):
        items = list(read_items(given, encoding, labelled=column or True))
    else:
        pairs = (
            [(own, label) for label, texts in given.items() for own in texts] if isinstance(given, Mapping) else given
        )
        items = [
            Item("The texts", at, "", list(open_lines(own, "text")), str(label))
            for at, (own, label) in enumerate(pairs, 1)
        ]
    spellings: dict[str, str] = {}
    for item in items:
        if not item.label or not any(map(str.isalnum, "".join(item.lines))):
            raise InputError(
                f"{item.file}, row {item.line or 1}: a text and a label are needed. Fill them in, or delete the row."
            )
    return [item._replace(label=spellings.setdefault(item.label.casefold(), item.label)) for item in items]
