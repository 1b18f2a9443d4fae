"""The query language, against a brute-force matcher and cases worked by hand."""

import re
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hypotaxis.core.arrays import row_offsets, string_array
from hypotaxis.core.errors import InputError
from hypotaxis.core.query import tokens
from hypotaxis.core.query.pattern import Pattern, find_all
from hypotaxis.core.sentence import Sentence

VALUES = {
    "word": ["a", "A", "ab", "中", "国", "中国"],
    "lemma": ["a", "b"],
    "upos": ["NOUN", "VERB"],
    "relation": ["obl", "obl:agent"],
}


def sentence_of(rows):
    """Takes a dict for each token, whose `head` is any number."""
    offsets = row_offsets(np.array([len(row["word"]) for row in rows], int))
    lemmas, upos, relations = (string_array(row[key] for row in rows) for key in ("lemma", "upos", "relation"))
    heads = np.array([row["head"] % (len(rows) + 1) - 1 for row in rows], int)
    text = "".join(row["word"] for row in rows)
    return Sentence(text, "zh", offsets[:-1], offsets[1:], lemmas, upos, upos, upos, heads, relations)


def value_of(sentence, index, attribute):
    if attribute.startswith("head_"):
        index = sentence.heads[index]
    columns = {"word": sentence.words, "lemma": sentence.lemmas, "upos": sentence.upos, "relation": sentence.relations}
    return "" if index < 0 else columns[attribute.removeprefix("head_")][index]


# A random pattern is its text, with a function that says by definition whether it matches. So the parser is tested too.
@st.composite
def comparisons(draw):
    name = draw(st.sampled_from(list(VALUES)))
    attribute = draw(st.sampled_from([name, name, f"head_{name}"]))
    values = VALUES[name]
    expression = draw(st.sampled_from([*values, "|".join(values[:2]), f"{values[0]}.*", ".", ""]))
    sign = draw(st.sampled_from(["=", "!="]))
    flag = draw(st.sampled_from(["", "%c"]))

    def holds(sentence, index):
        return bool(re.fullmatch(expression, value_of(sentence, index, attribute), re.I if flag else 0)) == (
            sign == "="
        )

    return f'{attribute}{sign}"{expression}"{flag}', holds


def negation(operand):
    return f"!{operand[0]}", lambda *token: not operand[1](*token)


def connective(a, b, c):
    return f"({a[0]} | {b[0]} & {c[0]})", lambda *token: a[1](*token) or (b[1](*token) and c[1](*token))


def token(constraint):
    return f"[{constraint[0]}]", lambda sentence, start, end: end == start + 1 and constraint[1](sentence, start)


def bare(text):
    return text, lambda sentence, start, end: "".join(sentence.words[start:end]) == text


def concatenation(a, b):
    def matches(sentence, start, end):
        return any(a[1](sentence, start, cut) and b[1](sentence, cut, end) for cut in range(start, end + 1))

    return f"{a[0]} {b[0]}", cache(matches)


def alternation(a, b):
    return f"({a[0]} | {b[0]})", lambda *span: a[1](*span) or b[1](*span)


QUANTIFIERS = {"?": (0, 1), "*": (0, 9), "+": (1, 9), "{2}": (2, 2), "{0,2}": (0, 2), "{1,3}": (1, 3), "{2,}": (2, 9)}


def repetition(body, quantifier):
    @cache
    def times(count, sentence, start, end):
        if not count:
            return start == end
        cuts = range(start, end + 1)
        return any(body[1](sentence, start, cut) and times(count - 1, sentence, cut, end) for cut in cuts)

    least, most = QUANTIFIERS[quantifier]
    return f"({body[0]}){quantifier}", lambda *span: any(times(count, *span) for count in range(least, most + 1))


CONSTRAINTS = st.recursive(
    comparisons(), lambda inner: inner.map(negation) | st.builds(connective, inner, inner, inner), max_leaves=4
)
ATOMS = (
    CONSTRAINTS.map(token) | st.just(token(("", lambda *_: True))) | st.sampled_from(["a", "中国", "中国中"]).map(bare)
)
PATTERNS = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds(concatenation, inner, inner)
        | st.builds(alternation, inner, inner)
        | st.builds(repetition, inner, st.sampled_from(list(QUANTIFIERS)))
    ),
    max_leaves=6,
)
ROWS = st.fixed_dictionaries({key: st.sampled_from(values) for key, values in VALUES.items()} | {"head": st.integers()})


def brute_force(matches, sentences, longest):
    for number, sentence in enumerate(sentences):
        spans = []
        for start in range(len(sentence)):
            if ends := [end for end in range(start + 1, len(sentence) + 1) if matches(sentence, start, end)]:
                spans.append((start, max(ends) if longest else min(ends)))
        for start, end in spans:
            if not any(other_start < start and end <= other_end for other_start, other_end in spans):
                yield number, start, end


@settings(max_examples=250)
@given(PATTERNS, st.lists(st.lists(ROWS, max_size=8).map(sentence_of), max_size=4), st.booleans())
def test_matches_equal_brute_force(pattern, sentences, longest):
    text, matches = pattern
    try:
        compiled = Pattern.parse(text)
    except InputError as error:
        assert "too long" in str(error)
        return
    (spans,) = find_all([compiled], sentences, longest)
    assert list(zip(*spans, strict=True)) == list(brute_force(matches, sentences, longest))


def find(pattern, text):
    rows = [{"word": word, "lemma": word, "upos": "X", "relation": "dep", "head": 0} for word in text.split()]
    sentence = sentence_of(rows)
    (spans,) = find_all([Pattern.parse(pattern)], [sentence])
    return [" ".join(sentence.words[start:end]) for _, start, end in zip(*spans, strict=True)]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("把", "把 握 把握", ["把"]),
        ("人工智能", "人工 智能 和 人工智能", ["人工 智能", "人工智能"]),
        ("didn't", "I did n’t", ["did n’t"]),
        ("into", "in to into", ["into"]),
        ("U.S.", "UPS. U.S.", ["U.S."]),
        ("5%", "5 % 5", ["5 %"]),
        ('"(?i)the" "c.t"', "The cat the cart", ["The cat"]),
        ('"?"%l | "\\""', 'a ? "', ["?", '"']),
        ("[word='a'] []{,2} b", "a x b b", ["a x b"]),
        ("a b | c", "a c a b", ["c", "a b"]),
        ("((a*)*)* ([]?){100} b", "a " * 300, []),
    ],
)
def test_cases_worked_by_hand(pattern, text, expected):
    assert find(pattern, text) == expected


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("", "character 1: expected a word"),
        ('[word="a"', "character 10: expected ]"),
        ('[pos="a"]', "character 2: expected an attribute"),
        ("[word=a]", "character 7: expected a value"),
        ('[word="a]', "not closed"),
        ('[upos="verb"]', "parts of speech are"),
        ('a "("', "character 3: not a regular expression"),
        ('"a"%d', "the flags are"),
        ("a{3,1}", "smaller count"),
        ("a{x}", "expected a count"),
        ("a)", "closes nothing"),
        ("a\udcff", "character 2: this is not text"),
        ("a{0}", "no word"),
        ("([]{999}){999}", "too long"),
        ('"(a{9999}){9999}"', "repeats too much"),
        ("(" * 999, "nests too deeply"),
    ],
)
def test_mistakes_are_named(pattern, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Pattern.parse(pattern)


def test_a_regular_expression_that_backtracks_is_stopped(monkeypatch):
    monkeypatch.setattr(tokens, "EXPRESSION_SECONDS", 0.05)
    with pytest.raises(InputError, match="takes too long"):
        find('"(a|aa)+"', "a" * 80 + "b")
