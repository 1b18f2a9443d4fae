"""Texts whose sentences people aligned, and the scoring of an alignment against theirs."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.language import join_lines
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.parser import Parser

CHINESE, ENGLISH = SIDES = 0, 1
Bead = tuple[tuple[int, ...], ...]  # the indices of each side's sentences

# The choices from which each fault of a damaged text is drawn.
INTACT_BEADS = range(3, 25)
DAMAGED_SIDES = 1, 1, 2
DROPPED_BEADS = 1, 1, 1, 1, 2, 3, 5, 8


@dataclass(frozen=True)
class GoldText:
    sides: Sequence[Sequence[Sentence]]
    beads: Sequence[Bead]

    @classmethod
    def parse(cls, line: str, parser: Parser) -> "GoldText":
        """Reads a record with the sentences `zh` and `en`, and their `links`."""
        record = json.loads(line)
        parsed = [parser.sides(record[language], split=False, vectors=True) for language in ("zh", "en")]
        sides = [[side.sentences[0] for side in column] for column in parsed]
        return cls(sides, [tuple(map(tuple, link)) for link in record["links"]])

    def excerpt(self, chinese_beads: Iterable[int], english_beads: Iterable[int]) -> "GoldText":
        """Keeps each side of only these beads. Sentences that lose their counterpart become beads of their own."""
        kept_beads = set(chinese_beads), set(english_beads)
        kept = [sorted(index for bead in kept_beads[side] for index in self.beads[bead][side]) for side in SIDES]
        new_indices = [{old: new for new, old in enumerate(indices)} for indices in kept]
        beads: list[Bead] = []
        for bead in self.beads:
            chinese, english = (
                tuple(new_indices[side][index] for index in bead[side] if index in new_indices[side]) for side in SIDES
            )
            if chinese and english:
                beads.append((chinese, english))
            else:
                beads += [((index,), ()) for index in chinese] + [((), (index,)) for index in english]
        return GoldText([[self.sides[side][index] for index in kept[side]] for side in SIDES], beads)

    def as_running_text(self, parser: Parser) -> "GoldText":
        """Makes each side one paragraph, and finds its sentences anew. Beads merge where no sentence ends between."""
        paragraphs = [join_lines(sentence.text for sentence in sentences) for sentences in self.sides]
        sides = [side.sentences for side in parser.sides(paragraphs, vectors=True)]
        cuts, _ = gold_cuts(self.beads)
        offsets = [character_offsets(self.sides[side])[cuts[:, side]] for side in SIDES]
        new_offsets = list(map(character_offsets, sides))
        is_kept = np.all([np.isin(offsets[side], new_offsets[side]) for side in SIDES], 0)
        new_cuts = [np.searchsorted(new_offsets[side], offsets[side][is_kept]) for side in SIDES]
        return GoldText(sides, beads_of(np.column_stack(new_cuts)))


def character_offsets(sentences: Sequence[Sentence]) -> Array:
    """Counts the visible characters before each sentence, and then all."""
    return row_offsets(lengths("".join(sentence.text.split()) for sentence in sentences))


def gold_cuts(beads: Sequence[Bead]) -> tuple[Array, Array]:
    """Returns the points that no gold bead or gap crosses, and whether each stretch between two is a gap.

    Beads that are interleaved share a stretch.
    """
    counts = np.cumsum([list(map(len, bead)) for bead in beads], 0)
    reached = np.maximum.accumulate([[max(side, default=-1) + 1 for side in bead] for bead in beads])
    is_paired = np.array(list(map(all, beads)))
    ends_stretch = (counts == reached).all(1) & (is_paired | np.append(is_paired[1:], True))
    paired_counts = np.diff(is_paired.cumsum()[ends_stretch], prepend=0)
    return np.concatenate([[(0, 0)], counts[ends_stretch]]), paired_counts == 0


def beads_of(path: Array) -> list[Bead]:
    return [
        (tuple(range(top, bottom)), tuple(range(left, right)))
        for (top, left), (bottom, right) in pairwise(path.tolist())
    ]


def strict_scores(predicted: Sequence[Sequence[Bead]], gold: Sequence[Sequence[Bead]]) -> tuple[float, float, float]:
    """Returns precision, recall and F1 over several texts. A bead is right only if it is exactly a gold one.

    One-sided beads count in both precision and recall. Vecalign's scorer leaves them out of recall.
    """
    correct = sum(len(set(beads) & set(gold_beads)) for beads, gold_beads in zip(predicted, gold, strict=True))
    predicted_count = sum(map(len, predicted))
    gold_count = sum(map(len, gold))
    return correct / predicted_count, correct / gold_count, 2 * correct / (predicted_count + gold_count)


def damaged(text: GoldText, seed: int) -> GoldText:
    """Drops passages of one side, or of each side in turn, which leaves unrelated sentences opposite each other."""
    generator = Random(seed)
    kept = [set(range(len(text.beads))) for _ in SIDES]
    position = generator.choice(INTACT_BEADS)
    while position < len(text.beads):
        for side in generator.sample(SIDES, generator.choice(DAMAGED_SIDES)):
            end = position + generator.choice(DROPPED_BEADS)
            kept[side] -= set(range(position, end))
            position = end
        position += generator.choice(INTACT_BEADS)
    return text.excerpt(*kept)
