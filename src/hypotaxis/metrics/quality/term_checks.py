"""Checks how a translation renders the terms of a glossary."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.segment import Side
from hypotaxis.parsing.glossary import Glossary, TermMatch

MOST_GAP = 2  # words without a link to the term, within its rendering


def linked_span(source: Side, translation: Side, links: Array, start: int, end: int) -> tuple[int, int] | None:
    """The characters of the translation that the source's are linked to: their longest run, less articles."""
    (starts, ends), (lows, highs) = source.spans, translation.spans
    linked = np.unique(links[(starts[links[:, 0]] < end) & (ends[links[:, 0]] > start), 1])
    tags = [tag for sentence in translation.sentences for tag in sentence.upos]
    linked = np.array([at for at in linked if tags[at] not in ("DET", "ADP", "PUNCT", "AUX")], int)
    if not len(linked):
        return None
    run = max(np.split(linked, np.flatnonzero(np.diff(linked) > MOST_GAP + 1) + 1), key=len)
    return int(lows[run[0]]), int(highs[run[-1]])


class Rendering(NamedTuple):
    found: TermMatch  # in the source
    span: tuple[int, int] | None  # what that is linked to
    text: str | None
    right: bool


def renderings(glossary: Glossary, source: Side, translation: Side, links: Array) -> Iterator[Rendering]:
    """A translation may say a repeated term once, so an occurrence with no links is right if any other is."""
    assert source.language
    occurrences = glossary.find(source.text, source.language, source.words)
    for found in occurrences:
        right = glossary.rendered(found.term, source.language, translation.text)
        span = linked_span(source, translation, links, found.start, found.end)
        here = [own for own in right if span and own.start < span[1] and own.end > span[0]]
        if here or (right and (not span or len(right) >= sum(own.term == found.term for own in occurrences))):
            yield Rendering(found, span, (here or right)[0].term, True)
        else:
            yield Rendering(found, span, span and translation.text[slice(*span)], False)


def check_terms(glossary: Glossary, source: Side, translation: Side, links: Array) -> list[dict[str, Any]]:
    """The segment's terms, as its record holds them."""
    if not (source.language and translation):
        return []
    wanted = glossary.renderings[source.language]
    return [
        {"term": own.term, "source": [own.start, own.end], "wanted": wanted[own.term], "found": text, "right": right}
        for own, _, text, right in renderings(glossary, source, translation, links)
    ]
