"""The `split` command."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import STANDARD_OUTPUT, Files, output_option
from hypotaxis.cli.terminal import showing_progress
from hypotaxis.core.options import RunOptions


def split(
    file: Annotated[Path, Argument(help="Text with a paragraph a line, docx and so on; - for standard input.")],
    output: Annotated[Files, output_option(".txt, .jsonl, .xlsx, .csv, .tsv or .parquet.")] = None,
    sentences: Annotated[bool, Option("--sentences", help="Rewrite each line as sentences that stand alone.")] = False,
    longest: Annotated[int, Option(help="The most words in a unit: 8 or more.")] = 25,
    lines: options.Lines = False,
    glossary: options.Glossary = None,
    columns: options.Columns = None,
    **shared: Unpack[RunOptions],
) -> None:
    """Cut long sentences into clauses, and patent claims into their elements."""
    with showing_progress(writes_stdout=not output) as progress:
        hypotaxis.split(
            file,
            longest=longest,
            sentences=sentences,
            lines=lines,
            glossary=glossary,
            columns=columns,
            output=output or STANDARD_OUTPUT,
            keep=False,
            progress=progress,
            **shared,
        )
