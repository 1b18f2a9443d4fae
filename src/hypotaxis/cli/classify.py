"""The `classify` command."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import STANDARD_OUTPUT, Files, output_option
from hypotaxis.cli.terminal import showing_progress
from hypotaxis.core.options import FixedModelOptions


def classify(
    files: options.Texts,
    classifier: Annotated[Path, Option(metavar="DIR", help="A folder from `train classifier`.")],
    output: Annotated[Files, output_option(".csv, .xlsx, .tsv or .jsonl.")] = None,
    lines: options.LinesAreTexts = False,
    glossary: options.Glossary = None,
    **shared: Unpack[FixedModelOptions],
) -> None:
    """Label texts with a classifier that you trained."""
    with showing_progress(writes_stdout=not output) as progress:
        hypotaxis.classify(
            *files,
            classifier=classifier,
            lines=lines,
            glossary=glossary,
            output=output or STANDARD_OUTPUT,
            progress=progress,
            **shared,
        )
