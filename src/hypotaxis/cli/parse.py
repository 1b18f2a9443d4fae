"""The `parse` command."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import STANDARD_OUTPUT
from hypotaxis.cli.terminal import showing_progress
from hypotaxis.core.options import RunOptions


def parse(
    file: Annotated[Path, Argument(help="Chinese or English text; - for standard input.")],
    output: options.Outputs = None,
    lines: options.Lines = False,
    pretokenized: options.Pretokenized = False,
    adapt: Annotated[bool, Option("--adapt", help="First learn the Chinese words of its field from the text.")] = False,
    adapt_to: Annotated[Path | None, Option(metavar="FILE", help="Learn them from this raw text too.")] = None,
    glossary: options.Glossary = None,
    columns: options.Columns = None,
    **shared: Unpack[RunOptions],
) -> None:
    """Write sentences, words, tags, lemmas and trees as CoNLL-U."""
    with showing_progress(writes_stdout=not output) as progress:
        hypotaxis.parse(
            file,
            lines=lines,
            pretokenized=pretokenized,
            adapt=adapt_to or adapt,
            glossary=glossary,
            columns=columns,
            output=output or STANDARD_OUTPUT,
            keep=False,
            progress=progress,
            **shared,
        )
