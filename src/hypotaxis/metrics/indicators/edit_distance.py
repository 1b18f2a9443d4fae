"""Ordered tree edit distance, by Zhang and Shasha (1989), for many pairs of trees at once."""

from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, row_offsets
from hypotaxis.core.kernels import Kernel
from hypotaxis.core.tree import path_sums, subtree_sums
from hypotaxis.metrics.indicators.groups import Grouped

MAX_WORDS = 1_000  # on either side
MAX_STEPS = 2_000_000_000  # reached only by trees hundreds of levels deep
_WORK_SHARE_WITH_GROUPS = 0.25  # of the steps, that are taken where words match only within their groups
_ROOT = -1  # the group and the label of a virtual root
_UNLINKED_SOURCE = -2  # the groups of words without links, which match nothing on the other side
_UNLINKED_TARGET = -3


class Nodes(NamedTuple):
    """The nodes of many segments' trees.

    Inserting or deleting a node costs 1. Matching two of one group costs 0 if their labels agree and else 1, and
    matching two of different groups costs 2.
    """

    counts: Array  # of each segment's nodes
    segment: Array
    parents: Array  # or -1
    places: Array  # by which siblings are ordered
    groups: Array
    labels: Array


class _Postorder(NamedTuple):
    """Each segment's nodes in postorder, under a virtual root that comes last."""

    offsets: Array  # where each tree starts, and then where the last one ends
    leftmost: Array  # each node's leftmost leaf
    groups: Array
    labels: Array
    keyroots: Array  # of each node, the highest that has the same leftmost leaf

    @classmethod
    def of(cls, nodes: Nodes) -> "_Postorder":
        tree_count = len(nodes.counts)
        for_roots = np.full(tree_count, _ROOT)
        virtual_roots = len(nodes.parents) + nodes.segment
        parents = np.append(np.where(nodes.parents < 0, virtual_roots, nodes.parents), np.full(tree_count, -1))
        sizes = subtree_sums(parents, np.ones(len(parents)))

        by_parent = np.lexsort((np.append(nodes.places, np.arange(tree_count)), parents))
        nodes_before = sizes[by_parent].cumsum() - sizes[by_parent]
        first_siblings = np.searchsorted(parents[by_parent], parents[by_parent])
        under_left_siblings = np.empty(len(parents), np.int64)
        under_left_siblings[by_parent] = nodes_before - nodes_before[first_siblings]

        leftmost = path_sums(parents, under_left_siblings)
        postorder = np.argsort(leftmost + sizes)
        keyroots = np.zeros(len(parents), np.int64)  # by leftmost leaf
        np.maximum.at(keyroots, leftmost, leftmost + sizes.astype(np.int64) - 1)
        return cls(
            offsets=row_offsets(nodes.counts + 1),
            leftmost=leftmost[postorder],
            groups=np.append(nodes.groups, for_roots)[postorder],
            labels=np.append(nodes.labels, for_roots)[postorder],
            keyroots=keyroots[leftmost[postorder]],
        )

    def table_lengths(self) -> Array:
        """Returns, for each tree, the total length on its side of the forest tables of all its keyroots."""
        nodes = np.arange(len(self.leftmost))
        subtree_sizes = nodes - self.leftmost + 1
        return np.add.reduceat((self.keyroots == nodes) * (subtree_sizes + 1), self.offsets[:-1])


def _zhang_shasha(
    offsets_a: Array, leftmost_a: Array, groups_a: Array, labels_a: Array, keyroots_a: Array,
    offsets_b: Array, leftmost_b: Array, groups_b: Array, labels_b: Array, keyroots_b: Array,
    segments: Array, tree_table: Array, forest_table: Array, is_needed: Array, distances: Array,
) -> None:  # fmt: skip
    """Fills `distances` for these segments, from the fields of two `_Postorder`s, with three flat tables to work in.

    The tables hold what matching saves over deleting one forest and inserting the other. Only nodes of one group save
    anything, so two keyroots are compared only if their leftmost paths have two such nodes with children.
    It is one function of plain loops, so that it runs both under Numba and on lists.
    """
    for segment in segments:
        start_a, end_a = offsets_a[segment], offsets_a[segment + 1]
        start_b, end_b = offsets_b[segment], offsets_b[segment + 1]
        width = end_b - start_b + 1  # of a row in all tables
        for a in range(start_a, end_a):
            # tree_table[tree_row + b] is the saving of the subtrees of a and of b, where a is matched with b.
            tree_row = (a - start_a) * width - start_b
            for b in range(start_b, end_b):
                tree_table[tree_row + b] = 0
                if groups_a[a] == groups_b[b]:
                    tree_table[tree_row + b] = 2 if labels_a[a] == labels_b[b] else 1
                    if leftmost_a[a] < a and leftmost_b[b] < b:
                        is_needed[(keyroots_a[a] - start_a) * width + keyroots_b[b] - start_b] = 1
        for column in range(width):
            forest_table[column] = 0
        for cell in range((end_a - start_a) * width):
            if not is_needed[cell]:
                continue
            is_needed[cell] = 0
            root_a, root_b = start_a + cell // width, start_b + cell % width
            first_a, first_b = leftmost_a[root_a], leftmost_b[root_b]
            for a in range(first_a, root_a + 1):
                # forest_table[row + b] is that of the forests up to a and up to b.
                row = (a - first_a + 1) * width + 1 - first_b
                # forest_table[row_before_subtree + leftmost_b[b]] is that of the forests left of both subtrees.
                row_before_subtree = (leftmost_a[a] - first_a) * width - first_b
                tree_row = (a - start_a) * width - start_b
                saving = forest_table[row + first_b - 1] = 0
                for b in range(first_b, root_b + 1):
                    saving = max(saving, forest_table[row - width + b])  # insert b, or delete a
                    if tree_table[tree_row + b]:
                        if leftmost_a[a] == first_a and leftmost_b[b] == first_b:  # both forests are trees
                            tree_table[tree_row + b] += forest_table[row - width + b - 1]
                        before_subtrees = forest_table[row_before_subtree + leftmost_b[b]]
                        saving = max(saving, before_subtrees + tree_table[tree_row + b])
                    forest_table[row + b] = saving
        saving = tree_table[(end_a - 1 - start_a) * width + end_b - 1 - start_b]
        distances[segment] = end_a - start_a + end_b - start_b - saving


_KERNEL = Kernel(_zhang_shasha)


def tree_distances(source: Nodes, translation: Nodes, work_share: float = 1) -> Array:
    """Returns the distance for each segment, or -1 where the trees are past the limits.

    `work_share` is the share of all pairs of keyroots that are expected to need comparing. It changes no result.
    """
    source_trees = _Postorder.of(source)
    target_trees = _Postorder.of(translation)
    steps = source_trees.table_lengths().astype(float) * target_trees.table_lengths()
    small_enough = np.maximum(source.counts, translation.counts) <= 2 * MAX_WORDS  # a word may be two nodes
    segments = np.flatnonzero(small_enough & (steps <= MAX_STEPS))
    table_sizes = (source.counts[segments] + 2) * (translation.counts[segments] + 2)
    tables = np.zeros((3, table_sizes.max(initial=1)), np.int32)
    distances = np.full(len(steps), -1)
    total_steps = int(work_share * steps[segments].sum())
    return _KERNEL(total_steps, *source_trees, *target_trees, segments, *tables, distances)


def _word_nodes(side: Grouped, unlinked_group: int) -> Nodes:
    """Makes each word a node, with a leaf below it that holds the word's place among its dependents."""
    words = side.words
    positions = np.arange(len(words))
    return Nodes(
        counts=2 * words.counts,
        segment=np.tile(words.side, 2),
        parents=np.append(words.heads, positions),
        places=np.tile(positions, 2),
        groups=np.tile(np.where(side.group < 0, unlinked_group, side.group), 2),
        labels=np.tile(words.relations, 2),
    )


def edit_distances(source: Grouped, translation: Grouped) -> Array:
    """Returns the distance between each segment's dependency trees, or -1 where they are past the limits."""
    nodes = _word_nodes(source, _UNLINKED_SOURCE), _word_nodes(translation, _UNLINKED_TARGET)
    return tree_distances(*nodes, _WORK_SHARE_WITH_GROUPS)
