"""One pass of one network over a batch of sentences: words, tags, lemmas, trees and alignment vectors.

No sentence is padded and no scale depends on a batch, so a sentence's result is the same in any company.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from hypotaxis.core.arrays import Array, batches_by_length, l2_normalize, lengths, row_offsets, slices, string_array
from hypotaxis.core.language import detect_language
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.atoms import Atoms, Finder, Spans, find_atoms, word_edges, word_keys
from hypotaxis.parsing.decoding import best_trees
from hypotaxis.parsing.dictionary import network_rows, padded_positions
from hypotaxis.parsing.encoder import Encoder
from hypotaxis.parsing.labels import Labels
from hypotaxis.parsing.long_sentences import LONGEST_PIECE, in_stages

Graphs = Callable[[str, dict[str, Array]], list[Array]]  # runs the segmenter, the parser or the labeller
VECTOR_WIDTH = 96
_HALO = 8  # rows to each side that can change an atom's state
_BANNED = np.float32(-1e4)


def _words(texts: Sequence[str], atoms: Atoms, first: Array, last: Array) -> tuple[Array, list[str]]:
    """How many words each text has, and all of them."""
    counts = np.diff(np.searchsorted(first, row_offsets(atoms.counts)))
    origins = np.repeat(row_offsets(lengths(texts))[:-1], counts)
    return counts, list(slices("".join(texts), atoms.starts[first] + origins, atoms.ends[last] + origins))


@dataclass(frozen=True)
class Engine:
    labels: Labels
    dictionary: Array
    run: Graphs
    encoder: Encoder | None = None
    batch: int = 512  # atoms or words in one run; on a CPU, what stays in the cache
    whole_words: Finder | None = None
    longest: int = LONGEST_PIECE

    def parse(self, texts: Sequence[str], words: Sequence[Spans] | None = None) -> list[Sentence]:
        """Each text is one sentence, and holds at least one atom."""
        if not texts:
            return []
        atoms = find_atoms(texts, words, self.whole_words)
        states, first, last = self._segment(atoms)
        counts, forms = _words(texts, atoms, first, last)
        starts, ends = atoms.starts[first], atoms.ends[last]
        heads, relations, tags, rules, vectors = in_stages(
            lambda at, sizes: self._parse_words(atoms, states, first[at], last[at], sizes),
            np.arange(len(first)),
            counts,
            string_array(forms),
            self.longest,
        )
        names = string_array(self.labels.relations)[relations]
        upos, xpos, features = self._tag_parts[:, tags]
        lemmas = string_array(map(self._lemma, forms, upos, xpos, string_array(self.labels.lemmas)[rules]))
        columns = starts, ends, lemmas, upos, xpos, features, heads, names, vectors
        edges = row_offsets(counts).tolist()
        return [
            Sentence(text, detect_language(simple), *[column[start:end] for column in columns])  # type: ignore[arg-type]
            for text, simple, start, end in zip(texts, atoms.texts, edges, edges[1:], strict=False)
        ]

    def words(self, texts: Sequence[str]) -> list[list[str]]:
        """Each text's words alone, in a fraction of the time."""
        atoms = find_atoms(texts, None, self.whole_words)
        counts, forms = _words(texts, atoms, *self._segment(atoms)[1:])
        return [forms[start:end] for start, end in pairwise(row_offsets(counts).tolist())]

    @cached_property
    def _lemma(self) -> Callable[[str, str, str, str], str]:
        return lru_cache(1 << 16)(self.labels.lemma)

    @cached_property
    def _tag_parts(self) -> Array:
        return np.array([tag.split(" ") for tag in self.labels.tags], object).T

    def _segment(self, atoms: Atoms) -> tuple[Array, Array, Array]:
        """Each atom's state, and each word's first and last atom."""
        inputs, at = {"atoms": network_rows(atoms, self.dictionary).astype(np.int64)}, padded_positions(atoms.counts)
        size = len(inputs["atoms"])
        if self.encoder:
            context = self.encoder.context(atoms)
            inputs["context"] = np.zeros((size, context.shape[1]), np.float32)
            inputs["context"][at] = context
        states, logits = np.empty(0, np.float32), np.empty(len(at), np.float32)
        for start in range(0, size, self.batch):
            low, own = max(start - _HALO, 0), slice(*np.searchsorted(at, [start, start + self.batch]))
            given = {key: rows[low : start + self.batch + _HALO] for key, rows in inputs.items()}
            state, logit = self.run("segmenter", given)
            states = states if start else np.empty((len(at), state.shape[1]), np.float32)
            states[own], logits[own] = state[at[own] - low], logit[at[own] - low]
        return states, *word_edges(np.where(atoms.begins == 0, logits > 0, atoms.begins > 0))

    def _parse_words(self, atoms: Atoms, states: Array, first: Array, last: Array, counts: Array) -> tuple[Array, ...]:
        """Each word's head, relation, tag, lemma rule and vector."""
        keys, marks = word_keys(atoms.features[:, 0], first, last), atoms.marks[first] & atoms.marks[last]
        tags, rules, heads, relations = np.empty((4, len(first)), np.int64)
        vectors = np.empty((len(first), VECTOR_WIDTH), np.float32)
        not_punctuation = _BANNED * (self._tag_parts[0] != "PUNCT")
        root, punct = self.labels.relations.index("root"), self.labels.relations.index("punct")
        for at in batches_by_length(counts, self.batch):
            given = {"states": states, "first": first[at], "last": last[at], "keys": keys[at]}
            arcs, below, above, vectors[at], tag_scores, rule_scores = self.run("parser", given)
            tag_scores[marks[at]] += not_punctuation
            tags[at], rules[at], heads[at] = tag_scores.argmax(2), rule_scores.argmax(2), best_trees(arcs)
            governors = np.where(heads[at] < 0, np.arange(at.shape[1]), heads[at])
            (scores,) = self.run("labeller", {"below": below, "above": above, "heads": governors})
            scores[..., root] = _BANNED
            relations[at] = scores.argmax(2)
        relations[marks] = punct
        relations[heads < 0] = root
        return heads, relations, tags, rules, l2_normalize(vectors)
