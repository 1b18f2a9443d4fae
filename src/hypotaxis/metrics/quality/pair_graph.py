"""Some pairs as one graph of words, which the estimator reads. Its stored weights depend on every feature here.

The nodes are the sources' words, and then the translations'. A node's neighbours are the words before and after it,
its head, and its partner on the other side.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hypotaxis.alignment.aligner import MATCH_WIDTH, Alignment
from hypotaxis.core.arrays import Array
from hypotaxis.core.words import UPOS, Words
from hypotaxis.metrics.familiarity import FAMILIARITY_WIDTH, Familiarity
from hypotaxis.metrics.indicators.groups import Grouped, find_groups

_RELATION_GROUPS = (
    ("root",),
    ("nsubj", "csubj"),
    ("obj", "iobj"),
    ("obl", "nmod"),
    ("compound", "flat", "amod"),
    ("conj",),
    ("parataxis",),
    ("advcl", "ccomp", "xcomp", "acl"),
)
_MAX_JUMP = 8  # words, between the partners of two neighbours
_WORD_FEATURES = 12
_SIDE_FEATURES = 7
NODE_WIDTH = FAMILIARITY_WIDTH + MATCH_WIDTH + len(UPOS) + len(_RELATION_GROUPS) + _WORD_FEATURES + _SIDE_FEATURES
NEIGHBOURS = 4


class PairGraph(NamedTuple):
    nodes: Array  # [words, NODE_WIDTH]
    neighbours: Array  # [words, NEIGHBOURS]; -1 where there is none
    pairs: Array  # the pair of each word
    source_size: int  # the number of nodes that are the sources'

    def parts(self, size: int) -> Iterator[tuple[Array, Array]]:
        """Yields whole pairs of about so many nodes: their nodes' indices, and their neighbours counted among these."""
        order = self.pairs.argsort(kind="stable")
        positions = np.empty_like(order)
        positions[order] = np.arange(len(order))
        sorted_pairs = self.pairs[order]
        starts = dict.fromkeys(sorted_pairs.searchsorted(sorted_pairs[::size]).tolist())
        for start, end in pairwise([*starts, len(order)]):
            neighbours = self.neighbours[order[start:end]]
            yield order[start:end], np.where(neighbours < 0, -1, positions[neighbours] - start)


def _partners(side: Grouped, other: Grouped) -> Array:
    """Returns the top of each word's group on the other side, or -1."""
    return np.append(other.tops, -1)[side.group]


def _repeats(words: Words) -> tuple[Array, Array]:
    """Returns whether each word's side has it elsewhere, and whether it has it elsewhere before the same word."""
    forms = np.fromiter(map(hash, words.forms), np.int64) + words.side
    masks = []
    following = np.where(np.diff(words.side, append=-1) == 0, np.roll(forms, -1), 0)
    for keys in forms, forms * 31 + following:
        _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
        masks.append(counts[inverse] > 1)
    return masks[0], masks[1]


def _word_features(side: Grouped, other: Grouped) -> list[Array]:
    words = side.words
    partners = _partners(side, other)
    is_linked = partners >= 0
    is_first = words.trees.opening
    follows_linked = is_linked & np.roll(is_linked, 1) & ~is_first
    jumps = np.where(follows_linked, partners - np.roll(partners, 1), 0).clip(-_MAX_JUMP, _MAX_JUMP) / _MAX_JUMP
    dependents, arcs = side.arcs()
    keeps_arc = np.zeros(len(words))
    keeps_arc[dependents] = np.where(np.isin(arcs, other.arcs()[1]), 1, -1)
    group_sizes = np.append(np.bincount(side.group[is_linked], minlength=len(side.tops)), 0)[side.group]
    return [
        is_linked,
        ~is_linked & words.content,
        np.log1p(group_sizes),
        jumps,
        abs(jumps),
        keeps_arc,
        is_first,
        words.follows_punctuation & ~is_first,
        (np.diff(words.commas, prepend=0) > 0) & ~is_first,
        np.fromiter(map(str.istitle, words.forms), bool) & ~is_first,
        *_repeats(words),
    ]


def _side_features(side: Grouped, other: Grouped, is_source: bool) -> list[Array]:
    """Returns values that are the same for all the words of a side."""

    def log_letters(words: Words) -> Array:
        return np.log(words.total((words.ends - words.starts) * np.where(words.chinese, 3, 1)) + 12)

    def unlinked_content(grouped: Grouped) -> Array:
        content_words = grouped.words.total(grouped.words.content)
        return 2 * (content_words - grouped.linked_content()) / (content_words + 3)

    def log_sentences(words: Words) -> Array:
        return np.log1p(words.total(words.heads < 0))

    words = side.words
    by_side = [
        np.log1p(words.counts) - 3,
        2 * (log_letters(words) - log_letters(other.words)).clip(-1, 1),
        unlinked_content(side),
        unlinked_content(other),
        log_sentences(words) - log_sentences(other.words),
    ]
    return [*(values[words.side] for values in by_side), words.chinese, np.full(len(words), is_source)]


def _nodes(side: Grouped, other: Grouped, familiarity: Familiarity, matches: Sequence[Array], is_source: bool) -> Array:
    words = side.words
    columns = [
        *familiarity,
        np.concatenate(matches)[words.index >= 0],
        np.eye(len(UPOS), dtype=np.float32)[words.upos],
        *(words.related(*relations) for relations in _RELATION_GROUPS),
        *_word_features(side, other),
        *_side_features(side, other, is_source),
    ]
    return np.concatenate([column.reshape(len(words), -1) for column in columns], 1, dtype=np.float32)


def _neighbours(side: Grouped, other: Grouped, first_node: int, other_first_node: int) -> Array:
    words = side.words
    positions = np.arange(len(words))
    previous = np.where(np.diff(words.side, prepend=-1) == 0, positions - 1, -1)
    following = np.where(np.diff(words.side, append=-1) == 0, positions + 1, -1)
    neighbours = np.column_stack([previous, following, words.heads, _partners(side, other)])
    return np.where(neighbours < 0, -1, neighbours + np.array([first_node, first_node, first_node, other_first_node]))


def pair_graph(
    source: Words,
    translation: Words,
    alignments: Sequence[Alignment],
    familiarities: tuple[Familiarity, Familiarity],
    groups: tuple[Grouped, Grouped] | None = None,
) -> PairGraph:
    """Both sides must have a word in some pair. A caller that has the `groups` of these links may give them."""
    links = [alignment.links for alignment in alignments]
    source_groups, target_groups = groups or find_groups(source, translation, links)
    source_matches = [alignment.source_matches for alignment in alignments]
    target_matches = [alignment.target_matches for alignment in alignments]
    nodes = [
        _nodes(source_groups, target_groups, familiarities[0], source_matches, is_source=True),
        _nodes(target_groups, source_groups, familiarities[1], target_matches, is_source=False),
    ]
    neighbours = [
        _neighbours(source_groups, target_groups, 0, len(source)),
        _neighbours(target_groups, source_groups, len(source), 0),
    ]
    pairs = np.concatenate([source.side, translation.side])
    return PairGraph(np.concatenate(nodes), np.concatenate(neighbours), pairs, len(source))
