"""The `select` command."""

import sys
from typing import Annotated, Unpack

from typer import Option

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import STANDARD_OUTPUT
from hypotaxis.cli.terminal import say
from hypotaxis.core.options import WorkerOptions


def select(
    result: options.SavedResult,
    where: Annotated[str, Option(metavar="CONDITION", help='Such as "class = complex and coverage < 0.6".')],
    output: options.ResultOutputs = None,
    **shared: Unpack[WorkerOptions],
) -> None:
    """Pull the segments that meet a condition. Without -o, a terminal shows their text and a pipe gets JSON Lines."""
    from hypotaxis.results.terminal_summary import show_segments

    if output or not sys.stdout.isatty():
        selection = hypotaxis.select(result, where, output=output or STANDARD_OUTPUT, keep=False, **shared)
    else:
        selection = hypotaxis.select(result, where, **shared)
        for text in show_segments(selection.segments):
            print(text)
    say(f"{selection.summary['segments']:,} selected")
