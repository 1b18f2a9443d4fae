"""The tools that hypotaxis is timed against, each as its makers advise running it."""

import spacy
from apted import APTED, Config
from simalign import SentenceAligner

ROOT = -1  # the position of the node above all sentences


def pipeline(name: str):
    """Returns a function that parses a list of lines with a spaCy pipeline."""
    nlp = spacy.load(name, exclude=["ner"])
    return lambda lines: list(nlp.pipe(lines))


class Node:
    """`position` and `relation` are those of a word."""

    def __init__(self, position, relation, children=()):
        self.position = position
        self.relation = relation
        self.children = list(children)


class Costs(Config):
    def __init__(self, links):
        self.links = links

    def rename(self, source, target):
        if (source.position, target.position) not in self.links:
            return 2  # a deletion and an insertion
        return int(source.relation != target.relation)


def _subtree(head) -> Node:
    children = []
    for token in *head.lefts, head, *head.rights:
        if not token.is_punct:
            children.append(Node(head.i, head.dep_) if token == head else _subtree(token))
    return Node(head.i, head.dep_, children)


def _tree(document) -> Node:
    """Builds the tree of the reconstruction cost: it has no punctuation, and each word is a leaf under its node."""
    return Node(ROOT, "", (_subtree(sentence.root) for sentence in document.sents))


def stack():
    """Chains spaCy's small pipelines, SimAlign on mBERT with its cheapest matching, and APTED."""
    parse_chinese = pipeline("zh_core_web_sm")
    parse_english = pipeline("en_core_web_sm")
    aligner = SentenceAligner("google-bert/bert-base-multilingual-cased", matching_methods="a")

    def analyze(chinese, english):
        distances = []
        for source, target in zip(parse_chinese(chinese), parse_english(english), strict=True):
            links = aligner.get_word_aligns([token.text for token in source], [token.text for token in target])
            costs = Costs({*links["inter"], (ROOT, ROOT)})
            distances.append(APTED(_tree(source), _tree(target), costs).compute_edit_distance())
        return distances

    return analyze
