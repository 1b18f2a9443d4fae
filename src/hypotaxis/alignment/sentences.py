"""Aligns the sentences of two whole texts, in time and memory linear in their length.

A rough path through sums of word vectors is refined from coarse to fine, as in Vecalign (Thompson and Koehn, 2019).
The best beads are then sought near that path.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from hypotaxis.alignment.banded_path import band, best_path
from hypotaxis.alignment.beads import BEAD_SHAPES, Document, bead_gains
from hypotaxis.alignment.evidence import Evidence
from hypotaxis.core.arrays import Array, l2_normalize
from hypotaxis.core.sentence import Sentence

COARSEST_LENGTH = 100  # the texts are halved until the shorter has so many items
BAND_RADIUS = 6  # sentences

# A word that makes up one in so many of a text has half the weight of a rare one. Short texts count as longer.
_HALF_WEIGHT_WORDS = 300
_MIN_TEXT_WORDS = 3_000
_MIN_ROUGH_GAIN = 0.01  # so that the rough path pairs even unlike sentences


def _sentence_vectors(document: Document) -> Array:
    words = document.words
    _, word_types, type_counts = np.unique(words.keys["english"], return_inverse=True, return_counts=True)
    frequencies = type_counts[word_types] * _HALF_WEIGHT_WORDS / max(len(words), _MIN_TEXT_WORDS)
    weights = (1 / (1 + frequencies)).astype(np.float32)
    return np.add.reduceat(words.vectors * weights[:, None], document.word_offsets[:-1])


def _halved(vectors: Array) -> Array:
    return np.add.reduceat(vectors, np.arange(0, len(vectors), 2))


def _by_end(vectors: Array) -> Array:
    """Returns centred unit vectors, each in the row of the cut that follows it."""
    return np.pad(l2_normalize(vectors - vectors.mean(0)), ((1, 0), (0, 0)))


def _rough_gains(chinese: Array, english: Array, rows: slice, columns: slice) -> Array:
    return (chinese[rows] @ english[columns].T)[None].clip(0) ** 2 + _MIN_ROUGH_GAIN


def _rough_band(chinese: Array, english: Array) -> tuple[Array, Array]:
    """Returns the lows and highs of a band around the rough path through two texts' sentence vectors."""
    if min(len(chinese), len(english)) <= 2 * BAND_RADIUS:
        return np.zeros(len(chinese) + 1, np.int64), np.full(len(chinese) + 1, len(english))
    levels = [(chinese, english)]
    while min(map(len, levels[-1])) > COARSEST_LENGTH:
        rows, columns = levels[-1]
        levels.append((_halved(rows), _halved(columns)))
    points = np.array([(0, 0), (len(chinese), len(english))])
    for rows, columns in reversed(levels):
        lows, highs = band(2 * points, len(rows), len(columns), 2 * BAND_RADIUS)
        points = best_path(lows, highs, [(1, 1)], partial(_rough_gains, _by_end(rows), _by_end(columns)))
    return band(points, len(chinese), len(english), BAND_RADIUS)


def _chinese_share(sentences: Sequence[Sentence]) -> float:
    return sum(sentence.language == "zh" for sentence in sentences) / len(sentences)


def align_sentences(source: Sequence[Sentence], target: Sequence[Sentence], evidence: Evidence) -> Array:
    """Returns the cuts (i, j) between beads, from (0, 0) to the two lengths. A sentence may be a bead alone."""
    if not source or not target:
        cuts = np.arange(len(source) + len(target) + 1)
        return np.column_stack([cuts.clip(max=len(source)), cuts.clip(max=len(target))])
    if _chinese_share(source) < _chinese_share(target):
        return align_sentences(target, source, evidence)[:, ::-1]
    chinese = Document.of(source, evidence)
    english = Document.of(target, evidence)
    lows, highs = _rough_band(_sentence_vectors(chinese), _sentence_vectors(english))
    return best_path(lows, highs, BEAD_SHAPES, partial(bead_gains, chinese, english, evidence.lexicon))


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
