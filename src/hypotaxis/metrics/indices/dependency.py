"""Distances and directions of arcs."""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree_queries import Trees
from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.family import Family, count_word_values, mean, ratio
from hypotaxis.metrics.measure import Counts


def count_dependencies(trees: Trees) -> Counts:
    words = trees.words
    has_head = words.heads >= 0
    distances = np.where(has_head, abs(words.heads - np.arange(len(words))), 0)
    return {
        "arcs": words.total(has_head),
        "distance_sum": words.total(distances),
        "depth_sum": words.total(words.depths),
        "head_final_arcs": words.total(trees.precedes_head),
        "head_initial_arcs": words.total(has_head & ~trees.precedes_head),
        **count_word_values("ndd", trees, _normalized_distances(words, distances), words.firsts),
    }


def _normalized_distances(words: Words, distances: Array) -> Array:
    """Returns the NDD of each sentence that has a word, or NaN where it has no arc."""
    firsts = words.firsts
    has_head = words.heads >= 0
    sentence_lengths = np.diff(firsts, append=len(words))
    arcs = np.add.reduceat(has_head.astype(np.int64), firsts)
    mean_distances = np.add.reduceat(distances, firsts) / np.where(arcs, arcs, np.nan)
    roots = np.minimum.reduceat(np.where(has_head, len(words), np.arange(len(words))), firsts)
    root_positions = roots - firsts + 1
    return abs(np.log(mean_distances / (root_positions * sentence_lengths) ** 0.5))


DEPENDENCY = Family(
    name="dependency",
    title="Dependency distance and direction",
    note="Punctuation is removed, words are renumbered, and the root is left out. Distance grows with sentence length, "
    "so compare within length bands.",
    language=None,
    indices=[
        ratio(
            "mdd", "dependency distances ÷ arcs, over all sentences (Liu 2008)", "distance_sum", "arcs", "MDD, pooled"
        ),
        ratio("mhd", "arcs up to the root ÷ arcs (Jing and Liu 2015)", "depth_sum", "arcs", "MHD, pooled"),
        mean("ndd", "abs(ln(MDD ÷ √(root's position × words))), as a mean over sentences (Lei and Jockers)", "NDD"),
        ratio("head_final", "share of arcs whose head follows the dependent", "head_final_arcs", "arcs"),
        ratio("head_initial", "share of arcs whose head precedes the dependent", "head_initial_arcs", "arcs"),
    ],
    count=count_dependencies,
)
