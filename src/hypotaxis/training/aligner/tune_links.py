"""Fits the linker to linked pairs. These are few and all true, so they are varied, and mixed with false ones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
import torch.nn.functional as F
from scipy.linalg import block_diag
from torch import Tensor

from hypotaxis.alignment.evidence import Evidence, LinkableWords
from hypotaxis.alignment.lexicon import Lexicon
from hypotaxis.core.arrays import Array, l2_normalize
from hypotaxis.io.pharaoh import Link, LinkedPair
from hypotaxis.parsing.parser import Parser
from hypotaxis.training.aligner.linker import Linker
from hypotaxis.training.loop import adam

STEPS_PER_PAIR = 12
MAX_STEPS = 20_000
LEARNING_RATE = 1e-2
FINAL_RATE_FACTOR = 0.01
MAX_GRADIENT_NORM = 2.0

POSSIBLE_LINK_TARGET = 0.5
EARLY_ROUND_WEIGHT = 0.3  # in the loss, beside 1 for the linker's last round
LOSS_DIVISOR = 25

PAIRS_PER_STEP = 2
JOINED_SHARE = 0.2  # of pairs, that another follows, as in a paragraph
UNTRANSLATED_SHARE = 0.2  # of pairs, that get another pair's sentence, which must stay unlinked

STRETCHES_PER_STEP = 2  # short ones, true or false, down to one word
STRETCH_WEIGHT = 2
STRETCH_END_PROBABILITY = 0.17  # after each word
DECOY_SENTENCES = 4  # from which the words of a false stretch are drawn
KEPT_VECTOR_WEIGHT = 0.6  # of the replaced word in a decoy's vector, since a word's place is part of its vector


@dataclass(frozen=True)
class Example:
    chinese: LinkableWords
    english: LinkableWords
    targets: Array  # [Chinese words, English words], from 0 to 1

    def __add__(self, other: "Example") -> "Example":
        targets = block_diag(self.targets, other.targets)
        return Example(self.chinese + other.chinese, self.english + other.english, targets)

    def stretch(self, decoys: LinkableWords, rng: np.random.Generator) -> "Example":
        """Returns a few Chinese words with their English or, half of the time, with decoys of the same tags.

        The false stretch is like the true one in shape, and unlike it in meaning. Without true ones, shortness itself
        would tell.
        """
        start = rng.integers(len(self.chinese))
        rows = slice(start, start + rng.geometric(STRETCH_END_PROBABILITY))
        linked_columns = np.flatnonzero(self.targets[rows].any(0))
        columns = slice(linked_columns[0], linked_columns[-1] + 1) if len(linked_columns) else slice(None)
        english = self.english[columns]
        targets = self.targets[rows, columns]
        if rng.random() < 0.5:
            return Example(self.chinese[rows], english, targets)
        has_same_tag = english.syntax[:, :1] == decoys.syntax[:, 0]
        tie_breaks = rng.random(has_same_tag.shape) / 2
        replacements = decoys[(has_same_tag + tie_breaks).argmax(1)]
        vectors = l2_normalize(replacements.vectors + english.vectors * KEPT_VECTOR_WEIGHT)
        false_english = replace(replacements, vectors=vectors, syntax=english.syntax)
        return Example(self.chinese[rows], false_english, np.zeros_like(targets))

    def with_untranslated(self, other: "Example", rng: np.random.Generator) -> "Example":
        """Returns the pair with the other's sentence before or after one side, or in its place."""
        side = rng.integers(2)
        placement = ("instead", "before", "after", "after")[rng.integers(4)]
        sides = [self.chinese, self.english]
        stray = (other.chinese, other.english)[side]
        if placement == "instead":
            sides[side] = stray
            return Example(sides[0], sides[1], np.zeros((len(sides[0]), len(sides[1])), np.float32))
        padding = [(0, 0), (0, 0)]
        if placement == "before":
            sides[side] = stray + sides[side]
            padding[side] = (len(stray), 0)
        else:
            sides[side] = sides[side] + stray
            padding[side] = (0, len(stray))
        return Example(sides[0], sides[1], np.pad(self.targets, padding))


def _target_matrix(shape: tuple[int, int], sure: Iterable[Link], possible: Iterable[Link]) -> Array:
    targets = np.zeros(shape, np.float32)
    for link in possible:
        targets[link] = POSSIBLE_LINK_TARGET
    for link in sure:
        targets[link] = 1
    return targets


def examples(pairs: Sequence[LinkedPair], parser: Parser, evidence: Evidence) -> list[Example]:
    """Parses the pairs, which may have either language first."""
    texts = [" ".join(words) for pair in pairs for words in pair[:2]]
    sides = parser.sides(texts, pretokenized=True, vectors=True)
    words = list(evidence.linkable([side.sentences for side in sides]))
    parsed_examples = []
    for pair, source_side, source, target in zip(pairs, sides[::2], words[::2], words[1::2], strict=True):
        targets = _target_matrix((len(source), len(target)), pair.sure, pair.possible)
        if source_side.language == "zh":
            parsed_examples.append(Example(source, target, targets))
        else:
            parsed_examples.append(Example(target, source, targets.T))
    return parsed_examples


def _draw_pairs(examples: Sequence[Example], rng: np.random.Generator) -> Iterator[Example]:
    for index, stray_index in rng.integers(len(examples), size=(PAIRS_PER_STEP, 2)):
        example = examples[index]
        while rng.random() < JOINED_SHARE:
            example += examples[int(rng.integers(len(examples)))]
        if rng.random() < UNTRANSLATED_SHARE and index != stray_index:
            example = example.with_untranslated(examples[stray_index], rng)
        yield example


def _draw_stretches(examples: Sequence[Example], rng: np.random.Generator) -> Iterator[Example]:
    for _ in range(STRETCHES_PER_STEP):
        decoy_indices = rng.integers(len(examples), size=DECOY_SENTENCES).tolist()
        decoys = LinkableWords.joined([examples[index].english for index in decoy_indices])
        yield examples[int(rng.integers(len(examples)))].stretch(decoys, rng)


def _loss(linker: Linker, evidence: Evidence, example: Example) -> Tensor:
    inputs = evidence.planes(example.chinese, example.english), example.chinese.syntax, example.english.syntax
    (logits,) = linker(*map(torch.from_numpy, inputs))
    targets = torch.from_numpy(example.targets).expand_as(logits)
    round_losses = F.binary_cross_entropy_with_logits(logits, targets, reduction="none").sum((1, 2))
    return (round_losses[-1] + EARLY_ROUND_WEIGHT * round_losses[:-1].sum()) / LOSS_DIVISOR


def tune_links(
    linker: Linker, evidence: Evidence, examples: Sequence[Example], steps: int | None = None, seed: int = 0
) -> Linker:
    """Trains the linker and returns it. By default, the number of steps grows with that of the examples."""
    steps = steps or min(STEPS_PER_PAIR * len(examples), MAX_STEPS)
    rng = np.random.default_rng(seed)
    optimizer = adam(linker.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, FINAL_RATE_FACTOR, steps)
    for _ in range(steps):
        for pair in _draw_pairs(examples, rng):
            _loss(linker, evidence, pair).backward()
        for stretch in _draw_stretches(examples, rng):
            (STRETCH_WEIGHT * _loss(linker, evidence, stretch)).backward()
        torch.nn.utils.clip_grad_norm_(linker.parameters(), MAX_GRADIENT_NORM)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return linker.eval()


def train_linker(
    pairs: Sequence[LinkedPair], parser: Parser, lexicon: Lexicon, steps: int | None = None, seed: int = 0
) -> Linker:
    """Returns a new linker for this parser and lexicon."""
    evidence = Evidence(lexicon)
    parsed_examples = examples(pairs, parser, evidence)
    torch.manual_seed(seed)
    return tune_links(Linker(), evidence, parsed_examples, steps, seed)
