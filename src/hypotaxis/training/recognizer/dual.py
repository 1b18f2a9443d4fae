"""Dual-Syntax-Encoder: a second encoder reads the translation, in training only.

A contrastive loss draws a sentence towards its translation, and away from the others in its batch. The second encoder
sees only syntax: with word vectors, meaning alone would tell the pairs.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.core.arrays import Array, chunks
from hypotaxis.evaluation.recognition import parsed_words
from hypotaxis.training.recognizer.examples import CHUNKS_PER_PART, Examples, to_tensor
from hypotaxis.training.recognizer.tagger import FeatureEmbedding, TaggerConfig
from hypotaxis.training.recognizer.transformer import SyntaxTransformer, TreeAttention

INVERSE_TEMPERATURE = 10  # of the softmax over cosines
MAX_TARGET_WORDS = 60  # the rest of a translation is not read


def _parse_translations(examples: Examples) -> Examples:
    model = examples.model
    parts = chunks([row["translation"] for row in examples.rows], len, CHUNKS_PER_PART * model.chunk)
    return Examples.from_words(model, [], ((parsed_words(model, texts), {}) for texts in parts))


class DualSyntaxEncoder(SyntaxTransformer):
    def __init__(self, config: TaggerConfig) -> None:
        super().__init__(config)
        self.target_features = FeatureEmbedding(config.state_width)
        self.target_encoder = TreeAttention(config)
        self.source_projection = nn.Linear(config.state_width, config.units)
        self.target_projection = nn.Linear(config.state_width, config.units)

    def _target_vectors(self, examples: Examples, sentence_ids: Array) -> Tensor:
        """Returns [sentences, units]. Unlike the sources of a batch, their translations differ in length."""
        targets = examples.cached("translations", lambda: _parse_translations(examples))
        indices, is_word = targets.word_indices(sentence_ids)
        indices = indices[:, :MAX_TARGET_WORDS]
        mask = to_tensor(is_word[:, :MAX_TARGET_WORDS])
        features = to_tensor(targets.columns["features"].take(indices, 0, mode="clip"))
        tree = to_tensor(targets.columns["tree"].take(indices, 0, mode="clip"))
        states = self.target_encoder(self.target_features(features), tree * mask[..., None], mask)
        mean_states = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)
        return self.target_projection(mean_states)

    def extra_loss(self, states: Tensor, examples: Examples, sentence_ids: Array) -> Tensor:
        target_vectors = self._target_vectors(examples, sentence_ids)
        source_vectors = self.source_projection(states.mean(1))
        logits = INVERSE_TEMPERATURE * F.normalize(source_vectors) @ F.normalize(target_vectors).T
        gold = torch.arange(len(sentence_ids), device=logits.device)
        source_loss = F.cross_entropy(logits, gold, reduction="sum")
        target_loss = F.cross_entropy(logits.T, gold, reduction="sum")
        return (source_loss + target_loss) / 2
