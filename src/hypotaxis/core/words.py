"""The words that measures count: those of many sides end to end, less punctuation."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, repeat

import numpy as np

from hypotaxis.core.arrays import Array, is_in, lengths, row_indices, row_offsets, string_array
from hypotaxis.core.constructions.clauses import Clauses
from hypotaxis.core.constructions.inventory import Inventory
from hypotaxis.core.hashing import stable_hash
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence, joined_heads
from hypotaxis.core.tree import depths, extents, kept_heads
from hypotaxis.core.tree_queries import Trees

UPOS = "X ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB".split()
RELATIONS = (
    "dep acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj det discourse dislocated expl fixed "
    "flat iobj list mark nmod nsubj nummod obj obl parataxis root vocative xcomp"
).split()
_UPOS_CODES = {name: code for code, name in enumerate(UPOS)}
_ARTICLES = frozenset("the The THE a A an An AN".split())
_COMMAS = frozenset("，,；;﹐､")


@cache
def relation_code(relation: str) -> int:
    """Returns a code that is the same for a relation and its subtypes."""
    return stable_hash(relation.partition(":")[0])


@cache
def _tag_mask(tags: tuple[str, ...]) -> Array:
    return np.array([name in tags for name in UPOS])


@dataclass(frozen=True)
class Words:
    """A batch of sides as columns, a row a word. Indices run through all sides.

    Punctuation is left out, and its dependents hang from its head.
    """

    counts: Array  # words on each side
    side: Array  # the side of each word
    sentence: Array  # the sentence of each word, as a place in `sentences`
    chinese: Array  # by the language of the word's sentence
    forms: Array
    heads: Array
    depths: Array
    relations: Array  # as `relation_code` gives them
    upos: Array  # places in UPOS
    commas: Array  # commas and semicolons before the word, counted from the very first side
    origins: Array  # where each side starts in `index`
    index: Array  # for each token, punctuation included: its word, or -1
    sentences: list[Sentence]

    @classmethod
    def of(cls, sides: Sequence[Side]) -> "Words":
        sentences = [sentence for side in sides for sentence in side.sentences]
        sentence_tokens = lengths(sentences)
        side_tokens = lengths(sides)
        forms = string_array(chain.from_iterable(sentence.words for sentence in sentences))
        tags = chain.from_iterable(sentence.upos.tolist() for sentence in sentences)
        upos = np.fromiter(map(_UPOS_CODES.get, tags, repeat(_UPOS_CODES["X"])), np.int64)
        relation_names = chain.from_iterable(sentence.relations.tolist() for sentence in sentences)
        relations = np.fromiter(map(relation_code, relation_names), np.int64)
        chinese = np.repeat(np.array([sentence.language == "zh" for sentence in sentences], bool), sentence_tokens)

        keep = (upos != _UPOS_CODES["PUNCT"]) & (relations != relation_code("punct"))
        index = np.where(keep, keep.cumsum() - 1, -1)
        head_tokens = kept_heads(joined_heads(sentences), keep)[keep]
        heads = np.append(index, -1)[head_tokens]
        side = row_indices(side_tokens)[keep]
        return cls(
            counts=np.bincount(side, minlength=len(sides)),
            side=side,
            sentence=row_indices(sentence_tokens)[keep],
            chinese=chinese[keep],
            forms=forms[keep],
            heads=heads,
            depths=depths(heads),
            relations=relations[keep],
            upos=upos[keep],
            commas=is_in(forms, _COMMAS).cumsum()[keep],
            origins=row_offsets(side_tokens)[:-1],
            index=index,
            sentences=sentences,
        )

    def __len__(self) -> int:
        return len(self.heads)

    def only(self, keep: Array) -> "Words":
        """Returns these words with the others left out, as punctuation is."""
        new_index = np.append(np.where(keep, keep.cumsum() - 1, -1), -1)
        heads = new_index[kept_heads(self.heads, keep)[keep]]
        columns = "side", "sentence", "chinese", "forms", "relations", "upos", "commas"
        return replace(
            self,
            counts=self.total(keep),
            heads=heads,
            depths=depths(heads),
            index=new_index[self.index],
            **{name: getattr(self, name)[keep] for name in columns},
        )

    @cached_property
    def _sentence_offsets(self) -> Array:
        """Where each word's sentence starts in its side's text."""
        return np.array([sentence.offset for sentence in self.sentences], np.int64)[self.sentence]

    @cached_property
    def starts(self) -> Array:
        """Where each word starts in its side's text."""
        return self.column("starts") + self._sentence_offsets

    @cached_property
    def ends(self) -> Array:
        return self.column("ends") + self._sentence_offsets

    def column(self, name: str) -> Array:
        """Returns a column of the sentences, such as `xpos`, or `relations` with their subtypes."""
        rows = [getattr(sentence, name) for sentence in self.sentences]
        return np.concatenate(rows or [np.empty(0, np.int64)])[self.index >= 0]

    @property
    def vectors(self) -> Array:
        return self.column("vectors")

    @cached_property
    def sizes(self) -> Array:
        """The number of words in each sentence."""
        return np.bincount(self.sentence, minlength=len(self.sentences))

    @cached_property
    def firsts(self) -> Array:
        """The first word of each sentence that has one."""
        return np.flatnonzero(np.diff(self.sentence, prepend=-1))

    @cached_property
    def extents(self) -> tuple[Array, Array]:
        """The first word of each word's subtree, and the one after its last."""
        return extents(self.heads)

    @cached_property
    def content(self) -> Array:
        """The mask of content words. A classifier is tagged as a noun, but English has nothing for it."""
        return self.tagged("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM") & ~self.related("clf")

    @cached_property
    def is_function_word(self) -> Array:
        """The mask of the words that one language may need where the other has none: articles, 的, 了 and the like."""
        is_article = self.related("det") & is_in(self.forms, _ARTICLES)
        return is_article | self.related("aux", "cop", "mark", "case", "clf", "cc", "expl", "discourse")

    @cached_property
    def follows_punctuation(self) -> Array:
        return np.diff(np.flatnonzero(self.index >= 0), prepend=-1) > 1

    @cached_property
    def trees(self) -> Trees:
        """Queries on these words, with each side as a document."""
        twin = copy(self)  # which does not point back here, so that a batch is freed as soon as it is done
        vars(twin)["extents"] = self.extents
        return Trees(twin, np.arange(len(self.counts)))

    @cached_property
    def constructions(self) -> Inventory:
        return Inventory(Clauses(self.trees))

    def tagged(self, *tags: str) -> Array:
        """Returns the mask of the words that have one of these universal tags."""
        return _tag_mask(tags)[self.upos]

    def total(self, values: Array, words: Array | slice = slice(None)) -> Array:
        """Returns the sum on each side of values that belong to these words, or to all."""
        return np.bincount(self.side[words], values, len(self.counts)).astype(np.int64)

    def sentence_total(self, values: Array) -> Array:
        """Returns the sum on each side of a value for each sentence, over those that have a word."""
        return self.total(values[self.sentence[self.firsts]], self.firsts)

    def dependents(self, chosen: Array) -> Array:
        """Returns how many of the chosen words hang from each word."""
        return np.bincount(self.heads[chosen & (self.heads >= 0)], minlength=len(self))

    def related(self, *relations: str) -> Array:
        """Returns the mask of the words that have one of these relations, or any subtype of it."""
        mask = self.relations == relation_code(relations[0])
        for relation in relations[1:]:
            mask |= self.relations == relation_code(relation)
        return mask
