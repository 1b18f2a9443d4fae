"""The `grade` command."""

import sys
from pathlib import Path
from typing import Annotated, Unpack

from typer import Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import STANDARD_OUTPUT, Files, output_option
from hypotaxis.cli.terminal import show, showing_progress
from hypotaxis.core.options import FixedModelOptions


def grade(
    files: options.Texts,
    output: Annotated[Files, output_option(".html, .xlsx, .csv, .tsv or .jsonl.")] = None,
    target: Annotated[
        str | None,
        Option(
            metavar="LEVEL", help="Mark and gloss all above this level, such as B1 or HSK3. A table is a word list."
        ),
    ] = None,
    grader: Annotated[Path | None, Option(metavar="DIR", help="A folder from `train grader`.")] = None,
    lines: options.LinesAreTexts = False,
    **shared: Unpack[FixedModelOptions],
) -> None:
    """Tell how hard texts are to read, by CEFR or HSK level, and why. Without -o, a pipe gets TSV."""
    from hypotaxis.tasks.grading.grades import show_grades
    from hypotaxis.tasks.grading.target.terminal import show_marked

    if not output and not sys.stdout.isatty():
        output = [STANDARD_OUTPUT]
    with showing_progress() as progress:
        grades = hypotaxis.grade(
            *files, target=target, grader=grader, lines=lines, output=output or None, progress=progress, **shared
        )
    if not output:
        show(grades, show_grades if target is None else show_marked)
