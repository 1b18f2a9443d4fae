"""report and select: they work from a saved result, without parsing."""

import os
from pathlib import Path

from hypotaxis.core.atomic import Outputs, output_paths
from hypotaxis.core.errors import InputError
from hypotaxis.pipeline.describe import Record
from hypotaxis.pipeline.workers import Workers
from hypotaxis.results.batch import Batch
from hypotaxis.results.condition import Condition
from hypotaxis.results.result import Analysis, gather
from hypotaxis.results.shards import read_run
from hypotaxis.results.stored import StoredChunk, read_result
from hypotaxis.results.writers import forms_for

Result = Analysis | str | os.PathLike[str]


def _chosen(records: list[Record], where: str | None) -> list[Record]:
    return list(filter(Condition(where, records[0]), records)) if where is not None and records else records


def _gathered(result: Result, where: str | None, output: Outputs, keep: bool, workers: Workers) -> Analysis:
    scope = "" if where is None else f"Only the segments where {where}."
    if isinstance(result, Analysis):
        scope = f"{result.summary.get('scope', '')} {scope}".strip()
        return gather([Batch(_chosen(result.kept(), where))], result.inputs, output, keep, scope)
    if not isinstance(result, str | os.PathLike):
        raise InputError(f"Give an Analysis or the path of a saved one, not {type(result).__name__}.")
    path, needed = Path(result), forms_for(output := output_paths(output), keep)
    if path.is_dir() and read_run(path)["segments"] is None:
        scope = f"Only the first part of a run that is not finished. {scope}".strip()

    def work(saved: StoredChunk) -> Batch:
        return Batch(_chosen(saved.records(), where), needed)

    try:
        return gather(workers.map(work, read_result(path)), [path.absolute()], output, keep, scope)
    except InputError:
        raise
    except (
        TypeError,
        ValueError,
        LookupError,
        AttributeError,
        ArithmeticError,
    ) as error:  # checking each would double the time
        raise InputError(f"{path} has a value that `analyze` did not write ({error!r}). Give it unedited.") from error


def report(
    result: Result, *, output: Outputs = None, keep: bool = True, jobs: int | None = None, ray: bool = False
) -> Analysis:
    """Opens what `analyze` saved as .jsonl, .parquet or a folder, and writes it as a page or in any other format."""
    return _gathered(result, None, output, keep, Workers(jobs, ray))


def select(
    result: Result, where: str, *, output: Outputs = None, keep: bool = True, jobs: int | None = None, ray: bool = False
) -> Analysis:
    """The segments that meet a condition, such as `class = complex and coverage < 0.6`, with a summary of their own."""
    return _gathered(result, where, output, keep, Workers(jobs, ray))
