"""`select`: the segments of a result that meet a condition."""

from typing import Unpack

from hypotaxis.core.atomic import Outputs
from hypotaxis.core.options import Options, WorkerOptions
from hypotaxis.pipeline.workers import Workers
from hypotaxis.results.reopening import Result, reopen
from hypotaxis.results.result import Analysis


def select(
    result: Result, where: str, *, output: Outputs = None, keep: bool = True, **options: Unpack[WorkerOptions]
) -> Analysis:
    """Picks the segments of a result that meet a condition, without parsing again.

    Args:
        result: An `Analysis`, or the path of one that was saved as .jsonl, as .parquet or in a folder.
        where: A condition on measures, flags and classes, such as `class = complex and coverage < 0.6`.
        output: One or more files, each in the format that its suffix names.
        keep: Return the segments too. Without it, only the summary is returned, and memory stays flat.
        **options: See `Options`.

    Returns:
        The chosen segments, with a summary of them alone.
    """
    workers = Workers.of(Options.of(select, options))
    return reopen(result, where, output, keep, workers)
