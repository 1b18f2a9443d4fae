"""ASTrED's measures of a translation (Vanroy and others 2021), which keep punctuation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices, row_offsets, string_array
from hypotaxis.core.sentence import joined_heads
from hypotaxis.core.words import Words, relation_code
from hypotaxis.metrics.indicators.edit_distance import Nodes, tree_distances
from hypotaxis.metrics.indicators.groups import components, crossings
from hypotaxis.metrics.indices.family import Family, ratio
from hypotaxis.metrics.measure import Counts


@dataclass(frozen=True)
class _Tokens:
    """Of all sides, end to end."""

    sizes: Array
    sentence: Array
    heads: Array
    relations: Array
    upos: Array

    @classmethod
    def of(cls, words: Words) -> "_Tokens":
        sizes, sentences = lengths(words.sentences), words.sentences
        relations = np.fromiter(map(relation_code, chain.from_iterable(own.relations for own in sentences)), np.int64)
        return cls(
            np.diff(words.origins, append=len(words.index)),
            row_indices(sizes),
            joined_heads(sentences),
            relations,
            string_array(chain.from_iterable(own.upos for own in sentences)),
        )

    def nodes(self, linked: Array, group: Array) -> Nodes:
        labels, side = np.full(len(self.heads), -1), row_indices(self.sizes)
        labels[linked] = group
        return Nodes(self.sizes, side, self.heads, np.arange(len(side)), 0 * labels, labels)

    def pieces(self, edges: Array) -> Array:
        """[first, last]: how many connected pieces of the tree the words of those stretches make."""
        size, heads = len(edges) - 1, self.heads[edges[0] : edges[-1]]
        own, above = row_indices(np.diff(edges)), edges.searchsorted(heads, "right") - 1
        inside, arcs = (above >= 0) & (above < size), np.zeros((size, size), np.int64)
        np.add.at(arcs, (np.minimum(own, above)[inside], np.maximum(own, above)[inside]), 1)
        return edges[1:] - edges[:-1, None] - arcs[::-1].cumsum(0)[::-1].cumsum(1)


def _crossed(ends: Array, segment: Array, size: int) -> Array:
    """Pairs that share a word do not cross."""
    (ours, theirs), width, counts = ends, ends.max(initial=0) + 1, np.bincount(segment, minlength=size)
    found = crossings(ours * width + theirs, theirs * width + ours, segment, counts)
    return np.bincount(segment, found, size).astype(np.int64)


def _connected(sides: Sequence[_Tokens], edges: Array, sizes: Array) -> Iterator[tuple[int, int]]:
    """Stretches of a run that are one piece of both trees: those with the most links first, and then the leftmost."""
    whole = np.all([side.pieces(own) == 1 for side, own in zip(sides, edges, strict=True)], 0)
    (firsts, lasts), totals, taken = np.nonzero(np.triu(whole)), row_offsets(sizes), [False] * len(sizes)
    order = np.argsort(totals[firsts] - totals[lasts + 1], kind="stable")
    for first, last in zip(firsts[order].tolist(), lasts[order].tolist(), strict=True):
        if not any(taken[first : last + 1]):
            taken[first : last + 1] = [True] * (last + 1 - first)
            yield first, last


def _leaders(sides: Sequence[_Tokens], ends: Array, group: Array, segment: Array) -> tuple[Array, Array]:
    """The links that stand for a sequence group, and for a SACr group: the first of each, and all that are in none.

    A group has no link that leaves it, so it is a run of connected components that follow each other on both sides.
    """
    order, sizes = np.argsort(group, kind="stable"), np.bincount(group)
    starts, inner = row_offsets(sizes)[:-1], ends[:, order]
    low, high = np.minimum.reduceat(inner, starts, 1), np.maximum.reduceat(inner, starts, 1) + 1
    linked = [np.bincount(group[np.unique(own, return_index=True)[1]]) for own in ends]
    solid = (high - low == linked).all(0)
    back = (np.diff(inner[1], prepend=0) < 0) & (np.diff(group[order], prepend=-1) == 0)
    orderly, blocks = solid & (np.add.reduceat(1 * back, starts) == 0), solid & (sizes == np.prod(linked, 0))
    blocks &= ~orderly
    follows = np.append(False, orderly[1:] & orderly[:-1] & (low[:, 1:] == high[:, :-1]).all(0))
    follows &= np.diff(segment[order[starts]], prepend=-1) == 0
    joined, within = follows.copy(), orderly | blocks
    follows &= np.diff(sides[0].sentence[low[0]], prepend=-1) == 0
    runs, sacr_within, sacr_joined = (~follows).cumsum().tolist(), blocks.copy(), np.zeros(len(sizes), bool)
    for _, members in groupby(np.flatnonzero(orderly).tolist(), runs.__getitem__):
        if len(run := list(members)) > 1 or sizes[run[0]] > 1:
            edges = np.column_stack([low[:, run], high[:, run[-1]]])
            for first, last in _connected(sides, edges, sizes[run]):
                sacr_within[run[first] : run[last] + 1], sacr_joined[run[first] + 1 : run[last] + 1] = True, True
    leading = np.isin(np.arange(len(group)), order[starts])
    return ~within[group] | leading & ~joined[group], ~sacr_within[group] | leading & ~sacr_joined[group]


def count_astred(source: Words, translation: Words, links: Sequence[Array]) -> Counts:
    sides, size = (_Tokens.of(source), _Tokens.of(translation)), len(links)
    flat, segment = np.concatenate([np.empty((0, 2), np.int64), *links]), row_indices(lengths(links))
    ends, kept = np.unique(flat.T + np.stack([source.origins, translation.origins])[:, segment], True, axis=1)
    segment, group = segment[kept], components(*ends)
    chosen = [np.ones(len(group), bool), *(_leaders(sides, ends, group, segment) if len(group) else [group > 0] * 2)]
    counts = {name: _crossed(ends[:, own], segment[own], size) for name, own in zip(_CROSSES, chosen, strict=True)}
    for name, (ours, theirs) in ("label", (own.relations for own in sides)), ("upos", (own.upos for own in sides)):
        counts[f"{name}_changes"] = np.bincount(segment[ours[ends[0]] != theirs[ends[1]]], minlength=size)
    distances = tree_distances(*(side.nodes(own, group) for side, own in zip(sides, ends, strict=True)))
    tokens, linked = sides[0].sizes + sides[1].sizes, np.bincount(segment, minlength=size)
    aligned = sum(np.bincount(segment[np.unique(own, return_index=True)[1]], minlength=size) for own in ends)
    both = (sides[0].sizes > 0) & (sides[1].sizes > 0)
    counts |= {"pairs": 1 * both, "links": linked, "link_pairs": linked * (linked - 1) // 2}
    counts |= {"tokens": tokens, "unaligned": tokens - aligned}
    both &= distances >= 0
    counts |= {"ted": distances * both, "ted_pairs": 1 * both, "ted_tokens": tokens * both}
    return {f"astred_{name}": own for name, own in counts.items()}


_CROSSES = {
    "word_cross": "pairs of links that cross",
    "seq_cross": "the same of sequence groups: words that follow each other on both sides",
    "sacr_cross": "the same of groups that are also connected in both trees",
}
_EACH = _CROSSES | {"label_changes": "links between words of different relations", "upos_changes": "the same by UPOS"}
ASTRED = Family(
    "astred",
    "ASTrED",
    "For each translation, with punctuation. The first six are counts for a segment, and pooled as their mean. "
    "Several sentences on a side hang from one root.",
    None,
    [
        *(ratio(key, meaning, f"astred_{key}", "astred_pairs") for key, meaning in _EACH.items()),
        ratio("ted", "edit distance of the trees, where linked words are equal", "astred_ted", "astred_ted_pairs"),
        ratio("word_cross_rate", "word_cross ÷ pairs of links", "astred_word_cross", "astred_link_pairs"),
        ratio("label_change_rate", "label_changes ÷ links", "astred_label_changes", "astred_links"),
        ratio("ted_rate", "ted ÷ tokens on both sides", "astred_ted", "astred_ted_tokens"),
        ratio("unaligned", "share of both sides' tokens that have no link", "astred_unaligned", "astred_tokens"),
    ],
    None,
)
