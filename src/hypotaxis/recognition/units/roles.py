"""The role that the phrase below each word would have as a unit."""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree_queries import Trees

_MARKERS = {  # of adverbial clauses; one that has several takes the first of these roles
    "condition": "if unless provided 如果 如 若 若是 假如 倘若 要是 万一 一旦 只要 只有 除非 的话".split(),
    "concession": "although though despite 虽然 虽 虽说 尽管 即使 即便 就算 哪怕 无论 不论 不管".split(),
    "cause": "because since given 因为 因 由于 既然 鉴于".split(),
    "purpose": "so order 为了 以便 以免 以期 为".split(),
    "time": "when whenever after once 当 每当 自从 随着 时 时候 之后 以后 后 之前 以前".split(),
}
FRONTED_ROLES = "cause", "condition", "concession", "time"  # in the natural order, these precede their clause
CUT_PREFERENCE = {  # how readily a long unit is cut before a phrase of each role
    "coordinate": 3.0,
    **dict.fromkeys(_MARKERS, 2.0),
    "adverbial": 2.0,
    "relative": 2.0,
    "participial": 1.5,
    "object": 1.5,
    "item": 1.0,
    "main": 1.0,
    "subject": 0.5,
    "apposition": 0.5,
    "phrase": 0.0,
}


def phrase_roles(trees: Trees) -> Array:
    """Returns for each word the first role whose rule it meets, or else `phrase`."""
    words = trees.words
    related = words.related
    clauses = words.constructions.clauses
    is_nonfinite = ~trees.finite & ~words.chinese & ~trees.has(related("mark"))  # and has no `to`, `after` or the like
    has_wh_adverb = trees.has(related("advmod") & trees.penn("WRB"))
    is_adverbial = clauses.subordinate["adverbial_clause"]
    may_be_marker = related("mark", "case", "advmod")
    rules = {
        "main": words.heads < 0,
        "coordinate": related("parataxis") | clauses.coordinate,
        "item": related("conj", "list"),
        "relative": trees.exactly("acl:relcl", "advcl:relcl") | (related("acl") & ~is_nonfinite),
        "participial": related("acl", "advcl") & is_nonfinite & ~has_wh_adverb,
        **{role: is_adverbial & trees.has(may_be_marker & trees.spelt(forms)) for role, forms in _MARKERS.items()},
        "adverbial": is_adverbial,
        "subject": related("nsubj", "csubj"),
        "object": related("obj", "ccomp", "xcomp"),
        "apposition": related("appos"),
    }
    first_rule = np.select(list(rules.values()), range(len(rules)), default=len(rules))
    return np.array([*rules, "phrase"], object)[first_rule]
