"""Units as sentences that stand alone. One that cannot, or would then say something else, stays with its parent."""

from dataclasses import dataclass
from functools import cached_property

import regex

from hypotaxis.splitting.units import Split, Unit
from hypotaxis.text.arrays import Array

_TRAILING = " \t\n,;:，；：、—–-"
_NOUN_PARTS = "det", "amod", "compound", "flat", "nummod", "nmod:poss", "nmod:desc", "flat:name", "clf", "case"
_FRONTED = {"although": "However, ", "though": "However, ", "because": "Therefore, "}
_AFTER = {"although": "However, ", "though": "However, ", "whereas": "By contrast, ", "while": "Meanwhile, "}
_AFTER |= {"where": "There, ", "and": "", "wherein": ""}
_KEPT = "but", "so", "yet"
_CHINESE_LINK = regex.compile(r"(?P<kept>但是?|而且|然后|因此|所以|同时|此外|不过|可是|于是|随后)，?|并且?|且|而")
_NO_SUBJECT = regex.compile(r"还?[没只]?有|其中|请|这|那|据|比如|例如|包括|即|从而")


def _capital(text: str) -> str:
    """Not iPhone or mRNA."""
    return regex.sub(r"^(\W*)(\p{Ll})(?!\w*\p{Lu})", lambda found: found[1] + found[2].upper(), text)


@dataclass
class _Rewriter:
    split: Split

    def __post_init__(self) -> None:
        cuts, self.low, high = self.split.cuts, self.split.units[0].first, self.split.units[-1].stop
        self.words, self.trees, self.forms = cuts.words, cuts.trees, cuts.trees.forms
        self.below: dict[int, list[int]] = {}
        for word, head in enumerate(cuts.words.heads[self.low : high].tolist(), self.low):
            self.below.setdefault(head, []).append(word)

    def having(self, word: int, *relations: str) -> list[int]:
        return [own for own in self.below.get(word, ()) if self.trees.relations[own] in relations]

    def stretch(self, first: int, last: int) -> str:
        starts, ends = self.split.cuts.spans
        return self.split.sentence.text[starts[first] : ends[last]]

    def subject(self, word: int) -> int | None:
        """Its own, or the one that it shares."""
        while not (found := [own for own in self.below.get(word, ()) if self.trees.subjects[own]]):
            if self.trees.relations[word] not in ("conj", "parataxis") or (word := self.words.heads[word]) < 0:
                return None
        return found[0]

    def mention(self, noun: int, whole: bool = False) -> str:
        """A noun phrase said again: without its clauses, and definite."""
        first, end = self.words.extents
        parts = self.having(noun, *_NOUN_PARTS[:-1], "conj" if whole else "", "nmod" if whole else "")
        text = self.stretch(min([noun, *first[parts]]), max([noun, *(end[parts] - 1)]))
        return regex.sub(r"^(?i:an?) ", "the ", text) if text.count('"') % 2 == 0 else text.replace('"', "")

    @cached_property
    def past(self) -> bool:
        return "VBD" in self.split.sentence.xpos

    def be(self, noun: int) -> str:
        plural = self.trees.xpos[noun] in ("NNS", "NNPS") or self.forms[noun] in ("they", "we", "you")
        forms = ("were", "was", "was") if self.past else ("are", "am", "is")
        return forms[0 if plural or self.having(noun, "conj") else 1 if self.forms[noun] == "i" else 2]

    def english(self, unit: Unit, parent: Unit, asserted: bool) -> tuple[str, int] | None:
        """What to put first, and the word from which the unit goes on. `asserted`: its head is a main predicate."""
        top, first, trees = unit.top, unit.first, self.trees
        head, word, paused = int(self.words.heads[top]), self.forms[first], self.split.cuts.pauses[first]
        own = bool(self.having(top, "nsubj", "nsubj:pass", "csubj", "expl", "nsubj:outer")) and trees.finite[top]
        if unit.role == "coordinate" and asserted and word not in ("or", "nor") and head < top:
            rest, link = first + (word in ("and", *_KEPT)), f"{word} " * (word in _KEPT)
            if own:
                return link, rest
            subject = self.subject(head)
            if (
                subject is None
                or not self._is_definite(subject)
                or any(self.forms[at] in ("not", "n't", "never", "no") for at in self.below[head])
            ):
                return None
            helpers = (
                []
                if (trees.finite[top] and trees.xpos[top] != "VB" and trees.xpos[top] != "VBN")
                or self.having(top, "aux", "aux:pass", "cop")
                else self.having(head, "aux", "aux:pass", "cop")
            )
            if trees.finite[top] or helpers or trees.xpos[top] == "VBN":
                return link + " ".join([self.mention(subject, True), *self.forms[helpers], ""]), rest
        elif unit.role == "relative" and own and not self._runs_on(top):
            noun = trees.nominal[head] and self._is_definite(head)
            indefinite = any(self.forms[at] in ("a", "an") for at in self.having(head, "det")) and parent.role == "main"
            if (
                word in ("which", "who", "that")
                and trees.subjects[first]
                and (paused or (indefinite and trees.copular[head]))
            ):
                return (f"{self.mention(head)} " if noun else "this "), first + 1
            if word == "where" and paused:
                return _AFTER[word], first + 1
        elif unit.role in ("participial", "apposition") and paused:
            noun = (
                head
                if unit.role == "apposition" or trees.relations[top] == "acl"
                else self.subject(head)
                if asserted
                else None
            )
            fitting = unit.role == "apposition" or (
                trees.xpos[top] == "VBN" and not self.having(top, "nsubj", "nsubj:pass", "aux")
            )
            if noun is not None and head < top and fitting and trees.nominal[noun] and self._is_definite(noun):
                return f"{self.mention(noun)} {self.be(noun)} ", first
        elif own and asserted and head < top and not self._negated(head):
            if word == "because":
                return f"this {'was' if self.past else 'is'} ", first
            if word in _AFTER and paused:
                return _AFTER[word], first + 1
        return None

    def _runs_on(self, verb: int) -> bool:
        """In `A met B, who left, and ate`, it is not sure who ate."""
        return bool(self.split.cuts.pauses[self.words.extents[0][self.having(verb, "conj")]].any())

    def _negated(self, word: int) -> bool:
        return any(self.forms[at] in ("not", "n't", "never") for at in self.below.get(word, ()))

    def _is_definite(self, noun: int) -> bool:
        """Whether saying it again means the same: not so with `nobody`, `few of them` or `there`."""
        words = {self.forms[at] for at in (noun, *self.having(noun, "det", "amod", "nummod"))}
        return words.isdisjoint("no none nobody nothing few any some many most someone there which who that".split())

    def chinese(self, unit: Unit) -> tuple[str, int] | None:
        """The subject is the last that a clause of the chain has had."""
        if not unit.ends and "；" not in self.split.cuts.gaps[unit.first]:
            return None
        text, starts = self.split.text(unit), self.split.cuts.spans[0]
        link = _CHINESE_LINK.match(text)
        rest = next(
            (at for at in range(unit.first, unit.stop) if starts[at] >= unit.start + (link.end() if link else 0)),
            unit.first,
        )
        if link and starts[rest] != unit.start + link.end():
            link, rest = None, unit.first
        chain = self._chain
        verbs = [at for at in range(rest, unit.stop) if at in chain]
        subjects = [own for at in sorted(chain) for own in self.having(at, "nsubj", "nsubj:pass") if own < rest]
        stated = not verbs or self.trees.subjects[rest : verbs[0] + 1].any() or self.trees.nominal[rest]
        if stated or not subjects or _NO_SUBJECT.match(self.stretch(rest, unit.stop - 1)):
            return "", unit.first
        first, end = (own[max(subjects)] for own in self.words.extents)
        subject = self.stretch(first, end - 1) if end - first <= 6 else self.mention(max(subjects))
        return (link[0] if link and link["kept"] else "") + subject, rest

    @cached_property
    def _chain(self) -> set[int]:
        found = list(self.below[-1])
        for word in found:
            found += [own for own in self.having(word, "conj", "parataxis", "advcl") if self.trees.predicates[own]]
        return set(found)

    def openings(self) -> dict[int, tuple[str, int]]:
        """For each unit that starts a sentence. In English, what is below it goes along."""
        units, found = self.split.units, dict[int, tuple[str, int]]()
        chinese, firsts = self.split.sentence.language == "zh", self.words.extents[0]
        main = {own.top for own in units if own.parent is None}
        for at, unit in enumerate(units):
            if chinese and at:
                subordinate = units[at - 1].role in (
                    "condition",
                    "concession",
                    "time",
                    "purpose",
                    "subject",
                    "relative",
                )
                opening = None if subordinate else self.chinese(unit)
            elif unit.parent is None or firsts[unit.top] != unit.first:
                continue
            else:
                head = self.words.heads[unit.top]
                while head not in main and self.trees.relations[head] == "conj":
                    head = self.words.heads[head]
                opening = self.english(unit, units[unit.parent], head in main)
                if (
                    not at
                    and self.forms[unit.first] in _FRONTED
                    and head in main
                    and self.trees.finite[unit.top]
                    and self.having(unit.top, "nsubj", "nsubj:pass", "expl")
                ):
                    later = self.split.family(0)[-1] + 1
                    opening, found[later] = ("", unit.first + 1), (_FRONTED[self.forms[unit.first]], units[later].first)
            if opening and opening[1] < unit.stop:
                found[at] = opening
                main |= {unit.top}
        return found


def standalone(split: Split) -> list[str]:
    text, units = split.sentence.text, split.units
    if len(units) == 1 or units[0].role == "preamble" or regex.search(r"[?？]\W*$", text):
        return [text]
    openings, chinese = _Rewriter(split).openings(), split.sentence.language == "zh"
    openings = {at: own for at, own in openings.items() if _is_outside(text[: units[at].start])}
    owners = list(range(len(units)))
    for at in owners:
        own: int | None = at
        while own is not None and own not in openings:
            own = (own - 1 if own else None) if chinese else units[own].parent
        owners[at] = -1 if own is None else own
    return [
        _sentence(split, [at for at, own in enumerate(owners) if own == key], openings.get(key))
        for key in dict.fromkeys(owners)
    ]


def _is_outside(text: str) -> bool:
    """Whether no quotation or bracket is open at its end."""
    return text.count('"') % 2 == 0 and all(
        text.count(a) <= text.count(b) for a, b in ("()", "（）", "“”", "《》", "[]")
    )


def _sentence(split: Split, members: list[int], opening: tuple[str, int] | None) -> str:
    units, whole, chinese, text = split.units, split.sentence.text, split.sentence.language == "zh", ""
    starts: Array = split.cuts.spans[0]
    for before, at in zip([None, *members], members, strict=False):
        start = starts[opening[1]] if before is None and opening and opening[1] > units[at].first else units[at].start
        text = text if before in (None, at - 1) else text.rstrip(_TRAILING) + " "
        text += whole[start : units[at].end]
    text = (opening[0] if opening else "") + text.rstrip(_TRAILING)
    if not regex.search(r"[.!。！…]\W*$", text):
        text += "。" if chinese else "."
    return text if chinese else _capital(text)
