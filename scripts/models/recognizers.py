"""Builds the recognisers.

`accurate` labels the news for both. Both learn difficulty, and more shifts, from the rated sets. `fast` also learns
shifts from pairs that it labels itself.
"""

import logging
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputError
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words
from hypotaxis.evaluation.recognition import ParsedCorpus
from hypotaxis.pipeline.loading import Model
from hypotaxis.recognition.corpus import Labelled
from hypotaxis.recognition.designs import TrainingPlan
from hypotaxis.tasks.labelling import label_pairs
from hypotaxis.training.recognizer.examples import Examples
from hypotaxis.training.recognizer.fitting import train
from hypotaxis.training.recognizer.pooling import pool_campaign
from hypotaxis.training.recognizer.saving import save_recognizer
from hypotaxis.training.recognizer.word_labels import WordLabels, pooled_labels, span_labels
from scripts.models import sources
from scripts.models.job import Job
from scripts.models.parsed_pairs import BATCH_PAIRS, ParsedPairs, linked_campaign, parsed_pairs, parsed_texts

log = logging.getLogger(__name__)

DEVELOPMENT_SHARE = 0.1  # of each sample of news; the thresholds of risk are tuned on it
_PART_CHARACTERS = 300_000  # whose features are computed at a time

Part = tuple[Words, WordLabels]


def _samples(job: Job, model: Model, sizes: dict[str, int]) -> list[ParsedPairs]:
    return [parsed_pairs(job, model, name, count) for name, count in sizes.items()]


def _label(model: Model, pairs: ParsedPairs) -> list[Labelled]:
    """Returns the sentences of both sides of the pairs that can be learned from."""
    rows = []
    for start in range(0, len(pairs.chinese), BATCH_PAIRS):
        batch = slice(start, start + BATCH_PAIRS)
        for pair in label_pairs(model, pairs.chinese[batch], pairs.english[batch], both=True):
            if not pair.fault:
                rows += pair.sentences
    return rows


def _label_news(model: Model, samples: Iterable[ParsedPairs]) -> tuple[list[Labelled], list[Labelled]]:
    """Returns the training set and the development set."""
    training = []
    development = []
    for pairs in samples:
        rows = _label(model, pairs)
        development_size = math.ceil(DEVELOPMENT_SHARE * len(rows))
        development += rows[:development_size]
        training += rows[development_size:]
    return training, development


def _without_repeats(rows: Iterable[Labelled], held_out: Iterable[Labelled]) -> Iterator[Labelled]:
    seen = {fingerprint(row["text"]) for row in held_out}
    for row in rows:
        key = fingerprint(row["text"])
        if key not in seen:
            seen.add(key)
            yield row


def _sentences_by_text(sides: Iterable[Side]) -> dict[str, Sentence]:
    """Every model finds the same sentences in a text, so one model's labels meet another's trees here."""
    return {sentence.text: replace(sentence, offset=0) for side in sides for sentence in side.sentences}


def _sides(samples: Iterable[ParsedPairs]) -> Iterator[Side]:
    return (side for pairs in samples for side in (*pairs.chinese, *pairs.english))


def _corpus(rows: Sequence[Labelled], sentences: Mapping[str, Sentence]) -> ParsedCorpus:
    return ParsedCorpus.from_words(rows, Words.of([Side(row["text"], [sentences[row["text"]]]) for row in rows]))


def _parts(rows: Iterable[Labelled], sentences: Mapping[str, Sentence], **known: bool) -> Iterator[Part]:
    for chunk in chunks(rows, lambda row: len(row["text"]), _PART_CHARACTERS):
        corpus = _corpus(chunk, sentences)
        yield corpus.words, span_labels(corpus, **known)


def _rated_parts(job: Job, model: Model) -> Iterator[Part]:
    """WMT22 also tests shifts, so those of its translations are never learned."""
    for name in job.ratings:
        campaign = linked_campaign(job, name)
        pooled = pool_campaign(campaign)
        sides = parsed_texts(job, model, [pair.source for pair in campaign.pairs])
        corpus = _corpus([sentence.row for sentence in pooled], _sentences_by_text(sides.values()))
        yield corpus.words, pooled_labels(corpus, pooled, shifts=name != sources.TEST_RATINGS)


def _train(job: Job, model: Model, parts: Iterable[Part], development: ParsedCorpus) -> None:
    training = Examples.from_words(model, [], parts)
    log.info("Training on %s sentences", f"{len(training.sizes):,}")
    development_examples = Examples.from_words(model, [], [(development.words, span_labels(development))])
    plan = replace(TrainingPlan.of(seed=job.seed), minutes=math.inf)
    network = train(plan, training, development_examples, job.folder, job.folder / "tensorboard")
    save_recognizer(network, development, model, job.target, training.rated_languages)


def _news(job: Job, model: Model) -> tuple[list[Labelled], list[Labelled], dict[str, Sentence]]:
    """Returns the training set and the development set as `accurate` labels them, and as the model parses them."""
    accurate = job.model("accurate")
    training, development = _label_news(accurate, _samples(job, accurate, sources.NEWS))
    training = list(_without_repeats(training, development))
    if not training:
        raise InputError("Too few pairs are linked well enough to learn from. Train the parser and the linker longer.")
    return training, development, _sentences_by_text(_sides(_samples(job, model, sources.NEWS)))


def build_accurate(job: Job) -> None:
    model = job.model("accurate")
    training, development, sentences = _news(job, model)
    _train(job, model, chain(_parts(training, sentences), _rated_parts(job, model)), _corpus(development, sentences))


def build_fast(job: Job) -> None:
    model = job.model("fast")
    training, development, sentences = _news(job, model)
    samples = _samples(job, model, sources.SELF_LABELLED_PAIRS)
    self_labelled = _without_repeats((row for pairs in samples for row in _label(model, pairs)), training + development)
    parts = chain(
        _parts(training, sentences),
        _parts(self_labelled, _sentences_by_text(_sides(samples)), constructions=False),
        _rated_parts(job, model),
    )
    _train(job, model, parts, _corpus(development, sentences))
