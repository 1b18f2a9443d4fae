"""How alike two words or phrases are, by their vectors and their concepts."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import regex

from hypotaxis.core.arrays import Array, l2_normalize
from hypotaxis.core.errors import InputWarning
from hypotaxis.core.language import HAN
from hypotaxis.core.normalization import normalize
from hypotaxis.core.word_frequency import UNSEEN_ZIPF, zipf
from hypotaxis.core.word_vectors import WordVectors, shipped_vectors
from hypotaxis.parsing.parser import Parser
from hypotaxis.tasks.classification.features import Bag, concept_counts, general_idf, text_vectors
from hypotaxis.tasks.classification.hierarchy import Hierarchy

# Unrelated phrases, whose mean vector is what all short phrases of a language have in common.
_ENGLISH_PROBES = (
    "river,tax,doctor,music,engine,bread,anger,election,tooth,winter,ship,theory,to run,to sell,heavy,quiet,a new law,"
    "an old tree,the blue shirt,cold water,village,software,bird,marriage,iron,football,poem,army,price,illness"
).split(",")
_CHINESE_PROBES = (
    "河流,税,医生,音乐,发动机,面包,愤怒,选举,牙齿,冬天,船,理论,跑,出售,沉重,安静,新的法律,"
    "一棵老树,蓝色衬衫,冷水,村庄,软件,鸟,婚姻,铁,足球,诗,军队,价格,疾病"
).split(",")
_ALPHABETIC_WORD = regex.compile(r"(?V1)[\p{L}--\p{Han}]+")


def phrase_similarity(first: str, second: str, parser: Parser, hierarchy: Hierarchy) -> float:
    """Returns the cosine of their vectors, averaged with that of their concepts where one language has both.

    The vectors come from the shipped table or, if that lacks a word, from the parser.
    """
    phrases = [first.lower(), second.lower()]
    bags = [_as_headword(phrase, bag, hierarchy) for phrase, bag in zip(phrases, _parse(phrases, parser), strict=True)]
    _warn_of_unknown_words(phrases, bags, hierarchy)
    vectors = np.array(list(map(_table_vector, phrases, bags)))
    if not vectors.any(1).all():
        vectors = text_vectors(bags) - [_common_vector(parser, bag.has_chinese) for bag in bags]
    cosines = [_cosine(vectors)]
    counts, _ = concept_counts(bags, hierarchy)
    concepts = counts.dense()
    if bags[0].has_chinese == bags[1].has_chinese and concepts.any(1).all():
        cosines.append(_cosine(concepts))
    return round(float(np.mean(cosines)), 4)


def _parse(phrases: Sequence[str], parser: Parser) -> list[Bag]:
    return [Bag.of(side) for side in parser.sides(phrases, split=False, vectors=True)]


def _cosine(two_rows: Array) -> float:
    return np.prod(l2_normalize(two_rows), axis=0).sum()


def _table_vector(phrase: str, bag: Bag) -> Array:
    """Returns the sum of its words' vectors, in which rare words count more, or zeros if the table lacks one."""
    table = shipped_vectors()
    whole = normalize(phrase).strip()
    words = [whole] if whole in table else [form for form in bag.forms.elements() if form.isalnum()]
    parts = [part for word in words for part in _known_parts(word, table)]
    vectors = table.look_up(parts)
    return general_idf(parts) @ vectors * vectors.any(1).all()


def _known_parts(word: str, table: WordVectors) -> list[str]:
    """Cuts a Chinese word into the longest words that the table has, from its end, where its head is."""
    if not HAN.search(word):
        return [word]
    parts = []
    while word:
        endings = (word[start:] for start in range(len(word)))
        parts.append(next((ending for ending in endings if ending in table), word[-1]))
        word = word.removesuffix(parts[-1])
    return parts


@lru_cache(4)
def _common_vector(parser: Parser, chinese: bool) -> Array:
    probes = _CHINESE_PROBES if chinese else _ENGLISH_PROBES
    return text_vectors(_parse(probes, parser)).mean(0)


def _as_headword(phrase: str, bag: Bag, hierarchy: Hierarchy) -> Bag:
    """Takes a phrase whole if the hierarchy lists it, since a word in isolation is easily cut or tagged wrongly."""
    word = normalize(phrase).strip().casefold()
    if word in hierarchy.senses:
        return replace(bag, lemmas=Counter([(word, "")]))
    return bag


def _is_known(word: str, hierarchy: Hierarchy) -> bool:
    """A Chinese word is known too if it is a known one with a suffix, as 压力阀 is."""
    forms = [word, word[:-1]] if HAN.search(word) and len(word) > 2 else [word]
    return any(form in hierarchy.senses for form in forms) or zipf(forms).max() > UNSEEN_ZIPF


def _warn_of_unknown_words(phrases: Sequence[str], bags: Sequence[Bag], hierarchy: Hierarchy) -> None:
    words = _ALPHABETIC_WORD.findall(normalize(" ".join(phrases)))
    words += [word for bag in bags for word, _ in bag.lemmas if HAN.search(word)]
    unknown = [word for word in words if not _is_known(word, hierarchy)]
    if unknown:
        message = f"Not known as words, so the similarity says little: {', '.join(dict.fromkeys(unknown))}."
        warnings.warn(message, InputWarning, stacklevel=4)
