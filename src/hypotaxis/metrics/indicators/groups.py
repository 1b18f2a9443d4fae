"""Groups: the connected sets of linked words, by which a source's tree is compared with its translation's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices, row_offsets
from hypotaxis.core.words import Words


def components(source_words: Array, target_words: Array) -> Array:
    """Numbers the connected components of the links, in the order of their first link, and returns each link's.

    Link i joins `source_words[i]` and `target_words[i]`. The lowest label spreads until nothing changes.
    """
    link_count = len(source_words)
    labels = np.arange(link_count)
    while True:
        previous = labels
        for words in source_words, target_words:
            lowest_label = np.full(words.max(initial=0) + 1, link_count)
            np.minimum.at(lowest_label, words, labels)
            labels = lowest_label[words]
        labels = labels[labels]
        if (labels == previous).all():
            return np.unique(labels, return_inverse=True)[1]


@dataclass(frozen=True)
class Grouped:
    """One side of the groups of many segments. Both sides number their groups alike."""

    words: Words
    group: Array  # of each word, or -1 if it has no link
    tops: Array  # each group's highest word; of equals, the first

    @classmethod
    def of(cls, words: Words, linked: Array, labels: Array) -> "Grouped":
        """Takes each link's word on this side, and each link's group."""
        group = np.full(len(words), -1)
        group[linked] = labels
        order = np.lexsort((linked, words.depths[linked], labels))
        opens_group = np.diff(labels[order], prepend=-1) > 0
        return cls(words, group, tops=linked[order][opens_group])

    def group_counts(self) -> Array:
        """Returns the number of groups in each segment."""
        return self.words.total(np.ones(len(self.tops)), self.tops)

    def arcs(self) -> tuple[Array, Array]:
        """Returns the dependents of the arcs between two groups, and for each a code of its two groups in order."""
        head_group = np.append(self.group, -1)[self.words.heads]
        dependents = np.flatnonzero((self.group >= 0) & (head_group >= 0) & (head_group != self.group))
        return dependents, self.group[dependents] * len(self.tops) + head_group[dependents]

    def kept_arcs(self, other: "Grouped") -> Array:
        """Returns how many of each segment's arcs between two groups the other side has too."""
        dependents, codes = self.arcs()
        _, other_codes = other.arcs()
        return self.words.total(np.isin(codes, other_codes), dependents)

    def linked_content(self) -> Array:
        """Returns how many of each segment's content words have a link."""
        return self.words.total(self.words.content & (self.group >= 0))

    def top_sides(self) -> Array:
        """Returns whether each top follows its head (1), precedes it (-1) or has none (0)."""
        heads = self.words.heads[self.tops]
        return np.where(heads >= 0, np.sign(self.tops - heads), 0)


def find_groups(source: Words, translation: Words, links: Sequence[Array]) -> tuple[Grouped, Grouped]:
    """Returns both sides of the groups. Links of punctuation are dropped.

    `links` has an array of [source token, translation token] for each segment.
    """
    tokens = np.concatenate([np.empty((0, 2), np.int64), *links])
    segments = row_indices(lengths(links))
    source_words = source.index[tokens[:, 0] + source.origins[segments]]
    target_words = translation.index[tokens[:, 1] + translation.origins[segments]]
    between_words = (source_words >= 0) & (target_words >= 0)
    source_words = source_words[between_words]
    target_words = target_words[between_words]
    labels = components(source_words, target_words)
    return Grouped.of(source, source_words, labels), Grouped.of(translation, target_words, labels)


def crossings(source_positions: Array, target_positions: Array, segments: Array, counts: Array) -> Array:
    """Returns, for each group, how many of its segment stand before it in the source and after it in the target.

    `segments` holds each group's segment, and `counts` each segment's number of groups.
    Two ranks are out of order at the highest bit in which they differ, so this counts a bit at a time, in n log² n.
    """
    source_order = np.argsort(source_positions)
    target_ranks = np.argsort(np.argsort(target_positions)) - row_offsets(counts)[segments]  # within the segment
    ranks = target_ranks[source_order]
    crossed = np.zeros(len(ranks), np.int64)
    for bit in range(int(counts.max(initial=0)).bit_length()):
        prefixes = segments[source_order] * len(ranks) + (ranks >> (bit + 1))  # the segment, and the higher bits
        by_prefix = np.argsort(prefixes, kind="stable")
        sorted_prefixes = prefixes[by_prefix]
        bits = (ranks[by_prefix] >> bit) & 1
        ones_before = bits.cumsum() - bits
        ones_before_in_prefix = ones_before - ones_before[np.searchsorted(sorted_prefixes, sorted_prefixes)]
        crossed[source_order[by_prefix]] += ones_before_in_prefix * (1 - bits)
    return crossed
