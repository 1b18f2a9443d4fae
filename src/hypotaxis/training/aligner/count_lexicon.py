"""Counts the aligner's lexicon from sentence pairs and a dictionary."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array, diags_array

from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.alignment.word_keys import chinese_keys, english_key, lexicon_spelling
from hypotaxis.core.arrays import Array, chunks, lengths, ragged_ranges, row_indices, row_offsets
from hypotaxis.io.cedict import Entry

Pair = tuple[Sequence[str], Sequence[str]]  # Chinese words, and English ones
ROUNDS = 5
MOST_ENTRIES = 900_000
_FILLERS = frozenset("a an the of sb sth one's be".split())


class _Cells:
    """Each Chinese word of some pairs with each English word of the same pair."""

    def __init__(self, pairs: Sequence[tuple[list[int], list[int]]]) -> None:
        self.sizes = [lengths(side) for side in zip(*pairs, strict=True)]
        chinese, english = (np.concatenate(side) for side in zip(*pairs, strict=True))
        rows, columns, _ = self.places()
        self.keys, kinds = np.unique(chinese[rows] << 32 | english[columns], return_inverse=True)
        self.kinds = kinds.astype(np.int32)

    def places(self) -> tuple[Array, Array, Array]:
        """Each cell's two words, and a prior that favours like places in the two sentences."""
        pair = row_indices(self.sizes[0])
        rows, columns = (
            row_indices(self.sizes[1][pair]),
            ragged_ranges(row_offsets(self.sizes[1])[pair], self.sizes[1][pair]),
        )
        ours, theirs = (((ragged_ranges(n * 0, n) + 0.5) / np.repeat(n, n)).astype(np.float32) for n in self.sizes)
        return rows, columns, np.exp(-2 * abs(ours[rows] - theirs[columns]))

    def expected_links(self, forward: Array, backward: Array) -> Array:
        """IBM model 1 in both directions, counting what they agree on (Liang, Taskar and Klein 2006)."""
        rows, columns, prior = self.places()
        forward, backward = forward[self.kinds] * prior, backward[self.kinds] * prior
        forward /= (np.bincount(columns, forward) + 2e-3).astype(np.float32)[columns]
        backward /= (np.bincount(rows, backward) + 2e-3).astype(np.float32)[rows]
        return np.bincount(self.kinds, np.sqrt(forward * backward), len(self.keys))


def _shares(counts: Array, owner: Array, smoothing: float) -> Array:
    return (counts / (np.bincount(owner, counts) + smoothing)[owner]).astype(np.float32)


def expected_links(pairs: Iterable[tuple[list[int], list[int]]], shape: tuple[int, int]) -> csr_array:
    """How often each Chinese word translates each English one. Words are given by number."""
    parts = [_Cells(chunk) for chunk in chunks(pairs, lambda pair: len(pair[0]) * len(pair[1]), 2_000_000)]
    keys = np.sort(np.concatenate([part.keys for part in parts]))
    keys = keys[np.diff(keys, prepend=-1) > 0]
    places, chinese, english = [np.searchsorted(keys, part.keys) for part in parts], keys >> 32, keys & 0xFFFFFFFF
    forward = backward = np.ones(len(keys), np.float32)
    for _ in range(ROUNDS):
        counts = np.zeros(len(keys))
        for part, at in zip(parts, places, strict=True):
            counts[at] += part.expected_links(forward[at], backward[at])
        forward, backward = _shares(counts, chinese, 1), _shares(counts, english, 1)
    kept = counts > 0.1
    return csr_array((counts[kept], (chinese[kept], english[kept])), shape)


def _pinyin(entries: Sequence[Entry]) -> dict[str, str]:
    """Each character's commonest reading."""
    readings: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        if len(entry.word) == len(entry.syllables):
            for character, syllable in zip(entry.word, entry.syllables, strict=True):
                readings[character][syllable] += 1
    return {character: counts.most_common(1)[0][0] for character, counts in readings.items() if character >= "㐀"}


def _by_rows(counts: csr_array, smoothing: float) -> csr_array:
    return diags_array(1 / (counts.sum(1) + smoothing)) @ counts


def count_lexicon(pairs: Iterable[Pair], entries: Sequence[Entry]) -> Lexicon:
    words: dict[str, int] = {}
    stems: dict[int, int] = {}
    word_number = cache(lambda word: words.setdefault(lexicon_spelling(word), len(words)))
    stem_number = cache(lambda word: stems.setdefault(english_key(lexicon_spelling(word)), len(stems)))
    numbered = [([*map(word_number, ours)], [*map(stem_number, theirs)]) for ours, theirs in pairs if ours and theirs]
    listed: dict[tuple[int, int], float] = defaultdict(float)
    for entry in entries:
        for gloss in entry.glosses:
            parts = gloss.replace("-", " ").split()
            parts = [part for part in parts if part not in _FILLERS] or parts
            for part in parts if len(parts) <= 5 else ():
                key = word_number(entry.word), stem_number(part)
                listed[key] = max(listed[key], 1 / len(parts))
    shape = len(words), len(stems)
    glossed = csr_array((list(listed.values()), np.array(list(listed), int).reshape(-1, 2).T), shape)
    # Damped, so that a word's sense in one large source does not drown its others.
    counted = expected_links(numbered, shape).power(0.7)
    keys = np.array([chinese_keys(word) for word in words])
    holders, at = np.nonzero(keys[:, 1:])
    characters, numbers = np.unique(keys[holders, at + 1], return_inverse=True)
    spread = _by_rows(csr_array((np.ones(len(holders)), (holders, numbers)), (len(words), len(characters))), 1e-9).T
    within = spread @ (counted.power(0.5) + glossed)
    found = []
    for own, counts, known in (keys[:, 0], counted + glossed / 2, glossed), (characters, within, spread @ glossed):
        cells = counts.tocoo()
        rows, columns = cells.coords
        shares = [_shares(cells.data, owner, 1) for owner in (rows, columns)]
        gloss_scores = np.asarray(known.tocsr()[rows, columns])
        scores = np.stack([*shares, gloss_scores / (1 if known is glossed else gloss_scores + 1)]) ** 0.5
        worth = np.sqrt(np.minimum(cells.data, 9) * scores[:2].prod(0) * np.minimum(counts.sum(1)[rows], 30) ** 0.5)
        found.append((own[rows], np.array(list(stems))[columns], scores, worth))
    chinese, english, scores, worth = (np.concatenate(column, -1) for column in zip(*found, strict=True))
    best = np.argsort(-worth)[:MOST_ENTRIES]
    return Lexicon.of(chinese[best], english[best], scores[:, best], _pinyin(entries))
