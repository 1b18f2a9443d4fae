"""The losses that teachers and students learn from."""

import torch
import torch.nn.functional as F
from torch import Tensor

from hypotaxis.core.language import Language
from hypotaxis.parsing.networks.device import Batch
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.training.parser.corpus import IGNORED_LABEL

# Heads and relations have a weight of 1.
SEGMENTATION_WEIGHT = 4
TAG_WEIGHT = 0.5
LEMMA_WEIGHT = 0.3


def _cross_entropy(logits: Tensor, gold: Tensor) -> Tensor:
    """Returns the mean over the words, given logits [words, classes]. An `IGNORED_LABEL` counts as no loss."""
    return F.cross_entropy(logits.float(), gold, ignore_index=IGNORED_LABEL, reduction="sum") / len(gold)


def segmentation_loss(logits: Tensor, batch: Batch) -> Tensor:
    """Returns the loss of the segmenter's logits [atoms] that a word begins."""
    is_atom = batch["atoms"][:, 0] > 0  # the other rows are the gaps between sentences
    begins_word = torch.zeros_like(is_atom, dtype=torch.float).index_fill(0, batch["first"][batch["mask"]], 1.0)
    return F.binary_cross_entropy_with_logits(logits.float()[is_atom], begins_word[is_atom])


def parse_loss(
    model: ParsingNetwork, language: Language, batch: Batch, context: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    """Returns the loss on the batch's words and trees, and the alignment vectors [words, width].

    `context` [atoms, width] is what a teacher's encoder adds to each atom.
    """
    mask = batch["mask"]
    states, boundary_logits = model.segmenter(batch["atoms"], context)
    arc_logits, relation_dependent, relation_head, vectors, tag_logits, lemma_logits = model.scorer(language)(
        states, batch["first"], batch["last"], batch["keys"], mask
    )
    sizes = mask.sum(1)
    heads_through = (batch["heads"] + (sizes.cumsum(0) - sizes)[:, None])[mask]
    ((relation_logits,),) = model.labeller(relation_dependent[None], relation_head[None], heads_through[None])
    loss = (
        SEGMENTATION_WEIGHT * segmentation_loss(boundary_logits, batch)
        + _cross_entropy(arc_logits[mask], batch["heads"][mask])
        + _cross_entropy(relation_logits, batch["relations"][mask])
        + TAG_WEIGHT * _cross_entropy(tag_logits, batch["tags"][mask])
        + LEMMA_WEIGHT * _cross_entropy(lemma_logits, batch["lemmas"][mask])
    )
    return loss, vectors


def vector_loss(predicted: Tensor, target: Tensor) -> Tensor:
    """Returns the mean cosine distance, over the words whose target vector is not zero."""
    has_target = target.any(-1)
    distances = 1 - F.cosine_similarity(predicted[has_target].float(), target[has_target].float())
    return distances.sum() / has_target.sum().clamp(min=1)
