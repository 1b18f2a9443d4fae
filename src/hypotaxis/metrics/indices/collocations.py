"""Chinese collocations: pairs of words in eight grammatical relations, after L2C-Rater."""

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.tree_queries import Trees
from hypotaxis.core.word_frequency import zipf
from hypotaxis.metrics.indices.family import Family, count_segment_values, mean, ratio
from hypotaxis.metrics.measure import Counts

KINDS = {
    "vo": "verb and object",
    "sp": "subject and predicate",
    "an": "adjective and noun",
    "ap": "adverb and predicate",
    "cn": "classifier and noun",
    "pp": "preposition and postposition",
    "pv": "preposition and verb",
    "pc": "predicate and complement",
}
_GROUPS = {
    "coll": tuple(KINDS),
    "general": ("vo", "sp", "an", "ap"),
    "unique": ("cn", "pp", "pv", "pc"),  # specific to Chinese
}
MIN_COMMON_ZIPF = 4.0  # ten uses in a million words


def _find_collocations(trees: Trees) -> dict[str, tuple[Array, Array]]:
    """Returns for each of KINDS the two words of every collocation."""
    words = trees.words
    related = words.related
    heads = words.heads
    grandparents = np.append(heads, -1)[heads]
    under_predicate = trees.under(words.tagged("VERB", "ADJ"))

    complements = related("compound") | (related("xcomp") & ~trees.has(related("obj")))
    complements &= under_predicate & ~trees.precedes_head & words.tagged("VERB", "ADJ")

    counted_nouns = np.where(trees.under(words.tagged("NUM", "DET")), grandparents, heads)

    prepositions = related("case") & trees.precedes_head
    preposition_of = np.full(len(trees) + 1, -1)  # the last place answers for a root's head
    preposition_of[heads[prepositions]] = np.flatnonzero(prepositions)
    sibling_prepositions = preposition_of[heads]
    postpositions = related("case") & words.tagged("ADP") & ~trees.precedes_head & (sibling_prepositions >= 0)

    obliques = related("obl") & under_predicate & ~trees.has(postpositions)
    passive_markers = trees.exactly("aux:pass")  # 被 counts as a preposition
    governing_verbs = np.where(passive_markers, heads, grandparents)

    def pair(mask: Array, partners: Array) -> tuple[Array, Array]:
        return np.flatnonzero(mask), partners[mask]

    return {
        "vo": pair(related("obj") & under_predicate, heads),
        "sp": pair(related("nsubj") & under_predicate & ~words.tagged("PRON", "PROPN"), heads),
        "an": pair(related("amod") & words.tagged("ADJ"), heads),
        "ap": pair(related("advmod") & under_predicate, heads),
        "cn": pair(related("clf") & (counted_nouns >= 0), counted_nouns),
        "pp": pair(postpositions, sibling_prepositions),
        "pv": pair((prepositions & trees.under(obliques)) | passive_markers, governing_verbs),
        "pc": pair(complements, heads),
    }


def count_collocations(trees: Trees) -> Counts:
    words = trees.words
    _, form_ids = np.unique(trees.forms, return_inverse=True)
    is_rare = zipf(trees.forms) < MIN_COMMON_ZIPF
    tokens = Counts()
    types = Counts()
    rare = np.zeros(len(words.counts), np.int64)
    for kind, (dependents, partners) in _find_collocations(trees).items():
        identities = np.stack([words.side[dependents], form_ids[dependents], form_ids[partners]])
        _, first_uses = np.unique(identities, return_index=True, axis=1)
        tokens[kind] = words.total(np.ones(len(dependents)), dependents)
        types[kind] = words.total(np.ones(len(first_uses)), dependents[first_uses])
        rare += words.total(is_rare[dependents] | is_rare[partners], dependents)
    for group, kinds in _GROUPS.items():
        tokens[group] = np.sum([tokens[kind] for kind in kinds], axis=0)
        types[group] = np.sum([types[kind] for kind in kinds], axis=0)

    counts = {"zh_rare": rare}
    for name, size in tokens.items():
        counts[f"zh_{name}"] = size
        root = size**0.5 + 1 if name == "unique" else size**0.5
        counts |= count_segment_values(f"{name}_rttr", types[name] / root.clip(min=1), size > 0)
    specific_ratio = tokens["unique"] / tokens["coll"].clip(min=1) ** 0.5
    return counts | count_segment_values("unique_ratio2", specific_ratio, tokens["coll"] > 0)


COLLOCATION = Family(
    name="collocation",
    title="Chinese collocations",
    note="After L2C-Rater. The last four kinds are specific to Chinese. An index with a root grows with the length of "
    "the text, so it is taken for each segment, and pooled as their mean.",
    language="zh",
    indices=[
        mean("coll_rttr", "distinct collocations ÷ √collocations"),
        mean("general_rttr", "distinct general collocations ÷ √general collocations"),
        mean("unique_rttr", "distinct specific collocations ÷ (√specific collocations + 1)"),
        mean("unique_ratio2", "specific collocations ÷ √collocations"),
        ratio("rare_collocations", "share with a word that is used under 10 times in a million", "zh_rare", "zh_coll"),
        *(ratio(f"{kind}_ratio", f"share of {pair}", f"zh_{kind}", "zh_coll") for kind, pair in KINDS.items()),
        *(mean(f"{kind}_rttr", f"distinct ÷ √all collocations of {pair}") for kind, pair in KINDS.items()),
    ],
    count=count_collocations,
)
