"""The quick features of beads, which are groups of Chinese and English sentences that may translate each other.

A bead's gain is a weighted sum of its features. Each feature broadcasts to [BEAD_SHAPES, rows, columns].
"""

import numpy as np

from hypotaxis.alignment.bead_grid import BeadGrid, BeadSide, Features
from hypotaxis.alignment.sentence_marks import BOUNDARY_MARKS
from hypotaxis.core.arrays import Array

_LENGTH_SMOOTHING = 20  # letters
_LOG_LENGTH_RATIO_SCALE = 0.3  # about the spread of real beads
_CLAUSES_PER_SENTENCE = 2  # an English sentence seldom translates fewer Chinese clauses
_MIN_SQUARED_NORM = 0.1  # so that a sentence of only common words is like no other

# For keeping a reporting clause with its speech. It is not fitted, since people's sentences seldom part the two.
_REPORTING_CLAUSE_GAIN = 5.0


def _shape_features(grid: BeadGrid) -> Features:
    further_chinese = grid.chinese.sizes - 1
    further_english = grid.english.sizes - 1
    return {
        "bead": np.ones((1, 1, 1)),
        "further Chinese sentences": further_chinese,
        "further English sentences": further_english,
        "further pairs": np.minimum(further_chinese, further_english),
    }


def _length_features(grid: BeadGrid, length_ratio: float) -> Features:
    chinese = grid.chinese
    english = grid.english
    chinese_length = chinese.total(chinese.document.text_lengths) * length_ratio + _LENGTH_SMOOTHING
    english_length = english.total(english.document.text_lengths) + _LENGTH_SMOOTHING
    log_ratio = np.log(chinese_length / english_length)
    clauses = chinese.total(chinese.document.marks["clauses"]).clip(1)
    return {
        "log length": np.log(chinese_length + english_length),
        "unlike lengths": np.log1p((log_ratio / _LOG_LENGTH_RATIO_SCALE) ** 2),
        "longer Chinese": log_ratio,
        "too few clauses": np.log(_CLAUSES_PER_SENTENCE * english.sizes / clauses).clip(0),
        "Chinese log lengths": chinese.total(np.log(chinese.document.text_lengths)),
        "English log lengths": english.total(np.log(english.document.text_lengths)),
    }


def _quoted_share(side: BeadSide) -> Array:
    letters = side.document.text_lengths
    return side.total(letters * side.document.marks["quoted share"]) / side.total(letters).clip(1)


def _mark_features(grid: BeadGrid) -> Features:
    chinese = grid.chinese
    english = grid.english
    features = {"unlike quoted shares": abs(_quoted_share(chinese) - _quoted_share(english))}
    for name in BOUNDARY_MARKS:
        chinese_marks = chinese.document.marks[name]
        english_marks = english.document.marks[name]
        features[f"{name} at one end"] = chinese.last(chinese_marks) != english.last(english_marks)
        features[f"{name} inside Chinese"] = chinese.inner_total(chinese_marks)
        features[f"{name} inside English"] = english.inner_total(english_marks)
    return features


def _norms(side: BeadSide) -> Array:
    vectors = side.document.vectors
    return np.sqrt(side.square_total(vectors @ vectors.T).clip(0) + _MIN_SQUARED_NORM)


def _vector_features(grid: BeadGrid) -> Features:
    products = grid.total(grid.chinese.document.vectors @ grid.english.document.vectors.T)
    cosines = products / (_norms(grid.chinese) * _norms(grid.english))
    return {"cosine": cosines, "cosine by sentences": cosines * (grid.chinese.sizes + grid.english.sizes)}


def reporting_clause_gains(grid: BeadGrid) -> Array:
    chinese, english = (side.inner_total(side.document.marks["reported next"]) for side in (grid.chinese, grid.english))
    return _REPORTING_CLAUSE_GAIN * (chinese + english)


def sentence_features(grid: BeadGrid, length_ratio: float) -> Features:
    """Returns the features that compare no single words. `length_ratio` is the English letters for a Chinese one."""
    return _shape_features(grid) | _length_features(grid, length_ratio) | _mark_features(grid) | _vector_features(grid)
