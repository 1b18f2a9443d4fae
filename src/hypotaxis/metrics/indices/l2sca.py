"""The indices of the L2 Syntactic Complexity Analyzer (Lu 2010), counted in dependency trees."""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree import kept_heads, path_sums, subtree_sums
from hypotaxis.core.tree_queries import Trees
from hypotaxis.metrics.indices.family import Family, ratio
from hypotaxis.metrics.measure import Counts, Measure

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


def count_l2sca(trees: Trees) -> Counts:
    """Each unit is counted at its head word."""
    words = trees.words
    shares_subject = words.related("conj") & ~trees.has(trees.subjects)
    reduced_relatives = trees.exactly("acl") & ~trees.finite & ~trees.has(words.related("mark"))
    clauses = trees.finite & ~shares_subject
    t_units = _t_units(trees, clauses)
    quoted = words.related("parataxis") | (words.related("ccomp") & trees.precedes_head)
    dependent_clauses = clauses & ~t_units & ~quoted
    conjoined_phrases = words.related("conj") & ~clauses & trees.has(words.related("cc"))
    per_word = {
        "W": np.ones(len(trees)),
        "S": trees.opening,
        "VP": trees.predicates & ~shares_subject & ~reduced_relatives,
        "C": clauses | t_units,
        "T": t_units,
        "DC": dependent_clauses,
        "CT": _complex_t_units(trees, t_units, dependent_clauses),
        "CP": trees.has(conjoined_phrases),
        "CN": _complex_nominals(trees, reduced_relatives, dependent_clauses),
    }
    return {f"l2sca_{unit}": words.total(counts) for unit, counts in per_word.items()}


def _t_units(trees: Trees, clauses: Array) -> Array:
    """Selects each root but that of a bare noun phrase, and the clauses that only coordination parts from a root."""
    words = trees.words
    roots = words.heads < 0
    coordinate = words.related("conj") | (words.related("parataxis") & ~trees.precedes_head)
    on_top_level = path_sums(words.heads, ~(roots | coordinate)) == 0
    return on_top_level & (clauses | (roots & (trees.predicates | ~trees.nominal)))


def _complex_t_units(trees: Trees, t_units: Array, dependent_clauses: Array) -> Array:
    """Selects the nearest T-unit above each dependent clause."""
    mask = np.zeros(len(trees) + 1, bool)  # the last place takes the -1 of a clause in no T-unit
    mask[kept_heads(trees.words.heads, t_units)[dependent_clauses]] = True
    return mask[:-1]


def _complex_nominals(trees: Trees, reduced_relatives: Array, dependent_clauses: Array) -> Array:
    """Counts at each word the modified noun phrase and the nominal clause that it heads."""
    words = trees.words
    complicating = (
        trees.penn("JJ", "POS", "VBG")
        | (trees.has_feature("Degree=Pos") & words.tagged("ADJ"))
        | trees.prepositional
        | words.related("appos")
        | (trees.predicates & ~reduced_relatives)
    )
    modifiers = words.related("amod", "nmod", "acl", "appos", "compound", "conj", "nummod", "det", "flat")
    modifiers &= ~(words.related("conj") & trees.predicates)
    in_larger_phrase = (
        words.related("appos", "compound", "flat", "nummod", "det")
        | trees.exactly("nmod:poss")
        | (words.related("conj") & ~trees.prepositional & ~trees.copular)
    )
    phrase_heads = (trees.nominal | words.tagged("NUM")) & ~in_larger_phrase
    modified_phrases = phrase_heads & trees.has(modifiers & (subtree_sums(words.heads, complicating) > 0))
    questions = trees.has(words.related("mark") & trees.spelt(("if", "whether")))
    nominal_clauses = words.related("csubj") | (dependent_clauses & words.related("ccomp") & ~questions)
    return modified_phrases.astype(np.int64) + nominal_clauses


def _index(numerator: str, denominator: str, title: str = "") -> Measure:
    """Declares the ratio of two units. That of DC and C has the title `DC/C` and the key `dc_c`."""
    title = title or f"{numerator}/{denominator}"
    key = title.lower().replace("/", "_")
    return ratio(key, f"{UNITS[numerator]} ÷ {UNITS[denominator]}", f"l2sca_{numerator}", f"l2sca_{denominator}", title)


L2SCA = Family(
    name="l2sca",
    title="L2SCA",
    note="Lu (2010) counts in constituency trees, so these counts from dependency trees come close but are not equal. "
    "A clause is finite, and verbs that share a subject make one. A heading that is a noun phrase adds no T-unit. "
    "As in the Penn Treebank, n't and 's are words.",
    language="en",
    indices=[
        _index("W", "S", "MLS"),
        _index("W", "T", "MLT"),
        _index("W", "C", "MLC"),
        _index("C", "S"),
        _index("VP", "T"),
        _index("C", "T"),
        _index("DC", "C"),
        _index("DC", "T"),
        _index("T", "S"),
        _index("CT", "T"),
        _index("CP", "T"),
        _index("CP", "C"),
        _index("CN", "T"),
        _index("CN", "C"),
    ],
    count=count_l2sca,
)
