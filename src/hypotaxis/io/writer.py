"""Writes to any number of outputs, each in the format that its suffix names.

A command says what it has to write, and names no format. Where it can write several kinds of content, `group_outputs`
tells which output takes which:

    termbases, tables = group_outputs(output, Content.TERMS, Content.ROWS)
    with writing_terms(termbases, inputs) as add_term, writing_rows(tables, inputs, columns) as add_row:
        ...

`inputs` are the files that the command reads, which no output may replace. Every file is written whole or not at all.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

from hypotaxis.core.atomic import Outputs, open_output, output_paths
from hypotaxis.core.errors import InputError
from hypotaxis.io.format import (
    Add,
    Content,
    DraftHeader,
    Format,
    ParallelUnit,
    RowDict,
    RowLayout,
    TermUnit,
    Writing,
    write_utf8,
)
from hypotaxis.io.formats.jsonl import json_line
from hypotaxis.io.formats.plain_text import PLAIN_TEXT
from hypotaxis.io.original import DraftUnit, Original
from hypotaxis.io.registry import all_formats, format_by_suffix, list_alternatives, output_format, output_suffixes

T = TypeVar("T")
MESSAGES = Path("--")  # as an output, standard error
# What `analyze` can make of a result, the fullest first.
RESULT_CONTENTS = Content.PAGE, Content.RECORDS, Content.ARROW, Content.SHEETS, Content.PARALLEL, Content.ROWS


def unknown_output(path: Path, suffixes: Iterable[str], hint: str = "") -> InputError:
    """The error for an output whose suffix is none of those that a command can write."""
    return InputError(f"Cannot tell what to write to {path}. End its name in {', '.join(suffixes)}.{hint}")


def group_outputs(outputs: Outputs, *contents: Content) -> list[list[Path]]:
    """For each kind of content, the outputs that take it. An output takes the first kind that its format can write.

    An output that can take none is refused.
    """
    groups: dict[Content, list[Path]] = {content: [] for content in contents}
    for path in output_paths(outputs):
        format = output_format(path)
        if format is None or not format.can_write(*contents):
            raise unknown_output(path, output_suffixes(*contents))
        groups[next(filter(format.can_write, contents))].append(path)
    return list(groups.values())


def result_suffixes() -> list[str]:
    """The suffixes under which a result can be saved. Plain text is not among them, since it names no layout."""
    return [suffix for suffix in output_suffixes(*RESULT_CONTENTS) if suffix not in PLAIN_TEXT.suffixes]


@contextmanager
def writing_each(
    outputs: Sequence[Path], inputs: Sequence[Path], start: Callable[[Path, BinaryIO], Writing[T]]
) -> Iterator[Add[T]]:
    """Opens all outputs, calls `start` on each, and gives one function that adds to them all."""
    with ExitStack() as stack:
        files = [
            sys.stderr.buffer if path == MESSAGES else stack.enter_context(open_output(path, inputs))
            for path in outputs
        ]
        adders = [stack.enter_context(start(path, file)) for path, file in zip(outputs, files, strict=True)]

        def add_to_all(content: T) -> None:
            for add in adders:
                add(content)

        yield add_to_all


def _writing(outputs: Outputs, inputs: Sequence[Path], content: Content) -> Writing[T]:
    """For the kinds of content whose writers take only the file."""
    (paths,) = group_outputs(outputs, content)
    return writing_each(paths, inputs, lambda path, file: getattr(output_format(path), content.value)(file))


def writing_plain_text(outputs: Outputs, inputs: Sequence[Path]) -> Writing[str]:
    """Gives a function that writes text for people to read, line breaks included."""
    return _writing(outputs, inputs, Content.TEXT)


def writing_page(outputs: Outputs, inputs: Sequence[Path]) -> Writing[str]:
    """Gives a function that writes a whole page of HTML."""
    return _writing(outputs, inputs, Content.PAGE)


def writing_terms(outputs: Outputs, inputs: Sequence[Path]) -> Writing[TermUnit]:
    """Gives a function that adds an entry to a termbase."""
    return _writing(outputs, inputs, Content.TERMS)


@contextmanager
def writing_records(outputs: Outputs, inputs: Sequence[Path]) -> Iterator[Add[RowDict]]:
    """Gives a function that writes a record whole, with all that is nested in it."""
    paths = output_paths(outputs)
    lines: Writing[str] = _writing(paths, inputs, Content.RECORDS)
    with lines as add_line:

        def add(record: RowDict) -> None:
            if paths:
                add_line(json_line(record))

        yield add


@contextmanager
def _writing_rows_to(file: BinaryIO, format: Format | None, layout: RowLayout) -> Iterator[Add[RowDict]]:
    """A format that has no rows takes them as parallel units, whose notes are the other columns."""
    assert format
    if format.write_rows:
        with format.write_rows(file, layout) as add_row:
            yield add_row
        return
    note_columns = [column for column in layout.columns if column not in ("id", *layout.sides)]

    def as_unit(row: RowDict) -> ParallelUnit:
        sides = [(column, row[column]) for column in layout.sides]
        notes = [(column, str(row[column] or "")) for column in note_columns]
        return ParallelUnit(row["id"], sides, notes)

    assert format.write_parallel
    with format.write_parallel(file) as add_unit:
        yield lambda row: add_unit(as_unit(row))


@contextmanager
def writing_rows(
    outputs: Outputs,
    inputs: Sequence[Path],
    keys: Sequence[str],
    sides: Sequence[str] = (),
    bare: bool = False,
) -> Iterator[Add[RowDict]]:
    """Gives a function that writes the `keys` of a row. Standard output gets TSV.

    Rows with an `id` and two `sides` of text can be parallel text too. With `bare`, TSV holds only the sides and any
    id, as corpora do.
    """
    paths = output_paths(outputs)
    contents = (Content.ROWS, Content.PARALLEL) if sides else (Content.ROWS,)
    group_outputs(paths, *contents)
    layout = RowLayout(keys, sides, bare)
    with writing_each(paths, inputs, lambda path, file: _writing_rows_to(file, output_format(path), layout)) as add:

        def add_row(row: RowDict) -> None:
            if paths:
                add({key: row[key] for key in keys})

        yield add_row


def draft_suffixes() -> list[str]:
    """The usual suffix of each format that holds drafts, plain text aside."""
    return [format.suffixes[0] for format in all_formats() if format.write_drafts and format is not PLAIN_TEXT]


def check_draft_outputs(outputs: Outputs) -> None:
    """Refuses an output whose suffix promises a format that holds no drafts. An unknown suffix gets plain text."""
    for path in output_paths(outputs):
        format = format_by_suffix(path.suffix.lower(), all_formats())
        if format is None or format.holds_any_lines or (format.write_drafts and format is output_format(path)):
            continue
        kinds = list_alternatives(["text", *draft_suffixes()])
        raise InputError(
            f"Cannot write {path}: a draft is {kinds}, or a file like its input. Choose another extension."
        )


def same_file_outputs(outputs: Outputs, format: Format | None, bilingual: bool) -> list[Path]:
    """The outputs that get an input of this format back as itself."""
    if format is None or format.open_original is None or (bilingual and format.drafts_in_columns):
        return []
    return [path for path in output_paths(outputs) if format_by_suffix(path.suffix.lower(), [format])]


@contextmanager
def writing_original(paths: Sequence[Path], inputs: Sequence[Path], original: Original) -> Iterator[Add[DraftUnit]]:
    """Gives a function that takes the draft of each of the original's rows in turn. A settled one changes nothing."""
    for path in paths:
        if original.suffixes and path.suffix.lower() not in original.suffixes:
            raise InputError(f"Cannot write {path}: the input comes back as itself. End it in {original.suffixes[0]}.")
    units: list[DraftUnit] = []
    with ExitStack() as stack:
        files = [stack.enter_context(open_output(path, inputs)) for path in paths]
        yield units.append
        drafts = {index: unit for index, unit in enumerate(units) if unit.tokens and not unit.settled}
        for file in files:
            original.write(file, drafts)


def writing_drafts(outputs: Outputs, inputs: Sequence[Path], header: DraftHeader) -> Writing[DraftUnit]:
    """Gives a function that writes a segment's draft."""
    paths = output_paths(outputs)
    check_draft_outputs(paths)

    def start(path: Path, file: BinaryIO) -> Writing[DraftUnit]:
        format = output_format(path) or PLAIN_TEXT
        write_drafts = format.write_drafts or PLAIN_TEXT.write_drafts
        assert write_drafts
        return write_drafts(file, header)

    return writing_each(paths, inputs, start)


@contextmanager
def writing_text(outputs: Outputs, inputs: Sequence[Path], kind: str) -> Iterator[Add[str] | None]:
    """For a command that writes one `kind` of text, such as CoNLL-U. Gives None if there are no outputs.

    Any suffix will do but that of a result's format other than `kind`, since the user would not get what it names.
    """
    paths = output_paths(outputs)
    for path in paths:
        format = output_format(path)
        if format and format.name != kind and format.can_write(*RESULT_CONTENTS) and not format.holds_any_lines:
            raise InputError(f"Cannot write {path}: this command writes {kind}. Choose another extension.")
    with writing_each(paths, inputs, lambda _, file: write_utf8(file)) as write:
        yield write if paths else None
