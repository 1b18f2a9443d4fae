"""`analyze`: the structure of a source, and what each translation did to it."""

import logging
import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Unpack

from hypotaxis.api.arguments import as_text_list
from hypotaxis.core.atomic import Outputs, remove_drafts
from hypotaxis.core.errors import InputError
from hypotaxis.core.hashing import digest
from hypotaxis.core.options import RunOptions
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import NamedText, ParallelText
from hypotaxis.io.pharaoh import GivenLinks
from hypotaxis.io.word_ratings import read_norms
from hypotaxis.parsing.parser import Conversion
from hypotaxis.pipeline.analyzer import Analyzer
from hypotaxis.pipeline.reading import open_texts
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.pipeline.stream import Progress, SideParser, Stream
from hypotaxis.results.analysis_run import analyze_in_batches
from hypotaxis.results.result import Analysis, gather
from hypotaxis.results.shards import sharding
from hypotaxis.results.writers import folder_and_files, forms_for

log = logging.getLogger(__name__)
LONG_RUN = 200_000  # segments, from which the user is told that a run can be made resumable


def _open_links(links: Text | Sequence[Text] | None, texts: ParallelText, encoding: str | None) -> list[GivenLinks]:
    segment_count = None if texts.documents else texts.count
    link_files = [GivenLinks(text, encoding, segment_count) for text in as_text_list(links)]
    translation_count = len(texts.names) - 1
    if len(link_files) > translation_count:
        raise InputError(
            f"There are {len(link_files)} files of links for {translation_count} translations. Give one for each."
        )
    return link_files


def _is_folder_of_texts(texts: ParallelText) -> bool:
    """Whether the input is a folder with no translations, whose sentences were not asked for one by one."""
    return len(texts.names) == 1 and not texts.documents and bool(texts.parts[0].document)


def _describe_run(stream: Stream, signature: str, link_files: Sequence[GivenLinks]) -> dict[str, Any]:
    """Returns what a folder of shards records, to tell whether a later call is the same run."""
    texts = stream.texts
    return {
        "signature": signature,
        "names": [texts.names, texts.references],
        "files": ", ".join(file.name for file in texts.parts[0].inputs),
        "input": digest([texts.digest, stream.side_parser.model.chunk, *(file.digest for file in link_files)]),
    }


def analyze(
    source: Text,
    *translations: NamedText,
    reference: NamedText | Sequence[NamedText] | None = None,
    documents: bool = False,
    links: Text | Sequence[Text] | None = None,
    measures: str | Iterable[str] = (),
    norms: str | os.PathLike[str] | None = None,
    lines: bool = False,
    pretokenized: bool = False,
    glossary: GlossaryInput | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    keep: bool = True,
    progress: Progress | None = None,
    **options: Unpack[RunOptions],
) -> Analysis:
    """Measures the structure of a source, and what each translation did to it.

    Args:
        source: A string, a list of lines, or the `Path` of a file or folder. A line is a segment. A file may hold
            the translations too.
        *translations: Texts with a line for every line of the source. A mapping gives them names.
        reference: One or more human translations, against which the others get BLEU and chrF.
        documents: The texts are not aligned: align their sentences.
        links: Word links in Pharaoh format that replace the model's, for the first translation or for each in turn.
        measures: Sets of established indices, or single ones, such as `l2sca` or `DC/C`. With these or `norms`, each
            file of a folder that has no translations is one segment, unless `documents` makes each sentence one.
        norms: A table of ratings for words.
        lines: Each line is exactly one sentence.
        pretokenized: Each line is one sentence, with spaces between its words.
        glossary: Terms and their translations, against which each translation is checked.
        columns: A table's source and translations, by name or by number from 1.
        output: One or more files, each in the format that its suffix names, and at most one folder. The folder gets
            Parquet shards, from which a call that was stopped goes on.
        keep: Return the segments too. Without it, only the summary is returned, and memory stays flat.
        progress: Called with the number of segments done and their total.
        **options: See `Options`.

    Returns:
        A summary of all segments, and a record for each.
    """
    model, workers, encoding = start_run(analyze, options)
    references = as_text_list(reference)
    texts = open_texts(
        source,
        translations,
        references,
        encoding=encoding,
        columns=columns,
        documents=documents,
        lines=lines or pretokenized,
        keep_markup=pretokenized,
        keep_columns=True,
    )
    link_files = _open_links(links, texts, encoding)
    if len(texts.names) == 1:
        model = model.without_links
    conversion = Conversion.ARCS if link_files else Conversion.WORDS_AND_ARCS
    side_parser = SideParser(model, read_glossary(glossary, encoding), lines, pretokenized, conversion=conversion)
    whole_files = bool(measures or norms) and _is_folder_of_texts(texts)
    stream = Stream(texts, side_parser, workers, progress, whole_files)
    ratings = None if norms is None else read_norms(Path(norms), encoding)
    analyzer = Analyzer.of(stream, classes=True, links=bool(link_files), measures=measures, norms=ratings)

    input_paths = stream.paths
    if norms:
        input_paths.append(Path(norms))
    input_paths += [Path(file.path) for file in link_files if file.path]
    folder, files = folder_and_files(output)
    with ExitStack() as stack:
        shards = None
        if folder:
            shards = stack.enter_context(sharding(folder, _describe_run(stream, analyzer.signature, link_files)))
            for file in files:
                remove_drafts(file)
        elif texts.count >= LONG_RUN:
            log.info(
                "This is a long run. With a folder among its outputs, as in -o result/, it could go on after a stop."
            )
        batches = analyze_in_batches(stream, analyzer, link_files, forms_for(files, keep), shards)
        return gather(batches, input_paths, files, keep)
