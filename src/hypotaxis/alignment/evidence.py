"""What speaks for a link between each Chinese word of a segment and each English one."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from hypotaxis.alignment.lexicon import SCORES, Lexicon
from hypotaxis.alignment.word_keys import (
    CHARACTERS,
    LETTERS,
    chinese_keys,
    copy_key,
    english_key,
    letters,
    lexicon_spelling,
    sounds,
)
from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.sentence import Sentence, joined_heads

TAGS = "X NOUN PROPN VERB ADJ ADV NUM PRON DET ADP AUX PART CCONJ SCONJ PUNCT".split()
RELATIONS = "dep compound flat nmod amod nummod clf case mark det aux cop advmod nsubj obj".split()
PLANES = 3 * SCORES + 3
_TAG_CODES, _RELATION_CODES = ({name: code for code, name in enumerate(names)} for names in (TAGS, RELATIONS))
_SPELT = np.dtype([("chinese", "u4", CHARACTERS + 1), ("english", "u4"), ("copy", "u4"), ("letters", "u1", LETTERS)])


@dataclass(frozen=True, slots=True)
class LinkableWords:
    """The words of one side of a segment, through all its sentences."""

    spelt: Array
    sounds: Array
    vectors: Array
    syntax: Array  # a row a word: its tag, its relation, and the distance to its head, which is 0 for a root

    def __len__(self) -> int:
        return len(self.spelt)

    def __getitem__(self, words: slice | Array) -> "LinkableWords":
        return LinkableWords(self.spelt[words], self.sounds[words], self.vectors[words], self.syntax[words])

    def __add__(self, other: "LinkableWords") -> "LinkableWords":
        return LinkableWords.joined([self, other])

    @classmethod
    def joined(cls, parts: Sequence["LinkableWords"]) -> "LinkableWords":
        return cls(*(np.concatenate([getattr(part, own.name) for part in parts]) for own in fields(cls)))


@lru_cache(1 << 10)
def _relation_code(relation: str) -> int:
    return _RELATION_CODES.get(relation.partition(":")[0], 0)


class Evidence:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self._pinyin = lexicon, str.maketrans(dict(lexicon.pinyin))
        self._spelt = lru_cache(1 << 16)(self._spell)

    def _spell(self, word: str) -> bytes:
        word = lexicon_spelling(word)
        return array("I", [*chinese_keys(word), english_key(word), copy_key(word)]).tobytes() + letters(
            word, self._pinyin
        )

    def linkable(self, sides: Sequence[Sequence[Sentence]]) -> list[LinkableWords]:
        """Every side has a sentence, and every sentence its vectors."""
        sentences = list(chain.from_iterable(sides))
        if not sentences:
            return []
        spelt = np.frombuffer(b"".join(map(self._spelt, chain.from_iterable(s.words for s in sentences))), _SPELT)
        tags = [_TAG_CODES.get(tag, 0) for tag in chain.from_iterable(s.upos.tolist() for s in sentences)]
        relations = list(map(_relation_code, chain.from_iterable(s.relations.tolist() for s in sentences)))
        heads, sizes = joined_heads(sentences), lengths(sentences)
        reach = np.where(heads < 0, 0, heads - np.arange(len(heads)))
        vectors = np.concatenate([np.asarray(sentence.vectors) for sentence in sentences])
        words = LinkableWords(spelt, sounds(spelt["letters"]), vectors, np.column_stack([tags, relations, reach]))
        edges = row_offsets(sizes)[row_offsets(lengths(sides))].tolist()
        return [words[start:end] for start, end in pairwise(edges)]

    def planes(self, chinese: LinkableWords, english: LinkableWords) -> Array:
        """[PLANES, Chinese words, English words]: the lexicon's scores for the word, their mean and their highest over
        its characters, and how alike the two are in meaning, in sound and as copies.
        """
        ours, theirs = chinese.spelt, english.spelt
        keys = ours["chinese"].T
        present = keys > 0
        scores = np.zeros((SCORES, *keys.shape, len(theirs)), np.float32)
        scores[:, present] = self.lexicon.scores(keys[present], theirs["english"])
        planes = np.empty((PLANES, len(ours), len(theirs)), np.float32)
        planes[:SCORES] = scores[:, 0]
        planes[SCORES : 2 * SCORES] = scores[:, 1:].sum(1) / np.maximum(present[1:].sum(0, np.float32), 1)[:, None]
        planes[2 * SCORES : 3 * SCORES] = scores[:, 1:].max(1)
        planes[-3] = chinese.vectors @ english.vectors.T
        planes[-2] = chinese.sounds @ english.sounds.T
        planes[-1] = ours["copy"][:, None] == theirs["copy"]
        return planes
