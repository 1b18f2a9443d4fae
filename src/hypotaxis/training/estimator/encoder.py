"""Fine-tunes a pretrained encoder to read a source with its translation, and to mark and weigh the errors."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random

import numpy as np
import torch
import torch.nn.functional as F
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from hypotaxis.core.arrays import Array
from hypotaxis.evaluation.ratings import RatedPair, by_source
from hypotaxis.metrics.quality.pair_pieces import ERROR, MAJOR, OMITTED, OUTPUTS, PENALTY, PairPieces
from hypotaxis.parsing.graphs import CONFIG, MODEL_FORMAT, WEIGHTS
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.parsing.networks.network import stored_tensors
from hypotaxis.parsing.networks.pretrained import EncoderConfig, PretrainedEncoder
from hypotaxis.training.estimator.campaigns import CampaignMixture
from hypotaxis.training.estimator.losses import Severity, any_loss, penalty_loss, start_at_priors, tagging_loss
from hypotaxis.training.loop import Budget, StepSettings, adam, fit

PAIRS_PER_PASS = 4  # translations of one source where it has several, so that little is padded
PASSES = 4
MAX_PIECES = 320  # a longer pair is not learned from
LEARNING_RATE = 6e-4
TAGGING_WEIGHT = 3.0
OMISSION_WEIGHT = 0.3


class EncoderNetwork(nn.Module):
    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = PretrainedEncoder(config, OUTPUTS // 2)
        self.severity = Severity()
        start_at_priors(self.encoder.out[-1])  # type: ignore[index]
        self.to(DEVICE)

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def save(self, folder: Path) -> None:
        """Writes the adapter and the output layer, from which `convert.adapted_encoder` makes the graph."""
        folder.mkdir(parents=True, exist_ok=True)
        weights = {name: weight for name, weight in self.encoder.named_parameters() if weight.requires_grad}
        save_file(stored_tensors(weights), folder / WEIGHTS)
        config = {"format": MODEL_FORMAT, "encoder": asdict(self.config), "outputs": OUTPUTS}
        (folder / CONFIG).write_text(json.dumps(config))

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """Returns [pairs, pieces, OUTPUTS]."""
        with torch.no_grad():
            states = self.encoder.lower(ids, mask)
        return self.encoder.upper(states, mask).float()

    def loss(self, pairs: Sequence[RatedPair], campaign: int) -> Tensor:
        pieces = [PairPieces.of(self.encoder.tokenizer, pair.source, pair.translation) for pair in pairs]
        mask = _padded([np.ones(len(row.ids), bool) for row in pieces])
        logits = self.severity(self(_padded([row.ids for row in pieces]), mask), campaign)
        sources = [pair.source for pair in pairs]
        loss = penalty_loss(
            (F.softplus(logits[..., PENALTY]) * mask).sum(1),
            torch.tensor([pair.penalty for pair in pairs], device=DEVICE),
            torch.tensor([sources.index(source) for source in sources], device=DEVICE),
        )
        if pairs[0].errors is None:
            return loss
        return loss + _marks_loss(logits, pairs, pieces)


def _padded(rows: Sequence[Array]) -> Tensor:
    return pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True).to(DEVICE)


def _marks_loss(logits: Tensor, pairs: Sequence[RatedPair], pieces: Sequence[PairPieces]) -> Tensor:
    errors, major_errors, omitted, omission_shares = [], [], [], []
    for pair, row in zip(pairs, pieces, strict=True):
        marks = [error for error in pair.errors or () if error.side == "translation" and error.kind != "omission"]
        omissions = [error for error in pair.errors or () if error.kind == "omission"]
        errors.append(pair.share_of_raters(marks, row.starts, row.ends))
        major_errors.append(pair.share_of_raters([mark for mark in marks if mark.is_major], row.starts, row.ends))
        placed = [omission for omission in omissions if omission.side == "source"]
        omitted.append(pair.share_of_raters(placed, row.starts, row.ends))
        omission_shares.append(min(sum(omission.is_major for omission in omissions) / pair.raters, 1))
    in_source = _padded([row.in_source for row in pieces])
    in_translation = _padded([row.in_translation for row in pieces])
    omitted_pieces = _padded(omitted) * in_source
    is_placed = omitted_pieces.any(1, keepdim=True)
    tagging = (
        tagging_loss(logits[..., ERROR], in_translation, _padded(errors))
        + tagging_loss(logits[..., MAJOR], in_translation, _padded(major_errors))
        + OMISSION_WEIGHT * tagging_loss(logits[..., OMITTED], in_source & is_placed, omitted_pieces)
    )
    omission = any_loss(logits[..., OMITTED], in_source, torch.tensor(omission_shares, device=DEVICE))
    return TAGGING_WEIGHT * tagging + OMISSION_WEIGHT * omission


def _batches(pairs: Sequence[RatedPair], random: Random) -> Iterator[list[RatedPair]]:
    """Yields batches of one campaign without end. Each source comes once before any comes again."""
    groups = by_source(pairs)
    if len(groups) == len(pairs):  # one translation of each source, so those of like length go together
        ordered = sorted(pairs, key=lambda pair: len(pair.source))
        groups = [ordered[start : start + PAIRS_PER_PASS] for start in range(0, len(ordered), PAIRS_PER_PASS)]
    for group in groups:
        random.shuffle(group)
    while True:
        random.shuffle(groups)
        for group in groups:
            yield group[:PAIRS_PER_PASS]
            group[:] = group[PAIRS_PER_PASS:] + group[:PAIRS_PER_PASS]


def fine_tune(
    network: EncoderNetwork,
    campaigns: Sequence[Sequence[RatedPair]],
    shares: Sequence[float],
    budget: Budget,
    checkpoint: Path,
    seed: int = 0,
) -> None:
    """Trains on each campaign for its share of the batches. The outputs keep the scale of the first campaign."""
    random = Random(seed)
    tokenizer = network.encoder.tokenizer
    streams = []
    for pairs in campaigns:
        short = [pair for pair in pairs if len(tokenizer.encode(pair.source, pair.translation)) <= MAX_PIECES]
        streams.append(_batches(short, random))

    mixture = CampaignMixture(streams, shares, PASSES, random)
    optimizer = adam(network.trained().values(), LEARNING_RATE)
    settings = StepSettings(passes=PASSES, resume=mixture.skip_steps, seed=seed, reviews=10)
    fit(network, [optimizer], lambda: network.loss(*mixture.next_batch()), lambda: "", budget, checkpoint, settings)
    network.eval()
