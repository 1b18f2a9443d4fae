"""Given and random trees for the tests."""

from itertools import product

import numpy as np
from hypothesis import strategies as st

from hypotaxis.core.segment import Side
from hypotaxis.io.formats.conllu import read_conllu

RELATIONS = "nsubj", "obj", "advcl", "acl:relcl", "acl", "amod"


def conllu(spec):
    """Returns CoNLL-U from `word/head/relation[/UPOS]` with spaces between, heads counted from 1."""
    rows = []
    for number, item in enumerate(spec.split(), 1):
        word, head, relation, *upos = item.split("/")
        tag = upos[0] if upos else "PUNCT" if relation == "punct" else "NOUN"
        rows.append(f"{number}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n")
    return "".join(rows) + "\n"


def tree(spec):
    return next(read_conllu(conllu(spec).split("\n"), "test"))[1]


def side(*specs):
    return Side("", [tree(spec) for spec in specs])


def links(text):
    return np.array([pair.split("-") for pair in text.split()], np.int64).reshape(-1, 2)


def path(heads, word):
    """Returns the word and its ancestors, or None on a cycle."""
    words = []
    while word >= 0:
        if word in words:
            return None
        words.append(word)
        word = heads[word]
    return words


def all_trees(size):
    for heads in product(range(-1, size), repeat=size):
        if heads.count(-1) == 1 and all(path(heads, word) for word in range(size)):
            yield heads


@st.composite
def heads(draw, most=9):
    order = draw(st.permutations(range(draw(st.integers(1, most)))))
    tree_heads = [-1] * len(order)
    for place, word in enumerate(order[1:], 1):
        tree_heads[word] = order[draw(st.integers(0, place - 1))]
    return tree_heads


@st.composite
def specs(draw, most=9):
    return " ".join(
        f"w/{head + 1}/{'root' if head < 0 else draw(st.sampled_from(RELATIONS))}" for head in draw(heads(most))
    )


@st.composite
def segments(draw):
    """Draws two sides of up to two sentences, and links between them."""
    source, translation = (side(*draw(st.lists(specs(6), max_size=2))) for _ in range(2))
    cells = list(product(range(len(source)), range(len(translation))))
    chosen = draw(st.lists(st.sampled_from(cells), max_size=8, unique=True)) if cells else []
    return source, translation, np.array(chosen, np.int64).reshape(-1, 2)


def joined(side):
    """Returns a side's heads and relations through all its sentences."""
    all_heads = []
    relations = []
    for sentence in side.sentences:
        all_heads += [head + len(all_heads) if head >= 0 else -1 for head in sentence.heads.tolist()]
        relations += [relation.split(":")[0] for relation in sentence.relations]
    return all_heads, relations


def groups(pairs):
    """Returns connected sets of links, as (source words, translation words), by merging until nothing changes."""
    components = []
    for i, j in pairs.tolist():
        touched = [group for group in components if i in group[0] or j in group[1]]
        merged = {i}.union(*(group[0] for group in touched)), {j}.union(*(group[1] for group in touched))
        components = [group for group in components if group not in touched] + [merged]
    return components
