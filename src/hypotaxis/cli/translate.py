"""The `translate` command."""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import STANDARD_OUTPUT, Files, output_option
from hypotaxis.cli.terminal import showing_progress
from hypotaxis.core.options import LocalOptions


def translate(
    file: Annotated[Path, Argument(help="Text with a paragraph a line, docx, XLIFF and so on; - for standard input.")],
    output: Annotated[Files, output_option("A file like the input, text, .xlf or .docx. May be repeated.")] = None,
    translator: Annotated[
        str,
        Option(metavar="NAME|DIR|URL", help="A Marian model, one that you trained, or an OpenAI-compatible server."),
    ] = "opus-mt",
    to: Annotated[str | None, Option(metavar="zh|en", help="By default, the language that the text is not in.")] = None,
    glossary: options.Glossary = None,
    memory: Annotated[Files, Option(metavar="FILE", help="TMX, for exact and near matches. May be repeated.")] = None,
    split: Annotated[bool, Option("--split", help="Try hard sentences in pieces too, and take the better.")] = False,
    beam: Annotated[int, Option(help="Candidates to keep while searching.")] = 4,
    served_model: Annotated[str | None, Option(metavar="NAME", help="The model to ask a server for.")] = None,
    columns: options.Columns = None,
    lines: Annotated[bool, Option("--lines", help="Translate each line alone, even if they are wrapped.")] = False,
    bilingual: Annotated[
        bool, Option("--bilingual", help="Write a docx as two columns, and subtitles in both languages.")
    ] = False,
    overwrite: Annotated[
        str, Option(metavar="none|unconfirmed|all", help="Which of the file's own translations to replace.")
    ] = "none",
    **shared: Unpack[LocalOptions],
) -> None:
    """Draft a translation, into the same file where it can. A server's key comes from HYPOTAXIS_API_KEY."""
    with showing_progress(writes_stdout=not output) as progress:
        hypotaxis.translate(
            file,
            translator=translator,
            to=to,
            glossary=glossary,
            memory=memory,
            split=split,
            beam=beam,
            served_model=served_model,
            columns=columns,
            lines=lines,
            output=output or STANDARD_OUTPUT,
            bilingual=bilingual,
            overwrite=overwrite,
            keep=False,
            progress=progress,
            **shared,
        )
