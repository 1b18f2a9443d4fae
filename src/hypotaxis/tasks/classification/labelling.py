"""Gives texts their labels."""

import warnings
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputWarning
from hypotaxis.core.language import HAN, LANGUAGE_NAMES, OTHER_LANGUAGE, Language, detect_language
from hypotaxis.io.labelled_texts import Item
from hypotaxis.tasks.classification.classifier import Classifier
from hypotaxis.tasks.classification.features import Bag
from hypotaxis.tasks.texts import Origin, origin_of

MIN_LANGUAGE_SHARE = 0.05  # of a classifier's word forms, for it to know a language
BATCH_FORMS = 200_000  # distinct word forms of the texts that are scored at once


class Classification(Origin):
    """A text's label. A text with no word has None for all three."""

    label: str | None
    margin: float | None  # of its score over the runner-up's; near 0 is unsure
    runner_up: str | None


def label_texts(classifier: Classifier, texts: Iterable[Item], bags: Iterable[Bag]) -> Iterator[Classification]:
    """Yields a classification for each text, given the bag of each."""
    origins = map(origin_of, texts)
    for batch in chunks(bags, lambda bag: len(bag.forms) + 1, BATCH_FORMS):
        for bag, scores in zip(batch, classifier.scores(batch), strict=True):
            classification: Classification = {**next(origins), "label": None, "margin": None, "runner_up": None}
            if bag.forms:
                second, best = np.argsort(scores)[-2:]
                classification["label"] = classifier.labels[best]
                classification["margin"] = round(float(scores[best] - scores[second]), 3)
                classification["runner_up"] = classifier.labels[second]
            yield classification


def warn_of_other_language(classifier: Classifier, texts: Sequence[Item]) -> None:
    """Warns if the classifier knows only one language, and some texts are in the other."""
    chinese_share = sum(bool(HAN.search(form)) for form in classifier.forms) / max(len(classifier.forms), 1)
    if min(chinese_share, 1 - chinese_share) >= MIN_LANGUAGE_SHARE:
        return
    language: Language = "zh" if chinese_share > 0.5 else "en"
    contents = (" ".join(text.lines) for text in texts)
    count = sum(detect_language(content) != language for content in contents if any(map(str.isalpha, content)))
    if count:
        warnings.warn(
            f"The classifier learned from {LANGUAGE_NAMES[language]}, so its labels are unsure for the texts in "
            f"{LANGUAGE_NAMES[OTHER_LANGUAGE[language]]}: {count:,} of {len(texts):,}.",
            InputWarning,
            stacklevel=3,
        )
