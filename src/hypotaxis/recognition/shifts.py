"""The second label function: the stretches of a source that its translation restructured."""

from collections.abc import Sequence

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree import kept_heads, subtree_sums
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.recognition.spans import SHIFTS, nested

MIN_SHIFT_WORDS = 4


def _roles(words: Words) -> Array:
    """Returns [words, 2]: whether each word heads a clause, and whether it is a subject."""
    heads_clause = words.related("root", "csubj", "ccomp", "xcomp", "advcl", "acl", "parataxis")
    heads_clause |= words.related("conj") & words.tagged("VERB")
    return np.column_stack([heads_clause, words.related("nsubj", "csubj")])


def shift_tags(source: Words, translation: Words, links: Sequence[Array]) -> Array:
    """Returns a BIO tag for each source word, of the outermost subtrees that were cut off, moved or recast.

    A subtree's top and its nearest linked ancestor are compared with their partners: the tops of their groups in the
    translation.
    """
    source_groups, target_groups = find_groups(source, translation, links)
    linked_heads = kept_heads(source.heads, source_groups.group >= 0)
    subtree_sizes = subtree_sums(source.heads, np.ones(len(source)))
    tops = source_groups.tops
    tops = tops[(linked_heads[tops] >= 0) & (subtree_sizes[tops] >= MIN_SHIFT_WORDS)]
    heads = linked_heads[tops]
    top_partners = target_groups.tops[source_groups.group[tops]]
    head_partners = target_groups.tops[source_groups.group[heads]]
    by_name = {
        "cut_off": translation.sentence[top_partners] != translation.sentence[head_partners],
        "moved": (tops < heads) != (top_partners < head_partners),
        "recast": (_roles(source)[tops] != _roles(translation)[top_partners]).any(1),
    }
    by_kind = np.stack([by_name[name] for name in SHIFTS])  # [SHIFTS, tops]
    is_shifted = by_kind.any(0)
    first_kinds = by_kind.argmax(0)[is_shifted]
    shifted_tops = tops[is_shifted]
    starts, ends = source.extents
    return nested(starts[shifted_tops], ends[shifted_tops], first_kinds, depths=1).tags(len(source))[:, 0]
