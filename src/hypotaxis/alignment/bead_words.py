"""The features of how the words of a bead match."""

import numpy as np

from hypotaxis.alignment.bead_grid import BeadGrid, BeadSide, Features, window_sums
from hypotaxis.alignment.document import Document
from hypotaxis.alignment.word_odds import TRANSLATED_SHARE, background_odds, soft_links
from hypotaxis.core.arrays import Array, row_indices

_EDGE_WORDS = 5  # a word's part in the edge of its sentence falls by a factor of e over so many

# Links that are added to a count before its logarithm is taken, so that none at all is no certainty.
_PRIOR_EDGE_LINKS = 0.05
_PRIOR_INNER_LINKS = 0.1
_PRIOR_LINKS = 0.5

_WORDS_PER_UNIT = 10  # keeps a count of words near the size of the other features


def _membership(document: Document) -> Array:
    """Returns [sentences, words], with 1 where the sentence has the word."""
    return np.eye(len(document), dtype=np.float32)[:, row_indices(np.diff(document.word_offsets))]


def _target_total(values: Array, source: BeadSide, target: BeadSide) -> Array:
    """Sums `values` [source size, source end, target sentences] over each bead's target sentences."""
    return window_sums(values.transpose(2, 0, 1))[target.sizes - 1, target.ends, source.sizes - 1, source.ends]


def _log_likelihood_ratio(odds: Array, source: BeadSide, target: BeadSide) -> Array:
    """Returns how much better a bead's source explains its target than the text around it does, by IBM model 1.

    `odds` is [source words, target words].
    """
    lifts = _membership(source.document) @ odds / background_odds(odds)
    mean_lifts = window_sums(lifts) / window_sums(source.document.word_counts).clip(1)[..., None]
    by_word = np.log(TRANSLATED_SHARE * mean_lifts.clip(0) + (1 - TRANSLATED_SHARE))
    return _target_total(by_word @ _membership(target.document).T, source, target)


def _log_inner_shares(sentence_links: Array, source: BeadSide, target: BeadSide) -> Array:
    """Sums, over a bead's target sentences, the log of the share of their links that stay inside it."""
    shares = (window_sums(sentence_links).clip(0) + _PRIOR_INNER_LINKS) / (sentence_links.sum(0) + _PRIOR_LINKS)
    return _target_total(np.log(shares), source, target)


def _edge_links(grid: BeadGrid, links: Array, edge_words: list[Array]) -> Array:
    """Returns [Chinese sentences, English sentences]: the log of the links near one word of each."""
    nearness = []
    for side, words in zip([grid.chinese, grid.english], edge_words, strict=True):
        distances = abs(np.arange(len(side.document.words)) - words[:, None]).astype(np.float32)
        nearness.append(_membership(side.document) * np.exp(-distances / _EDGE_WORDS))
    return np.log(nearness[0] @ links @ nearness[1].T + _PRIOR_EDGE_LINKS)


def _edge_features(grid: BeadGrid, links: Array) -> Features:
    chinese = grid.chinese
    english = grid.english
    offsets = chinese.document.word_offsets, english.document.word_offsets
    at_starts = _edge_links(grid, links, [words[:-1] for words in offsets])
    at_ends = _edge_links(grid, links, [words[1:] - 1 for words in offsets])
    return {
        "links at the start": at_starts[chinese.starts, english.starts],
        "links at the end": at_ends[chinese.ends - 1, english.ends - 1],
    }


def _place_in_bead(side: BeadSide) -> tuple[Array, Array]:
    """Returns the slope and the intercept that turn a word's index into its place in each bead, from 0 to 1."""
    offsets = side.document.word_offsets
    slope = 1 / (offsets[side.ends] - offsets[side.starts]).clip(1)
    return slope, (0.5 - offsets[side.starts]) * slope


def _distortion(grid: BeadGrid, links: Array) -> Array:
    """Sums the squared difference between the two places of each link in a bead.

    For words x and y that is (ax - by + c)², so it comes from the moments of the links of each two sentences.
    """
    x, y = (np.arange(count, dtype=np.float32) for count in links.shape)
    chinese_membership = _membership(grid.chinese.document)
    english_membership = _membership(grid.english.document)
    by_power_of_x = [((chinese_membership * x**power) @ links).astype(np.float64) for power in range(3)]

    def moment(power_of_x: int, power_of_y: int) -> Array:
        return grid.total(by_power_of_x[power_of_x] @ (english_membership * y**power_of_y).T)

    a, chinese_intercept = _place_in_bead(grid.chinese)
    b, english_intercept = _place_in_bead(grid.english)
    c = chinese_intercept - english_intercept
    squares = a * a * moment(2, 0) + b * b * moment(0, 2) + c * c * moment(0, 0)
    return squares + 2 * (a * c * moment(1, 0) - b * c * moment(0, 1) - a * b * moment(1, 1))


def word_features(grid: BeadGrid, odds: Array) -> Features:
    """Returns the features that come from `odds` [Chinese words, English words]."""
    chinese = grid.chinese
    english = grid.english
    links = soft_links(odds)
    sentence_links = _membership(chinese.document) @ links @ _membership(english.document).T
    return {
        "Chinese words": chinese.total(chinese.document.word_counts) / _WORDS_PER_UNIT,
        "English words": english.total(english.document.word_counts) / _WORDS_PER_UNIT,
        "Chinese explained": _log_likelihood_ratio(odds.T, english, chinese),
        "English explained": _log_likelihood_ratio(odds, chinese, english),
        "Chinese links inside": _log_inner_shares(sentence_links.T, english, chinese),
        "English links inside": _log_inner_shares(sentence_links, chinese, english),
        "roots of links": grid.total(np.sqrt(sentence_links)),
        "distortion": _distortion(grid, links),
        **_edge_features(grid, links),
    }
