"""Runs queries over a result in one pass."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputError
from hypotaxis.core.records import RESULT_FORMAT, SegmentRecord
from hypotaxis.results.concordance.prefilter import Needles, lines_with
from hypotaxis.results.concordance.queries import Query, Tally
from hypotaxis.results.concordance.views import SegmentView, decode_segment
from hypotaxis.results.stored import CHUNK_BYTES, StoredChunk, StoredResult, refusing_bad_values

if TYPE_CHECKING:
    from hypotaxis.results.reopening import Result

_IN_MEMORY = "the result"


class Scan(NamedTuple):
    query: Query[Any]
    tally: Tally
    segments: int  # in the whole result


def _chunks_in_memory(records: Sequence[SegmentRecord]) -> Iterator[StoredChunk]:
    from hypotaxis.io.formats.jsonl import json_line

    if not records:
        raise InputError("The result has no segment to search.")
    first_line = json_line(records[0]).encode()
    numbered = enumerate((json_line(record).encode() for record in records), 1)
    for lines in chunks(numbered, lambda line: len(line[1]), CHUNK_BYTES):
        yield StoredChunk(_IN_MEMORY, lines, first_line)


def open_result(result: "Result", needles: Needles) -> tuple[Iterator[StoredChunk], list[Path]]:
    """Returns at least the lines that have one of the needles, and the files that no output may replace."""
    if isinstance(result, str | os.PathLike):
        path = Path(result)
        return StoredResult(path).chunks(needles), [path.absolute(), *path.absolute().glob("*")]
    from hypotaxis.results.result import Analysis

    if not isinstance(result, Analysis):
        raise InputError(f"Give an Analysis or the path of a saved one, not {type(result).__name__}.")
    return _chunks_in_memory(result.kept()), result.inputs


def first_record(chunk: StoredChunk) -> SegmentRecord:
    """Returns it once it has passed all the checks of a stored result."""
    return chunk._replace(lines=chunk.lines[:1]).records()[0]


def _decode(chunk: StoredChunk, example: SegmentRecord) -> list[SegmentView]:
    """Where the quick decoding finds anything amiss, the thorough one names the line and the cause."""
    names = [translation["name"] for translation in example["translations"]]

    def is_of_run(segment: SegmentView) -> bool:
        is_readable = segment.format <= RESULT_FORMAT and segment.signature == example["signature"]
        return is_readable and [translation.name for translation in segment.translations] == names

    try:
        segments = [decode_segment(json) for _, json in chunk.lines]
        if all(map(is_of_run, segments)):
            return segments
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        pass
    return [decode_segment(msgspec.json.encode(record)) for record in chunk.records()]


def _condition(where: str | None, example: SegmentRecord) -> Callable[[bytes], bool]:
    if where is None:
        return lambda json: True
    from hypotaxis.results.condition import Condition

    condition = Condition(where, example)
    return lambda json: condition(msgspec.json.decode(json))


def scan(
    stored: Iterable[StoredChunk],
    example: SegmentRecord,
    queries: Sequence[Query[Any]],
    needles: Needles,
    where: str | None,
    limit: int | None,
) -> Scan:
    """Returns the hits of the first query that has any, in lines with one of the needles. The rest are fallbacks."""
    meets_condition = _condition(where, example)
    attempts = [(query, Tally(limit)) for query in queries]
    total = 0
    for chunk in stored:
        total += len(chunk.lines) + chunk.passed_over
        # The last line is always decoded, so that a file that is cut short is noticed.
        lines = lines_with(needles, chunk.lines[:-1]) + chunk.lines[-1:]
        segments = _decode(chunk._replace(lines=lines), example)
        for rank, (query, tally) in enumerate(attempts):
            with refusing_bad_values(chunk.name):
                for position, places in query.find(segments).items():
                    if meets_condition(lines[position][1]):
                        tally.segments += 1
                        query.count(segments[position], places, tally)
            if tally.segments:
                del attempts[rank + 1 :]
                break
    query, tally = next((attempt for attempt in attempts if attempt[1].segments), attempts[0])
    return Scan(query, tally, total)
