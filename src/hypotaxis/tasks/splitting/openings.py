"""What the rules of both languages need to tell whether a unit can open a sentence. In doubt, it opens none."""

from collections.abc import Container, Iterable
from typing import NamedTuple

import regex

from hypotaxis.core.words import UPOS
from hypotaxis.recognition.units.split import Split, Unit

_NOUN_MODIFIERS = "det", "amod", "compound", "flat", "nummod", "nmod:poss", "nmod:desc", "clf"
_BRACKET_PAIRS = "()", "（）", "《》", "[]", "「」"
_CONDITION = regex.compile(
    r"""\b (?: if | unless | when(?:ever)? | once | provided | until | in[ ]case | in[ ]the[ ]event
             | suppose | assuming | failing[ ]that | otherwise | in[ ](?:that|this|which)[ ]case ) \b
      | ^(?:where|without)\b | 如果 | ^如 | 假如 | 若 | 要是 | 只要 | 只有 | 除非 | 一旦 | 万一 | 当.*时""",
    regex.IGNORECASE | regex.VERBOSE,
)
_HEDGE = regex.compile(
    r"""\b (?: (?: alleged | reported | apparent | suppos[ei]d | possib | probab | presumab ) ly
             | perhaps | maybe | according ) \b
      | embodiment
      | 担心 | 认为 | 觉得 | 以为 | 怀疑 | 希望 | 预计 | 可能 | 也许 | 或许
      | 呼吁 | 号召 | 敦促 | 倡[导议] | 鼓励 | 要求 | 建议
      | 据 | 称 | 说 | 表示 | 告诉 | 指出 | [：:]    # reported speech""",
    regex.IGNORECASE | regex.VERBOSE,
)


class Opening(NamedTuple):
    """How a unit starts a sentence: with `prefix`, and then with its words from `first_word` on."""

    prefix: str
    first_word: int


Openings = dict[int, Opening]  # by the unit's index


def is_conditional(split: Split, unit: Unit) -> bool:
    """Tells whether a condition stands before the unit, and so may govern it."""
    return bool(_CONDITION.search(split.sentence.text, 0, unit.start))


def is_balanced(text: str) -> bool:
    """Tells whether no quotation or bracket is open at the end of a text. A stray `)` may end a list's mark."""
    if text.count('"') % 2 or text.count("“") != text.count("”"):
        return False
    return all(text.count(pair[0]) <= text.count(pair[1]) for pair in _BRACKET_PAIRS)


def sentence_openers(split: Split, opening_units: Container[int]) -> list[int | None]:
    """Returns for each unit the one that opens its sentence, or None if it stays in the main sentence.

    In English that is the nearest opening unit above it, and in Chinese the nearest before it.
    """
    leaders = [unit.parent for unit in split.units]
    if split.sentence.language == "zh":
        leaders = [None, *range(len(leaders) - 1)]

    def opener_of(index: int | None) -> int | None:
        while index is not None and index not in opening_units:
            index = leaders[index]
        return index

    return list(map(opener_of, range(len(leaders))))


class SplitTree:
    """The tree of a split sentence. A word is an index into the batch's columns, as in a `Unit`."""

    def __init__(self, split: Split) -> None:
        self.split = split
        self.units = split.units
        self.text = split.sentence.text
        self.cuts = split.cuts
        self.trees = split.cuts.trees
        self.heads = split.cuts.words.heads
        self.subtree_starts, self.subtree_stops = split.cuts.words.extents
        self.children: dict[int, list[int]] = {}  # the roots are those of -1
        first = self.units[0].first
        for word, head in enumerate(self.heads[first : self.units[-1].stop].tolist(), first):
            self.children.setdefault(head, []).append(word)

    def upos(self, word: int) -> str:
        return UPOS[self.cuts.words.upos[word]]

    def dependents(self, word: int, *relations: str) -> list[int]:
        return [child for child in self.children.get(word, ()) if self.trees.relations[child] in relations]

    def has_form(self, word: int, forms: Iterable[str]) -> bool:
        """Tells whether the word or one of its dependents has one of these forms."""
        return not {self.trees.forms[other] for other in (word, *self.children.get(word, ()))}.isdisjoint(forms)

    def noun_phrase(self, noun: int, *further_relations: str) -> tuple[int, int]:
        """Returns the first and the last word of a noun with its modifiers, but without its clauses."""
        modifiers = self.dependents(noun, *_NOUN_MODIFIERS, *further_relations)
        return min([noun, *self.subtree_starts[modifiers]]), max([noun, *(self.subtree_stops[modifiers] - 1)])

    def text_between(self, first: int, last: int) -> str:
        """Returns the text from one word to another, both included."""
        return self.text[self.cuts.starts[first] : self.cuts.ends[last]]

    def is_governed(self, unit: Unit) -> bool:
        """Tells whether the unit may lie in the scope of a quotation, a bracket, a condition or a hedge."""
        if not is_balanced(self.text[: self.cuts.starts[unit.first]]):
            return True
        return is_conditional(self.split, unit) or bool(_HEDGE.search(self.text, 0, unit.start))
