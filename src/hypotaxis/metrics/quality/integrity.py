"""The syntactic integrity rate: the share of sentences that break none of a few rules of grammar."""

from collections.abc import Callable

import numpy as np
import regex

from hypotaxis.core.arrays import Array
from hypotaxis.core.words import Words, is_in
from hypotaxis.metrics.measure import Measure

INTEGRITY = Measure("integrity", "Integrity", "share of sentences that break no rule of grammar", "intact", "sentences")
SHORTEST_CLAUSE = 10  # words; a shorter stretch without a verb may be a title
_ARTICLES = frozenset("the The a an An".split())
_NEVER_LAST = frozenset(
    "the a an and or but of with from into than because whose its their our your my very "
    "和 与 及 以及 或 或者 而 并 但 但是 把 被 对 向 从 将 为 为了 在 于 "
    "因为 由于 如果 虽然 这 该 其 一个 很 更 最 也 都 已 已经 是".split()
)
_NEVER_BEFORE_COMMA = frozenset(
    "和 与 及 或 而 并 把 被 向 从 将 在 于 这 该 其 一个 很 更 最 也 都 已 就 还 不".split()
)
_NEVER_FIRST = frozenset("的 了 着 们 得 地 个 之 者 性 吗 呢 吧".split())
_STRAY_MARKS = regex.compile(r"^[，、；：]|[，、；：] ?[，、；。]|,\s?[,;.](?!\.)|^[,;]")
_OPENING, _CLOSING = regex.compile(r"[(（\[【《](?<!:-?\()"), regex.compile(r"[)）\]】》]")
_NO_BRACKET = regex.compile(r"(?<![\w(（])\w{1,2} ?[)）]|[:;]-?\)")  # a list's mark, or a smile


def _after(words: Words, values: Array) -> Array:
    """The next word's value, or zero after a sentence's last."""
    same = np.append(np.diff(words.sentence) == 0, False)[: len(words)]
    return np.where(same, np.roll(values, -1), np.zeros_like(values[:1]))


def _touching(words: Words) -> Array:
    """Whether a word follows, with no punctuation between."""
    return _after(words, np.ones(len(words), bool)) & (np.diff(np.flatnonzero(words.index >= 0), append=-1) == 1)


def _dangling(words: Words) -> Array:
    last = ~_after(words, np.ones(len(words), bool))
    paused = (_after(words, words.commas) > words.commas) & ~_touching(words) & is_in(words.forms, _NEVER_BEFORE_COMMA)
    closed = ~words.tagged("NOUN", "PROPN", "NUM", "ADJ")
    stranded = is_in(words.forms, _ARTICLES) & words.tagged("DET") & (words.heads <= np.arange(len(words)))
    return (last & is_in(words.forms, _NEVER_LAST) | paused) & closed & (words.sizes[words.sentence] > 2) | stranded


def _clashing(words: Words) -> Array:
    followed = _after(words, words.tagged("ADP", "CCONJ", "SCONJ", "AUX", "DET", "PRON")) | _after(
        words, _finite(words)
    )
    articles = is_in(words.forms, _ARTICLES) & ~words.chinese & words.tagged("DET") & followed
    joiners = words.tagged("CCONJ") & _after(words, words.tagged("CCONJ") | (words.forms == "的"))
    particles = is_in(words.forms, frozenset("在 对 从 向 把 被 于 与 和".split())) & _after(words, words.forms == "的")
    return (articles | joiners & words.chinese | particles) & _touching(words)


def _stray(words: Words) -> Array:
    opens = (np.diff(words.sentence, prepend=-1) > 0) | (np.diff(words.commas, prepend=0) > 0)
    after_function = np.roll(
        words.tagged("CCONJ") | is_in(words.forms, _NEVER_BEFORE_COMMA) & ~words.tagged("VERB", "PRON", "DET"), 1
    )
    marks = np.array([bool(_STRAY_MARKS.search(own.text)) for own in words.sentences], bool)
    return (
        is_in(words.forms, _NEVER_FIRST)
        & ~words.tagged("VERB", "NOUN")
        & (opens | after_function & np.roll(_touching(words), 1))
        | marks[words.sentence]
    )


def _doubled(words: Words) -> Array:
    same = words.forms == _after(words, words.forms)
    long = np.zeros(len(words), bool)
    long[same] = [len(form) > 1 or form in "a的了在是" for form in words.forms[same]]
    return (
        long
        & _touching(words)
        & ~words.tagged("NUM", "PROPN", "INTJ", "SYM", "X")
        & ~is_in(words.forms, frozenset(["had", "that", "very"]))
    )


def _finite(words: Words) -> Array:
    return is_in(words.column("xpos"), frozenset(["VBZ", "VBD", "VBP", "MD"]))


def _subjects(words: Words) -> Array:
    subjects = words.dependents(words.related("nsubj", "csubj", "expl"))
    finite = _finite(words)
    tensed = (finite & words.tagged("VERB")) | (words.dependents(finite & words.related("aux", "cop")) > 0)
    needy = tensed & words.related("root", "ccomp") & (words.sizes[words.sentence] >= SHORTEST_CLAUSE)
    twice = words.dependents(words.related("nsubj") & (words.column("relations") != "nsubj:outer")) > 1
    return ~words.chinese & (needy & (subjects == 0) & (words.column("xpos") != "VB") | twice)


def _verbless(words: Words) -> Array:
    predicate = words.tagged("VERB", "AUX") | words.chinese & (words.dependents(words.related("nsubj")) > 0)
    found = np.bincount(words.sentence, predicate, len(words.sizes)) > 0
    return (~found & (words.sizes >= SHORTEST_CLAUSE))[words.sentence]


def _unattached(words: Words) -> Array:
    heavy = words.related("nsubj", "obj", "obl", "nmod", "root") & ~words.chinese
    return heavy & words.tagged("ADP", "CCONJ", "SCONJ") | words.related("reparandum", "goeswith")


def _unclosed(words: Words) -> Array:
    surplus = ((len(_CLOSING.findall(own.text)) - len(_OPENING.findall(own.text)), own.text) for own in words.sentences)
    odd = [count < 0 or (count > 0 and count > len(_NO_BRACKET.findall(text))) for count, text in surplus]
    return np.array(odd, bool)[words.sentence]


RULES: dict[str, tuple[str, Callable[[Words], Array]]] = {
    "dangling": ("an article, preposition or conjunction has nothing after it to belong to", _dangling),
    "clash": ("a function word stands before one that cannot follow it, as in *the of* or 在的", _clashing),
    "stray": ("a particle such as 的 or 了, or a comma, has nothing before it to belong to", _stray),
    "doubled": ("a word is written twice", _doubled),
    "subject": ("an English finite clause has no subject, or two", _subjects),
    "verbless": (f"a sentence of {SHORTEST_CLAUSE} words or more has no predicate", _verbless),
    "unattached": ("a function word stands where a noun or verb should", _unattached),
    "unclosed": ("a bracket is not closed, or not opened", _unclosed),
}


def find_violations(words: Words) -> Array:
    """[rules, sentences]: which of RULES each sentence breaks."""
    return np.stack([np.bincount(words.sentence, rule(words), len(words.sizes)) > 0 for _, rule in RULES.values()])
