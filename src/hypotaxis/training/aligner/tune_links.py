"""Fits the linker to linked pairs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

import numpy as np
import torch
import torch.nn.functional as F
from scipy.linalg import block_diag
from torch import Tensor

from hypotaxis.alignment.evidence import Evidence, LinkableWords
from hypotaxis.core.arrays import l2_normalize
from hypotaxis.io.pharaoh import Link, LinkedPair
from hypotaxis.parsing.parser import Parser
from hypotaxis.training.aligner.linker import Linker

STEPS_A_PAIR, MOST_STEPS = 12, 20_000
PAIRS_A_STEP = 2
JOINED = 0.2  # share of pairs that another follows, as in a paragraph
STRETCHES_A_STEP = 2  # short ones, true or false, down to one word
UNTRANSLATED = 0.2  # share of pairs that get a stretch of another sentence, which must stay unlinked


@dataclass(frozen=True)
class Example:
    chinese: LinkableWords
    english: LinkableWords
    wanted: np.ndarray  # [Chinese words, English words], from 0 to 1

    @classmethod
    def of(
        cls, chinese: LinkableWords, english: LinkableWords, sure: Iterable[Link], possible: Iterable[Link]
    ) -> "Example":
        wanted = np.zeros((len(chinese), len(english)), np.float32)
        for links, value in (possible, 0.5), (sure, 1):
            wanted[tuple(np.array(list(links), int).reshape(-1, 2).T)] = value
        return cls(chinese, english, wanted)

    def __add__(self, other: "Example") -> "Example":
        return Example(
            self.chinese + other.chinese, self.english + other.english, block_diag(self.wanted, other.wanted)
        )

    def disguised(self, pool: LinkableWords, random: np.random.Generator) -> "Example":
        """The English of a stretch of the pair, with other words of the same tags: like in shape, unlike in meaning."""
        start = random.integers(len(self.chinese))
        rows = slice(start, start + random.geometric(0.17))
        linked = np.flatnonzero(self.wanted[rows].any(0))
        columns = slice(linked[0], linked[-1] + 1) if len(linked) else slice(None)
        english, wanted = self.english[columns], self.wanted[rows, columns]
        if random.random() < 0.5:  # the true stretch, or shortness itself would tell
            return Example(self.chinese[rows], english, wanted)
        tags = english.syntax[:, 0]
        chosen = ((tags[:, None] == pool.syntax[:, 0]) + random.random((len(tags), len(pool))) / 2).argmax(1)
        vectors = l2_normalize(pool.vectors[chosen] + english.vectors * 0.6)  # a word's place is part of its vector
        return Example(self.chinese[rows], replace(pool[chosen], vectors=vectors, syntax=english.syntax), wanted * 0)

    def padded(self, other: "Example", random: np.random.Generator) -> "Example":
        """With the other's sentence before or after one side, or in its place."""
        sides, strays, side = [self.chinese, self.english], [other.chinese, other.english], random.integers(2)
        size, way = len(strays[side]), random.integers(4)
        if way == 0:
            sides[side] = strays[side]
            return Example.of(sides[0], sides[1], (), ())
        sides[side] = strays[side] + sides[side] if way == 1 else sides[side] + strays[side]
        margins = [(0, 0), (0, 0)]
        margins[side] = (size, 0) if way == 1 else (0, size)
        return Example(sides[0], sides[1], np.pad(self.wanted, margins))


def examples(pairs: Sequence[LinkedPair], parser: Parser, evidence: Evidence) -> list[Example]:
    """The pairs may have either language first."""
    sides = parser.sides([" ".join(words) for pair in pairs for words in pair[:2]], pretokenized=True, vectors=True)
    words, found = evidence.linkable([side.sentences for side in sides]), []
    for pair, source, ours, theirs in zip(pairs, sides[::2], words[::2], words[1::2], strict=True):
        example = Example.of(ours, theirs, pair.sure, pair.possible)
        found.append(example if source.language == "zh" else Example(theirs, ours, example.wanted.T))
    return found


def _loss(linker: Linker, evidence: Evidence, example: Example) -> Tensor:
    given = evidence.planes(example.chinese, example.english), example.chinese.syntax, example.english.syntax
    (logits,) = linker(*map(torch.from_numpy, given))
    wanted = torch.from_numpy(example.wanted).expand_as(logits)
    losses = F.binary_cross_entropy_with_logits(logits, wanted, reduction="none").sum((1, 2))
    return (losses[-1] + 0.3 * losses[:-1].sum()) / 25


def tune_links(linker: Linker, evidence: Evidence, examples: Sequence[Example]) -> Linker:
    steps = min(STEPS_A_PAIR * len(examples), MOST_STEPS)
    random = np.random.default_rng(0)
    optimizer = torch.optim.AdamW(linker.parameters(), 1e-2, (0.9, 0.98), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.01, steps)
    for _ in range(steps):
        for own, other in random.integers(len(examples), size=(PAIRS_A_STEP, 2)):
            example = examples[own]
            while random.random() < JOINED:
                example += examples[int(random.integers(len(examples)))]
            if random.random() < UNTRANSLATED and own != other:
                example = example.padded(examples[other], random)
            _loss(linker, evidence, example).backward()
        for _ in range(STRETCHES_A_STEP):
            strays = reduce(add, (examples[at].english for at in random.integers(len(examples), size=4).tolist()))
            stretch = examples[int(random.integers(len(examples)))].disguised(strays, random)
            (2 * _loss(linker, evidence, stretch)).backward()
        torch.nn.utils.clip_grad_norm_(linker.parameters(), 2.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return linker.eval()
