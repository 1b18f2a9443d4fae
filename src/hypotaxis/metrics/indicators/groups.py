"""Groups: connected sets of linked words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices, row_offsets
from hypotaxis.core.words import Words


def components(ours: Array, theirs: Array) -> Array:
    """A number for each link, the same for links that are connected, and rising with their first link."""
    labels, size = np.arange(len(ours)), len(ours)
    while True:
        before = labels
        for ends in ours, theirs:
            least = np.full(ends.max(initial=0) + 1, size)
            np.minimum.at(least, ends, labels)
            labels = least[ends]
        labels = labels[labels]
        if (labels == before).all():
            return np.unique(labels, return_inverse=True)[1]


@dataclass(frozen=True)
class Grouped:
    """One side of the groups."""

    words: Words
    group: Array  # of each word, or -1
    tops: Array  # each group's highest word; of equals, the first

    @classmethod
    def of(cls, words: Words, linked: Array, labels: Array) -> "Grouped":
        group = np.full(len(words), -1)
        group[linked] = labels
        order = np.lexsort((linked, words.depths[linked], labels))
        return cls(words, group, linked[order][np.diff(labels[order], prepend=-1) > 0])

    def arcs(self) -> tuple[Array, Array]:
        """The dependents of arcs between two groups, and a code for the two, head and dependent."""
        above = np.append(self.group, -1)[self.words.heads]
        dependents = np.flatnonzero((self.group >= 0) & (above >= 0) & (above != self.group))
        return dependents, self.group[dependents] * len(self.tops) + above[dependents]

    def kept_arcs(self, other: "Grouped") -> Array:
        """For each segment, how many of its arcs between two groups the other side has too."""
        dependents, arcs = self.arcs()
        return self.words.total(np.isin(arcs, other.arcs()[1]), dependents)

    def linked_content(self) -> Array:
        """For each segment, how many of its content words have a link."""
        return self.words.total(self.words.content & (self.group >= 0))

    def top_sides(self) -> Array:
        """Whether each top follows its head (1), precedes it (-1) or has none (0)."""
        heads = self.words.heads[self.tops]
        return np.sign(self.tops - heads) * (heads >= 0)


def find_groups(source: Words, translation: Words, links: Sequence[Array]) -> tuple[Grouped, Grouped]:
    """`links` has an array of [source token, translation token] for each segment. Links of punctuation are dropped."""
    flat, segment = np.concatenate([np.empty((0, 2), np.int64), *links]), row_indices(lengths(links))
    ends = np.stack(
        [words.index[flat[:, at] + words.origins[segment]] for at, words in enumerate((source, translation))]
    )
    ours, theirs = ends[:, (ends >= 0).all(0)]
    labels = components(ours, theirs)
    return Grouped.of(source, ours, labels), Grouped.of(translation, theirs, labels)


def crossings(ours: Array, theirs: Array, segment: Array, counts: Array) -> Array:
    """For each item, how many of its segment stand before it on our side and after it on theirs.

    Two ranks are out of order at the highest bit in which they differ, so this counts a bit at a time, in n log² n.
    """
    order, found = np.argsort(ours), np.zeros(len(ours), np.int64)
    ranks = (np.argsort(np.argsort(theirs)) - row_offsets(counts)[segment])[order]
    for bit in range(int(counts.max(initial=0)).bit_length()):
        prefix = segment[order] * len(ours) + (ranks >> bit + 1)
        alike = np.argsort(prefix, kind="stable")
        ones = ranks[alike] >> bit & 1
        seen = ones.cumsum() - ones
        found[order[alike]] += (seen - seen[np.searchsorted(prefix[alike], prefix[alike])]) * (1 - ones)
    return found
