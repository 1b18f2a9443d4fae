"""Where a translator's embeddings start from: CBOW on its training text, or a parent with another vocabulary."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from hypotaxis.core.arrays import Array, lengths, row_indices, row_offsets
from hypotaxis.tasks.translation.networks.batches import EncodedPairs, Pair
from hypotaxis.tasks.translation.networks.translator import TorchTranslator
from hypotaxis.tasks.translation.vocabulary import UNKNOWN, WORD_START, Vocabulary

CBOW_WINDOW = 4  # pieces on each side
CBOW_BATCH = 1_024
CBOW_EPOCHS = 8
CBOW_MIN_STEPS = 100
CBOW_MAX_STEPS = 3_000
CBOW_LEARNING_RATE = 0.02
_INITIAL_SHRINKING = 10  # the divisor of the table's values that CBOW starts from
SHARED_NEGATIVES = 256  # drawn for a whole batch
NEGATIVES_PER_PIECE = 5  # together, the shared ones weigh as much as so many
NOISE_EXPONENT = 0.75  # negatives are drawn by this power of their frequency, as in word2vec


def initialize_by_cbow(translator: TorchTranslator, texts: Sequence[str]) -> None:
    pairs = [Pair("", text, translator.targets[0]) for text in texts]
    sentences = EncodedPairs.encode(pairs, translator.vocabulary).columns["target"]
    table = translator.network.table
    table.data = train_cbow(sentences.values, sentences.counts, table.data)


def train_cbow(piece_ids: Array, sentence_lengths: Array, table: Tensor) -> Tensor:
    """Returns a table that Mikolov's continuous bag of words has learned from sentences that are given end to end.

    The embeddings keep the length that they had, and those of the pieces that the text lacks stay as they were.
    """
    pieces = torch.from_numpy(piece_ids.astype(np.int64))
    sentence_of_piece = torch.from_numpy(row_indices(sentence_lengths))
    frequencies = torch.bincount(pieces, minlength=len(table))
    inputs = (table.detach().cpu() / _INITIAL_SHRINKING).requires_grad_()
    outputs = torch.zeros(table.shape, requires_grad=True)
    optimizer = torch.optim.Adam([inputs, outputs], CBOW_LEARNING_RATE)
    window = torch.tensor([*range(-CBOW_WINDOW, 0), *range(1, CBOW_WINDOW + 1)])

    steps = min(max(CBOW_EPOCHS * len(pieces) // CBOW_BATCH, CBOW_MIN_STEPS), CBOW_MAX_STEPS)
    for _ in range(steps):
        centres = torch.randint(len(pieces), (CBOW_BATCH,))
        neighbours = (centres[:, None] + window) % len(pieces)  # [batch, window]
        in_sentence = (sentence_of_piece[neighbours] == sentence_of_piece[centres, None]).float()
        weights = in_sentence / in_sentence.sum(1, keepdim=True).clamp(min=1)
        contexts = F.embedding_bag(pieces[neighbours], inputs, mode="sum", per_sample_weights=weights)
        positive_scores = (contexts * F.embedding(pieces[centres], outputs)).sum(1)
        negatives = torch.multinomial(frequencies**NOISE_EXPONENT, SHARED_NEGATIVES, replacement=True)
        negative_scores = contexts @ F.embedding(negatives, outputs).T
        loss = F.softplus(-positive_scores).mean() + NEGATIVES_PER_PIECE * F.softplus(negative_scores).mean()
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()

    in_text = frequencies > 0
    learned = inputs.detach()
    directions = F.normalize(learned - learned[in_text].mean(0)).to(table.device)
    return torch.where(in_text[:, None].to(table.device), directions * table.norm(dim=1, keepdim=True), table)


def replace_vocabulary(parent: TorchTranslator, vocabulary: Vocabulary) -> TorchTranslator:
    """Returns a translator with the parent's layers, and with its embeddings carried over to another vocabulary."""
    child = TorchTranslator.create(parent.network.config, vocabulary, parent.targets)
    weights = parent.network.state_dict()
    for name in "table", "bias":
        weights[name] = transfer_rows(weights[name], parent.vocabulary, vocabulary)
    child.network.load_state_dict(weights)
    return child


def transfer_rows(rows: Tensor, old: Vocabulary, new: Vocabulary) -> Tensor:
    """Returns a row for each new piece: its old one, or else the mean of those of the old pieces that spell it."""
    spellings = [_spell(piece, old) for piece in new.pieces]
    piece_ids = torch.tensor([piece_id for spelling in spellings for piece_id in spelling])
    offsets = torch.from_numpy(row_offsets(lengths(spellings))[:-1])
    means = F.embedding_bag(piece_ids, rows.detach().cpu().reshape(len(rows), -1), offsets, mode="mean")
    return means.reshape(len(spellings), *rows.shape[1:])


def _spell(piece: str, vocabulary: Vocabulary) -> list[int]:
    """Returns the ids that spell a piece, by the tokenizer that needs fewer unknown pieces, and then fewer pieces."""
    if piece in vocabulary.ids:
        return [vocabulary.ids[piece]]
    spellings = []
    for tokenizer in vocabulary.source_tokenizer, vocabulary.target_tokenizer:
        first, *rest = tokenizer.encode(piece.replace(WORD_START, " "), return_type=str) or [UNKNOWN]
        if not piece.startswith(WORD_START):
            first = first.removeprefix(WORD_START)  # a tokenizer puts a space before all text
        pieces = [first, *rest] if first else rest
        spellings.append(vocabulary.to_ids(pieces or [UNKNOWN]))
    unknown_id = vocabulary.ids[UNKNOWN]
    return min(spellings, key=lambda piece_ids: (piece_ids.count(unknown_id), len(piece_ids)))
