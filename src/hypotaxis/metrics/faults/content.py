"""Tells omitted, added and misaligned content from a free translation, by the estimator's word on each token."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import regex

from hypotaxis.alignment.aligner import MAX_BLOCK_WORDS
from hypotaxis.core.arrays import Array, lengths, row_offsets
from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.metrics.faults.pair import CheckedSide, Finding, Pair, Span, are_literal, quote
from hypotaxis.metrics.quality.estimator import Estimate

# These were chosen on the development halves of WMT21 and TED, and on human translations of patents and news.
MIN_OMITTED = 0.25  # the mean probability of a stretch's likeliest content words, from which it is a fault
MIN_ADDED = 0.6
STRETCH_SHARE = 0.4  # of those, from which a word belongs to the stretch
MIN_MISALIGNED = 0.15  # the mean probability of all words, on both sides
MIN_SURELY_MISALIGNED = 0.55  # on one side; or else so many content words are literal no more often than by chance:
MIN_UNRELATED_WORDS = 8
MAX_CHANCE_SHARE = 0.1
MAX_LITERAL_SHARE = 0.5  # of a stretch's content words
JUDGED_WORDS = 3  # a stretch's likeliest content words

_CONTENT_TAGS = frozenset(("NOUN", "PROPN", "VERB", "ADJ", "ADV"))
# What one language's patents say and the other's do not.
_SET_PHRASE = lazy_pattern(
    r"""
      其 (?: 特征 | 特点 ) (?: 在于 | 是 | 为 ) | (?: 根据 | 如 | 按照 )? 权利要求 | 所述的? | 一种 | 任意?一项
    | 本 (?: 发明 | 实用新型 | 申请 | 公开 ) (?: 实施例 )? (?: 还? (?: 公开 | 提供 | 涉及 | 提出 ) 了? )?
    | (?i: \b (?: characteri[sz]ed [ ] (?: in [ ] that | by ) | wherein | according [ ] to [ ] claims?
                | (?: disclosed | provided ) (?: [ ] (?: in | by ) [ ] the [ ] present [ ] \w+ )?
                | the [ ] present [ ] (?: invention | application | disclosure )
                  (?: [ ] (?: relates | provides | discloses ) )?
              ) \b )
    """,
    regex.VERBOSE,
)


@dataclass(frozen=True)
class _Half:
    """One side of a pair, with what is known of each of its tokens. Most pairs need nothing but `unmatched`."""

    side: CheckedSide
    linked: Array  # the token of each link
    matches: Array
    unmatched: Array  # the probability that it is omitted, or added

    @cached_property
    def is_linked(self) -> Array:
        return np.bincount(self.linked, minlength=len(self.unmatched)) > 0

    @cached_property
    def is_literal(self) -> Array:
        return are_literal(self.matches)

    @cached_property
    def is_content(self) -> Array:
        return _content_mask(self.side)


def _halves(pair: Pair, estimate: Estimate) -> tuple[_Half, _Half]:
    return (
        _Half(pair.source, pair.links[:, 0], pair.alignment.source_matches, estimate.omitted),
        _Half(pair.translation, pair.links[:, 1], pair.alignment.target_matches, estimate.added),
    )


def _content_mask(side: CheckedSide) -> Array:
    """Numbers have checks of their own."""
    mask = np.array(
        [tag in _CONTENT_TAGS and name != "clf" for tag, name in zip(side.upos, side.relations, strict=True)]
    )
    for match in _SET_PHRASE.finditer(side.normalized):
        mask[side.tokens_in(match.span())] = False
    return mask


def _likely_stretches(half: _Half, threshold: float) -> Iterator[Array]:
    matched_so_far = (half.is_linked & (half.unmatched < threshold) & (half.unmatched > 0)).cumsum()
    tokens = np.flatnonzero(half.unmatched >= STRETCH_SHARE * threshold)
    for stretch in np.split(tokens, np.flatnonzero(np.diff(matched_so_far[tokens])) + 1):
        likeliest = np.sort(half.unmatched[stretch[half.is_content[stretch]]])[-JUDGED_WORDS:]
        if len(likeliest) > 1 and likeliest.mean() >= threshold:
            yield np.arange(stretch[0], stretch[-1] + 1)


def _unlinked_sentences(half: _Half) -> Iterator[Array]:
    """Yields the sentences, however short, of which no content is linked."""
    for start, end in pairwise(row_offsets(lengths(half.side.side.sentences)).tolist()):
        tokens = np.arange(start, end)
        content = tokens[half.is_content[tokens]]
        if any(half.side.upos[token] in ("VERB", "ADJ") for token in content) and not half.is_linked[content].any():
            yield tokens


def _longest_gap(half: _Half) -> int:
    """Returns the most content words that stand together without a link."""
    is_linked = half.is_linked[half.is_content]
    return int(np.bincount(is_linked.cumsum()[~is_linked]).max(initial=0))


def _unlinked_content(half: _Half) -> int:
    return int((~half.is_linked[half.is_content]).sum())


def _unmatched_spans(half: _Half, other: _Half, threshold: float, gap_of: Callable[[_Half], int]) -> Iterator[Span]:
    """A stretch is no fault if its words are on the other side, or that has a like gap: then the links have failed."""
    has_more_sentences = len(half.side.side.sentences) > len(other.side.side.sentences)
    if not has_more_sentences and half.unmatched.max() < threshold:
        return
    is_content = half.is_content
    stretches = list(_likely_stretches(half, threshold))
    if has_more_sentences:
        stretches += _unlinked_sentences(half)
    is_fault = np.zeros(len(is_content), bool)
    other_gap = gap_of(other) if stretches else 0
    longest_fault = len(is_content)
    if max(len(is_content), len(other.is_linked)) > MAX_BLOCK_WORDS:  # then links may miss a whole block
        longest_fault = 2 * (is_content.sum() - other.is_content.sum())
    for stretch in stretches:
        content = stretch[is_content[stretch]]
        if half.is_literal[content].mean() < MAX_LITERAL_SHARE and other_gap < len(content) <= longest_fault:
            is_fault[stretch] = True
    for first, stop in np.flatnonzero(np.diff(is_fault, prepend=False, append=False)).reshape(-1, 2).tolist():
        yield half.side.span_of(first, stop - 1)


def _is_bilingual(pair: Pair) -> bool:
    """Links mean little unless the two languages differ."""
    return pair.source.language != pair.translation.language


def misalignment_findings(pair: Pair) -> Iterator[Finding]:
    if not pair.estimate or not _is_bilingual(pair):
        return
    shares = pair.estimate.omitted.sum() / pair.source_counts["words"], pair.estimate.added.sum() / pair.counts["words"]
    if min(shares) < MIN_MISALIGNED:
        return
    is_literal = are_literal(pair.alignment.source_matches)
    is_likely = max(shares) >= MIN_SURELY_MISALIGNED and is_literal.mean() < MAX_LITERAL_SHARE
    content = is_literal[_content_mask(pair.source)]
    if is_likely or (len(content) >= MIN_UNRELATED_WORDS and content.mean() <= MAX_CHANCE_SHARE):
        yield Finding("The translation has little in common with its source")


def omission_findings(pair: Pair) -> Iterator[Finding]:
    if pair.estimate and _is_bilingual(pair):
        source, translation = _halves(pair, pair.estimate)
        for span in _unmatched_spans(source, translation, MIN_OMITTED, _longest_gap):
            yield Finding(f"{quote(pair.source.text, span)} is not translated", source=span)


def addition_findings(pair: Pair) -> Iterator[Finding]:
    """Translators spell out what a source only hints at, so any of its unlinked words may be behind a stretch."""
    if pair.estimate and _is_bilingual(pair):
        source, translation = _halves(pair, pair.estimate)
        for span in _unmatched_spans(translation, source, MIN_ADDED, _unlinked_content):
            yield Finding(f"{quote(pair.translation.text, span)} is not in the source", translation=span)
