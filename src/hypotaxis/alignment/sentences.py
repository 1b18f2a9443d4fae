"""Aligns the sentences of two whole texts, in time and memory linear in their length.

A rough path through sums of word vectors is refined from coarse to fine, as in Vecalign (Thompson and Koehn, 2019).
Near that path, a bead gains the log of how much better its words match each other than they match the words around it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hypotaxis.alignment.banded_path import band, best_path
from hypotaxis.alignment.evidence import Evidence, LinkableWords
from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.core.arrays import Array, chunks, l2_normalize, lengths, ragged_ranges, row_offsets
from hypotaxis.core.language import weighted_length
from hypotaxis.core.sentence import Sentence

MOST = 6  # sentences on a side of a bead
BEADS = [(a, b) for a in range(1, MOST + 1) for b in range(1, MOST + 1) if a + b <= MOST or min(a, b) == 1]
MOST_WORDS = 150  # of a sentence that are compared
COARSEST, RADIUS = 100, 6
# Chosen on WMT17 to WMT20 with merged and dropped sentences, and on novels and talks.
LEXICON, COPY = 1.4, 0.4  # what these add to the cosine of two words
SHARPNESS, FLOOR = 8.0, 5.0  # turn that likeness into odds
NEAR = 3  # words to each side, whose matches support a match
TRANSLATED = 0.5  # the share of words that have a counterpart
BEAD, MERGE, BOTH, LENGTH = 13.0, 3.5, 1.8, -3.5  # gains: a bead, a further sentence, one on both sides, unlike sizes


@dataclass(frozen=True)
class _Text:
    words: LinkableWords
    edges: Array  # of each sentence's words
    sizes: Array  # of each sentence, in English letters

    @classmethod
    def of(cls, sentences: Sequence[Sentence], evidence: Evidence) -> "_Text":
        parts = []
        for chunk in chunks(sentences, len, 20_000):
            counts, (words,) = lengths(chunk), evidence.linkable([chunk])
            own = words[ragged_ranges(row_offsets(counts)[:-1], counts.clip(max=MOST_WORDS))]
            parts.append(replace(own, sounds=own.sounds[:, :0].copy()))
        sizes = np.array(
            [weighted_length(sentence.text) * (1 if sentence.language == "en" else 1.1) for sentence in sentences]
        )
        return cls(LinkableWords.joined(parts), row_offsets(lengths(sentences).clip(max=MOST_WORDS)), sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, own: slice) -> "_Text":
        edges = self.edges[own.start : own.stop + 1]
        return _Text(self.words[edges[0] : edges[-1]], edges - edges[0], self.sizes[own])

    def meanings(self) -> Array:
        """A vector a sentence, in which a word counts less the more often the text has it."""
        _, kinds, counts = np.unique(self.words.spelt["english"], return_inverse=True, return_counts=True)
        weights = (1 / (1 + counts[kinds] * 300 / max(len(kinds), 3_000))).astype(np.float32)
        return np.add.reduceat(self.words.vectors * weights[:, None], self.edges[:-1])


def _rough_band(ours: Array, theirs: Array) -> tuple[Array, Array]:
    if min(len(ours), len(theirs)) <= 2 * RADIUS:
        return np.zeros(len(ours) + 1, np.int64), np.full(len(ours) + 1, len(theirs))
    levels = [(ours, theirs)]
    while min(map(len, levels[-1])) > COARSEST:
        levels.append(tuple(np.add.reduceat(own, np.arange(0, len(own), 2)) for own in levels[-1]))  # type: ignore[arg-type]
    points = np.array([(0, 0), (len(ours), len(theirs))])
    for level in reversed(levels):
        rows, columns = (np.pad(l2_normalize(own - own.mean(0)), ((1, 0), (0, 0))) for own in level)
        limits = band(2 * points, len(rows) - 1, len(columns) - 1, 2 * RADIUS)
        points = best_path(*limits, [(1, 1)], partial(_cosines, rows, columns))
    return band(points, len(ours), len(theirs), RADIUS)


def _cosines(ours: Array, theirs: Array, rows: slice, columns: slice) -> Array:
    return (ours[rows] @ theirs[columns].T)[None].clip(0) ** 2 + 0.01


def _windows(values: Array) -> Array:
    """[MOST, n + 1, ...]: the sum of the 1, 2, ... rows before each place, or of as many as there are."""
    sums = np.concatenate([np.zeros_like(values[:1]), values.cumsum(0)])
    return sums - sums[(np.arange(len(sums)) - np.arange(1, MOST + 1)[:, None]).clip(0)]


def _fit(odds: Array, ours: _Text, theirs: _Text) -> Array:
    """[their bead's size, its end, our sentence], from the odds [their words, our words]."""
    lifts = np.add.reduceat(odds, theirs.edges[:-1]) / odds.mean(0)
    means = _windows(lifts) / _windows(np.diff(theirs.edges).astype(np.float32)).clip(1)[..., None]
    return np.add.reduceat(np.log(TRANSLATED * means.clip(0) + (1 - TRANSLATED)), ours.edges[:-1], 2)


def _odds(ours: LinkableWords, theirs: LinkableWords, lexicon: Lexicon) -> Array:
    """[Chinese words, English words]. A match counts more among other matches, and less if either word has a better."""
    keys, down = np.unique(ours.spelt["chinese"][:, 0], return_inverse=True)
    stems, across = np.unique(theirs.spelt["english"], return_inverse=True)
    likeness = ours.vectors @ theirs.vectors.T + LEXICON * lexicon.scores(keys, stems).max(0)[down][:, across]
    likeness += np.float32(COPY) * (ours.spelt["copy"][:, None] == theirs.spelt["copy"])
    sure = (2 * likeness - 0.9).clip(0, 1)
    sure *= 3 / np.sqrt((sure.sum(0) + 1) * (sure.sum(1, keepdims=True) + 1))
    padded, (height, width) = np.pad(sure, NEAR), sure.shape
    rows = sum(padded[at : at + height] for at in range(2 * NEAR + 1))
    near = sum(np.asarray(rows)[:, at : at + width] for at in range(2 * NEAR + 1)) - sure
    odds = np.exp(SHARPNESS * likeness.clip(max=1) + near.clip(0, 4) * (likeness > 0.4)) + FLOOR
    return odds * np.sqrt(odds / np.sqrt(odds.max(0) * odds.max(1, keepdims=True))) + FLOOR


def _gains(chinese: _Text, english: _Text, lexicon: Lexicon, rows: slice, columns: slice) -> Array:
    top, left = max(rows.start - MOST, 0), max(columns.start - MOST, 0)
    ours, theirs = chinese[top : max(rows.stop - 1, 1)], english[left : max(columns.stop - 1, 1)]
    odds = _odds(ours.words, theirs.words, lexicon)
    forward = _windows(_fit(np.ascontiguousarray(odds.T), ours, theirs).transpose(2, 0, 1))  # [a, i, b, j]
    backward = _windows(_fit(odds, theirs, ours).transpose(2, 0, 1))  # [b, j, a, i]
    a, b = np.array(BEADS).T - 1
    sizes = _windows(ours.sizes)[a][:, :, None] + 20, _windows(theirs.sizes)[b][:, None] + 20
    gains = (
        forward[a, :, b]
        + backward[b, :, a].transpose(0, 2, 1)
        + (BEAD + MERGE * (a + b) + BOTH * np.minimum(a, b))[:, None, None]
    )
    gains += LENGTH * np.log1p((np.log(sizes[0] / sizes[1]) / 0.3) ** 2)
    return gains[:, rows.start - top : rows.stop - top, columns.start - left : columns.stop - left]


def align_sentences(ours: Sequence[Sentence], theirs: Sequence[Sentence], evidence: Evidence) -> Array:
    """The cuts (i, j) between beads, from (0, 0) to the two lengths. A sentence with no counterpart is a bead alone."""
    if not ours or not theirs:
        return np.array([(at if ours else 0, at if theirs else 0) for at in range(len(ours) + len(theirs) + 1)])
    shares = [sum(own.language == "zh" for own in side) / len(side) for side in (ours, theirs)]
    if shares[0] < shares[1]:
        return align_sentences(theirs, ours, evidence)[:, ::-1]
    chinese, english = _Text.of(ours, evidence), _Text.of(theirs, evidence)
    lows, highs = _rough_band(chinese.meanings(), english.meanings())
    return best_path(lows, highs, BEADS, partial(_gains, chinese, english, evidence.lexicon))


def shared_cuts(paths: Sequence[Array]) -> Array:
    """Rows of a cut in the source and one in each translation, wherever all paths cut the source."""
    size = int(paths[0][-1, 0]) + 1
    common = np.flatnonzero(sum(np.bincount(path[:, 0], minlength=size) > 0 for path in paths) == len(paths))
    ends = [
        np.column_stack(
            [common, *(path[np.searchsorted(path[:, 0], common, side) - (side == "right"), 1] for path in paths)]
        )
        for side in ("left", "right")
    ]
    return np.unique(np.concatenate(ends), axis=0)
