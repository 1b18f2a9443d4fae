"""A sentence's units: stretches that give back all its characters, each with its role, its parent and its order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from hypotaxis.core.arrays import row_offsets
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words, is_in
from hypotaxis.recognition.units.claims import claim_cuts
from hypotaxis.recognition.units.cuts import Cuts
from hypotaxis.recognition.units.roles import FIRST, PREFERENCE, roles_of

LONGEST, SHORTEST = 25, 4  # words in a unit
SHORTEST_COMPOUND = 12  # words; a sentence with fewer is left whole
LIKELY = {"en": -0.8, "zh": -1.2}  # the log odds from which a sentence ends at a cut
_IN_VALUES = frozenset(["", ":", ": ", "：", "：<", "～", "~", "-", "－"])  # before a figure, these part nothing
_OPENING = regex.compile(r"""(?:[(\[（【“‘《「『]|(?<=\s)["'])[^\s]*$""")


@dataclass(slots=True)
class Unit:
    start: int  # characters in the sentence
    end: int
    first: int  # words, as `Cuts` counts them
    stop: int
    top: int  # its highest word
    role: str
    parent: int | None
    ends: bool  # whether a sentence could end before it
    order: int = 0


@dataclass(frozen=True)
class Split:
    cuts: Cuts
    sentence: Sentence
    units: list[Unit]

    def text(self, unit: Unit) -> str:
        return self.sentence.text[unit.start : unit.end]

    def family(self, at: int) -> list[int]:
        """A unit and all below it."""
        found = [at]
        for above in found:
            found += [below for below, own in enumerate(self.units) if own.parent == above]
        return sorted(found)

    def records(self, offset: int = 0, origin: int = 0) -> list[dict[str, object]]:
        """With so many characters and units before the sentence."""
        return [
            {"start": own.start + offset, "end": own.end + offset, "role": own.role}
            | {"parent": None if own.parent is None else own.parent + origin, "order": own.order + origin}
            for own in self.units
        ]


def _shortened(low: int, high: int, options: Sequence[tuple[int, float]], longest: int) -> list[int]:
    """Cuts at the best option, more readily near the middle, until every piece is short enough or has none."""
    found, waiting = [], [(low, high, options)]
    while waiting:
        low, high, options = waiting.pop()
        if high - low > longest and (
            options := [own for own in options if low + SHORTEST <= own[0] <= high - SHORTEST]
        ):
            sides = [min(at - low, high - at) for at, _ in options]
            evenness = (6 * min(own, longest) / min(high - low, 2 * longest) + own / (high - low) for own in sides)
            at = max((liking + even, at) for (at, liking), even in zip(options, evenness, strict=True))[1]
            found.append(at)
            waiting += [(low, at, options), (at, high, options)]
    return found


def _ordered(split: Split) -> None:
    """Cause, condition, concession and time go before their clause, and a Chinese relative clause after its noun."""
    units = split.units
    order = list(range(len(units)))
    for at, unit in enumerate(units):
        early = unit.role in FIRST and unit.parent is not None and unit.parent < at
        early = early and split.cuts.words.heads[unit.top] == units[unit.parent or 0].top  # or it would leave its scope
        if unit.parent is not None and (early or (unit.role == "relative" and unit.parent > at)):
            moved = set(split.family(at))
            rest = [own for own in order if own not in moved]
            subjects = [own for own in rest if units[own].parent == unit.parent and units[own].role == "subject"]
            place = min(map(rest.index, [unit.parent, *subjects])) if early else rest.index(unit.parent) + 1
            order = [*rest[:place], *(own for own in order if own in moved), *rest[place:]]
    for place, at in enumerate(order):
        units[at].order = place


def split_sentences(sentences: Sequence[Sentence], longest: int = LONGEST) -> Iterator[Split]:
    """First at a claim's elements, or where people would end a sentence; then as far as needed."""
    cuts = Cuts(words := Words.of([Side("", [own]) for own in sentences]))
    roles, edges = roles_of(cuts), row_offsets(words.counts).tolist()
    figures = cuts.words.tagged("NUM", "SYM")[cuts.places]
    places = cuts.places[~(figures & is_in(cuts.gaps[cuts.places], _IN_VALUES))]
    liking = np.fromiter(map(PREFERENCE.__getitem__, roles[cuts.opened[places]]), float)
    liking += cuts.odds[places].clip(-8) / 4 + 2.5 * cuts.pauses[places] - 0.3 * cuts.crossing[places].clip(max=6)
    liking += [2 * (";" in gap or "；" in gap) for gap in cuts.gaps[places]]
    options, limits = list(zip(places.tolist(), liking.tolist(), strict=True)), places.searchsorted(edges).tolist()
    odds, starts, heads, depths = (
        own.tolist() for own in (cuts.odds, cuts.spans[0], words.heads, 2 * words.depths - cuts.trees.predicates)
    )
    for sentence, (low, high), (left, right) in zip(sentences, pairwise(edges), pairwise(limits), strict=True):
        claimed = claim_cuts(sentence.text, starts[low:high])
        chosen, likely = [low, high, *(low + own for own in claimed if own)], LIKELY[sentence.language]
        if not claimed and high - low >= min(SHORTEST_COMPOUND, longest):
            for at in sorted((at for at, _ in options[left:right] if odds[at] > likely), key=lambda at: -odds[at]):
                chosen += [at] * all(abs(at - own) >= SHORTEST for own in chosen)
        ends = set() if claimed else set(chosen)
        chosen += [at for a, b in pairwise(sorted(chosen)) for at in _shortened(a, b, options[left:right], longest)]
        chosen.sort()
        offsets = [0]
        for at in chosen[1:-1]:
            offsets.append(starts[at] - len(found[0] if (found := _OPENING.search(cuts.gaps[at])) else ""))
        units, owner = [], [at for at, (a, b) in enumerate(pairwise(chosen)) for _ in range(a, b)]
        for (first, stop), span in zip(pairwise(chosen), pairwise([*offsets, len(sentence.text)]), strict=True):
            top = min(range(first, stop), key=depths.__getitem__, default=-1)
            parent = owner[heads[top] - low] if top >= 0 and heads[top] >= 0 else None
            units.append(Unit(*span, first, stop, top, "main" if parent is None else roles[top], parent, first in ends))
        split = Split(cuts, sentence, units)
        if claimed:
            _as_claim(units, {low + at: own for at, own in claimed.items()})
        else:
            _ordered(split)
        yield split


def _as_claim(units: Sequence[Unit], claimed: dict[int, tuple[str, int]]) -> None:
    """The parts of an element hang from its first, and the order of a claim is binding."""
    above: list[int] = []
    for at, unit in enumerate(units):
        unit.order = at
        if unit.first in claimed:
            unit.role, depth = claimed[unit.first]
            above[depth:], unit.parent = [at], above[:depth][-1] if depth else None
        elif unit.parent is None or not above[-1] <= unit.parent < at:
            unit.role, unit.parent = "continuation", above[-1]
