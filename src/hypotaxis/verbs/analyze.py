"""analyze: the structure of a source, and what each translation did to it."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from hypotaxis.analysis.comparisons import MEASURES
from hypotaxis.analysis.records import (
    FORMAT,
    Record,
    add_classes,
    add_indices,
    add_scores,
    add_terms,
    add_translation,
    add_units,
    describe_sources,
)
from hypotaxis.analysis.totals import sides_of
from hypotaxis.errors import InputError, InputWarning
from hypotaxis.formats.atomic import Outputs
from hypotaxis.formats.glossary import GlossaryInput, read_glossary
from hypotaxis.formats.lines import Text
from hypotaxis.formats.norms import read_norms
from hypotaxis.formats.parallel import Named, Parallel
from hypotaxis.formats.pharaoh import GivenLinks
from hypotaxis.formats.table import Columns
from hypotaxis.formats.wrapped import paragraphs
from hypotaxis.indices.astred import count_astred
from hypotaxis.indices.catalogue import Tally, choose
from hypotaxis.indices.family import needed
from hypotaxis.indices.norms import Norms, norms_family
from hypotaxis.indices.reference import tables_digest
from hypotaxis.loading import ModelName, load
from hypotaxis.measures.words import Words
from hypotaxis.parsing.spelling import digest
from hypotaxis.quality.scores import scores_signature
from hypotaxis.quality.terms import TermCheck
from hypotaxis.results.result import Analysis, gather
from hypotaxis.text.language import OTHER, Language, main_language
from hypotaxis.verbs.stream import Progress, Stream


def several(given: Named | Sequence[Named] | None) -> list[Named]:
    """One text or a list of texts. A list of strings is one text's lines."""
    if given is None or isinstance(given, str | os.PathLike | Mapping):
        return [] if given is None else [given]
    items = list(given)
    return [items] if items and all(isinstance(item, str) for item in items) else items  # type: ignore[list-item]


def _languages(texts: Parallel) -> list[set[Language]]:
    """Of each column, through all files."""
    parts = ([sample for own in part.inputs for sample in own.samples] for part in texts.parts)
    return [{main_language(own) for own in column if own} for column in zip(*parts, strict=True)]


def analyzed(
    stream: Stream,
    links: Sequence[GivenLinks] = (),
    classes: bool = True,
    measures: str | Iterable[str] = (),
    norms: Norms | None = None,
) -> Iterator[list[Record]]:
    """The records, a chunk at a time."""
    texts, model, done = stream.texts, stream.model, 0
    settings = {"links": "given"} if links else {}
    spoken = [own for name, own in zip(texts.names, texts.languages, strict=True) if own and name in texts.references]
    language = spoken[0] if spoken else OTHER[texts.languages[0] or "zh"]
    if 0 < len(texts.references) < len(texts.names) - 1:
        settings["scores"] = scores_signature(len(texts.references), language)
    languages = _languages(texts)
    families = choose(measures, set().union(*languages), len(languages) > 1, MEASURES)
    families += [norms_family(norms)] if norms else []
    tallies = [Tally([own for own in families if own.count and own.language in (None, *kind)]) for kind in languages]
    compared = [index for own in families if not own.count for index in own.indices]
    if families:
        settings["indices"] = digest([[index.key for own in families for index in own.indices], norms, tables_digest()])
    head = {"format": FORMAT, "signature": stream.signature(**settings)}
    checks = [TermCheck(stream.glossary) for _ in texts.names[1:]] if stream.glossary else []
    for rows, (ours, *theirs) in stream:
        records = describe_sources(texts.names[0], ours, words := Words.of(ours))
        for at, (name, sides) in enumerate(zip(texts.names[1:], theirs, strict=True)):
            linked = links[at].take(ours, sides) if at < len(links) else model.aligner.links(ours, sides)
            add_translation(records, words, name, sides, linked, name in texts.references)
            if compared:
                counts = count_astred(words, Words.of(sides), linked)
                last = (own["translations"][-1] for own in records)
                add_indices(last, "change", compared, {name: counts[name] for name in needed(compared)})
            if checks:
                add_terms(records, map(checks[at], ours, sides, linked))
        for tally, sides, column in zip(
            tallies, (ours, *theirs), zip(*map(sides_of, records), strict=True), strict=True
        ):
            if tally.families:
                add_indices(column, "measures", tally.indices, tally(sides, (row.document for row in rows)))
        add_scores(records, language)
        if classes:
            add_classes(records, words, model.recognizer)
            add_units(records, words)
        places = (
            {"segment": at, "line": row.line, "id": row.id, "document": row.document}
            for at, row in enumerate(rows, done + 1)
        )
        yield [head | place | record for place, record in zip(places, records, strict=True)]
        done += len(rows)
    for own in links:
        own.finish()


def analyze(
    source: Text,
    *translations: Named,
    reference: Named | Sequence[Named] | None = None,
    documents: bool = False,
    links: Text | Sequence[Text] | None = None,
    measures: str | Iterable[str] = (),
    norms: str | os.PathLike[str] | None = None,
    lines: bool = False,
    pretokenized: bool = False,
    glossary: GlossaryInput | None = None,
    model: ModelName = "fast",
    encoding: str | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    keep: bool = True,
    progress: Progress | None = None,
) -> Analysis:
    """Measures the structure of a source, and what each translation did to it.

    Each text is a string, a list of lines or the `Path` of a file or folder. A mapping gives translations their names.
    A line is a segment, unless `documents` has the sentences of whole texts aligned. A `reference` adds BLEU and chrF.
    `links` replace the model's, for the first translation or for each in turn. A `glossary` is checked
    against each translation. `output` is one or more files.
    `measures` names sets of indices or single ones, and `norms` is a table of ratings for words. With either, each
    file of a folder that has no translations is one segment, unless `documents` makes each sentence one.
    Without `keep`, only the summary is returned, and memory stays flat.
    """
    loaded = load(model)
    texts = Parallel(source, translations, several(reference), encoding=encoding, columns=columns, documents=documents)
    given = [GivenLinks(own, encoding, None if documents else texts.count) for own in several(links)]
    if len(given) >= len(texts.names):
        raise InputError(
            f"There are {len(given)} files of links for {len(texts.names) - 1} translations. Give one for each."
        )
    if (measures or norms) and texts.paths and len(texts.names) == 1 and not (documents or lines or pretokenized):
        sample = texts.samples[0]
        if not texts.parts[0].document and len(list(paragraphs(sample))) < len(sample) / 2:
            message = f"The lines of {texts.name} are wrapped, so they are joined, and each sentence is a segment."
            warnings.warn(message + " With --lines, they stay apart.", InputWarning, stacklevel=2)
            texts.documents = True
    whole = bool((measures or norms) and texts.parts[0].document and len(texts.names) == 1 and not documents)
    stream = Stream(texts, loaded, progress, lines, pretokenized, True, read_glossary(glossary, encoding), whole=whole)
    ratings = None if norms is None else read_norms(Path(norms), encoding)
    paths = stream.paths + [Path(own) for own in (norms, *(own.path for own in given)) if own]
    return gather(analyzed(stream, given, True, measures, ratings), paths, output, keep)
