"""`report`: a saved result as a page, or in any other format."""

from typing import Unpack

from hypotaxis.core.atomic import Outputs
from hypotaxis.core.options import Options, WorkerOptions
from hypotaxis.pipeline.workers import Workers
from hypotaxis.results.reopening import Result, reopen
from hypotaxis.results.result import Analysis


def report(result: Result, *, output: Outputs = None, keep: bool = True, **options: Unpack[WorkerOptions]) -> Analysis:
    """Opens a result of `analyze` without parsing again, and writes it as a page or in any other format.

    Args:
        result: An `Analysis`, or the path of one that was saved as .jsonl, as .parquet or in a folder.
        output: One or more files, each in the format that its suffix names.
        keep: Return the segments too. Without it, only the summary is returned, and memory stays flat.
        **options: See `Options`.

    Returns:
        The result, with its summary computed anew from the segments.
    """
    workers = Workers.of(Options.of(report, options))
    return reopen(result, None, output, keep, workers)
