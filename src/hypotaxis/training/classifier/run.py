"""From labelled texts to a classifier's folder."""

import logging
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.io.labelled_texts import Item
from hypotaxis.pipeline.loading import Model
from hypotaxis.pipeline.stream import Progress
from hypotaxis.pipeline.workers import Workers
from hypotaxis.results.html.curves import curve_page
from hypotaxis.tasks.classification.features import Bag, parse_into_bags
from hypotaxis.tasks.classification.hierarchy import Hierarchy
from hypotaxis.tasks.classification.stored import CurvePoint, StoredClassifier
from hypotaxis.training.classifier.curve import learning_curve
from hypotaxis.training.classifier.fitting import fit_classifier
from hypotaxis.training.runs import short_run

log = logging.getLogger(__name__)
CURVE_PAGE = "learning-curve.html"
MIN_COVERAGE = 0.3  # the share of the content words that the hierarchy should know
HOLD_OUT_EVERY = 5  # one text in so many, where there are no test texts


def build_classifier(
    training: list[Item],
    test: list[Item],
    folder: Path,
    *,
    hierarchy: Hierarchy,
    terms: list[str],
    model: Model,
    workers: Workers,
    progress: Progress | None,
) -> None:
    """Writes a folder with a classifier that has learned from all training texts, and with its learning curve."""
    _check_labels(training)
    with short_run(folder):
        texts = training + test
        bags = list(parse_into_bags(texts, model, terms, workers, progress))
        labels = [text.label for text in texts]
        _warn_of_low_coverage(bags, hierarchy)

        if test:
            test_rows = list(range(len(training), len(texts)))
        else:
            by_label = sorted(range(len(texts)), key=labels.__getitem__)
            test_rows = by_label[HOLD_OUT_EVERY - 1 :: HOLD_OUT_EVERY]
        curve = learning_curve(bags, labels, test_rows, hierarchy)
        if curve:
            _report_curve(curve, len(test_rows), folder)

        classifier = fit_classifier(bags[: len(training)], labels[: len(training)], hierarchy)
        StoredClassifier(classifier, model, terms).save(folder, curve)


def _check_labels(training: Sequence[Item]) -> None:
    counts = Counter(text.label for text in training)
    if len(counts) < 2 or max(counts.values()) < 2:
        raise InputError(
            f"There are {len(counts):,} labels for {len(training):,} texts. Give two labels or more, with several each."
        )


def _warn_of_low_coverage(bags: Sequence[Bag], hierarchy: Hierarchy) -> None:
    lemmas = Counter(lemma for bag in bags for lemma in bag.lemmas)
    covered = sum(count for (word, tag), count in lemmas.items() if hierarchy.senses_of(word, tag))
    if covered < MIN_COVERAGE * lemmas.total():
        warnings.warn(
            "Few of these words have concepts, so the classifier learns from forms and vectors alone. For English, "
            "install WordNet (Debian: wordnet-base); for Chinese, give a thesaurus such as Cilin with --concepts.",
            InputWarning,
            stacklevel=4,
        )


def _report_curve(curve: list[CurvePoint], test_size: int, folder: Path) -> None:
    log.info(
        "Accuracy on %s held-out texts: %.3f, and %.3f from word forms alone",
        f"{test_size:,}",
        curve[-1]["concepts"],
        curve[-1]["forms"],
    )
    page = curve_page(cast(Sequence[Mapping[str, float]], curve), test_size)
    (folder / CURVE_PAGE).write_text(page, "utf-8")
