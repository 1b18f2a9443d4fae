"""The `clean` command."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import STANDARD_OUTPUT, Files, output_option
from hypotaxis.cli.terminal import say_counts, showing_progress
from hypotaxis.core.options import RunOptions


def clean(
    source: options.Source,
    translation: options.Translation = None,
    output: Annotated[
        Files, output_option("The kept pairs: .tsv, .tmx, .xlsx, .csv, .jsonl, or like the input.")
    ] = None,
    dropped: Annotated[
        Path | None, Option(metavar="FILE", help="The others, with reasons. By default, beside the output.")
    ] = None,
    allow: Annotated[str, Option(metavar="A,B,...", help="Flags, or duplicate, for which nothing is dropped.")] = "",
    min_estimate: Annotated[
        float | None, Option(metavar="SCORE", help="Drop pairs whose estimated MQM score is lower, such as -10.")
    ] = None,
    strip_tags: Annotated[bool, Option("--strip-tags", help="Write only the text, without inline tags.")] = False,
    documents: options.Documents = False,
    columns: options.Columns = None,
    glossary: options.Glossary = None,
    **shared: Unpack[RunOptions],
) -> None:
    """Keep the pairs of a corpus that have no flag and are no repeats, and write what was dropped, and why."""
    with showing_progress(writes_stdout=not output) as progress:
        counts = hypotaxis.clean(
            source,
            translation,
            output=output or STANDARD_OUTPUT,
            dropped=dropped,
            allow=allow,
            min_estimate=min_estimate,
            strip_tags=strip_tags,
            documents=documents,
            glossary=glossary,
            columns=columns,
            progress=progress,
            **shared,
        )
    say_counts(counts)
