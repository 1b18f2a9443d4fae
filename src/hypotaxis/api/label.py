"""`label`: a model-labelled corpus for the recogniser, from parallel text."""

from collections.abc import Iterator
from typing import Unpack

from hypotaxis.core.atomic import Outputs
from hypotaxis.core.errors import InputError
from hypotaxis.core.options import RunOptions
from hypotaxis.io.formats.jsonl import JSON_LINES, json_line
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import FileLines, Lines, Text, open_lines
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.writer import writing_text
from hypotaxis.pipeline.reading import open_pairs
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.pipeline.stream import Progress, SideParser, Stream
from hypotaxis.recognition.corpus import SPLITS
from hypotaxis.tasks.labelling import CorpusLabeller

BLOCK_LINES = 50  # that stay together where documents are unknown: neighbours share names and topics


def _documents(texts: ParallelText, ids: Lines | None) -> Iterator[str]:
    """Returns each segment's document: the id given for it, else what its file says, else its block of lines."""
    if ids is None:
        return (row.document or str(index // BLOCK_LINES + 1) for index, row in enumerate(texts))
    has_id = [bool(line.strip()) for line in ids]
    if len(has_id) < texts.count or any(has_id[texts.count :]):
        raise InputError(f"{ids.name} has {len(has_id):,} lines for {texts.count:,} segments. Give an id a segment.")
    if not all(has_id[: texts.count]):
        raise InputError(f"{ids.name}, line {has_id.index(False) + 1}: no id. Give an id a segment.")
    return (line.strip() for line in ids)


def label(
    source: Text,
    translation: Text | None = None,
    *,
    output: Outputs,
    document_ids: Text | None = None,
    split: str | None = None,
    both: bool = False,
    glossary: GlossaryInput | None = None,
    columns: Columns | None = None,
    progress: Progress | None = None,
    **options: Unpack[RunOptions],
) -> dict[str, int]:
    """Writes each source sentence with its constructions, the shifts that its translation made, and its class.

    This is the corpus that `train_recognizer` learns from. Faulty pairs and repeats are dropped.

    Args:
        source: A string, a list of lines, or the `Path` of a file or folder. A line is a segment.
        translation: A text with a line for every line of the source. Without it, `source` holds both sides.
        output: One or more files for JSON Lines, a sentence a line.
        document_ids: Each segment's document, a line each. A document goes whole to train, dev or test.
        split: `train`, `dev` or `test`, to put every sentence there.
        both: Label the translation as a source too.
        glossary: Terms that guide how words are segmented.
        columns: A table's source and translation, by name or by number from 1.
        progress: Called with the number of segments done and their total.
        **options: See `Options`.

    Returns:
        The numbers of sentences in each split and each class, and of pairs dropped for each reason.
    """
    model, workers, encoding = start_run(label, options)
    texts = open_pairs(source, translation, encoding, columns)
    if split not in (None, *SPLITS):
        raise InputError(f"There is no split {split!r}. Use {', '.join(SPLITS)}.")
    ids = None if document_ids is None else open_lines(document_ids, "document ids", encoding)
    documents = _documents(texts, ids)
    stream = Stream(texts, SideParser(model, read_glossary(glossary, encoding)), workers, progress)
    input_paths = stream.paths
    if isinstance(ids, FileLines):
        input_paths.append(ids.text.file.path)

    labeller = CorpusLabeller(stream, split, both)
    with writing_text(output, input_paths, JSON_LINES.name) as write:
        for sentence in labeller.sentences(documents):
            if write:
                write(json_line(sentence))
        if not any(labeller.counts[name] for name in SPLITS):
            dropped = "; ".join(f"{reason}: {count:,}" for reason, count in labeller.counts.items() if count)
            raise InputError(f"No pair could be labelled ({dropped}). Check that the texts are aligned line by line.")
    return dict(labeller.counts)
