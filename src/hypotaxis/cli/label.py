"""The `label` command."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import STANDARD_OUTPUT
from hypotaxis.cli.terminal import say_counts, showing_progress
from hypotaxis.core.options import RunOptions


def label(
    source: options.Source,
    translation: options.Translation = None,
    output: options.Outputs = None,
    document_ids: Annotated[Path | None, Option(metavar="FILE", help="Each segment's document, a line each.")] = None,
    split: Annotated[str | None, Option(metavar="train|dev|test", help="Put every sentence there.")] = None,
    both: Annotated[bool, Option("--both", help="Label the translation as a source too.")] = False,
    columns: options.Columns = None,
    glossary: options.Glossary = None,
    **shared: Unpack[RunOptions],
) -> None:
    """Make a model-labelled corpus for `train recognizer`, as JSON Lines."""
    with showing_progress(writes_stdout=not output) as progress:
        counts = hypotaxis.label(
            source,
            translation,
            output=output or STANDARD_OUTPUT,
            document_ids=document_ids,
            split=split,
            both=both,
            glossary=glossary,
            columns=columns,
            progress=progress,
            **shared,
        )
    say_counts(counts)
