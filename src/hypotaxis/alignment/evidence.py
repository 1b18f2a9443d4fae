"""What speaks for a link between each Chinese word of a segment and each English one."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import chain, pairwise, repeat

import numpy as np

from hypotaxis.alignment.lexicon import SCORE_COUNT, SCORE_STEP, Lexicon
from hypotaxis.alignment.word_keys import (
    MAX_CHARACTERS,
    ROMANIZED_BYTES,
    chinese_keys,
    copy_key,
    english_key,
    lexicon_spelling,
    romanize,
    sound_vectors,
)
from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.categorical import Categorical
from hypotaxis.core.sentence import Sentence, joined_heads

# Stored linkers depend on these orders. The first of each stands for all that are not listed.
TAGS = "X NOUN PROPN VERB ADJ ADV NUM PRON DET ADP AUX PART CCONJ SCONJ PUNCT".split()
RELATIONS = "dep compound flat nmod amod nummod clf case mark det aux cop advmod nsubj obj".split()

# The planes of evidence. First come the lexicon's scores: of the word, and their mean and maximum over its characters.
WORD_PLANES = slice(0, SCORE_COUNT)
CHARACTER_MEAN_PLANES = slice(SCORE_COUNT, 2 * SCORE_COUNT)
CHARACTER_MAX_PLANES = slice(2 * SCORE_COUNT, 3 * SCORE_COUNT)
COSINE_PLANE, SOUND_PLANE, COPY_PLANE, PLANES = range(3 * SCORE_COUNT, 3 * SCORE_COUNT + 4)

_TAG_CODES = {tag: code for code, tag in enumerate(TAGS)}
_RELATION_CODES = {relation: code for code, relation in enumerate(RELATIONS)}
_KEYS = np.dtype(
    [("chinese", "u4", MAX_CHARACTERS + 1), ("english", "u4"), ("copy", "u4"), ("romanized", "u1", ROMANIZED_BYTES)]
)


@dataclass(frozen=True, slots=True)
class LinkableWords:
    """The words of one side of a segment, through all its sentences."""

    keys: Array  # of the type `_KEYS`
    sounds: Array
    vectors: Array
    syntax: Array  # [words, 3]: the tag, the relation, and the distance to the head, which is 0 for a root

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, words: slice | Array) -> "LinkableWords":
        return LinkableWords(self.keys[words], self.sounds[words], self.vectors[words], self.syntax[words])

    def __add__(self, other: "LinkableWords") -> "LinkableWords":
        return LinkableWords.joined([self, other])

    @classmethod
    def joined(cls, parts: Sequence["LinkableWords"]) -> "LinkableWords":
        return cls(*(np.concatenate([getattr(part, column.name) for part in parts]) for column in fields(cls)))

    @property
    def is_punctuation(self) -> Array:
        return self.syntax[:, 0] == _TAG_CODES["PUNCT"]


def _relation_code(relation: str) -> int:
    return _RELATION_CODES.get(relation.partition(":")[0], 0)


def _syntax(sentences: Sequence[Sentence]) -> Array:
    tags = chain.from_iterable(sentence.upos.tolist() for sentence in sentences)
    relations = chain.from_iterable(sentence.relations.tolist() for sentence in sentences)
    heads = joined_heads(sentences)
    head_distances = np.where(heads < 0, 0, heads - np.arange(len(heads)))
    tag_codes = np.fromiter(map(_TAG_CODES.get, tags, repeat(0)), np.int64)
    return np.column_stack([tag_codes, Categorical.of(relations).map(_relation_code, np.int64), head_distances])


class Evidence:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._pinyin = str.maketrans(dict(lexicon.pinyin))
        self._cached_keys = lru_cache(1 << 16)(self._packed_keys)

    def _packed_keys(self, word: str) -> bytes:
        word = lexicon_spelling(word)
        hashes = array("I", [*chinese_keys(word), english_key(word), copy_key(word)])
        return hashes.tobytes() + romanize(word, self._pinyin)

    def linkable(self, sides: Sequence[Sequence[Sentence]]) -> Iterator[LinkableWords]:
        """Describes the words of each side. Every side must have a sentence, and every sentence its vectors."""
        sentences = list(chain.from_iterable(sides))
        if not sentences:
            return
        forms = Categorical.of(chain.from_iterable(sentence.words for sentence in sentences))
        keys = np.frombuffer(b"".join(map(self._cached_keys, forms.categories)), _KEYS)
        sounds = sound_vectors(keys["romanized"])
        syntax = _syntax(sentences)
        side_offsets = row_offsets(lengths(sentences))[row_offsets(lengths(sides))]
        for side, (start, end) in zip(sides, pairwise(side_offsets.tolist()), strict=True):
            codes = forms.codes[start:end]
            vectors = np.concatenate([np.asarray(sentence.vectors) for sentence in side])
            yield LinkableWords(keys.take(codes), sounds.take(codes, 0), vectors, syntax[start:end])

    def planes(self, chinese: LinkableWords, english: LinkableWords) -> Array:
        """Returns the evidence [PLANES, Chinese words, English words]."""
        keys = chinese.keys["chinese"].T  # [the word and its characters, words]
        has_key = keys > 0
        scores = np.zeros((*keys.shape, SCORE_COUNT, len(english)), np.uint8)
        scores[has_key] = self.lexicon.quantized_scores(keys[has_key], english.keys["english"]).swapaxes(0, 1)
        character_counts = np.maximum(has_key[1:].sum(0, np.float32), 1)

        planes = np.empty((PLANES, len(chinese), len(english)), np.float32)
        planes[WORD_PLANES] = scores[0].swapaxes(0, 1)
        planes[CHARACTER_MEAN_PLANES] = scores[1:].sum(0, np.uint8).swapaxes(0, 1)
        planes[CHARACTER_MAX_PLANES] = scores[1:].max(0).swapaxes(0, 1)
        planes[:COSINE_PLANE] *= SCORE_STEP
        planes[CHARACTER_MEAN_PLANES] /= character_counts[:, None]
        np.matmul(chinese.vectors, english.vectors.T, out=planes[COSINE_PLANE])
        np.matmul(chinese.sounds, english.sounds.T, out=planes[SOUND_PLANE])
        planes[COPY_PLANE] = chinese.keys["copy"][:, None] == english.keys["copy"]
        return planes
