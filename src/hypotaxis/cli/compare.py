"""The `compare` command."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import STANDARD_OUTPUT, Files, output_option
from hypotaxis.cli.terminal import show, showing_progress
from hypotaxis.core.options import RunOptions

_SIDE_HELP = "source, translation, a translation's name, zh or en. Once for all groups, or once for each."


def compare(
    groups: Annotated[list[Path], Argument(help="Each is a file, a folder of documents, or what analyze saved.")],
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Group by `document`, or by a column of the input or the metadata.")
    ] = None,
    metadata: Annotated[Path | None, Option(metavar="FILE", help="A table with a row for each document or id.")] = None,
    side: Annotated[list[str] | None, Option(metavar="NAME", help=_SIDE_HELP)] = None,
    measures: Annotated[
        list[str] | None, Option(metavar="A,B,...", help="Indices: all, l2sca, taassc, lexical, DC/C and so on.")
    ] = None,
    lines: options.Lines = False,
    output: Annotated[
        Files, output_option(".html, .xlsx, .jsonl, or .csv, .tsv or - for the tests. Repeatable.")
    ] = None,
    as_json: options.Json = False,
    **shared: Unpack[RunOptions],
) -> None:
    """Tell how groups of texts differ, in their measures, constructions and key words."""
    from hypotaxis.tasks.comparison.terminal import show_comparison

    writes_stdout = STANDARD_OUTPUT in (output or [])
    with showing_progress(writes_stdout) as progress:
        comparison = hypotaxis.compare(
            *groups,
            by=by,
            metadata=metadata,
            side=side or (),
            measures=measures or (),
            lines=lines,
            output=output,
            progress=progress,
            **shared,
        )
    if not writes_stdout:
        show(comparison, show_comparison, as_json)
