"""Which units can open a sentence of their own, and with what words. In doubt, a unit opens none."""

from collections.abc import Container, Iterable
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import regex

from hypotaxis.core.words import UPOS
from hypotaxis.recognition.units.split import Split, Unit

_SUBJECTS, _HELPERS = ("nsubj", "nsubj:pass", "csubj", "expl", "nsubj:outer"), ("aux", "aux:pass", "cop")
_NOUN_PARTS = "det", "amod", "compound", "flat", "nummod", "nmod:poss", "nmod:desc", "flat:name", "clf"
_FRONTED = {"although": "However, ", "though": "However, ", "because": "Therefore, "}
_AFTER = {"although": "However, ", "though": "However, ", "whereas": "By contrast, ", "while": "Meanwhile, "}
_KEPT, _NEGATIONS = ("but", "so", "yet"), ("not", "n't", "never", "no")
_INDEFINITE = frozenset("no none nobody nothing few any some many most someone only there which who that".split())
_DESCRIPTIONS = "relative", "participial", "apposition"
_EXAMPLES = "i.e.", "i.e", "e.g.", "e.g", "namely", "such", "including", "especially", "for"
# What stands before a cut and may govern what follows it.
_CONDITION = regex.compile(
    r"(?i)\b(?:if|unless|when(?:ever)?|once|provided|until|in case)\b"
    r"|如果|^如|假如|若|要是|只要|只有|除非|一旦|万一|当.*时"
)
_HEDGE = regex.compile(
    r"(?i)\b(?:(?:alleged|reported|apparent|suppos[ei]d|possib|probab|presumab)ly|perhaps|maybe|according)\b"
    r"|embodiment|担心|认为|觉得|以为|怀疑|希望|预计|可能|也许|或许|据|称|说|表示|告诉|指出|[：:]"
)
_CHINESE_LINK = regex.compile(r"(?P<kept>但是?|而且|然后|因此|所以|同时|此外|不过|可是|于是|随后)，?|并且?|且|而")
_NO_SUBJECT = regex.compile(r"还?[没只]?有|其中|请|这|那|据|比如|例如|包括|即|从而")
_UNCLOSED = regex.compile(r"(?:由于|因为|既然|虽然?|尽管|即使|无论|不[论管仅但]|除了|为了|随着|与其)[^，,；]*[，,]\s*$")
_DEPENDENT = regex.compile(r"\s*(?:也就是|就|才|便|则|却|都|除了|以[便免]|而是|而不|更?何况)")
_SUBORDINATE = "cause", "concession", "time", "purpose", "subject", "relative"
SHORTEST_CHINESE = 8  # words before a cut


class Opening(NamedTuple):
    text: str
    word: int  # from which the unit goes on


def is_conditional(split: Split, unit: Unit) -> bool:
    return bool(_CONDITION.search(split.sentence.text, 0, unit.start))


def owners_of(split: Split, opening: Container[int]) -> list[int]:
    """For each unit, the one that opens its sentence, or -1. In English that is above it, and in Chinese before it."""
    owners, chinese = list(range(len(split.units))), split.sentence.language == "zh"
    for at in owners:
        own: int | None = at
        while own is not None and own not in opening:
            own = (own - 1 if own else None) if chinese else split.units[own].parent
        owners[at] = -1 if own is None else own
    return owners


def _is_outside(text: str) -> bool:
    """Whether no quotation or bracket is open at its end."""
    pairs = zip("(（“《[「", ")）”》]」", strict=True)
    return text.count('"') % 2 == 0 and all(text.count(a) <= text.count(b) for a, b in pairs)


class _Reader:
    def __init__(self, split: Split) -> None:
        self.split, cuts, low = split, split.cuts, split.units[0].first
        self.words, self.trees, self.forms, self.pauses = cuts.words, cuts.trees, cuts.trees.forms, cuts.pauses
        self.below: dict[int, list[int]] = {}
        for word, head in enumerate(cuts.words.heads[low : split.units[-1].stop].tolist(), low):
            self.below.setdefault(head, []).append(word)

    def having(self, word: int, *relations: str) -> list[int]:
        return [own for own in self.below.get(word, ()) if self.trees.relations[own] in relations]

    def phrase(self, noun: int, *more: str) -> tuple[int, int]:
        """Its first and last word, without its clauses."""
        (first, end), parts = self.words.extents, self.having(noun, *_NOUN_PARTS, *more)
        return min([noun, *first[parts]]), max([noun, *(end[parts] - 1)])

    def stretch(self, first: int, last: int) -> str:
        starts, ends = self.split.cuts.spans
        return self.split.sentence.text[starts[first] : ends[last]]

    def is_governed(self, unit: Unit) -> bool:
        """By a condition, a hedge, or a quotation or bracket that is open at its first word."""
        text = self.split.sentence.text
        quoted = not _is_outside(text[: self.split.cuts.spans[0][unit.first]])
        return quoted or is_conditional(self.split, unit) or bool(_HEDGE.search(text, 0, unit.start))


class _English(_Reader):
    def mention(self, noun: int, *more: str) -> str:
        """A noun phrase said again: definite, and with its reference numeral."""
        first, last = self.phrase(noun, *more)
        numeral = regex.compile(r" ?\(\d\w{0,4}\)").match(self.split.sentence.text, self.split.cuts.spans[1][last])
        text = regex.sub(r"^(?i:an?) ", "the ", self.stretch(first, last) + (numeral[0] if numeral else ""))
        if first == self.split.units[0].first and not self.is_name(first):
            text = regex.sub(r"^\p{Lu}\p{Ll}+\b", lambda found: found[0].lower(), text)
        text += ")" * (text.count("(") - text.count(")"))
        text = f"the {text}" if self.trees.relations[first] == "nummod" and not more else text
        return text if _is_outside(text) and text.count("”") <= text.count("“") else regex.sub('["“”]', "", text)

    def any_of(self, word: int, forms: Iterable[str]) -> bool:
        return not {self.forms[at] for at in (word, *self.below.get(word, ()))}.isdisjoint(forms)

    def is_name(self, word: int) -> bool:
        return bool(UPOS[self.words.upos[word]] == "PROPN")

    def is_plural(self, noun: int) -> bool:
        spelt = self.forms[noun] in ("they", "we", "you")
        return spelt or self.trees.xpos[noun] in ("NNS", "NNPS") or bool(self.having(noun, "conj"))

    def agrees(self, noun: int, verb: int) -> bool:
        tags = {self.trees.xpos[at] for at in (verb, *self.having(verb, *_HELPERS))}
        return ("VBZ" if self.is_plural(noun) or self.forms[noun] == "i" else "VBP") not in tags

    def be(self, plural: bool) -> str:
        return (("is", "are"), ("was", "were"))["VBD" in self.split.sentence.xpos][plural]

    def antecedent(self, unit: Unit) -> int | None:
        """Only a noun that stands right before the unit, and has no rival above or beside it."""
        noun = int(self.words.heads[unit.top])
        rivals = self.trees.relations[noun] in ("nmod", "conj", "appos") or self.having(noun, "conj")
        near = self.phrase(noun)[1] == unit.first - 1
        return noun if self.trees.nominal[noun] and near and not rivals and not self.any_of(noun, _INDEFINITE) else None

    def coordinate(self, unit: Unit, head: int) -> Opening | None:
        top, word, xpos = unit.top, self.forms[unit.first], self.trees.xpos
        link, rest, holder = f"{word} " * (word in _KEPT), unit.first + (word in ("and", *_KEPT)), head
        while not (subjects := self.having(holder, *_SUBJECTS)) and self.trees.relations[holder] == "conj":
            holder = self.words.heads[holder]
        if word in ("or", "nor") or not subjects or any(own < top for own in self.having(head, "ccomp")):
            return None
        if self.having(top, *_SUBJECTS):
            inserted = rest == unit.first and self.split.cuts.gaps[rest].strip() == ","  # A, he says, is B
            return Opening(link, rest) if self.trees.finite[top] and not inserted else None
        subject, bare = subjects[0], xpos[top] in ("VB", "VBN", "VBG") and not self.having(top, *_HELPERS)
        helpers = self.having(head, *_HELPERS) if bare else []
        vague = any(self.any_of(own, _INDEFINITE) for own in (subject, *self.having(subject, "nummod")))
        rival = self.trees.subjects[max(head, subject) + 1 : unit.first].any()
        if vague or rival or self.any_of(head, _NEGATIONS) or not self.agrees(subject, top):
            return None
        said = " ".join([self.mention(subject, "conj", "nmod"), *self.forms[helpers], ""])
        return Opening(link + said, rest) if self.trees.finite[top] or helpers else None

    def relative(self, unit: Unit, head: int) -> Opening | None:
        """In `A met B, who left, and ate`, it is not sure who ate."""
        word, noun, paused = self.forms[unit.first], self.antecedent(unit), self.pauses[unit.first]
        if self.pauses[self.words.extents[0][self.having(unit.top, "conj")]].any():
            return None
        if word == "where" and paused:
            return Opening("There, ", unit.first + 1)
        defining = self.trees.copular[head] and self.any_of(head, ("a", "an")) and not self.any_of(head, _NEGATIONS)
        if word not in ("which", "who", "that") or not self.trees.subjects[unit.first] or not (paused or defining):
            return None
        if self.pauses[unit.first + 1]:
            return None
        if noun is not None and self.agrees(noun, unit.top):
            return Opening(f"{self.mention(noun)} ", unit.first + 1)
        return Opening("this ", unit.first + 1) if word == "which" and not self.trees.nominal[head] else None

    def description(self, unit: Unit) -> Opening | None:
        """An apposition to a name, or a past participle. The parser often gives other appositions the wrong noun."""
        top, noun = unit.top, self.antecedent(unit)
        if noun is None or not self.pauses[unit.first] or self.forms[noun] == "i":
            return None
        participle = self.trees.xpos[top] == "VBN" and not self.having(top, *_SUBJECTS, *_HELPERS)
        named = unit.role == "apposition" and self.forms[unit.first] not in _EXAMPLES
        named = named and "," in self.split.cuts.gaps[unit.first] and self.is_name(noun)
        if not (participle or named):
            return None
        return Opening(f"{self.mention(noun)} {self.be(self.is_plural(noun))} ", unit.first)

    def adverbial(self, unit: Unit, head: int) -> Opening | None:
        word = self.forms[unit.first]
        if not self.having(unit.top, *_SUBJECTS) or not self.trees.finite[unit.top] or self.any_of(head, _NEGATIONS):
            return None
        if word == "because":
            return Opening(f"this {self.be(False)} ", unit.first)
        return Opening(_AFTER[word], unit.first + 1) if word in _AFTER and self.pauses[unit.first] else None

    def openings(self) -> dict[int, Opening]:
        """What is below a unit goes along with it."""
        units, found = self.split.units, dict[int, Opening]()
        asserted = {own.top for own in units if own.parent is None}
        for at, unit in enumerate(units):
            if unit.parent is None or self.words.extents[0][unit.top] != unit.first or self.is_governed(unit):
                continue
            head = main = int(self.words.heads[unit.top])
            while main not in asserted and self.trees.relations[main] == "conj":
                main = self.words.heads[main]
            opening, word = None, self.forms[unit.first]
            if head > unit.top:
                if not at and word in _FRONTED and main in asserted and self.having(unit.top, *_SUBJECTS):
                    later = self.split.family(0)[-1] + 1
                    if later < len(units) and units[later].parent is None and not self.is_governed(units[later]):
                        opening = Opening("", unit.first + 1)
                        found[later] = Opening(_FRONTED[word], units[later].first)
            elif unit.role == "relative":
                opening = self.relative(unit, head)
            elif unit.role in _DESCRIPTIONS:
                opening = self.description(unit)
            elif main in asserted:
                opening = self.coordinate(unit, head) if unit.role == "coordinate" else self.adverbial(unit, head)
            if opening and opening.word < unit.stop:
                found[at] = opening
                asserted.add(unit.top)
        while (stray := self.stray(found)) is not None:
            found = {at: own for at, own in found.items() if at != stray and 0 not in found}  # a fronted one is a pair
        return found

    def stray(self, found: dict[int, Opening]) -> int | None:
        """An opening whose sentence stands within another. Only a subject's description, between commas, may."""
        units, owners = self.split.units, owners_of(self.split, found)
        for at, (before, owner) in enumerate(pairwise(owners), 1):
            if owner not in (before, at):
                if before < 0:
                    return owner
                noun, closed = self.words.heads[units[before].top], self.pauses[units[at].first]
                described = units[before].role in _DESCRIPTIONS and self.trees.subjects[noun]
                if not (described and closed and self.words.heads[noun] == units[at].top):
                    return before
        return None


class _Chinese(_Reader):
    @cached_property
    def chain(self) -> list[int]:
        found = list(self.below[-1])
        for word in found:
            found += [own for own in self.having(word, "conj", "parataxis", "advcl") if self.trees.predicates[own]]
        return sorted(found)

    def opening(self, unit: Unit) -> Opening:
        """A clause that starts with its predicate gets the last subject that the chain has had."""
        starts, link = self.split.cuts.spans[0], _CHINESE_LINK.match(self.split.text(unit))
        rest = unit.first + int(starts[unit.first : unit.stop].searchsorted(unit.start + (link.end() if link else 0)))
        if rest == unit.stop or (link and starts[rest] != unit.start + link.end()):
            link, rest = None, unit.first
        verb = next((at for at in self.chain if at >= rest), None)
        subjects = [own for at in self.chain for own in self.having(at, "nsubj", "nsubj:pass") if own < rest]
        verbal = self.split.sentence.upos[starts[rest] == self.split.sentence.starts][0] in ("VERB", "ADV", "AUX")
        stated = verb is None or not verbal or self.trees.subjects[rest : verb + 1].any()
        if stated or not subjects or _NO_SUBJECT.match(self.stretch(rest, unit.stop - 1)):
            return Opening("", unit.first)
        first, end = (own[max(subjects)] for own in self.words.extents)
        subject = self.stretch(first, end - 1) if end - first <= 6 else self.stretch(*self.phrase(max(subjects)))
        return Opening((link[0] if link and link["kept"] else "") + subject, rest)

    def is_whole(self, first: Unit, at: int) -> bool:
        """Whether the units from `first` up to this one end in a clause, and neither side needs the other."""
        (before, unit), text = self.split.units[at - 1 : at + 1], self.split.sentence.text
        pause = max([first.first, *(own for own in range(first.first, unit.first) if self.pauses[own])])
        stated = unit.first - first.first >= SHORTEST_CHINESE and any(pause <= own < unit.first for own in self.chain)
        needed = _UNCLOSED.search(text, first.start, unit.start) or _DEPENDENT.match(text, unit.start)
        return stated and not needed and before.role not in _SUBORDINATE

    def openings(self) -> dict[int, Opening]:
        units, found = self.split.units, dict[int, Opening]()
        for at, unit in enumerate(units[1:], 1):
            ends = "；" in self.split.cuts.gaps[unit.first] if "；" in self.split.sentence.text else unit.ends
            if ends and self.is_whole(units[max(found, default=0)], at) and not self.is_governed(unit):
                found[at] = self.opening(unit)
        return found


def openings_of(split: Split) -> dict[int, Opening]:
    return (_Chinese if split.sentence.language == "zh" else _English)(split).openings()
