"""The parsing head that every model gets for the tree metrics: biaffine scores of arcs, and a relation for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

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
from hypotaxis.parsing.networks.layers import MAX_DISTANCE, Labeller
from hypotaxis.pipeline.loading import load_model
from hypotaxis.training.loop import Budget, StepSettings, adam, fit
from hypotaxis.training.recognizer.examples import Examples, tensor
from hypotaxis.training.recognizer.tagger import INPUTS, Tagger

BATCH, EPOCHS, RATE = 24, 3, 5e-3


def _words(sentences: Sequence[Sentence]) -> Words:
    return Words.of([Side(own.text, [own]) for own in sentences])


@dataclass(frozen=True)
class Trees:
    """Gold trees, and the parser's on the same words, which a model reads. A root is its own head in `examples`."""

    gold: list[Sentence]
    examples: Examples

    @classmethod
    def of(cls, gold: list[Sentence]) -> "Trees":
        words = _words(load_model().parser.sentences([own.text for own in gold], spans_of(gold)))
        keep, heads = words.index >= 0, joined_heads(gold)
        heads = np.append(words.index, -1)[kept_heads(heads, keep)[keep]]
        heads = np.where(heads < 0, np.arange(len(words)), heads) - row_offsets(words.sizes)[words.sentence]
        names = (name.partition(":")[0] for own in gold for name in own.relations)
        relations = np.array([RELATIONS.index(name) if name in RELATIONS else 0 for name in names])[keep]
        return cls(gold, Examples.joined(load_model(), [], [(words, {"heads": heads, "relations": relations})]))

    def with_arcs(self, heads: Array, relations: Array) -> list[Sentence]:
        """The parser's sentences with these arcs between their words. Punctuation hangs from the root."""
        sentences, found = self.examples.sentences, []
        parts = (
            np.split(own, self.examples.sizes.cumsum()[:-1]) for own in (heads, string_array(RELATIONS)[relations])
        )
        masks = np.split(self.examples.kept, lengths(sentences).cumsum()[:-1])
        for sentence, kept, above, names in zip(sentences, map(np.flatnonzero, masks), *parts, strict=True):
            whole, labels = np.full(len(sentence), kept[above.argmin()]), string_array(["punct"] * len(sentence))
            whole[kept], labels[kept] = np.where(above < 0, -1, kept[above]), np.where(above < 0, "root", names)
            found.append(replace(sentence, heads=whole, relations=labels))
        return found

    def count(self, found: Sequence[Sentence]) -> Counts:
        """For each sentence: the counts behind `evaluate parse`'s scores of shape, and behind the four indicators."""
        rows = list(map(compare, self.gold, found))
        keys = "depth error", "path error", "paths", "gold", "gold:punct", "LAS", "right:punct"
        own = {key: np.array([row[key] for row in rows]) for key in keys}
        own |= {"gold arcs": own["gold"] - own["gold:punct"], "right arcs": own["LAS"] - own["right:punct"]}
        return own | count_complexity(_words(found))


class Headed(nn.Module):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger, self.project = tagger, nn.Linear(tagger.design.wide, 4 * 128)
        self.distances, self.labeller = nn.Parameter(torch.zeros(2 * MAX_DISTANCE + 1)), Labeller(Labels([], [], RELATIONS))

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def forward(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        seeks, offers, below, above = self.project(self.tagger.states(*map(batch.get, INPUTS))).split(128, -1)
        place = torch.arange(seeks.shape[1], device=seeks.device)
        near = 8 * self.distances[(place - place[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE]
        return seeks @ offers.transpose(1, 2) * 128**-0.5 + near, below, above

    def learn(self, examples: Examples, seed: int, checkpoint: Path) -> None:
        """The tagger's own weights learn too, so it is no recogniser afterwards."""
        random = np.random.default_rng(seed)
        waiting = [own for _ in range(EPOCHS) for own in examples.epoch(BATCH, random)]

        def loss() -> Tensor:
            arcs, below, above = self(batch := self.tagger.batch(examples, waiting.pop()))
            scored = (arcs, batch["heads"]), (self.labeller(below, above, batch["heads"])[0], batch["relations"])
            return sum(F.cross_entropy(a.flatten(0, 1), b.flatten(), reduction="sum") for a, b in scored) / 500

        groups = [*self.tagger.groups(), ([self.distances, *self.project.parameters(), *self.labeller.parameters()], 1)]
        optimizer = adam([{"params": weights, "lr": share * RATE} for weights, share in groups], RATE)
        checkpoint.unlink(missing_ok=True)
        fit(
            self,
            [optimizer],
            loss,
            str,
            Budget(1e9, len(waiting)),
            checkpoint,
            StepSettings(5.0, half=False, reviews=0),
        )

    @torch.no_grad()
    def parse(self, trees: Trees) -> list[Sentence]:
        examples = trees.examples
        heads, relations = np.zeros((2, examples.sizes.sum()), np.int64)
        for chosen in examples.epoch(64, np.random.default_rng(0)):
            (arcs, below, above), (at, _) = self.eval()(self.tagger.batch(examples, chosen)), examples.places(chosen)
            heads[at] = best_trees(arcs.cpu().numpy())
            (scores,) = self.labeller(below, above, tensor(np.where(heads[at] < 0, np.arange(at.shape[1]), heads[at])))
            scores[..., RELATIONS.index("root")] = -torch.inf
            relations[at] = scores.argmax(2).cpu().numpy()
        return trees.with_arcs(heads, relations)
