"""TAASSC's clauses and verb-argument constructions (Kyle 2016).

TAASSC counts Stanford dependencies, so each of those is told from the relations of Universal Dependencies.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree_queries import Trees
from hypotaxis.metrics.indices.family import Family, count_word_values, deviation, mean, ratio
from hypotaxis.metrics.indices.tables import look_up_table
from hypotaxis.metrics.measure import Counts

CLAUSE_DEPENDENTS = {
    "acomp": "adjective complements",
    "advcl": "adverbial clauses",
    "advmod": "adverbial modifiers",
    "agent": "passive agents",
    "aux": "auxiliaries and infinitive markers",
    "auxpass": "passive auxiliaries",
    "cc": "conjunctions that open a clause and join it to none in its sentence",
    "ccomp": "clausal complements",
    "conj": "conjoined predicates",
    "csubj": "clausal subjects",
    "csubjpass": "passive clausal subjects",
    "dep": "unspecified dependents",
    "discourse": "discourse markers",
    "dobj": "direct objects",
    "expl": "expletives",
    "iobj": "indirect objects",
    "mark": "subordinating conjunctions",
    "modal": "modal auxiliaries",
    "ncomp": "nominal complements",
    "neg": "negations",
    "nsubj": "nominal subjects",
    "nsubjpass": "passive nominal subjects",
    "parataxis": "paratactic clauses",
    "pcomp": "finite clauses after a preposition",
    "prep": "prepositional phrases",
    "prepc": "non-finite clauses after a preposition",
    "prt": "verb particles",
    "tmod": "bare noun phrases of time or measure",
    "xcomp": "open clausal complements",
    "xsubj": "subjects that another verb controls",
}
_AUXILIARIES = "aux", "auxpass", "modal"
_FRAME_SLOTS = "nsubj nsubjpass csubj expl dobj iobj ccomp xcomp acomp ncomp prep prepc agent prt".split()
_PREPOSITIONS = "about of on in with without for by from at over into through upon despite".split()
_LOG10_MILLION = 6  # the tables hold log10 of uses in a million clauses


class _Dependents(NamedTuple):
    kind: str  # a key of CLAUSE_DEPENDENTS
    words: Array
    clauses: Array  # for each of the words, the head word of its clause


def _clause_heads(trees: Trees) -> Array:
    """Selects the predicates, less verbs that are used as nouns, and bare ones that are not finite or are `be`."""
    words = trees.words
    infinitive_markers = words.related("mark") & words.tagged("PART")
    bare = ~trees.has(~words.related("aux") & ~infinitive_markers)
    untensed = ~trees.finite & ~trees.penn("VBN")
    says_nothing = bare & (untensed | (trees.lemmas == "be"))
    used_as_noun = words.related("nsubj", "obj", "iobj") & ~trees.copular
    return trees.predicates & ~says_nothing & ~used_as_noun


def _stanford_relations(trees: Trees) -> dict[str, Array]:
    """Returns, for each Stanford relation, a mask of the words that would have it to a verb above them."""
    words = trees.words
    related = words.related
    exactly = trees.exactly
    infinitive_markers = related("mark") & words.tagged("PART")
    modals = trees.penn("MD")
    negations = related("advmod") & trees.spelt(("not", "n't", "never"))
    after_preposition = related("advcl") & trees.has(related("mark") & trees.spelt(_PREPOSITIONS))
    verbless_complements = related("xcomp") & ~trees.predicates
    return {
        **{name: related(name) for name in ("ccomp", "dep", "discourse", "expl", "iobj", "parataxis")},
        "acomp": verbless_complements & words.tagged("ADJ"),
        "advcl": related("advcl") & ~after_preposition,
        "advmod": related("advmod") & ~negations,
        "agent": exactly("obl:agent"),
        "aux": (exactly("aux") & ~modals) | infinitive_markers,
        "auxpass": exactly("aux:pass"),
        "cc": related("cc") & ~trees.under(related("conj")),
        "conj": related("conj") & trees.predicates,
        "csubj": exactly("csubj", "csubj:outer"),
        "csubjpass": exactly("csubj:pass"),
        "dobj": related("obj"),
        "mark": related("mark") & ~infinitive_markers & ~trees.under(after_preposition),
        "modal": related("aux") & modals,
        "ncomp": verbless_complements & ~words.tagged("ADJ"),
        "neg": negations,
        "nsubj": exactly("nsubj", "nsubj:outer"),
        "nsubjpass": exactly("nsubj:pass"),
        "pcomp": after_preposition & trees.finite,
        "prep": related("obl") & trees.prepositional & ~exactly("obl:agent"),
        "prepc": after_preposition & ~trees.finite,
        "prt": exactly("compound:prt"),
        "tmod": related("obl") & ~trees.prepositional,
        "xcomp": related("xcomp") & ~verbless_complements,
    }


def _clause_dependents(trees: Trees, clause_heads: Array) -> Iterator[_Dependents]:
    """Yields the dependents of clauses, by kind. A kind may come twice."""
    words = trees.words
    relations = _stanford_relations(trees)
    in_clause = trees.under(clause_heads)
    for kind, mask in relations.items():
        dependents = np.flatnonzero(mask & in_clause)
        yield _Dependents(kind, dependents, words.heads[dependents])

    # Two things have no word below the head: the complement of a copula, which is the head, and a controlled subject.
    direct_complements = trees.copular & ~trees.prepositional
    at_head = {
        "acomp": direct_complements & words.tagged("ADJ"),
        "ncomp": direct_complements & (trees.nominal | words.tagged("NUM")),
        "prep": trees.copular & trees.prepositional,
        "xsubj": relations["xcomp"] & trees.under(trees.has(trees.subjects)),
    }
    for kind, mask in at_head.items():
        heads = np.flatnonzero(mask & clause_heads)
        yield _Dependents(kind, heads, heads)


def count_clauses(trees: Trees) -> Counts:
    clause_heads = _clause_heads(trees)
    per_head = {kind: np.zeros(len(trees), np.int64) for kind in CLAUSE_DEPENDENTS}
    for dependents in _clause_dependents(trees, clause_heads):
        per_head[dependents.kind] += np.bincount(dependents.clauses, minlength=len(trees))
    sizes = np.sum([counts for kind, counts in per_head.items() if kind not in _AUXILIARIES], axis=0)
    per_head |= {"clauses": clause_heads, "deps": sizes, "deps_squares": sizes**2}
    return {f"cl_{name}": trees.words.total(counts) for name, counts in per_head.items()}


def constructions(trees: Trees) -> tuple[Array, list[str], list[str]]:
    """Returns each clause's head word, its verb's lemma, and its frame, such as `nsubj-v-dobj`."""
    clause_heads = _clause_heads(trees)
    slots: dict[int, list[tuple[float, str]]] = defaultdict(list)  # each clause's, with their positions
    for dependents in _clause_dependents(trees, clause_heads):
        if dependents.kind in _FRAME_SLOTS:
            for word, clause in zip(dependents.words.tolist(), dependents.clauses.tolist(), strict=True):
                slots[clause].append((word, dependents.kind))
    clauses = np.flatnonzero(clause_heads)
    frames = []
    for clause in clauses.tolist():
        verb_slot = clause - 0.5, "v"  # just before the head, which after a copula fills a slot itself
        frames.append("-".join(kind for _, kind in sorted([*slots[clause], verb_slot])))
    verbs = np.where(trees.copular, "be", trees.lemmas)[clauses].tolist()
    return clauses, verbs, frames


def count_constructions(trees: Trees) -> Counts:
    clauses, verbs, frames = constructions(trees)
    log_verb = look_up_table("verbs", verbs)
    log_frame = look_up_table("frames", frames)
    log_pair = look_up_table("verb frames", map(" ".join, zip(verbs, frames, strict=True)))
    per_clause = {
        "vac_verb": log_verb,
        "vac_frame": log_frame,
        "vac_pair": log_pair,
        "vac_attested": np.isfinite(log_pair).astype(float),
        "vac_association": (log_pair - log_verb - log_frame + _LOG10_MILLION) / np.log10(2),
        "vac_faith": 10 ** (log_pair - log_verb),
    }
    counts = Counts()
    for key, values in per_clause.items():
        counts |= count_word_values(key, trees, values, clauses)
    return counts


CLAUSE = Family(
    name="clause",
    title="TAASSC's clauses",
    note="After Kyle (2016). A clause is any verb, finite or not. A copula heads its clause. No sentence is too long.",
    language="en",
    indices=[
        ratio("cl_av_deps", "dependents other than auxiliaries ÷ clauses", "cl_deps", "cl_clauses"),
        deviation("cl_ndeps_std_dev", "standard deviation of a clause's dependents", "cl_deps", "cl_clauses"),
        *(
            ratio(f"{kind}_per_cl", f"{description} ÷ clauses", f"cl_{kind}", "cl_clauses")
            for kind, description in CLAUSE_DEPENDENTS.items()
        ),
    ],
    count=count_clauses,
)
VAC = Family(
    name="vac",
    title="Verb-argument constructions",
    note="After Kyle (2016), but against our reference text, since COCA is not open. A frame is a verb's arguments in "
    "their order. Means are over the clauses that the reference has.",
    language="en",
    indices=[
        mean("vac_verb", "mean log10 of the verb's frequency in a million clauses"),
        mean("vac_frame", "mean log10 of the frame's frequency in a million clauses"),
        mean("vac_pair", "mean log10 of the frequency of the verb in this frame"),
        mean("vac_attested", "share of clauses whose verb the reference has in this frame"),
        mean("vac_association", "mean pointwise mutual information of verb and frame, in bits"),
        mean("vac_faith", "mean share of the verb's uses that have this frame"),
    ],
    count=count_constructions,
)
