"""Trains a teacher on treebanks."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from hypotaxis.core.arrays import Array, ragged_ranges
from hypotaxis.core.batching import Ragged, token_batches
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.networks.device import DEVICE, USE_BFLOAT16, mixed_precision
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.parsing.networks.pretrained import PretrainedEncoder
from hypotaxis.training.loop import adam
from hypotaxis.training.parser.corpus import Corpus
from hypotaxis.training.parser.losses import parse_loss
from hypotaxis.training.parser.stage import Stage

BATCH_PIECES = 3_000 if DEVICE == "cuda" else 500
LEARNING_RATE = 8e-4
FROZEN_STATE_DROPOUT = 0.05
MAX_PIECES = 512  # that an encoder reads at once; longer sentences are not trained on


@torch.no_grad()
def _frozen_states(encoder: PretrainedEncoder, corpus: Corpus) -> Ragged:
    """Returns the output of the frozen layers for each piece. It is the same in every epoch, so they run once."""
    pieces = corpus.columns["pieces"]
    states = np.zeros((len(pieces.values), encoder.embeddings.word_embeddings.embedding_dim), np.float16)
    by_size = np.argsort(corpus.sizes)
    for indices in token_batches(corpus.sizes, BATCH_PIECES, by_size[corpus.sizes[by_size] <= MAX_PIECES]):
        batch = corpus.take(indices)
        mask = batch["piece_mask"]
        with mixed_precision():
            batch_states = encoder.lower(batch["pieces"].masked_fill(~mask, encoder.padding), mask)
        rows = ragged_ranges(pieces.starts[indices], pieces.counts[indices])
        states[rows] = batch_states[mask].half().cpu().numpy()
    return Ragged.of(states, pieces.counts)


def teach(model: ParsingNetwork, trees: Sequence[Sentence], stage: Stage) -> None:
    """Trains the encoder's adapter and the parsing head on top of it."""
    encoder = model.encoder
    assert encoder
    corpus = Corpus(trees, model)
    if USE_BFLOAT16:
        for _, _, linear in encoder.linears():
            if not linear.weight.requires_grad:
                linear.bfloat16()  # once, or every step would convert it
    frozen_states = _frozen_states(encoder, corpus)

    def loss(indices: Array) -> Tensor:
        batch = corpus.take(indices)
        lower_states = torch.from_numpy(frozen_states.padded(indices)[0]).to(DEVICE).float()
        upper_states = encoder.upper(F.dropout(lower_states, FROZEN_STATE_DROPOUT), batch["piece_mask"])
        as_first, as_last = upper_states.flatten(0, 1).chunk(2, 1)  # each [pieces, atom width]
        context = F.embedding(batch["covers"][:, 0], as_first) + F.embedding(batch["covers"][:, 1], as_last)
        return parse_loss(model, trees[0].language, batch, context)[0]

    stage.run(model, [adam(model.trained().values(), LEARNING_RATE)], loss, corpus.sizes, BATCH_PIECES)
