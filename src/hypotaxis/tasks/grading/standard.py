"""Holds a grader's scores to the levels of the CEFR or of HSK 3.0."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hypotaxis.core.arrays import Array

POINT_MARGIN = 0.4  # a sentence scores at most so far under its hardest grammar point, and so has that point's level
MAX_GRAMMAR_LIFT = 1  # level; one point does not make a sentence hard that is plain in all else
EDGE_QUANTILE = 0.9  # of a level's model texts, so that a single odd one sets no edge
MIN_LEVEL_WIDTH = 0.25  # of raw scores, which level off at the ends, so that every level can be reached


@dataclass(frozen=True)
class Standard:
    """Levels are numbered from 1. A regression's raw scores crowd toward the middle, and this spreads them out."""

    cut_scores: list[float]  # the raw score at which each level gives way to the next

    @classmethod
    def fit(cls, raw_scores: Array, levels: Array) -> "Standard":
        """Cuts halfway between the hardest texts of each level and the easiest of the next. Every level needs some."""
        by_level = [raw_scores[levels == level] for level in np.unique(levels)]
        cuts = [
            (np.quantile(lower, EDGE_QUANTILE) + np.quantile(upper, 1 - EDGE_QUANTILE)) / 2
            for lower, upper in pairwise(by_level)
        ]
        highest = len(by_level)
        widths_below = MIN_LEVEL_WIDTH * np.arange(1, highest)
        spare = np.clip(cuts - widths_below, 1, highest * (1 - MIN_LEVEL_WIDTH))
        return cls((np.maximum.accumulate(spare) + widths_below).round(3).tolist())

    def scores(self, raw_scores: Array) -> Array:
        """Returns scores on which each cut lies halfway between two levels."""
        highest = len(self.cut_scores) + 1
        return np.interp(raw_scores, [1, *self.cut_scores, highest], [1, *np.arange(1.5, highest), highest])


def grammar_lifts(scores: Array, point_levels: Array) -> Array:
    """Returns what each text's score lacks of the mean level of its sentences' hardest grammar points."""
    return (point_levels - POINT_MARGIN - scores).clip(0, MAX_GRAMMAR_LIFT)
