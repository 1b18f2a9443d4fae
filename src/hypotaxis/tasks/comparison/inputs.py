"""Opens what is to be compared: a result in memory, a saved one, or texts that are analysed as they are read."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hypotaxis.core.errors import InputError
from hypotaxis.core.options import Options
from hypotaxis.core.records import SegmentRecord
from hypotaxis.io.layout.file_pairing import RUN_FILE
from hypotaxis.io.lines import Text
from hypotaxis.pipeline.analyzer import Analyzer, jobs_of
from hypotaxis.pipeline.loading import load_model
from hypotaxis.pipeline.reading import open_texts
from hypotaxis.pipeline.stream import Progress, SideParser, Stream
from hypotaxis.pipeline.workers import Workers
from hypotaxis.results.result import Analysis
from hypotaxis.results.stored import StoredResult, read_file, refusing_bad_values
from hypotaxis.tasks.comparison.observations import Observation

Observed = list[list[Observation]]  # for each side that is asked for
Observer = Callable[[Sequence[SegmentRecord]], Observed]
_RESULT_SUFFIXES = {".jsonl", ".json", ".ndjson", ".parquet"}


class Input(NamedTuple):
    paths: list[Path]  # which no output may replace
    read: Callable[[Observer], Iterator[Observed]]  # calls the observer on each chunk of records, in the workers


def _is_result(path: Path) -> bool:
    """Tells a result from texts in the same format. A damaged result is one still, and is refused when it is read."""
    if path.is_dir():
        return (path / RUN_FILE).exists()
    if path.is_file() and not _RESULT_SUFFIXES.isdisjoint(map(str.lower, path.suffixes)):
        with suppress(InputError, StopIteration):
            first_line = next(read_file(path)).first_line
            return b'"signature"' in first_line and b'"counts"' in first_line
    return False


def _open_result(path: Path, workers: Workers) -> Input:
    stored = StoredResult(path)

    def read(observer: Observer) -> Iterator[Observed]:
        with refusing_bad_values(path):
            yield from workers.map(lambda chunk: observer(chunk.records()), stored.chunks())

    return Input([path, *path.glob("*")], read)


def open_input(
    text: Text | Analysis,
    options: Options,
    workers: Workers,
    measures: Sequence[str] = (),
    lines: bool = False,
    progress: Progress | None = None,
) -> Input:
    """Checks an input, and parses none of it yet."""
    if isinstance(text, Analysis):
        records = text.kept()
        return Input(text.inputs, lambda observer: iter([observer(records)]))
    if isinstance(text, os.PathLike) and _is_result(Path(text)):
        return _open_result(Path(text), workers)

    texts = open_texts(text, encoding=options.encoding, lines=lines, keep_columns=True)
    model = load_model(options.model, options.gpu)
    if len(texts.names) == 1:
        model = model.without_links
    stream = Stream(texts, SideParser(model, lines=lines), workers, progress)
    analyzer = Analyzer.of(stream, measures=measures)

    def read(observer: Observer) -> Iterator[Observed]:
        jobs = ((job.task.done, job) for job in jobs_of(stream, context=analyzer.needs_context))
        return stream.run(lambda job: observer(analyzer(job)), jobs)

    return Input(stream.paths, read)
