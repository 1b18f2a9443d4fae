"""Fits the network that flags omitted, added and misaligned content, to translations with seeded faults."""

import json
import logging
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.neural_network import MLPClassifier

from benchmarks.faults import seeded
from hypotaxis.core.arrays import Array, lengths, row_indices
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.metrics.quality.content import KINDS, evidence, kind_probabilities
from hypotaxis.pipeline.loading import Model
from scripts.models import sources
from scripts.models.job import Job
from scripts.models.parsed_pairs import parsed_pairs

log = logging.getLogger(__name__)

FALSE_ALARM_RATE = 0.013  # on the translations as they are; it sets the threshold
SEEDED_EVERY = {"omitted": 1, "added": 2, "misaligned": 2}  # one pair in so many gets this fault
HIDDEN_UNITS = 16
L2_PENALTY = 3
MAX_ITERATIONS = 600
DECIMALS = 4
_NO_FAULT = 0  # the class before those of the KINDS


def _features(model: Model, source_sides: Sequence[Side], translations: Sequence[Side]) -> Array:
    links = model.aligner.links(source_sides, translations)
    return evidence(*find_groups(Words.of(source_sides), Words.of(translations), links))


def _features_by_class(model: Model, source_sides: Sequence[Side], translations: Sequence[Side]) -> Iterator[Array]:
    """Yields the features of the pairs as they are, and then with each kind of fault."""
    yield _features(model, source_sides, translations)
    source_texts = [side.text for side in source_sides]
    translation_texts = [side.text for side in translations]
    parsed = {side.text: side for side in (*source_sides, *translations)}
    for kind in KINDS:
        columns = [column[:: SEEDED_EVERY[kind]] for column in seeded(kind, source_texts, translation_texts)]
        _, faulty_texts = columns
        unparsed = [text for text in faulty_texts if text not in parsed]
        parsed.update(zip(unparsed, model.parser.sides(unparsed, vectors=True), strict=True))
        yield _features(model, *([parsed[text] for text in column] for column in columns))


def _examples(job: Job) -> tuple[Array, Array]:
    """Returns the features and the class of each pair, in both directions and with each fault."""
    model = job.model("fast")
    features = []
    classes = []
    for name, count in sources.FLAG_PAIRS.items():
        chinese, english = parsed_pairs(job, model, name, count)
        for source_sides, translations in (chinese, english), (english, chinese):
            by_class = list(_features_by_class(model, source_sides, translations))
            features += by_class
            classes.append(row_indices(lengths(by_class)))
    return np.concatenate(features), np.concatenate(classes)


def _fit(features: Array, classes: Array, seed: int) -> dict[str, Array]:
    """Returns the weights, with the features' standardisation folded into the first layer."""
    means = features.mean(0)
    deviations = np.where(features.std(0) > 0, features.std(0), 1)
    network = MLPClassifier(
        (HIDDEN_UNITS,), "tanh", solver="lbfgs", alpha=L2_PENALTY, max_iter=MAX_ITERATIONS, random_state=seed
    )
    network.fit((features - means) / deviations, classes)
    inner, outer = network.coefs_
    inner_bias, outer_bias = network.intercepts_
    weights = {
        "inner": inner / deviations[:, None],
        "inner_bias": inner_bias - means / deviations @ inner,
        "outer": outer,
        "outer_bias": outer_bias,
    }
    return {name: array.round(DECIMALS) for name, array in weights.items()}


def build(job: Job) -> None:
    features, classes = _examples(job)
    weights = _fit(features, classes, job.seed)
    fault_probabilities = kind_probabilities(features, weights).sum(1)
    threshold = np.quantile(fault_probabilities[classes == _NO_FAULT], 1 - FALSE_ALARM_RATE)
    weights["threshold"] = threshold.round(DECIMALS)
    job.target.write_text(json.dumps({name: array.tolist() for name, array in weights.items()}))

    is_flagged = fault_probabilities > weights["threshold"]
    for code, name in enumerate(["unchanged", *KINDS]):
        log.info("Flagged of the %s training pairs: %.1f%%", name, 100 * is_flagged[classes == code].mean())
