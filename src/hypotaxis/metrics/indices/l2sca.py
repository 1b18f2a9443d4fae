"""Lu's (2010) counts, found in dependency trees."""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree import kept_heads, path_sums, subtree_sums
from hypotaxis.metrics.indices.family import Family, ratio
from hypotaxis.metrics.indices.tree_queries import Trees
from hypotaxis.metrics.measure import Counts

UNITS = {
    "W": "words",
    "S": "sentences",
    "VP": "verb phrases",
    "C": "clauses",
    "T": "T-units",
    "DC": "dependent clauses",
    "CT": "T-units with a dependent clause",
    "CP": "coordinate phrases",
    "CN": "complex nominals",
}
_RATIOS = {"MLS": "W/S", "MLT": "W/T", "MLC": "W/C"}
_RATIOS |= {own: own for own in "C/S VP/T C/T DC/C DC/T T/S CT/T CP/T CP/C CN/T CN/C".split()}


def _complex_nominals(trees: Trees, reduced: Array, dependent: Array) -> Array:
    words = trees.words
    heavy = trees.penn("JJ", "POS", "VBG") | trees.featuring("Degree=Pos") & words.tagged("ADJ")
    heavy |= trees.prepositional | words.related("appos") | (trees.predicates & ~reduced)
    inside = words.related("amod", "nmod", "acl", "appos", "compound", "conj", "nummod", "det", "flat")
    inside &= ~(words.related("conj") & trees.predicates)
    within = words.related("appos", "compound", "flat", "nummod", "det") | trees.exactly("nmod:poss")
    within |= words.related("conj") & ~trees.prepositional & ~trees.copular
    phrases = (trees.nominal | words.tagged("NUM")) & ~within
    phrases &= trees.has(inside & (subtree_sums(words.heads, heavy) > 0))
    asking = trees.has(words.related("mark") & trees.spelt(("if", "whether")))
    return 1 * phrases + (words.related("csubj") | (dependent & words.related("ccomp") & ~asking))


def count_l2sca(trees: Trees) -> Counts:
    words, roots = trees.words, trees.words.heads < 0
    sharing = words.related("conj") & ~trees.has(trees.subjects)
    reduced = trees.exactly("acl") & ~trees.finite & ~trees.has(words.related("mark"))
    clauses = trees.finite & ~sharing
    beside = words.related("conj") | (words.related("parataxis") & ~trees.early)
    units = (clauses | roots & (trees.predicates | ~trees.nominal)) & (path_sums(words.heads, ~(roots | beside)) == 0)
    quoted = words.related("parataxis") | (words.related("ccomp") & trees.early)
    dependent = clauses & ~units & ~quoted
    complex_units = np.zeros(len(trees) + 1, bool)
    complex_units[kept_heads(words.heads, units)[dependent]] = True
    found = {
        "W": np.ones(len(trees)),
        "S": trees.opening,
        "VP": trees.predicates & ~sharing & ~reduced,
        "C": clauses | units,
        "T": units,
        "DC": dependent,
        "CT": complex_units[:-1],
        "CP": trees.has(words.related("conj") & ~clauses & trees.has(words.related("cc"))),
        "CN": _complex_nominals(trees, reduced, dependent),
    }
    return {f"l2sca_{name}": words.total(own) for name, own in found.items()}


L2SCA = Family(
    "l2sca",
    "L2SCA",
    "Lu (2010) counts in constituency trees, so these counts from dependency trees come close but are not equal. "
    "A clause is finite, and verbs that share a subject make one. A heading that is a noun phrase adds no T-unit. "
    "As in the Penn Treebank, n't and 's are words.",
    "en",
    [
        ratio(title.lower().replace("/", "_"), f"{UNITS[a]} ÷ {UNITS[b]}", f"l2sca_{a}", f"l2sca_{b}", title)
        for title, own in _RATIOS.items()
        for a, b in [own.split("/")]
    ],
    count_l2sca,
)
