"""A tree of linked nodes, for rules that change its words and arcs one at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from hypotaxis.core.arrays import Array, l2_normalize, string_array
from hypotaxis.core.normalization import normalize
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.standard.tidying import tidy


@dataclass(eq=False, slots=True)
class Node:
    """A word. Nodes compare by their place in the text. `form` is in Simplified characters."""

    form: str
    start: int
    end: int
    upos: str
    relation: str
    vector: Array | None
    head: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)  # in the order of the text

    def __lt__(self, other: "Node") -> bool:
        return self.start < other.start

    def dependents(self, *relations: str) -> list["Node"]:
        return [child for child in self.children if child.relation in relations]

    def dependent(self, *relations: str) -> "Node | None":
        return next((child for child in self.children if child.relation in relations), None)

    def subtree(self) -> list["Node"]:
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
        return sorted(nodes)

    def attach(self, head: "Node | None", relation: str | None = None, upos: str | None = None) -> None:
        """Hangs this node from another, which must not be below it."""
        if self.head:
            self.head.children.remove(self)
        self.head = head
        if head:
            head.children.append(self)
            head.children.sort()
        self.relabel(relation or self.relation, upos)

    def relabel(self, relation: str, upos: str | None = None) -> None:
        self.relation = relation
        self.upos = upos or self.upos

    def promote(self, relation_of_head: str, upos_of_head: str | None = None) -> None:
        """Takes the place of this node's head, which then hangs from it and keeps its other dependents."""
        head = self.head
        assert head
        self.attach(head.head, head.relation)
        head.attach(self, relation_of_head, upos_of_head)

    def adopt_dependents(self, other: "Node") -> None:
        for child in list(other.children):
            child.attach(self)


class EditableTree:
    """A sentence as nodes. Punctuation is set aside, and attached by rule when the sentence is put together again."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self.text = normalize(sentence.text)
        vectors = [None] * len(sentence) if sentence.vectors is None else sentence.vectors
        columns = sentence.starts.tolist(), sentence.ends.tolist(), sentence.upos, sentence.relations, vectors
        nodes = [
            Node(self.text[start:end], start, end, upos, relation, vector)
            for start, end, upos, relation, vector in zip(*columns, strict=True)
        ]
        for node, head in zip(nodes, sentence.heads.tolist(), strict=True):
            if head >= 0:
                node.attach(nodes[head])
        self.words = []
        self._marks = []
        for node in nodes:
            if node.relation == "punct" and node.head:
                node.head.adopt_dependents(node)
                node.attach(None)
                self._marks.append(node)
            else:
                self.words.append(node)

    def __iter__(self) -> Iterator[Node]:
        """Yields the words from the left. A word that is merged away meanwhile is passed over."""
        return (word for word in list(self.words) if word.form)

    def text_between(self, left: Node, right: Node) -> str:
        return self.text[left.end : right.start]

    def merge(self, dependent: Node, upos: str | None = None) -> None:
        """Joins a word to its head, which must stand right beside it."""
        head = dependent.head
        assert head
        head.adopt_dependents(dependent)
        dependent.attach(None)
        self.words.remove(dependent)
        dependent.form = ""
        head.start = min(head.start, dependent.start)
        head.end = max(head.end, dependent.end)
        head.form = self.text[head.start : head.end]
        head.upos = upos or head.upos
        if head.vector is not None:
            head.vector = l2_normalize(head.vector + dependent.vector)

    def split_off(self, word: Node, length: int, upos: str, relation: str) -> Node:
        """Makes a dependent of a word's first characters, and returns it."""
        prefix = Node(word.form[:length], word.start, word.start + length, upos, relation, word.vector)
        word.start += length
        word.form = word.form[length:]
        prefix.attach(word)
        self.words.insert(self.words.index(word), prefix)
        return prefix

    def sentence(self) -> Sentence:
        """Returns the tree as it now is. The standard has no features, and a word is its own lemma."""
        root = next(word for word in self.words if not word.head)
        for mark in self._marks:
            mark.head = root
        nodes = sorted(self.words + self._marks)
        indices: dict[Node | None, int] = {node: index for index, node in enumerate(nodes)}
        upos = string_array(node.upos for node in nodes)
        heads, relations = tidy(
            np.array([indices.get(node.head, -1) for node in nodes]),
            string_array(node.relation if node.head else "root" for node in nodes),
            upos,
            string_array(node.form for node in nodes),
            np.array([len(nodes)]),
        )
        text = self._sentence.text
        return replace(
            self._sentence,
            starts=np.array([node.start for node in nodes]),
            ends=np.array([node.end for node in nodes]),
            lemmas=string_array(text[node.start : node.end] for node in nodes),
            upos=upos,
            xpos=string_array("_" * len(nodes)),
            features=string_array("_" * len(nodes)),
            heads=heads,
            relations=relations,
            vectors=None if self._sentence.vectors is None else np.array([node.vector for node in nodes]),
        )
