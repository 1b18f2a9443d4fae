"""What all architectures share: the input, the output and the CRF.

The sentences of a batch are equally long. Every network takes the five `INPUTS`:
    words: [sentences, words, vector_width], or hashed forms [sentences, words] for a network without vectors.
    features: [sentences, words, FEATURES], each a code.
    guides: [sentences, words, GUIDES], what draws attention to a word.
    tree: [sentences, words, 2], the offsets from a word to its head and to the head of its clause.
    familiarity: [sentences, words, FAMILIARITY_WIDTH].
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.core.arrays import Array
from hypotaxis.metrics.familiarity import FAMILIARITY_WIDTH
from hypotaxis.recognition.decoding import allowed_transitions, inside
from hypotaxis.recognition.features import FEATURES, FORMS
from hypotaxis.recognition.recognizer import SHIFTED
from hypotaxis.recognition.spans import DEPTHS, KINDS, LAYERS, TAGS
from hypotaxis.training.recognizer.crf import banning, log_partition, path_score, previous_tags
from hypotaxis.training.recognizer.examples import Batch, Examples
from hypotaxis.training.recognizer.ratings import RatingLayers, rating_loss

INPUTS = "words", "features", "guides", "tree", "familiarity"
GUIDES = 3
EMBEDDING_STD = 0.1  # at the start of training
VECTOR_SCALE = 4  # of the projected word vectors, beside the features' embeddings
TRANSITION_SCALE = 4  # the CRF's transitions are so many times their parameters, and so learn that much faster

# The auxiliary tasks hide a word's part of speech or its relation, which are the first two features, and predict it.
AUXILIARY_FEATURES = "tag", "relation"
AUXILIARY_WEIGHT = 0.3
MASK_RATE = 0.1  # the share of words that each task hides
_REVEALS_RELATION = [name == "relation" or name.endswith("phrase") or name.startswith("constr") for name in FEATURES]


@dataclass(frozen=True)
class TaggerConfig:
    """A recogniser's folder stores these fields under "design"."""

    width: int  # of the input to an LSTM
    units: int  # in each direction of an LSTM
    dropout: float
    vector_width: int
    without: frozenset[str] = frozenset()  # the parts that are switched off
    architecture: str = "optimized"
    encoder: str | None = None  # the name of a pretrained encoder

    @property
    def state_width(self) -> int:
        """Every architecture's states are as wide as those of a BiLSTM."""
        return 2 * self.units

    def has(self, part: str) -> bool:
        return part not in self.without


def _embedding(rows: int, width: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.randn(rows, width) * EMBEDDING_STD, freeze=False)


class FeatureEmbedding(nn.Module):
    """The sum of a vector for each of a word's features. All features share one table."""

    first_rows: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        sizes = list(FEATURES.values())
        self.table = _embedding(sum(sizes), width)
        self.register_buffer("first_rows", torch.tensor(np.cumsum([0, *sizes[:-1]])), persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        rows = features.permute(2, 0, 1) + self.first_rows[:, None, None]  # [FEATURES, sentences, words]
        return self.table(rows).sum(0)


def _offset_matrix(offsets: Tensor) -> Tensor:
    positions = torch.arange(offsets.shape[1], device=offsets.device)
    return ((positions + offsets)[..., None] == positions).float()


def head_matrix(tree: Tensor) -> Tensor:
    """Returns [sentences, words, words], which is 1 where the second word is the first one's head."""
    return _offset_matrix(tree[..., 0]) * (tree[..., :1] != 0).float()


def same_clause_matrix(tree: Tensor) -> Tensor:
    """Returns [sentences, words, words], which is 1 where both words are in one clause."""
    clause_heads = _offset_matrix(tree[..., 1])
    return clause_heads @ clause_heads.transpose(1, 2)


class Tagger(nn.Module):
    """Embeds the words, and scores their tags from the states that a subclass's `encode` gives."""

    allowed_transitions: Tensor  # [free or glued, TAGS, TAGS]

    def __init__(self, config: TaggerConfig, input_width: int) -> None:
        super().__init__()
        self.config = config
        self.reads_forms = not config.has("vectors")
        if self.reads_forms:
            self.words: nn.Module = _embedding(FORMS, input_width)
        else:
            self.words = nn.Linear(config.vector_width, input_width)
        self.features = FeatureEmbedding(input_width) if config.has("features") else None
        self.familiarity = nn.Linear(FAMILIARITY_WIDTH, input_width) if config.has("familiarity") else None
        self.out = nn.Linear(config.state_width, 1 + LAYERS * TAGS)
        self.ratings = RatingLayers(config.state_width, config.has("familiarity"))
        self.dropout = nn.Dropout(config.dropout)
        self.auxiliary = nn.ModuleList(nn.Linear(config.state_width, FEATURES[name]) for name in AUXILIARY_FEATURES)
        self.transitions = nn.Parameter(torch.zeros(LAYERS, TAGS, TAGS))
        allowed = allowed_transitions(TAGS)
        if not config.has("constraints"):
            allowed = np.ones_like(allowed)
        self.register_buffer("allowed_transitions", torch.tensor(allowed), persistent=False)

    def encode(self, embedded: Tensor, guides: Tensor, tree: Tensor) -> Tensor:
        """Turns [sentences, words, input_width] into [sentences, words, state_width]."""
        raise NotImplementedError

    def batch(self, examples: Examples, sentence_ids: Array) -> Batch:
        """Returns the `INPUTS` and the labels of these sentences."""
        batch = examples.batch(sentence_ids)
        return batch | {"words": batch["forms" if self.reads_forms else "vectors"]}

    def extra_loss(self, states: Tensor, examples: Examples, sentence_ids: Array) -> Tensor | float:
        """Returns the loss of whatever an architecture learns besides the labels."""
        return 0.0

    def save_word_encoder(self, folder: Path) -> None:
        """Writes what turns text into the input `words`, where that is not the parser."""

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def parameter_groups(self) -> list[tuple[list[nn.Parameter], float]]:
        """Returns the weights in groups, each with its factor on the learning rate."""
        return [(list(self.parameters()), 1)]

    def states(self, words: Tensor, features: Tensor, guides: Tensor, tree: Tensor, familiarity: Tensor) -> Tensor:
        """Returns [sentences, words, state_width]."""
        embedded = self.words(words)
        if not self.reads_forms:
            embedded = embedded * VECTOR_SCALE
        if self.features is not None:
            embedded = embedded + self.features(features)
        if self.familiarity is not None:
            embedded = embedded + self.familiarity(familiarity)
        return self.dropout(self.encode(self.dropout(embedded), guides, tree))

    def _scores(self, states: Tensor, familiarity: Tensor) -> tuple[Tensor, Tensor]:
        scores = self.out(states)
        tag_scores = scores[..., 1:].reshape(states.shape[0], -1, LAYERS, TAGS)
        return tag_scores, torch.cat([scores[..., :1], self.ratings(states, familiarity)], -1)

    def forward(
        self, words: Tensor, features: Tensor, guides: Tensor, tree: Tensor, familiarity: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Returns tag scores [sentences, words, LAYERS, TAGS], and logits [sentences, words, WORD_OUTPUTS]."""
        return self._scores(self.states(words, features, guides, tree, familiarity), familiarity)

    def loss(self, examples: Examples, sentence_ids: Array) -> Tensor:
        """Returns the loss, summed over the words. Outside training, it is that of the labels alone."""
        batch = self.batch(examples, sentence_ids)
        features = batch["features"]
        learns_auxiliary = self.training and self.config.has("auxiliary")
        visible_features, masks = _hide_features(features, MASK_RATE if learns_auxiliary else 0)
        states = self.states(batch["words"], visible_features, batch["guides"], batch["tree"], batch["familiarity"])
        tag_scores, logits = self._scores(states, batch["familiarity"])

        crf_losses = self._crf_losses(tag_scores.permute(2, 0, 1, 3), batch["tags"].permute(2, 0, 1), batch["glued"])
        loss = (crf_losses * batch["known layers"][:, 0].T).sum()
        loss = loss + F.binary_cross_entropy_with_logits(
            logits[..., SHIFTED], batch["shifted"], batch["shifted weight"], reduction="sum"
        )
        loss = loss + rating_loss(logits, batch)
        if learns_auxiliary:
            for column, (classifier, mask) in enumerate(zip(self.auxiliary, masks, strict=True)):
                gold = features[..., column][mask]
                loss = loss + AUXILIARY_WEIGHT * F.cross_entropy(classifier(states[mask]), gold, reduction="sum")
        if self.training:
            loss = loss + self.extra_loss(states, examples, sentence_ids)
        return loss

    def _crf_losses(self, scores: Tensor, tags: Tensor, glued: Tensor) -> Tensor:
        """Returns [layers, sentences]. Each layer of constructions is conditioned on the gold layer above it."""
        tags_in_layer = np.array([1 + 2 * len(kinds) for kinds in KINDS])  # O, and a B and an I for each kind
        allowed = np.arange(TAGS) < tags_in_layer[:, None, None, None]
        allowed = np.broadcast_to(allowed, scores.shape).copy()
        if self.config.has("constraints"):
            allowed[1:DEPTHS] &= inside(tags[: DEPTHS - 1].cpu().numpy(), TAGS)

        # The labels may come from another tree than the input's, so a constraint that they break is lifted.
        allowed_or_gold = torch.from_numpy(allowed).to(scores.device).scatter(-1, tags[..., None], True)
        glued = glued & self.allowed_transitions[1, previous_tags(tags), tags]

        scores = banning(scores, allowed_or_gold)
        transitions = TRANSITION_SCALE * self.transitions[:, None].expand(-1, 2, -1, -1)
        transitions = banning(transitions, self.allowed_transitions)
        return log_partition(scores, transitions, glued) - path_score(scores, transitions, glued, tags)


def _hide_features(features: Tensor, rate: float) -> tuple[Tensor, Tensor]:
    """Returns the features with some set to 0, and where each auxiliary task's are hidden: [tasks, sentences, words].

    With a word's relation go all the features that would give it away.
    """
    masks = torch.rand(len(AUXILIARY_FEATURES), *features.shape[:2], device=features.device) < rate
    tag_mask, relation_mask = masks
    reveals_relation = features.new_tensor(_REVEALS_RELATION).bool()
    visible = features.masked_fill(relation_mask[..., None] & reveals_relation, 0)
    visible[..., 0] *= ~tag_mask
    return visible, masks
