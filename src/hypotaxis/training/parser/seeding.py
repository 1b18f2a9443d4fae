"""Starts a new student's tables from a pretrained encoder's word vectors, so that it knows words it has not met."""

from collections.abc import Container, Mapping

import numpy as np
import regex
import torch
from torch import Tensor

from hypotaxis.core.arrays import Array, row_offsets
from hypotaxis.parsing.atoms import find_atoms, word_keys
from hypotaxis.parsing.networks.layers import SECOND_HASH_DIVISOR
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.parsing.networks.pretrained import EncoderConfig, PretrainedEncoder
from hypotaxis.training.parser.distil import principal_axes

VECTOR_DEVIATION = 0.3  # three times that of the tables' random start
PLACEMENT_ROUNDS = 20

_WORD_START = "▁"  # SentencePiece's mark
_HAN_WORD = regex.compile(r"\p{Han}+")


def _whole_words(vocabulary: Mapping[str, int], english_words: Container[str]) -> tuple[dict[str, int], ...]:
    """Returns the ids of the pieces that are Chinese words, and of those that are English ones."""
    marks_word_starts = _WORD_START in vocabulary
    chinese: dict[str, int] = {}
    english: dict[str, int] = {}
    for piece in sorted(vocabulary, key=vocabulary.__getitem__):  # the commonest spelling of a word comes first
        word = piece.removeprefix(_WORD_START).lower()
        if _HAN_WORD.fullmatch(piece):
            chinese.setdefault(word, vocabulary[piece])
        elif word in english_words and (piece.startswith(_WORD_START) or not marks_word_starts):
            english.setdefault(word, vocabulary[piece])
    return chinese, english


@torch.no_grad()
def _place(table: Tensor, keys: Array, vectors: Array) -> None:
    """Moves rows until those of each word's keys [words, keys] add up to its vector, as nearly as collisions allow."""
    rows = torch.from_numpy(keys.astype(np.int64) % len(table)).to(table.device)
    targets = torch.from_numpy(vectors[:, : table.shape[1]]).to(table)
    keys_per_word = rows.shape[1]
    sharers = torch.bincount(rows.flatten(), minlength=len(table)).clamp(min=1)[:, None] * keys_per_word
    for _ in range(PLACEMENT_ROUNDS):
        residuals = (targets - table[rows].sum(1)).repeat_interleave(keys_per_word, 0)
        table += torch.zeros_like(table).index_add(0, rows.flatten(), residuals) / sharers


def seed_tables(student: ParsingNetwork, encoder_name: str, english_words: Container[str]) -> None:
    """Sets the rows of the words in the encoder's vocabulary to the principal components of their embeddings.

    `english_words`, in lower case, tells the English pieces of a multilingual encoder from those of other languages.
    """
    encoder = PretrainedEncoder(EncoderConfig(encoder_name, layers=1, frozen=1))
    embeddings = encoder.embeddings.word_embeddings.weight.numpy()
    words: list[str] = []
    centred = []
    for piece_ids in _whole_words(encoder.tokenizer.get_vocab(), english_words):
        language_vectors = embeddings[list(piece_ids.values())]
        centred.append(language_vectors - language_vectors.mean(0))
        words += piece_ids
    word_table = student.parser.words.weight
    vectors = np.concatenate(centred)
    vectors = vectors @ principal_axes(vectors, word_table.shape[1])
    vectors *= VECTOR_DEVIATION / vectors.std()

    atoms = find_atoms(words)
    forms = atoms.features[:, 0]
    edges = row_offsets(atoms.counts)
    keys = word_keys(forms, edges[:-1], edges[1:] - 1)
    _place(word_table, np.column_stack([keys, keys // SECOND_HASH_DIVISOR]), vectors)

    form_table = student.segmenter.tables.get_parameter("0.weight")
    is_one_atom = atoms.counts == 1
    _place(form_table, forms[edges[:-1][is_one_atom], None], vectors[is_one_atom])
