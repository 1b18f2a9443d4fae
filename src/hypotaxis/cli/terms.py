"""The `terms` command."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import STANDARD_OUTPUT, Files, output_option
from hypotaxis.cli.terminal import say, showing_progress
from hypotaxis.core.options import RunOptions


def terms(
    files: Annotated[
        list[Path], Argument(help="Texts or folders; or files of pairs, or a source and its translation.")
    ],
    output: Annotated[Files, output_option(".csv, .xlsx, .tbx, .tsv or .jsonl.")] = None,
    extractor: Annotated[Path | None, Option(metavar="DIR", help="A folder from `train terms`.")] = None,
    documents: options.Documents = False,
    columns: options.Columns = None,
    glossary: options.Glossary = None,
    **shared: Unpack[RunOptions],
) -> None:
    """List the terms and names of a field's texts or, from parallel text, make a bilingual glossary."""
    with showing_progress() as progress:
        extracted = hypotaxis.terms(
            *files,
            extractor=extractor,
            documents=documents,
            glossary=glossary,
            columns=columns,
            output=output or STANDARD_OUTPUT,
            progress=progress,
            **shared,
        )
    say(f"{len(extracted):,} terms")
