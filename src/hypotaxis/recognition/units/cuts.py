"""Where a sentence can be cut.

Words merge into semantic blocks: a head with its function words and its short modifiers. A cut stands before a block,
and is named by the block's first word.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import regex

from hypotaxis.core.arrays import Array, lengths, row_offsets, slices, string_array
from hypotaxis.core.categorical import Categorical
from hypotaxis.core.tree import highest_with_edge
from hypotaxis.core.tree_queries import Trees
from hypotaxis.core.words import Words
from hypotaxis.recognition.units.enclosed import Span, quotation_spans, unbreakable_spans

MAX_BLOCK_ARC = 5  # words; a longer arc holds no block together
_BLOCK_RELATIONS = "det amod compound flat fixed case aux cop nummod clf mark cc advmod goeswith discourse".split()
_PAUSE = regex.compile(r"[,;:，；：、—–]|--|\s-\s")


@dataclass(frozen=True)
class Cuts:
    """The gaps before the words of a batch. An array has a row for each word."""

    words: Words

    @cached_property
    def trees(self) -> Trees:
        return self.words.trees

    @cached_property
    def starts(self) -> Array:
        """Where each word starts in its sentence's text."""
        return self.words.column("starts")

    @cached_property
    def ends(self) -> Array:
        return self.words.column("ends")

    @cached_property
    def gaps(self) -> Array:
        """The punctuation and the spaces before each word."""
        texts = [sentence.text for sentence in self.words.sentences]
        origins = row_offsets(lengths(texts))[self.words.sentence]
        previous_ends = np.where(self.trees.opening, 0, np.roll(self.ends, 1))
        return string_array(slices("".join(texts), origins + previous_ends, origins + self.starts))

    @cached_property
    def categorical_gaps(self) -> Categorical:
        return Categorical.of(self.gaps.tolist())

    def gaps_with(self, pattern: regex.Pattern[str]) -> Array:
        """Returns the mask of the words whose gap holds a match."""
        return self.categorical_gaps.map(lambda gap: bool(pattern.search(gap)), bool)

    @cached_property
    def pauses(self) -> Array:
        """The mask of the words that follow a comma, a dash or the like."""
        return self.gaps_with(_PAUSE)

    @cached_property
    def quoted(self) -> Array:
        """The mask of the gaps that lie within a quotation."""
        return self._gaps_within(quotation_spans)

    @cached_property
    def crossing_arcs(self) -> Array:
        """The number of arcs that pass over the gap before each word."""
        return self._arcs_over_gaps(np.ones(len(self.words), bool))

    @cached_property
    def candidates(self) -> Array:
        """The indices of the words that start a block, but no sentence. None is within brackets or a ratio."""
        words = self.words
        is_near_head = abs(words.heads - np.arange(len(words))) <= MAX_BLOCK_ARC
        joins_head = (words.related(*_BLOCK_RELATIONS) | self.trees.exactly("nmod:poss")) & is_near_head
        is_spaced = self.categorical_gaps.map(lambda gap: gap[-1:].isspace() or " " in gap, bool)
        starts_block = (words.chinese | is_spaced) & (self._arcs_over_gaps(joins_head) == 0)
        is_breakable = ~self.trees.opening & ~self._gaps_within(unbreakable_spans)
        return np.flatnonzero(is_breakable & (self.pauses | starts_block))

    @cached_property
    def opened_phrases(self) -> Array:
        """For each word, the head of the largest subtree that starts with it, or else the word itself."""
        firsts, _ = self.words.extents
        return self._highest_with_edge(firsts)

    @cached_property
    def closed_phrases(self) -> Array:
        """For each word, the head of the largest subtree that ends with it, or else the word itself."""
        _, stops = self.words.extents
        return self._highest_with_edge(stops - 1)

    def _gaps_within(self, find_spans: Callable[[str], Iterable[Span]]) -> Array:
        """Returns the mask of the words that share a span of their sentence's text with the word before them."""
        changes = np.zeros(len(self.words) + 1, np.int64)
        edges = pairwise(row_offsets(self.words.sizes).tolist())
        for sentence, (first, stop) in zip(self.words.sentences, edges, strict=True):
            for start, end in find_spans(sentence.text):
                first_within = first + self.ends[first:stop].searchsorted(start, "right")
                stop_within = first + self.starts[first:stop].searchsorted(end)
                if first_within < stop_within:
                    changes[first_within + 1] += 1
                    changes[stop_within] -= 1
        return changes.cumsum()[:-1] > 0

    def _arcs_over_gaps(self, dependent_mask: Array) -> Array:
        dependents = np.flatnonzero(dependent_mask & (self.words.heads >= 0))
        left_ends, right_ends = np.sort([dependents, self.words.heads[dependents]], axis=0)
        size = len(self.words) + 1
        changes = np.bincount(left_ends + 1, minlength=size) - np.bincount(right_ends + 1, minlength=size)
        return changes.cumsum()[:-1]

    def _highest_with_edge(self, edges: Array) -> Array:
        highest = highest_with_edge(edges, self.words.depths)
        return np.where(highest >= 0, highest, np.arange(len(edges)))
