"""`parse`: sentences, words, tags, lemmas and trees."""

from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Unpack

from hypotaxis.core.atomic import Outputs
from hypotaxis.core.errors import InputError
from hypotaxis.core.options import RunOptions
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.formats.conllu import format_comments, format_conllu
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.writer import writing_text
from hypotaxis.parsing.parser import Conversion
from hypotaxis.pipeline.adaptation import learn_domain
from hypotaxis.pipeline.reading import open_source
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.pipeline.stream import Progress, SideParser, Stream, Task


class _Parsed(NamedTuple):
    """A worker sends back only the forms of a sentence that the caller needs."""

    sentence: Sentence | None
    conllu: str


def _parse_task(side_parser: SideParser, keep: bool, as_conllu: bool, task: Task) -> list[_Parsed]:
    parsed = []
    sides = side_parser(task.columns[0])
    for line, (row, side) in enumerate(zip(task.rows, sides, strict=True), task.done + 1):
        place = {"line": str(line), "document": row.document, "id": row.id}
        comments = {key: text for key, text in place.items() if text}
        for sentence in side.sentences:
            kept = replace(sentence, line=line) if keep else None
            conllu = format_conllu(sentence, comments) if as_conllu else ""
            parsed.append(_Parsed(kept, conllu))
    return parsed


def _collect(stream: Stream, outputs: Outputs, input_paths: list[Path], keep: bool) -> list[Sentence]:
    """Parses the stream, writes its sentences as they come, and returns them if they are to be kept."""
    sentences = []
    with writing_text(outputs, input_paths, "CoNLL-U") as write:
        file_comments = {"signature": stream.signature(), "lines": str(stream.texts.count)} if write else {}
        work = partial(_parse_task, stream.side_parser, keep, write is not None)
        results = stream.run(work, ((task.done, task) for task in stream.tasks()))
        for number, (sentence, conllu) in enumerate(chain.from_iterable(results), 1):
            if sentence:
                sentences.append(sentence)
            if write:
                write(format_comments(file_comments | {"sent_id": str(number)}) + conllu)
                file_comments = {}
    return sentences


def parse(
    text: Text,
    *,
    lines: bool = False,
    pretokenized: bool = False,
    adapt: bool | Text = False,
    glossary: GlossaryInput | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    keep: bool = True,
    progress: Progress | None = None,
    **options: Unpack[RunOptions],
) -> list[Sentence]:
    """Finds the sentences of a text, and their words, tags, lemmas and trees.

    Args:
        text: Chinese or English, as a string, a list of lines or a `Path`.
        lines: Each line is exactly one sentence.
        pretokenized: Each line is one sentence, with spaces between its words.
        adapt: First learn the Chinese words of the text's field from it. Given more raw text, learn from that too.
        glossary: Terms that guide how words are segmented.
        columns: The column of a table that holds the text, by name or by number from 1.
        output: One or more files for CoNLL-U.
        keep: Return the sentences. Without it, the list is empty, and memory stays flat.
        progress: Called with the number of lines done and their total.
        **options: See `Options`.

    Returns:
        The sentences in order, each with the number of its line.
    """
    model, workers, encoding = start_run(parse, options)
    texts = open_source(text, encoding, columns, lines or pretokenized, keep_markup=pretokenized)
    if texts.trees != "parsed":
        raise InputError(f"{texts.name} is CoNLL-U, so it is parsed already. Give it to analyze.")
    field_texts = [texts]
    if not isinstance(adapt, bool):
        field_texts.append(open_source(adapt, encoding))
    domain = None
    if adapt is not False and not pretokenized:
        domain = learn_domain(model, workers, field_texts)
    side_parser = SideParser(
        model,
        read_glossary(glossary, encoding),
        lines,
        pretokenized,
        vectors=False,
        domain=domain,
        conversion=Conversion.NOTHING,
    )
    stream = Stream(texts, side_parser, workers, progress)
    return _collect(stream, output, stream.paths + field_texts[-1].paths, keep)
