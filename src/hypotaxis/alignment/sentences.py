"""Aligns the sentences of two whole texts, in time and memory linear in their length.

A rough path through the sentences' vectors is refined from coarse to fine, as in Vecalign (Thompson and Koehn, 2019).
A first pass near that path finds beads by the quick features. A second, near the first, also compares their words,
and knows what the first has learned about the text.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from hypotaxis.alignment.banded_path import SkipCosts, band, best_path
from hypotaxis.alignment.bead_grid import BEAD_SHAPES, BeadGrid, Features
from hypotaxis.alignment.bead_words import word_features
from hypotaxis.alignment.beads import reporting_clause_gains, sentence_features
from hypotaxis.alignment.document import Document
from hypotaxis.alignment.evidence import Evidence
from hypotaxis.alignment.rough_path import rough_path
from hypotaxis.alignment.text_profile import TextProfile, length_ratio
from hypotaxis.alignment.word_odds import word_odds
from hypotaxis.core.arrays import Array
from hypotaxis.core.sentence import Sentence

WEIGHTS_FILE = Path(__file__).with_name("bead_weights.json")  # for every model

# The names of the weights of what is left out, which stand beside those of the features.
OMISSION = "omission"
GAP = "gap"

# How far from the path before it each pass looks, in sentences.
FIRST_RADIUS = 12
SECOND_RADIUS = 6
_MAX_SOUGHT_EVERYWHERE = 12  # the quick features may misplace a text of so few sentences within a long one

# Added to every bead of the first pass. The second can undo a wrong pair, but cannot see far into a wrong gap.
_FIRST_PASS_GAIN = 2.0

# Two passages that stand between the same beads, and are about equally long, are taken for a free translation.
_MAX_FREE_SENTENCES = 50
_MAX_FREE_LENGTH_RATIO = 2.0


@dataclass(frozen=True)
class BeadWeights:
    """What `scripts/fit_beads.py` learns from people's alignments."""

    first_pass: Mapping[str, float]
    words: Sequence[float]  # see `word_odds`
    second_pass: Mapping[str, float]


@cache
def shipped_weights() -> BeadWeights:
    return BeadWeights(**json.loads(WEIGHTS_FILE.read_text("utf-8")))


@dataclass(frozen=True)
class Search:
    """One pass over two texts: the band that it searches, and how it describes the beads there."""

    chinese: Document
    english: Document
    lows: Array
    highs: Array
    length_ratio: float
    features: Callable[[BeadGrid], Features]
    fixed_gains: Callable[[BeadGrid], Array | float]  # that are not fitted

    @classmethod
    def first(cls, chinese: Document, english: Document) -> "Search":
        path = rough_path(chinese.vectors, english.vectors)
        lows, highs = band(path, len(chinese), len(english), FIRST_RADIUS)
        ratio = length_ratio(chinese, english, path)
        features = partial(sentence_features, length_ratio=ratio)
        return cls(chinese, english, lows, highs, ratio, features, lambda _: _FIRST_PASS_GAIN)

    @classmethod
    def second(
        cls, chinese: Document, english: Document, path: Array, evidence: Evidence, word_weights: Sequence[float]
    ) -> "Search":
        profile = TextProfile.of(chinese, english, path)
        weights = np.array(word_weights, np.float32)

        def features(grid: BeadGrid) -> Features:
            words = grid.chinese.document.words, grid.english.document.words
            odds = word_odds(*words, evidence, profile, weights)
            return sentence_features(grid, profile.length_ratio) | word_features(grid, odds)

        def fixed_gains(grid: BeadGrid) -> Array:
            return profile.paragraph_gains(grid) + reporting_clause_gains(grid)

        corners = path[[0, -1]] if min(path[-1]) <= _MAX_SOUGHT_EVERYWHERE else path
        lows, highs = band(corners, len(chinese), len(english), SECOND_RADIUS)
        return cls(chinese, english, lows, highs, profile.length_ratio, features, fixed_gains)

    def best_path(self, weights: Mapping[str, float]) -> Array:
        costs = SkipCosts(item=-weights[OMISSION], gap=-weights[GAP])
        return best_path(self.lows, self.highs, BEAD_SHAPES, partial(self._gains, weights), costs)

    def with_free_translations(self, path: Array, weights: Mapping[str, float]) -> Array:
        """Aligns again, with no cheap gaps, the passages that the path leaves out although they face each other."""
        is_paired = np.diff(path, axis=0).all(1)
        pieces = []
        done = 0
        for before, after in pairwise(np.flatnonzero(is_paired).tolist()):
            start = path[before + 1]
            end = path[after]
            if self._may_translate(start, end):
                pieces += [path[done : before + 1], self._path_without_gaps(start, end, weights)]
                done = after + 1
        return np.concatenate([*pieces, path[done:]])

    def _may_translate(self, start: Array, end: Array) -> bool:
        if not 0 < min(end - start) <= max(end - start) <= _MAX_FREE_SENTENCES:
            return False
        chinese_length = self.chinese.text_lengths[start[0] : end[0]].sum() * self.length_ratio
        english_length = self.english.text_lengths[start[1] : end[1]].sum()
        return bool(1 / _MAX_FREE_LENGTH_RATIO <= chinese_length / english_length <= _MAX_FREE_LENGTH_RATIO)

    def _path_without_gaps(self, start: Array, end: Array, weights: Mapping[str, float]) -> Array:
        top, left = start.tolist()
        height, width = (end - start).tolist()

        def gains(rows: slice, columns: slice) -> Array:
            rows = slice(top + rows.start, top + rows.stop)
            return self._gains(weights, rows, slice(left + columns.start, left + columns.stop))

        lows = np.zeros(height + 1, np.int64)
        return start + best_path(lows, lows + width, BEAD_SHAPES, gains, SkipCosts(-weights[OMISSION], np.inf))

    def _gains(self, weights: Mapping[str, float], rows: slice, columns: slice) -> Array:
        grid = BeadGrid.of(self.chinese, self.english, rows, columns)
        gains = np.zeros(grid.shape, np.float32)
        for name, values in self.features(grid).items():
            gains += weights[name] * values.astype(np.float32, copy=False)
        return gains + self.fixed_gains(grid)


def align_documents(chinese: Document, english: Document, evidence: Evidence, weights: BeadWeights) -> Array:
    path = Search.first(chinese, english).best_path(weights.first_pass)
    search = Search.second(chinese, english, path, evidence, weights.words)
    return search.with_free_translations(search.best_path(weights.second_pass), weights.second_pass)


def _chinese_share(sentences: Sequence[Sentence]) -> float:
    return sum(sentence.language == "zh" for sentence in sentences) / len(sentences)


def align_sentences(
    source: Sequence[Sentence],
    target: Sequence[Sentence],
    evidence: Evidence,
    source_paragraph_ends: Sequence[int] = (),
    target_paragraph_ends: Sequence[int] = (),
) -> Array:
    """Returns the cuts (i, j) between beads, from (0, 0) to the two lengths. A sentence may be a bead alone.

    The paragraph ends are the indices of the sentences that end a paragraph, where those are known.
    """
    if not source or not target:
        cuts = np.arange(len(source) + len(target) + 1)
        return np.column_stack([cuts.clip(max=len(source)), cuts.clip(max=len(target))])
    source_document = Document.of(source, evidence, source_paragraph_ends)
    target_document = Document.of(target, evidence, target_paragraph_ends)
    if _chinese_share(source) < _chinese_share(target):
        return align_documents(target_document, source_document, evidence, shipped_weights())[:, ::-1]
    return align_documents(source_document, target_document, evidence, shipped_weights())


def shared_cuts(paths: Sequence[Array]) -> Array:
    """Returns rows of a cut in the source and one in each translation, wherever all paths cut the source.

    Where a translation adds sentences at such a cut, there is a row before them and a row after them.
    """
    source_length = int(paths[0][-1, 0])
    path_counts = sum(np.bincount(path[:, 0], minlength=source_length + 1) > 0 for path in paths)
    source_cuts = np.flatnonzero(path_counts == len(paths))
    earliest = [path[np.searchsorted(path[:, 0], source_cuts), 1] for path in paths]
    latest = [path[np.searchsorted(path[:, 0], source_cuts, "right") - 1, 1] for path in paths]
    rows = [np.column_stack([source_cuts, *earliest]), np.column_stack([source_cuts, *latest])]
    return np.unique(np.concatenate(rows), axis=0)
