"""Trains a student on treebanks and on what the teachers labelled."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.optim import Optimizer

from hypotaxis.core.arrays import Array, chunks, l2_normalize
from hypotaxis.core.batching import endless_batches
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.engine import VECTOR_WIDTH
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.parsing.networks.layers import HashedEmbedding
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.training.loop import MOST_EPOCHS, Budget, adam, fit, matrix_optimizer
from hypotaxis.training.parser.corpus import Corpus
from hypotaxis.training.parser.losses import parse_loss, vector_loss, word_loss

BATCH = 20_000 if DEVICE == "cuda" else 2_400  # words
GOLD_SHARE = 0.2  # of the words in an epoch
MOST_REPEATS = 12  # of a treebank in an epoch
WORD_EPOCHS, MENDING_EPOCHS = 10, 2  # on segmented text: of the segmenter alone, and then of the whole


def narrowed(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """With their vectors as wide as the student's, on the principal axes of the first 100,000 words."""
    axes: Array = np.empty(0)
    for chunk in chunks(sentences, len, 100_000):
        if not axes.size:
            vectors = np.concatenate([np.asarray(sentence.vectors, np.float64) for sentence in chunk])
            mean = vectors.mean(0)
            axes = np.linalg.eigh((vectors - mean).T @ (vectors - mean))[1][:, ::-1][:, :VECTOR_WIDTH]
            axes = np.pad(axes, ((0, 0), (0, VECTOR_WIDTH - axes.shape[1])))
        yield from (replace(s, vectors=l2_normalize((np.asarray(s.vectors) - mean) @ axes)) for s in chunk)


def epoch(corpus: Corpus, gold: int) -> Array:
    """The sentences of one epoch. The first `gold` are repeated, each language's to half of the gold share."""
    chinese, sizes = corpus.chinese[:gold], corpus.sizes[:gold]
    own_words = np.bincount(chinese, sizes, 2)[chinese.astype(int)]
    wanted = corpus.sizes[gold:].sum() * GOLD_SHARE / (1 - GOLD_SHARE) / 2
    repeats = np.ones(len(corpus.sizes), int)
    repeats[:gold] = (wanted / own_words).round().clip(1, MOST_REPEATS)
    return np.repeat(np.arange(len(repeats)), repeats)


def _optimizers(model: ParsingNetwork, rate: float) -> list[Optimizer]:
    """Tables update only the rows in use."""
    tables = [module for module in model.modules() if isinstance(module, HashedEmbedding)]
    for table in tables:
        table.sparse = True
    rows = [table.weight for table in tables]
    inner = [p for part in (model.segmenter.windows, model.parser.blocks) for p in part.parameters() if p.dim() == 2]
    rest = [p for p in model.parameters() if all(p is not other for other in inner + rows)]
    return [torch.optim.SparseAdam(rows, 4 * rate), matrix_optimizer(inner, rate), adam(rest, rate)]


def distil(
    model: ParsingNetwork,
    gold: list[Sentence],
    labelled: Iterable[Sentence],
    review: Callable[[], str],
    minutes: float,
    checkpoint: Path,
    epochs: int = MOST_EPOCHS,
) -> None:
    """Sentences that have vectors teach those too. With nothing labelled, this is fine-tuning, which is gentler."""
    corpus = Corpus((sentence for part in (gold, labelled) for sentence in part), model)
    usable, tuning = epoch(corpus, len(gold)), len(corpus.sizes) == len(gold)
    size = BATCH // 4 if tuning else BATCH
    stream = endless_batches(corpus.sizes[usable], size, np.random.default_rng())

    def loss() -> Tensor:
        batch = corpus.take(usable[next(stream)])
        value, vectors = parse_loss(model, batch)
        return value + vector_loss(vectors, batch["vectors"])

    budget = Budget.of(minutes, corpus.sizes[usable], size, epochs)
    fit(model, _optimizers(model, 4e-4 if tuning else 1.5e-3), loss, review, budget, checkpoint)


def teach_words(
    model: ParsingNetwork, gold: list[Sentence], review: Callable[[], str], minutes: float, checkpoint: Path
) -> None:
    """Only the words are new, and the segmenter alone learns ten times as fast. The parser then gets used to it."""
    corpus, size = Corpus(gold, model), BATCH // 4
    stream = endless_batches(corpus.sizes, size, np.random.default_rng(0))

    def loss() -> Tensor:
        batch = corpus.take(next(stream))
        return word_loss(model.segmenter(batch["atoms"])[1], batch)

    if not checkpoint.exists():
        budget = Budget.of(minutes / 2, corpus.sizes, size, WORD_EPOCHS)
        fit(model, _optimizers(model, 1e-3), loss, review, budget, checkpoint.with_suffix(".words"))
    distil(model, gold, (), review, minutes / 2, checkpoint, MENDING_EPOCHS)
