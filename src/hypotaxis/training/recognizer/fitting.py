"""Trains a recogniser's network on a labelled corpus."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.tensorboard import SummaryWriter

from hypotaxis.core.arrays import Array
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.recognition.designs import TrainingPlan
from hypotaxis.training.loop import Budget, StepSettings, fit
from hypotaxis.training.recognizer.bert import SyntaxBert
from hypotaxis.training.recognizer.bilstm import BiLstmCrf
from hypotaxis.training.recognizer.dual import DualSyntaxEncoder
from hypotaxis.training.recognizer.examples import Examples
from hypotaxis.training.recognizer.gnn import SyntaxGnn
from hypotaxis.training.recognizer.han import HanSyntax
from hypotaxis.training.recognizer.tagger import Tagger, TaggerConfig
from hypotaxis.training.recognizer.transformer import SyntaxTransformer

NETWORKS = {
    "optimized": BiLstmCrf,
    "bilstm-crf": BiLstmCrf,
    "syntax-transformer": SyntaxTransformer,
    "syntax-gnn": SyntaxGnn,
    "han-syntax": HanSyntax,
    "syntax-bert": SyntaxBert,
    "dual-syntax-encoder": DualSyntaxEncoder,
}
MIN_STEPS = 20  # however small the corpus
MAX_GRADIENT_NORM = 5.0
EVALUATION_BATCH_SIZE = 64


@torch.no_grad()
def mean_loss(network: Tagger, examples: Examples) -> float:
    """Returns the labels' loss per word."""
    network.eval()
    batches = examples.epoch(EVALUATION_BATCH_SIZE, np.random.default_rng(0))
    return float(sum(network.loss(examples, sentence_ids) for sentence_ids in batches) / examples.sizes.sum())


def _new_network(plan: TrainingPlan, vector_width: int) -> Tagger:
    config = TaggerConfig(
        width=plan.preset.width,
        units=plan.preset.units,
        dropout=plan.preset.dropout,
        vector_width=vector_width,
        without=plan.without,
        architecture=plan.architecture,
        encoder=plan.encoder,
    )
    torch.manual_seed(plan.seed)
    return NETWORKS[plan.architecture](config).to(DEVICE)


def _endless_batches(examples: Examples, batch_size: int, random: np.random.Generator) -> Iterator[Array]:
    while epoch := examples.epoch(batch_size, random):
        yield from reversed(epoch)


def train(
    plan: TrainingPlan, examples: Examples, development: Examples, work_folder: Path, tensorboard: Path | None = None
) -> Tagger:
    """Trains a network, going on from the checkpoint in `work_folder` if there is one.

    With one seed, every architecture sees the same batches in the same order. The loss on the development set is
    reported only if there is a `tensorboard` folder.
    """
    preset = plan.preset
    network = _new_network(plan, examples.columns["vectors"].shape[1])
    random = np.random.default_rng(plan.seed)
    first_epoch = examples.epoch(preset.batch, random)
    batches = chain(reversed(first_epoch), _endless_batches(examples, preset.batch, random))
    budget = Budget(plan.minutes, max(preset.epochs * len(first_epoch) / preset.passes, MIN_STEPS))
    words_per_batch = preset.batch * examples.sizes.mean()

    def batch_loss() -> Tensor:
        return network.loss(examples, next(batches)) / words_per_batch

    def skip_steps(steps: int) -> None:
        for _ in range(steps * preset.passes):
            next(batches)

    def validate() -> str:
        return f"dev {mean_loss(network, development):.3f}"

    groups = [{"params": weights, "lr": factor * preset.rate} for weights, factor in network.parameter_groups()]
    optimizer = torch.optim.AdamW(groups, weight_decay=preset.decay, fused=True)
    with SummaryWriter(str(tensorboard or work_folder)) as writer:
        settings = StepSettings(
            clip=MAX_GRADIENT_NORM,
            passes=preset.passes,
            half=False,
            watch=lambda step, loss: writer.add_scalar("loss", loss, step),
            resume=skip_steps,
        )
        if tensorboard is None:
            settings = replace(settings, reviews=0)
        fit(network, [optimizer], batch_loss, validate, budget, work_folder / "tagger.pt", settings)
    return network.eval()
