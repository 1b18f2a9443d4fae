"""The words in which the translations of one source differ."""

from collections import Counter

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.results.summary import KeyWord

MIN_LOG_LIKELIHOOD = 10.83  # p < 0.001, for one word
MAX_KEY_WORDS = 20
UNSEEN_COUNT = 0.5  # that stands for none in a ratio (Hardie 2014)


def log_likelihood(counts: Array, size: float, other_counts: Array, other_size: float) -> Array:
    """Returns G² of some words' counts in two corpora (Rayson and Garside 2000)."""
    observed = np.array([counts, other_counts], float)
    expected = observed.sum(0) * np.array([[size], [other_size]]) / (size + other_size)
    return 2 * (observed * np.log(np.where(observed > 0, observed / expected, 1))).sum(0)


def key_words(segment_counts: Counter[str], pooled_counts: Counter[str], rivals: int) -> list[KeyWord]:
    """Returns the words that a translation has in more segments than its rivals do, the most telling first.

    `pooled_counts` are those of the translation and its rivals together.
    """
    words = [word for word, count in segment_counts.items() if count > 1]
    if not words or not rivals:
        return []
    counts = np.array([segment_counts[word] for word in words])
    rival_counts = np.array([pooled_counts[word] for word in words]) - counts
    likelihoods = log_likelihood(counts, 1, rival_counts, rivals)
    ratios = np.log2(counts * rivals / rival_counts.clip(UNSEEN_COUNT))
    chosen = np.flatnonzero((likelihoods >= MIN_LOG_LIKELIHOOD) & (ratios > 0)).tolist()
    return [
        KeyWord(
            word=words[index],
            count=int(counts[index]),
            others=float(rival_counts[index] / rivals),
            log_ratio=float(ratios[index]),
            log_likelihood=float(likelihoods[index]),
        )
        for index in sorted(chosen, key=lambda index: (-likelihoods[index], words[index]))[:MAX_KEY_WORDS]
    ]
