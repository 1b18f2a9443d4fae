"""analyze: the structure of a source, and what each translation did to it."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Unpack

from hypotaxis.core.atomic import Outputs, remove_drafts
from hypotaxis.core.errors import InputError
from hypotaxis.core.normalization import digest
from hypotaxis.core.options import RunOptions
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import NamedText, ParallelText
from hypotaxis.io.pharaoh import GivenLinks
from hypotaxis.io.word_ratings import read_norms
from hypotaxis.pipeline.analyzer import Analyzer, Job, jobs_of
from hypotaxis.pipeline.describe import add_inconsistent
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.pipeline.stream import Progress, SideParser, Stream
from hypotaxis.results.batch import Batch
from hypotaxis.results.result import Analysis, gather
from hypotaxis.results.shards import Shards, sharding
from hypotaxis.results.stored import StoredChunk, read_file
from hypotaxis.results.writers import folder_and_files, forms_for

log = logging.getLogger(__name__)
LONG_RUN = 200_000  # segments


def as_text_list(given: NamedText | Sequence[NamedText] | None) -> list[NamedText]:
    """One text or a list of texts. A list of strings is one text's lines."""
    if given is None or isinstance(given, str | os.PathLike | Mapping):
        return [] if given is None else [given]
    items = list(given)
    return [items] if items and all(isinstance(item, str) for item in items) else items  # type: ignore[list-item]


def _left(jobs: Iterable[Job], stored: Mapping[int, Path]) -> Iterator[tuple[int, Job | StoredChunk]]:
    """What a shard holds is read back, for the totals and the other outputs, in place of its jobs."""
    done = 0
    for job in jobs:
        for saved in read_file(stored[done]) if job.task.done == done and done in stored else ():
            yield done, saved
            done += len(saved.lines)
        if job.task.done >= done:
            yield done, job
            done += len(job.task.rows)


def _batches(
    stream: Stream, analyzer: Analyzer, links: Sequence[GivenLinks], needed: set[str], shards: Shards | None
) -> Iterator[Batch]:
    """A glossary's flag `inconsistent` depends on all segments before, so then the other forms are made here."""
    in_turn, usual = bool(stream.reading.glossary), dict[tuple[str, str], tuple[bytes, bool]]()
    fresh = {"records"} if in_turn else needed | ({"table"} if shards else set())

    def work(job: Job | StoredChunk) -> Batch:
        if isinstance(job, StoredChunk):
            return Batch(job.records(), fresh if in_turn else needed, stored=True)
        return Batch(analyzer(job), fresh)

    for batch in stream.run(
        work, _left(jobs_of(stream, links, analyzer.needs_context), shards.stored if shards else {})
    ):
        if in_turn:
            add_inconsistent(batch.records, usual)
        if shards:
            shards.write(batch)
        yield batch
    if shards:
        shards.finish()


def analyze(
    source: Text,
    *translations: NamedText,
    reference: NamedText | Sequence[NamedText] | None = None,
    documents: bool = False,
    links: Text | Sequence[Text] | None = None,
    measures: str | Iterable[str] = (),
    norms: str | os.PathLike[str] | None = None,
    lines: bool = False,
    pretokenized: bool = False,
    glossary: GlossaryInput | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    keep: bool = True,
    progress: Progress | None = None,
    **options: Unpack[RunOptions],
) -> Analysis:
    """Measures the structure of a source, and what each translation did to it.

    Each text is a string, a list of lines or the `Path` of a file or folder. A mapping gives translations their names.
    A line is a segment, unless `documents` has the sentences of whole texts aligned. A `reference` adds BLEU and chrF.
    `links` replace the model's, for the first translation or for each in turn. A `glossary` is checked
    against each translation. `output` is one or more files, and at most one folder, for Parquet shards from which a
    call that was stopped goes on.
    `measures` names sets of indices or single ones, and `norms` is a table of ratings for words. With either, each
    file of a folder that has no translations is one segment, unless `documents` makes each sentence one.
    Without `keep`, only the summary is returned, and memory stays flat.
    """
    model, workers, encoding = start_run(analyze, options)
    texts = ParallelText(
        source, translations, as_text_list(reference), encoding=encoding, columns=columns, documents=documents
    )
    given = [GivenLinks(own, encoding, None if documents else texts.count) for own in as_text_list(links)]
    if len(given) >= len(texts.names):
        raise InputError(
            f"There are {len(given)} files of links for {len(texts.names) - 1} translations. Give one for each."
        )
    alone = bool(measures or norms) and len(texts.names) == 1 and not documents
    if not (lines or pretokenized):
        texts.check_alternating()
        texts.join_if_wrapped()
    reading = SideParser(model, read_glossary(glossary, encoding), lines, pretokenized)
    stream = Stream(texts, reading, workers, progress, whole=alone and bool(texts.parts[0].document))
    analyzer = Analyzer.of(
        stream, True, bool(given), measures, None if norms is None else read_norms(Path(norms), encoding)
    )
    paths = stream.paths + [Path(own) for own in (norms, *(own.path for own in given)) if own]
    folder, files = folder_and_files(output)
    if not folder and texts.count >= LONG_RUN:
        log.info("This is a long run. With a folder among its outputs, as in -o result/, it could go on after a stop.")
    run = {"signature": analyzer.signature, "names": [texts.names, texts.references]}
    run["files"] = ", ".join(own.name for own in texts.parts[0].inputs)
    run["input"] = digest([texts.digest, model.chunk, *(own.digest for own in given)])
    with sharding(folder, run) if folder else nullcontext() as shards:
        for own in files if shards else ():
            remove_drafts(own)
        return gather(_batches(stream, analyzer, given, forms_for(files, keep), shards), paths, files, keep)
