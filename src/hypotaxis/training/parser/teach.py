"""Trains a teacher on treebanks."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from hypotaxis.core.arrays import ragged_ranges
from hypotaxis.core.batching import Ragged, endless_batches, token_batches
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.networks.device import DEVICE, USE_BFLOAT16, mixed_precision
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.parsing.networks.pretrained import PretrainedEncoder
from hypotaxis.training.loop import Budget, adam, fit
from hypotaxis.training.parser.corpus import Corpus
from hypotaxis.training.parser.losses import parse_loss

BATCH = 3_000 if DEVICE == "cuda" else 500  # pieces


@torch.no_grad()
def _lower_states(encoder: PretrainedEncoder, corpus: Corpus) -> Ragged:
    """The frozen layers give the same states in every epoch, so they run once."""
    pieces = corpus.columns["pieces"]
    states = np.zeros((len(pieces.values), encoder.embeddings.word_embeddings.embedding_dim), np.float16)
    order = np.argsort(corpus.sizes)
    for chosen in token_batches(corpus.sizes, BATCH, order[corpus.sizes[order] <= 512]):
        batch = corpus.take(chosen)
        mask = batch["piece_mask"]
        with mixed_precision():
            found = encoder.lower(batch["pieces"].masked_fill(~mask, encoder.padding), mask)
        states[ragged_ranges(pieces.starts[chosen], pieces.counts[chosen])] = found[mask].half().cpu().numpy()
    return Ragged.of(states, pieces.counts)


def teach(
    model: ParsingNetwork, trees: Sequence[Sentence], review: Callable[[], str], minutes: float, checkpoint: Path
) -> None:
    encoder, corpus = model.encoder, Corpus(trees, model)
    assert encoder
    for _, _, linear in encoder.linears():
        if USE_BFLOAT16 and not linear.weight.requires_grad:  # or every step would convert them
            linear.bfloat16()
    lower, stream = _lower_states(encoder, corpus), endless_batches(corpus.sizes, BATCH, np.random.default_rng())

    def loss() -> Tensor:
        chosen = next(stream)
        batch, x = corpus.take(chosen), torch.from_numpy(lower.padded(chosen)[0]).to(DEVICE).float()
        as_first, as_last = encoder.upper(F.dropout(x, 0.05), batch["piece_mask"]).flatten(0, 1).chunk(2, 1)
        context = F.embedding(batch["covers"][:, 0], as_first) + F.embedding(batch["covers"][:, 1], as_last)
        return parse_loss(model, batch, context)[0]

    fit(
        model, [adam(model.trained().values(), 8e-4)], loss, review, Budget.of(minutes, corpus.sizes, BATCH), checkpoint
    )
