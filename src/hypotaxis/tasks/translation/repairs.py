"""Puts a glossary's terms and the source's reference numerals into a draft, where that can spoil nothing."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from hypotaxis.core.arrays import Array
from hypotaxis.core.language import OTHER_LANGUAGE, Language
from hypotaxis.core.normalization import normalize
from hypotaxis.core.segment import Side
from hypotaxis.metrics.quality.numbers import differing_numbers, find_numbers
from hypotaxis.metrics.quality.term_checks import renderings
from hypotaxis.parsing.glossary import Glossary, TermMatch
from hypotaxis.parsing.inflection import inflected

NEAR = 2  # words
_MARK = r"[A-Z]{0,2}\d{1,4}[A-Za-z]?['’′]?"
_NUMERAL = regex.compile(rf"[(（] ?({_MARK}(?: ?[,，、;；–~～-] ?{_MARK})*) ?[)）]")
_BARE = regex.compile(r"\d{1,4}[a-z]?")
_AMOUNT = regex.compile(r" ?[\p{Latin}\p{No}\d%‰°℃μ×/~.:个只件条根种次倍年月日天时分秒度米克吨升元毫厘千万亿-]")
_LABEL = regex.compile(r"[\[［【〔]\d{1,5}[\]］】〕]|[(（]?\d{1,3}[)）]|\d{1,3}[.．、](?! ?\d)")
_NOUNS = "NOUN", "PROPN", "PART"
_ROLES = "nsubj", "obj", "obl", "nmod", "compound"  # in which a Chinese verb serves as a noun


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def _figures(text: str) -> Counter[str]:
    """Each run of digits, whatever stands around it."""
    return Counter(own.lstrip("0") for own in regex.findall(r"\d+", normalize(text)))


def _has(text: str, figures: Counter[str], other: str) -> bool:
    """Whether it has any of these in figures, or spells one out more often than the other side does."""
    ours, theirs = (
        Counter(f"{value:g}" for own in find_numbers(side) if not own.in_figures for value in own.values)
        for side in (text, other)
    )
    return bool(figures & (_figures(text) + (ours - theirs)))


def lacks(source: str, draft: str, to: Language, glossary: Glossary | None) -> Counter[str]:
    """How many `terms` and `numbers` are wrong, as far as the texts alone tell."""
    marks = _figures(" ".join([*_LABEL.findall(source[:8])[:1], *_NUMERAL.findall(normalize(source))]))
    wrong = (marks & (_figures(source) - _figures(draft))).total() + sum(map(len, differing_numbers(source, draft)))
    count = Counter(numbers=wrong)
    if glossary:
        for term, times in Counter(own.term for own in glossary.find(source, OTHER_LANGUAGE[to], source)).items():
            count["terms"] += max(times - len(glossary.rendered(term, OTHER_LANGUAGE[to], draft)), 0)
    return +count


def labelled(source: str, draft: str, to: Language) -> str:
    """With the number of the paragraph, claim or step, if the draft has dropped it."""
    label = _LABEL.match(source)
    if not label or regex.match(r"\W*(?:\d|(?:[a-z]|[ivx]+|[一二三四五六七八九十])[.)）、])", draft):
        return draft
    if not _figures(label[0]) & (_figures(source) - _figures(draft)):
        return draft
    narrow = label[0].translate(str.maketrans("【】〔〕、（）", "[][].()"))
    return f"{normalize(narrow) if to == 'en' else label[0]} {draft}"


class _Linked:
    """A source and its draft, word by word."""

    def __init__(self, source: Side, draft: Side, links: Array) -> None:
        self.source, self.draft, self.links = source, draft, links
        (self.starts, self.ends), (self.lows, self.highs) = source.spans, draft.spans
        self.ours, self.theirs, self.forms, self.relations = (
            np.array([tag for sentence in side.sentences for tag in getattr(sentence, column)])
            for side, column in ((source, "upos"), (draft, "upos"), (draft, "xpos"), (draft, "relations"))
        )
        self.roles = np.array([own for sentence in source.sentences for own in sentence.relations])

    def _partner(self, at: int, reach: int) -> int:
        """The draft's word for the nearest linked word before a place in the source, or -1."""
        last, words = np.searchsorted(self.ends, at, "right") - 1, self.links[:, 0]
        before = self.links[(words <= last) & (words > last - reach) & ~np.isin(self.ours[words], ["PUNCT", "NUM"])]
        return int(before[before[:, 0] == before[:, 0].max(), 1].max()) if len(before) else -1

    def _article(self, found: TermMatch, term: str) -> Edit | None:
        """*Said* takes the place of the article of the next word's partner."""
        following = np.searchsorted(self.starts, found.end)
        for at in self.links[self.links[:, 0] == following, 1][:1]:
            while at > 0 and self.theirs[at] != "DET" and self.theirs[at - 1] in ("DET", "ADJ", "NOUN"):
                at -= 1
            if self.draft.words[at].lower() == "the" and self.source.words[following] != "的":
                return Edit(self.lows[at], self.highs[at], term)
        return None

    def _replacement(self, found: TermMatch, span: tuple[int, int], term: str) -> Edit | None:
        """In the form of the words that it replaces. Numbers, marks and the partners of other words stay."""
        own = np.flatnonzero((self.starts < found.end) & (self.ends > found.start))
        words = np.flatnonzero((self.lows >= span[0]) & (self.highs <= span[1]))
        within = np.isin(self.links[:, 0], own)
        others = np.setdiff1d(self.links[~within, 1], self.links[within, 1])
        kept = np.isin(words, others) | np.isin(self.theirs[words], ["NUM"])
        kept |= [
            bool(regex.search(r"[\d,;()，；（）]", self.draft.text[self.lows[at] : self.highs[at]])) for at in words
        ]
        runs = (
            run[np.isin(run, self.links[within, 1])]
            for run in np.split(np.where(kept, -1, words), np.flatnonzero(kept))
        )
        if not len(run := max(runs, key=len)):
            return None
        words, span = np.arange(run[0], run[-1] + 1), (int(self.lows[run[0]]), int(self.highs[run[-1]]))
        if self.draft.language == "zh" or not regex.fullmatch(r"[A-Za-z][A-Za-z -]*", term):
            return Edit(*span, term)
        parts, first, last = term.split(), self.forms[words[0]], self.forms[words[-1]]
        if first in ("VBZ", "VBG", "VBD", "VBN") and len(words) == 1 and self.relations[words[0]] != "amod":
            if self.ours[own[-1]] == "VERB" or first == "VBZ":
                verb = inflected(parts[0], first)
                return Edit(*span, " ".join([verb, *parts[1:]])) if verb else None
        elif last == "NNS":
            head = parts.index("of") - 1 if "of" in parts else -1
            parts[head] = inflected(parts[head], last) or parts[head]
        return Edit(*span, " ".join(parts))

    def _insertion(self, found: TermMatch, term: str) -> Edit | None:
        """Only of a noun, and not where a pronoun without a link may stand for it."""
        at = self._partner(found.start, len(self.ours)) + 1
        near = np.setdiff1d(np.arange(max(at - NEAR, 0), min(at + NEAR + 1, len(self.lows))), self.links[:, 1])
        own = (self.starts < found.end) & (self.ends > found.start)
        if (
            not (np.isin(self.ours[own], _NOUNS) | np.isin(self.roles[own], _ROLES)).any()
            or "PRON" in self.theirs[near]
        ):
            return None
        while at < len(self.lows) and self.draft.text[self.lows[at]] in "()（）0123456789":  # the last noun's numeral
            at += 1
        at += at < len(self.lows) and self.theirs[at] == "DET"
        place = int(self.highs[at - 1]) if at else 0
        return Edit(place, place, term)

    def terms(self, glossary: Glossary, language: Language) -> Iterator[Edit]:
        found = list(renderings(glossary, self.source, self.draft, self.links))
        present = {own.found.term: glossary.rendered(own.found.term, language, self.draft.text) for own in found}
        taken = [(own.start, own.end) for spans in present.values() for own in spans]

        def is_free(low: int, high: int) -> bool:
            return not any(start < high and low < end for start, end in taken)

        for own in (own for own in found if not own.right):
            term = glossary.renderings[language][own.found.term][0]
            if term.lower() in ("said", "the said", "the"):
                edit = self._article(own.found, term)
            else:
                edit = self._replacement(own.found, own.span, term) if own.span and is_free(*own.span) else None
                if not edit and not present[own.found.term]:
                    edit = self._insertion(own.found, term)
                    while edit and (ends := [end for start, end in taken if start < edit.start < end]):
                        edit = Edit(ends[0], ends[0], term)
            if edit and is_free(edit.start, edit.end):
                taken.append((edit.start, edit.end))
                yield edit

    def _numerals(self, to: Language) -> Iterator[tuple[int, str]]:
        """Where the source has one, and how the draft should write it."""
        text = normalize(self.source.text)
        for found in _NUMERAL.finditer(text):
            key = regex.sub(r" ?[,，、;；] ?", ", ", found[1])
            yield found.start(), f"({key})" if to == "en" else f"（{key}）"
        lost, new = differing_numbers(_NUMERAL.sub("", text), self.draft.text)
        for at, (start, end) in enumerate(zip(self.starts, self.ends, strict=True)):
            named = at and self.ours[at - 1] in _NOUNS and _BARE.fullmatch(word := text[start:end])  # 折叠床1
            if named and not new and word.rstrip("abcdefghij") in lost and not _AMOUNT.match(text, end):
                yield start, word

    def numerals(self, to: Language) -> Iterator[Edit]:
        """One that the draft has nowhere follows its noun, in place of any there that the source has nowhere."""
        source, draft, used = self.source.text, self.draft.text, set()
        for start, numeral in self._numerals(to):
            if _has(draft, _figures(numeral), source) or not source[:start].rstrip()[-1:].isalpha():
                continue
            if (at := self._partner(start, NEAR)) < 0:
                continue
            while at + 1 < len(self.highs) and self.relations[at] == "compound":
                at += 1
            if (place := int(self.highs[at])) in used or self.theirs[at] not in (*_NOUNS, "VERB", "ADJ"):
                continue
            used.add(place)
            there = _NUMERAL.match(normalize(draft), place + draft.startswith(" ", place))
            if there and not _has(source, _figures(there[0]), ""):
                yield Edit(*there.span(), numeral)
            elif not regex.match(r" ?(?:[(（\d]|[IVX]+\b)", draft[place:]):
                yield Edit(place, place, numeral)


def _joined(left: str, right: str, new: bool) -> str:
    """With a space between two words in Latin letters, and the right article before a `new` one."""
    if new and right[:1].isalpha() and right[:2].islower():
        article = r"\1n " if regex.match(r"(?!uni|us[ea]|eu|one)[aeiou]", right) else r"\1 "
        left = regex.sub(r"(\ba|^A)n? ?$", article, left)
    return left + " " * bool(regex.search(r"[A-Za-z\d),;]$", left[-1:]) and regex.match(r"[A-Za-z\d(]", right)) + right


def repaired(source: Side, draft: Side, links: Array, to: Language, glossary: Glossary | None) -> str:
    linked = _Linked(source, draft, links)
    terms = linked.terms(glossary, OTHER_LANGUAGE[to]) if glossary and source.language == OTHER_LANGUAGE[to] else ()
    edits, text, done = [*terms, *linked.numerals(to)], "", 0
    for start, end, new in sorted(edits, key=lambda own: own.end if own.start == own.end else own.start + 0.5):
        text = _joined(text, draft.text[done : max(start, done)], False)
        opens = not _LABEL.sub("", text).strip() and draft.text[start:].lstrip()[:1].isupper() and new[:2].islower()
        text, done = _joined(text, new[0].upper() + new[1:] if opens else new, True), max(end, done)
    return _joined(text, draft.text[done:], False).strip()
