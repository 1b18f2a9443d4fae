"""A glossary, and the search for its terms in text."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex

from hypotaxis.core.hashing import digest
from hypotaxis.core.language import HAN, Language
from hypotaxis.core.normalization import normalize
from hypotaxis.core.protected_text import blank_protected
from hypotaxis.core.word_frequency import UNSEEN_ZIPF, zipf
from hypotaxis.parsing.atoms import Spans
from hypotaxis.parsing.inflection import base_forms

_TOKEN = regex.compile(r"\p{Han}|[\p{L}\p{M}--\p{Han}]+|\d+|[^\s\-‐‑]", regex.V1)
_AFFIX = regex.compile(r"[\p{Han}--[的了着和与及或是在为把被对于上下中内里外前后时等各每该其一们]]*", regex.V1)
_MAX_AFFIX_CHARACTERS = 2
_NEGATING_PREFIXES = "不", "非", "未", "无"
_ACRONYM = regex.compile(r"[A-Z]{2,5}")


class TermMatch(NamedTuple):
    start: int
    end: int
    term: str


@dataclass(slots=True)
class _TrieNode:
    children: dict[str, "_TrieNode"] = field(default_factory=dict)
    terms: list[str] = field(default_factory=list)  # that end here


@lru_cache(1 << 16)
def _token_key(token: str) -> str:
    return unicodedata.normalize("NFKC", token).casefold().replace("’", "'")


def is_part_of_word(text: str, start: int, end: int) -> bool:
    """Tells whether the stretch is only a part of a Chinese word of general text, as 电池 is of 蓄电池.

    A negation makes no new word of a term: 不稳定 has 稳定.
    """
    if end - start > 1 and text.endswith(_NEGATING_PREFIXES, 0, start):
        return is_part_of_word(text[start : end + _MAX_AFFIX_CHARACTERS], 0, end - start)
    longer_words = [
        text[wider_start:wider_end]
        for wider_start in range(max(start - _MAX_AFFIX_CHARACTERS, 0), start + 1)
        for wider_end in range(end, min(end + _MAX_AFFIX_CHARACTERS, len(text)) + 1)
        if 0 < len(affixes := text[wider_start:start] + text[end:wider_end]) <= _MAX_AFFIX_CHARACTERS
        and _AFFIX.fullmatch(affixes)
    ]
    return bool(longer_words and HAN.search(text, start, end) and zipf(longer_words).max() > UNSEEN_ZIPF)


class TermMatcher:
    """Finds terms as whole words, in any script or case, in the plural, and whatever their spaces and hyphens.

    An acronym keeps its case, so that `US` is not found in `tell us`. A `lenient` matcher, for renderings, also finds a
    verb's forms, a plural's singular, and a part of a Chinese word.
    """

    def __init__(self, terms: Iterable[str], lenient: bool = False) -> None:
        self.lenient = lenient
        self._root = _TrieNode()
        for term in terms:
            self._add(term)

    def _add(self, term: str) -> None:
        keys = list(map(_token_key, _TOKEN.findall(normalize(term))))
        if not keys:
            return
        for last_key in base_forms(keys[-1]) if self.lenient else keys[-1:]:
            node = self._root
            for key in *keys[:-1], last_key:
                node = node.children.setdefault(key, _TrieNode())
            node.terms.append(term)

    def find(self, text: str) -> Iterator[TermMatch]:
        """Yields matches from the left, the longest first, with no overlap and none across lines."""
        text = normalize(text)
        tokens = list(_TOKEN.finditer(text))
        readings = [base_forms(_token_key(token[0]), self.lenient) for token in tokens]
        first_keys = self._root.children.keys()
        matched_end = 0
        for first, keys in enumerate(readings):
            if first_keys.isdisjoint(keys) or tokens[first].start() < matched_end:
                continue
            if match := self._longest_match(text, tokens, readings, first):
                matched_end = match.end
                yield match

    def _longest_match(
        self, text: str, tokens: Sequence[regex.Match[str]], readings: Sequence[Sequence[str]], first: int
    ) -> TermMatch | None:
        start = tokens[first].start()
        nodes = [self._root]
        longest = None
        for last in range(first, len(tokens)):
            nodes = [node.children[key] for node in nodes for key in readings[last] if key in node.children]
            end = tokens[last].end()
            spelling = text[start:end]
            if not nodes or "\n" in spelling:
                break
            candidates = (term for node in nodes for term in node.terms)
            terms = [term for term in candidates if not _ACRONYM.fullmatch(term) or spelling.startswith(term)]
            if terms and (self.lenient or not is_part_of_word(text, start, end)):
                longest = TermMatch(start, end, spelling if spelling in terms else terms[0])
        return longest

    def spans(self, text: str) -> Spans:
        """Returns where terms stand, but for single characters, which are too often part of another word."""
        spans = [(match.start, match.end) for match in self.find(text) if match.end - match.start > 1]
        starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
        return starts, ends


@lru_cache(1 << 12)
def _rendering_matcher(*renderings: str) -> TermMatcher:
    return TermMatcher(renderings, lenient=True)


@dataclass(frozen=True)
class Glossary:
    """For each language, its terms and how each may be translated, the preferred way first. A term may have none."""

    renderings: dict[Language, dict[str, list[str]]]
    path: Path | None = field(default=None, compare=False)

    @property
    def terms(self) -> list[str]:
        return [term for terms in self.renderings.values() for term in terms]

    @property
    def paths(self) -> list[Path]:
        return [self.path] if self.path else []

    @property
    def digest(self) -> str:
        return digest(self.renderings)

    @cached_property
    def _matchers(self) -> dict[Language, TermMatcher]:
        return {language: TermMatcher(terms) for language, terms in self.renderings.items()}

    def find(self, text: str, language: Language, words: Iterable[str] = ()) -> list[TermMatch]:
        """Finds the terms that have a translation. A single Han character counts only if it is among the `words`.

        A word within a placeholder, a tag, an address or a path is no term.
        """
        one_character_words = {normalize(word) for word in words if len(word) == 1}
        matches = list(self._matchers[language].find(text))
        prose = blank_protected(text) if matches else text
        return [
            match
            for match in matches
            if self.renderings[language][match.term]
            and not prose[match.start : match.end].isspace()
            and (match.end - match.start > 1 or match.term.isascii() or normalize(match.term) in one_character_words)
        ]

    def rendered(self, term: str, language: Language, translation: str) -> list[TermMatch]:
        """Finds the term's renderings in the translation."""
        return list(_rendering_matcher(*self.renderings[language][term]).find(translation))
