"""Given and random trees, for tests that must not depend on the shipped parser.

A spec writes a tree as `word/head/relation[/UPOS]` with spaces between, and counts heads from 1.
"""

from dataclasses import replace
from itertools import product

import numpy as np
from hypothesis import strategies as st

from hypotaxis.core.segment import Side
from hypotaxis.io.formats.conllu import read_conllu

RELATIONS = "nsubj", "obj", "advcl", "acl:relcl", "acl", "amod"


def conllu(spec):
    """Returns a spec as CoNLL-U. A word without a tag is a noun, or punctuation if its relation says so."""
    rows = []
    for number, token in enumerate(spec.split(), 1):
        word, head, relation, *given_tag = token.split("/")
        default_tag = "PUNCT" if relation == "punct" else "NOUN"
        tag = given_tag[0] if given_tag else default_tag
        rows.append(f"{number}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n")
    return "".join(rows) + "\n"


def tree(spec):
    _, sentence = next(read_conllu(conllu(spec).split("\n"), "test"))
    return sentence


def side(*specs):
    """Returns a side with a sentence for each spec. Its text has a space after each word but the last."""
    sentences = []
    offset = 0
    for spec in specs:
        sentences.append(replace(tree(spec), offset=offset))
        offset += len(sentences[-1].text) + 1
    return Side(" ".join(sentence.text for sentence in sentences), sentences)


def links(text):
    """Reads links such as `0-1 1-0`."""
    return np.array([pair.split("-") for pair in text.split()], np.int64).reshape(-1, 2)


def path(heads, word):
    """Returns the word and its ancestors, or None on a cycle."""
    visited = []
    while word >= 0:
        if word in visited:
            return None
        visited.append(word)
        word = heads[word]
    return visited


def all_trees(size):
    """Yields the heads of every tree over so many words."""
    for heads in product(range(-1, size), repeat=size):
        if heads.count(-1) == 1 and all(path(heads, word) for word in range(size)):
            yield heads


@st.composite
def heads(draw, most=9):
    """Draws the heads of a tree of at most so many words."""
    order = draw(st.permutations(range(draw(st.integers(1, most)))))
    drawn = [-1] * len(order)
    for position, word in enumerate(order[1:], 1):
        drawn[word] = order[draw(st.integers(0, position - 1))]
    return drawn


@st.composite
def specs(draw, most=9):
    tokens = []
    for head in draw(heads(most)):
        relation = "root" if head < 0 else draw(st.sampled_from(RELATIONS))
        tokens.append(f"w/{head + 1}/{relation}")
    return " ".join(tokens)


@st.composite
def segments(draw):
    """Draws a source and a target of up to two sentences each, and links between them."""
    sentences = st.lists(specs(6), max_size=2)
    source = side(*draw(sentences))
    target = side(*draw(sentences))
    possible_links = list(product(range(len(source)), range(len(target))))
    drawn = draw(st.lists(st.sampled_from(possible_links), max_size=8, unique=True)) if possible_links else []
    return source, target, np.array(drawn, np.int64).reshape(-1, 2)


def joined(side):
    """Returns a side's heads, and its relations without subtypes, through all its sentences."""
    all_heads = []
    relations = []
    for sentence in side.sentences:
        words_before = len(all_heads)
        all_heads += [head + words_before if head >= 0 else -1 for head in sentence.heads.tolist()]
        relations += [relation.partition(":")[0] for relation in sentence.relations]
    return all_heads, relations


def groups(word_links):
    """Returns the connected sets of links, each as its source words and its target words."""
    components = []
    for source_word, target_word in word_links.tolist():
        source_words = {source_word}
        target_words = {target_word}
        untouched = []
        for sources, targets in components:
            if source_word in sources or target_word in targets:
                source_words |= sources
                target_words |= targets
            else:
                untouched.append((sources, targets))
        components = [*untouched, (source_words, target_words)]
    return components
