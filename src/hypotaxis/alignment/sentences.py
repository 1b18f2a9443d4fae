"""Aligns the sentences of two whole texts, in time and memory linear in their length.

A rough path through sums of word vectors is refined from coarse to fine, as in Vecalign (Thompson and Koehn, 2019).
Near that path, a bead gains the log of how much better its words match each other than they match the words around it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hypotaxis.alignment.evidence import Evidence, Linkable
from hypotaxis.alignment.path import band, best_path
from hypotaxis.text.arrays import Array, bounds, chunks, lengths, ranges, unit_length
from hypotaxis.text.language import size_of
from hypotaxis.text.sentence import Sentence

MOST = 6  # sentences on a side of a bead
BEADS = [(a, b) for a in range(1, MOST + 1) for b in range(1, MOST + 1) if a + b <= MOST or min(a, b) == 1]
MOST_WORDS = 150  # of a sentence that are compared
COARSEST, RADIUS = 100, 6
# Chosen on WMT17 and WMT18 with merged and dropped sentences, and on novels and talks.
LEXICON, COPY = 1.4, 0.4  # what these add to the cosine of two words
SHARPNESS, FLOOR = 9.5, 5.0  # turn that likeness into odds
TRANSLATED = 0.5  # the share of words that have a counterpart
BEAD, MERGE, GAP, LENGTH = 2.0, -2.0, -4.0, -3.0  # gains for a bead, each further sentence, an omission, unlike lengths


@dataclass(frozen=True)
class _Text:
    words: Linkable
    edges: Array  # of each sentence's words
    sizes: Array  # of each sentence, in English letters

    @classmethod
    def of(cls, sentences: Sequence[Sentence], evidence: Evidence) -> "_Text":
        parts = []
        for chunk in chunks(sentences, len, 20_000):
            counts, (words,) = lengths(chunk), evidence.linkable([chunk])
            own = words[ranges(bounds(counts)[:-1], counts.clip(max=MOST_WORDS))]
            parts.append(replace(own, sounds=own.sounds[:, :0].copy()))
        sizes = np.array([size_of(sentence.text) * (1 if sentence.language == "en" else 1.1) for sentence in sentences])
        return cls(Linkable.joined(parts), bounds(lengths(sentences).clip(max=MOST_WORDS)), sizes)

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
        rows, columns = (np.pad(unit_length(own - own.mean(0)), ((1, 0), (0, 0))) for own in level)
        limits = band(2 * points, len(rows) - 1, len(columns) - 1, 2 * RADIUS)
        points = best_path(*limits, [(1, 1)], partial(_cosines, rows, columns), 0)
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


def _gains(chinese: _Text, english: _Text, evidence: Evidence, rows: slice, columns: slice) -> Array:
    top, left = max(rows.start - MOST, 0), max(columns.start - MOST, 0)
    ours, theirs = chinese[top : max(rows.stop - 1, 1)], english[left : max(columns.stop - 1, 1)]
    spelt = ours.words.spelt, theirs.words.spelt
    likeness = ours.words.vectors @ theirs.words.vectors.T + COPY * (spelt[0]["copy"][:, None] == spelt[1]["copy"])
    (keys, down), (stems, across) = (
        np.unique(own, return_inverse=True) for own in (spelt[0]["chinese"][:, 0], spelt[1]["english"])
    )
    likeness += LEXICON * evidence.lexicon.scores(keys, stems).max(0)[down][:, across]
    odds = np.exp(SHARPNESS * likeness.clip(max=1), dtype=np.float32) + np.float32(FLOOR)
    forward = _windows(_fit(np.ascontiguousarray(odds.T), ours, theirs).transpose(2, 0, 1))  # [a, i, b, j]
    backward = _windows(_fit(odds, theirs, ours).transpose(2, 0, 1))  # [b, j, a, i]
    a, b = np.array(BEADS).T - 1
    sizes = _windows(ours.sizes)[a][:, :, None] + 20, _windows(theirs.sizes)[b][:, None] + 20
    gains = forward[a, :, b] + backward[b, :, a].transpose(0, 2, 1) + MERGE * (a + b)[:, None, None] + BEAD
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
    return best_path(lows, highs, BEADS, partial(_gains, chinese, english, evidence), GAP)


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
