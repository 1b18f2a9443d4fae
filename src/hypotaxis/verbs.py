"""parse, align and analyze: text goes in a chunk at a time, so memory does not grow with it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from hypotaxis.analysis.records import FORMAT, add_classes, measure
from hypotaxis.analysis.result import Analysis
from hypotaxis.analysis.totals import Totals
from hypotaxis.analysis.writers import writing
from hypotaxis.errors import InputError
from hypotaxis.formats.atomic import Outputs, writing_text
from hypotaxis.formats.conllu import format_conllu
from hypotaxis.formats.lines import Text
from hypotaxis.formats.parallel import Parallel
from hypotaxis.formats.pharaoh import format_links
from hypotaxis.loading import Loaded, ModelName, load
from hypotaxis.measures.words import Words
from hypotaxis.text.arrays import chunks
from hypotaxis.text.segment import Side, cell_text
from hypotaxis.text.sentence import Sentence

Progress = Callable[[int, int], object]  # segments done, and in all
Columns = Sequence[str | int]


@dataclass(frozen=True)
class Alignment:
    """The words of one segment, and links as (source word, translation word), counted from 0."""

    source: list[str]
    translation: list[str]
    links: list[tuple[int, int]]


def parsed(
    texts: Parallel,
    model: Loaded,
    progress: Progress | None,
    lines: bool = False,
    pretokenized: bool = False,
    vectors: bool = True,
) -> Iterator[tuple[list[int], list[list[Side]]]]:
    """Chunks of segments: their lines, and a list of sides for the source and for each translation."""
    if pretokenized:
        texts.check_tokenized()
    done = 0
    for chunk in chunks(
        texts, lambda row: sum(len(cell_text(cell)) + 8 for cell in row[1]), model.chunk * len(texts.names)
    ):
        if progress:
            progress(done, texts.count)
        columns = zip(*(cells for _, cells in chunk), strict=True)
        yield (
            [line for line, _ in chunk],
            [
                model.parser.sides(cells, split=not lines, pretokenized=pretokenized, vectors=vectors)
                for cells in columns
            ],
        )
        done += len(chunk)
    if progress:
        progress(done, texts.count)


def _signature(model: Loaded, texts: Parallel, lines: bool, pretokenized: bool) -> str:
    given = [own.parsed for own in texts.inputs]
    trees = "given" if all(given) else "mixed" if any(given) else "parsed"
    split = "pretokenized" if pretokenized else "lines" if lines else "sentences"
    return model.signature(trees=trees, split=split)


def parse(
    text: Text,
    *,
    lines: bool = False,
    pretokenized: bool = False,
    model: ModelName = "fast",
    encoding: str | None = None,
    output: Outputs = None,
    keep: bool = True,
    progress: Progress | None = None,
) -> list[Sentence]:
    """Finds the sentences of a text, and their words, tags, lemmas and trees.

    `text` is a string, a list of lines or a `Path`. With `lines`, each line is exactly one sentence; with
    `pretokenized`, it is one sentence whose words have spaces between. `output` is a file for CoNLL-U.
    Without `keep`, nothing is returned, and memory stays flat.
    """
    loaded, texts, kept, count = load(model), Parallel(text, encoding=encoding, tables=False), [], 0
    if texts.inputs[0].parsed:
        raise InputError(f"{texts.inputs[0].lines.name} is CoNLL-U, so it is parsed already. Give it to analyze.")
    with writing_text(output, texts.paths, "CoNLL-U") as write:
        head = {"signature": _signature(loaded, texts, lines, pretokenized), "lines": str(texts.count)} if write else {}
        for numbers, (sides,) in parsed(texts, loaded, progress, lines, pretokenized, vectors=False):
            found = [(line, sentence) for line, side in zip(numbers, sides, strict=True) for sentence in side.sentences]
            if keep:
                kept += [replace(sentence, line=line) for line, sentence in found]
            if write:
                for line, sentence in found:
                    count += 1
                    write(format_conllu(sentence, head | {"sent_id": str(count), "line": str(line)}))
                    head = {}
    return kept


def align(
    source: Text,
    translation: Text | None = None,
    *,
    lines: bool = False,
    pretokenized: bool = False,
    model: ModelName = "fast",
    encoding: str | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    words: bool = False,
    keep: bool = True,
    progress: Progress | None = None,
) -> list[Alignment]:
    """Links the words of each segment to those of its translation. Without `translation`, `source` is a table of both.

    `output` is a file for Pharaoh links, a line a segment; with `words`, the two sides' words stand before them.
    """
    loaded, texts, kept = load(model), Parallel.of_two(source, translation, encoding, columns), []
    with writing_text(output, texts.paths, "Pharaoh links") as write:
        for _, (ours, theirs) in parsed(texts, loaded, progress, lines, pretokenized):
            for one, other, links in zip(ours, theirs, loaded.aligner.links(ours, theirs), strict=True):
                found = Alignment(one.words, other.words, [(i, j) for i, j in links.tolist()])
                if keep:
                    kept.append(found)
                if write:
                    sides = (found.source, found.translation) if words else ()
                    shown = [" ".join("_".join(word.split()) for word in side) for side in sides]
                    write("\t".join([*shown, format_links(found.links)]) + "\n")
    return kept


def analyze(
    source: Text,
    *translations: Text | Mapping[str, Text],
    lines: bool = False,
    pretokenized: bool = False,
    model: ModelName = "fast",
    encoding: str | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    keep: bool = True,
    progress: Progress | None = None,
) -> Analysis:
    """Measures the structure of a source, and what each translation did to it.

    Each text is a string, a list of lines or the `Path` of plain text, a table or CoNLL-U. A line is a segment.
    A mapping gives translations their names. `output` is one or more .jsonl, .csv or .parquet files.
    Without `keep`, only the summary is returned, and memory stays flat.
    """
    loaded, texts, kept = load(model), Parallel(source, translations, encoding=encoding, columns=columns), []
    signature = _signature(loaded, texts, lines, pretokenized)
    totals = Totals(texts.names, texts.languages, signature)
    with writing(output, texts.paths) as write:
        for numbers, (ours, *theirs) in parsed(texts, loaded, progress, lines, pretokenized):
            words, named = Words.of(ours), dict(zip(texts.names[1:], theirs, strict=True))
            measured = measure(ours, words, named, loaded.aligner if theirs else None)
            add_classes(measured, words, loaded.recognizer)
            head = {"format": FORMAT, "signature": signature}
            records = [head | {"line": line} | record for line, record in zip(numbers, measured, strict=True)]
            write(records)
            totals.add(records)
            kept += records if keep else []
    return Analysis(totals.summary(), kept, texts.paths)
