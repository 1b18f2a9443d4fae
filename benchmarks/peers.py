"""The tools that hypotaxis is timed against, each as its makers advise running it."""

import spacy
from apted import APTED, Config
from simalign import SentenceAligner


def pipeline(name: str):
    """Parses a list of lines."""
    nlp = spacy.load(name, exclude=["ner"])
    return lambda lines: list(nlp.pipe(lines))


class Node:
    def __init__(self, label, children=()):
        self.label, self.children = label, list(children)


class Costs(Config):
    def __init__(self, links):
        self.links = links

    def rename(self, one, other):
        return int(one.label[1] != other.label[1]) if (one.label[0], other.label[0]) in self.links else 2


def _tree(document) -> Node:
    """The tree that the reconstruction cost is defined on: no punctuation, and each word a leaf of its own node."""

    def node(token):
        label, below = (token.i, token.dep_), [*token.lefts, token, *token.rights]
        return Node(label, (Node(label) if own == token else node(own) for own in below if not own.is_punct))

    return Node((-1, ""), (node(sentence.root) for sentence in document.sents))


def stack():
    """spaCy's small pipelines, SimAlign on mBERT with its cheapest matching, and APTED."""
    parsers = pipeline("zh_core_web_sm"), pipeline("en_core_web_sm")
    aligner = SentenceAligner("google-bert/bert-base-multilingual-cased", matching_methods="a")

    def analyze(chinese, english):
        distances = []
        for pair in zip(parsers[0](chinese), parsers[1](english), strict=True):
            links = aligner.get_word_aligns(*([token.text for token in side] for side in pair))["inter"]
            distances.append(APTED(*map(_tree, pair), Costs({*links, (-1, -1)})).compute_edit_distance())
        return distances

    return analyze
