"""Trees as flat columns of numbers, from which training batches are cut."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import torch

from hypotaxis.core.arrays import Array, chunks, lengths, row_offsets, string_array
from hypotaxis.core.batching import Ragged
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.atoms import Atoms, find_atoms, spans_of, word_edges, word_keys
from hypotaxis.parsing.dictionary import GAP, network_rows, padded_positions
from hypotaxis.parsing.encoder import tokenize
from hypotaxis.parsing.engine import VECTOR_WIDTH
from hypotaxis.parsing.labels import Labels, inflection_key, lemma_rule
from hypotaxis.parsing.networks.device import DEVICE, Batch
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.parsing.standard.gsd import follows_gsd
from hypotaxis.parsing.standard.tidying import tidy

IGNORED_LABEL = -100  # the code that torch's cross entropy skips
MIN_LABEL_COUNT = 2  # of a tag or a lemma rule, for a network to learn it

_WORD_COLUMNS = "first", "last", "keys", "heads", "tags", "lemmas", "relations"
_INFLECTING_TAGS = "NOUN", "VERB", "ADJ", "ADV", "AUX"
_MIN_LEMMA_AGREEMENT = 0.8  # the share of a form's uses that must have the same lemma
_MIN_CONFORMING_SHARE = 0.9  # of the sentences of a treebank in the standard
_CHUNK_WORDS = 100_000  # that are encoded at a time
_INT8_SCALE = 127


def _tags(sentence: Sentence) -> Iterable[str]:
    return map(" ".join, zip(sentence.upos, sentence.xpos, sentence.features, strict=True))


def _lemma_rules(sentence: Sentence) -> Iterable[str]:
    return map(lemma_rule, sentence.words, sentence.lemmas)


def _lemma_table(sentences: Sequence[Sentence]) -> dict[str, str]:
    """Returns the lemmas of inflected words, where the treebank nearly always agrees. Rules miss the irregular ones."""
    lemma_counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word, upos, xpos, lemma in zip(sentence.words, sentence.upos, sentence.xpos, sentence.lemmas, strict=True):
            if word.isascii() and upos in _INFLECTING_TAGS:
                lemma_counts[inflection_key(word, upos, xpos)][lemma] += 1
    table = {}
    for key, counts in lemma_counts.items():
        ((lemma, count),) = counts.most_common(1)
        is_inflected = not key.startswith(f"{lemma} ")
        if count >= _MIN_LEMMA_AGREEMENT * counts.total() and lemma.islower() and is_inflected:
            table[key] = lemma
    return table


def _follow_standard(sentences: Sequence[Sentence]) -> bool:
    """Tells whether the Chinese trees keep the standard's rules, so that a parser of them may be held to those."""
    conforming = []
    for sentence in sentences:
        if sentence.language == "zh":
            forms = string_array(sentence.words)
            heads, _ = tidy(sentence.heads, sentence.relations, sentence.upos, forms, np.array([len(sentence)]))
            conforming.append(np.array_equal(heads, sentence.heads) and not follows_gsd(sentence))
    return sum(conforming) >= _MIN_CONFORMING_SHARE * len(conforming)


def inventory(sentences: Sequence[Sentence], min_count: int = MIN_LABEL_COUNT) -> Labels:
    """Returns every relation, and the tags and lemma rules that occur at least `min_count` times."""

    def frequent(counts: Counter[str]) -> list[str]:
        return [label for label, count in counts.most_common() if count >= min_count]

    tags = Counter(tag for sentence in sentences for tag in _tags(sentence))
    rules = Counter(rule for sentence in sentences for rule in _lemma_rules(sentence))
    relations = dict.fromkeys(relation for sentence in sentences for relation in sentence.relations)
    return Labels(
        frequent(tags), frequent(rules), list(relations), _lemma_table(sentences), _follow_standard(sentences)
    )


def _label_codes(known_labels: Sequence[str], rows: Iterable[Iterable[str]]) -> Array:
    codes = {label: code for code, label in enumerate(known_labels)}
    return np.array([codes.get(label, IGNORED_LABEL) for row in rows for label in row])


def _word_rows(sentences: Sequence[Sentence], atoms: Atoms, labels: Labels) -> Array:
    """Returns [words, _WORD_COLUMNS]. Atoms and heads are counted within the sentence, and a root heads itself."""
    first, last = word_edges(atoms.begins > 0)
    sentence_starts = np.repeat(row_offsets(atoms.counts)[:-1], lengths(sentences))
    heads = [np.where(sentence.heads < 0, np.arange(len(sentence)), sentence.heads) for sentence in sentences]
    columns = [
        first - sentence_starts,
        last - sentence_starts,
        word_keys(atoms.features[:, 0], first, last),
        np.concatenate(heads),
        _label_codes(labels.tags, map(_tags, sentences)),
        _label_codes(labels.lemmas, map(_lemma_rules, sentences)),
        _label_codes(labels.relations, (sentence.relations for sentence in sentences)),
    ]
    return np.column_stack(columns)


def _int8_vectors(sentence: Sentence) -> Array:
    """Returns [words, VECTOR_WIDTH], all zero for a sentence without alignment vectors."""
    if sentence.vectors is None:
        return np.zeros((len(sentence), VECTOR_WIDTH), np.int8)
    return (sentence.vectors * _INT8_SCALE).round().astype(np.int8)


def _encode(sentences: Sequence[Sentence], model: ParsingNetwork) -> dict[str, Ragged]:
    atoms = find_atoms([sentence.text for sentence in sentences], spans_of(sentences))
    atom_rows = network_rows(atoms, model.dictionary)
    columns = {
        "atoms": Ragged.of(atom_rows, atoms.counts + GAP),
        "words": Ragged.of(_word_rows(sentences, atoms, model.labels), lengths(sentences)),
    }
    if model.encoder:
        pieces, covers = tokenize(model.encoder.tokenizer, atoms)
        padded_covers = np.zeros((len(atom_rows), 2), np.int64)
        padded_covers[padded_positions(atoms.counts)] = covers
        columns["pieces"] = Ragged.of(np.concatenate(pieces), lengths(pieces))
        columns["covers"] = Ragged.of(padded_covers, atoms.counts + GAP)
    else:
        columns["vectors"] = Ragged.of(np.concatenate(list(map(_int8_vectors, sentences))), lengths(sentences))
    return columns


def _concatenate(parts: Sequence[Ragged]) -> Ragged:
    return Ragged.of(np.concatenate([part.values for part in parts]), np.concatenate([part.counts for part in parts]))


class Corpus:
    """Sentences, encoded for one network.

    Attributes:
        chinese: Whether each sentence is Chinese.
        sizes: The length of each sentence: in pieces for a teacher, and in words for a student.
        columns: `atoms` and `words`. A student's also have `vectors`. A teacher's have the encoder's `pieces`, and
            `covers`, the first and last piece of each atom.
    """

    def __init__(self, sentences: Iterable[Sentence], model: ParsingNetwork) -> None:
        parts: dict[str, list[Ragged]] = defaultdict(list)
        is_chinese = []
        for chunk in chunks(sentences, len, _CHUNK_WORDS):
            for name, column in _encode(chunk, model).items():
                parts[name].append(column)
            is_chinese += [sentence.language == "zh" for sentence in chunk]
        self.chinese = np.array(is_chinese)
        self.columns = {name: _concatenate(parts.pop(name)) for name in list(parts)}
        self.sizes = self.columns["pieces" if model.encoder else "words"].counts

    def take(self, indices: Array) -> Batch:
        """Returns these sentences: their atoms end to end, and their words and pieces padded, with masks."""
        atoms = self.columns["atoms"]
        atom_counts = atoms.counts[indices]
        words, mask = self.columns["words"].padded(indices)
        words[..., :2] += row_offsets(atom_counts)[:-1, None, None]  # `first` and `last` count through the batch
        batch = dict(zip(_WORD_COLUMNS, np.moveaxis(words, -1, 0), strict=True))
        batch["atoms"] = atoms.packed(indices).astype(np.int64)
        batch["mask"] = mask
        if "vectors" in self.columns:
            batch["vectors"], _ = self.columns["vectors"].padded(indices)
        else:
            batch["pieces"], batch["piece_mask"] = self.columns["pieces"].padded(indices)
            row_starts = np.repeat(np.arange(len(indices)) * batch["pieces"].shape[1], atom_counts)
            batch["covers"] = self.columns["covers"].packed(indices) + row_starts[:, None]
        return {name: torch.from_numpy(np.ascontiguousarray(array)).to(DEVICE) for name, array in batch.items()}
