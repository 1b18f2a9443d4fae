"""The units that terms are made of, and the rules of word formation that say where each may stand.

A *unit* is a word, or English words with hyphens between. A *run* is a row of units that can stand in a noun phrase.
Units that differ at most in case and number are of one *type*.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from hypotaxis.core.arrays import Array, string_array
from hypotaxis.core.normalization import normalize
from hypotaxis.tasks.terminology.tokens import Tokens

STOP_WORDS = frozenset(
    "other such same own more most many much few several various different certain further new good better best "
    "great "
    "first second third fourth last next previous following above said present respective corresponding plurality "
    "important possible particular specific significant recent similar additional overall whole main due able "
    "least likely thing way lot kind example case part number time year month week day today percent use fact "
    "order addition term "
    "et al etc eg ie vs versus fig figure table mr mrs ms dr non "
    "所述 所 述 该 其 其中 上述 本 各 每 多 个 多个 种 一种 第一 第二 第三 第四 至少 "
    "中 上 下 内 时 后 前 间 之间 等 的 地 得 了 是 有 为 到 "
    "可 可以 能 能够 用于 包括 包含 具有 设有 根据 通过 进行 提供 涉及 公开 使 使得 使用 利用 "
    "基于 实现 以及 相应 对应 其他 不同 "
    "发明 实用 新型 实施例 实施 例 申请 本文 方面 情况 问题 们".split()
)
HYPHENS = "-‐‑"
_LETTER = regex.compile(r"\p{L}")
_NOT_A_WORD = regex.compile(
    r"""
    [^\p{L}\p{M}\d®™+'’.&/-]  # a character that no term has
    | ^\W                     # a mark at the start
    | \w\.\w{3}               # a file's or a site's name
    | ^\d.*\W                 # a date, a range or a decimal
    """,
    regex.VERBOSE,
)


@dataclass(frozen=True)
class Units:
    """A text's units as columns, a row a unit."""

    tokens: Tokens
    first_tokens: Array
    last_tokens: Array
    types: Array  # indices into `type_names`
    type_names: list[str]  # in lower case and the singular
    may_be_inside: Array  # a phrase that is a term
    may_end: Array  # such a phrase
    may_stand_alone: Array  # as a term, which an English adjective or verb may

    @classmethod
    def of(cls, tokens: Tokens) -> "Units":
        first_tokens = _unit_starts(tokens)
        last_tokens = np.append(first_tokens[1:], len(tokens)) - 1
        type_indices: dict[str, int] = {}
        names = _type_names(tokens, first_tokens, last_tokens)
        types = np.fromiter((type_indices.setdefault(name, len(type_indices)) for name in names), np.int64)

        is_stop_word = np.fromiter(map(STOP_WORDS.__contains__, type_indices), bool)[types]
        has_letter = np.maximum.reduceat(tokens.matching(_LETTER.search), first_tokens)
        eligible = has_letter & ~is_stop_word & ~tokens.matching(_NOT_A_WORD.search)[last_tokens]
        is_english = tokens.language == "en"
        roles = _english_roles(tokens, first_tokens, last_tokens) if is_english else _chinese_roles(tokens)
        return cls(tokens, first_tokens, last_tokens, types, list(type_indices), *(eligible & role for role in roles))

    def __len__(self) -> int:
        return len(self.types)

    @cached_property
    def may_occur(self) -> Array:
        """The mask of the units that may stand anywhere in a term."""
        return self.may_be_inside | self.may_stand_alone

    @cached_property
    def joins_next(self) -> Array:
        """The mask of the units that are in one run with the next."""
        may_continue = self.may_be_inside & ~self.tokens.opens_sentence[self.first_tokens]
        return self.may_be_inside & np.append(may_continue[1:], False)

    @cached_property
    def joins_previous(self) -> Array:
        return np.append(False, self.joins_next[:-1])

    def tagged(self, *tags: str) -> Array:
        """Returns the mask of the units whose last token has one of these universal tags."""
        return self.tokens.tagged(*tags)[self.last_tokens]

    def containing(self, token_indices: Array) -> Array:
        """Returns the unit that each of these tokens is in."""
        return np.searchsorted(self.last_tokens, token_indices)


def _unit_starts(tokens: Tokens) -> Array:
    """Returns the first token of each unit."""
    if tokens.language != "en":
        return np.arange(len(tokens))
    alphanumeric = tokens.matching(str.isalnum)
    joining_hyphen = (
        tokens.matching(HYPHENS.__contains__)
        & tokens.touches_previous
        & np.roll(tokens.touches_previous, -1)
        & np.roll(alphanumeric, 1)
        & np.roll(alphanumeric, -1)
    )
    return np.flatnonzero(~(joining_hyphen | np.roll(joining_hyphen, 1)))


def _form_names(tokens: Tokens) -> list[str]:
    """Returns each string of the vocabulary in lower case and the singular.

    A word gets the name that most of its tokens have, so that a slip of the tagger does not make two types of it. One
    in capitals is a word apart, as *AIDS* is from *aids*.
    """
    folded = [normalize(string).casefold() for string in tokens.vocabulary]
    words = [string if string.isupper() else name for string, name in zip(tokens.vocabulary, folded, strict=True)]
    is_inflected = tokens.tagged("NOUN", "VERB") & tokens.matching(lambda form: form.endswith("s"))
    bases = np.where(is_inflected, tokens.lemmas, tokens.forms)
    pair_codes, counts = np.unique(tokens.forms.astype(np.int64) * len(folded) + bases, return_counts=True)
    votes = Counter[tuple[str, str]]()
    for pair_code, count in zip(pair_codes.tolist(), counts.tolist(), strict=True):
        form, base = divmod(pair_code, len(folded))
        votes[words[form], folded[base]] += count
    names = dict(vote for vote, _ in reversed(votes.most_common()))  # the commonest is the last to be stored
    return [names.get(word, word) for word in words]


def _type_names(tokens: Tokens, first_tokens: Array, last_tokens: Array) -> Array:
    """Returns each unit in lower case and the singular, with spaces for hyphens: *Heat-pumps* gives *heat pump*."""
    token_names = string_array(_form_names(tokens))[tokens.forms]
    names = token_names[last_tokens]
    for unit in np.flatnonzero(last_tokens > first_tokens).tolist():
        names[unit] = " ".join(token_names[first_tokens[unit] : last_tokens[unit] + 1 : 2])  # the others are hyphens
    return names


def _modifies_later_noun(tokens: Tokens, noun: Array) -> Array:
    return (tokens.heads > np.arange(len(tokens))) & np.append(noun, False)[tokens.heads]


def _english_roles(tokens: Tokens, first_tokens: Array, last_tokens: Array) -> tuple[Array, Array, Array]:
    """Returns the masks of the units whose grammar lets them be inside a term, end one, and stand alone."""
    noun = tokens.tagged("NOUN", "PROPN", "X")
    verb = tokens.tagged("VERB")
    participle = verb & _modifies_later_noun(tokens, noun) & tokens.matching(lambda form: form.endswith(("ed", "ing")))
    hyphenated = last_tokens > first_tokens
    inside = (noun | participle | tokens.tagged("ADJ"))[last_tokens] | hyphenated
    return inside, noun[last_tokens], inside | verb[last_tokens]


def _chinese_roles(tokens: Tokens) -> tuple[Array, Array, Array]:
    """Is like `_english_roles`. Each token is a unit, and a verb may serve as one."""
    noun = tokens.tagged("NOUN", "PROPN", "X")
    verb = tokens.tagged("VERB")
    nominal = noun | (verb & ~_modifies_later_noun(tokens, noun) & (tokens.heads >= 0))
    several_characters = tokens.ends - tokens.starts > 1
    return noun | verb | tokens.tagged("ADJ"), nominal, nominal & several_characters
