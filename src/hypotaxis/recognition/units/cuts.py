"""Where a sentence can be cut, and how likely people are to end a sentence there.

Words merge into semantic blocks: a head with its function words and its short modifiers. A cut stands before a block.
A linear model of hashed features judges it, which scripts/cuts.py fits to sentences that people split.
"""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations
from zlib import crc32

import numpy as np
import regex
from safetensors.numpy import load_file

from hypotaxis.core.arrays import Array, string_array
from hypotaxis.core.shipped import SHIPPED
from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.tree_queries import Trees

WEIGHTS = SHIPPED / "cuts.safetensors"
SLOT_BITS = 17
_TIGHT = "det amod compound flat fixed case aux cop nummod clf mark cc advmod goeswith discourse".split()
_NEAR = 5  # words; a longer arc holds no block together
_PAUSE = regex.compile(r"[,;:，；：、—–]|--|\s-\s")
_SIZES = [2, 4, 7, 11, 16, 24, 36]


@lru_cache(1 << 16)
def _code(text: str) -> int:
    return crc32(text.encode(errors="replace"))


@lru_cache(1 << 10)
def _nesting(gap: str) -> int:
    return sum(map(gap.count, "([（“《")) - sum(map(gap.count, ")]）”》"))


@dataclass(frozen=True)
class Cuts:
    """Each side of `words` is one sentence."""

    words: Words

    @cached_property
    def trees(self) -> Trees:
        return Trees(self.words, np.arange(len(self.words.counts)))

    @cached_property
    def spans(self) -> tuple[Array, Array]:
        """Of each word, in its sentence."""
        return self.words.column("starts"), self.words.column("ends")

    @cached_property
    def gaps(self) -> Array:
        """The marks and spaces before each word."""
        (starts, ends), texts = self.spans, [own.text for own in self.words.sentences]
        before = np.where(self.trees.opening, 0, np.roll(ends, 1))
        places = zip(self.words.sentence.tolist(), before.tolist(), starts.tolist(), strict=True)
        return string_array(texts[at][start:end] for at, start, end in places)

    @cached_property
    def pauses(self) -> Array:
        return np.fromiter((gap not in " " and bool(_PAUSE.search(gap)) for gap in self.gaps), bool)

    def _spanning(self, chosen: Array) -> Array:
        """How many of these words' arcs pass over the gap before each word."""
        at = np.flatnonzero(chosen & (self.words.heads >= 0))
        low, high = (np.bincount(own + 1, minlength=len(chosen) + 1) for own in np.sort([at, self.words.heads[at]], 0))
        return (low - high).cumsum()[:-1]

    @cached_property
    def crossing(self) -> Array:
        return self._spanning(np.ones(len(self.words), bool))

    @cached_property
    def places(self) -> Array:
        """The words that start a block, but no sentence."""
        words = self.words
        tight = (words.related(*_TIGHT) | self.trees.exactly("nmod:poss")) & (
            abs(words.heads - np.arange(len(words))) <= _NEAR
        )
        spaced = words.chinese | np.fromiter((gap[-1:].isspace() or " " in gap for gap in self.gaps), bool)
        return np.flatnonzero(~self.trees.opening & (self.pauses | spaced & (self._spanning(tight) == 0)))

    def _highest(self, ends: Array) -> Array:
        """For each word, the highest one whose subtree has it at this end, or else itself."""
        found, order = np.arange(len(ends)), np.argsort(-self.words.depths, kind="stable")
        found[ends[order]] = order
        return found

    @cached_property
    def opened(self) -> Array:
        return self._highest(self.words.extents[0])

    def slots(self, at: Array) -> Array:
        """[places, features]: what stands on both sides of each, alone and in pairs."""
        words, trees, size = self.words, self.trees, len(self.words)
        forms, gaps = (np.fromiter(map(_code, own), np.int64) for own in (trees.forms, map(str.strip, self.gaps)))
        first, end = words.extents
        edges = np.append(words.firsts, size)
        start, stop = (edges[edges.searchsorted(at, "right") - own] for own in (1, 0))
        top, closed, after = self.opened[at], self._highest(end - 1)[at - 1], np.minimum(at + 1, stop - 1)
        subject, heads = trees.has(trees.subjects), np.where(words.heads < 0, np.arange(size), words.heads)
        kind = words.upos * 8 + subject * 4 + trees.finite * 2 + trees.predicates
        clauses = np.append(np.flatnonzero(self.pauses | trees.opening), size)  # stretches between marks
        left, right = clauses[clauses.searchsorted(at) - 1], clauses[clauses.searchsorted(at, "right")]
        highest = words.depths * size + np.arange(size)
        tops = np.minimum.reduceat(highest, clauses[:-1]) % size
        ours, theirs = tops[clauses.searchsorted(at) - 1], tops[clauses.searchsorted(at, "right") - 1]
        sums = [
            np.append(0, own.cumsum()) for own in (trees.subjects, trees.predicates, self.pauses, words.tagged("PRON"))
        ]
        main = [
            gaps[at],
            forms[at],
            words.relations[top] + kind[top],
            words.relations[closed] + kind[closed],
            words.relations[ours] + kind[ours] + (heads[ours] >= at) * 256,
            words.relations[theirs] + kind[theirs] + (heads[theirs] < at) * 256,
            words.upos[at] * 32 + words.upos[after],
            self.crossing[at].clip(max=4) * 8 + words.depths[top].clip(max=4),
            np.digitize(at - start, _SIZES),
            np.digitize(stop - at, _SIZES),
            sum(
                (own[b] > own[a]) << bit
                for bit, (own, (a, b)) in enumerate((x, y) for x in sums[:2] for y in ((left, at), (at, right)))
            ),
        ]
        others = [forms[own] for own in (at - 1, after, left, right - 1, top, ours, theirs, heads[top])]
        others += [forms[at] * 31 + forms[after], forms[at] * 31 + words.upos[after], words.upos[at - 1], gaps[left]]
        others += [
            np.digitize(at - left, _SIZES) * 8 + np.digitize(right - at, _SIZES),
            10 * (at - start) // (stop - start),
        ]
        others += [(own[at] - own[start]).clip(max=4) * 8 + (own[stop] - own[at + 1]).clip(max=4) for own in sums]
        others += [
            (end[top] == stop) * 2 + (first[closed] == start) + 4 * words.relations[top],
            gaps[np.minimum(right, size - 1)] * (right < stop),
        ]
        nesting = np.fromiter(map(_nesting, self.gaps), np.int64).cumsum()
        verbs = np.append(0, (trees.finite | words.related("cop", "aux")).cumsum())
        main += [(nesting[at] > nesting[start]) + 2 * (verbs[at] > verbs[start]) + 4 * (verbs[stop] > verbs[at])]
        main += [words.relations[heads[top]] + kind[heads[top]] + 256 * (words.heads[heads[top]] < 0)]
        columns = [*main, *others, *(a * 1_000_003 + b for a, b in combinations(main, 2))]
        keys = (np.column_stack(columns) * 257 + np.arange(len(columns)) * 2 + words.chinese[at, None]).astype(
            np.uint64
        )
        return (keys * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - SLOT_BITS)).astype(np.intp)

    @property
    def judged(self) -> Array:
        """A Chinese sentence can end only at a mark."""
        return self.places[~self.words.chinese[self.places] | self.pauses[self.places]]

    @cached_property
    def odds(self) -> Array:
        """For each word, the log odds of an end before it; very low where the model does not judge."""
        found = np.full(len(self.words), -12.0)
        if len(at := self.judged):
            found[at] = _weights()[self.slots(at)].sum(1)
        return found


@cache
def _weights() -> Array:
    return load_file(WEIGHTS)["weights"].astype(np.float32)
