"""Makes a model-labelled corpus for the recogniser from parallel text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.io.reader import Row
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.stream import Stream
from hypotaxis.recognition.classes import CLASSES, SHIFTED_SHARE, describe, mean_by_sentence
from hypotaxis.recognition.corpus import CORPUS_FORMAT, SPLITS, Labelled
from hypotaxis.recognition.shifts import shift_tags
from hypotaxis.recognition.spans import DEPTHS, construction_tags

MIN_COVERAGE = 0.5  # of each side's content words, that must be linked
MAX_SIDE_WORDS = 200
# Documents are dealt out to the splits in this order, over and over.
_SPLIT_CYCLE = "train", "train", "train", "train", "dev", "test", "train", "train", "train", "train"
_COUNTERPART_RATIO = 3  # a sentence's best counterpart takes at most so many times the links of any other


class LabelledPair(NamedTuple):
    fault: str | None  # why it cannot be learned from
    fingerprints: set[bytes]  # of its two sides
    sentences: list[Labelled]


def _counterparts(source: Side, translation: Side, links: Array) -> Iterator[str]:
    """Yields, for each source sentence, the stretch of the translation's sentences that take many of its links."""
    source_sentence_of_link = row_indices(lengths(source.sentences))[links[:, 0]]
    translation_sentence_of_link = row_indices(lengths(translation.sentences))[links[:, 1]]
    link_counts = np.zeros((len(source.sentences), len(translation.sentences)))
    np.add.at(link_counts, (source_sentence_of_link, translation_sentence_of_link), 1)
    for counts in link_counts:
        chosen = np.flatnonzero(_COUNTERPART_RATIO * counts >= counts.max(initial=0))
        if len(chosen):
            first = translation.sentences[chosen[0]]
            last = translation.sentences[chosen[-1]]
            yield translation.text[first.offset : last.offset + len(last.text)]
        else:
            yield ""


def label_sides(
    sources: Sequence[Side],
    translations: Sequence[Side],
    source_words: Words,
    translation_words: Words,
    links: Sequence[Array],
) -> list[list[Labelled]]:
    """Returns, for each source, its sentences that have words, with their labels as offsets into the sentence."""
    tags = construction_tags(source_words)
    tags[:, DEPTHS] = shift_tags(source_words, translation_words, links)
    shifted_shares = mean_by_sentence(source_words, tags[:, DEPTHS] > 0)
    all_labels = describe(source_words, tags, shifted_shares >= SHIFTED_SHARE)
    per_sentence = zip(all_labels, shifted_shares.round(3).tolist(), source_words.sizes, strict=True)

    labelled_sides = []
    for source, translation, side_links in zip(sources, translations, links, strict=True):
        labelled: list[Labelled] = []
        for sentence, counterpart in zip(source.sentences, _counterparts(source, translation, side_links), strict=True):
            labels, shifted_share, word_count = next(per_sentence)
            if not word_count or not any(map(str.isalnum, sentence.text)):
                continue
            for span in labels["spans"]:
                span["start"] -= sentence.offset
                span["end"] -= sentence.offset
            texts = {"language": sentence.language, "text": sentence.text, "translation": counterpart}
            labelled.append(cast(Labelled, {**texts, "shifted": shifted_share, **labels}))
        labelled_sides.append(labelled)
    return labelled_sides


def _well_linked(source_words: Words, translation_words: Words, links: Sequence[Array]) -> Array:
    """Returns, for each pair, whether enough content words of both sides are linked."""
    source_covered, translation_covered = (
        groups.linked_content() >= MIN_COVERAGE * groups.words.total(groups.words.content)
        for groups in find_groups(source_words, translation_words, links)
    )
    return source_covered & translation_covered


def _fault(source: Side, translation: Side, word_counts: tuple[int, int], well_linked: bool) -> str | None:
    if not min(word_counts):
        return "empty"
    if source.language == translation.language:
        return "untranslated"
    if max(word_counts) > MAX_SIDE_WORDS:
        return "too long"
    if not well_linked:
        return "poorly linked"
    return None


def label_pairs(model: Model, sources: Sequence[Side], translations: Sequence[Side], both: bool) -> list[LabelledPair]:
    """Links parsed pairs, and labels their sources or, with `both`, their translations too."""
    source_words = Words.of(sources)
    translation_words = Words.of(translations)
    links = model.aligner.links(sources, translations)
    labelled = label_sides(sources, translations, source_words, translation_words, links)
    if both:
        reversed_links = [pair_links[:, ::-1] for pair_links in links]
        backwards = label_sides(translations, sources, translation_words, source_words, reversed_links)
        labelled = [forward + backward for forward, backward in zip(labelled, backwards, strict=True)]
    well_linked = _well_linked(source_words, translation_words, links)

    pairs = []
    for index, (source, translation) in enumerate(zip(sources, translations, strict=True)):
        word_counts = source_words.counts[index], translation_words.counts[index]
        fault = _fault(source, translation, word_counts, well_linked[index])
        fingerprints = {fingerprint(source.text), fingerprint(translation.text)}
        pairs.append(LabelledPair(fault, fingerprints, labelled[index]))
    return pairs


def _label_chunk(
    model: Model, both: bool, rows: Sequence[Row], sources: Sequence[Side], translations: Sequence[Side]
) -> list[tuple[int, LabelledPair]]:
    """Returns each pair with its line."""
    pairs = label_pairs(model, sources, translations, both)
    return [(row.line, pair) for row, pair in zip(rows, pairs, strict=True)]


class CorpusLabeller:
    """Labels the pairs of a stream, drops faulty pairs and repeats, and deals whole documents out to the splits.

    `counts` has the sentences kept so far, by split and by class, and the pairs dropped, by reason.
    """

    def __init__(self, stream: Stream, split: str | None, both: bool) -> None:
        model = stream.side_parser.model
        self.counts = Counter(dict.fromkeys([*SPLITS, *CLASSES], 0))
        self._stream = stream
        self._label_chunk = partial(_label_chunk, model, both)
        self._signature = model.signature(parser=model.parser_digest, labels="model-labelled")
        self._only_split = split
        self._splits_by_document: dict[str, str] = {}
        self._seen: set[bytes] = set()  # fingerprints of sides and of sentences

    def sentences(self, documents: Iterable[str]) -> Iterator[Labelled]:
        """Yields the corpus's rows. `documents` names the document of each segment."""
        for (line, pair), document in zip(self._stream.map(self._label_chunk), documents, strict=False):
            if pair.fault or pair.fingerprints & self._seen:
                self.counts[f"dropped, {pair.fault or 'repeated'}"] += 1
                continue
            split = self._split_of(document)
            for sentence in pair.sentences:
                sentence_fingerprint = fingerprint(sentence["text"])
                if sentence_fingerprint in self._seen:  # a sentence may recur in other segments
                    continue
                self._seen.add(sentence_fingerprint)
                assert sentence["class"]
                self.counts.update([split, sentence["class"]])
                yield {
                    "format": CORPUS_FORMAT,
                    "signature": self._signature,
                    "split": split,
                    "document": document,
                    "line": line,
                    **sentence,
                }
            self._seen |= pair.fingerprints

    def _split_of(self, document: str) -> str:
        if self._only_split:
            return self._only_split
        next_split = _SPLIT_CYCLE[len(self._splits_by_document) % len(_SPLIT_CYCLE)]
        return self._splits_by_document.setdefault(document, next_split)
