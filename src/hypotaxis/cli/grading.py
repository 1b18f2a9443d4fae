"""The command that grades texts."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.terminal import progress, show

app = Typer()


@app.command()
def grade(
    files: Annotated[list[Path], Argument(help="Texts or folders of them, or tables with a text a row.")],
    output: Annotated[
        list[Path] | None, Option("--output", "-o", metavar="FILE", help=".html, .xlsx, .csv, .tsv or .jsonl.")
    ] = None,
    grader: Annotated[Path | None, Option(metavar="DIR", help="A folder from `train grader`.")] = None,
    lines: Annotated[bool, Option("--lines", help="Each line is a text.")] = False,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    ray: options.Ray = False,
) -> None:
    """Tell how hard texts are to read, by CEFR or HSK level, and why. Without -o, a pipe gets TSV."""
    from hypotaxis.tasks.grading.grades import show_grades

    listing = not output and sys.stdout.isatty()
    with progress(not output and not listing) as told:
        output = None if listing else output or [options.STANDARD]
        found = hypotaxis.grade(
            *files, grader=grader, lines=lines, encoding=encoding, output=output, progress=told, jobs=jobs, ray=ray
        )
    if listing:
        show(found, show_grades, False)
