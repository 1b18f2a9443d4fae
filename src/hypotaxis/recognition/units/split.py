"""A sentence's units: stretches that give back all its characters, each with its role, its parent and its order."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np
import regex

from hypotaxis.core.arrays import Array, row_offsets
from hypotaxis.core.language import Language
from hypotaxis.core.records import UnitRecord
from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.core.words import Words
from hypotaxis.recognition.units.claims import ClaimPart, claim_parts
from hypotaxis.recognition.units.cut_model import CERTAIN_LOG_ODDS, end_log_odds
from hypotaxis.recognition.units.cuts import Cuts
from hypotaxis.recognition.units.roles import CUT_PREFERENCE, FRONTED_ROLES, phrase_roles

MAX_UNIT_WORDS = 25  # by default
MIN_UNIT_WORDS = 4
MIN_COMPOUND_WORDS = 12  # a shorter sentence is not taken for several
END_THRESHOLDS = {"en": -0.8, "zh": -1.6}  # the log odds above which a sentence ends at a cut

# A unit that is still too long is cut where the sum of these and of CUT_PREFERENCE is highest. They are set by hand.
_LOG_ODDS_WEIGHT = 0.25
_MIN_LOG_ODDS = -8
_PAUSE_BONUS = 2.5
_SEMICOLON_BONUS = 2
_ARC_PENALTY = 0.3
_MAX_PENALIZED_ARCS = 6
_BALANCE_WEIGHT = 6

_GAPS_WITHIN_VALUES = frozenset(["", ":", ": ", "：", "：<", "～", "~", "-", "－"])  # as in `1：2` or `3-5`
_SEMICOLON = regex.compile("[;；]")
_LIST_COMMA = regex.compile("、")
_CHINESE_STOP = regex.compile("[。！？]")
_OPENING_MARKS = regex.compile(r"""(?:[(\[{<（【〔“‘《〈「『]|(?<=\s)["'])\S*$""")


@dataclass(slots=True)
class Unit:
    """Its offsets count the sentence's characters, and its words are indices into the batch's `Cuts`."""

    start: int
    end: int
    first: int  # word
    stop: int  # the word after its last
    top: int  # its highest word, or -1 if it has none
    role: str
    parent: int | None  # the index of the unit that holds the head of `top`
    opens_sentence: bool  # whether people would end a sentence before it
    order: int = 0  # its place in the natural order


@dataclass(frozen=True)
class Split:
    """A sentence with its units, in the order of the text."""

    cuts: Cuts
    sentence: Sentence
    units: list[Unit]

    def text(self, unit: Unit) -> str:
        return self.sentence.text[unit.start : unit.end]

    def subtree(self, index: int) -> list[int]:
        """Returns the indices of a unit and of all those below it, in order."""
        members = [index]
        for parent in members:  # it grows meanwhile
            members += [child for child, unit in enumerate(self.units) if unit.parent == parent]
        return sorted(members)

    def records(self, offset: int = 0, units_before: int = 0) -> list[UnitRecord]:
        """Returns the units as they are stored in a text where the sentence starts at `offset`."""
        return [
            {
                "start": unit.start + offset,
                "end": unit.end + offset,
                "role": unit.role,
                "parent": None if unit.parent is None else unit.parent + units_before,
                "order": unit.order + units_before,
            }
            for unit in self.units
        ]


def split_sentences(sentences: Sequence[Sentence], max_words: int = MAX_UNIT_WORDS) -> Iterator[Split]:
    """Cuts each sentence at a claim's elements or where people would end a sentence, and then as far as needed."""
    return split_words(Words.of([Side("", [sentence]) for sentence in sentences]), max_words)


def split_words(words: Words, max_words: int = MAX_UNIT_WORDS) -> Iterator[Split]:
    """Is `split_sentences` for the sentences of a batch, and reuses what has been found in its trees."""
    splitter = _Splitter(Cuts(words), max_words)
    edges = row_offsets(words.sizes).tolist()
    for sentence, (first, stop) in zip(words.sentences, pairwise(edges), strict=True):
        yield splitter.split(sentence, first, stop)


class _Splitter:
    """Scores the cuts of a whole batch at once, and keeps them as lists, which are quicker to read one by one."""

    def __init__(self, cuts: Cuts, max_words: int) -> None:
        self.cuts = cuts
        self.max_words = max_words
        self.roles = phrase_roles(cuts.trees)
        self.starts: list[int] = cuts.starts.tolist()
        self.heads: list[int] = cuts.words.heads.tolist()
        self.ranks: list[int] = (2 * cuts.words.depths - cuts.trees.predicates).tolist()  # at one depth, verbs lead
        verbs = cuts.trees.predicates & ~cuts.words.related("acl")  # but those that modify a noun
        self.verbs: list[bool] = verbs.tolist()
        self.clause_starts = _starts_with_subject(cuts, verbs)

        candidates = cuts.candidates
        is_figure = cuts.words.tagged("NUM", "SYM")[candidates]
        candidates = candidates[~(is_figure & cuts.categorical_gaps.is_in(_GAPS_WITHIN_VALUES)[candidates])]
        log_odds = end_log_odds(cuts)[candidates]
        log_odds[_plain_ends(cuts, candidates)] = CERTAIN_LOG_ODDS
        self.candidates: list[int] = candidates.tolist()
        self.log_odds: list[float] = log_odds.tolist()
        self.scores: list[float] = self._score(candidates, log_odds).tolist()

    def _score(self, candidates: Array, log_odds: Array) -> Array:
        cuts = self.cuts
        scores = np.fromiter(map(CUT_PREFERENCE.__getitem__, self.roles[cuts.opened_phrases[candidates]]), float)
        scores += (
            _LOG_ODDS_WEIGHT * log_odds.clip(min=_MIN_LOG_ODDS)
            + _PAUSE_BONUS * cuts.pauses[candidates]
            - _ARC_PENALTY * cuts.crossing_arcs[candidates].clip(max=_MAX_PENALIZED_ARCS)
        )
        return scores + _SEMICOLON_BONUS * cuts.gaps_with(_SEMICOLON)[candidates]

    def split(self, sentence: Sentence, first: int, stop: int) -> Split:
        clause_starts = set(compress(self.starts[first:stop], self.clause_starts[first:stop]))
        parts_by_word = claim_parts(sentence.text, self.starts[first:stop], clause_starts)
        parts = {first + word: part for word, part in parts_by_word.items()}
        is_chinese_claim = bool(parts) and sentence.language == "zh"
        find_candidates = self._candidates_at_pauses if is_chinese_claim else self._inner_candidates
        sentence_starts = [] if parts else self._sentence_starts(first, stop, sentence.language)
        edges = [*(parts or sentence_starts), stop]
        edges += [cut for span in pairwise(edges) for cut in self._shorten(*span, find_candidates)]
        split = Split(self.cuts, sentence, self._units(sentence, sorted(edges), sentence_starts))
        if parts:
            _nest_claim(split.units, parts, follows_tree=not is_chinese_claim)
        else:
            _set_natural_order(split)
        return split

    def _inner_candidates(self, first: int, stop: int) -> range:
        """Returns the indices of the candidates that leave enough of these words on both sides."""
        low = bisect_left(self.candidates, first + MIN_UNIT_WORDS)
        return range(low, bisect_right(self.candidates, stop - MIN_UNIT_WORDS))

    def _candidates_at_pauses(self, first: int, stop: int) -> list[int]:
        """Returns those at commas, or else those between the items of a list that follows its verb."""
        gaps = {index: self.cuts.gaps[self.candidates[index]] for index in self._inner_candidates(first, stop)}
        if at_commas := [index for index, gap in gaps.items() if "，" in gap or "," in gap]:
            return at_commas
        last_verb = max(compress(range(first, stop), self.verbs[first:stop]), default=first)
        return [index for index, gap in gaps.items() if "、" in gap and last_verb < self.candidates[index]]

    def _sentence_starts(self, first: int, stop: int, language: Language) -> list[int]:
        """Returns the first word and the likely cuts, in order. Of two that are too near, the likelier stays."""
        starts = [first]
        if stop - first < min(MIN_COMPOUND_WORDS, self.max_words):
            return starts
        threshold = END_THRESHOLDS[language]
        likely = [index for index in self._inner_candidates(first, stop) if self.log_odds[index] > threshold]
        for index in sorted(likely, key=self.log_odds.__getitem__, reverse=True):
            cut = self.candidates[index]
            if all(abs(cut - start) >= MIN_UNIT_WORDS for start in starts):
                starts.append(cut)
        return sorted(starts)

    def _shorten(self, first: int, stop: int, find_candidates: Callable[[int, int], Sequence[int]]) -> Iterator[int]:
        """Yields the best cut, again and again, until every piece is short enough or has none."""
        pieces = [(first, stop)]
        while pieces:
            first, stop = pieces.pop()
            if stop - first > self.max_words and (indices := find_candidates(first, stop)):
                _, cut = max((self._balanced_score(index, first, stop), self.candidates[index]) for index in indices)
                yield cut
                pieces += [(first, cut), (cut, stop)]

    def _balanced_score(self, index: int, first: int, stop: int) -> float:
        """Favours a cut whose shorter side is a full unit or half of the piece, and then one near the middle."""
        cut = self.candidates[index]
        length = stop - first
        shorter_side = min(cut - first, stop - cut)
        fullness = _BALANCE_WEIGHT * min(shorter_side, self.max_words) / min(length, 2 * self.max_words)
        return self.scores[index] + (fullness + shorter_side / length)

    def _units(self, sentence: Sentence, edges: Sequence[int], sentence_starts: Sequence[int]) -> list[Unit]:
        offsets = [0, *map(self._offset_of, edges[1:-1]), len(sentence.text)]
        units = []
        for (first, stop), (start, end) in zip(pairwise(edges), pairwise(offsets), strict=True):
            top = min(range(first, stop), key=self.ranks.__getitem__, default=-1)
            if top < 0 or self.heads[top] < 0:
                role = "main"
                parent = None
            else:
                role = self.roles[top]
                parent = bisect_right(edges, self.heads[top]) - 1
            units.append(Unit(start, end, first, stop, top, role, parent, opens_sentence=first in sentence_starts))
        return units

    def _offset_of(self, cut: int) -> int:
        """Opening brackets and quotation marks go with the word after them, and other marks with the one before."""
        marks = _OPENING_MARKS.search(self.cuts.gaps[cut])
        return self.starts[cut] - len(marks[0]) if marks else self.starts[cut]


def _plain_ends(cuts: Cuts, candidates: Array) -> Array:
    """Selects the cuts that need no model.

    They follow a stop in a Chinese quotation, which is parsed whole, or open a main English clause with its subject.
    """
    words = cuts.words
    clauses = words.constructions.clauses
    is_independent = ~words.chinese & clauses.coordinate & clauses.main & cuts.trees.has(cuts.trees.subjects)
    opens_independent = words.related("cc") & is_independent[cuts.opened_phrases]
    return (cuts.gaps_with(_CHINESE_STOP) | opens_independent)[candidates]


def _starts_with_subject(cuts: Cuts, verbs: Array) -> list[bool]:
    """Tells for each word whether it is a Chinese noun that opens a clause.

    A claim is too long for its whole tree to be right, so only the words up to the next comma are asked.
    """
    words = cuts.words
    opens_stretch = cuts.trees.opening | (cuts.pauses & ~cuts.gaps_with(_LIST_COMMA))
    stretch = opens_stretch.cumsum()
    has_verb = np.bincount(stretch, verbs)[stretch] > 0
    return (words.chinese & opens_stretch & has_verb & words.tagged("NOUN", "PROPN", "X")).tolist()


def _nest_claim(units: Sequence[Unit], parts: Mapping[int, ClaimPart], follows_tree: bool) -> None:
    """The units of one part hang from its first, or with `follows_tree` from any earlier one that holds their head.

    The order of a claim is binding, so it is kept.
    """
    open_parts: list[int] = []  # the first unit of the latest part at each depth
    for index, unit in enumerate(units):
        unit.order = index
        if part := parts.get(unit.first):
            del open_parts[part.depth :]
            unit.role = part.role
            unit.parent = open_parts[-1] if open_parts else None
            open_parts.append(index)
        elif not follows_tree or unit.parent is None or not open_parts[-1] <= unit.parent < index:
            unit.role = "continuation"
            unit.parent = open_parts[-1]


def _set_natural_order(split: Split) -> None:
    """Cause, condition, concession and time go before their clause, and a Chinese relative clause after its noun."""
    units = split.units
    order = list(range(len(units)))
    for index, unit in enumerate(units):
        if unit.parent is None:
            continue
        # A clause that modifies a lower word would leave its scope if it went before the whole parent.
        modifies_top = split.cuts.words.heads[unit.top] == units[unit.parent].top
        goes_before = unit.role in FRONTED_ROLES and unit.parent < index and modifies_top
        goes_after = unit.role == "relative" and unit.parent > index
        if not (goes_before or goes_after):
            continue
        subtree = set(split.subtree(index))
        moved = [other for other in order if other in subtree]
        order = [other for other in order if other not in subtree]
        place = _clause_start(units, order, unit.parent) if goes_before else order.index(unit.parent) + 1
        order[place:place] = moved
    for place, index in enumerate(order):
        units[index].order = place


def _clause_start(units: Sequence[Unit], order: Sequence[int], clause: int) -> int:
    """Returns the place in `order` of a unit, or of its subject if that is an earlier unit."""
    subjects = [index for index in order if units[index].parent == clause and units[index].role == "subject"]
    return min(map(order.index, [clause, *subjects]))
