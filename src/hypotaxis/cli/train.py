"""The `train` commands."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.terminal import say

app = Typer(help="Train a model of your own.", no_args_is_help=True)
Files = list[Path] | None
Folder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="A new folder, or an unfinished run's.")]


def _done(folder: Path) -> None:
    say(f"Done. Use it with --model {shlex.quote(str(folder))}")


@app.command()
def parser(
    treebanks: Annotated[list[Path], Argument(help="CoNLL-U to learn from.")],
    output: Folder,
    dev: Annotated[
        Files, Option(metavar="FILE", help="CoNLL-U to report on. Without it, every tenth sentence.")
    ] = None,
    text: Annotated[Files, Option(metavar="FILE", help="Raw text, a sentence a line: run the whole recipe.")] = None,
    pairs: Annotated[Files, Option(metavar="FILE", help="A table of sentence pairs, for a new lexicon.")] = None,
    dictionary: Annotated[Path | None, Option(metavar="FILE", help="CC-CEDICT, for that lexicon.")] = None,
    links: Annotated[Path | None, Option(metavar="FILE", help="Linked pairs, to fit the linker to.")] = None,
    minutes: Annotated[float, Option(help="The most time to train and label for, over all runs.")] = 60,
    model: Annotated[str, Option(metavar="fast|accurate|DIR", help="The model to start from.")] = "fast",
    teachers: Annotated[str, Option(metavar="accurate|DIR", help="The teachers to start from.")] = "accurate",
    encoder: Annotated[str | None, Option(metavar="NAME", help="Make new teachers on this hub encoder.")] = None,
    encoding: options.Encoding = None,
) -> None:
    """Fine-tune the parser on treebanks or, with --text, train teachers and distil them.

    The same command goes on from where it was stopped. --dev, --text and --pairs may be repeated.
    """
    hypotaxis.train_parser(
        *treebanks,
        output=output,
        dev=dev or [],
        text=text or [],
        pairs=pairs or [],
        dictionary=dictionary,
        links=links,
        minutes=minutes,
        model=model,
        teachers=teachers,
        encoder=encoder,
        encoding=encoding,
    )
    _done(output)


@app.command()
def recognizer(
    corpora: Annotated[list[Path], Argument(help="What `label` wrote.")],
    output: Folder,
    preset: Annotated[str, Option(metavar="fast|paper", help="The network's size and training settings.")] = "fast",
    without: Annotated[
        str,
        Option(metavar="A,B,...", help="Of vectors, features, attention, guidance, window, auxiliary, constraints."),
    ] = "",
    minutes: Annotated[float, Option(help="The most time to train for, over all runs.")] = 60,
    model: options.Model = "fast",
    encoding: options.Encoding = None,
) -> None:
    """Train the BiLSTM-CRF that gives classes, spans and risk. The same command goes on from where it was stopped."""
    hypotaxis.train_recognizer(
        *corpora, output=output, preset=preset, without=without or (), minutes=minutes, model=model, encoding=encoding
    )
    _done(output)
