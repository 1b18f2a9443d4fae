"""Runs the analyser over a stream, and gives its records in batches. With shards, a stopped run goes on."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from hypotaxis.core.errors import InputError
from hypotaxis.io.pharaoh import GivenLinks
from hypotaxis.metrics.faults.term_history import TermHistory
from hypotaxis.pipeline.analyzer import Analyzer, Job, jobs_of
from hypotaxis.pipeline.stream import Stream
from hypotaxis.results.batch import Batch, Form
from hypotaxis.results.shards import Shards
from hypotaxis.results.stored import StoredChunk, read_file


def _resume(jobs: Iterable[Job], shard_paths: Mapping[int, Path]) -> Iterator[tuple[int, Job | StoredChunk]]:
    """Yields the jobs, each with the number of segments before it, but a shard's chunks in place of those it holds.

    They are read back for the totals and the other outputs.
    """
    done = 0
    for job in jobs:
        if job.task.done == done and done in shard_paths:
            for chunk in read_file(shard_paths[done]):
                yield done, chunk
                done += len(chunk.lines)
        if job.task.done < done < job.task.done + len(job.task.rows):
            raise InputError(
                f"A shard ends after segment {done:,}, where no run of this input would. Name a new folder."
            )
        if job.task.done >= done:
            yield done, job
            done += len(job.task.rows)


def analyze_in_batches(
    stream: Stream, analyzer: Analyzer, links: Sequence[GivenLinks], forms: Collection[Form], shards: Shards | None
) -> Iterator[Batch]:
    """Yields the batches in order, once the shards have them. The workers make the `forms` that the caller reads."""
    checks_consistency = bool(stream.side_parser.glossary)
    stored_forms = set(forms)
    fresh_forms = {*forms, Form.TABLE} if shards else set(forms)
    if checks_consistency:
        # The flag `inconsistent` depends on all earlier segments, so it is set here, before any other form is made.
        stored_forms = fresh_forms = {Form.RECORDS}

    def make_batch(job: Job | StoredChunk) -> Batch:
        if isinstance(job, StoredChunk):
            return Batch(job.records(), stored_forms, stored=True)
        return Batch(analyzer(job), fresh_forms)

    jobs = jobs_of(stream, links, analyzer.needs_context)
    term_history = TermHistory()
    for batch in stream.run(make_batch, _resume(jobs, shards.stored if shards else {})):
        if checks_consistency:
            term_history.flag_inconsistent(batch.records)
        if shards:
            shards.write(batch)
        yield batch
    if shards:
        shards.finish()
