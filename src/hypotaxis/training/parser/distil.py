"""Trains a student on treebanks, and on the silver trees that the teachers made."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import torch
from scipy.linalg import orthogonal_procrustes
from torch import Tensor
from torch.optim import Optimizer

from hypotaxis.core.arrays import Array, chunks, l2_normalize
from hypotaxis.core.language import Language
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.engine import VECTOR_WIDTH
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.parsing.networks.layers import Block, HashedEmbedding
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.parsing.parser import Parser
from hypotaxis.training.loop import adam, matrix_optimizer
from hypotaxis.training.parser.corpus import Corpus
from hypotaxis.training.parser.losses import parse_loss, segmentation_loss, vector_loss
from hypotaxis.training.parser.stage import Stage

BATCH_WORDS = 20_000 if DEVICE == "cuda" else 2_400
FINE_TUNING_BATCH_WORDS = BATCH_WORDS // 4
DISTILLATION_RATE = 1.5e-3
FINE_TUNING_RATE = 4e-4
SEGMENTER_RATE = 1e-3
TABLE_RATE_FACTOR = 4  # for the hashed tables, beside the other weights

GOLD_SHARE = 0.2  # of the words in an epoch
MAX_GOLD_REPEATS = 12  # of a treebank in an epoch
SEGMENTER_EPOCHS = 10  # on segmented text, of the segmenter alone
ADAPTATION_EPOCHS = 2  # after those, of the whole network
_PROJECTION_SAMPLE_WORDS = 100_000


def principal_axes(centred_vectors: Array, count: int) -> Array:
    """Returns [width, count], the strongest axis first. Axes beyond the vectors' width are zero."""
    _, eigenvectors = np.linalg.eigh(centred_vectors.T @ centred_vectors)
    axes = eigenvectors[:, ::-1][:, :count]
    return np.pad(axes, ((0, 0), (0, count - axes.shape[1])))


def narrowed(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Yields the sentences with vectors as wide as the student's, on the principal axes of the first words."""
    remaining = iter(sentences)
    sample = next(chunks(remaining, len, _PROJECTION_SAMPLE_WORDS), [])
    if not sample:
        return
    sample_vectors = np.concatenate([np.asarray(sentence.vectors, np.float64) for sentence in sample])
    mean = sample_vectors.mean(0)
    sample_vectors -= mean
    axes = principal_axes(sample_vectors, VECTOR_WIDTH)
    del sample_vectors  # hundreds of megabytes, which a generator would hold to its end
    for sentence in chain(sample, remaining):
        yield replace(sentence, vectors=l2_normalize((np.asarray(sentence.vectors) - mean) @ axes))


def rotated_towards(student: Parser, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Yields the sentences with their vectors turned to lie near a trained student's, which then need not move.

    The sentences that have vectors must come first.
    """
    remaining = iter(sentences)
    first = next(chunks(remaining, len, _PROJECTION_SAMPLE_WORDS), [])
    sample = [sentence for sentence in first if sentence.vectors is not None]
    given, present = (
        np.concatenate([np.asarray(sentence.vectors) for sentence in version])
        for version in (sample, student.with_vectors(sample))
    )
    rotation, _ = orthogonal_procrustes(given, present)
    for sentence in chain(first, remaining):
        yield sentence if sentence.vectors is None else replace(sentence, vectors=sentence.vectors @ rotation)


def epoch(corpus: Corpus, gold_count: int) -> Array:
    """Returns the indices of one epoch's sentences.

    The first `gold_count` are gold. They are repeated until each language's make up half of the gold share.
    """
    gold_languages = corpus.chinese[:gold_count].astype(int)
    gold_words = np.bincount(gold_languages, corpus.sizes[:gold_count], 2)
    silver_words = corpus.sizes[gold_count:].sum()
    target_words = silver_words * GOLD_SHARE / (1 - GOLD_SHARE) / 2
    repeats = np.ones(len(corpus.sizes), int)
    repeats[:gold_count] = (target_words / gold_words[gold_languages]).round().clip(1, MAX_GOLD_REPEATS)
    return np.repeat(np.arange(len(repeats)), repeats)


def _optimizers(model: ParsingNetwork, rate: float) -> list[Optimizer]:
    """Returns a sparse one for the tables, one for the inner matrices, and one for the rest."""
    tables = [module for module in model.modules() if isinstance(module, HashedEmbedding)]
    for table in tables:
        table.sparse = True
    table_weights = [table.weight for table in tables]
    blocks = [module for module in model.modules() if isinstance(module, Block)]
    inner_weights = chain(model.segmenter.windows.parameters(), *(block.parameters() for block in blocks))
    matrices = [weight for weight in inner_weights if weight.dim() == 2]
    assigned = {id(weight) for weight in [*table_weights, *matrices]}
    other_weights = [weight for weight in model.parameters() if id(weight) not in assigned]
    return [
        torch.optim.SparseAdam(table_weights, TABLE_RATE_FACTOR * rate),
        matrix_optimizer(matrices, rate),
        adam(other_weights, rate),
    ]


def distil(model: ParsingNetwork, gold: Sequence[Sentence], silver: Iterable[Sentence], stage: Stage) -> None:
    """Trains the whole student. Sentences that have vectors teach those too.

    Without silver trees this is fine-tuning, which takes smaller steps.
    """
    corpus = Corpus(chain(gold, silver), model)
    epoch_indices = epoch(corpus, len(gold))
    has_silver = len(corpus.sizes) > len(gold)
    rate = DISTILLATION_RATE if has_silver else FINE_TUNING_RATE
    batch_words = BATCH_WORDS if has_silver else FINE_TUNING_BATCH_WORDS

    def loss(positions: Array) -> Tensor:
        indices = epoch_indices[positions]
        is_chinese = corpus.chinese[indices]
        by_language: dict[Language, Array] = {"zh": indices[is_chinese], "en": indices[~is_chinese]}
        total = torch.zeros((), device=DEVICE)
        for language, chosen in by_language.items():
            if len(chosen):
                batch = corpus.take(chosen)
                tree_loss, vectors = parse_loss(model, language, batch)
                share = corpus.sizes[chosen].sum() / corpus.sizes[indices].sum()
                total = total + share * (tree_loss + vector_loss(vectors, batch["vectors"][batch["mask"]]))
        return total

    stage.run(model, _optimizers(model, rate), loss, corpus.sizes[epoch_indices], batch_words)


def teach_words(model: ParsingNetwork, gold: Sequence[Sentence], stage: Stage) -> None:
    """Teaches a student another standard of words, in two halves of the stage's time.

    The segmenter learns alone, which is ten times as fast, and then the rest of the network gets used to it.
    """
    half = replace(stage, budget=replace(stage.budget, minutes=stage.budget.minutes / 2))
    if not stage.checkpoint.exists():
        corpus = Corpus(gold, model)

        def loss(indices: Array) -> Tensor:
            batch = corpus.take(indices)
            _, boundary_logits = model.segmenter(batch["atoms"])
            return segmentation_loss(boundary_logits, batch)

        first_half = replace(half, checkpoint=stage.checkpoint.with_suffix(".words"), epochs=SEGMENTER_EPOCHS)
        first_half.run(model, _optimizers(model, SEGMENTER_RATE), loss, corpus.sizes, FINE_TUNING_BATCH_WORDS)
    distil(model, gold, (), replace(half, epochs=ADAPTATION_EPOCHS))
