"""Kyle's (2016) families, by the Stanford dependents that Universal Dependencies' relations stand for."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.metrics.indices.family import Family, deviation, mean, ratio, summed
from hypotaxis.metrics.indices.tables import look_up_table
from hypotaxis.metrics.indices.tree_queries import Trees
from hypotaxis.metrics.measure import Counts, PooledMeasure

OF_CLAUSES = {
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
OF_NOMINALS = {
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
_DETAILED = list(ROLES)[:5]
_SLOTS = "nsubj nsubjpass csubj expl dobj iobj ccomp xcomp acomp ncomp prep prepc agent prt".split()
_PREPOSITIONS = "about of on in with without for by from at over into through upon despite".split()


def _clauses(trees: Trees) -> Array:
    words = trees.words
    bare = ~trees.has(~words.related("aux") & ~(words.related("mark") & words.tagged("PART")))
    unsaid = bare & (~trees.finite & ~trees.penn("VBN") | (trees.lemmas == "be"))
    return trees.predicates & ~unsaid & (trees.copular | ~words.related("nsubj", "obj", "iobj"))


def _dependents(trees: Trees, clauses: Array) -> Iterator[tuple[str, Array, Array]]:
    """Each kind, its words, and their clauses. The predicate of a copula is its own complement."""
    words, related, exactly = trees.words, trees.words.related, trees.exactly
    to, modal = related("mark") & words.tagged("PART"), trees.penn("MD")
    negation = related("advmod") & trees.spelt(("not", "n't", "never"))
    governed = related("advcl") & trees.has(related("mark") & trees.spelt(_PREPOSITIONS))
    open_ = related("xcomp") & ~trees.predicates
    kinds = {name: related(name) for name in ("ccomp", "dep", "discourse", "expl", "iobj", "parataxis")} | {
        "acomp": open_ & words.tagged("ADJ"),
        "advcl": related("advcl") & ~governed,
        "advmod": related("advmod") & ~negation,
        "agent": exactly("obl:agent"),
        "aux": exactly("aux") & ~modal | to,
        "auxpass": exactly("aux:pass"),
        "cc": related("cc") & ~trees.under(related("conj")),
        "conj": related("conj") & trees.predicates,
        "csubj": exactly("csubj", "csubj:outer"),
        "csubjpass": exactly("csubj:pass"),
        "dobj": related("obj"),
        "mark": related("mark") & ~to & ~trees.under(governed),
        "modal": related("aux") & modal,
        "ncomp": open_ & ~words.tagged("ADJ"),
        "neg": negation,
        "nsubj": exactly("nsubj", "nsubj:outer"),
        "nsubjpass": exactly("nsubj:pass"),
        "pcomp": governed & trees.finite,
        "prep": related("obl") & trees.prepositional & ~exactly("obl:agent"),
        "prepc": governed & ~trees.finite,
        "prt": exactly("compound:prt"),
        "tmod": related("obl") & ~trees.prepositional,
        "xcomp": related("xcomp") & ~open_,
    }
    for name, chosen in kinds.items():
        yield name, (found := np.flatnonzero(chosen & trees.under(clauses))), words.heads[found]
    direct = trees.copular & ~trees.prepositional
    own = {"acomp": direct & words.tagged("ADJ"), "ncomp": direct & (trees.nominal | words.tagged("NUM"))}
    own |= {"prep": trees.copular & ~direct, "xsubj": kinds["xcomp"] & trees.under(trees.has(trees.subjects))}
    for name, chosen in own.items():
        yield name, (found := np.flatnonzero(chosen & clauses)), found


def count_clauses(trees: Trees) -> Counts:
    clauses, total = _clauses(trees), trees.words.total
    found = {name: np.zeros(len(trees), np.int64) for name in OF_CLAUSES}
    for name, _, owners in _dependents(trees, clauses):
        found[name] += np.bincount(owners, minlength=len(trees))
    size = np.sum([own for name, own in found.items() if name not in ("aux", "auxpass", "modal")], 0)
    found |= {"clauses": clauses, "deps": size, "deps_squares": size**2}
    return {f"cl_{name}": total(own) for name, own in found.items()}


def constructions(trees: Trees) -> tuple[Array, list[str], list[str]]:
    """The clauses, their verbs, and their frames, such as `nsubj-v-dobj`."""
    clauses, slots = _clauses(trees), defaultdict(list)
    for name, found, owners in _dependents(trees, clauses):
        for word, owner in zip(found.tolist(), owners.tolist(), strict=True) if name in _SLOTS else ():
            slots[owner].append((word, name))
    chosen = np.flatnonzero(clauses)
    frames = ["-".join(name for _, name in sorted([*slots[at], (at - 0.5, "v")])) for at in chosen.tolist()]
    return chosen, np.where(trees.copular, "be", trees.lemmas)[chosen].tolist(), frames


def count_constructions(trees: Trees) -> Counts:
    clauses, verbs, frames = constructions(trees)
    verb, frame = look_up_table("verbs", verbs), look_up_table("frames", frames)
    pair = look_up_table("verb frames", map(" ".join, zip(verbs, frames, strict=True)))
    found = {"verb": verb, "frame": frame, "pair": pair, "attested": 1.0 * ~np.isnan(pair)}
    found |= {"association": (pair - verb - frame + 6) / np.log10(2), "faith": 10 ** (pair - verb)}
    return {k: v for name, own in found.items() for k, v in summed(f"vac_{name}", trees, own, clauses).items()}


def count_phrases(trees: Trees) -> Counts:
    words, related, exactly = trees.words, trees.words.related, trees.exactly
    roles = {
        "nsubj": exactly("nsubj", "nsubj:outer"),
        "dobj": related("obj"),
        "pobj": trees.prepositional & ~exactly("obl:agent"),
        "iobj": related("iobj"),
        "nsubj_pass": exactly("nsubj:pass"),
        "agents": exactly("obl:agent"),
        "ncomp": (trees.copular | related("xcomp")) & ~trees.prepositional,
    }
    roles["all_nominal"] = np.any(list(roles.values()), 0)
    conjunct = related("conj") & ~trees.predicates
    choice = trees.under(trees.has(conjunct & trees.has(related("cc") & trees.spelt(("or", "nor")))))
    kinds = {
        "det": related("det"),
        "amod": related("amod"),
        "prep": related("nmod") & trees.prepositional,
        "poss": exactly("nmod:poss"),
        "vmod": exactly("acl") & ~trees.finite,
        "nn": exactly("compound", "flat", "flat:name", "nmod:desc"),
        "rcmod": exactly("acl:relcl"),
        "advmod": related("advmod") & ~trees.under(trees.copular),
        "conj_and": conjunct & ~choice,
        "conj_or": conjunct & choice,
    }
    others = related("nummod", "appos", "nmod", "acl")
    size = words.dependents(np.any([*kinds.values(), others], 0))
    found = {name: words.dependents(own) for name, own in kinds.items()}
    counts = {}
    for form, nominal in ("", trees.nominal), ("_nn", words.tagged("NOUN", "PROPN")):
        for role, chosen in roles.items():
            at = np.flatnonzero(chosen & nominal)
            rows = {"heads": np.ones(len(trees)), "deps": size, "deps_squares": size**2}
            for name, own in (rows | found if role in _DETAILED else rows).items():
                counts[f"np_{role}{form}_{name}"] = words.total(own[at], at)
    return counts


def _phrase_indices() -> Iterator[PooledMeasure]:
    for form, without in ("", ""), ("_nn", " that are not pronouns"):
        for role, plural in ROLES.items():
            short, stem, whose = role.removeprefix("all_"), f"np_{role}{form}_", plural + without
            yield ratio(f"av_{short}_deps{form}", f"dependents ÷ {whose}", f"{stem}deps", f"{stem}heads")
            key = f"{short}{'_deps' * (role != short)}{form}_stdev"
            yield deviation(key, f"standard deviation of the dependents of {whose}", f"{stem}deps", f"{stem}heads")
            for kind, what in OF_NOMINALS.items() if role in _DETAILED else ():
                yield ratio(f"{kind}_{role}_deps{form}_struct", f"{what} ÷ {whose}", stem + kind, f"{stem}heads")


CLAUSE = Family(
    "clause",
    "TAASSC's clauses",
    "After Kyle (2016). A clause is any verb, finite or not. A copula heads its clause. No sentence is too long.",
    "en",
    [
        ratio("cl_av_deps", "dependents other than auxiliaries ÷ clauses", "cl_deps", "cl_clauses"),
        deviation("cl_ndeps_std_dev", "standard deviation of a clause's dependents", "cl_deps", "cl_clauses"),
        *(
            ratio(f"{name}_per_cl", f"{what} ÷ clauses", f"cl_{name}", "cl_clauses")
            for name, what in OF_CLAUSES.items()
        ),
    ],
    count_clauses,
)
PHRASE = Family(
    "phrase",
    "TAASSC's noun phrases",
    "After Kyle (2016). Unlike TAASSC's, the `_nn` indices leave pronouns out of the numerator too.",
    "en",
    list(_phrase_indices()),
    count_phrases,
)
VAC = Family(
    "vac",
    "Verb-argument constructions",
    "After Kyle (2016), but against our reference text, since COCA is not open. A frame is a verb's arguments in "
    "their order. Means are over the clauses that the reference has.",
    "en",
    [
        mean("vac_verb", "mean log10 of the verb's frequency in a million clauses"),
        mean("vac_frame", "mean log10 of the frame's frequency in a million clauses"),
        mean("vac_pair", "mean log10 of the frequency of the verb in this frame"),
        mean("vac_attested", "share of clauses whose verb the reference has in this frame"),
        mean("vac_association", "mean pointwise mutual information of verb and frame, in bits"),
        mean("vac_faith", "mean share of the verb's uses that have this frame"),
    ],
    count_constructions,
)
