"""Trains the small estimator: a graph network over the words of a source and its translation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.core.arrays import Array, chunks, lengths, ragged_ranges, row_indices, row_offsets
from hypotaxis.core.words import Words
from hypotaxis.evaluation.ratings import LinkedCampaign, RatedPair, by_source
from hypotaxis.metrics.familiarity import Ngrams
from hypotaxis.metrics.quality.pair_graph import NEIGHBOURS, NODE_WIDTH, pair_graph
from hypotaxis.metrics.quality.pair_pieces import ERROR, MAJOR, OMITTED, OUTPUTS, PENALTY
from hypotaxis.parsing.networks.device import DEVICE
from hypotaxis.parsing.networks.export import export_plain
from hypotaxis.training.estimator.campaigns import CampaignMixture
from hypotaxis.training.estimator.losses import Severity, any_loss, penalty_loss, start_at_priors, tagging_loss
from hypotaxis.training.loop import Budget, StepSettings, adam, fit
from hypotaxis.training.recognizer.examples import padded_indices, to_tensor

WIDTH = 48
LAYERS = 5
DROPOUT = 0.1
LEARNING_RATE = 3e-3
BATCH_PAIRS = 32
PASSES = 2
TAGGING_WEIGHT = 3.0
UNMATCHED_WEIGHT = 3.0  # of saying which words are omitted or added
ANY_UNMATCHED_WEIGHT = 0.5  # of saying whether some are
_CHUNK_PAIRS = 1_000
_UNMATCHED_KINDS = {"source": "omission", "translation": "addition"}


class GraphNetwork(nn.Module):
    """In each layer, a word's state takes in those of its neighbours."""

    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Sequential(nn.Linear(NODE_WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH))
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(LAYERS))
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Linear((1 + NEIGHBOURS) * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH))
            for _ in range(LAYERS)
        )
        output_layer = nn.Linear(WIDTH, OUTPUTS)
        start_at_priors(output_layer)
        self.out = nn.Sequential(nn.Dropout(DROPOUT), output_layer)
        self.severity = Severity()
        self.to(DEVICE)

    def trained(self) -> dict[str, nn.Parameter]:
        return dict(self.named_parameters())

    def forward(self, nodes: Tensor, neighbours: Tensor) -> tuple[Tensor]:
        """Returns the logits [words, OUTPUTS] of a `PairGraph`."""
        states = self.embed(nodes)
        for norm, layer in zip(self.norms, self.layers, strict=True):
            normed = norm(states)
            around = F.embedding(neighbours + 1, F.pad(normed, (0, 0, 1, 0)))  # row 0 stands for no neighbour
            states = states + layer(torch.cat([normed, around.flatten(1)], 1))
        return (self.out(states),)

    def export(self, path: Path) -> None:
        nodes = np.zeros((3, NODE_WIDTH), np.float32)
        neighbours = np.zeros((3, NEIGHBOURS), np.int64)
        export_plain(self.cpu().eval(), {"nodes": nodes, "neighbours": neighbours}, path)


def _word_labels(pair: RatedPair, side: str, starts: Array, ends: Array) -> Array:
    """Returns [words, OUTPUTS]: the share of the raters who marked each word so. That of the penalty is unused."""
    marks = [error for error in pair.errors or () if error.side == side]
    errors = [error for error in marks if error.kind != "omission"]
    labels = np.zeros((len(starts), OUTPUTS), np.float16)
    labels[:, ERROR] = pair.share_of_raters(errors, starts, ends)
    labels[:, MAJOR] = pair.share_of_raters([error for error in errors if error.is_major], starts, ends)
    unmatched = [error for error in marks if error.kind == _UNMATCHED_KINDS[side]]
    labels[:, OMITTED] = pair.share_of_raters(unmatched, starts, ends)
    return labels


def _side_labels(pairs: Sequence[RatedPair], side: str, words: Words) -> Iterator[Array]:
    edges = row_offsets(words.counts)[1:-1]
    for pair, starts, ends in zip(pairs, np.split(words.starts, edges), np.split(words.ends, edges), strict=True):
        yield _word_labels(pair, side, starts, ends)


def _columns(campaign: LinkedCampaign, pairs: Sequence[RatedPair], ngrams: Ngrams) -> dict[str, Array]:
    """Returns a row for each word. Those of a pair stand together, and neighbours are counted from the word."""
    source, translation = map(Words.of, campaign.columns(pairs)[:2])
    alignments = [campaign.alignments[pair.source, pair.translation] for pair in pairs]
    graph = pair_graph(source, translation, alignments, (ngrams.familiarity(source), ngrams.familiarity(translation)))
    labels = chain(_side_labels(pairs, "source", source), _side_labels(pairs, "translation", translation))
    order = graph.pairs.argsort(kind="stable")
    positions = order.argsort()
    offsets = np.where(graph.neighbours < 0, 0, positions[graph.neighbours] - positions[:, None])
    return {
        "nodes": graph.nodes[order].astype(np.float16),
        "offsets": offsets[order].astype(np.int16),
        "labels": np.concatenate(list(labels))[order],
        "in source": order < graph.source_size,
        "sizes": source.counts + translation.counts,
    }


@dataclass(frozen=True)
class GraphExamples:
    """One campaign's pairs, those of one source together."""

    groups: list[list[RatedPair]]
    columns: dict[str, Array]

    @classmethod
    def of(cls, campaign: LinkedCampaign, ngrams: Ngrams) -> "GraphExamples":
        groups = by_source(campaign.pairs)
        parts = [
            _columns(campaign, list(chain.from_iterable(chunk)), ngrams) for chunk in chunks(groups, len, _CHUNK_PAIRS)
        ]
        return cls(groups, {name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def batches(self, random: Random) -> Iterator[list[int]]:
        """Yields the indices of some groups, without end."""
        indices = list(range(len(self.groups)))
        while True:
            random.shuffle(indices)
            yield from chunks(indices, lambda index: len(self.groups[index]), BATCH_PAIRS)

    def rows(self, groups: Sequence[int]) -> tuple[dict[str, Tensor], Array]:
        """Returns the columns of these groups' words, and the number of words in each pair."""
        group_sizes = lengths(self.groups)
        pairs = ragged_ranges(row_offsets(group_sizes)[groups], group_sizes[groups])
        sizes = self.columns["sizes"][pairs]
        words = ragged_ranges(row_offsets(self.columns["sizes"])[pairs], sizes)
        return {name: to_tensor(column[words]) for name, column in self.columns.items() if name != "sizes"}, sizes


def _unmatched_loss(logits: Tensor, labels: Tensor, mask: Tensor, pairs: Sequence[RatedPair], kind: str) -> Tensor:
    """Some raters say only that something is omitted, so words are learned from only where their place is marked."""
    errors = [[error for error in pair.errors or () if error.kind == kind and error.is_major] for pair in pairs]
    shares = [min(len(marks) / pair.raters, 1) for marks, pair in zip(errors, pairs, strict=True)]
    is_placed = (labels * mask).any(1, keepdim=True) | to_tensor(lengths(errors) == 0)[:, None]
    any_unmatched = any_loss(logits, mask, torch.tensor(shares, device=DEVICE))
    return UNMATCHED_WEIGHT * tagging_loss(logits, mask & is_placed, labels) + ANY_UNMATCHED_WEIGHT * any_unmatched


def _loss(network: GraphNetwork, examples: GraphExamples, groups: Sequence[int], campaign: int) -> Tensor:
    rows, sizes = examples.rows(groups)
    offsets = rows["offsets"]
    neighbours = torch.where(offsets == 0, -1, offsets + torch.arange(len(offsets), device=DEVICE)[:, None])
    indices, mask = map(to_tensor, padded_indices(row_offsets(sizes)[:-1], sizes))
    logits = network.severity(network(rows["nodes"], neighbours)[0], campaign)[indices]  # [pairs, words, OUTPUTS]
    pairs = [pair for group in groups for pair in examples.groups[group]]
    loss = penalty_loss(
        (F.softplus(logits[..., PENALTY]) * mask).sum(1),
        torch.tensor([pair.penalty for pair in pairs], device=DEVICE),
        to_tensor(row_indices(lengths(examples.groups[group] for group in groups))),
    )
    if pairs[0].errors is None:
        return loss
    labels = rows["labels"][indices]
    in_source = rows["in source"][indices] & mask
    in_translation = mask & ~in_source
    for output in ERROR, MAJOR:
        loss = loss + TAGGING_WEIGHT * tagging_loss(logits[..., output], in_translation, labels[..., output])
    for side_mask, kind in (in_source, "omission"), (in_translation, "addition"):
        loss = loss + _unmatched_loss(logits[..., OMITTED], labels[..., OMITTED], side_mask, pairs, kind)
    return loss


def train(
    campaigns: Sequence[GraphExamples], shares: Sequence[float], budget: Budget, checkpoint: Path, seed: int = 0
) -> GraphNetwork:
    """Trains on each campaign for its share of the batches. The outputs keep the scale of the first campaign."""
    torch.manual_seed(seed)
    random = Random(seed)
    network = GraphNetwork()
    mixture = CampaignMixture([examples.batches(random) for examples in campaigns], shares, PASSES, random)

    def next_loss() -> Tensor:
        groups, campaign = mixture.next_batch()
        return _loss(network, campaigns[campaign], groups, campaign)

    settings = StepSettings(passes=PASSES, half=False, resume=mixture.skip_steps, seed=seed)
    optimizer = adam(network.parameters(), LEARNING_RATE)
    fit(network, [optimizer], next_loss, lambda: "", budget, checkpoint, settings)
    return network.eval()
