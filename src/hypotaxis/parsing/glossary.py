"""A glossary, and the search for its terms in text."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import regex

from hypotaxis.core.language import HAN, Language
from hypotaxis.core.normalization import digest, normalize
from hypotaxis.core.word_frequency import UNSEEN_ZIPF, zipf
from hypotaxis.parsing.atoms import Spans
from hypotaxis.parsing.inflection import bases

_TOKEN = regex.compile(r"\p{Han}|[\p{L}\p{M}--\p{Han}]+|\d+|[^\s\-‐‑]", regex.V1)
_AFFIX = regex.compile(r"(?V1)[\p{Han}--[的了着和与及或是在为把被对于上下中内里外前后时等各每该其一们]]*")
_ACRONYM = regex.compile(r"[A-Z]{2,5}")
_END = ""  # in the trie, the key of the term that ends there


class TermMatch(NamedTuple):
    start: int
    end: int
    term: str


@lru_cache(1 << 16)
def _key(token: str) -> str:
    return unicodedata.normalize("NFKC", token).casefold().replace("’", "'")


def _is_part(text: str, start: int, end: int) -> bool:
    """Whether this is only a part of a Chinese word of general text, as 电池 is of 蓄电池."""
    longer = [
        text[low:high]
        for low in range(max(start - 2, 0), start + 1)
        for high in range(end, min(end + 2, len(text)) + 1)
        if 0 < start - low + high - end <= 2 and _AFFIX.fullmatch(text[low:start] + text[end:high])
    ]
    return bool(longer and HAN.search(text, start, end) and zipf(longer).max() > UNSEEN_ZIPF)


class TermMatcher:
    """Finds terms as whole words, in any script or case, in the plural, and whatever their spaces and hyphens.

    An acronym keeps its case, so that `US` is not found in `tell us`. A `lenient` one, for renderings, also finds a
    verb's forms, a plural's singular, and a part of a Chinese word.
    """

    def __init__(self, terms: Iterable[str], lenient: bool = False) -> None:
        self.trie: dict[str, Any] = {}
        self.lenient = lenient
        for term in terms:
            keys = list(map(_key, _TOKEN.findall(normalize(term))))
            for last in (bases(keys[-1]) if lenient else keys[-1:]) if keys else ():
                node = self.trie
                for key in *keys[:-1], last:
                    node = node.setdefault(key, {})
                node.setdefault(_END, []).append(term)

    def find(self, text: str) -> Iterator[TermMatch]:
        """From the left, the longest first, with no overlap and none across lines."""
        tokens = list(_TOKEN.finditer(simple := normalize(text)))
        keys, done = [bases(_key(token[0]), self.lenient) for token in tokens], 0
        for at in (at for at, own in enumerate(keys) if not self.trie.keys().isdisjoint(own)):
            nodes, end, best, start = [self.trie], at, None, tokens[at].start()
            while at >= done and end < len(keys) and nodes:
                nodes, end = [node[key] for node in nodes for key in keys[end] if key in node], end + 1
                spelt, ending = simple[start : tokens[end - 1].end()], (own for n in nodes for own in n.get(_END, ()))
                fitting = [own for own in ending if not _ACRONYM.fullmatch(own) or spelt.startswith(own)]
                if fitting and "\n" not in spelt and (self.lenient or not _is_part(simple, start, start + len(spelt))):
                    best = end, spelt if spelt in fitting else fitting[0]
            if best:
                done = best[0]
                yield TermMatch(start, tokens[done - 1].end(), best[1])

    def spans(self, text: str) -> Spans:
        """One Han character is too often part of another word to be cut out of it."""
        edges = np.array([own[:2] for own in self.find(text) if own.end - own.start > 1], np.int64).reshape(-1, 2)
        return edges[:, 0], edges[:, 1]


@dataclass(frozen=True)
class Glossary:
    """For each language, its terms and how each may be translated, the preferred way first. A term may have none."""

    renderings: dict[Language, dict[str, list[str]]]
    path: Path | None = field(default=None, compare=False)

    @property
    def terms(self) -> list[str]:
        return [term for own in self.renderings.values() for term in own]

    @property
    def paths(self) -> list[Path]:
        return [self.path] if self.path else []

    @property
    def digest(self) -> str:
        return digest(self.renderings)

    @cached_property
    def _matchers(self) -> dict[Language, TermMatcher]:
        return {language: TermMatcher(own) for language, own in self.renderings.items()}

    def find(self, text: str, language: Language, words: Iterable[str] = ()) -> list[TermMatch]:
        """The terms that have a translation. One of a single Han character counts only if it is among the `words`."""
        alone = {normalize(word) for word in words if len(word) == 1}
        found = (own for own in self._matchers[language].find(text) if self.renderings[language][own.term])
        return [own for own in found if own.end - own.start > 1 or normalize(own.term) in alone or own.term.isascii()]

    def rendered(self, term: str, language: Language, translation: str) -> list[TermMatch]:
        """Where the translation has one of the term's renderings."""
        return list(_matcher(*self.renderings[language][term]).find(translation))


@lru_cache(1 << 12)
def _matcher(*terms: str) -> TermMatcher:
    return TermMatcher(terms, lenient=True)
