"""split: long sentences as units, and as sentences that stand alone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Unpack

from hypotaxis.core.atomic import Outputs
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import join_lines
from hypotaxis.core.options import RunOptions
from hypotaxis.io.format import Add, Content, RowDict
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.writer import group_outputs, writing_plain_text, writing_records, writing_rows
from hypotaxis.pipeline.reading import open_source
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.pipeline.stream import Progress, SideParser, Stream
from hypotaxis.recognition.units.split import MAX_UNIT_WORDS, MIN_UNIT_WORDS
from hypotaxis.tasks.splitting.records import SplitRecord, outline, split_records
from hypotaxis.tasks.splitting.whole_claims import join_claim_paragraphs

_SENTENCE_COLUMNS = ["line", "id", "text", "sentences"]
_UNIT_COLUMNS = ["line", "id", "unit", "text", "role", "parent", "order", "start", "end"]


def _text(record: SplitRecord, as_sentences: bool) -> str:
    if as_sentences:
        return join_lines(record["sentences"]) + "\n"
    return "".join(f"{line}\n" for line in outline(record["units"])) + "\n"


def _rows(record: SplitRecord, as_sentences: bool) -> list[RowDict]:
    if as_sentences:
        return [record]
    return [{**record, **unit, "unit": index} for index, unit in enumerate(record["units"])]


@contextmanager
def _writing(outputs: Outputs, inputs: Sequence[Path], as_sentences: bool) -> Iterator[Add[SplitRecord]]:
    text_paths, record_paths, table_paths = group_outputs(outputs, Content.TEXT, Content.RECORDS, Content.ROWS)
    with (
        writing_plain_text(text_paths, inputs) as add_text,
        writing_records(record_paths, inputs) as add_record,
        writing_rows(table_paths, inputs, _SENTENCE_COLUMNS if as_sentences else _UNIT_COLUMNS) as add_row,
    ):

        def add(record: SplitRecord) -> None:
            add_record(record)
            if text_paths:
                add_text(_text(record, as_sentences))
            if table_paths:
                for row in _rows(record, as_sentences):
                    add_row(row)

        yield add


def split(
    text: Text,
    *,
    longest: int = MAX_UNIT_WORDS,
    sentences: bool = False,
    lines: bool = False,
    glossary: GlossaryInput | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    keep: bool = True,
    progress: Progress | None = None,
    **options: Unpack[RunOptions],
) -> list[SplitRecord]:
    """Cuts long sentences into clauses, and patent claims into their elements.

    Args:
        text: Chinese or English, as a string, a list of lines or a `Path`.
        longest: The most words in a unit, where it can be cut so.
        sentences: Write each line's rewritten sentences to text and tables, in place of its units.
        lines: Each line is exactly one sentence. Without it, the lines or paragraphs of one claim make one record.
        glossary: Terms that guide how words are segmented.
        columns: The column of a table that holds the text, by name or by number from 1.
        output: One or more files: JSON Lines, a table with a row a unit, or text with the units indented.
        keep: Return the records. Without it, the list is empty, and memory stays flat.
        progress: Called with the number of lines done and their total.
        **options: See `Options`.

    Returns:
        For each line or segment, its `units`, which give back its `text`, and its `sentences` that stand alone.
    """
    model, workers, encoding = start_run(split, options)
    if longest < 2 * MIN_UNIT_WORDS:
        raise InputError(f"Give --longest as {2 * MIN_UNIT_WORDS} words or more.")
    texts = open_source(text, encoding, columns, lines)
    texts.show_labels()
    if not lines:
        texts.regroup_paragraphs(join_claim_paragraphs)
    side_parser = SideParser(model, read_glossary(glossary, encoding), lines, vectors=False)
    stream = Stream(texts, side_parser, workers, progress)
    records = []
    with _writing(output, stream.paths, as_sentences=sentences) as write:
        for record in stream.map(partial(split_records, longest)):
            write(record)
            if keep:
                records.append(record)
    return records
