"""report and select: they work from a saved result, without parsing."""

import os
from collections.abc import Iterator
from pathlib import Path

from hypotaxis.analysis.records import Record
from hypotaxis.errors import InputError
from hypotaxis.formats.atomic import Outputs
from hypotaxis.results.condition import Condition
from hypotaxis.results.result import Analysis, gather
from hypotaxis.results.stored import read_result

Result = Analysis | str | os.PathLike[str]


def _opened(result: Result) -> tuple[Iterator[list[Record]], list[Path]]:
    if isinstance(result, Analysis):
        return iter([result.kept()]), result.inputs
    if not isinstance(result, str | os.PathLike):
        raise InputError(f"Give an Analysis or the path of a saved one, not {type(result).__name__}.")
    return read_result(Path(result)), [Path(result).absolute()]


def report(result: Result, *, output: Outputs = None, keep: bool = True) -> Analysis:
    """Opens a result that `analyze` saved as .jsonl or .parquet, and writes it as a page or in any other format."""
    return gather(*_opened(result), output, keep)


def select(result: Result, where: str, *, output: Outputs = None, keep: bool = True) -> Analysis:
    """The segments that meet a condition, such as `class = complex and coverage < 0.6`, with a summary of their own."""
    chunks, inputs = _opened(result)

    def chosen() -> Iterator[list[Record]]:
        condition = None
        for records in chunks:
            condition = condition or Condition(where, records[0])
            yield list(filter(condition, records))

    return gather(chosen(), inputs, output, keep)
