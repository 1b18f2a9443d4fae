"""Chinese clauses, T-units, topic chains and collocations."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import regex

from hypotaxis.core.arrays import Array, string_array
from hypotaxis.core.tree import path_sums
from hypotaxis.core.word_frequency import zipf
from hypotaxis.core.words import is_in
from hypotaxis.metrics.indicators.clauses import chain_links
from hypotaxis.metrics.indices.family import Family, each, mean, ratio
from hypotaxis.metrics.indices.tree_queries import Trees
from hypotaxis.metrics.measure import Counts

_ENDS, _CHARACTER = frozenset("，；。？！,;?!"), regex.compile("[\u4e00-\u9fff]")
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
_GENERAL, _SPECIFIC = list(KINDS)[:4], list(KINDS)[4:]
RARE = 4.0  # on the Zipf scale


def count_units(trees: Trees) -> Counts:
    words, total = trees.words, trees.words.total
    tokens = string_array(chain.from_iterable(own.words for own in words.sentences))
    opens = trees.opening | (np.diff(is_in(tokens, _ENDS).cumsum()[words.index >= 0], prepend=0) > 0)
    clause = opens.cumsum() - 1
    beside = words.related("parataxis") | chain_links(words)
    beside |= words.related("conj") & (words.tagged("VERB", "ADJ") | trees.copular)
    main = path_sums(words.heads, ~(beside | (words.heads < 0))) == 0
    starts = np.flatnonzero(opens)[np.unique(clause[main])]  # of the T-units
    first = np.diff(words.sentence[starts], prepend=-1) > 0
    starts[first] = words.firsts
    stated = np.add.reduceat(1 * (trees.subjects & trees.under(main)), starts) > 0
    zeros = ~stated & ~first & stated[np.maximum.accumulate(np.where(stated | first, np.arange(len(starts)), 0))]
    chains = stated & np.append(zeros[1:], False)[: len(zeros)]
    return {
        "zh_characters": total(np.fromiter((len(_CHARACTER.findall(own)) for own in words.forms), int)),
        "zh_sentences": total(trees.opening),
        "zh_clauses": total(opens),
        "zh_units": total(np.ones(len(starts)), starts),
        "zh_zeros": total(zeros, starts),
        "zh_chains": total(chains, starts),
        "zh_chained": total(chains | zeros, starts),
        "zh_terminable": total(~zeros, starts),
    }


def _collocations(trees: Trees) -> Iterator[tuple[str, Array, Array]]:
    """Each kind, and the two words of each."""
    words, related, heads = trees.words, trees.words.related, trees.words.heads
    of_predicate, before = trees.under(words.tagged("VERB", "ADJ")), related("case") & trees.early
    direct = {
        "vo": related("obj") & of_predicate,
        "sp": related("nsubj") & of_predicate & ~words.tagged("PRON", "PROPN"),
        "an": related("amod") & words.tagged("ADJ"),
        "ap": related("advmod") & of_predicate,
        "pc": of_predicate
        & ~trees.early
        & (related("compound", "mark") | related("xcomp") & ~trees.has(related("obj"))),
    }
    direct["pc"] &= words.tagged("VERB", "ADJ", "ADP")
    for kind, chosen in direct.items():
        yield kind, (found := np.flatnonzero(chosen)), heads[found]
    above = np.append(heads, -1)[heads]
    nouns = np.where(trees.under(words.tagged("NUM", "DET")), above, heads)
    yield "cn", (found := np.flatnonzero(related("clf") & (nouns >= 0))), nouns[found]
    preposition = np.full(len(trees) + 1, -1)
    preposition[heads[before & (heads >= 0)]] = np.flatnonzero(before & (heads >= 0))
    after = related("case", "acl") & words.tagged("ADP") & ~trees.early & (preposition[heads] >= 0)
    yield "pp", (found := np.flatnonzero(after)), preposition[heads[found]]
    passive = trees.exactly("aux:pass")
    found = np.flatnonzero(before & trees.under(related("obl") & of_predicate & ~trees.has(after)) | passive)
    yield "pv", found, np.where(passive, heads, above)[found]


def count_collocations(trees: Trees) -> Counts:
    words, total = trees.words, trees.words.total
    codes, rare = np.unique(trees.forms, return_inverse=True)[1], zipf(trees.forms) < RARE
    tokens, types, rarer = {}, {}, np.zeros(len(words.counts), np.int64)
    for kind, ours, theirs in _collocations(trees):
        distinct = ours[np.unique(np.stack([words.side[ours], codes[ours], codes[theirs]]), True, axis=1)[1]]
        tokens[kind], types[kind] = total(np.ones(len(ours)), ours), total(np.ones(len(distinct)), distinct)
        rarer += total(rare[ours] | rare[theirs], ours)
    for name, kinds in ("coll", KINDS), ("general", _GENERAL), ("unique", _SPECIFIC):
        tokens[name], types[name] = (np.sum([own[kind] for kind in kinds], 0) for own in (tokens, types))
    counts = {f"zh_{name}": own for name, own in tokens.items()} | {"zh_rare": rarer}
    for name, size in tokens.items():
        counts |= each(f"{name}_rttr", types[name] / (size**0.5 + (name == "unique")).clip(1), size)
    return counts | each("unique_ratio2", tokens["unique"] / tokens["coll"].clip(1) ** 0.5, tokens["coll"])


CHINESE = Family(
    "chinese",
    "Chinese clauses, T-units and topic chains",
    "Clauses and T-units follow L2C-Rater, which counts only Han characters. "
    "A clause ends at a comma, a semicolon or a sentence mark, and starts a "
    "T-unit if it has a main predicate. Topic chains are estimates: T-units without a subject after one that has it, "
    "within a sentence.",
    "zh",
    [
        ratio("zh_mls", "characters ÷ sentences", "zh_characters", "zh_sentences"),
        ratio("zh_mlc", "characters ÷ clauses", "zh_characters", "zh_clauses"),
        ratio("zh_mltu", "characters ÷ T-units", "zh_characters", "zh_units"),
        ratio("ncps", "clauses ÷ sentences", "zh_clauses", "zh_sentences"),
        ratio("ntps", "T-units ÷ sentences", "zh_units", "zh_sentences"),
        ratio("topic_chains", "topic chains ÷ sentences", "zh_chains", "zh_sentences"),
        ratio("chain_clauses", "T-units in topic chains ÷ sentences", "zh_chained", "zh_sentences"),
        ratio("zero_topics", "topics left unsaid ÷ sentences", "zh_zeros", "zh_sentences"),
        ratio("mlttcu", "characters ÷ terminable units, a chain being one (Yu 2016)", "zh_characters", "zh_terminable"),
        ratio("stcu_ttcu", "T-units ÷ terminable units", "zh_units", "zh_terminable"),
    ],
    count_units,
)
COLLOCATION = Family(
    "collocation",
    "Chinese collocations",
    "After L2C-Rater. The last four kinds are specific to Chinese. An index with a root grows with the length of the "
    "text, so it is taken for each segment, and pooled as their mean.",
    "zh",
    [
        mean("coll_rttr", "distinct collocations ÷ √collocations"),
        mean("general_rttr", "distinct general collocations ÷ √general collocations"),
        mean("unique_rttr", "distinct specific collocations ÷ (√specific collocations + 1)"),
        mean("unique_ratio2", "specific collocations ÷ √collocations"),
        ratio("rare_collocations", "share with a word that is used under 10 times in a million", "zh_rare", "zh_coll"),
        *(ratio(f"{kind}_ratio", f"share of {what}", f"zh_{kind}", "zh_coll") for kind, what in KINDS.items()),
        *(mean(f"{kind}_rttr", f"distinct ÷ √all collocations of {what}") for kind, what in KINDS.items()),
    ],
    count_collocations,
)
