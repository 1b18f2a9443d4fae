"""What teachers and student learn from."""

import torch
import torch.nn.functional as F
from torch import Tensor

from hypotaxis.parsing.networks.device import Batch
from hypotaxis.parsing.networks.network import ParsingNetwork
from hypotaxis.training.parser.corpus import IGNORED_LABEL


def _entropy(logits: Tensor, wanted: Tensor, mask: Tensor) -> Tensor:
    wanted = wanted.masked_fill(~mask, IGNORED_LABEL).flatten()
    return F.cross_entropy(logits.flatten(0, 1).float(), wanted, reduction="sum") / mask.sum().clamp(min=1)


def word_loss(logits: Tensor, batch: Batch) -> Tensor:
    """Of the segmenter's logits that a word begins."""
    present = batch["atoms"][:, 0] > 0
    begins = torch.zeros_like(present, dtype=torch.float).index_fill(0, batch["first"][batch["mask"]], 1.0)
    return F.binary_cross_entropy_with_logits(logits.float()[present], begins[present])


def parse_loss(model: ParsingNetwork, batch: Batch, context: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """The loss against the batch's words and trees, and the words' alignment vectors."""
    first, heads, mask = batch["first"], batch["heads"], batch["mask"]
    states, logits = model.segmenter(batch["atoms"], context)
    arcs, below, above, vectors, tags, lemmas = model.parser(states, first, batch["last"], batch["keys"], mask)
    loss = (
        4 * word_loss(logits, batch)
        + _entropy(arcs, heads, mask)
        + _entropy(model.labeller(below, above, heads)[0], batch["relations"], mask)
        + 0.5 * _entropy(tags, batch["tags"], mask)
        + 0.3 * _entropy(lemmas, batch["lemmas"], mask)
    )
    return loss, vectors


def vector_loss(vectors: Tensor, wanted: Tensor) -> Tensor:
    """The mean cosine distance, over the words whose wanted vector is not zero."""
    given = wanted.any(-1)
    return (1 - F.cosine_similarity(vectors[given].float(), wanted[given].float())).sum() / given.sum().clamp(min=1)
