"""The labels of a recogniser as columns with a row for each word. A sentence may have only some of them.

tags              [words, LAYERS]
known layers      [words, LAYERS]: whether those tags are learned from
shifted           the share of translations that shift the word
penalty           its part of its sentence's; only their sum is learned
hardness          the penalty of the errors that raters marked on its translations

Each of the last three has a column of weights, such as `penalty weight`, which is 0 where it is not known.
"""

from collections.abc import Sequence

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.words import Words
from hypotaxis.evaluation.recognition import ParsedCorpus
from hypotaxis.pipeline.loading import Model
from hypotaxis.recognition.spans import DEPTHS, SHIFT_LAYER
from hypotaxis.training.recognizer.pooling import PooledSentence

WordLabels = dict[str, Array]


def span_labels(corpus: ParsedCorpus, constructions: bool = True, shifts: bool = True) -> WordLabels:
    """Returns the labels of sentences that nobody rated."""
    size = len(corpus.words)
    return {
        "tags": corpus.tags,
        "known layers": np.tile([constructions] * DEPTHS + [shifts], (size, 1)),
        "shifted": (corpus.tags[:, SHIFT_LAYER] > 0).astype(float),
        "shifted weight": np.full(size, float(shifts)),
        **{name: np.zeros(size) for name in ("penalty", "penalty weight", "hardness", "hardness weight")},
    }


def inheriting_ratings(corpus: ParsedCorpus, model: Model) -> WordLabels:
    """Adds the ratings that the model's recogniser foretells, so that a new one keeps what that has learned."""
    labels = span_labels(corpus)
    if model.recognizer is None or not len(corpus.words):
        return labels
    recognized = model.recognizer.tag(corpus.words)
    rated_languages = list(model.recognizer.settings.hardness_thresholds)
    weights = np.isin(corpus.languages, rated_languages)[corpus.words.side].astype(float)
    return labels | {
        "penalty": recognized.penalties * weights,
        "penalty weight": weights,
        "hardness": recognized.hardness * weights,
        "hardness weight": weights,
    }


def _sum_by_word(words: Words, by_character: Sequence[Array]) -> Array:
    """`words` has a side for each array."""
    sums = np.append(0, np.concatenate(by_character).cumsum())
    side_starts = row_offsets(lengths(by_character))[words.side]
    return (sums[side_starts + words.ends] - sums[side_starts + words.starts]).clip(min=0)


def pooled_labels(corpus: ParsedCorpus, pooled: Sequence[PooledSentence], shifts: bool = True) -> WordLabels:
    """Returns the labels of rated sentences, which are the corpus's. Their constructions are not learned from."""
    words = corpus.words

    def by_word(name: str) -> Array:
        return np.array([getattr(sentence, name) for sentence in pooled], float)[words.side]

    weights = by_word("weight")
    shifted_characters = _sum_by_word(words, [sentence.shifted for sentence in pooled])
    return span_labels(corpus, constructions=False, shifts=shifts) | {
        "shifted": (shifted_characters / (words.ends - words.starts)).clip(max=1),
        "shifted weight": shifts * np.sqrt(by_word("translations")),
        "penalty": by_word("penalty") / words.counts[words.side],
        "penalty weight": weights,
        "hardness": _sum_by_word(words, [sentence.hardness for sentence in pooled]),
        "hardness weight": weights * by_word("has_marks"),
    }
