"""Distances and directions of arcs."""

import numpy as np

from hypotaxis.metrics.indices.family import Family, mean, ratio, summed
from hypotaxis.metrics.indices.tree_queries import Trees
from hypotaxis.metrics.measure import Counts


def count_dependencies(trees: Trees) -> Counts:
    words, place, firsts = trees.words, np.arange(len(trees)), trees.words.firsts
    arcs = words.heads >= 0
    distances = abs(words.heads - place) * arcs
    sizes, spans = np.diff(firsts, append=len(trees)), np.add.reduceat(1 * arcs, firsts)
    roots = np.minimum.reduceat(np.where(arcs, len(trees), place), firsts) - firsts + 1
    means = np.add.reduceat(distances, firsts) / np.where(spans, spans, np.nan)
    found = {"arcs": arcs, "distance_sum": distances, "depth_sum": words.depths}
    found |= {"head_final_arcs": trees.early, "head_initial_arcs": arcs & ~trees.early}
    normalised = summed("ndd", trees, abs(np.log(means / (roots * sizes) ** 0.5)), firsts)
    return {name: words.total(own) for name, own in found.items()} | normalised


DEPENDENCY = Family(
    "dependency",
    "Dependency distance and direction",
    "Punctuation is removed, words are renumbered, and the root is left out. Distance grows with sentence length, "
    "so compare within length bands.",
    None,
    [
        ratio(
            "mdd", "dependency distances ÷ arcs, over all sentences (Liu 2008)", "distance_sum", "arcs", "MDD, pooled"
        ),
        ratio("mhd", "arcs up to the root ÷ arcs (Jing and Liu 2015)", "depth_sum", "arcs", "MHD, pooled"),
        mean("ndd", "abs(ln(MDD ÷ √(root's position × words))), as a mean over sentences (Lei and Jockers)", "NDD"),
        ratio("head_final", "share of arcs whose head follows the dependent", "head_final_arcs", "arcs"),
        ratio("head_initial", "share of arcs whose head precedes the dependent", "head_initial_arcs", "arcs"),
    ],
    count_dependencies,
)
