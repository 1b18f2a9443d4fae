"""The commands that make a result, and those that work from one."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.terminal import progress, say, show

app = Typer()
Files = list[Path] | None


@app.command()
def analyze(
    source: options.Source,
    translations: Annotated[Files, Argument(help="Files or folders, with a line for every line of the source.")] = None,
    output: Annotated[
        list[str] | None,  # a Path would lose its last slash
        Option(
            "--output",
            "-o",
            metavar="FILE|DIR",
            help=".html, .xlsx, .tmx, .tsv, .csv, .jsonl, .parquet or -; or a folder, from which a stopped run goes "
            "on. May be repeated.",
        ),
    ] = None,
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
    model: options.Model = "fast",
    encoding: options.Encoding = None,
    as_json: options.Json = False,
    jobs: options.Jobs = None,
    ray: options.Ray = False,
    gpu: options.Gpu = False,
) -> None:
    """Measure a source's structure, and what each translation did to it."""
    from hypotaxis.results.terminal_summary import show_summary

    piped = "-" in (output or [])
    with progress(piped) as told:
        result = hypotaxis.analyze(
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
            model=model,
            encoding=encoding,
            columns=columns,
            output=output,
            keep=False,
            progress=told,
            jobs=jobs,
            ray=ray,
            gpu=gpu,
        )
    if not piped:
        show(result.summary, show_summary, as_json)


@app.command()
def report(
    result: options.Saved,
    output: options.Results = None,
    as_json: options.Json = False,
    jobs: options.Jobs = None,
    ray: options.Ray = False,
) -> None:
    """Make the page, or any other output, from a saved result. Without -o, the page goes down a pipe."""
    from hypotaxis.results.terminal_summary import show_summary

    piped = not (output or as_json or sys.stdout.isatty())
    summary = hypotaxis.report(result, output="-.html" if piped else output, keep=False, jobs=jobs, ray=ray).summary
    if not piped and options.STANDARD not in (output or []):
        show(summary, show_summary, as_json)
    if not (output or piped or as_json):
        say("For the page, add -o report.html")


@app.command()
def select(
    result: options.Saved,
    where: Annotated[str, Option(metavar="CONDITION", help='Such as "class = complex and coverage < 0.6".')],
    output: options.Results = None,
    jobs: options.Jobs = None,
    ray: options.Ray = False,
) -> None:
    """Pull the segments that meet a condition. Without -o, a terminal shows their text and a pipe gets JSON Lines."""
    from hypotaxis.results.terminal_summary import show_segments

    listing = not output and sys.stdout.isatty()
    chosen = hypotaxis.select(
        result, where, output=None if listing else output or options.STANDARD, keep=listing, jobs=jobs, ray=ray
    )
    for text in show_segments(chosen.segments):
        print(text)
    say(f"{chosen.summary['segments']:,} selected")


@app.command()
def clean(
    source: options.Source,
    translation: options.Translation = None,
    output: Annotated[
        Files, Option("--output", "-o", metavar="FILE", help="The kept pairs: .tsv, .tmx, .xlsx, .csv or .jsonl.")
    ] = None,
    dropped: Annotated[
        Path | None, Option(metavar="FILE", help="The others, with reasons. By default, beside the output.")
    ] = None,
    allow: Annotated[str, Option(metavar="A,B,...", help="Flags, or duplicate, for which nothing is dropped.")] = "",
    documents: options.Documents = False,
    columns: options.Columns = None,
    glossary: options.Glossary = None,
    model: options.Model = "fast",
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    ray: options.Ray = False,
    gpu: options.Gpu = False,
) -> None:
    """Keep the pairs of a corpus that have no flag and are no repeats, and write what was dropped, and why."""
    with progress(not output) as told:
        tally = hypotaxis.clean(
            source,
            translation,
            output=output or options.STANDARD,
            dropped=dropped,
            allow=allow,
            documents=documents,
            glossary=glossary,
            model=model,
            encoding=encoding,
            columns=columns,
            progress=told,
            jobs=jobs,
            ray=ray,
            gpu=gpu,
        )
    say("; ".join(f"{key}: {count:,}" for key, count in tally.items()))
