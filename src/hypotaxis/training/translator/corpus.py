"""Reads what a translator learns from: sentence pairs, a development set, and raw text."""

import logging
import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hypotaxis.alignment.sentences import align_sentences
from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES, Language, detect_language, join_lines, weighted_length
from hypotaxis.core.segment import Side, cell_text
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.reading import open_pairs
from hypotaxis.tasks.translation.chunking import AFTER_SEMICOLON, unit_texts

log = logging.getLogger(__name__)

MAX_UNALIGNED_LENGTH = 600  # characters; the sentences of a longer pair are aligned
MAX_LENGTH_RATIO = 2  # between two sentences that are paired by their places
_LENGTH_SMOOTHING = 9  # letters that are added to both lengths
MIN_PAIRS_TO_HOLD_OUT = 200
PAIRS_PER_HELD_OUT = 20
MAX_HELD_OUT = 300

Bitext = list[tuple[str, str]]  # a source and its target


class Corpus(NamedTuple):
    train: Bitext
    dev: Bitext
    mono: dict[Language, list[str]]
    to: Language  # the targets' language

    def check_usable(self, uses_mono: bool) -> None:
        if not self.train:
            raise InputError("There is no pair with words on both sides.")
        if any(self.mono.values()) and not uses_mono:
            raise InputError(
                f"--mono serves back-translation, which needs {LANGUAGE_NAMES[self.to]} text, or --denoise or --cbow."
            )


def read_corpus(
    texts: ParallelText, dev: Text | None, mono: Sequence[Text], model: Model, encoding: str | None
) -> Corpus:
    """Sentences of the development set are kept out of the rest, unless that would leave no pair to train on."""
    to = texts.languages[1] or "en"
    dev_pairs = [] if dev is None else read_pairs(open_pairs(dev, None, encoding, None), to, model)
    pairs = read_pairs(texts, to, model)
    dev_pairs = dev_pairs or _hold_out(pairs)
    dev_sentences = {sentence for pair in dev_pairs for sentence in pair}
    train_pairs = [pair for pair in pairs if dev_sentences.isdisjoint(pair)]
    return Corpus(train_pairs or pairs, dev_pairs, _read_mono(mono, dev_sentences, encoding), to)


def read_pairs(texts: ParallelText, to: Language, model: Model) -> Bitext:
    """Returns the distinct sentence pairs that have letters on both sides, with the language `to` second."""
    if sorted(map(str, texts.languages)) != ["en", "zh"]:
        raise InputError(f"{texts.name} and its translation are not Chinese with English. Give one of each.")
    pairs = []
    long_pairs = []
    for row in texts:
        source, target = (" ".join(cell_text(cell).split()) for cell in row.cells)
        if texts.languages[1] != to:
            source, target = target, source
        if max(len(source), len(target)) > MAX_UNALIGNED_LENGTH:
            long_pairs.append((source, target))
        else:
            pairs += _pair_off_sentences(source, target)
    pairs += _align_long_pairs(long_pairs, model)
    with_words = [(source, target) for source, target in pairs if _has_letter(source) and _has_letter(target)]
    return list(dict.fromkeys((source.strip(), target.strip()) for source, target in with_words))


def _has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))


def _have_like_lengths(source: str, target: str) -> bool:
    ratio = (weighted_length(source) + _LENGTH_SMOOTHING) / (weighted_length(target) + _LENGTH_SMOOTHING)
    return 1 / MAX_LENGTH_RATIO < ratio < MAX_LENGTH_RATIO


def _pair_off_sentences(source: str, target: str) -> Bitext:
    """Returns a short pair's sentences if they match in number and lengths, and else the pair itself."""
    sources = [source[start:end] for start, end in sentence_spans(source)]
    targets = [target[start:end] for start, end in sentence_spans(target)]
    if len(sources) == len(targets) > 1 and all(map(_have_like_lengths, sources, targets)):
        return list(zip(sources, targets, strict=True))
    return [(source, target)]


def _pair_off_clauses(source: str, target: str) -> Bitext:
    source_clauses = AFTER_SEMICOLON.split(source)
    target_clauses = AFTER_SEMICOLON.split(target)
    if len(source_clauses) == len(target_clauses):
        return list(zip(source_clauses, target_clauses, strict=True))
    return [(source, target)]


def _align_long_pairs(pairs: Bitext, model: Model) -> Iterator[tuple[str, str]]:
    """Cuts pairs into sentences and, where both sides have as many, at semicolons, as `translate` will meet them."""
    for chunk in chunks(pairs, lambda pair: len(pair[0]), model.chunk):
        sources, targets = (model.parser.sides(texts, vectors=True) for texts in zip(*chunk, strict=True))
        for source, target in zip(sources, targets, strict=True):
            for source_text, target_text in _align_sides(source, target, model):
                yield from _pair_off_clauses(source_text, target_text)


def _align_sides(source: Side, target: Side, model: Model) -> Iterator[tuple[str, str]]:
    boundaries = align_sentences(source.sentences, target.sentences, model.aligner.evidence).tolist()
    for (source_start, target_start), (source_end, target_end) in pairwise(boundaries):
        source_text = join_lines(sentence.text for sentence in source.sentences[source_start:source_end])
        target_text = join_lines(sentence.text for sentence in target.sentences[target_start:target_end])
        yield source_text, target_text


def _hold_out(pairs: Bitext) -> Bitext:
    """Chooses a development set. Of few pairs it is all of them, and they are trained on as well."""
    if len(pairs) < MIN_PAIRS_TO_HOLD_OUT:
        log.info("These are too few pairs to hold any out, so BLEU is that of the pairs that are learned.")
        return pairs
    dev = random.Random(0).sample(pairs, min(len(pairs) // PAIRS_PER_HELD_OUT, MAX_HELD_OUT))
    log.info("Holding out %d pairs as the development set. With --dev, all are learned from.", len(dev))
    return dev


def _read_mono(texts: Sequence[Text], excluded: set[str], encoding: str | None) -> dict[Language, list[str]]:
    """Returns the distinct units of raw texts, by language."""
    rows = (row for text in texts for row in ParallelText(text, encoding=encoding, pairs=False))
    units: dict[Language, list[str]] = {language: [] for language in LANGUAGE_NAMES}
    for unit in dict.fromkeys(unit for row in rows for unit in unit_texts(cell_text(row.cells[0]))):
        if unit not in excluded and _has_letter(unit):
            units[detect_language(unit)].append(unit)
    return units
