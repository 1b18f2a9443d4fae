"""The preamble and the elements of a patent claim, which its set phrases and marks tell better than a tree does."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import regex

from hypotaxis.io.layout.list_marks import CLAIM_NUMBER

MAX_TRANSITION_TO_COLON = 40  # characters; a colon so near, as in `comprising the steps of:`, ends the preamble

_FLAGS = regex.IGNORECASE | regex.VERBOSE
_TRANSITION = regex.compile(r"\b (?: comprising | consisting[ ] (?:essentially[ ])? of ) \b | 包括 | 包含", _FLAGS)
_CLAIM = regex.compile(
    rf"""
    {CLAIM_NUMBER} (?:
        (?: an? | the | one[ ]or[ ]more ) \b .{{0,400}}?
        (?: \bclaims?[ ]\d | \bwherein\b | characteri[sz]ed[ ](?:in|by) | \bcomprising\b [^:;]{{0,60}} : )
      | .{{0,200}}? (?: 权利要求 \s* \d | 其特征 (?:在于|是|为) )
      | 一种 .{{0,100}}? (?:包括|包含) [^：:；]{{0,12}} [：:]
    )
    |
    \s* \d+ \s* [.、．] \s*    # after a number, a transition is enough
    (?: an?\b | apparatus | method | process | device | system | 一种 ) .{{0,400}}? (?:{_TRANSITION.pattern})
    """,
    _FLAGS | regex.DOTALL,
)
_LIMITATION = regex.compile(
    r"""(?: and,?[ ] )? (?: wherein | whereby | characteri[sz]ed[ ] (?: in[ ]that | by ) ) \b
      | 其特征 (?:在于|是|为) | 其中 [，,]""",
    _FLAGS,
)
_BOUNDARY = regex.compile(
    rf"""
    (?P<colon>
        (?-i: (?<= [a-z)] [ ]? ) : (?= \s+\D ) )    # not that of `SEQ ID NO: 1`
      | (?<= (?: 包括|包含|在于|如下|以下|下列|步骤|[为是有成]|用于|其中 ) [^，；：、]{{0,8}} )
        [：:] (?! [<>\d] \d* [.：～%％] )           # not that of a label, a ratio or a value
    )
    | (?P<semicolon> [;；\n] )
    | (?= {_LIMITATION.pattern} ) (?<= [\s，,] ) (?<! and,?[ ] )
    """,
    _FLAGS,
)
_LAST_ITEM = regex.compile(r"(?i)(?:and|or)\b|以及|和|及|或")
_BRACKETED = regex.compile(r"[(（][^()（）]{0,60}[)）]")


class ClaimPart(NamedTuple):
    role: str  # `preamble`, `element` or `limitation`
    depth: int  # 0 for the preamble


class _Boundary(NamedTuple):
    offset: int
    mark: str | None  # `colon` opens a list and `semicolon` goes on with it; None stands before a limitation


def _boundaries(text: str) -> list[_Boundary]:
    """Finds the marks outside brackets. A transition that no colon follows, as in `comprising a base`, acts as one."""
    masked = _BRACKETED.sub(lambda match: "_" * len(match[0]), text)
    boundaries = [_Boundary(match.end(), match.lastgroup) for match in _BOUNDARY.finditer(masked)]
    transition = _TRANSITION.search(masked)
    if transition is None:
        return boundaries
    for offset, mark in boundaries:
        if offset <= transition.end() + (MAX_TRANSITION_TO_COLON if mark == "colon" else 0):
            return boundaries
    return [_Boundary(transition.end(), "colon"), *boundaries]


def claim_parts(text: str, word_starts: Sequence[int]) -> dict[int, ClaimPart]:
    """Returns a claim's parts by the index of their first words, or nothing if the sentence is no claim."""
    if not word_starts or not _CLAIM.match(text):
        return {}
    part = ClaimPart("preamble", 0)
    parts = {0: part}
    list_depth = 0
    in_last_item = False
    for offset, mark in _boundaries(text):
        word = bisect_left(word_starts, offset)
        if word in parts or word == len(word_starts):
            continue
        start = word_starts[word]
        is_limitation = bool(_LIMITATION.match(text, start))
        # A `wherein` in mid-item limits that item. Any other limitation is one of the whole claim.
        limits_item = is_limitation and mark is None and text.startswith(("where", "其中"), start)
        if mark == "colon":
            list_depth += 1
        elif is_limitation and not limits_item:
            list_depth = 1
        elif mark == "semicolon" and in_last_item:
            list_depth = max(list_depth - 1, 1)
        else:
            list_depth = max(list_depth, 1)
        depth = list_depth + 1 if limits_item and part.role == "element" else list_depth
        part = ClaimPart("limitation" if is_limitation else "element", depth)
        parts[word] = part
        if mark:
            in_last_item = bool(_LAST_ITEM.match(text, start))
    return parts
