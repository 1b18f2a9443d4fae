"""The parsing head that every model gets for the tree metrics: biaffine scores of arcs, and a relation for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from hypotaxis.core.arrays import Array, lengths, row_offsets, string_array
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence, joined_heads
from hypotaxis.core.tree import kept_heads
from hypotaxis.core.words import RELATIONS, Words
from hypotaxis.evaluation.attachment import compare
from hypotaxis.metrics.indicators.complexity import count_complexity
from hypotaxis.metrics.measure import Counts
from hypotaxis.parsing.atoms import spans_of
from hypotaxis.parsing.decoding import best_trees
from hypotaxis.parsing.labels import Labels
from hypotaxis.parsing.networks.layers import MAX_DISTANCE, SCORER_WIDTH, Labeller
from hypotaxis.pipeline.loading import load_model
from hypotaxis.training.loop import Budget, StepSettings, adam, fit
from hypotaxis.training.recognizer.examples import Batch, Examples, to_tensor
from hypotaxis.training.recognizer.fitting import EVALUATION_BATCH_SIZE, MAX_GRADIENT_NORM
from hypotaxis.training.recognizer.tagger import INPUTS, Tagger

BATCH_SIZE = 24
WORDS_PER_BATCH = 500  # about; the summed loss is divided by it
EPOCHS = 3
RATE = 5e-3
DISTANCE_SCALE = 8  # the biases for distance are so many times their parameters, and so learn that much faster


def _words(sentences: Sequence[Sentence]) -> Words:
    return Words.of([Side(sentence.text, [sentence]) for sentence in sentences])


def _with_arcs(sentence: Sentence, is_word: Array, word_heads: Array, word_relations: Array) -> Sentence:
    """Returns the sentence with these arcs between its words. Punctuation hangs from the root."""
    tokens = np.flatnonzero(is_word)
    heads = np.full(len(sentence), tokens[word_heads.argmin()])
    heads[tokens] = np.where(word_heads < 0, -1, tokens[word_heads])
    relations = string_array(["punct"] * len(sentence))
    relations[tokens] = np.where(word_heads < 0, "root", word_relations)
    return replace(sentence, heads=heads, relations=relations)


@dataclass(frozen=True)
class Trees:
    """Gold trees, and the parser's on the same words, which a model reads. A root is its own head in `examples`."""

    gold: list[Sentence]
    examples: Examples

    @classmethod
    def of(cls, gold: list[Sentence]) -> Self:
        model = load_model()
        words = _words(model.parser.sentences([sentence.text for sentence in gold], spans_of(gold)))
        is_word = words.index >= 0
        head_tokens = kept_heads(joined_heads(gold), is_word)[is_word]
        heads = np.where(head_tokens < 0, np.arange(len(words)), words.index[head_tokens])
        names = (relation.partition(":")[0] for sentence in gold for relation in sentence.relations)
        labels = {
            "heads": heads - row_offsets(words.sizes)[words.sentence],
            "relations": np.array([RELATIONS.index(name) if name in RELATIONS else 0 for name in names])[is_word],
        }
        return cls(gold, Examples.from_words(model, [], [(words, labels)]))

    def with_arcs(self, heads: Array, relations: Array) -> list[Sentence]:
        """Returns the parser's sentences with a head and a code of RELATIONS for each word. A root has -1."""
        sentences = self.examples.sentences
        token_bounds = lengths(sentences).cumsum()[:-1]
        word_bounds = self.examples.sizes.cumsum()[:-1]
        by_sentence = zip(
            sentences,
            np.split(self.examples.is_word, token_bounds),
            np.split(heads, word_bounds),
            np.split(string_array(RELATIONS)[relations], word_bounds),
            strict=True,
        )
        return [_with_arcs(*columns) for columns in by_sentence]

    def count(self, predicted: Sequence[Sentence]) -> Counts:
        """Returns, for each sentence, the counts behind `evaluate parse`'s scores of shape and behind complexity."""
        rows = list(map(compare, self.gold, predicted))

        def column(key: str) -> Array:
            return np.array([row[key] for row in rows])

        return {
            "depth error": column("depth error"),
            "path error": column("path error"),
            "paths": column("paths"),
            "gold arcs": column("gold") - column("gold:punct"),
            "correct arcs": column("LAS") - column("right:punct"),
            **count_complexity(_words(predicted)),
        }


class TaggerWithHead(nn.Module):
    """A recogniser's network, whose states feed a parsing head."""

    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger
        self.project = nn.Linear(tagger.config.state_width, 4 * SCORER_WIDTH)
        self.distances = nn.Parameter(torch.zeros(2 * MAX_DISTANCE + 1))
        self.labeller = Labeller(Labels([], [], RELATIONS))

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Returns arc scores [sentences, dependents, heads], and the two projections that the labeller takes."""
        states = self.tagger.states(*(batch[name] for name in INPUTS))
        arc_dep, arc_head, rel_dep, rel_head = self.project(states).split(SCORER_WIDTH, -1)
        positions = torch.arange(states.shape[1], device=states.device)
        offsets = (positions - positions[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE)
        distance_biases = DISTANCE_SCALE * self.distances[offsets + MAX_DISTANCE]
        arc_scores = arc_dep @ arc_head.transpose(1, 2) * SCORER_WIDTH**-0.5 + distance_biases
        return arc_scores, rel_dep, rel_head

    def loss(self, batch: Batch) -> Tensor:
        arc_scores, rel_dep, rel_head = self(batch)
        (relation_scores,) = self.labeller(rel_dep, rel_head, batch["heads"])
        arc_loss = F.cross_entropy(arc_scores.flatten(0, 1), batch["heads"].flatten(), reduction="sum")
        relation_loss = F.cross_entropy(relation_scores.flatten(0, 1), batch["relations"].flatten(), reduction="sum")
        return (arc_loss + relation_loss) / WORDS_PER_BATCH

    def learn(self, examples: Examples, seed: int, checkpoint: Path) -> None:
        """Trains the tagger's weights too, so it is no recogniser afterwards."""
        random = np.random.default_rng(seed)
        batches = [sentence_ids for _ in range(EPOCHS) for sentence_ids in examples.epoch(BATCH_SIZE, random)]
        head_weights = [self.distances, *self.project.parameters(), *self.labeller.parameters()]
        groups = [*self.tagger.parameter_groups(), (head_weights, 1)]
        checkpoint.unlink(missing_ok=True)
        fit(
            self,
            optimizers=[adam([{"params": weights, "lr": factor * RATE} for weights, factor in groups], RATE)],
            loss=lambda: self.loss(self.tagger.batch(examples, batches.pop())),
            validate=lambda: "",
            budget=Budget(steps=len(batches)),
            checkpoint=checkpoint,
            settings=StepSettings(clip=MAX_GRADIENT_NORM, half=False, reviews=0),
        )

    @torch.no_grad()
    def parse(self, trees: Trees) -> list[Sentence]:
        self.eval()
        examples = trees.examples
        heads = np.zeros(examples.sizes.sum(), np.int64)
        relations = np.zeros_like(heads)
        for sentence_ids in examples.epoch(EVALUATION_BATCH_SIZE, np.random.default_rng(0)):
            arc_scores, rel_dep, rel_head = self(self.tagger.batch(examples, sentence_ids))
            words, _ = examples.word_indices(sentence_ids)
            heads[words] = best_trees(list(arc_scores.cpu().numpy())).reshape(words.shape)
            heads_or_selves = np.where(heads[words] < 0, np.arange(words.shape[1]), heads[words])
            (relation_scores,) = self.labeller(rel_dep, rel_head, to_tensor(heads_or_selves))
            relation_scores[..., RELATIONS.index("root")] = -torch.inf
            relations[words] = relation_scores.argmax(2).cpu().numpy()
        return trees.with_arcs(heads, relations)
