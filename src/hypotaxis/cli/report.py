"""The `report` command."""

import sys
from typing import Unpack

import hypotaxis
from hypotaxis.cli import options
from hypotaxis.cli.options import STANDARD_OUTPUT
from hypotaxis.cli.terminal import say, show
from hypotaxis.core.options import WorkerOptions

_PAGE_ON_STDOUT = "-.html"


def report(
    result: options.SavedResult,
    output: options.ResultOutputs = None,
    as_json: options.Json = False,
    **shared: Unpack[WorkerOptions],
) -> None:
    """Make the page, or any other output, from a saved result. Without -o, the page goes down a pipe."""
    from hypotaxis.results.terminal_summary import show_summary

    if not (output or as_json or sys.stdout.isatty()):
        hypotaxis.report(result, output=_PAGE_ON_STDOUT, keep=False, **shared)
        return
    analysis = hypotaxis.report(result, output=output, keep=False, **shared)
    if STANDARD_OUTPUT not in (output or []):
        show(analysis.summary, show_summary, as_json)
    if not (output or as_json):
        say("For the page, add -o report.html")
