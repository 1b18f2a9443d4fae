"""The commands for the texts of a special field."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.terminal import progress, say

app = Typer()


@app.command()
def terms(
    files: Annotated[
        list[Path], Argument(help="Texts or folders; or files of pairs, or a source and its translation.")
    ],
    output: Annotated[
        list[Path] | None, Option("--output", "-o", metavar="FILE", help=".csv, .xlsx, .tbx, .tsv or .jsonl.")
    ] = None,
    extractor: Annotated[Path | None, Option(metavar="DIR", help="A folder from `train terms`.")] = None,
    documents: options.Documents = False,
    columns: options.Columns = None,
    glossary: options.Glossary = None,
    model: options.Model = "fast",
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    ray: options.Ray = False,
    gpu: options.Gpu = False,
) -> None:
    """List the terms and names of a field's texts or, from parallel text, make a bilingual glossary."""
    with progress() as told:
        found = hypotaxis.terms(
            *files,
            extractor=extractor,
            documents=documents,
            glossary=glossary,
            model=model,
            encoding=encoding,
            columns=columns,
            output=output or options.STANDARD,
            progress=told,
            jobs=jobs,
            ray=ray,
            gpu=gpu,
        )
    say(f"{len(found):,} terms")


@app.command()
def classify(
    files: Annotated[list[Path], Argument(help="Texts or folders of them, or tables with a text a row.")],
    classifier: Annotated[Path, Option(metavar="DIR", help="A folder from `train classifier`.")],
    output: Annotated[
        list[Path] | None, Option("--output", "-o", metavar="FILE", help=".csv, .xlsx, .tsv or .jsonl.")
    ] = None,
    lines: Annotated[bool, Option("--lines", help="Each line is a text.")] = False,
    glossary: options.Glossary = None,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    ray: options.Ray = False,
) -> None:
    """Label texts with a classifier that you trained."""
    with progress(not output) as told:
        hypotaxis.classify(
            *files,
            classifier=classifier,
            lines=lines,
            glossary=glossary,
            encoding=encoding,
            output=output or options.STANDARD,
            progress=told,
            jobs=jobs,
            ray=ray,
        )


@app.command()
def split(
    file: Annotated[
        Path, Argument(help="Text with a paragraph or a claim a line, docx and so on; - for standard input.")
    ],
    output: Annotated[
        list[Path] | None, Option("--output", "-o", metavar="FILE", help=".txt, .jsonl, .xlsx, .csv, .tsv or .parquet.")
    ] = None,
    sentences: Annotated[bool, Option("--sentences", help="Rewrite each line as sentences that stand alone.")] = False,
    longest: Annotated[int, Option(help="The most words in a unit: 8 or more.")] = 25,
    lines: options.Lines = False,
    glossary: options.Glossary = None,
    model: options.Model = "fast",
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    ray: options.Ray = False,
    gpu: options.Gpu = False,
) -> None:
    """Cut long sentences into clauses, and patent claims into their elements."""
    with progress(not output) as told:
        hypotaxis.split(
            file,
            longest=longest,
            sentences=sentences,
            lines=lines,
            glossary=glossary,
            model=model,
            encoding=encoding,
            output=output or options.STANDARD,
            keep=False,
            progress=told,
            jobs=jobs,
            ray=ray,
            gpu=gpu,
        )


@app.command()
def translate(
    file: Annotated[Path, Argument(help="Text with a paragraph a line, docx, XLIFF and so on; - for standard input.")],
    output: Annotated[
        list[Path] | None, Option("--output", "-o", metavar="FILE", help="Text, .xlf or .docx. May be repeated.")
    ] = None,
    translator: Annotated[
        str,
        Option(metavar="NAME|DIR|URL", help="A Marian model, one that you trained, or an OpenAI-compatible server."),
    ] = "opus-mt",
    to: Annotated[str | None, Option(metavar="zh|en", help="By default, the language that the text is not in.")] = None,
    glossary: options.Glossary = None,
    memory: Annotated[
        list[Path] | None, Option(metavar="FILE", help="TMX, for exact matches. May be repeated.")
    ] = None,
    split: Annotated[bool, Option("--split", help="Try hard sentences in pieces too, and take the better.")] = False,
    beam: Annotated[int, Option(help="Candidates to keep while searching.")] = 4,
    served_model: Annotated[str | None, Option(metavar="NAME", help="The model to ask a server for.")] = None,
    columns: options.Columns = None,
    model: options.Model = "fast",
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
) -> None:
    """Write a draft with a line for each segment. A server's key comes from HYPOTAXIS_API_KEY."""
    with progress(not output) as told:
        hypotaxis.translate(
            file,
            translator=translator,
            to=to,
            glossary=glossary,
            memory=memory,
            split=split,
            beam=beam,
            served_model=served_model,
            model=model,
            encoding=encoding,
            columns=columns,
            output=output or options.STANDARD,
            keep=False,
            progress=told,
            jobs=jobs,
        )
