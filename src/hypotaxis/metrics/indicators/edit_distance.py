"""Ordered tree edit distance, by Zhang and Shasha (1989), for many pairs of trees at once.

It finds what matching saves over deleting one tree and inserting the other. Only two nodes of one group save anything,
so the work follows those pairs: other nodes are dropped, and two keyroots get a table only if a pair needs it.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array, chunks, ragged_ranges, row_indices, row_offsets
from hypotaxis.core.tree import path_sums, subtree_sums
from hypotaxis.metrics.indicators.groups import Grouped

MAX_WORDS = 1_000  # on either side
MAX_STEPS = 2_000_000_000  # reached only by trees hundreds of levels deep
_MAX_CELLS = 500_000  # of the tables that are filled together, unless one alone has more
_TABLE_STRIDE = 1 << 13  # more than two trees within the limits can save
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
        return cls(
            offsets=row_offsets(nodes.counts + 1),
            leftmost=leftmost[postorder],
            groups=np.append(nodes.groups, for_roots)[postorder],
            labels=np.append(nodes.labels, for_roots)[postorder],
        )

    def keep(self, nodes: Array) -> tuple["_Postorder", Array]:
        """Returns the trees of these nodes alone, and the nodes' new numbers. Children take a lost parent's place."""
        is_kept = np.bincount(nodes, minlength=len(self.leftmost)) > 0
        numbers = row_offsets(is_kept)
        offsets = np.unique(numbers[self.offsets])
        kept = _Postorder(offsets, numbers[self.leftmost[is_kept]], self.groups[is_kept], self.labels[is_kept])
        return kept, numbers[nodes]

    def select(self, trees: Array) -> "_Postorder":
        return self.keep(ragged_ranges(self.offsets[trees], np.diff(self.offsets)[trees]))[0]

    def keys(self) -> Array:
        """Returns a number for each node's tree and group."""
        return (row_indices(np.diff(self.offsets)) << 32) + self.groups

    def keyroots(self) -> Array:
        """Returns, for each node, the highest that has the same leftmost leaf."""
        by_leaf = np.zeros_like(self.leftmost)
        np.maximum.at(by_leaf, self.leftmost, np.arange(len(by_leaf)))
        return by_leaf[self.leftmost]

    def table_lengths(self) -> Array:
        """Returns, for each tree, the total length on its side of the forest tables of all its keyroots."""
        nodes = np.arange(len(self.leftmost))
        subtree_sizes = nodes - self.leftmost + 1
        return np.add.reduceat((self.keyroots() == nodes) * (subtree_sizes + 1), self.offsets[:-1])


class _Matcher:
    """Finds what each pair of a source node and a target node of one group saves, with the best matching below it.

    A table has a row for each node under a source keyroot, and a column for each under a target keyroot. A cell holds
    the saving of the forests up to its two nodes.
    """

    def __init__(self, source: _Postorder, target: _Postorder) -> None:
        sources, targets = _equal_pairs(source.keys(), target.keys())
        self.source, self.sources = source.keep(sources)
        self.target, self.targets = target.keep(targets)
        sizes = np.diff(self.source.offsets)
        self.positions = ragged_ranges(np.zeros_like(sizes), sizes)  # of each source node in its tree
        self.pair_keys = self._key(self.sources, self.targets)
        self.savings = 1 + (source.labels[sources] == target.labels[targets]).astype(np.int32)

    def _key(self, sources: Array, targets: Array) -> Array:
        return sources * len(self.target.leftmost) + targets

    def tree_savings(self) -> Array:
        """Returns the saving of each segment's virtual roots."""
        for source_roots, target_roots in self._tables():
            self._fill(source_roots, target_roots)
        return self.savings[self.sources.searchsorted(self.source.offsets[1:] - 1)]

    def _tables(self) -> Iterator[tuple[Array, Array]]:
        """Yields the keyroots above the pairs that have children on both sides, the lower first, some at a time."""
        source, target = self.source, self.target
        inner = (source.leftmost[self.sources] < self.sources) & (target.leftmost[self.targets] < self.targets)
        keys = np.unique(self._key(source.keyroots()[self.sources[inner]], target.keyroots()[self.targets[inner]]))
        keys = keys[self.positions[keys // len(target.leftmost)].argsort(kind="stable")]
        source_roots, target_roots = np.divmod(keys, len(target.leftmost))
        while len(source_roots):
            first_rows = np.minimum.accumulate(self.positions[source.leftmost[source_roots]])
            heights = self.positions[source_roots] - first_rows
            widths = np.cumsum(target_roots - target.leftmost[target_roots] + 2)
            count = max(np.searchsorted((heights + 2) * widths, _MAX_CELLS), 1)
            yield source_roots[:count], target_roots[:count]
            source_roots, target_roots = source_roots[count:], target_roots[count:]

    def _fill(self, source_roots: Array, target_roots: Array) -> None:
        """Fills the tables of these keyroots side by side, a row at a step, and adds to the savings of their pairs.

        A source node has the same row in every table, so a pair's saving is known when the tables above need it.
        Each table starts from a higher base than the one to its left, so one running maximum serves a whole row.
        """
        source_firsts, target_firsts = self.source.leftmost[source_roots], self.target.leftmost[target_roots]
        rows = self.positions - self.positions[source_firsts].min()  # of each source node, the row before its own
        widths = target_roots - target_firsts + 2
        edges = row_offsets(widths)
        cells = np.zeros((rows[source_roots[-1]] + 2, edges[-1]), np.int32)
        cells[0] = row_indices(widths) * _TABLE_STRIDE

        # Every source node of every table, in the order of the rows, and then each of its pairs within that table.
        heights = source_roots - source_firsts + 1
        nodes = ragged_ranges(source_firsts, heights)
        by_row = rows[nodes].astype(np.int16).argsort(kind="stable")
        nodes, tables = nodes[by_row], row_indices(heights)[by_row]
        starts = self.pair_keys.searchsorted(self._key(nodes, target_firsts[tables]))
        counts = self.pair_keys.searchsorted(self._key(nodes, target_roots[tables]), "right") - starts
        pairs = ragged_ranges(starts, counts)
        steps = row_offsets(counts)[rows[nodes].searchsorted(np.arange(len(cells)))]

        targets = self.targets[pairs]
        target_leaves = self.target.leftmost[targets]
        source_leaves = self.source.leftmost[nodes]
        origins = (edges[:-1] - target_firsts)[tables]  # plus a target node, the column before its own
        columns = np.repeat(origins + 1, counts) + targets
        before_subtrees = np.repeat(rows[source_leaves] * edges[-1] + origins, counts) + target_leaves
        # Where both forests are trees, the cell before the pair's own holds what their children save.
        tree_leaves = np.where(source_leaves == source_firsts[tables], target_firsts[tables], -1)
        trees = np.flatnonzero(np.repeat(tree_leaves, counts) == target_leaves)
        tree_pairs, tree_columns = pairs[trees], columns[trees] - 1

        open_edges = edges[rows[source_roots].searchsorted(np.arange(len(cells) - 1))]  # past the finished tables
        ranges = pairwise(cells), pairwise(steps.tolist()), pairwise(trees.searchsorted(steps).tolist())
        for edge, (above, row), (start, end), (tree_start, tree_end) in zip(open_edges.tolist(), *ranges, strict=True):
            self.savings[tree_pairs[tree_start:tree_end]] += above[tree_columns[tree_start:tree_end]] % _TABLE_STRIDE
            row[columns[start:end]] = cells.take(before_subtrees[start:end]) + self.savings[pairs[start:end]]
            row = row[edge:]
            np.maximum(row, above[edge:], out=row)  # delete the source node
            np.maximum.accumulate(row, out=row)  # insert target nodes


def _equal_pairs(first: Array, second: Array) -> tuple[Array, Array]:
    """Returns, in order, every pair of indices at which the two arrays are equal."""
    order = second.argsort(kind="stable")
    starts = second.searchsorted(first, sorter=order)
    counts = second.searchsorted(first, "right", sorter=order) - starts
    return row_indices(counts), order[ragged_ranges(starts, counts)]


def tree_distances(source: Nodes, translation: Nodes) -> Array:
    """Returns the distance for each segment, or -1 where the trees are past the limits."""
    source_trees = _Postorder.of(source)
    target_trees = _Postorder.of(translation)
    steps = source_trees.table_lengths().astype(float) * target_trees.table_lengths()
    small_enough = np.maximum(source.counts, translation.counts) <= 2 * MAX_WORDS  # a word may be two nodes
    segments = np.flatnonzero(small_enough & (steps <= MAX_STEPS))
    most_pairs = (source.counts * translation.counts).tolist()
    distances = np.full(len(steps), -1)
    for chunk in map(np.array, chunks(segments.tolist(), most_pairs.__getitem__, _MAX_CELLS)):
        savings = _Matcher(source_trees.select(chunk), target_trees.select(chunk)).tree_savings()
        distances[chunk] = source.counts[chunk] + translation.counts[chunk] + 2 - savings  # with the virtual roots
    return distances


def _word_nodes(side: Grouped, unlinked_group: int) -> Nodes:
    """Makes each word a node, with a leaf below it that holds the word's place among its dependents.

    A word that is matched with a leaf saves no more than its own leaf would, so leaves get groups of their own.
    """
    words = side.words
    groups = 2 * np.where(side.group < 0, unlinked_group, side.group)
    positions = np.arange(len(words))
    return Nodes(
        counts=2 * words.counts,
        segment=np.tile(words.side, 2),
        parents=np.append(words.heads, positions),
        places=np.tile(positions, 2),
        groups=np.append(groups, groups + 1),
        labels=np.tile(words.relations, 2),
    )


def edit_distances(source: Grouped, translation: Grouped) -> Array:
    """Returns the distance between each segment's dependency trees, or -1 where they are past the limits."""
    nodes = _word_nodes(source, _UNLINKED_SOURCE), _word_nodes(translation, _UNLINKED_TARGET)
    return tree_distances(*nodes)
