"""Reduces two linked trees to what a translator chooses, so that a difference between them is a change.

Function words go, since each language needs its own. Labels that name one structure in two ways become one.
"""

from dataclasses import replace

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.words import Words, relation_code
from hypotaxis.metrics.indicators.groups import Grouped


def comparable_relations(words: Words) -> Array:
    """Returns the codes of the words' relations, with one code for each set that the two languages divide unalike."""
    before_head = words.heads > np.arange(len(words))
    merged = {
        "nmod": words.related("compound", "amod", "det", "nummod") & before_head,  # 政府部门, governmental departments
        "obj": words.related("obl", "iobj") & ~before_head,  # 去北京, go to Beijing
        "advmod": words.related("obl") & before_head,  # 现在 is a noun, and `now` an adverb
        "conj": words.related("parataxis"),
    }
    return np.select(list(merged.values()), list(map(relation_code, merged)), words.relations)


def _compared_words(side: Grouped, other: Grouped) -> Array:
    """Returns the mask of the words that are no function words, and that stand for no article, as 一 and 该 may."""
    words = side.words
    has_content = np.zeros(len(side.tops) + 1, bool)  # of each group on the other side; the last is for no group
    has_content[other.group[~other.words.is_function_word]] = True
    has_content[-1] = False
    stands_for_article = words.related("det", "nummod") & ~has_content[side.group]
    stands_for_article &= (side.group >= 0) | (words.forms == "一")
    return ~words.is_function_word & ~stands_for_article


def _restricted(side: Grouped, keep: Array, new_groups: Array) -> Grouped:
    words = replace(side.words, relations=comparable_relations(side.words)).only(keep)
    groups = new_groups[side.group[keep]]
    linked = np.flatnonzero(groups >= 0)
    return Grouped.of(words, linked, groups[linked])


def comparable_groups(source: Grouped, target: Grouped) -> tuple[Grouped, Grouped]:
    """Returns both sides with only the compared words, and only the groups that keep a word on each side."""
    source_keep = _compared_words(source, target)
    target_keep = _compared_words(target, source)
    surviving = np.intersect1d(source.group[source_keep], target.group[target_keep])
    surviving = surviving[surviving >= 0]
    new_groups = np.full(len(source.tops) + 1, -1)
    new_groups[surviving] = np.arange(len(surviving))
    return _restricted(source, source_keep, new_groups), _restricted(target, target_keep, new_groups)
