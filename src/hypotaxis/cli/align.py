"""The `align` command."""

from typing import Annotated, Unpack

from typer import Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import STANDARD_OUTPUT
from hypotaxis.cli.terminal import showing_progress
from hypotaxis.core.options import RunOptions


def align(
    source: options.Source,
    translation: options.Translation = None,
    output: options.Outputs = None,
    documents: options.Documents = False,
    words: Annotated[bool, Option("--words", help="Write both sides' words too, with tabs between.")] = False,
    lines: options.Lines = False,
    pretokenized: options.Pretokenized = False,
    columns: options.Columns = None,
    glossary: options.Glossary = None,
    **shared: Unpack[RunOptions],
) -> None:
    """Write word links as i-j, counted from 0, a line a segment."""
    with showing_progress(writes_stdout=not output) as progress:
        hypotaxis.align(
            source,
            translation,
            documents=documents,
            lines=lines,
            pretokenized=pretokenized,
            glossary=glossary,
            columns=columns,
            output=output or STANDARD_OUTPUT,
            words=words,
            keep=False,
            progress=progress,
            **shared,
        )
