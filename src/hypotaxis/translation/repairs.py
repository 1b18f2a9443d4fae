"""Puts a glossary's terms and the source's reference numerals into a draft that lacks them, where the links say."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from hypotaxis.parsing.glossary import Glossary
from hypotaxis.parsing.spelling import plain
from hypotaxis.quality.numbers import differing_numbers
from hypotaxis.quality.terms import renderings
from hypotaxis.text.arrays import Array
from hypotaxis.text.language import OTHER, Language
from hypotaxis.text.segment import Side

_MARK = r"(?:[A-Z]{0,2}\d{1,4}[A-Za-z]?['’′]?|[A-Z])"
_NUMERAL = regex.compile(rf" ?[(（] ?({_MARK}(?: ?[,，、;；–-] ?{_MARK})*) ?[)）]")
_BARE = regex.compile(r"\d{1,4}[a-z]?")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def _numerals(text: str) -> list[tuple[str, regex.Match[str]]]:
    return [(regex.sub(r" ?[,，、;；] ?", ", ", found[1]), found) for found in _NUMERAL.finditer(plain(text))]


def lost_terms(source: str, draft: str, to: Language, glossary: Glossary) -> int:
    terms = Counter(own.term for own in glossary.find(source, OTHER[to], source))
    return sum(max(times - len(glossary.rendered(term, OTHER[to], draft)), 0) for term, times in terms.items())


def lacks(source: str, draft: str, to: Language, glossary: Glossary | None) -> int:
    """How many terms and numerals are wrong, as far as the texts alone tell."""
    ours, theirs = (Counter(key for key, _ in _numerals(text)) for text in (source, draft))
    count = (ours - theirs).total() + (theirs - ours).total() * bool(ours)
    count += lost_terms(source, draft, to, glossary) if glossary else 0
    return count + sum(map(bool, map(_BARE.fullmatch, differing_numbers(_NUMERAL.sub("", plain(source)), draft)[0])))


def _place(source: Side, draft: Side, links: Array, at: int) -> int:
    """In the draft, the end of the partner of the nearest linked word before a place in the source."""
    tags = np.array([tag for sentence in source.sentences for tag in sentence.upos])
    before = links[(source.spans[1][links[:, 0]] <= at) & ~np.isin(tags[links[:, 0]], ["PUNCT", "NUM"])]
    return int(draft.spans[1][before[before[:, 0] == before[:, 0].max(), 1].max()]) if len(before) else 0


def _term_edits(source: Side, draft: Side, links: Array, glossary: Glossary) -> Iterator[Edit]:
    assert source.language
    found = list(renderings(glossary, source, draft, links))
    taken = [span for own in found for span in glossary.rendered(own.found.term, source.language, draft.text)]
    spans = [(own.start, own.end) for own in taken]
    for own in (own for own in found if not own.right):
        term = glossary.renderings[source.language][own.found.term][0]
        if own.span and not any(start < own.span[1] and own.span[0] < end for start, end in spans):
            spans.append(own.span)
            yield Edit(*own.span, term)
        else:
            place = _place(source, draft, links, own.found.start)
            place = next((end for start, end in spans if start < place < end), place)
            yield Edit(place, place, term)


def _numeral_edits(source: Side, draft: Side, links: Array, to: Language) -> Iterator[Edit]:
    ours, theirs = _numerals(source.text), _numerals(draft.text)
    wanted, present = Counter(key for key, _ in ours), Counter[str]()
    for key, found in theirs if ours else ():
        present[key] += 1
        if present[key] > wanted[key]:
            yield Edit(*found.span(), "")
    for key, found in ours:
        present[key] -= 1
        if present[key] < 0:
            yield Edit(*[_place(source, draft, links, found.start())] * 2, f"({key})" if to == "en" else f"（{key}）")  # type: ignore[call-arg,arg-type]
    lost = differing_numbers(_NUMERAL.sub("", plain(source.text)), draft.text)[0]
    for sentence in source.sentences:
        for at, word in enumerate(map(plain, sentence.words)):
            named = at and sentence.upos[at - 1] in ("NOUN", "PROPN", "PART")
            if named and _BARE.fullmatch(word) and word.rstrip("abcdefghij") in lost:  # 折叠床1
                place = _place(source, draft, links, int(sentence.starts[at]) + sentence.offset)
                yield Edit(place, place, word)


def _joined(left: str, right: str) -> str:
    """With a space between two words in Latin letters, and the right article."""
    if right[:1].isalpha() and right[:2].islower():
        left = regex.sub(
            r"\b([Aa])n? $", r"\1n " if regex.match(r"(?!uni|us[ea]|eu|one)[aeiou]", right) else r"\1 ", left
        )
    return left + " " * bool(regex.search(r"[A-Za-z\d),;]$", left[-1:]) and regex.match(r"[A-Za-z\d(]", right)) + right


def repaired(source: Side, draft: Side, links: Array, to: Language, glossary: Glossary | None) -> str:
    edits = [
        *(_term_edits(source, draft, links, glossary) if glossary else ()),
        *_numeral_edits(source, draft, links, to),
    ]
    text, done = "", 0
    for start, end, new in sorted(edits, key=lambda own: own.end if own.start == own.end else own.start + 0.5):
        text = _joined(text, draft.text[done : max(start, done)])
        opens = not text and draft.text[:1].isupper() and new[:2].islower()
        text, done = _joined(text, new[0].upper() + new[1:] if opens else new), max(end, done)
    return _joined(text, draft.text[done:]).strip()
