"""Makes a new result, and any outputs, from all or some segments of an earlier one. Nothing is parsed."""

import os
from pathlib import Path

from hypotaxis.core.atomic import Outputs, output_paths
from hypotaxis.core.errors import InputError
from hypotaxis.pipeline.workers import Workers
from hypotaxis.results.batch import Batch
from hypotaxis.results.condition import Selector
from hypotaxis.results.result import Analysis, gather
from hypotaxis.results.stored import StoredChunk, StoredResult, refusing_bad_values
from hypotaxis.results.writers import forms_for

Result = Analysis | str | os.PathLike[str]  # in memory, or where it is saved


def _scope(earlier_scope: str, where: str | None) -> str:
    """Returns the sentences that tell a reader which segments a summary covers."""
    if where is None:
        return earlier_scope
    return f"{earlier_scope} Only the segments where {where}.".strip()


def _reopen_stored(path: Path, where: str | None, outputs: list[Path], keep: bool, workers: Workers) -> Analysis:
    stored = StoredResult(path)
    stored_scope = "" if stored.is_finished else "Only the first part of a run that is not finished."
    select = Selector(where)
    forms = forms_for(outputs, keep)

    def make_batch(chunk: StoredChunk) -> Batch:
        return Batch(select(chunk.records()), forms)

    with refusing_bad_values(path):
        batches = workers.map(make_batch, stored.chunks())
        return gather(batches, [path.absolute()], outputs, keep, _scope(stored_scope, where))


def reopen(result: Result, where: str | None, output: Outputs, keep: bool, workers: Workers) -> Analysis:
    """Pools and writes the segments that meet the condition, or all of them if there is none."""
    if isinstance(result, Analysis):
        records = Selector(where)(result.kept())
        scope = _scope(result.summary.get("scope", ""), where)
        return gather([Batch(records)], result.inputs, output, keep, scope)
    if not isinstance(result, str | os.PathLike):
        raise InputError(f"Give an Analysis or the path of a saved one, not {type(result).__name__}.")
    return _reopen_stored(Path(result), where, output_paths(output), keep, workers)
