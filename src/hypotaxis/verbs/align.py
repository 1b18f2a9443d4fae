"""align: word links."""

from dataclasses import dataclass

from hypotaxis.formats.atomic import Outputs, writing_text
from hypotaxis.formats.glossary import GlossaryInput, read_glossary
from hypotaxis.formats.lines import Text
from hypotaxis.formats.parallel import Parallel
from hypotaxis.formats.pharaoh import format_links, shown_words
from hypotaxis.formats.table import Columns
from hypotaxis.loading import ModelName, load
from hypotaxis.verbs.stream import Progress, Stream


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
    progress: Progress | None = None,
) -> list[Alignment]:
    """Links the words of each segment to those of its translation. Without `translation`, `source` holds both.

    `output` is a file for Pharaoh links, a line a segment; with `words`, the two sides' words stand before them.
    """
    loaded, texts, kept = load(model), Parallel.of_two(source, translation, encoding, columns, documents), []
    stream = Stream(texts, loaded, progress, lines, pretokenized, glossary=read_glossary(glossary, encoding))
    with writing_text(output, stream.paths, "Pharaoh links") as write:
        for _, (ours, theirs) in stream:
            for one, other, links in zip(ours, theirs, loaded.aligner.links(ours, theirs), strict=True):
                found = Alignment(one.words, other.words, [(i, j) for i, j in links.tolist()])
                if keep:
                    kept.append(found)
                if write:
                    sides = (found.source, found.translation) if words else ()
                    write("\t".join([*map(shown_words, sides), format_links(found.links)]) + "\n")
    return kept
