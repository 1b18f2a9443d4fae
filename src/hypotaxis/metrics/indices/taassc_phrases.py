"""TAASSC's noun phrases (Kyle 2016): how many dependents of each kind the nominals in each role have."""

from collections.abc import Iterator

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree_queries import Trees
from hypotaxis.metrics.indices.family import Family, deviation, ratio
from hypotaxis.metrics.measure import Counts, PooledMeasure

NOMINAL_DEPENDENTS = {
    "det": "determiners",
    "amod": "adjectival modifiers",
    "prep": "prepositional phrases",
    "poss": "possessives",
    "vmod": "non-finite clauses",
    "nn": "noun modifiers",
    "rcmod": "relative clauses",
    "advmod": "adverbial modifiers",
    "conj_and": "conjuncts with “and”",
    "conj_or": "conjuncts with “or”",
}
ROLES = {
    "all_nominal": "nominals",
    "nsubj": "nominal subjects",
    "dobj": "direct objects",
    "pobj": "objects of prepositions",
    "iobj": "indirect objects",
    "nsubj_pass": "passive subjects",
    "agents": "passive agents",
    "ncomp": "nominal complements",
}
_DETAILED_ROLES = "all_nominal", "nsubj", "dobj", "pobj", "iobj"  # these have an index for each kind of dependent
_NO_PRONOUNS = "_nn"  # in the keys of the indices that count nouns only


def _role_masks(trees: Trees) -> dict[str, Array]:
    """Returns a mask for each of ROLES."""
    related = trees.words.related
    roles = {
        "nsubj": trees.exactly("nsubj", "nsubj:outer"),
        "dobj": related("obj"),
        "pobj": trees.prepositional & ~trees.exactly("obl:agent"),
        "iobj": related("iobj"),
        "nsubj_pass": trees.exactly("nsubj:pass"),
        "agents": trees.exactly("obl:agent"),
        "ncomp": (trees.copular | related("xcomp")) & ~trees.prepositional,
    }
    roles["all_nominal"] = np.any(list(roles.values()), axis=0)
    return roles


def _dependent_masks(trees: Trees) -> dict[str, Array]:
    """Returns a mask for each of NOMINAL_DEPENDENTS."""
    related = trees.words.related
    conjuncts = related("conj") & ~trees.predicates
    after_or = conjuncts & trees.has(related("cc") & trees.spelt(("or", "nor")))
    alternatives = trees.under(trees.has(after_or))  # in `a, b or c`, b is one too
    return {
        "det": related("det"),
        "amod": related("amod"),
        "prep": related("nmod") & trees.prepositional,
        "poss": trees.exactly("nmod:poss"),
        "vmod": trees.exactly("acl") & ~trees.finite,
        "nn": trees.exactly("compound", "flat", "nmod:desc"),
        "rcmod": trees.exactly("acl:relcl"),
        "advmod": related("advmod") & ~trees.under(trees.copular),
        "conj_and": conjuncts & ~alternatives,
        "conj_or": conjuncts & alternatives,
    }


def count_phrases(trees: Trees) -> Counts:
    words = trees.words
    dependents = _dependent_masks(trees)
    other_dependents = words.related("nummod", "appos", "nmod", "acl")
    sizes = words.dependents(np.any([*dependents.values(), other_dependents], axis=0))
    overall = {"heads": np.ones(len(trees)), "deps": sizes, "deps_squares": sizes**2}
    detailed = overall | {kind: words.dependents(mask) for kind, mask in dependents.items()}
    variants = {"": trees.nominal, _NO_PRONOUNS: words.tagged("NOUN", "PROPN")}

    counts = Counts()
    for role, in_role in _role_masks(trees).items():
        per_head = detailed if role in _DETAILED_ROLES else overall
        for variant, nominals in variants.items():
            heads = np.flatnonzero(in_role & nominals)
            for name, values in per_head.items():
                counts[f"np_{role}{variant}_{name}"] = words.total(values[heads], heads)
    return counts


def _role_indices(role: str, variant: str, nominals: str) -> Iterator[PooledMeasure]:
    """Yields the indices of the nominals in one role, under the keys that TAASSC gives them."""
    prefix = f"np_{role}{variant}_"
    dependents = f"{prefix}deps"
    heads = f"{prefix}heads"
    if role == "all_nominal":
        mean_key = f"av_nominal_deps{variant}"
        deviation_key = f"nominal_deps{variant}_stdev"
    else:
        mean_key = f"av_{role}_deps{variant}"
        deviation_key = f"{role}{variant}_stdev"
    yield ratio(mean_key, f"dependents ÷ {nominals}", dependents, heads)
    yield deviation(deviation_key, f"standard deviation of the dependents of {nominals}", dependents, heads)
    if role in _DETAILED_ROLES:
        for kind, description in NOMINAL_DEPENDENTS.items():
            yield ratio(f"{kind}_{role}_deps{variant}_struct", f"{description} ÷ {nominals}", prefix + kind, heads)


def _phrase_indices() -> Iterator[PooledMeasure]:
    for role, nominals in ROLES.items():
        yield from _role_indices(role, "", nominals)
    for role, nominals in ROLES.items():
        yield from _role_indices(role, _NO_PRONOUNS, f"{nominals} that are not pronouns")


PHRASE = Family(
    name="phrase",
    title="TAASSC's noun phrases",
    note="After Kyle (2016). Unlike TAASSC's, the `_nn` indices leave pronouns out of the numerator too.",
    language="en",
    indices=list(_phrase_indices()),
    count=count_phrases,
)
