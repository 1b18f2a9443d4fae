"""Chinese clauses, T-units and topic chains."""

import numpy as np
import regex

from hypotaxis.core.arrays import Array, is_in
from hypotaxis.core.tree_queries import Trees, token_column
from hypotaxis.metrics.indices.family import Family, ratio
from hypotaxis.metrics.measure import Counts

_CLAUSE_ENDS = frozenset("，；。？！,;?!")
_CHARACTER = regex.compile("[\u4e00-\u9fff]")


def count_units(trees: Trees) -> Counts:
    words = trees.words
    opens_clause = _opens_clause(trees)
    main_predicates = words.constructions.clauses.main

    # A clause with a main predicate starts a T-unit. The first of a sentence takes in the clauses before it.
    clause_of_word = opens_clause.cumsum() - 1
    unit_starts = np.flatnonzero(opens_clause)[np.unique(clause_of_word[main_predicates])]
    opens_sentence = np.diff(words.sentence[unit_starts], prepend=-1) > 0
    unit_starts[opens_sentence] = words.firsts

    main_subjects = trees.subjects & trees.under(main_predicates)
    has_subject = np.logical_or.reduceat(main_subjects, unit_starts)
    opens_chain, has_zero_topic = _topic_chains(has_subject, opens_sentence)
    characters = np.fromiter((len(_CHARACTER.findall(form)) for form in trees.forms), int)
    return {
        "zh_characters": words.total(characters),
        "zh_sentences": words.total(trees.opening),
        "zh_clauses": words.total(opens_clause),
        "zh_units": words.total(np.ones(len(unit_starts)), unit_starts),
        "zh_zeros": words.total(has_zero_topic, unit_starts),
        "zh_chains": words.total(opens_chain, unit_starts),
        "zh_chained": words.total(opens_chain | has_zero_topic, unit_starts),
        "zh_terminable": words.total(~has_zero_topic, unit_starts),
    }


def _opens_clause(trees: Trees) -> Array:
    """Selects the first word of each sentence, and each word after a mark that ends a clause."""
    is_mark = is_in(token_column(trees.words, "words"), _CLAUSE_ENDS)
    marks_before = is_mark.cumsum()[trees.words.index >= 0]
    return trees.opening | (np.diff(marks_before, prepend=0) > 0)


def _topic_chains(has_subject: Array, opens_sentence: Array) -> tuple[Array, Array]:
    """Returns masks of the T-units that open a topic chain, and of those that go on with one, the topic unsaid."""
    positions = np.arange(len(has_subject))
    antecedents = np.maximum.accumulate(np.where(has_subject | opens_sentence, positions, 0))
    has_zero_topic = ~has_subject & ~opens_sentence & has_subject[antecedents]
    opens_chain = has_subject.copy()
    opens_chain[:-1] &= has_zero_topic[1:]
    opens_chain[-1:] = False
    return opens_chain, has_zero_topic


CHINESE = Family(
    name="chinese",
    title="Chinese clauses, T-units and topic chains",
    note="Clauses and T-units follow L2C-Rater, which counts only Han characters. A clause ends at a comma, a "
    "semicolon or a sentence mark, and starts a T-unit if it has a main predicate. Topic chains are estimates: "
    "T-units without a subject after one that has it, within a sentence.",
    language="zh",
    indices=[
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
    count=count_units,
)
