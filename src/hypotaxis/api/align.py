"""align: word links."""

from dataclasses import dataclass

from hypotaxis.core.atomic import Outputs, writing_text
from hypotaxis.core.segment import Side
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.pharaoh import format_links, format_words
from hypotaxis.pipeline.loading import ModelName, load_model
from hypotaxis.pipeline.stream import Progress, SideParser, Stream
from hypotaxis.pipeline.workers import Workers


@dataclass(frozen=True)
class Alignment:
    """The words of one segment, and links as (source word, translation word), counted from 0."""

    source: list[str]
    translation: list[str]
    links: list[tuple[int, int]]


def align(
    source: Text,
    translation: Text | None = None,
    *,
    documents: bool = False,
    lines: bool = False,
    pretokenized: bool = False,
    glossary: GlossaryInput | None = None,
    model: ModelName = "fast",
    encoding: str | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    words: bool = False,
    keep: bool = True,
    jobs: int | None = None,
    ray: bool = False,
    gpu: bool = False,
    progress: Progress | None = None,
) -> list[Alignment]:
    """Links the words of each segment to those of its translation. Without `translation`, `source` holds both.

    `output` is a file for Pharaoh links, a line a segment; with `words`, the two sides' words stand before them.
    """
    workers = Workers(jobs, ray, gpu)
    loaded, texts, kept = (
        load_model(model, gpu),
        ParallelText.of_two(source, translation, encoding, columns, documents),
        [],
    )
    reading = SideParser(loaded, read_glossary(glossary, encoding), lines, pretokenized)

    def work(_: object, ours: list[Side], theirs: list[Side]) -> list[Alignment]:
        linked = zip(ours, theirs, loaded.aligner.links(ours, theirs), strict=True)
        return [Alignment(one.words, other.words, [(i, j) for i, j in own.tolist()]) for one, other, own in linked]

    stream = Stream(texts, reading, workers, progress)
    with writing_text(output, stream.paths, "Pharaoh links") as write:
        for found in stream.map(work):
            if keep:
                kept.append(found)
            if write:
                sides = (found.source, found.translation) if words else ()
                write("\t".join([*map(format_words, sides), format_links(found.links)]) + "\n")
    return kept
