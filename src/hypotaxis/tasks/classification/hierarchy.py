"""A hierarchy of concepts: WordNet, or a thesaurus in the format of Cilin."""

import math
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import HAN
from hypotaxis.core.normalization import normalize
from hypotaxis.io.lines import open_lines

SENSES, DECAY = 3, 0.85  # of a word that count, and the weight that each step up keeps
GLOSS = 0.6  # the weight of a word in a concept's definition
SAMPLED = 23  # one word in so many
_PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
TAGS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_UP = "@", "@i", ";c", "\\", "#p", "#m"  # kind, instance, topic, what an adjective pertains to, part, member
_CILIN = regex.compile(r"(?i)([a-z][a-z]\d\d[a-z]\d\d)[=#@]?[\s,]+(.*)")
_PLACES = "/usr/share/wordnet", "/usr/local/WordNet-3.0/dict", "~/nltk_data/corpora/wordnet"


@dataclass(frozen=True)
class Hierarchy:
    senses: Mapping[str, Sequence[str]]  # of `word` or `word part`, the commonest first
    parents: Mapping[str, Sequence[str]]
    related: Mapping[str, Sequence[str]] = field(default_factory=dict)  # words of its definition, each after a ~
    counted: Mapping[str, int] = field(default_factory=dict)  # `spread`, where it was stored; counting takes seconds

    def senses_of(self, word: str, tag: str) -> Sequence[str]:
        return (self.senses.get(f"{word} {TAGS.get(tag)}") or self.senses.get(word, ()))[:SENSES]

    def concepts(self, word: str, tag: str = "") -> dict[str, float]:
        """The word's senses and all above them, each with a weight that falls with the sense's rank and with height."""
        senses = self.senses_of(word, tag)
        found: dict[str, float] = defaultdict(float)
        shares = [1 / rank**1.5 for rank in range(1, len(senses) + 1)]
        for sense, share in zip(senses, shares, strict=True):
            level, seen, weight = [sense], {sense}, share / sum(shares)
            for own in self.related.get(sense, ()):
                found[own] += GLOSS * weight
            while level:
                for concept in level:
                    found[concept] += weight
                level = [*dict.fromkeys(up for own in level for up in self.parents.get(own, ()) if up not in seen)]
                seen.update(level)
                weight *= DECAY
        return found

    @cached_property
    def spread(self) -> Counter[str]:
        """For each concept, how many of a sample of the words have it."""
        return Counter(self.counted or (own for word in list(self.senses)[::SAMPLED] for own in self.concepts(word)))

    @cached_property
    def meaning(self) -> Callable[[str, str], dict[str, float]]:
        """A word's concepts as a unit vector, in which those that fewer words have count more."""
        return lru_cache(1 << 15)(self._meaning)

    def _meaning(self, word: str, tag: str) -> dict[str, float]:
        if not (found := self.concepts(word, tag)) and len(word) > 1 and HAN.match(word):
            size = 2 if len(word) > 2 else 1  # a Chinese word that is not listed has the concepts of its two ends
            found = dict(Counter(self.concepts(word[:size])) + Counter(self.concepts(word[-size:])))
        sampled = len(self.senses) / SAMPLED + 2
        found = {own: weight * math.log(sampled / (self.spread[own] + 1)) for own, weight in found.items()}
        length = math.hypot(*found.values())
        return {own: weight / length for own, weight in found.items()}

    def __or__(self, other: "Hierarchy") -> "Hierarchy":
        return Hierarchy(
            {**self.senses, **other.senses}, {**self.parents, **other.parents}, {**self.related, **other.related}
        )


def _wordnet(folder: Path) -> Hierarchy:
    senses, parents, related = dict[str, list[str]](), dict[str, list[str]](), dict[str, list[str]]()
    for name, part in _PARTS.items():
        for line in open_lines(folder / f"index.{name}", "WordNet"):
            if line[0] != " " and "_" not in (cells := line.split())[0]:
                senses[f"{cells[0]} {part}"] = own = [part + offset for offset in cells[-int(cells[2]) :][:SENSES]]
                senses.setdefault(cells[0], own)
        for line in open_lines(folder / f"data.{name}", "WordNet"):
            if line[0] != " ":
                head, _, gloss = line.partition("|")
                cells = head.split()
                start = 5 + 2 * int(cells[3], 16)
                pointers = (cells[at : at + 3] for at in range(start, start + 4 * int(cells[start - 1]), 4))
                wanted = _UP if part == "n" else (*_UP, "+", "&")  # others lead to nouns by what they derive from
                above = [
                    kind.replace("s", "a") + offset
                    for sign, offset, kind in pointers
                    if sign in wanted and (sign != "&" or cells[2] == "s")
                ]
                parents[part + cells[0]] = [*dict.fromkeys(above), f"field{cells[1]}"]
                words = regex.findall(
                    r"[a-z]{3,}", f"{' '.join(cells[4 : start - 1 : 2])} {gloss.partition(chr(34))[0]}".lower()
                )
                related[part + cells[0]] = [f"~{word.removesuffix('s')}" for word in dict.fromkeys(words)]
    return Hierarchy(senses, parents, related)


def _thesaurus(path: Path, encoding: str | None) -> Hierarchy:
    senses, parents = defaultdict[str, list[str]](list), dict[str, list[str]]()
    for found in filter(None, (_CILIN.match(line.strip()) for line in open_lines(path, "thesaurus", encoding))):
        code = found[1]
        parents |= {code[:size]: [code[:above]] for size, above in ((7, 5), (5, 4), (4, 2), (2, 1))}
        for rank, word in enumerate(regex.split(r"[\s,]+", normalize(found[2]).casefold().strip(", "))):
            senses[word].insert(len(senses[word]) if rank else 0, code)  # a group is named after its first word
    if not senses:
        raise InputError(f"{path} is no thesaurus. Give WordNet's folder, or lines such as: Aa01A01= 人 士 人物")
    return Hierarchy(dict(senses), parents)


def find_wordnet() -> Path | None:
    places = [Path(own).expanduser() for own in (os.environ.get("WNSEARCHDIR"), *_PLACES) if own]
    return next((own for own in places if (own / "data.noun").exists()), None)


@lru_cache(2)
def _read(stamps: tuple[tuple[Path, int], ...], encoding: str | None) -> Hierarchy:
    whole = Hierarchy({}, {})
    for path, _ in stamps:
        try:
            whole |= _wordnet(path) if path.is_dir() else _thesaurus(path, encoding)
        except InputError:
            raise
        except (ValueError, IndexError):
            raise InputError(f"The WordNet in {path} is damaged. Install it again.") from None
    return whole


def read_hierarchy(paths: Iterable[str | os.PathLike[str]], encoding: str | None = None) -> Hierarchy:
    """WordNet's folders and thesauri, together. They stay loaded until they change."""
    return _read(tuple((path, path.stat().st_mtime_ns if path.exists() else 0) for path in map(Path, paths)), encoding)
