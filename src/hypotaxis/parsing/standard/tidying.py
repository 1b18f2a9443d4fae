"""The standard's rules for whole trees: function words are leaves, and punctuation hangs from what it sets off."""

import numpy as np

from hypotaxis.core.arrays import Array, is_in, row_indices, row_offsets
from hypotaxis.core.tree import depths, extents, highest_with_edge, kept_heads

_LEAVES = frozenset("aux aux:pass case case:loc cc clf cop mark mark:adv mark:rel punct".split())
_NOMINALS = frozenset("dislocated iobj nmod nsubj nsubj:pass obj obl obl:agent obl:patient obl:tmod vocative".split())
_NOUN_TAGS = frozenset(["NOUN", "PROPN", "PRON"])
_OBLIQUES = frozenset("obl obl:agent obl:patient obl:tmod".split())
_SIGNS_OF_CLAUSE = frozenset(["cop", "csubj", "nsubj", "nsubj:pass"])
_OPENING_MARKS = frozenset("(（[【《“‘「『")
_CLOSING_MARKS = frozenset(")）]】》”’」』")


def _punctuation_heads(heads: Array, is_mark: Array, forms: Array, sentences: Array) -> Array:
    """Returns, for each mark, the highest phrase that ends before it or that begins after it."""
    tokens = np.append(np.flatnonzero(~is_mark), -1)  # of each word, and of the word -1
    word_of_token = np.append((~is_mark).cumsum() - 1, -1)
    word_heads = word_of_token[heads[~is_mark]]
    starts, ends = extents(word_heads)
    word_depths = depths(word_heads)

    marks = np.flatnonzero(is_mark)
    word_sentences = np.append(sentences[~is_mark], -1)
    before = word_of_token[marks]
    after = before + 1
    before[word_sentences[before] != sentences[marks]] = -1
    after[word_sentences[after] != sentences[marks]] = -1
    ending = np.append(highest_with_edge(ends - 1, word_depths), -1)[before]
    beginning = np.append(highest_with_edge(starts, word_depths), -1)[after]

    head_of_beginning = np.append(word_heads, -1)[beginning]
    continues_leftward = (head_of_beginning >= 0) & (head_of_beginning < beginning)
    takes_right = is_in(forms[marks], _OPENING_MARKS) | (continues_leftward & ~is_in(forms[marks], _CLOSING_MARKS))
    chosen = np.where((takes_right & (beginning >= 0)) | (ending < 0), beginning, ending)
    neighbours = np.maximum(before, after)  # for a mark between crossing arcs, where no phrase has its edge
    return tokens[np.where(chosen >= 0, chosen, neighbours)]


def tidy(heads: Array, relations: Array, upos: Array, forms: Array, counts: Array) -> tuple[Array, Array]:
    """Takes the columns of sentences with these numbers of words, and returns their heads and relations in order."""
    sentences = row_indices(counts)
    sentence_starts = row_offsets(counts)[sentences]
    heads = np.where(heads < 0, -1, heads + sentence_starts)
    is_leaf = is_in(relations, _LEAVES) & (heads >= 0)
    is_mark = is_leaf & (relations == "punct")
    stays = (relations == "conj") & ~np.append(is_mark, False)[heads]  # a function word may have a conjunct
    heads = np.where(stays, heads, kept_heads(heads, ~is_leaf))
    heads[is_mark] = _punctuation_heads(heads, is_mark, forms, sentences)

    is_noun_phrase = is_in(relations, _NOMINALS) & is_in(upos, _NOUN_TAGS)
    is_noun_phrase[heads[is_in(relations, _SIGNS_OF_CLAUSE)]] = False
    under_noun = is_in(relations, _OBLIQUES) & np.append(is_noun_phrase, False)[heads]
    return np.where(heads < 0, -1, heads - sentence_starts), np.where(under_noun, "nmod", relations)
