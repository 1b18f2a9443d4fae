"""One pass of one network over a batch of sentences: words, tags, lemmas, trees and alignment vectors.

A sentence's padding depends on its own length alone, and no scale on a batch, so its result is the same in any company.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from hypotaxis.core.arrays import Array, l2_normalize, lengths, padded_batches, row_offsets, slices, string_array
from hypotaxis.core.language import Language, detect_language
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.tree import heads_counted_through
from hypotaxis.parsing.atoms import MAY_BEGIN, MUST_BEGIN, Atoms, SpanFinder, Spans, find_atoms, word_edges, word_keys
from hypotaxis.parsing.decoding import best_trees
from hypotaxis.parsing.dictionary import network_rows, padded_positions
from hypotaxis.parsing.encoder import Encoder
from hypotaxis.parsing.labels import Labels
from hypotaxis.parsing.long_sentences import MAX_PIECE_WORDS, parse_in_stages
from hypotaxis.parsing.standard.constraints import Constraints
from hypotaxis.parsing.standard.tidying import tidy

GraphRunner = Callable[[str, dict[str, Array]], list[Array]]  # runs the segmenter, the parser or the labeller
ENGLISH_PARSER = "english_parser"  # the graph of a network that has a scorer for each language
VECTOR_WIDTH = 96
_RECEPTIVE_FIELD = 8  # rows to each side that can change an atom's state
_BANNED = np.float32(-1e4)


@dataclass(frozen=True, slots=True)
class _Segmentation:
    """Texts as the segmenter has read them. Each word runs from atom `first` to atom `last`."""

    atoms: Atoms
    states: Array  # [atoms and the gaps between texts, width]
    rows: Array  # of each atom in `states`
    first: Array
    last: Array

    @property
    def word_counts(self) -> Array:
        return np.diff(np.searchsorted(self.first, row_offsets(self.atoms.counts)))

    @property
    def spans(self) -> Spans:
        return self.atoms.starts[self.first], self.atoms.ends[self.last]

    def forms(self, texts: Sequence[str]) -> list[str]:
        """Returns all words, as the untouched texts spell them."""
        starts, ends = self.spans
        offsets = np.repeat(row_offsets(lengths(texts))[:-1], self.word_counts)
        return list(slices("".join(texts), starts + offsets, ends + offsets))


@dataclass(frozen=True)
class Engine:
    labels: Labels
    dictionary: Array
    run: GraphRunner
    encoder: Encoder | None = None
    batch_size: int = 512  # atoms or words in one run; on a CPU, what stays in the cache
    whole_words: SpanFinder | None = None
    max_piece_words: int = MAX_PIECE_WORDS
    length_step: int = 8  # sentences are padded to a multiple of this, so that a few runs serve many lengths
    scorer_per_language: bool = False

    def parse(self, texts: Sequence[str], words: Sequence[Spans] | None = None) -> list[Sentence]:
        """Parses each text as one sentence. Each must hold an atom."""
        return parse_by_language(lambda _: self, texts, words)

    def parse_in(self, language: Language, texts: Sequence[str], words: Sequence[Spans] | None) -> list[Sentence]:
        """Parses texts of one language. Chinese trees are held to the standard, if the network learned it."""
        constraints = self._constraints if language == "zh" and self.labels.follow_standard else None
        graph = ENGLISH_PARSER if language == "en" and self.scorer_per_language else "parser"
        segmentation = self._segment(find_atoms(texts, words, self.whole_words))
        forms = segmentation.forms(texts)
        word_counts = segmentation.word_counts
        heads, relation_codes, tag_codes, rule_codes, vectors = parse_in_stages(
            lambda positions, counts: self._parse_words(graph, segmentation, positions, counts, constraints),
            np.arange(len(forms)),
            word_counts,
            string_array(forms),
            self.max_piece_words,
        )
        relations = string_array(self.labels.relations)[relation_codes]
        upos, xpos, features = self._tag_parts[:, tag_codes]
        lemma_rules = string_array(self.labels.lemmas)[rule_codes]
        lemmas = string_array(map(self._lemma, forms, upos, xpos, lemma_rules))
        if constraints:
            heads, relations = tidy(heads, relations, upos, string_array(forms), word_counts)
        columns = *segmentation.spans, lemmas, upos, xpos, features, heads, relations, vectors
        word_ranges = pairwise(row_offsets(word_counts).tolist())
        return [
            Sentence(text, language, *[column[start:end] for column in columns])  # type: ignore[arg-type]
            for text, (start, end) in zip(texts, word_ranges, strict=True)
        ]

    def words(self, texts: Sequence[str]) -> list[list[str]]:
        """Returns each text's words alone, in a fraction of the time."""
        segmentation = self._segment(find_atoms(texts, None, self.whole_words))
        forms = segmentation.forms(texts)
        return [forms[start:end] for start, end in pairwise(row_offsets(segmentation.word_counts).tolist())]

    @cached_property
    def _lemma(self) -> Callable[[str, str, str, str], str]:
        return lru_cache(1 << 16)(self.labels.lemma)

    @cached_property
    def _constraints(self) -> Constraints:
        return Constraints(self.labels)

    @cached_property
    def _tag_parts(self) -> Array:
        """The UPOS, XPOS and features [3, tags] of each tag."""
        return np.array([tag.split(" ") for tag in self.labels.tags], object).T

    @cached_property
    def _only_punctuation_tags(self) -> Array:
        return _BANNED * (self._tag_parts[0] != "PUNCT")

    def _segment(self, atoms: Atoms) -> _Segmentation:
        rows = network_rows(atoms, self.dictionary).astype(np.int64)
        atom_rows = padded_positions(atoms.counts)
        inputs = {"atoms": rows}
        if self.encoder:
            context = self.encoder.context(atoms)
            inputs["context"] = np.zeros((len(rows), context.shape[1]), np.float32)
            inputs["context"][atom_rows] = context

        states = np.empty(0, np.float32)
        logits = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), self.batch_size):
            end = start + self.batch_size
            window = slice(max(start - _RECEPTIVE_FIELD, 0), end + _RECEPTIVE_FIELD)
            window_states, window_logits = self.run(
                "segmenter", {name: array[window] for name, array in inputs.items()}
            )
            if start == 0:  # only now is the width known
                states = np.empty((len(rows), window_states.shape[1]), np.float32)
            inner = slice(start - window.start, end - window.start)
            states[start:end] = window_states[inner]
            logits[start:end] = window_logits[inner]
        begins_word = np.where(atoms.begins == MAY_BEGIN, logits[atom_rows] > 0, atoms.begins == MUST_BEGIN)
        return _Segmentation(atoms, states, atom_rows, *word_edges(begins_word))

    def _parse_words(
        self, graph: str, segmentation: _Segmentation, positions: Array, counts: Array, constraints: Constraints | None
    ) -> tuple[Array, ...]:
        """Parses the words at these positions, in rows of these lengths.

        Returns each word's head, the codes of its relation, tag and lemma rule, and its vector.
        """
        atoms = segmentation.atoms
        first = segmentation.first[positions]
        last = segmentation.last[positions]
        keys = word_keys(atoms.features[:, 0], first, last)
        is_punctuation = atoms.is_punctuation[first] & atoms.is_punctuation[last]
        first_rows = segmentation.rows[first]
        last_rows = segmentation.rows[last]

        tags, rules, heads, relations = np.empty((4, len(positions)), np.int64)
        vectors = np.empty((len(positions), VECTOR_WIDTH), np.float32)
        arc_scores: list[Array] = []
        batches = []
        for padded, mask in padded_batches(counts, self.batch_size, self.length_step):
            inputs = {"first": first_rows[padded], "last": last_rows[padded], "keys": keys[padded], "mask": mask}
            padded_scores, *outputs = self.run(graph, {"states": segmentation.states} | inputs)
            batch = padded[mask]
            rel_dep, rel_head, vectors[batch], tag_scores, rule_scores = (x.reshape(len(batch), -1) for x in outputs)
            rules[batch] = rule_scores.argmax(1)
            sizes = mask.sum(1)
            arc_scores += [scores[:size, :size] for scores, size in zip(padded_scores, sizes.tolist(), strict=True)]
            batches.append((batch, sizes, rel_dep, rel_head, tag_scores))

        if batches:  # trees cost least when all are decoded at once
            heads[np.concatenate([batch for batch, *_ in batches])] = best_trees(arc_scores, bool(constraints))
        for batch, sizes, rel_dep, rel_head, tag_scores in batches:
            relations[batch] = self._label(
                rel_dep, rel_head, heads_counted_through(heads[batch], sizes), is_punctuation[batch], constraints
            )
            tag_scores[is_punctuation[batch]] += self._only_punctuation_tags
            tags[batch] = constraints.tags(tag_scores, relations[batch]) if constraints else tag_scores.argmax(1)
        return heads, relations, tags, rules, l2_normalize(vectors)

    def _label(
        self, rel_dep: Array, rel_head: Array, heads: Array, is_punctuation: Array, constraints: Constraints | None
    ) -> Array:
        """Returns the code of each word's relation. The words are end to end, and `heads` counts through them."""
        root_code = self.labels.relations.index("root")
        # The root is its own head here. Stored graphs fix the names of the inputs.
        head_indices = np.where(heads < 0, np.arange(len(heads)), heads)
        inputs = {"below": rel_dep[None], "above": rel_head[None], "heads": head_indices[None]}
        ((scores,),) = self.run("labeller", inputs)
        scores[:, root_code] = _BANNED
        codes = constraints.relations(scores, heads) if constraints else scores.argmax(1)
        codes[is_punctuation] = self.labels.relations.index("punct")
        codes[heads < 0] = root_code
        return codes


def parse_by_language(
    engine: Callable[[Language], Engine], texts: Sequence[str], words: Sequence[Spans] | None
) -> list[Sentence]:
    """Parses each text as one sentence, with the engine for its language."""
    languages = list(map(detect_language, texts))
    parsed: dict[int, Sentence] = {}
    for language in set(languages):
        indices = [index for index, text_language in enumerate(languages) if text_language == language]
        given_words = [words[index] for index in indices] if words else None
        sentences = engine(language).parse_in(language, [texts[index] for index in indices], given_words)
        parsed.update(zip(indices, sentences, strict=True))
    return [parsed[index] for index in range(len(texts))]
