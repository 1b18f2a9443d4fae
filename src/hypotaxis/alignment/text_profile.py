"""What one alignment of two texts teaches about them, for a better one."""

from dataclasses import dataclass

import numpy as np

from hypotaxis.alignment.bead_grid import BeadGrid, running_sums
from hypotaxis.alignment.document import Document
from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.core.arrays import Array, ragged_ranges, row_indices

# English letters for each of the Chinese text's, of which a Han character has three. The range is that of translators.
_USUAL_LENGTH_RATIO = 1.15
_LENGTH_RATIO_RANGE = 0.7, 1.9
_PRIOR_LETTERS = 1_000

_PRIOR_PARAGRAPHS = 2  # added to each count, so that a few paragraphs that end alike prove little

# The cosines of words taken at random are measured between so many words of each text.
_COSINE_SAMPLE_WORDS = 400
_ONE_DEVIATION_BELOW = 0.16  # as a quantile; the upper ones would be raised by the true matches
_USUAL_COSINE_SPREAD = 1.6  # over the root of the vectors' width, for both the student and LaBSE
_COSINE_PRIOR_WORDS = 30

# Two words are taken to translate each other if they share so many beads, and their association is so strong.
_MIN_SHARED_BEADS = 3
_MIN_ASSOCIATION = 0.15
_MAX_BEAD_WORD_PAIRS = 5_000  # a larger bead says little about any pair, and takes much memory


def _paired_beads(path: Array) -> tuple[Array, Array]:
    """Returns the starts and the ends [beads, 2] of the beads that have both sides."""
    is_paired = np.diff(path, axis=0).all(1)
    return path[:-1][is_paired], path[1:][is_paired]


def length_ratio(chinese: Document, english: Document, path: Array) -> float:
    starts, ends = _paired_beads(path)
    chinese_letters, english_letters = (
        np.sum(sums[ends[:, side]] - sums[starts[:, side]])
        for side, sums in enumerate([running_sums(chinese.text_lengths), running_sums(english.text_lengths)])
    )
    ratio = (english_letters + _USUAL_LENGTH_RATIO * _PRIOR_LETTERS) / (chinese_letters + _PRIOR_LETTERS)
    return float(np.clip(ratio, *_LENGTH_RATIO_RANGE))


def _chance_cosines(chinese: Document, english: Document) -> tuple[float, float]:
    """Returns the median and the spread of the cosines of unrelated words, which differ from model to model."""
    rows, columns = (text.words.vectors[:: len(text.words) // _COSINE_SAMPLE_WORDS + 1] for text in (chinese, english))
    low, median = np.quantile(rows @ columns.T, [_ONE_DEVIATION_BELOW, 0.5])
    usual_spread = _USUAL_COSINE_SPREAD / np.sqrt(rows.shape[1])
    spread = np.average([median - low, usual_spread], weights=[min(len(rows), len(columns)), _COSINE_PRIOR_WORDS])
    return float(median), float(spread)


def _paragraph_log_odds(chinese: Document, english: Document, ends: Array) -> Array:
    """Returns [2, 2]: the pointwise mutual information of whether a bead ends a paragraph on each side."""
    counts = np.zeros((2, 2))
    np.add.at(counts, (chinese.ends_paragraph[ends[:, 0] - 1], english.ends_paragraph[ends[:, 1] - 1]), 1)
    expected = counts.sum(0) * counts.sum(1, keepdims=True) / max(len(ends), 1)
    return np.log((counts + _PRIOR_PARAGRAPHS) / (expected + _PRIOR_PARAGRAPHS)).astype(np.float32)


def _recurring_words(keys: Array, starts: Array, ends: Array) -> tuple[Array, Array, Array, Array]:
    """Returns the distinct keys and how many beads have each, then the bead and the key's index of each recurrence."""
    distinct_keys, word_types = np.unique(keys, return_inverse=True)
    occurrences = row_indices(ends - starts) * len(distinct_keys) + word_types[ragged_ranges(starts, ends - starts)]
    beads, types = np.divmod(np.unique(occurrences), len(distinct_keys))
    bead_counts = np.bincount(types, minlength=len(distinct_keys))
    recurs = bead_counts[types] >= _MIN_SHARED_BEADS
    return distinct_keys, bead_counts, beads[recurs], types[recurs]


def _learn_lexicon(chinese: Document, english: Document, starts: Array, ends: Array) -> Lexicon:
    """Finds the words that keep sharing beads, such as the names of a novel and the terms of a manual."""
    chinese_spans = chinese.word_offsets[np.array([starts[:, 0], ends[:, 0]])]
    english_spans = english.word_offsets[np.array([starts[:, 1], ends[:, 1]])]
    is_small = (np.diff(chinese_spans, axis=0) * np.diff(english_spans, axis=0))[0] <= _MAX_BEAD_WORD_PAIRS
    chinese_keys, chinese_counts, chinese_beads, chinese_types = _recurring_words(
        chinese.words.keys["chinese"][:, 0], *chinese_spans[:, is_small]
    )
    english_keys, english_counts, english_beads, english_types = _recurring_words(
        english.words.keys["english"], *english_spans[:, is_small]
    )
    first_partners = np.searchsorted(english_beads, chinese_beads)
    partner_counts = np.searchsorted(english_beads, chinese_beads, "right") - first_partners
    partners = english_types[ragged_ranges(first_partners, partner_counts)]
    pairs, shared = np.unique(chinese_types.repeat(partner_counts) * len(english_keys) + partners, return_counts=True)
    rows, columns = np.divmod(pairs, len(english_keys))

    # One shared bead is not counted, so that a wrong bead does not speak for itself.
    excess = shared - 1 - chinese_counts[rows] * english_counts[columns] / max(is_small.sum(), 1)
    association = excess / np.sqrt(chinese_counts[rows] * english_counts[columns])
    scores = np.array([excess / chinese_counts[rows], excess / english_counts[columns], association])
    is_kept = (shared >= _MIN_SHARED_BEADS) & (association >= _MIN_ASSOCIATION)
    return Lexicon.of(chinese_keys[rows[is_kept]], english_keys[columns[is_kept]], scores[:, is_kept], {})


@dataclass(frozen=True)
class TextProfile:
    """The habits of one translation. A short text shows few, and keeps near the usual ones."""

    length_ratio: float
    cosine_median: float
    cosine_spread: float
    paragraph_log_odds: Array
    lexicon: Lexicon

    @classmethod
    def of(cls, chinese: Document, english: Document, path: Array) -> "TextProfile":
        starts, ends = _paired_beads(path)
        return cls(
            length_ratio(chinese, english, path),
            *_chance_cosines(chinese, english),
            _paragraph_log_odds(chinese, english, ends),
            _learn_lexicon(chinese, english, starts, ends),
        )

    def paragraph_gains(self, grid: BeadGrid) -> Array:
        """Favours beads that end a paragraph on both sides or on neither, as far as this translation does so."""
        chinese_ends = grid.chinese.last(grid.chinese.document.ends_paragraph)
        english_ends = grid.english.last(grid.english.document.ends_paragraph)
        return self.paragraph_log_odds[chinese_ends, english_ends]
