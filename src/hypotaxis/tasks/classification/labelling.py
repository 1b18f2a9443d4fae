"""Gives texts their labels."""

import warnings
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hypotaxis.core.arrays import chunks
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import HAN, LANGUAGE_NAMES, OTHER_LANGUAGE, Language, detect_language
from hypotaxis.io.labelled_texts import Item
from hypotaxis.tasks.classification.classifier import Classifier
from hypotaxis.tasks.classification.features import Bag
from hypotaxis.tasks.texts import Origin, origin_of

MIN_LANGUAGE_SHARE = 0.05  # of a classifier's word forms, for it to know a language
BATCH_FORMS = 200_000  # distinct word forms of the texts that are scored at once


class Classification(Origin):
    """A text's label. One with no word, or in a language that the classifier does not know, has None for all three."""

    label: str | None
    margin: float | None  # of its score over the runner-up's; near 0 is unsure
    runner_up: str | None


def label_texts(classifier: Classifier, texts: Iterable[Item], bags: Iterable[Bag]) -> Iterator[Classification]:
    """Yields a classification for each text, given the bag of each."""
    language = _only_language(classifier)
    remaining = iter(texts)
    for batch in chunks(bags, lambda bag: len(bag.forms) + 1, BATCH_FORMS):
        for bag, scores in zip(batch, classifier.scores(batch), strict=True):
            text = next(remaining)
            classification: Classification = {**origin_of(text), "label": None, "margin": None, "runner_up": None}
            if bag.forms and not (language and _is_foreign(text, language)):
                second, best = np.argsort(scores)[-2:]
                classification["label"] = classifier.labels[best]
                classification["margin"] = round(float(scores[best] - scores[second]), 3)
                classification["runner_up"] = classifier.labels[second]
            yield classification


def _only_language(classifier: Classifier) -> Language | None:
    """Returns the language that a classifier learned from, or None if it learned from both."""
    chinese_share = sum(bool(HAN.search(form)) for form in classifier.forms) / max(len(classifier.forms), 1)
    if min(chinese_share, 1 - chinese_share) >= MIN_LANGUAGE_SHARE:
        return None
    return "zh" if chinese_share > 0.5 else "en"


def _is_foreign(text: Item, language: Language) -> bool:
    content = " ".join(text.lines)
    return any(map(str.isalpha, content)) and detect_language(content) != language


def check_language(classifier: Classifier, texts: Sequence[Item]) -> None:
    """Warns if some texts are in a language that the classifier does not know, and refuses them if all are."""
    language = _only_language(classifier)
    if language is None:
        return
    count = sum(_is_foreign(text, language) for text in texts)
    if not count:
        return
    other_name = LANGUAGE_NAMES[OTHER_LANGUAGE[language]]
    message = f"The classifier learned from {LANGUAGE_NAMES[language]}, so it cannot label texts in {other_name}"
    if count == len(texts):
        raise InputError(f"{message}. Train one on such texts.")
    warnings.warn(f"{message}: {count:,} of {len(texts):,}.", InputWarning, stacklevel=3)
