"""terms: the terms and names of a text, or a bilingual glossary from parallel text."""

import os
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import fields
from functools import partial
from pathlib import Path

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.atomic import Output, Outputs, open_output, output_paths
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import OTHER_LANGUAGE, Language
from hypotaxis.core.segment import Side
from hypotaxis.io.formats.tbx import writing_tbx
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.writer import writing_rows
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.parsing.graphs import read_config
from hypotaxis.pipeline.loading import Model, ModelName, load_model
from hypotaxis.pipeline.stream import Progress, SideParser, Stream, share_progress
from hypotaxis.pipeline.workers import Workers
from hypotaxis.tasks.terminology.bilingual import pair_terms
from hypotaxis.tasks.terminology.extraction import Extraction, Ranker, Term
from hypotaxis.tasks.terminology.tokens import Collector

MANIFEST = "terms.json"  # in a folder from `train terms`


def collect(streams: Sequence[Stream]) -> list[Collector]:
    """The sources' sentences, by language. Chinese text may quote English, and that counts as English."""
    collectors = {language: Collector(language) for language in OTHER_LANGUAGE}
    for sides in (chunk for stream in streams for chunk in stream.map(lambda _, sources, *__: [sources])):
        for language, collector in collectors.items():
            collector.add([own for side in sides for own in side.sentences if own.language == language])
    return sorted((own for own in collectors.values() if own.size), key=lambda own: -own.size)


def _sentence_pairs(ours: Side, theirs: Side) -> list[tuple[Side, Side]]:
    """Sentences that pair off by their number and lengths are linked one by one, which takes far less time."""
    pairs = list(zip(ours.sentences, theirs.sentences, strict=False))
    alike = len(ours.sentences) == len(theirs.sentences) > 1 and all(0.6 < len(a) / len(b) < 1.6 for a, b in pairs)
    return [(Side("", [a]), Side("", [b])) for a, b in pairs] if alike else [(ours, theirs)]


def _linked(
    model: Model, flipped: bool, _: object, *columns: list[Side]
) -> list[tuple[Sequence[Side], Sequence[Side], list[Array]]]:
    pairs = zip(*(columns[1::-1] if flipped else columns[:2]), strict=True)
    ours, theirs = zip(*(part for pair in pairs for part in _sentence_pairs(*pair)), strict=True)
    return [(ours, theirs, model.aligner.links(ours, theirs))]


def _bilingual(streams: Sequence[Stream], model: Model, ranker: Ranker) -> list[Term]:
    source: Language = streams[0].texts.languages[0] or "zh"
    collectors, links = [Collector(source), Collector(OTHER_LANGUAGE[source])], list[Array]()
    for stream in streams:
        for ours, theirs, found in stream.map(partial(_linked, model, stream.texts.languages[0] != source)):
            origins = np.column_stack(
                [
                    own.size + row_offsets(lengths(sides))[:-1]
                    for own, sides in zip(collectors, (ours, theirs), strict=True)
                ]
            )
            links.append(np.concatenate(list(map(np.add, found, origins))))
            for collector, sides in zip(collectors, (ours, theirs), strict=True):
                collector.add([sentence for side in sides for sentence in side.sentences])
    if not all(own.size for own in collectors):
        return []
    return pair_terms(
        Extraction(collectors[0].tokens(), ranker), Extraction(collectors[1].tokens(), ranker), np.concatenate(links)
    )


def _inputs(
    texts: Sequence[Text], encoding: str | None, columns: Columns | None, documents: bool
) -> list[ParallelText]:
    """Two texts in the two languages are a source and its translation."""
    inputs = [ParallelText(text, encoding=encoding, columns=columns, documents=documents) for text in texts]
    if sorted(str(language) for own in inputs for language in own.languages) == ["en", "zh"] and len(inputs) == 2:
        return [ParallelText(texts[0], texts[1:], encoding=encoding, documents=documents)]
    if len({len(own.names) > 1 for own in inputs}) > 1:
        raise InputError(
            f"{next(own for own in inputs if len(own.names) > 1).name} has a translation, and "
            f"{next(own for own in inputs if len(own.names) == 1).name} has none. Give them in separate runs."
        )
    for own in (own for own in inputs if len(own.names) > 2):
        message = (
            f"{own.name} has several translations. The glossary comes from {own.names[1]}; --columns chooses another."
        )
        warnings.warn(message, InputWarning, stacklevel=3)
    return inputs


def _ranker(folder: Output | None, glossary: Glossary | None) -> Ranker:
    stored = {"weights": {}, "known": []} if folder is None else read_config(Path(folder), MANIFEST, "train terms")
    return Ranker(stored["weights"], [*stored["known"], *(glossary.terms if glossary else ())])


def terms(
    *texts: Text,
    extractor: Output | None = None,
    documents: bool = False,
    glossary: GlossaryInput | None = None,
    model: ModelName = "fast",
    encoding: str | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    jobs: int | None = None,
    ray: bool = False,
    gpu: bool = False,
    progress: Progress | None = None,
) -> list[Term]:
    """The terms and names of the texts taken together, the likeliest first, down to a cut-off of its own choosing.

    Files of pairs, or a source and its translation, give each term's `translation` too. `extractor` is a folder from
    `train_terms`. `output` is one or more .csv, .xlsx, .tbx, .tsv or .jsonl files.
    """
    workers = Workers(jobs, ray, gpu)
    if not texts:
        raise InputError("Give a text to find terms in.")
    loaded, known = load_model(model, gpu), read_glossary(glossary, encoding)
    inputs = _inputs(
        [own if isinstance(own, str | os.PathLike) else list(own) for own in texts], encoding, columns, documents
    )
    ranker, paired = _ranker(extractor, known), len(inputs[0].names) > 1
    streams = [
        Stream(own, SideParser(loaded, known), workers, told)
        for own, told in zip(inputs, share_progress(inputs, progress), strict=True)
    ]
    keys = [own.name for own in fields(Term) if paired or own.name not in ("translation", "agreement")]
    paths, termbases = (
        [path for own in streams for path in own.paths],
        [own for own in output_paths(output) if own.suffix.lower() == ".tbx"],
    )
    with ExitStack() as stack:
        write = stack.enter_context(
            writing_rows([own for own in output_paths(output) if own not in termbases], paths, keys, also=[".tbx"])
        )
        entries = [
            stack.enter_context(writing_tbx(stack.enter_context(open_output(path, paths)))) for path in termbases
        ]
        if paired:
            found = _bilingual(streams, loaded, ranker)
        else:
            found = [term for own in collect(streams) for term in Extraction(own.tokens(), ranker).every_term()]
        for term in found:
            write(vars(term))
            for add in entries:
                add(
                    {term.language: term.term}
                    | ({OTHER_LANGUAGE[term.language]: term.translation} if term.translation else {}),
                    term.example,
                )
    return found
