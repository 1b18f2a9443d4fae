"""The second label function: the stretches of a source that its translation restructured."""

from collections.abc import Sequence

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree import kept_heads, subtree_sums
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.recognition.spans import SHIFTS, nested

SHORTEST_SHIFT = 4  # words


def _roles(words: Words) -> Array:
    """Whether each word heads a clause, and whether it is a subject."""
    clause = words.related("root", "csubj", "ccomp", "xcomp", "advcl", "acl", "parataxis")
    return np.column_stack([clause | words.related("conj") & words.tagged("VERB"), words.related("nsubj", "csubj")])


def shift_tags(source: Words, translation: Words, links: Sequence[Array]) -> Array:
    """A tag for each source word. A word's partner is the top of its group; an unlinked head passes to its own head."""
    ours, theirs = find_groups(source, translation, links)
    above, own = kept_heads(source.heads, ours.group >= 0), ours.tops
    own = own[(above[own] >= 0) & (subtree_sums(source.heads, np.ones(len(source)))[own] >= SHORTEST_SHIFT)]
    partner, heads_partner = theirs.tops[ours.group[own]], theirs.tops[ours.group[above[own]]]
    shifts = {
        "cut_off": translation.sentence[partner] != translation.sentence[heads_partner],
        "moved": (own < above[own]) != (partner < heads_partner),
        "recast": (_roles(source)[own] != _roles(translation)[partner]).any(1),
    }
    found = np.stack([shifts[name] for name in SHIFTS])
    own, kinds = own[found.any(0)], found.argmax(0)[found.any(0)]
    return nested(source.extents[0][own], source.extents[1][own], kinds, 1).tags(len(source))[:, 0]
