"""Runs texts through the parser and, if they are parallel, the aligner, and extracts the terms of them all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.language import LANGUAGE_NAMES, OTHER_LANGUAGE, Language
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.parallel import ParallelText
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.stream import Progress, SideParser, Stream, share_progress
from hypotaxis.pipeline.workers import Workers
from hypotaxis.tasks.terminology.bilingual import pair_terms
from hypotaxis.tasks.terminology.extraction import Extraction, Term
from hypotaxis.tasks.terminology.extractor import Extractor
from hypotaxis.tasks.terminology.tokens import TokenCollector

# Two sentences pair off if the source's tokens, divided by the target's, lie between these.
MIN_LENGTH_RATIO = 0.6
MAX_LENGTH_RATIO = 1.6


class _AlignedBatch(NamedTuple):
    sources: Sequence[Side]
    targets: Sequence[Side]
    links: list[Array]  # for each pair of sides


def open_streams(
    inputs: Sequence[ParallelText], parser: SideParser, workers: Workers, progress: Progress | None
) -> list[Stream]:
    shares = share_progress(inputs, progress)
    return [Stream(text, parser, workers, share) for text, share in zip(inputs, shares, strict=True)]


def extractions_by_language(streams: Sequence[Stream], extractor: Extractor) -> Iterator[Extraction]:
    """Yields one for each language in the sources, the larger first. English within Chinese text counts as English."""
    collectors = [TokenCollector(language) for language in LANGUAGE_NAMES]
    for stream in streams:
        for sentences in stream.map(_source_sentences):
            for collector in collectors:
                collector.add([sentence for sentence in sentences if sentence.language == collector.language])
    for collector in sorted(collectors, key=lambda collector: -collector.size):
        if collector.size:
            yield Extraction(collector.tokens(), extractor)


def extract_terms(streams: Sequence[Stream], extractor: Extractor) -> list[Term]:
    """A term that the sentences of both languages have, such as *USB*, is listed once, under the larger language."""
    terms: dict[bytes, Term] = {}
    for extraction in extractions_by_language(streams, extractor):
        for term in extraction.terms():
            key = fingerprint(term.term)
            terms[key] = _pooled(terms[key], term) if key in terms else term
    return list(terms.values())


def _pooled(term: Term, other: Term) -> Term:
    variants = list(dict.fromkeys(term.variants + other.variants))
    return replace(term, frequency=term.frequency + other.frequency, variants=variants)


def extract_term_pairs(streams: Sequence[Stream], model: Model, extractor: Extractor) -> list[Term]:
    """Returns terms with their translations. The first input decides which language is the source."""
    source_language: Language = streams[0].texts.languages[0] or "zh"
    source = TokenCollector(source_language)
    target = TokenCollector(OTHER_LANGUAGE[source_language])
    links = []
    for stream in streams:
        swap_sides = stream.texts.languages[0] != source_language
        for batch in stream.map(partial(_align, model, swap_sides)):
            source_origins = source.size + row_offsets(lengths(batch.sources))[:-1]
            target_origins = target.size + row_offsets(lengths(batch.targets))[:-1]
            origins = np.column_stack([source_origins, target_origins])
            links.append(np.concatenate(batch.links) + origins.repeat(lengths(batch.links), axis=0))
            source.add(_sentences_of(batch.sources))
            target.add(_sentences_of(batch.targets))
    if not source.size or not target.size:
        return []
    return pair_terms(
        Extraction(source.tokens(), extractor), Extraction(target.tokens(), extractor), np.concatenate(links)
    )


def _sentences_of(sides: Sequence[Side]) -> list[Sentence]:
    return [sentence for side in sides for sentence in side.sentences]


def _source_sentences(_rows: object, sources: list[Side], *_translations: list[Side]) -> list[list[Sentence]]:
    return [_sentences_of(sources)]


def _align(model: Model, swap_sides: bool, _rows: object, *columns: list[Side]) -> list[_AlignedBatch]:
    """Links the words of a batch of segments, in a worker."""
    sources, targets = columns[:2]
    if swap_sides:
        sources, targets = targets, sources
    pairs = [pair for segment in zip(sources, targets, strict=True) for pair in _sentence_pairs(*segment)]
    source_parts, target_parts = zip(*pairs, strict=True)
    return [_AlignedBatch(source_parts, target_parts, model.aligner.links(source_parts, target_parts))]


def _sentence_pairs(source: Side, target: Side) -> list[tuple[Side, Side]]:
    """Splits a segment whose sentences pair off by number and length, since linking them takes far less time."""
    if len(source.sentences) == len(target.sentences) > 1:
        ratios = lengths(source.sentences) / lengths(target.sentences)
        if np.all((ratios > MIN_LENGTH_RATIO) & (ratios < MAX_LENGTH_RATIO)):
            pairs = zip(source.sentences, target.sentences, strict=True)
            return [(Side("", [sentence]), Side("", [translation])) for sentence, translation in pairs]
    return [(source, target)]
