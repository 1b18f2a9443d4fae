"""The `analyze` command."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import Files, output_option
from hypotaxis.cli.terminal import show, showing_progress
from hypotaxis.core.options import RunOptions

_OUTPUT_HELP = f"{options.RESULT_SUFFIXES} or -; or a folder, from which a stopped run goes on. May be repeated."
FilesOrFolder = Annotated[list[str] | None, output_option(_OUTPUT_HELP, "FILE|DIR")]  # a Path would lose its last slash


def analyze(
    source: options.Source,
    translations: Annotated[Files, Argument(help="Files or folders, with a line for every line of the source.")] = None,
    output: FilesOrFolder = None,
    reference: Annotated[Files, Option(metavar="FILE", help="For BLEU and chrF. May be repeated.")] = None,
    documents: options.Documents = False,
    links: Annotated[Files, Option(metavar="FILE", help="Your word links. Repeat it for each translation.")] = None,
    measures: Annotated[
        list[str] | None,
        Option(metavar="A,B,...", help="Indices: all, l2sca, taassc, astred, lexical, DC/C and so on."),
    ] = None,
    norms: Annotated[Path | None, Option(metavar="FILE", help="A table of ratings for words.")] = None,
    lines: options.Lines = False,
    pretokenized: options.Pretokenized = False,
    columns: options.Columns = None,
    glossary: options.Glossary = None,
    as_json: options.Json = False,
    **shared: Unpack[RunOptions],
) -> None:
    """Measure a source's structure, and what each translation did to it."""
    from hypotaxis.results.terminal_summary import show_summary

    writes_stdout = "-" in (output or [])
    with showing_progress(writes_stdout) as progress:
        analysis = hypotaxis.analyze(
            source,
            *(translations or []),
            reference=reference,
            documents=documents,
            links=links,
            measures=measures or (),
            norms=norms,
            lines=lines,
            pretokenized=pretokenized,
            glossary=glossary,
            columns=columns,
            output=output,
            keep=False,
            progress=progress,
            **shared,
        )
    if not writes_stdout:
        show(analysis.summary, show_summary, as_json)
