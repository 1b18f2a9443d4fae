"""Dual-Syntax-Encoder: a second encoder reads the translation, in training only.

A contrastive loss draws a sentence towards its own translation, and away from the others in its batch. The second
encoder sees only syntax: with word vectors, meaning alone would tell the pairs.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.core.arrays import Array, chunks
from hypotaxis.evaluation.recognition import parsed_words
from hypotaxis.training.recognizer.examples import Examples, tensor
from hypotaxis.training.recognizer.tagger import Design, Features
from hypotaxis.training.recognizer.transformer import SyntaxTransformer, TreeAttention

SHARPNESS = 10
LONGEST = 60  # words of a translation that are read


def _translations(examples: Examples) -> Examples:
    model, texts = examples.model, [row["translation"] for row in examples.rows]
    return Examples.joined(model, [], ((parsed_words(model, own), {}) for own in chunks(texts, len, 10 * model.chunk)))


class DualSyntaxEncoder(SyntaxTransformer):
    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.their_features, self.theirs = Features(design.wide), TreeAttention(design)
        self.ours_pooled, self.theirs_pooled = (nn.Linear(design.wide, design.units) for _ in range(2))

    def further_loss(self, states: Tensor, examples: Examples, chosen: Array) -> Tensor:
        others = examples.derived("translations", lambda: _translations(examples))
        at, present = (own[:, :LONGEST] for own in others.places(chosen))
        features, tree = (tensor(others.columns[key].take(at, 0, mode="clip")) for key in ("features", "tree"))
        mask = tensor(present)
        theirs = (self.theirs(self.their_features(features), tree * mask[..., None], mask) * mask[..., None]).sum(1)
        theirs = self.theirs_pooled(theirs / mask.sum(1, keepdim=True).clamp(min=1))
        alike = SHARPNESS * F.normalize(self.ours_pooled(states.mean(1))) @ F.normalize(theirs).T
        own = torch.arange(len(chosen), device=alike.device)
        return (F.cross_entropy(alike, own, reduction="sum") + F.cross_entropy(alike.T, own, reduction="sum")) / 2
