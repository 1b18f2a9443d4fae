"""Checks how a translation renders the terms of a glossary, and whether it renders them alike throughout."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from hypotaxis.core.arrays import Array
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.records import SegmentRecord, TermCheck
from hypotaxis.core.segment import Side
from hypotaxis.metrics.quality.flags import INCONSISTENT, in_declared_order
from hypotaxis.parsing.glossary import Glossary, TermMatch

MAX_GAP = 2  # words without a link to the term, within its rendering
_FUNCTION_TAGS = "DET", "ADP", "PUNCT", "AUX"


def linked_span(source: Side, translation: Side, links: Array, start: int, end: int) -> tuple[int, int] | None:
    """Returns the characters of the translation that the source's from `start` to `end` are linked to.

    That is the longest run of the linked words, without function words. It is None if there is no such word.
    """
    source_starts, source_ends = source.spans
    target_starts, target_ends = translation.spans
    source_words, target_words = links.T
    in_span = (source_starts[source_words] < end) & (source_ends[source_words] > start)
    tags = [tag for sentence in translation.sentences for tag in sentence.upos]
    linked = np.array([word for word in np.unique(target_words[in_span]) if tags[word] not in _FUNCTION_TAGS], int)
    if not len(linked):
        return None
    runs = np.split(linked, np.flatnonzero(np.diff(linked) > MAX_GAP + 1) + 1)
    longest = max(runs, key=len)
    return int(target_starts[longest[0]]), int(target_ends[longest[-1]])


class Rendering(NamedTuple):
    """How one occurrence of a term was translated."""

    occurrence: TermMatch  # in the source
    span: tuple[int, int] | None  # the characters of the translation that it is linked to
    text: str | None
    right: bool


def renderings(glossary: Glossary, source: Side, translation: Side, links: Array) -> Iterator[Rendering]:
    """Yields the rendering of each occurrence of a term in the source.

    A translation may say a repeated term once, so an occurrence with no links is right if any other is.
    """
    language = source.language
    assert language
    occurrences = glossary.find(source.text, language, source.words)
    for occurrence in occurrences:
        allowed = glossary.rendered(occurrence.term, language, translation.text)
        span = linked_span(source, translation, links, occurrence.start, occurrence.end)
        if span is None:
            yield Rendering(occurrence, None, allowed[0].term if allowed else None, right=bool(allowed))
            continue
        start, end = span
        overlapping = [match for match in allowed if match.start < end and match.end > start]
        if overlapping:
            yield Rendering(occurrence, span, overlapping[0].term, right=True)
        elif len(allowed) >= sum(other.term == occurrence.term for other in occurrences):
            yield Rendering(occurrence, span, allowed[0].term, right=True)  # there is one for each, so the links erred
        else:
            yield Rendering(occurrence, span, translation.text[start:end], right=False)


def check_terms(glossary: Glossary, source: Side, translation: Side, links: Array) -> list[TermCheck]:
    """Returns the checks of a segment's terms, as its record holds them."""
    if not source.language or not translation:
        return []
    allowed = glossary.renderings[source.language]
    return [
        {
            "term": occurrence.term,
            "source": [occurrence.start, occurrence.end],
            "wanted": allowed[occurrence.term],
            "found": text,
            "right": right,
        }
        for occurrence, _, text, right in renderings(glossary, source, translation, links)
    ]


class _UsualRendering(NamedTuple):
    fingerprint: bytes
    right: bool


class TermHistory:
    """Remembers how each translation renders each term: the first way that the glossary allows, or else the first."""

    def __init__(self) -> None:
        self._usual: dict[tuple[str, str], _UsualRendering] = {}  # by the translation's name and the term

    def flag_inconsistent(self, records: Iterable[SegmentRecord]) -> None:
        """Flags each translation that departs from its usual renderings. All records must come in their order."""
        for record in records:
            for translation in record["translations"]:
                departures = [self._note(translation["name"], check) for check in translation["terms"]]
                if any(departures):
                    translation["flags"] = in_declared_order([*translation["flags"], INCONSISTENT.name])

    def _note(self, translation_name: str, check: TermCheck) -> bool:
        """Takes note of one rendering, and returns whether it differs from the usual one."""
        if not check["found"]:
            return False
        key = translation_name, check["term"]
        singular = check["found"].removesuffix("s")
        rendering = _UsualRendering(fingerprint(singular), check["right"])
        usual = self._usual.setdefault(key, rendering)
        if rendering.right and not usual.right:
            self._usual[key] = rendering
        return rendering.fingerprint != usual.fingerprint
