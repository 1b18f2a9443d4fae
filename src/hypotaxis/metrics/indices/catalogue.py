"""All families, and the counting of those that were chosen."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from itertools import pairwise

import numpy as np
import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.astred import ASTRED
from hypotaxis.metrics.indices.chinese import CHINESE, COLLOCATION
from hypotaxis.metrics.indices.dependency import DEPENDENCY
from hypotaxis.metrics.indices.family import Family, needed_counts
from hypotaxis.metrics.indices.l2sca import L2SCA
from hypotaxis.metrics.indices.lexical import CHINESE_WORDS, ENGLISH_WORDS, LEXICAL
from hypotaxis.metrics.indices.norms import norm_index
from hypotaxis.metrics.indices.readability import READABILITY
from hypotaxis.metrics.indices.taassc import CLAUSE, PHRASE, VAC
from hypotaxis.metrics.indices.tree_queries import Trees
from hypotaxis.metrics.measure import Counts, PooledMeasure

FAMILIES = [L2SCA, CLAUSE, PHRASE, VAC, DEPENDENCY, ASTRED, CHINESE, COLLOCATION]
FAMILIES += [LEXICAL, ENGLISH_WORDS, CHINESE_WORDS, READABILITY]
INDICES = {index.key: index for family in FAMILIES for index in family.indices}
SETS = {own.name: [own] for own in FAMILIES} | {"all": list(FAMILIES), "taassc": [CLAUSE, PHRASE, VAC]}
SETS |= {"lexical": [LEXICAL, ENGLISH_WORDS, CHINESE_WORDS], "chinese": [CHINESE, COLLOCATION]}
LEFT_OUT: dict[Language, str] = {"en": "not_english", "zh": "not_chinese"}  # counts of sentences


def index_of(key: str) -> PooledMeasure:
    return INDICES.get(key) or norm_index(key)


def choose_families(
    names: str | Iterable[str], languages: Collection[Language], pairs: bool, known: Collection[str] = ()
) -> list[Family]:
    """The families, each with the indices that these sets and keys name. `known` are keys that are there anyway."""
    fitting = [own for own in FAMILIES if own.language in (None, *languages) and (own.count or pairs)]
    wanted: set[str] = set()
    for given in filter(None, regex.split(r"[\s,，;+]+", names if isinstance(names, str) else ",".join(names))):
        if (name := regex.sub("[/-]", "_", given.casefold())) in known:
            continue
        keys = {index.key for own in SETS.get(name, ()) for index in own.indices} or {name} & INDICES.keys()
        if not keys:
            hint = "".join(f" Did you mean {own}?" for own in get_close_matches(name, [*SETS, *INDICES], 1))
            raise InputError(f"There is no measure {given!r}.{hint} Name an index, or a set: {', '.join(SETS)}.")
        owners = [own for own in FAMILIES if any(index.key in keys for index in own.indices)]
        if languages and not any(own in fitting for own in owners):
            lacking = f"{LANGUAGE_NAMES[owners[0].language]} text" if owners[0].language else "a translation"
            raise InputError(f"{given} needs {lacking}, and there is none. Leave it out, or give --measures all.")
        wanted |= keys
    chosen = (replace(own, indices=[index for index in own.indices if index.key in wanted]) for own in fitting)
    return [own for own in chosen if own.indices]


@dataclass(frozen=True)
class IndexCounter:
    """Counts one column of texts, a chunk at a time."""

    families: Sequence[Family]

    @property
    def indices(self) -> list[PooledMeasure]:
        return [index for family in self.families for index in family.indices]

    def __call__(self, sides: Sequence[Side], documents: Sequence[object], before: Sequence[Side] = ()) -> Counts:
        """Windows run on from the sides `before`, which are of the first one's document."""
        texts = np.cumsum([False] * (len(before) + 1) + [one != other for one, other in pairwise(documents)])
        every, counts = [*before, *sides], Counts()
        whole = Trees(Words.of(every), texts)

        @cache
        def trees(language: Language | None) -> Trees:
            if language is None or all(own.language == language for own in whole.words.sentences):
                return whole
            return Trees(Words.of(list(_in(language, every))), texts)

        for family in self.families:
            found = family.count(trees(family.language)) if family.count else {}
            counts |= {name: found[name] for name in needed_counts(family.indices)}
            if family.language:
                others = (sum(one.language != family.language for one in own.sentences) for own in every)
                counts[LEFT_OUT[family.language]] = np.fromiter(others, np.int64)
        return {name: own[len(before) :] for name, own in counts.items()}


def _in(language: Language, sides: Iterable[Side]) -> Iterator[Side]:
    return (Side(side.text, [own for own in side.sentences if own.language == language]) for side in sides)
