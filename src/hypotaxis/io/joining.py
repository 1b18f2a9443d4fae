"""Finds which row of a translation's file belongs to each row of the source, by what the two files say."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from hypotaxis.core.errors import InputError
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.segment import cell_text
from hypotaxis.io.reader import Reader, Row, has_text, quoted

Order = list[int | None]  # for each row of the source, the index of its translation's row, or None if it is blank
_Key = Callable[[Row], tuple[Hashable, ...] | None]  # None for a row that says nothing


class NamedReader(NamedTuple):
    name: str
    reader: Reader

    def place(self, row: Row) -> str:
        return f"{self.name}, {self.reader.unit} {row.line}"


def find_order(source: NamedReader, translation: NamedReader, repeated_source: int | None) -> Order | None:
    """Joins by the column that repeats the source, or else by documents and ids. None means row by row.

    Raises:
        InputError: If a row of either file has no partner.
    """
    if repeated_source is not None:
        if _in_step(source, translation, partial(_same_text, column=repeated_source)):
            return None
        return _match(source, _text_key(0), translation, _text_key(repeated_source), by_text=(0, repeated_source))
    if _in_step(source, translation, _same_labels) or "cue" in (source.reader.unit, translation.reader.unit):
        return None  # a cue's number is only its position
    fields = [field for field in ("document", "id") if _share_values(source, translation, field)]
    if not fields:
        return None

    def label_key(row: Row) -> tuple[Hashable, ...] | None:
        labels = tuple(getattr(row, field) for field in fields)
        return labels if any(labels) or has_text(row) else None

    if _in_step(source, translation, lambda source_row, row: label_key(source_row) == label_key(row)):
        return None
    if "id" in fields:
        _check_distinct(translation, label_key)
    return _match(source, label_key, translation, label_key)


def _in_step(source: NamedReader, translation: NamedReader, agree: Callable[[Row, Row], bool]) -> bool:
    """Tells whether the files agree row by row. Rows that only one has may be blank, or have no id."""
    blank = Row(0, [""] * len(translation.reader.names))
    for source_row, row in zip_longest(source.reader.rows, translation.reader.rows):
        if source_row and row:
            agrees = agree(source_row, row)
        else:
            agrees = not has_text(source_row or row) or agree(source_row or blank, row or blank)
        if not agrees:
            return False
    return True


def _same_labels(source_row: Row, row: Row) -> bool:
    return (source_row.id, source_row.document) == (row.id, row.document)


def _same_text(source_row: Row, row: Row, column: int) -> bool:
    source_text = cell_text(source_row.cells[0])
    repeated_text = cell_text(row.cells[column])
    return source_text == repeated_text or fingerprint(source_text) == fingerprint(repeated_text)


def _text_key(column: int) -> _Key:
    def key(row: Row) -> tuple[Hashable, ...] | None:
        text = cell_text(row.cells[column])
        return (fingerprint(text),) if text.strip() else None

    return key


def _share_values(source: NamedReader, translation: NamedReader, field: str) -> bool:
    """Ids or documents that have no value in common are of two schemes, and say nothing."""

    def values(text: NamedReader) -> Iterator[str]:
        return filter(None, (getattr(row, field) for row in text.reader.rows))

    return any(values(source)) and not set(values(translation)).isdisjoint(values(source))


def _check_distinct(text: NamedReader, key: _Key) -> None:
    seen = set()
    for row in text.reader.rows:
        if row.id and key(row) in seen:
            raise InputError(
                f"{text.place(row)}: the id {row.id} is used twice, and the rows are not in the source's order. "
                "Give each row its own id."
            )
        seen.add(key(row))


def _match(
    source: NamedReader,
    source_key: _Key,
    translation: NamedReader,
    translation_key: _Key,
    by_text: tuple[int, int] | None = None,
) -> Order:
    """Rows that have one key are joined in their order. `by_text` are the two columns that hold the source."""

    def mismatch(text: NamedReader, row: Row, other: NamedReader) -> InputError:
        if by_text:
            column = by_text[text is translation]
            label = f"the source {quoted(cell_text(row.cells[column]))}"
            return InputError(
                f"{text.place(row)}: {label} has no row in {other.name}. The sources of the two files differ. "
                "Give files of one source, with an empty translation where there is none."
            )
        label = f"the id {row.id}" if row.id else f"this row of {row.document or 'text'}"
        return InputError(
            f"{text.place(row)}: {label} has no partner in {other.name}. Give both files the same rows and ids, "
            "with an empty translation where there is none."
        )

    rows = list(translation.reader.rows)
    unused: dict[Hashable, deque[int]] = defaultdict(deque)
    for index, row in enumerate(rows):
        if has_text(row) or translation_key(row):
            unused[translation_key(row)].append(index)
    order: Order = []
    for row in source.reader.rows:
        key = source_key(row)
        if key is not None and not unused[key]:
            raise mismatch(source, row, translation)
        order.append(unused[key].popleft() if unused[key] else None)
    if left_over := [index for indices in unused.values() for index in indices]:
        raise mismatch(translation, rows[min(left_over)], source)
    return order
