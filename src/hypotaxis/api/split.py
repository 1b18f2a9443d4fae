"""split: long sentences as units, and as sentences that stand alone."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from hypotaxis.core.atomic import Outputs, open_output, output_paths
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import join_lines
from hypotaxis.core.options import ModelName
from hypotaxis.core.segment import Side
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.reader import Row
from hypotaxis.io.writer import writing_rows
from hypotaxis.pipeline.loading import load_model
from hypotaxis.pipeline.stream import Progress, SideParser, Stream
from hypotaxis.pipeline.workers import Workers
from hypotaxis.recognition.units.split import LONGEST, SHORTEST, Split, split_sentences
from hypotaxis.tasks.splitting.rewriting import standalone

Record = dict[str, Any]
_REWRITTEN = ["line", "id", "text", "sentences"]
_CELLS = ["line", "id", "unit", "text", "role", "parent", "order", "start", "end"]


def _record(side: Side, splits: Sequence[Split]) -> Record:
    """What stands between two sentences goes to the first."""
    units: list[Record] = []
    for own in splits:
        units += own.records(own.sentence.offset, len(units))
    if side.text and not units:
        units = [{"start": 0, "end": 0, "role": "main", "parent": None, "order": 0}]
    edges = [0, *(own["start"] for own in units[1:]), len(side.text)]
    units = [
        own | {"start": a, "end": b, "text": side.text[a:b]} for own, a, b in zip(units, edges, edges[1:], strict=False)
    ]
    sentences = [text for own in splits for text in standalone(own)]
    return {"text": side.text, "language": side.language, "units": units, "sentences": sentences}


def _records(longest: int, rows: Sequence[Row], sides: Sequence[Side]) -> list[Record]:
    splits = split_sentences([own for side in sides for own in side.sentences], longest)
    return [
        {"line": row.line, "id": row.id, "document": row.document}
        | _record(side, [next(splits) for _ in side.sentences])
        for row, side in zip(rows, sides, strict=True)
    ]


def outline(record: Record) -> Iterator[str]:
    """A unit a line, indented below its parent."""
    units = record["units"]
    for own in units:
        depth, above = 0, own
        while above["parent"] is not None:
            depth, above = depth + (above["role"] not in ("coordinate", "item")), units[above["parent"]]
        yield "    " * depth + " ".join(own["text"].split())


def split(
    text: Text,
    *,
    longest: int = LONGEST,
    sentences: bool = False,
    lines: bool = False,
    glossary: GlossaryInput | None = None,
    model: ModelName = "fast",
    encoding: str | None = None,
    output: Outputs = None,
    keep: bool = True,
    jobs: int | None = None,
    ray: bool = False,
    gpu: bool = False,
    progress: Progress | None = None,
) -> list[Record]:
    """For each line or segment, its `units`, which give back its `text`, and its `sentences` that stand alone.

    A unit has at most `longest` words where it can be cut so. `output` is one or more files: JSON Lines, a table with a
    row a unit, or text. Text has the units indented. With `sentences`, text and tables have each line rewritten.
    """
    workers = Workers(jobs, ray, gpu)
    if longest < 2 * SHORTEST:
        raise InputError(f"Give --longest as {2 * SHORTEST} words or more.")
    texts, paths, kept = ParallelText(text, encoding=encoding, pairs=False), output_paths(output), []
    texts.show_labels()
    if not lines:
        texts.join_if_wrapped()
    stream = Stream(
        texts,
        SideParser(load_model(model, gpu), read_glossary(glossary, encoding), lines, vectors=False),
        workers,
        progress,
    )
    plain, whole = ([own for own in paths if own.suffix.lower() in ends] for ends in (("", ".txt"), (".jsonl",)))
    with ExitStack() as stack:
        files = [stack.enter_context(open_output(path, stream.paths)) for path in plain]
        tables = [own for own in paths if own not in plain + whole]
        write = stack.enter_context(
            writing_rows(whole, stream.paths, ["line", "id", "document", "text", "language", "units", "sentences"])
        )
        add = stack.enter_context(writing_rows(tables, stream.paths, _REWRITTEN if sentences else _CELLS))
        for record in stream.map(partial(_records, longest)):
            write(record)
            parts: list[Record] = [{}] if sentences else record["units"]
            for at, unit in enumerate(parts if tables else ()):
                add(record | unit | {"unit": at})
            for file in files:
                shown = [join_lines(record["sentences"])] if sentences else [*outline(record), ""]
                file.write("".join(f"{own}\n" for own in shown).encode())
            kept += [record] * keep
    return kept
