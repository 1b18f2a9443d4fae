"""Seeds omissions, additions and misalignments in good pairs, as raters would have marked them.

People rated few of these faults, and none of the gross ones that a crawled corpus has.
"""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
import regex

from hypotaxis.core.arrays import Array
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.evaluation.ratings import MAJOR_PENALTY, MarkedError, RatedPair
from hypotaxis.metrics.quality.estimator import WORST_PENALTY

CAMPAIGN = "seeded"
GOOD_PENALTY_PER_WORD = 0.07  # about what raters gave the human translations of WMT20
MISALIGNED_SHARE = 0.1
OMITTED_SHARE = 0.6  # the rest are additions
MIN_LOST_CONTENT_WORDS = 2
_DROPPABLE = "advcl", "acl", "conj", "parataxis", "obl", "nmod", "appos"
_CLAUSE = regex.compile(r"[^，,；;。.！!？?]+[，,；;。.！!？?]*\s*")
_DOUBLED_MARK = regex.compile(r"\s*[，,；;]?\s*(?=[，,；;。.])")

Span = tuple[int, int]


def _droppable_span(side: Side, random: Random) -> Span | None:
    """Returns a sentence, a stretch between commas or a phrase, such that something is left."""
    words = Words.of([side])
    firsts, stops = words.extents
    heads = np.flatnonzero(words.related(*_DROPPABLE))
    kinds = [
        [(sentence.offset, sentence.offset + len(sentence.text)) for sentence in side.sentences],
        [match.span() for match in _CLAUSE.finditer(side.text)],
        list(zip(words.starts[firsts[heads]].tolist(), words.ends[stops[heads] - 1].tolist(), strict=True)),
    ]
    kinds = [spans for spans in kinds if len(spans) > 1]
    return random.choice(random.choice(kinds)) if kinds else None


def _without(text: str, span: Span) -> str:
    start, end = span
    rest = text[end:].lstrip(" ，,") if not start else text[end:]
    if not start:
        return rest[:1].upper() + rest[1:]
    shortened = text[:start].rstrip("，,；; ") if not rest.strip() else text[:start]
    final_mark = text[-1] if not rest.strip() and shortened[-1:].isalnum() and not text[-1].isalnum() else ""
    return _DOUBLED_MARK.sub("", " ".join(f"{shortened}{rest}{final_mark}".split()))


def _orphans(kept: Side, cut: Side, links: Array, span: Span) -> tuple[list[Span], float]:
    """Returns the runs of the kept side's words that lose all their links with the span, and their share of it.

    `links` are rows of [kept token, cut token]. There is no run unless enough content is lost.
    """
    cut_starts, _ = cut.spans
    is_lost = ((cut_starts >= span[0]) & (cut_starts < span[1]))[links[:, 1]]
    words = Words.of([kept])
    tokens = np.flatnonzero(words.index >= 0)
    is_still_linked = np.isin(tokens, links[~is_lost, 0])
    is_orphan = np.isin(tokens, links[is_lost, 0]) & ~is_still_linked
    if (is_orphan & words.content).sum() < MIN_LOST_CONTENT_WORDS or not is_still_linked.any():
        return [], 0
    orphans = np.flatnonzero(is_orphan)
    runs = np.split(orphans, np.flatnonzero(np.diff(is_still_linked.cumsum()[orphans])) + 1)
    return [(int(words.starts[run[0]]), int(words.ends[run[-1]])) for run in runs], float(is_orphan.mean())


def _with_fault(good: RatedPair, source: Side, translation: Side, links: Array, random: Random) -> RatedPair | None:
    is_omission = random.random() < OMITTED_SHARE
    kept, cut = (source, translation) if is_omission else (translation, source)
    span = _droppable_span(cut, random)
    if span is None:
        return None
    runs, share = _orphans(kept, cut, links if is_omission else links[:, ::-1], span)
    if not runs:
        return None
    faulty = good._replace(penalty=min(good.penalty + MAJOR_PENALTY + WORST_PENALTY * share / 2, WORST_PENALTY))
    if is_omission:
        errors = [MarkedError("source", *run, is_major=True, kind="omission") for run in runs]
        return faulty._replace(translation=_without(cut.text, span), errors=errors)
    errors = [MarkedError("translation", *run, is_major=True, kind="addition") for run in runs]
    return faulty._replace(source=_without(cut.text, span), errors=errors)


def _misaligned(good: RatedPair, other_translation: str) -> RatedPair:
    errors = [
        MarkedError("source", 0, len(good.source), is_major=True, kind="omission"),
        MarkedError("translation", 0, len(other_translation), is_major=True, kind="addition"),
    ]
    return good._replace(translation=other_translation, penalty=WORST_PENALTY, errors=errors)


def seeded_pairs(
    sources: Sequence[Side], translations: Sequence[Side], links: Sequence[Array], random: Random
) -> Iterator[RatedPair]:
    """Yields each pair as it is and, where one can be seeded, with a fault. Neighbours share their topic."""
    for index, (source, translation) in enumerate(zip(sources, translations, strict=True)):
        penalty = GOOD_PENALTY_PER_WORD * len(source)
        good = RatedPair(CAMPAIGN, "", "", source.text, translation.text, penalty, raters=1, errors=[])
        yield good
        neighbour = translations[index - 1].text
        if random.random() < MISALIGNED_SHARE and neighbour != translation.text:
            yield _misaligned(good, neighbour)
        elif faulty := _with_fault(good, source, translation, links[index], random):
            yield faulty
