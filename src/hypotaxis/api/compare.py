"""`compare`: how groups of texts differ."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO, Unpack

from hypotaxis.core.atomic import Outputs
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.core.options import Options, RunOptions
from hypotaxis.io.format import Content, SheetRow, Writing
from hypotaxis.io.registry import output_format
from hypotaxis.io.writer import group_outputs, writing_each, writing_page, writing_records, writing_rows
from hypotaxis.metrics.catalogue import MEASURES
from hypotaxis.metrics.indices.catalogue import choose_families
from hypotaxis.pipeline.stream import Progress
from hypotaxis.pipeline.workers import Workers
from hypotaxis.tasks.comparison.contrasts import Design, compare_groups
from hypotaxis.tasks.comparison.group import Group
from hypotaxis.tasks.comparison.grouping import NamedGroup, group_by_label, group_by_selection, select_sides
from hypotaxis.tasks.comparison.inputs import open_input
from hypotaxis.tasks.comparison.labels import Metadata, OwnColumn
from hypotaxis.tasks.comparison.summary import GroupComparison
from hypotaxis.tasks.comparison.tables import CONTRAST_COLUMNS, contrast_rows, sheet_rows


def _as_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _check_indices(groups: Sequence[Group], indices: set[str]) -> None:
    for group in groups:
        if indices and indices.isdisjoint([*group.side_keys, *group.change_keys]):
            raise InputError(
                f"{group.name} has none of these indices. A result holds only those that `analyze --measures` was "
                "given: analyse its texts again with them, or compare the texts themselves."
            )


def _start_workbook(path: Path, file: BinaryIO) -> Writing[SheetRow]:
    format = output_format(path)
    assert format and format.write_sheets
    return format.write_sheets(file)


def compare(
    *groups: NamedGroup,
    by: str | None = None,
    metadata: str | os.PathLike[str] | None = None,
    side: str | Iterable[str] = (),
    measures: str | Iterable[str] = (),
    lines: bool = False,
    output: Outputs = None,
    progress: Progress | None = None,
    **options: Unpack[RunOptions],
) -> GroupComparison:
    """Tells how groups of texts differ, with the document as the unit of its tests.

    Args:
        *groups: Each is the path of a file, a folder or a saved result, an `Analysis`, or a list of lines. Texts are
            analysed first. A mapping gives them names.
        by: Make a group of each value of this column instead: `document`, a column of the table that was analysed,
            or one of `metadata`.
        metadata: A table with a row for each `document` or `id`.
        side: `source`, `translation`, a translation's name, `zh` or `en`: one for all groups, or one for each.
            Several sides of one input are groups too. By default it is the source, together with what its
            translation changed, if it has just one.
        measures: Sets of established indices, or single ones, as in `analyze`. By default a result gives all it holds.
        lines: Each line of a text is exactly one sentence.
        output: One or more files: a page, a workbook, JSON Lines, or a table of the comparisons.
        progress: Called with the number of a text's segments that are done, and their total.
        **options: See `Options`.

    Returns:
        A dict with the `groups` and their values, the `measures`, the `key_items`, the `notes` on how far the tests
        hold, and the `comparisons`. Each of those has its `measure`, `a`, `b`, `difference` (a less b), `interval`,
        `effect`, `p`, `adjusted_p` and `at_equal_length`.
    """
    settings = Options.of(compare, options)
    texts, selections = select_sides(groups, _as_list(side))
    if metadata is not None and by is None:
        raise InputError("--metadata needs --by, to say which of its columns makes the groups.")
    if len(selections) < (2 if by is None else 1):
        raise InputError("A comparison needs two groups. Give another, or --by a column, or --side twice.")
    measure_names = _as_list(measures)
    families = choose_families(measure_names, LANGUAGE_NAMES, True, MEASURES)
    indices = {index.key for family in families for index in family.indices}
    pages, workbooks, records, tables = group_outputs(
        output, Content.PAGE, Content.SHEETS, Content.RECORDS, Content.ROWS
    )

    column = by or ""
    label_of = OwnColumn(column) if metadata is None else Metadata(Path(metadata), column, settings.encoding)
    workers = Workers.of(settings)
    inputs = [open_input(text, settings, workers, measure_names, lines, progress) for text in texts]
    paths = [path for source in inputs for path in source.paths]
    if metadata is not None:
        paths.append(Path(metadata))

    with (
        writing_page(pages, paths) as write_page,
        writing_each(workbooks, paths, _start_workbook) as add_sheet_row,
        writing_records(records, paths) as add_record,
        writing_rows(tables, paths, CONTRAST_COLUMNS) as add_row,
    ):
        notes: list[str] = []
        if by is None:
            pooled = group_by_selection(inputs, selections)
        else:
            pooled, notes = group_by_label(inputs, selections, label_of, by)
        _check_indices(pooled, indices)
        design = Design(pooled, indices)
        comparison = compare_groups(design, notes)

        add_record({**comparison})
        for row in contrast_rows(comparison):
            add_row(row)
        if workbooks:
            for sheet_row in sheet_rows(comparison, design):
                add_sheet_row(sheet_row)
        if pages:
            from hypotaxis.tasks.comparison.page import comparison_page  # the templates are slow to load

            write_page(comparison_page(comparison))
    return comparison
