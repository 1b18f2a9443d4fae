"""Builds the recognisers. `accurate` labels the news for both, and `fast` labels more pairs for itself."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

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
from hypotaxis.training.recognizer.saving import save_recognizer
from scripts.models import sources
from scripts.models.job import Job
from scripts.models.parsed_pairs import BATCH_PAIRS, ParsedPairs, parsed_pairs

log = logging.getLogger(__name__)

DEVELOPMENT_SHARE = 0.1  # of each sample of news; the thresholds of risk are tuned on it
_PART_CHARACTERS = 300_000  # whose features are computed at a time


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


def _sentences_by_text(samples: Iterable[ParsedPairs]) -> dict[str, Sentence]:
    """Every model finds the same sentences in a text, so one model's labels meet another's trees here."""
    sides = (side for pairs in samples for side in (*pairs.chinese, *pairs.english))
    return {sentence.text: replace(sentence, offset=0) for side in sides for sentence in side.sentences}


def _train(
    job: Job, model: Model, samples: Iterable[ParsedPairs], training: list[Labelled], development: list[Labelled]
) -> None:
    """`samples` holds all the labelled sentences as `model` parses them."""
    training = list(_without_repeats(training, development))
    if not training:
        raise InputError("Too few pairs are linked well enough to learn from. Train the parser and the linker longer.")
    log.info("Training on %s sentences", f"{len(training):,}")
    sentences = _sentences_by_text(samples)

    def corpus_of(rows: Sequence[Labelled]) -> ParsedCorpus:
        words = Words.of([Side(row["text"], [sentences[row["text"]]]) for row in rows])
        return ParsedCorpus.from_words(rows, words)

    def examples_of(rows: Sequence[Labelled]) -> Examples:
        corpora = map(corpus_of, chunks(rows, lambda row: len(row["text"]), _PART_CHARACTERS))
        return Examples.from_words(model, rows, ((corpus.words, {"tags": corpus.tags}) for corpus in corpora))

    plan = replace(TrainingPlan.of(seed=job.seed), minutes=math.inf)
    network = train(plan, examples_of(training), examples_of(development), job.folder, job.folder / "tensorboard")
    save_recognizer(network, corpus_of(development), model.parser_digest, job.target)


def build_accurate(job: Job) -> None:
    accurate = job.model("accurate")
    news = _samples(job, accurate, sources.NEWS)
    _train(job, accurate, news, *_label_news(accurate, news))


def build_fast(job: Job) -> None:
    accurate = job.model("accurate")
    training, development = _label_news(accurate, _samples(job, accurate, sources.NEWS))

    fast = job.model("fast")
    self_labelled = _samples(job, fast, sources.SELF_LABELLED_PAIRS)
    for pairs in self_labelled:  # of a sentence that both have labelled, the first labels are kept
        training += _label(fast, pairs)
    _train(job, fast, [*_samples(job, fast, sources.NEWS), *self_labelled], training, development)
