"""Finds the texts that are within an edit distance of another, among millions.

A token is a word in Latin letters, a number, a Han character or a mark. Two texts are as similar as 100, less the
percentage of the longer one's tokens that must be added, dropped or replaced. Only texts that could be similar enough,
by their lengths and by the rare tokens that they share, are compared in full.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.errors import requiring_extra
from hypotaxis.core.hashing import stable_hash

with requiring_extra("translate"):
    from rapidfuzz import process
    from rapidfuzz.distance import Levenshtein
    from scipy.sparse import csr_array

MIN_PERCENT = 70  # the default of most translators' tools
MAX_COMPARED = 5_000  # texts for one search. Only a memory that repeats one pattern has more candidates.

_COUNTED_SHARE = 0.6  # of a query's tokens, the rarest first. More cost time, and fewer let more candidates through.
_CODE_POINTS = 0x110000
_WORD_CODES = range(0x40000, 0xE0000)  # the planes that Unicode leaves empty
_WORD = re.compile("([0-9a-zß-öø-ɏ]+)")  # `re` cuts faster than `regex`


@lru_cache(1 << 17)
def _word_code(word: str) -> str:
    return chr(_WORD_CODES[stable_hash(word) % len(_WORD_CODES)])


def _encode(text: str) -> str:
    """Returns a character for each token, since RapidFuzz is fastest on strings."""
    parts = _WORD.split(text.lower())
    parts[1::2] = map(_word_code, parts[1::2])
    return "".join(parts).replace(" ", "")


class SimilarityIndex:
    """An inverted index. Texts are ranked by length, so that those of a range of lengths lie together in it."""

    def __init__(self, texts: Iterable[str]) -> None:
        encoded = list(map(_encode, texts))
        sizes = lengths(encoded)
        self._positions = np.argsort(sizes, kind="stable")  # in `texts`, by rank
        self._sizes = sizes[self._positions]
        self._encoded = np.array(encoded, object)[self._positions]

        tokens = np.frombuffer("".join(self._encoded).encode("utf-32-le", "surrogatepass"), "<i4")
        offsets = row_offsets(self._sizes).astype(np.int32)
        by_text = csr_array((np.ones(len(tokens), bool), tokens, offsets), shape=(len(encoded), _CODE_POINTS))
        by_token = by_text.tocsc()
        by_token.sum_duplicates()
        self._postings: Array = by_token.indices
        self._posting_offsets: Array = by_token.indptr

    def search(self, text: str) -> list[tuple[int, int]]:
        """Returns the position and the similarity, rounded down, of each text that reaches `MIN_PERCENT`."""
        query = _encode(text)
        if not query:
            return []
        ranks = self._candidates(query)
        max_distance = len(query) * (100 - MIN_PERCENT) // MIN_PERCENT  # from the longest text that could do
        distances = process.cdist([query], self._encoded[ranks], scorer=Levenshtein.distance, score_cutoff=max_distance)
        longer_sizes = self._sizes[ranks].clip(min=len(query))
        percents = 100 * (longer_sizes - distances[0]) // longer_sizes
        is_similar = percents >= MIN_PERCENT
        return list(zip(self._positions[ranks[is_similar]].tolist(), percents[is_similar].tolist(), strict=True))

    def _holders(self, token: str, rank_range: Array) -> Array:
        """Returns the ranks within a range of the texts that hold a token."""
        ranks = self._postings[self._posting_offsets[ord(token)] : self._posting_offsets[ord(token) + 1]]
        start, stop = ranks.searchsorted(rank_range)
        return ranks[start:stop]

    def _candidates(self, query: str) -> Array:
        """Returns the ranks of the texts that lack few enough of the query's rarer tokens."""
        max_missing = len(query) * (100 - MIN_PERCENT) // 100
        size_range = [len(query) - max_missing, 100 * len(query) // MIN_PERCENT + 1]
        rank_range = self._sizes.searchsorted(size_range).astype(self._postings.dtype)
        first, stop = rank_range
        occurrences = Counter(query)
        holders = {token: self._holders(token, rank_range) for token in occurrences}

        shared = np.zeros(stop - first, np.int32)
        counted = 0
        for token in sorted(holders, key=lambda token: len(holders[token])):
            if counted > _COUNTED_SHARE * len(query):
                break
            shared[holders[token] - first] += occurrences[token]
            counted += occurrences[token]
        candidates = np.flatnonzero(shared >= counted - max_missing)
        if len(candidates) > MAX_COMPARED:
            candidates = candidates[np.argsort(shared[candidates], kind="stable")[-MAX_COMPARED:]]
        return candidates + first
