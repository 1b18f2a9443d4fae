"""The command line. Each command calls the function of its name in `hypotaxis`."""

import gc
import io
import logging
import os
import signal
import sys
import warnings
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

import hypotaxis
from hypotaxis.cli import analysis, evaluate, fields, grading, options, train
from hypotaxis.cli.terminal import progress, say
from hypotaxis.core.cores import GC_THRESHOLD
from hypotaxis.pipeline.workers import stop_workers

app = Typer(
    help=hypotaxis.__doc__,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(analysis.app)
app.add_typer(grading.app)
app.add_typer(fields.app)
app.add_typer(evaluate.app, name="evaluate")
app.add_typer(train.app, name="train")


def _version(wanted: bool) -> None:
    if wanted:
        print(f"hypotaxis {hypotaxis.__version__}")
        raise Exit


@app.callback()
def _root(version: Annotated[bool, Option("--version", callback=_version, help="Print the version.")] = False) -> None:
    pass


@app.command()
def parse(
    file: Annotated[Path, Argument(help="Chinese or English text; - for standard input.")],
    output: options.Outputs = None,
    lines: options.Lines = False,
    pretokenized: options.Pretokenized = False,
    adapt: Annotated[bool, Option("--adapt", help="First learn the Chinese words of its field from the text.")] = False,
    adapt_to: Annotated[Path | None, Option(metavar="FILE", help="Learn them from this raw text too.")] = None,
    glossary: options.Glossary = None,
    model: options.Model = "fast",
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    ray: options.Ray = False,
    gpu: options.Gpu = False,
) -> None:
    """Write sentences, words, tags, lemmas and trees as CoNLL-U."""
    with progress(not output) as report:
        hypotaxis.parse(
            file,
            lines=lines,
            pretokenized=pretokenized,
            adapt=adapt_to or adapt,
            glossary=glossary,
            model=model,
            encoding=encoding,
            output=output or options.STANDARD,
            keep=False,
            progress=report,
            jobs=jobs,
            ray=ray,
            gpu=gpu,
        )


@app.command()
def align(
    source: options.Source,
    translation: options.Translation = None,
    output: options.Outputs = None,
    documents: options.Documents = False,
    words: Annotated[bool, Option("--words", help="Write both sides' words too, with tabs between.")] = False,
    lines: options.Lines = False,
    pretokenized: options.Pretokenized = False,
    columns: options.Columns = None,
    glossary: options.Glossary = None,
    model: options.Model = "fast",
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    ray: options.Ray = False,
    gpu: options.Gpu = False,
) -> None:
    """Write word links as i-j, counted from 0, a line a segment."""
    with progress(not output) as report:
        hypotaxis.align(
            source,
            translation,
            documents=documents,
            lines=lines,
            pretokenized=pretokenized,
            glossary=glossary,
            model=model,
            encoding=encoding,
            columns=columns,
            output=output or options.STANDARD,
            words=words,
            keep=False,
            progress=report,
            jobs=jobs,
            ray=ray,
            gpu=gpu,
        )


@app.command()
def label(
    source: options.Source,
    translation: options.Translation = None,
    output: options.Outputs = None,
    document_ids: Annotated[Path | None, Option(metavar="FILE", help="Each segment's document, a line each.")] = None,
    split: Annotated[str | None, Option(metavar="train|dev|test", help="Put every sentence there.")] = None,
    both: Annotated[bool, Option("--both", help="Label the translation as a source too.")] = False,
    columns: options.Columns = None,
    glossary: options.Glossary = None,
    model: options.Model = "fast",
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    ray: options.Ray = False,
    gpu: options.Gpu = False,
) -> None:
    """Make a model-labelled corpus for `train recognizer`, as JSON Lines."""
    with progress(not output) as report:
        tally = hypotaxis.label(
            source,
            translation,
            output=output or options.STANDARD,
            document_ids=document_ids,
            split=split,
            both=both,
            glossary=glossary,
            model=model,
            encoding=encoding,
            columns=columns,
            progress=report,
            jobs=jobs,
            ray=ray,
            gpu=gpu,
        )
    say("; ".join(f"{key}: {count:,}" for key, count in tally.items()))


def main() -> None:
    """A user's mistake is one message and exit code 2. Whatever ends the run, unfinished files are removed."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    for own in signal.Signals:
        if own.name in ("SIGTERM", "SIGHUP") and signal.getsignal(own) == signal.SIG_DFL:  # nohup's choice stands
            signal.signal(own, lambda number, _: sys.exit(128 + number))
    warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
    log = logging.getLogger("hypotaxis")
    log.setLevel(logging.INFO)
    log.handlers, log.propagate = [logging.StreamHandler()], False
    gc.set_threshold(GC_THRESHOLD)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our products are too small to share out
    try:
        app()
    except hypotaxis.InputError as error:
        say(f"Error: {error}")
        sys.exit(2)
    except OSError as error:
        say(f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}. Nothing was saved.")
        sys.exit(2)
    finally:
        stop_workers()
