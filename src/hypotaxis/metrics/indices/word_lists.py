"""Finds a text's words in a learner's word list, whatever the parser's cuts and lemmas.

Neighbours that spell a listed word are joined (怎么 样, ice cream), a phrase that the parser left whole is taken apart
(这个, 吃完), and an inflected word is traced to its headword.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.hashing import stable_hash
from hypotaxis.core.tree_queries import Trees
from hypotaxis.metrics.indices.tables import table_by_hash, tables_path
from hypotaxis.parsing.lemma_table import WORD_CLASSES, lemmas_of

MAX_JOINED_WORDS = 4
MIN_IDIOM_LENGTH = 4  # characters; so many spell a listed word by no accident
_MAX_COMPOUND_LENGTH = 8  # characters
_MAX_PART_LENGTH = 4

# Chinese words that combine freely, so that a list has none of their combinations.
_NUMERALS = "零〇一二两三四五六七八九十百千万亿几半"
_FREE_BEFORE = frozenset([*_NUMERALS, *"这那哪每各第不没很太最更真挺好多小大老男女上下前后有也都就还只", "星期", "周"])
_FREE_AFTER = frozenset(
    [
        *"们儿了着过的地得完好到见懂会错开住走掉成在给上下进出回来去里外中前后边面些点次个人语文不",
        *"起来 下来 下去 出来 出去 上来 上去 过来 过去 回来 回去 进来 进去 一点儿 一下儿".split(),
    ]
)
# Each is a pattern of a Chinese word, and how the list may spell that word.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^(.+)儿$", r"\1"),  # 花儿
        (r"^(.)\1(.)\2$", r"\1\2"),  # 高高兴兴
        (r"^(.)[一了]?\1(.?)$", r"\1\2"),  # 看看, 想一想, 散散步
        (r"^(.)[不没](\1.?)$", r"\2"),  # 喜不喜欢
        (r"^(.)[不得](.+)$", r"\1\2"),  # 看不见
    ]
]
_MAY_BE_RESPELT = re.compile(r"儿$|^.[不得]|(.).?\1")  # what each of those needs; few words have it
_CONTRACTIONS = {"n't": "not", "ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "'ve": "have", "'d": "would"}
_ENGLISH_AFFIXES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("ily$", "y"),
        ("(?<=b)ly$", "le"),
        ("(?<=ic)ally$", ""),
        ("(?<=...)(?:ly|ness|less|ful|er)$", ""),
        ("(?<=...e)r$", ""),
        ("^(?:un|re-)(?=....)", ""),  # "reside" has nothing of "side"
    ]
]


class Entry(NamedTuple):
    """A stretch of text that is one word to a learner."""

    words: range  # the parser's words that it lies in
    start: int  # characters from the start of the first of them
    end: int | None  # likewise, or None if it has them whole
    headword: str
    level: float  # from 1. Of an unlisted word, one above the listed words that it is made of, or else infinity.
    is_listed: bool


class _Part(NamedTuple):
    length: int  # characters of the text
    headword: str
    level: float
    is_listed: bool = True


class WordList(NamedTuple):
    """One of the reference tables. As a key of the caches, it tells rebuilt tables from the shipped ones."""

    table: str
    path: Path

    @lru_cache(1 << 18)  # noqa: B019 (there are three lists)
    def level(self, word: str) -> float:
        """Returns infinity for a word that is not listed."""
        return table_by_hash(self.table, self.path).get(stable_hash(word), inf)

    def may_have(self, form: str) -> bool:
        """Is False for most runs of Chinese words, which are then neither respelt nor kept in the caches."""
        levels = table_by_hash(self.table, self.path)
        return stable_hash(form) in levels or stable_hash(f"{form}儿") in levels or bool(_MAY_BE_RESPELT.search(form))


@lru_cache(1 << 17)
def _respelt(word_list: WordList, form: str) -> _Part:
    """Returns a Chinese word under its own spelling if the list has that, and else under its easiest."""
    spellings = [form]
    if word_list.level(form) == inf:
        spellings.append(f"{form}儿")  # 一点
        if _MAY_BE_RESPELT.search(form):
            spellings += [pattern.sub(replacement, form) for pattern, replacement in _RESPELLINGS]
    headword = min(spellings, key=word_list.level)
    level = word_list.level(headword)
    return _Part(len(form), headword, level, level < inf)


def _easiest_cut(word_list: WordList, text: str) -> list[_Part]:
    """Cuts a text into the listed words whose hardest is easiest, and of such cuts the one with the fewest words."""
    cuts: list[list[_Part]] = [[]]  # the best for each prefix, by its length
    for end in range(1, len(text) + 1):
        starts = range(max(end - _MAX_PART_LENGTH, 0), end)
        candidates = ([*cuts[start], _respelt(word_list, text[start:end])] for start in starts)
        cuts.append(min(candidates, key=lambda parts: (_hardest(parts), len(parts))))
    return cuts[-1]


def _hardest(parts: Sequence[_Part]) -> float:
    return parts[0].level if len(parts) == 1 else max(part.level for part in parts)


@lru_cache(1 << 16)
def _chinese_parts(word_list: WordList, form: str) -> Sequence[_Part]:
    """Returns a word whole, or the listed words of which it is a free combination."""
    whole = _respelt(word_list, form)
    if whole.is_listed or not 1 < len(form) <= _MAX_COMPOUND_LENGTH or form.isascii():
        return [whole]
    parts = _easiest_cut(word_list, form)
    is_free = all(left.headword in _FREE_BEFORE or right.headword in _FREE_AFTER for left, right in pairwise(parts))
    if is_free and _hardest(parts) < inf:
        return parts
    return [whole._replace(level=_hardest(parts) + 1)]


@lru_cache(1 << 16)
def _english_part(word_list: WordList, form: str, lemma: str) -> _Part:
    """Tries the lemma and the form, then whatever the form may be an inflection of, and then its stem."""
    headword = min(lemma, form, _CONTRACTIONS.get(form, form), key=word_list.level)
    bases = [base for word_class in WORD_CLASSES for base in lemmas_of(form, word_class)]
    if word_list.level(headword) == inf or form.endswith("ing"):  # "singing" is "sing", even as a noun
        headword = min([headword, *bases], key=word_list.level)
    if word_list.level(headword) < inf:
        return _Part(0, headword, word_list.level(headword))
    stem_level = min(word_list.level(pattern.sub(replacement, lemma)) for pattern, replacement in _ENGLISH_AFFIXES)
    return _Part(0, lemma, stem_level + 1, False)


def _gaps(trees: Trees) -> list[str | None]:
    """Returns the text between each word and the one before it, or None at the start of a sentence."""
    words = trees.words
    offsets = np.array([sentence.offset for sentence in words.sentences], int)[words.sentence]
    starts = (np.roll(words.ends, 1) - offsets).tolist()
    ends = (words.starts - offsets).tolist()
    gaps = zip(words.sentence.tolist(), starts, ends, trees.opening.tolist(), strict=True)
    return [None if is_first else words.sentences[row].text[start:end] for row, start, end, is_first in gaps]


class _Reader:
    """Goes through a batch's words from left to right."""

    def __init__(self, trees: Trees, table: str) -> None:
        self._list = WordList(table, tables_path())
        self._forms = trees.forms.tolist()
        self._lemmas = trees.lemmas.tolist()
        words = trees.words
        self._chinese = words.chinese.tolist()
        self._heads = words.heads.tolist()
        self._is_modifier = words.related("compound", "fixed").tolist()
        self._gaps = _gaps(trees)
        self._parts = list(map(self._look_up, range(len(trees))))

    def _look_up(self, word: int) -> Sequence[_Part]:
        form = self._forms[word]
        if not self._chinese[word]:
            return [_english_part(self._list, form, self._lemmas[word])]
        parts = _chinese_parts(self._list, form)
        if len(form) == 1 and self._heads[word] in range(word):  # a separable verb, as in 洗了个澡
            verb = _respelt(self._list, self._forms[self._heads[word]][0] + form)
            if verb.level < _hardest(parts):
                return [verb._replace(length=1)]
        return parts

    def _joined_chinese(self, words: range, apart: float) -> Sequence[_Part]:
        """Joins words only if that makes them no harder, since 个 and 人 seldom spell 个人."""
        text = "".join(self._forms[words.start : words.stop])
        if self._list.may_have(text):
            whole = _respelt(self._list, text)
            is_spelt_so = whole.is_listed and whole.headword == text
            if whole.level < apart or (is_spelt_so and (whole.level == apart or len(text) >= MIN_IDIOM_LENGTH)):
                return [whole]
        is_miscut = len(words) == 2 and not all(part.is_listed for word in words for part in self._parts[word])
        if is_miscut and len(text) <= _MAX_COMPOUND_LENGTH:  # 今天天 气
            halves = ((text[:cut], text[cut:]) for cut in range(2, len(text) - 1))
            cuts = ([_respelt(self._list, left), _respelt(self._list, right)] for left, right in halves)
            return min((parts for parts in cuts if _hardest(parts) < apart), key=_hardest, default=[])
        return []

    def _joined_english(self, words: range, apart: float) -> Sequence[_Part]:
        """Joins a compound, and other words if that makes them no harder."""
        last = words[-1]
        opening = "".join(f"{self._forms[word]}{self._gaps[word + 1]}" for word in words[:-1])
        headword = min(opening + self._forms[last], opening + self._lemmas[last], key=self._list.level)
        level = self._list.level(headword)
        is_compound = "-" in opening or self._is_modifier[words.start] or self._is_modifier[last]
        return [_Part(0, headword, level)] if level < inf and (is_compound or level <= apart) else []

    def _longest_at(self, first: int) -> tuple[range, Sequence[_Part]]:
        join = self._joined_chinese if self._chinese[first] else self._joined_english
        joining_gaps = [""] if self._chinese[first] else ["", " ", "-"]
        longest = range(first, first + 1), self._parts[first]
        apart = _hardest(self._parts[first])
        for last in range(first + 1, min(first + MAX_JOINED_WORDS, len(self._forms))):
            if self._gaps[last] not in joining_gaps:
                break
            apart = max(apart, _hardest(self._parts[last]))
            if parts := join(range(first, last + 1), apart):
                longest = range(first, last + 1), parts
        return longest

    def entries(self) -> Iterator[Entry]:
        first = 0
        while first < len(self._forms):
            words, parts = self._longest_at(first)
            offsets = accumulate((part.length for part in parts), initial=0)
            for part, (start, end) in zip(parts, pairwise(offsets), strict=True):
                yield Entry(words, start, end if len(parts) > 1 else None, part.headword, part.level, part.is_listed)
            first = words.stop


def find_entries(trees: Trees, table: str) -> list[Entry]:
    """Returns the words as the list of this name has them, in the order of the text."""
    return list(_Reader(trees, table).entries())


def word_levels(trees: Trees, table: str, highest: int) -> Array:
    """Returns the level of the hardest entry in each of the parser's words: at most one above the `highest`."""
    levels = [0.0] * len(trees)
    for entry in find_entries(trees, table):
        for word in entry.words:
            levels[word] = max(levels[word], entry.level)
    return np.array(levels).clip(max=highest + 1)
