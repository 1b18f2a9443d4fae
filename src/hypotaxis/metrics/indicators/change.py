"""Indicators of what a translation did to the source's trees."""

import numpy as np

from hypotaxis.metrics.indicators.complexity import BALANCE
from hypotaxis.metrics.indicators.edit_distance import edit_distances
from hypotaxis.metrics.indicators.groups import Grouped, crossings
from hypotaxis.metrics.measure import Counts, Measure

CHANGE = (
    Measure(
        "change_ratio",
        "Change ratio",
        "share of groups whose two tops differ in relation, or stand on opposite sides of their heads",
        "changed_groups",
        "groups",
    ),
    Measure(
        "consistency",
        "Consistency",
        "share of source arcs between two groups that join the same groups, with the same head, in the translation",
        "kept_arcs",
        "group_arcs",
    ),
    Measure(
        "reconstruction_cost",
        "Reconstruction cost",
        "ordered tree edit distance ÷ nodes on both sides",
        "edit_distance",
        "edit_nodes",
    ),
    BALANCE,
    Measure("coverage", "Coverage", "share of both sides' content words that have a link", "linked", "content"),
    Measure("source_coverage", "  of the source", "the same for the source", "source_linked", "source_content"),
    Measure(
        "translation_coverage",
        "  of the translation",
        "the same for the translation",
        "translation_linked",
        "translation_content",
    ),
    Measure(
        "crossing",
        "Crossing",
        "share of pairs of groups whose tops stand in one order in the source and in the other in the translation",
        "crossed_pairs",
        "group_pairs",
    ),
    Measure(
        "sentence_ratio", "Sentence ratio", "translation sentences ÷ source sentences", "sentences", "source_sentences"
    ),
)


def count_change(ours: Grouped, theirs: Grouped) -> Counts:
    """A segment too large for the edit distance adds to neither count of the reconstruction cost."""
    source, translation = ours.words, theirs.words
    groups = source.total(np.ones(len(ours.tops)), ours.tops)
    changed = source.relations[ours.tops] != translation.relations[theirs.tops]
    changed |= ours.top_sides() * theirs.top_sides() < 0
    dependents, arcs = ours.arcs()
    distances = edit_distances(ours, theirs)
    content = source.total(source.content), translation.total(translation.content)
    linked = ours.linked_content(), theirs.linked_content()
    return {
        "groups": groups,
        "changed_groups": source.total(changed, ours.tops),
        "group_arcs": source.total(np.ones(len(arcs)), dependents),
        "kept_arcs": ours.kept_arcs(theirs),
        "edit_distance": distances.clip(0),
        "edit_nodes": 2 * (source.counts + translation.counts) * (distances >= 0),
        "content": content[0] + content[1],
        "linked": linked[0] + linked[1],
        "source_content": content[0],
        "source_linked": linked[0],
        "translation_content": content[1],
        "translation_linked": linked[1],
        "group_pairs": groups * (groups - 1) // 2,
        "crossed_pairs": source.total(crossings(ours.tops, theirs.tops, source.side[ours.tops], groups), ours.tops),
    }
