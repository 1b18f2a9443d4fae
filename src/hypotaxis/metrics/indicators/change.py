"""Indicators of what a translation did to the source's trees.

To add one, declare it in CHANGE, and have `count_change` return any count that it lacks. It may also use the counts
of the translation's complexity.
"""

import numpy as np

from hypotaxis.metrics.indicators.comparable import comparable_groups
from hypotaxis.metrics.indicators.complexity import BALANCE
from hypotaxis.metrics.indicators.edit_distance import edit_distances
from hypotaxis.metrics.indicators.groups import Grouped, crossings
from hypotaxis.metrics.measure import Counts, Measure

CHANGE = (
    Measure(
        "change_ratio",
        "Change ratio",
        "share of groups whose two tops differ in relation, or stand on opposite sides of their heads",
        numerator="changed_groups",
        denominator="groups",
    ),
    Measure(
        "consistency",
        "Consistency",
        "share of source arcs between two groups that join the same groups, with the same head, in the translation",
        numerator="kept_arcs",
        denominator="group_arcs",
    ),
    Measure(
        "reconstruction_cost",
        "Reconstruction cost",
        "ordered tree edit distance ÷ nodes on both sides",
        numerator="edit_distance",
        denominator="edit_nodes",
    ),
    BALANCE,
    Measure(
        "coverage",
        "Coverage",
        "share of both sides' content words that have a link",
        numerator="linked",
        denominator="content",
    ),
    Measure(
        "source_coverage",
        "  of the source",
        "the same for the source",
        numerator="source_linked",
        denominator="source_content",
        tested=False,
        detail_of="Coverage",
    ),
    Measure(
        "translation_coverage",
        "  of the translation",
        "the same for the translation",
        numerator="translation_linked",
        denominator="translation_content",
        tested=False,
        detail_of="Coverage",
    ),
    Measure(
        "crossing",
        "Crossing",
        "share of pairs of groups whose tops stand in one order in the source and in the other in the translation",
        numerator="crossed_pairs",
        denominator="group_pairs",
    ),
    Measure(
        "sentence_ratio",
        "Sentence ratio",
        "translation sentences ÷ source sentences",
        numerator="sentences",
        denominator="source_sentences",
        of_length=True,
    ),
)


def _count_structural_change(source: Grouped, target: Grouped) -> Counts:
    """Takes the comparable trees. A segment too large for the edit distance adds to neither of its counts."""
    total = source.words.total
    groups = source.group_counts()
    relation_changed = source.words.relations[source.tops] != target.words.relations[target.tops]
    side_changed = source.top_sides() * target.top_sides() < 0
    arc_dependents, _ = source.arcs()
    distances = edit_distances(source, target)
    nodes = 2 * (source.words.counts + target.words.counts)  # each word is a node and a leaf
    crossed = crossings(source.tops, target.tops, source.words.side[source.tops], groups)
    return {
        "groups": groups,
        "changed_groups": total(relation_changed | side_changed, source.tops),
        "group_arcs": total(np.ones(len(arc_dependents)), arc_dependents),
        "kept_arcs": source.kept_arcs(target),
        "edit_distance": distances.clip(0),
        "edit_nodes": np.where(distances >= 0, nodes, 0),
        "group_pairs": groups * (groups - 1) // 2,
        "crossed_pairs": total(crossed, source.tops),
    }


def count_change(source: Grouped, target: Grouped) -> Counts:
    """Returns the counts behind CHANGE for each segment."""
    source_content = source.words.total(source.words.content)
    target_content = target.words.total(target.words.content)
    source_linked = source.linked_content()
    target_linked = target.linked_content()
    return {
        **_count_structural_change(*comparable_groups(source, target)),
        "content": source_content + target_content,
        "linked": source_linked + target_linked,
        "source_content": source_content,
        "source_linked": source_linked,
        "translation_content": target_content,
        "translation_linked": target_linked,
        "source_sentences": source.words.total(np.ones(len(source.words.firsts)), source.words.firsts),
    }
