"""The syntactic integrity rate: the share of sentences that break none of a few rules of grammar.

Each rule takes the words of many sentences, and returns for each word whether the rule is broken there.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import regex

from hypotaxis.core.arrays import Array, is_in
from hypotaxis.core.words import Words
from hypotaxis.metrics.measure import Counts, Measure

INTEGRITY = Measure(
    "integrity",
    "Integrity",
    "share of sentences that break no rule of grammar",
    numerator="intact",
    denominator="sentences",
)
MIN_CLAUSE_WORDS = 10  # a shorter stretch without a verb may be a title
MIN_DANGLING_WORDS = 3  # a shorter sentence may end in any word

_ARTICLES = frozenset("the The a an An".split())
_NEVER_LAST = frozenset(
    "the a an and or but of with from into than because whose its their our your my very "
    "和 与 及 以及 或 或者 而 并 但 但是 把 被 对 向 从 将 为 为了 在 于 "
    "因为 由于 如果 虽然 这 该 其 一个 很 更 最 也 都 已 已经 是".split()
)
_NEVER_BEFORE_COMMA = frozenset(
    "和 与 及 或 而 并 把 被 向 从 将 在 于 这 该 其 一个 很 更 最 也 都 已 就 还 不".split()
)
_NEVER_BEFORE_DE = frozenset("在 对 从 向 把 被 于 与 和".split())
_NEVER_FIRST = frozenset("的 了 着 们 得 地 个 之 者 性 吗 呢 吧".split())
_NEVER_DOUBLED = "a的了在是"  # other words of one character may be, as in 看看
_MAY_BE_DOUBLED = frozenset(["had", "that", "very"])
_FINITE_TAGS = frozenset(["VBZ", "VBD", "VBP", "MD"])
_STRAY_MARKS = regex.compile(
    r"""
      ^[，、；：,;]                  # a mark that opens the sentence
    | [，、；：] [ ]? [，、；。]      # two marks in a row
    | , \s? [,;.] (?!\.)            # the same in English, but for an ellipsis
    """,
    regex.VERBOSE,
)
_OPENING_BRACKET = regex.compile(r"[(（\[【《](?<!:-?\()")  # but not that of :(
_CLOSING_BRACKET = regex.compile(r"[)）\]】》]")
_LONE_CLOSING = regex.compile(r"(?<![\w(（])\w{1,2} ?[)）]|[:;]-?\)")  # a list's mark, or a smile


def _has_next(words: Words) -> Array:
    """Returns whether each word is followed by another of its sentence."""
    return np.diff(words.sentence, append=-1) == 0


def _of_next(words: Words, values: Array) -> Array:
    """Returns the next word's value for each word, or zero for the last of a sentence."""
    return np.where(_has_next(words), np.roll(values, -1), np.zeros_like(values[:1]))


def _touches_next(words: Words) -> Array:
    """Returns whether each word is followed by another of its sentence, with no punctuation between."""
    tokens = np.flatnonzero(words.index >= 0)
    return _has_next(words) & (np.diff(tokens, append=-1) == 1)


def _is_finite(words: Words) -> Array:
    return is_in(words.column("xpos"), _FINITE_TAGS)


def _is_article(words: Words) -> Array:
    return is_in(words.forms, _ARTICLES) & words.tagged("DET")


def _dangling(words: Words) -> Array:
    before_comma = (_of_next(words, words.commas) > words.commas) & ~_touches_next(words)
    ends_clause = before_comma & is_in(words.forms, _NEVER_BEFORE_COMMA)
    ends_sentence = ~_has_next(words) & is_in(words.forms, _NEVER_LAST)
    function_word = ~words.tagged("NOUN", "PROPN", "NUM", "ADJ")
    long_enough = words.sizes[words.sentence] >= MIN_DANGLING_WORDS
    stranded_article = _is_article(words) & (words.heads <= np.arange(len(words)))
    return ((ends_clause | ends_sentence) & function_word & long_enough) | stranded_article


def _clash(words: Words) -> Array:
    opens_no_noun_phrase = words.tagged("ADP", "CCONJ", "SCONJ", "AUX", "DET", "PRON") | _is_finite(words)
    article = ~words.chinese & _is_article(words) & _of_next(words, opens_no_noun_phrase)
    is_conjunction = words.tagged("CCONJ")
    is_de = words.forms == "的"
    conjunction = words.chinese & is_conjunction & _of_next(words, is_conjunction | is_de)
    preposition = is_in(words.forms, _NEVER_BEFORE_DE) & _of_next(words, is_de)
    return (article | conjunction | preposition) & _touches_next(words)


def _stray(words: Words) -> Array:
    particle = is_in(words.forms, _NEVER_FIRST) & ~words.tagged("VERB", "NOUN")
    opens_sentence = np.diff(words.sentence, prepend=-1) > 0
    follows_comma = np.diff(words.commas, prepend=0) > 0
    needs_sequel = is_in(words.forms, _NEVER_BEFORE_COMMA) & ~words.tagged("VERB", "PRON", "DET")
    follows_function_word = np.roll((words.tagged("CCONJ") | needs_sequel) & _touches_next(words), 1)
    has_stray_mark = np.array([bool(_STRAY_MARKS.search(sentence.text)) for sentence in words.sentences], bool)
    return (particle & (opens_sentence | follows_comma | follows_function_word)) | has_stray_mark[words.sentence]


def _doubled(words: Words) -> Array:
    repeated = words.forms == _of_next(words, words.forms)
    suspect = np.zeros(len(words), bool)
    suspect[repeated] = [len(form) > 1 or form in _NEVER_DOUBLED for form in words.forms[repeated]]
    may_be_doubled = words.tagged("NUM", "PROPN", "INTJ", "SYM", "X") | is_in(words.forms, _MAY_BE_DOUBLED)
    return suspect & _touches_next(words) & ~may_be_doubled


def _wrong_subjects(words: Words) -> Array:
    finite = _is_finite(words)
    has_finite_auxiliary = words.dependents(finite & words.related("aux", "cop")) > 0
    tensed = (finite & words.tagged("VERB")) | has_finite_auxiliary
    long_enough = words.sizes[words.sentence] >= MIN_CLAUSE_WORDS
    needs_subject = tensed & words.related("root", "ccomp") & long_enough & (words.column("xpos") != "VB")
    has_none = words.dependents(words.related("nsubj", "csubj", "expl")) == 0
    has_two = words.dependents(words.related("nsubj") & (words.column("relations") != "nsubj:outer")) > 1
    return ~words.chinese & ((needs_subject & has_none) | has_two)


def _verbless(words: Words) -> Array:
    has_subject = words.dependents(words.related("nsubj")) > 0
    is_predicate = words.tagged("VERB", "AUX") | (words.chinese & has_subject)
    has_predicate = np.bincount(words.sentence, is_predicate, len(words.sizes)) > 0
    return (~has_predicate & (words.sizes >= MIN_CLAUSE_WORDS))[words.sentence]


def _unattached(words: Words) -> Array:
    in_content_role = ~words.chinese & words.related("nsubj", "obj", "obl", "nmod", "root")
    return (in_content_role & words.tagged("ADP", "CCONJ", "SCONJ")) | words.related("reparandum", "goeswith")


def _has_unpaired_bracket(text: str) -> bool:
    surplus_closing = len(_CLOSING_BRACKET.findall(text)) - len(_OPENING_BRACKET.findall(text))
    if surplus_closing > 0:
        return surplus_closing > len(_LONE_CLOSING.findall(text))
    return surplus_closing < 0


def _unclosed(words: Words) -> Array:
    return np.array([_has_unpaired_bracket(sentence.text) for sentence in words.sentences], bool)[words.sentence]


class Rule(NamedTuple):
    """A rule of grammar, by what is wrong where it is broken."""

    meaning: str
    is_broken: Callable[[Words], Array]


RULES = {
    "dangling": Rule("an article, preposition or conjunction has nothing after it to belong to", _dangling),
    "clash": Rule("a function word stands before one that cannot follow it, as in *the of* or 在的", _clash),
    "stray": Rule("a particle such as 的 or 了, or a comma, has nothing before it to belong to", _stray),
    "doubled": Rule("a word is written twice", _doubled),
    "subject": Rule("an English finite clause has no subject, or two", _wrong_subjects),
    "verbless": Rule(f"a sentence of {MIN_CLAUSE_WORDS} words or more has no predicate", _verbless),
    "unattached": Rule("a function word stands where a noun or verb should", _unattached),
    "unclosed": Rule("a bracket is not closed, or not opened", _unclosed),
}


def find_violations(words: Words) -> Array:
    """Returns [rules, sentences]: which of RULES each sentence breaks."""
    sentence_count = len(words.sizes)
    return np.stack([np.bincount(words.sentence, rule.is_broken(words), sentence_count) > 0 for rule in RULES.values()])


def count_integrity(words: Words, violations: Array) -> Counts:
    """Returns the count behind INTEGRITY for each side."""
    return {"intact": words.sentence_total(violations.sum(0) == 0)}


def broken_rules(violations: Array) -> list[list[str]]:
    """Returns the names of the rules that each sentence breaks."""
    return [[name for name, broken in zip(RULES, row, strict=True) if broken] for row in violations.T.tolist()]
