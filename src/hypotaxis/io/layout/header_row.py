"""Tells where a table's body starts, below any title and header, by how its first rows differ from all the others."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import regex

from hypotaxis.core.language import HAN, weighted_length
from hypotaxis.io.layout import headers
from hypotaxis.io.layout.columns import SENTENCE_MARK
from hypotaxis.io.layout.delimited import is_bilingual

Cells = Sequence[str]
MAX_HEADER_ROW = 10  # a title may stand above it
MAX_HEADER_LENGTH = 40  # characters in one of its cells
MAX_TITLE_ROWS = 3  # where no header follows them
MIN_BODY_ROWS = 3  # fewer do not show what the rows of a table are like
MAX_ONE_SIDED_SHARE = 0.1  # of the rows. Where more have no translation, a first row without one is no title.
_FINAL_STOP = regex.compile(r"[。！？.!?]\W*$")
_FIELD_NAME = regex.compile(r"[a-z][a-z\d_.]*")
# A word or two, as in `权利要求` and `Claims`. With a number, it is the heading of a chapter.
_PLAIN_LABEL = regex.compile(r"(?!第)\p{Han}{1,5}|\p{Latin}[\p{Latin}-]*(?: \p{Latin}+)?")


class TableStart(NamedTuple):
    header_index: int | None
    body_index: int


def find_start(rows: Sequence[Cells], width: int, named: Collection[str]) -> TableStart:
    """Judges a table's first rows, which a sample of the others follows.

    `named` are the names or numbers of the columns that the user chose, in lower case. A row that has such a name is
    the header. With numbers alone, no row is taken for a header that could be a pair.
    """
    names = {name for name in named if not name.isdecimal()}
    for index, cells in enumerate(rows[:MAX_HEADER_ROW]):
        if not names.isdisjoint(map(str.casefold, cells)):
            return TableStart(index, index + 1)

    header_index = None
    for index, cells in enumerate(rows[:MAX_HEADER_ROW]):
        if _filled_count(cells) >= min(width, 2) and _is_header(cells, rows[index + 1 :], keep_pairs=bool(named)):
            header_index = index
            if any(map(headers.names_text, cells)):
                break
        elif width == 1 or _is_pair(cells) or any(map(_FINAL_STOP.search, cells[1:])):
            break
    if header_index is None:
        return TableStart(None, _count_title_rows(rows))
    return TableStart(header_index, header_index + 1)


def _filled_count(cells: Cells) -> int:
    return sum(map(bool, cells))


def _is_pair(cells: Cells) -> bool:
    """Tells whether a row has both languages, and is no line of a title such as `项目： | Manual`."""
    return is_bilingual(cells) and not cells[0].endswith((":", "："))


def _is_prose(cells: Cells) -> bool:
    return any(weighted_length(cell) > MAX_HEADER_LENGTH or SENTENCE_MARK.search(cell) for cell in cells)


def _is_header(cells: Cells, below: Sequence[Cells], keep_pairs: bool) -> bool:
    """A header has short labels, which name a text or are unlike the rows below."""
    labels = [cell for cell in cells if cell]
    if headers.EXPORTED_SOURCE in labels:
        return True
    if any(len(label) > MAX_HEADER_LENGTH or SENTENCE_MARK.search(label) for label in labels):
        return False
    if _names_a_text(labels):
        return True
    if len(set(labels)) < max(len(labels), 2) or not any(map(is_bilingual, below)):
        return False
    if _stands_over_numbers(cells, below):
        return True
    prose_count = sum(map(_is_prose, below))
    if not is_bilingual(labels):
        return 2 * prose_count >= len(below) or all(map(_is_field_name, labels))
    return not keep_pairs and prose_count == len(below) >= MIN_BODY_ROWS and all(map(_PLAIN_LABEL.fullmatch, labels))


def _names_a_text(labels: Cells) -> bool:
    """English beside Chinese may be its translation, as in `输出 | output`, and counts only if it names a language."""
    if not is_bilingual(labels[:2]):
        return any(map(headers.names_text, labels))
    return any(headers.names_text(label) if HAN.search(label) else headers.names_language(label) for label in labels)


def _is_field_name(label: str) -> bool:
    return bool(_FIELD_NAME.fullmatch(label) or headers.METADATA.fullmatch(label))


def _stands_over_numbers(cells: Cells, below: Sequence[Cells]) -> bool:
    for index, label in enumerate(cells):
        column = [row[index] for row in below if index < len(row)]
        if label.isalpha() and len(column) >= MIN_BODY_ROWS and all(map(str.isdecimal, column)):
            return True
    return False


def _count_title_rows(rows: Sequence[Cells]) -> int:
    """A title is a row or a few of one cell each, with no final stop, above rows that have both languages."""
    count = 0
    while count < len(rows) and _filled_count(rows[count]) == 1 and not any(map(_FINAL_STOP.search, rows[count])):
        count += 1
    body = rows[count:]
    if count > MAX_TITLE_ROWS or len(body) < 2 or not any(map(is_bilingual, body)):
        return 0
    one_sided_count = sum(_filled_count(cells) == 1 for cells in body)
    return count if one_sided_count <= MAX_ONE_SIDED_SHARE * len(body) else 0
