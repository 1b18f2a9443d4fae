"""ASTrED's measures of a translation (Vanroy and others 2021), which keep punctuation.

Crossings are counted among three kinds of unit: links, sequence groups and SACr groups. A sequence group is a set of
links between words that follow each other on both sides, with no link that leaves it. Its links do not cross, or else
join every word to every word. A SACr group is moreover one connected piece of both trees.

Links are arrays of [2, links]: each one's source token and its target token, numbered through all segments.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices, row_offsets
from hypotaxis.core.sentence import joined_heads
from hypotaxis.core.tree_queries import token_column
from hypotaxis.core.words import Words, relation_code
from hypotaxis.metrics.indicators.edit_distance import Nodes, tree_distances
from hypotaxis.metrics.indicators.groups import components, crossings
from hypotaxis.metrics.indices.family import Family, ratio
from hypotaxis.metrics.measure import Counts


@dataclass(frozen=True)
class _Tokens:
    """One side of all segments, end to end. Unlike `Words`, it has the punctuation."""

    counts: Array  # tokens in each segment
    sentence: Array
    heads: Array
    relations: Array
    upos: Array

    @classmethod
    def of(cls, words: Words) -> "_Tokens":
        return cls(
            counts=np.diff(words.origins, append=len(words.index)),
            sentence=row_indices(lengths(words.sentences)),
            heads=joined_heads(words.sentences),
            relations=np.fromiter(map(relation_code, token_column(words, "relations")), np.int64),
            upos=token_column(words, "upos"),
        )

    def nodes(self, linked_tokens: Array, link_components: Array) -> Nodes:
        """Returns the trees for the edit distance, with each token labelled by its component of links, or -1."""
        labels = np.full(len(self.heads), -1)
        labels[linked_tokens] = link_components
        places = np.arange(len(labels))
        one_group = np.zeros_like(labels)
        return Nodes(self.counts, row_indices(self.counts), self.heads, places, one_group, labels)

    def count_pieces(self, bounds: Array) -> Array:
        """Takes the n + 1 bounds of n adjacent spans, and returns a matrix of [first span, last span].

        It holds the number of connected pieces that the tokens of those spans make: the tokens less their arcs.
        """
        size = len(bounds) - 1
        token_spans = row_indices(np.diff(bounds))
        head_spans = bounds.searchsorted(self.heads[bounds[0] : bounds[-1]], "right") - 1
        inside = (head_spans >= 0) & (head_spans < size)
        left_spans = np.minimum(token_spans, head_spans)[inside]
        right_spans = np.maximum(token_spans, head_spans)[inside]
        arcs = np.zeros((size, size), np.int64)
        np.add.at(arcs, (left_spans, right_spans), 1)
        arcs_within = arcs[::-1].cumsum(axis=0)[::-1].cumsum(axis=1)
        tokens_within = bounds[1:] - bounds[:-1, None]
        return tokens_within - arcs_within


@dataclass(frozen=True)
class _Components:
    """The connected components of the links. No link leaves a group, so each group is a run of whole components."""

    of_link: Array  # each link's component
    first_links: Array
    sizes: Array  # links in each
    starts: Array  # [2, components]: the first token on either side
    ends: Array  # and the one after the last
    monotone: Array  # whether it leaves no gap on either side, and its links do not cross
    block: Array  # whether it leaves no gap, and its links cross but join every word to every word

    @classmethod
    def of(cls, links: Array, link_components: Array) -> "_Components":
        order = np.argsort(link_components, kind="stable")
        sizes = np.bincount(link_components)
        offsets = row_offsets(sizes)[:-1]
        sorted_links = links[:, order]
        starts = np.minimum.reduceat(sorted_links, offsets, axis=1)
        ends = np.maximum.reduceat(sorted_links, offsets, axis=1) + 1

        token_counts = [np.bincount(link_components[_first_links(tokens)]) for tokens in links]
        gapless = (ends - starts == token_counts).all(axis=0)
        same_component = np.diff(link_components[order], prepend=-1) == 0
        steps_back = same_component & (np.diff(sorted_links[1], prepend=0) < 0)
        monotone = gapless & ~np.logical_or.reduceat(steps_back, offsets)
        block = gapless & ~monotone & (sizes == np.prod(token_counts, axis=0))
        return cls(link_components, order[offsets], sizes, starts, ends, monotone, block)

    def continues_last(self, units: Array) -> Array:
        """Selects those that go on with the component before them, within one of `units`: segments or sentences."""
        both_monotone = self.monotone[1:] & self.monotone[:-1]
        adjacent = (self.starts[:, 1:] == self.ends[:, :-1]).all(axis=0)
        return np.append(False, both_monotone & adjacent & (np.diff(units) == 0))

    def representatives(self, grouped: Array, continuing: Array) -> Array:
        """Selects the first link of each group and all links in none, from two masks of components."""
        selected = ~grouped[self.of_link]
        selected[self.first_links[~continuing]] = True
        return selected


def _first_links(tokens: Array) -> Array:
    """Takes each link's token on one side, and returns the first link of each token."""
    return np.unique(tokens, return_index=True)[1]


def _connected_spans(sides: Sequence[_Tokens], bounds: Array, sizes: Array) -> Iterator[tuple[int, int]]:
    """Yields the first and last component of the stretches of a run that are one piece of both trees.

    They are taken greedily: those with the most links first, and of equals the leftmost.
    """
    connected = [side.count_pieces(side_bounds) == 1 for side, side_bounds in zip(sides, bounds, strict=True)]
    firsts, lasts = np.nonzero(np.triu(np.all(connected, axis=0)))
    link_offsets = row_offsets(sizes)
    link_counts = link_offsets[lasts + 1] - link_offsets[firsts]
    order = np.argsort(-link_counts, kind="stable")
    taken = [False] * len(sizes)
    for first, last in zip(firsts[order].tolist(), lasts[order].tolist(), strict=True):
        if not any(taken[first : last + 1]):
            taken[first : last + 1] = [True] * (last + 1 - first)
            yield first, last


def _sacr_representatives(sides: Sequence[_Tokens], parts: _Components) -> Array:
    """Selects the links that stand for SACr groups. None of those runs across two sentences of the source."""
    source_sentences = sides[0].sentence[parts.starts[0]]
    run_numbers = (~parts.continues_last(source_sentences)).cumsum().tolist()
    grouped = parts.block.copy()
    continuing = np.zeros_like(grouped)
    for _, members in groupby(np.flatnonzero(parts.monotone).tolist(), run_numbers.__getitem__):
        run = list(members)
        if len(run) == 1 and parts.sizes[run[0]] == 1:
            continue
        bounds = np.column_stack([parts.starts[:, run], parts.ends[:, run[-1]]])
        for first, last in _connected_spans(sides, bounds, parts.sizes[run]):
            grouped[run[first] : run[last] + 1] = True
            continuing[run[first] + 1 : run[last] + 1] = True
    return parts.representatives(grouped, continuing)


def _crossing_units(
    sides: Sequence[_Tokens], links: Array, link_components: Array, segments: Array
) -> dict[str, Array]:
    """Returns for each count of crossings a mask of the links that stand for its units."""
    all_links = np.ones(len(segments), bool)
    if not len(segments):
        return dict.fromkeys(("word_cross", "seq_cross", "sacr_cross"), all_links)
    parts = _Components.of(links, link_components)
    continuing = parts.continues_last(segments[parts.first_links])
    return {
        "word_cross": all_links,
        "seq_cross": parts.representatives(parts.monotone | parts.block, continuing),
        "sacr_cross": _sacr_representatives(sides, parts),
    }


def _count_crossings(links: Array, segments: Array, segment_count: int) -> Array:
    """Counts the pairs of links that cross in each segment. Two that share a token do not."""
    sources, targets = links
    width = links.max(initial=0) + 1
    link_counts = np.bincount(segments, minlength=segment_count)
    crossed = crossings(sources * width + targets, targets * width + sources, segments, link_counts)
    return np.bincount(segments, crossed, segment_count).astype(np.int64)


def _flatten_links(source: Words, translation: Words, segment_links: Sequence[Array]) -> tuple[Array, Array]:
    """Returns the links of all segments, sorted and each once, and each one's segment."""
    within_segments = np.concatenate([np.empty((0, 2), np.int64), *segment_links]).T
    segments = row_indices(lengths(segment_links))
    origins = np.stack([source.origins, translation.origins])[:, segments]
    links, kept = np.unique(within_segments + origins, return_index=True, axis=1)
    return links, segments[kept]


def count_astred(source: Words, translation: Words, links: Sequence[Array]) -> Counts:
    """Returns each segment's counts. `links` has an array of [source token, translation token] for each segment."""
    segment_count = len(links)
    sources = _Tokens.of(source)
    targets = _Tokens.of(translation)
    flat_links, segments = _flatten_links(source, translation, links)
    source_tokens, target_tokens = flat_links
    link_components = components(source_tokens, target_tokens)

    def count_links(selection: Array | slice = slice(None)) -> Array:
        return np.bincount(segments[selection], minlength=segment_count)

    units = _crossing_units((sources, targets), flat_links, link_components, segments)
    counts = {
        name: _count_crossings(flat_links[:, mask], segments[mask], segment_count) for name, mask in units.items()
    }

    link_counts = count_links()
    tokens = sources.counts + targets.counts
    linked_tokens = count_links(_first_links(source_tokens)) + count_links(_first_links(target_tokens))
    has_both_sides = (sources.counts > 0) & (targets.counts > 0)
    distances = tree_distances(
        sources.nodes(source_tokens, link_components), targets.nodes(target_tokens, link_components)
    )
    has_distance = has_both_sides & (distances >= 0)
    counts |= {
        "label_changes": count_links(sources.relations[source_tokens] != targets.relations[target_tokens]),
        "upos_changes": count_links(sources.upos[source_tokens] != targets.upos[target_tokens]),
        "pairs": has_both_sides.astype(np.int64),
        "links": link_counts,
        "link_pairs": link_counts * (link_counts - 1) // 2,
        "tokens": tokens,
        "unaligned": tokens - linked_tokens,
        "ted": np.where(has_distance, distances, 0),
        "ted_pairs": has_distance.astype(np.int64),
        "ted_tokens": np.where(has_distance, tokens, 0),
    }
    return {f"astred_{name}": column for name, column in counts.items()}


_SEGMENT_COUNTS = {
    "word_cross": "pairs of links that cross",
    "seq_cross": "the same of sequence groups: words that follow each other on both sides",
    "sacr_cross": "the same of groups that are also connected in both trees",
    "label_changes": "links between words of different relations",
    "upos_changes": "the same by UPOS",
}
ASTRED = Family(
    name="astred",
    title="ASTrED",
    note="For each translation, with punctuation. The first six are counts for a segment, and pooled as their mean. "
    "Several sentences on a side hang from one root.",
    language=None,
    indices=[
        *(ratio(key, meaning, f"astred_{key}", "astred_pairs") for key, meaning in _SEGMENT_COUNTS.items()),
        ratio("ted", "edit distance of the trees, where linked words are equal", "astred_ted", "astred_ted_pairs"),
        ratio("word_cross_rate", "word_cross ÷ pairs of links", "astred_word_cross", "astred_link_pairs"),
        ratio("label_change_rate", "label_changes ÷ links", "astred_label_changes", "astred_links"),
        ratio("ted_rate", "ted ÷ tokens on both sides", "astred_ted", "astred_ted_tokens"),
        ratio("unaligned", "share of both sides' tokens that have no link", "astred_unaligned", "astred_tokens"),
    ],
    count=None,
)
