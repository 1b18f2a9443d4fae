"""A glossary, and the search for its terms in text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import regex

from hypotaxis.parsing.atoms import Spans
from hypotaxis.parsing.spelling import digest, plain
from hypotaxis.text.language import Language

_TOKEN = regex.compile(r"\p{Han}|[\p{L}\p{M}--\p{Han}]+|\d+|[^\s\-‐‑]", regex.V1)
_PLURAL = regex.compile(r"(?<=\w[^aeiou])ies$|(?<=\w(?:s|x|z|ch|sh))es?$|(?<=\w[^\Ws])s$|(?<=\w[^aeiou])y$")
_ACRONYM = regex.compile(r"[A-Z]{2,5}")
_END = ""  # in the trie, the key of the term that ends there


class Found(NamedTuple):
    start: int
    end: int
    term: str


@lru_cache(1 << 16)
def _key(token: str) -> str:
    """The same in any case, and for a plural."""
    return _PLURAL.sub(lambda found: "y" * (found[0] in ("ies", "y")), token.casefold().replace("’", "'"))


class Matcher:
    """Finds terms as whole runs of letters, whatever their script, case, number, spaces and hyphens.

    An acronym keeps its case, so that `US` is not found in `tell us`.
    """

    def __init__(self, terms: Iterable[str]) -> None:
        self.trie: dict[str, Any] = {}
        for term, ending in (
            (own, ending) for own in terms for ending in ("", "es")[: 1 + own.endswith("s")]
        ):  # lenses
            node = self.trie
            for token in _TOKEN.findall(plain(term) + ending):
                node = node.setdefault(_key(token), {})
            node.setdefault(_END, []).append(term)

    def find(self, text: str) -> Iterator[Found]:
        """From the left, the longest first, with no overlap and none across lines."""
        tokens = list(_TOKEN.finditer(simple := plain(text)))
        keys, done = [_key(token[0]) for token in tokens], 0
        for at in (at for at, key in enumerate(keys) if key in self.trie):
            node, end, best = self.trie, at, None
            while at >= done and end < len(keys) and (node := node.get(keys[end])):  # type: ignore[assignment]
                end += 1
                if _END in node:
                    spelt = simple[tokens[at].start() : tokens[end - 1].end()]
                    fitting = [own for own in node[_END] if not _ACRONYM.fullmatch(own) or spelt.startswith(own)]
                    best = (end, spelt if spelt in fitting else fitting[0]) if fitting and "\n" not in spelt else best
            if best:
                done = best[0]
                yield Found(tokens[at].start(), tokens[done - 1].end(), best[1])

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
    def _matchers(self) -> dict[Language, Matcher]:
        return {language: Matcher(own) for language, own in self.renderings.items()}

    def find(self, text: str, language: Language, words: Iterable[str] = ()) -> list[Found]:
        """The terms that have a translation. One of a single Han character counts only if it is among the `words`."""
        alone = {plain(word) for word in words if len(word) == 1}
        found = (own for own in self._matchers[language].find(text) if self.renderings[language][own.term])
        return [own for own in found if own.end - own.start > 1 or plain(own.term) in alone or own.term.isascii()]

    def rendered(self, term: str, language: Language, translation: str) -> list[Found]:
        """Where the translation has one of the term's renderings."""
        return list(_matcher(*self.renderings[language][term]).find(translation))


@lru_cache(1 << 12)
def _matcher(*terms: str) -> Matcher:
    return Matcher(terms)
