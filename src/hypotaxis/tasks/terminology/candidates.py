"""Candidates for terms, by rules of word formation and a stop list.

A *unit* is a word, or English words with hyphens between. A *run* is a row of units that can stand in a noun phrase.
Any stretch of a run that begins and ends as a term can is a candidate.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from hypotaxis.core.arrays import Array, string_array
from hypotaxis.core.normalization import normalize
from hypotaxis.tasks.terminology.tokens import Tokens

LONGEST = 6  # units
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
_WORDY = regex.compile(r"\p{L}")
_ODD = regex.compile(r"[^\p{L}\p{M}\d®™+'’.&/-]|^\W|\w\.\w{3}|^\d.*\W")


@dataclass(frozen=True)
class Units:
    tokens: Tokens
    firsts: Array  # tokens
    lasts: Array
    kinds: Array  # places in `names`
    names: list[str]  # in lower case and the singular
    inner: Array  # may stand in a term
    nominal: Array  # may end one
    alone: Array  # may be one by itself, as an English adjective or verb may

    @classmethod
    def of(cls, tokens: Tokens) -> "Units":
        english, wordy = tokens.language == "en", tokens.where(_WORDY.search)
        joint = tokens.where("-‐‑".__contains__) & tokens.glued & np.roll(tokens.glued, -1) & english
        joint &= np.roll(tokens.where(str.isalnum), 1) & np.roll(tokens.where(str.isalnum), -1)
        firsts = np.flatnonzero(~(joint | np.roll(joint, 1)))
        lasts, simple = np.append(firsts[1:], len(tokens)) - 1, [normalize(own).casefold() for own in tokens.strings]
        compound = lasts > firsts
        plural = tokens.tagged("NOUN") & tokens.where(lambda form: form.endswith("s"))
        spelt = string_array(simple)[np.where(plural, tokens.lemmas, tokens.forms)[lasts]]
        for at in np.flatnonzero(compound).tolist():
            spelt[at] = " ".join([*(simple[own] for own in tokens.forms[firsts[at] : lasts[at] : 2]), spelt[at]])
        names: dict[str, int] = {}
        kinds = np.fromiter((names.setdefault(own, len(names)) for own in spelt), np.int64)
        sound = ~np.fromiter(map(STOP_WORDS.__contains__, names), bool)[kinds] & ~tokens.where(_ODD.search)[lasts]
        sound &= np.maximum.reduceat(wordy, firsts)
        noun = tokens.tagged("NOUN", "PROPN", "X") | (not english) & tokens.tagged("PART")
        modifying = (tokens.heads > np.arange(len(tokens))) & np.append(noun, False)[tokens.heads]
        verb = tokens.tagged("VERB") & (
            modifying & tokens.where(lambda form: form.endswith(("ed", "ing"))) if english else True
        )
        inner = sound & ((noun | verb | tokens.tagged("ADJ"))[lasts] | compound)
        nominal = inner & (noun | (not english) & verb & ~modifying & (tokens.heads >= 0))[lasts]
        alone = (
            inner | sound & tokens.tagged("VERB")[lasts]
            if english
            else nominal & (tokens.ends - tokens.starts > 1)[lasts]
        )
        return cls(tokens, firsts, lasts, kinds, list(names), inner, nominal, alone)

    @cached_property
    def goes_on(self) -> Array:
        """Whether the next unit is in the same run."""
        return self.inner & np.append((self.inner & ~self.tokens.opens[self.firsts])[1:], False)

    def __len__(self) -> int:
        return len(self.kinds)


@dataclass(frozen=True)
class Candidates:
    """Occurrences are stretches of units. Those of one candidate differ at most in case, number and hyphens."""

    units: Units
    starts: Array
    sizes: Array
    owners: Array  # each occurrence's candidate
    samples: Array  # each candidate's first occurrence
    counts: Array

    @classmethod
    def of(cls, units: Units) -> "Candidates":
        starts, keys = np.flatnonzero(units.inner | units.alone), [np.empty(0, np.uint64)]
        codes, found = units.kinds.astype(np.uint64) + np.uint64(1), [np.empty((2, 0), np.int64)]
        key = codes[starts]
        for size in range(1, LONGEST + 1):
            ending = (units.nominal if size > 1 else units.alone)[starts + size - 1]
            found.append(np.stack([starts[ending], np.full(ending.sum(), size)]))
            keys.append(key[ending])
            longer = units.goes_on[starts + size - 1]
            starts = starts[longer]
            key = key[longer] * np.uint64(0x9E3779B97F4A7C15) + codes[starts + size]
        _, samples, owners, counts = np.unique(np.concatenate(keys), True, True, True)
        starts, sizes = np.concatenate(found, 1)
        return cls(units, starts, sizes, owners, samples, counts)

    def __len__(self) -> int:
        return len(self.counts)

    def mean(self, values: Array) -> Array:
        """For each candidate, of the values of its occurrences."""
        return np.bincount(self.owners, values, len(self)) / self.counts

    @cached_property
    def at(self) -> Array:
        """[LONGEST + 2, units + 1]: the candidate of each size that starts at each unit, or -1."""
        table = np.full((LONGEST + 2, len(self.units) + 1), -1, np.int32)
        table[self.sizes, self.starts] = self.owners
        return table

    def spellings(self, occurrences: Array) -> list[str]:
        starts = self.starts[occurrences]
        return self.units.tokens.spellings(
            self.units.firsts[starts], self.units.lasts[starts + self.sizes[occurrences] - 1]
        )
