"""A hierarchy of concepts: WordNet, or a thesaurus in the format of Cilin."""

import math
import operator
import os
import re
from collections import ChainMap, Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, reduce
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import regex

from hypotaxis.core.atomic import output_paths
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import HAN
from hypotaxis.core.normalization import normalize
from hypotaxis.io.file import File
from hypotaxis.io.lines import open_lines
from hypotaxis.tasks.classification.lazy_table import LazyTable

Concepts = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None  # WordNet's folders, and thesauri

MAX_SENSES = 3  # of a word
SENSE_RANK_EXPONENT = 1.5  # a sense's weight falls with this power of its rank
DECAY = 0.85  # the share of its weight that each step up the hierarchy keeps
GLOSS_WEIGHT = 0.6  # of a word in a sense's definition
SAMPLING_STRIDE = 23  # the concepts' frequencies are counted on one word in so many
WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}

_WORDNET_FOLDERS = "/usr/share/wordnet", "/usr/local/WordNet-3.0/dict", "~/nltk_data/corpora/wordnet"
_WORDNET_FILES = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
# WordNet's pointers that lead up: kind, instance, topic, what an adjective pertains to, part, member.
_UPWARD_POINTERS = frozenset(["@", "@i", ";c", "\\", "#p", "#m"])
_DERIVED_FROM = "+"
_SIMILAR_TO = "&"
_SATELLITE = "s"  # an adjective that stands under a head adjective
_GLOSS_WORD = re.compile(r"[a-z]{3,}")

_CILIN_LINE = regex.compile(
    r"""
    (?<code> [a-z][a-z] \d\d [a-z] \d\d )  # five levels, as in Aa01A01
    [=\#@]?                                # synonyms, related words, or a word that stands alone
    [\s,]+ (?<words> .* )
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_CILIN_CODE_LENGTHS = 7, 5, 4, 2, 1  # from a group of words up to the top level


def _merged(earlier: Any, later: Any) -> Mapping[str, Sequence[str]]:
    """Stands for `earlier | later`, without decoding their entries."""
    return ChainMap(later, earlier)


@dataclass(frozen=True)
class Hierarchy:
    senses: Mapping[str, Sequence[str]]  # by `word` and by `word pos`, the commonest first
    parents: Mapping[str, Sequence[str]]
    gloss_words: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of each sense, each after a ~
    stored_frequencies: Mapping[str, int] = field(default_factory=dict)  # counting `frequencies` takes long

    def __or__(self, other: "Hierarchy") -> "Hierarchy":
        return Hierarchy(
            _merged(self.senses, other.senses),
            _merged(self.parents, other.parents),
            _merged(self.gloss_words, other.gloss_words),
        )

    def senses_of(self, word: str, tag: str) -> Sequence[str]:
        """Returns the word's first senses in this part of speech, or else in any."""
        senses = self.senses.get(f"{word} {WORDNET_POS.get(tag)}") or self.senses.get(word, ())
        return senses[:MAX_SENSES]

    def concepts(self, word: str, tag: str = "") -> dict[str, float]:
        """Returns the word's senses and all above them, with weights that fall with a sense's rank and with height."""
        senses = self.senses_of(word, tag)
        shares = [1 / rank**SENSE_RANK_EXPONENT for rank in range(1, len(senses) + 1)]
        weights: dict[str, float] = defaultdict(float)
        for sense, share in zip(senses, shares, strict=True):
            weight = share / sum(shares)
            for gloss_word in self.gloss_words.get(sense, ()):
                weights[gloss_word] += GLOSS_WEIGHT * weight
            for level in self._levels_from(sense):
                for concept in level:
                    weights[concept] += weight
                weight *= DECAY
        return weights

    def _levels_from(self, sense: str) -> Iterator[list[str]]:
        """Yields the sense, then its parents, then theirs, and so on, with each concept once."""
        level = [sense]
        seen = {sense}
        while level:
            yield level
            parents = (parent for concept in level for parent in self.parents.get(concept, ()) if parent not in seen)
            level = list(dict.fromkeys(parents))
            seen.update(level)

    @cached_property
    def frequencies(self) -> Counter[str]:
        """For each concept, how many of a sample of the words have it."""
        if self.stored_frequencies:
            return Counter(self.stored_frequencies)
        parents_of = cache(lambda concept: self.parents.get(concept, ()))
        frequencies: Counter[str] = Counter()
        for word in islice(self.senses, 0, None, SAMPLING_STRIDE):  # as `concepts`, but far quicker without weights
            level = set(self.senses_of(word, ""))
            reached = level.union(*(self.gloss_words.get(sense, ()) for sense in level))
            while level := set().union(*map(parents_of, level)) - reached:
                reached |= level
            frequencies.update(reached)
        return Counter(dict(sorted(frequencies.items())))  # in an order that is the same in every run

    @cached_property
    def _sample_size(self) -> float:
        return len(self.senses) / SAMPLING_STRIDE + 2  # smoothed, so that every idf is positive

    @cached_property
    def concept_vector(self) -> Callable[[str, str], dict[str, float]]:
        """Gives the concepts of a word and tag as a unit vector, in which those that fewer words have count more."""
        return lru_cache(1 << 15)(self._concept_vector)

    def _concept_vector(self, word: str, tag: str) -> dict[str, float]:
        concepts = self.concepts(word, tag)
        if not concepts and len(word) > 1 and HAN.match(word):
            # A Chinese word that is not listed has the concepts of its two ends.
            size = 2 if len(word) > 2 else 1
            concepts = dict(Counter(self.concepts(word[:size])) + Counter(self.concepts(word[-size:])))
        weights = {
            concept: weight * math.log(self._sample_size / (self.frequencies[concept] + 1))
            for concept, weight in concepts.items()
        }
        norm = math.hypot(*weights.values())
        return {concept: weight / norm for concept, weight in weights.items()}


def _wordnet_entries(path: Path) -> list[str]:
    """Returns the lines of one of WordNet's files, less the licence, which is indented."""
    with File(path).open() as stream:
        lines = stream.read().decode("utf-8-sig", "replace").split("\n")
    return [line for line in lines if line[:1].strip()]


def _synsets_of(index_line: str) -> list[str]:
    """Returns a word's first senses. `man wndb` has the format of these lines, and of those of the data files."""
    _, pos, count, *cells = index_line.split()
    return [pos + offset for offset in cells[-int(count) :][:MAX_SENSES]]


def _split_synset(data_line: str) -> tuple[list[str], int, str]:
    """Returns the cells before the gloss, the position after the last word among them, and the gloss."""
    head, _, gloss = data_line.partition("|")
    cells = head.split()
    return cells, 4 + 2 * int(cells[3], 16), gloss


def _parents_of(data_line: str) -> list[str]:
    cells, words_end, _ = _split_synset(data_line)
    _, lexicographer_file, synset_type = cells[:3]
    pointer_count = int(cells[words_end])
    parents = []
    for start in range(words_end + 1, words_end + 1 + 4 * pointer_count, 4):
        symbol, target_offset, target_pos = cells[start : start + 3]
        towards_noun = symbol == _DERIVED_FROM or (symbol == _SIMILAR_TO and synset_type == _SATELLITE)
        if symbol in _UPWARD_POINTERS or (synset_type != "n" and towards_noun):
            parents.append(target_pos.replace(_SATELLITE, "a") + target_offset)
    return [*dict.fromkeys(parents), f"field{lexicographer_file}"]


def _gloss_words_of(data_line: str) -> list[str]:
    cells, words_end, gloss = _split_synset(data_line)
    definition = gloss.partition('"')[0]  # its examples are in quotes
    words = _GLOSS_WORD.findall(" ".join([*cells[4:words_end:2], definition]).lower())
    return [f"~{word.removesuffix('s')}" for word in dict.fromkeys(words)]


def _wordnet_table(folder: Path, lines: Mapping[str, str], parse: Callable[[str], list[str]]) -> LazyTable[list[str]]:
    def parse_or_refuse(line: str) -> list[str]:
        try:
            return parse(line)
        except (ValueError, IndexError):
            raise InputError(f"The WordNet in {folder} is damaged. Install it again.") from None

    return LazyTable(lines, parse_or_refuse)


def _read_wordnet(folder: Path) -> Hierarchy:
    index_lines: dict[str, str] = {}
    data_lines = {}
    for suffix, pos in _WORDNET_FILES.items():
        for line in _wordnet_entries(folder / f"index.{suffix}"):
            lemma = line.partition(" ")[0]
            if "_" not in lemma:
                index_lines[f"{lemma} {pos}"] = line
                index_lines.setdefault(lemma, line)
        for line in _wordnet_entries(folder / f"data.{suffix}"):
            data_lines[pos + line.partition(" ")[0]] = line
    return Hierarchy(
        _wordnet_table(folder, index_lines, _synsets_of),
        _wordnet_table(folder, data_lines, _parents_of),
        _wordnet_table(folder, data_lines, _gloss_words_of),
    )


def _read_thesaurus(path: Path, encoding: str | None) -> Hierarchy:
    senses = defaultdict[str, list[str]](list)
    parents = {}
    for line in open_lines(path, "thesaurus", encoding):
        match = _CILIN_LINE.match(line.strip())
        if not match:
            continue
        code = match["code"]
        for length, parent_length in pairwise(_CILIN_CODE_LENGTHS):
            parents[code[:length]] = [code[:parent_length]]
        first_word, *other_words = regex.split(r"[\s,]+", normalize(match["words"]).casefold().strip(", "))
        senses[first_word].insert(0, code)  # a group is named after its first word, so this is that word's main sense
        for word in other_words:
            senses[word].append(code)
    if not senses:
        raise InputError(f"{path} is no thesaurus. Give WordNet's folder, or lines such as: Aa01A01= 人 士 人物")
    return Hierarchy(dict(senses), parents)


@lru_cache(2)
def _read_versions(versions: tuple[tuple[Path, int], ...], encoding: str | None) -> Hierarchy:
    """Reads paths that come with the times of their last change, so that the cache forgets a changed one."""
    hierarchies = [_read_wordnet(path) if path.is_dir() else _read_thesaurus(path, encoding) for path, _ in versions]
    return reduce(operator.or_, hierarchies) if hierarchies else Hierarchy({}, {})


def read_hierarchy(paths: Iterable[str | os.PathLike[str]], encoding: str | None = None) -> Hierarchy:
    """Reads WordNet's folders and thesauri into one hierarchy. They stay loaded until they change."""
    versions = tuple((path, path.stat().st_mtime_ns if path.exists() else 0) for path in map(Path, paths))
    return _read_versions(versions, encoding)


def find_wordnet() -> Path | None:
    """Returns the folder of an installed WordNet, if there is one."""
    for name in filter(None, [os.environ.get("WNSEARCHDIR"), *_WORDNET_FOLDERS]):
        folder = Path(name).expanduser()
        if (folder / "data.noun").exists():
            return folder
    return None


def load_hierarchy(concepts: Concepts, encoding: str | None = None) -> Hierarchy:
    """Reads a user's concepts, together with the installed WordNet unless they include one."""
    paths = output_paths(concepts)
    if not any(path.is_dir() for path in paths):
        installed = find_wordnet()
        if installed:
            paths = [installed, *paths]
    return read_hierarchy(paths, encoding)
