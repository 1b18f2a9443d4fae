"""What the phrase below each word would be as a unit."""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.metrics.indicators.clauses import chain_links
from hypotaxis.recognition.units.cuts import Cuts

_MARKERS = {
    "time": "when whenever after once 当 每当 自从 随着 时 时候 之后 以后 后 之前 以前",
    "purpose": "so order 为了 以便 以免 以期 为",
    "cause": "because since given 因为 因 由于 既然 鉴于",
    "concession": "although though despite 虽然 虽 虽说 尽管 即使 即便 就算 哪怕 无论 不论 不管",
    "condition": "if unless provided 如果 如 若 若是 假如 倘若 要是 万一 一旦 只要 只有 除非 的话",
}
FIRST = "cause", "condition", "concession", "time"
PREFERENCE = {"coordinate": 3.0, "adverbial": 2.0, "relative": 2.0, "participial": 1.5, "object": 1.5, "subject": 0.5}
PREFERENCE |= dict.fromkeys(_MARKERS, 2.0) | {"apposition": 0.5, "item": 1.0, "phrase": 0.0, "main": 1.0}


def roles_of(cuts: Cuts) -> Array:
    words, trees, related = cuts.words, cuts.trees, cuts.words.related
    clause, marks = trees.predicates | (words.chinese & words.tagged("ADJ")), related("mark", "case", "advmod")
    bare = ~trees.finite & ~words.chinese & ~trees.has(related("mark"))
    rules = {
        "main": words.heads < 0,
        "coordinate": related("parataxis") | related("conj") & clause | chain_links(words),
        "item": related("conj", "list"),
        "relative": trees.exactly("acl:relcl", "advcl:relcl") | related("acl") & ~bare,
        "participial": related("acl", "advcl") & bare & ~trees.has(related("advmod") & trees.penn("WRB")),
        **{
            role: related("advcl") & trees.has(marks & trees.spelt(own.split()))
            for role, own in reversed(_MARKERS.items())
        },
        "adverbial": related("advcl"),
        "subject": related("nsubj", "csubj"),
        "object": related("obj", "ccomp", "xcomp"),
        "apposition": related("appos"),
    }
    return np.array([*rules, "phrase"], object)[np.select(list(rules.values()), range(len(rules)), len(rules))]
