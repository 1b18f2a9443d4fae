"""Ordered tree edit distance, by Zhang and Shasha (1989)."""

from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, row_offsets
from hypotaxis.core.kernels import Kernel
from hypotaxis.core.tree import path_sums, subtree_sums
from hypotaxis.metrics.indicators.groups import Grouped

MOST_WORDS = 1_000  # on either side
MOST_STEPS = 2_000_000_000  # reached only by trees hundreds of levels deep


class Nodes(NamedTuple):
    """The nodes of many segments' trees. Matching two costs 0 or 1 within a group, by their labels, and else 2."""

    counts: Array  # of each segment
    segment: Array
    parents: Array  # or -1
    places: Array  # that order siblings
    groups: Array
    labels: Array


def _postorder(nodes: Nodes) -> tuple[Array, ...]:
    """Each tree in postorder: where the trees start, and each node's leftmost leaf, group, label and whether it is a
    key root. A virtual root comes last.
    """
    roots = np.full(len(nodes.counts), -1)
    parents = np.append(np.where(nodes.parents < 0, len(nodes.parents) + nodes.segment, nodes.parents), roots)
    sizes = subtree_sums(parents, np.ones(len(parents)))
    order = np.lexsort((np.append(nodes.places, np.arange(len(roots))), parents))
    before = sizes[order].cumsum() - sizes[order]
    offsets = np.empty(len(parents), np.int64)  # nodes under earlier siblings
    offsets[order] = before - before[np.searchsorted(parents[order], parents[order])]
    leftmost, keys = path_sums(parents, offsets), ((offsets > 0) | (parents < 0)).astype(np.int64)
    post, columns = np.argsort(leftmost + sizes), (np.append(own, roots) for own in (nodes.groups, nodes.labels))
    return row_offsets(nodes.counts + 1), *(own[post] for own in (leftmost, *columns, keys))


def _distances(
    edges_a: Array, left_a: Array, group_a: Array, relation_a: Array, key_a: Array,
    edges_b: Array, left_b: Array, group_b: Array, relation_b: Array, key_b: Array,
    chosen: Array, trees: Array, forests: Array, found: Array,
) -> None:  # fmt: skip
    for segment in chosen:
        start_a, end_a, start_b, end_b = edges_a[segment], edges_a[segment + 1], edges_b[segment], edges_b[segment + 1]
        width = end_b - start_b + 1
        for root_a in range(start_a, end_a):
            if not key_a[root_a]:
                continue
            first_a = left_a[root_a]
            for root_b in range(start_b, end_b):
                if not key_b[root_b]:
                    continue
                first_b = left_b[root_b]
                for column in range(root_b - first_b + 2):
                    forests[column] = column
                for a in range(first_a, root_a + 1):
                    row = (a - first_a + 1) * width + 1 - first_b  # forests[row + b]: up to a against up to b
                    outside, pairs = (left_a[a] - first_a) * width - first_b, (a - start_a) * width - start_b
                    best = forests[row + first_b - 1] = a - first_a + 1
                    whole = left_a[a] == first_a
                    for b in range(first_b, root_b + 1):
                        best = min(best, forests[row - width + b]) + 1
                        if whole and left_b[b] == first_b:
                            cost = 2 if group_a[a] != group_b[b] else 1 if relation_a[a] != relation_b[b] else 0
                            best = trees[pairs + b] = min(best, forests[row - width + b - 1] + cost)
                        else:
                            best = min(best, forests[outside + left_b[b]] + trees[pairs + b])
                        forests[row + b] = best
        found[segment] = trees[(end_a - 1 - start_a) * width + end_b - 1 - start_b]


_KERNEL = Kernel(_distances)


def tree_distances(source: Nodes, translation: Nodes) -> Array:
    """For each segment, or -1 past the limits."""
    ours, theirs = _postorder(source), _postorder(translation)
    steps = np.ones(len(source.counts))
    for edges, leftmost, _, _, keys in ours, theirs:
        steps *= np.add.reduceat(keys * (np.arange(len(keys)) - leftmost + 2), edges[:-1])
    sizes = np.stack([source.counts, translation.counts])
    chosen = np.flatnonzero((sizes.max(0) <= 2 * MOST_WORDS) & (steps <= MOST_STEPS))
    trees, forests = np.zeros((2, (sizes[:, chosen] + 2).prod(0).max(initial=1)), np.int32)
    return _KERNEL(int(steps[chosen].sum()), *ours, *theirs, chosen, trees, forests, np.full(len(steps), -1))


def _nodes(side: Grouped, unlinked: int) -> Nodes:
    """A word is a node, and a leaf of it that stands in the word's place."""
    words, own = side.words, np.arange(len(side.words))
    columns = own, np.where(side.group < 0, unlinked, side.group), words.relations
    return Nodes(2 * words.counts, np.tile(words.side, 2), np.append(words.heads, own), *np.tile(columns, 2))


def edit_distances(source: Grouped, translation: Grouped) -> Array:
    return tree_distances(_nodes(source, -2), _nodes(translation, -3))
