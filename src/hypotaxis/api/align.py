"""`align`: word links."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Unpack

from hypotaxis.core.atomic import Outputs
from hypotaxis.core.options import RunOptions
from hypotaxis.core.segment import Side
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.pharaoh import format_links, format_words
from hypotaxis.io.reader import Row
from hypotaxis.io.writer import writing_text
from hypotaxis.parsing.parser import Conversion
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.reading import open_pairs
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.pipeline.stream import Progress, SideParser, Stream


@dataclass(frozen=True)
class Alignment:
    """The words of one segment, and links as (source word, translation word), counted from 0."""

    source: list[str]
    translation: list[str]
    links: list[tuple[int, int]]


def _align_chunk(model: Model, _: Sequence[Row], sources: list[Side], translations: list[Side]) -> list[Alignment]:
    all_links = model.aligner.links(sources, translations)
    return [
        Alignment(source.words, translation.words, list(map(tuple, links.tolist())))
        for source, translation, links in zip(sources, translations, all_links, strict=True)
    ]


def _format_line(alignment: Alignment, with_words: bool) -> str:
    links = format_links(alignment.links)
    if with_words:
        return f"{format_words(alignment.source)}\t{format_words(alignment.translation)}\t{links}\n"
    return f"{links}\n"


def align(
    source: Text,
    translation: Text | None = None,
    *,
    documents: bool = False,
    lines: bool = False,
    pretokenized: bool = False,
    glossary: GlossaryInput | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    words: bool = False,
    keep: bool = True,
    progress: Progress | None = None,
    **options: Unpack[RunOptions],
) -> list[Alignment]:
    """Links the words of each segment to those of its translation.

    Args:
        source: A string, a list of lines, or the `Path` of a file or folder. A line is a segment.
        translation: A text with a line for every line of the source. Without it, `source` holds both sides.
        documents: The texts are not aligned: align their sentences first.
        lines: Each line is exactly one sentence.
        pretokenized: Each line is one sentence, with spaces between its words.
        glossary: Terms that guide how words are segmented.
        columns: A table's source and translation, by name or by number from 1.
        output: One or more files for links in Pharaoh format, a line a segment.
        words: Write both sides' words before the links, with tabs between.
        keep: Return the alignments. Without it, the list is empty, and memory stays flat.
        progress: Called with the number of segments done and their total.
        **options: See `Options`.

    Returns:
        An `Alignment` for each segment.
    """
    model, workers, encoding = start_run(align, options)
    texts = open_pairs(source, translation, encoding, columns, documents, keep_markup=pretokenized)
    side_parser = SideParser(model, read_glossary(glossary, encoding), lines, pretokenized, conversion=Conversion.ARCS)
    stream = Stream(texts, side_parser, workers, progress)
    alignments = []
    with writing_text(output, stream.paths, "Pharaoh links") as write:
        for alignment in stream.map(partial(_align_chunk, model)):
            if keep:
                alignments.append(alignment)
            if write:
                write(_format_line(alignment, words))
    return alignments
