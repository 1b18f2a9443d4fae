"""All families of indices, the choice among them, and the counting of those that were chosen."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import pairwise

import numpy as np
import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.core.segment import Side
from hypotaxis.core.tree_queries import Trees
from hypotaxis.core.words import Words
from hypotaxis.metrics.indices.astred import ASTRED
from hypotaxis.metrics.indices.chinese import CHINESE
from hypotaxis.metrics.indices.collocations import COLLOCATION
from hypotaxis.metrics.indices.dependency import DEPENDENCY
from hypotaxis.metrics.indices.family import Family, needed_counts
from hypotaxis.metrics.indices.l2sca import L2SCA
from hypotaxis.metrics.indices.lexical import CHINESE_WORDS, ENGLISH_WORDS, LEXICAL
from hypotaxis.metrics.indices.norms import norm_index
from hypotaxis.metrics.indices.readability import READABILITY
from hypotaxis.metrics.indices.taassc import CLAUSE, VAC
from hypotaxis.metrics.indices.taassc_phrases import PHRASE
from hypotaxis.metrics.measure import Counts, PooledMeasure

FAMILIES = [
    L2SCA,
    CLAUSE,
    PHRASE,
    VAC,
    DEPENDENCY,
    ASTRED,
    CHINESE,
    COLLOCATION,
    LEXICAL,
    ENGLISH_WORDS,
    CHINESE_WORDS,
    READABILITY,
]
INDICES = {index.key: index for family in FAMILIES for index in family.indices}

# The names that `--measures` takes beside the keys of indices. `lexical` and `chinese` widen the families so named.
SETS = {family.name: [family] for family in FAMILIES} | {
    "all": FAMILIES,
    "taassc": [CLAUSE, PHRASE, VAC],
    "lexical": [LEXICAL, ENGLISH_WORDS, CHINESE_WORDS],
    "chinese": [CHINESE, COLLOCATION],
}

# The name of the count of the sentences that a family of this language leaves out.
LEFT_OUT: dict[Language, str] = {"en": "not_english", "zh": "not_chinese"}

_NAME_SEPARATOR = regex.compile(r"[\s,，;+]+")


def index_of(key: str) -> PooledMeasure:
    """Returns the index that has this key. A key of no family is taken for that of a user's norm."""
    return INDICES.get(key) or norm_index(key)


def choose_families(
    names: str | Iterable[str], languages: Collection[Language], pairs: bool, known: Collection[str] = ()
) -> list[Family]:
    """Returns the families that these sets and keys name, each with only the indices that were named.

    The texts are in `languages`, and have a translation if `pairs`. `known` are keys of measures that are always taken.
    """
    applicable = [family for family in FAMILIES if _applies(family, languages, pairs)]
    applicable_keys = {index.key for family in applicable for index in family.indices}
    chosen_keys: set[str] = set()
    for name in _NAME_SEPARATOR.split(names if isinstance(names, str) else ",".join(names)):
        if not name or _as_key(name) in known:
            continue
        keys = _keys_named(name)
        if languages and keys.isdisjoint(applicable_keys):
            raise InputError(
                f"{name} needs {_requirement(keys)}, and there is none. Leave it out, or give --measures all."
            )
        chosen_keys |= keys

    chosen = []
    for family in applicable:
        if indices := [index for index in family.indices if index.key in chosen_keys]:
            chosen.append(replace(family, indices=indices))
    return chosen


def _applies(family: Family, languages: Collection[Language], pairs: bool) -> bool:
    if family.language is not None and family.language not in languages:
        return False
    return family.count is not None or pairs


def _as_key(name: str) -> str:
    """Spells a name as a key: `DC/C` gives `dc_c`."""
    return regex.sub("[/-]", "_", name.casefold())


def _keys_named(name: str) -> set[str]:
    """Returns the keys of a set's indices, or the key of one index."""
    key = _as_key(name)
    if key in SETS:
        return {index.key for family in SETS[key] for index in family.indices}
    if key in INDICES:
        return {key}
    close_matches = get_close_matches(key, [*SETS, *INDICES], n=1)
    hint = f" Did you mean {close_matches[0]}?" if close_matches else ""
    raise InputError(f"There is no measure {name!r}.{hint} Name an index, or a set: {', '.join(SETS)}.")


def _requirement(keys: Collection[str]) -> str:
    """Says what the first family with one of these keys needs."""
    family = next(family for family in FAMILIES if any(index.key in keys for index in family.indices))
    return f"{LANGUAGE_NAMES[family.language]} text" if family.language else "a translation"


@dataclass(frozen=True)
class IndexCounter:
    """Counts one column of texts, a chunk of segments at a time."""

    families: Sequence[Family]

    @property
    def indices(self) -> list[PooledMeasure]:
        return [index for family in self.families for index in family.indices]

    @property
    def needs_context(self) -> bool:
        """Whether the sides before a chunk change its counts."""
        return any(family.needs_context for family in self.families)

    def __call__(
        self,
        sides: Sequence[Side],
        documents: Sequence[object],
        before: Sequence[Side] = (),
        words: Words | None = None,
    ) -> Counts:
        """Returns the counts of each side, given the name of each one's document.

        Windows run on from the sides `before`, which are of the first one's document.
        A caller that has `Words.of(sides)` passes it as `words`.
        """
        context = before if self.needs_context else ()
        sides = [*context, *sides]
        if words is None or context:
            words = Words.of(sides)
        opens_document = [previous != document for previous, document in pairwise(documents)]
        document_numbers = np.cumsum([False] * (len(context) + 1) + opens_document)

        trees: dict[Language | None, Trees] = {None: Trees(words, document_numbers)}
        counts = Counts()
        for family in self.families:
            language = family.language
            if language and language not in trees:
                trees[language] = _trees_in(language, sides, trees[None])
            family_counts = family.count(trees[language]) if family.count else {}
            counts |= {name: family_counts[name] for name in needed_counts(family.indices)}
            if language and LEFT_OUT[language] not in counts:
                left_out = (len(side.sentences) - len(_side_in(language, side).sentences) for side in sides)
                counts[LEFT_OUT[language]] = np.fromiter(left_out, np.int64)
        return {name: column[len(context) :] for name, column in counts.items()}


def _trees_in(language: Language, sides: Sequence[Side], all_trees: Trees) -> Trees:
    """Returns the trees of the sentences in one language."""
    if all(sentence.language == language for sentence in all_trees.words.sentences):
        return all_trees
    return Trees(Words.of([_side_in(language, side) for side in sides]), all_trees.documents)


def _side_in(language: Language, side: Side) -> Side:
    return Side(side.text, [sentence for sentence in side.sentences if sentence.language == language])
