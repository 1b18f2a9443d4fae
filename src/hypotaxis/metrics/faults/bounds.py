"""Finds whether a number is a minimum or a maximum."""

from typing import NamedTuple

import regex

from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.metrics.faults.polarity import Polarity

MINIMUM = "a minimum"
MAXIMUM = "a maximum"
_REACH = 60  # characters before a number, in which its bound and that bound's negation are sought

_FLAGS = regex.VERBOSE | regex.IGNORECASE
_BOUND_BEFORE = lazy_pattern(
    r"""
    (?: (?<minimum> [>≥≧⩾] =? | [大高多]于 (?: 或?等于 )? | 超过 | 至少 | 最[少低小]
          | \b (?: (?: more | greater | higher | larger ) [ ] than (?: [ ] or [ ] equal [ ] to )?
                 | at [ ] least | above | over | exceed(?:s|ed|ing)? | minimum (?: [ ] of )? ) )
      | (?<maximum> [<≤≦⩽] =? | [小低少]于 (?: 或?等于 )? | 至多 | 最[多高大]
          | \b (?: (?: less | lower | fewer | smaller ) [ ] than (?: [ ] or [ ] equal [ ] to )?
                 | at [ ] most | below | under | maximum (?: [ ] of )? ) )
    ) (?: [ ] | 为 | 了 | 约 | about | (?<= 最[多少] | 至[多少] ) \p{Han}{1,3} )*
    """,
    _FLAGS | regex.REVERSE,
)
_BOUND_AFTER = lazy_pattern(
    r"""[ ]? (?: (?<minimum> [或及]? 以上 | or [ ] (?: more | above | higher | greater ) )
               | (?<maximum> [或及]? 以[下内] | or [ ] (?: less | below | lower | fewer ) ) )""",
    _FLAGS,
)
_NEGATOR_BEFORE = lazy_pattern(r"[不没未]|\bnot?\b", regex.REVERSE)
_CLAUSE_BEFORE = lazy_pattern(r"(?:(?!\band\b|\bbut\b)[^,，;；。.且但\d])*", regex.REVERSE)


class Bound(NamedTuple):
    kind: str  # MINIMUM or MAXIMUM
    span: tuple[int, int]  # of the number with the words that make it one


def find_bound(text: str, span: tuple[int, int]) -> Bound | None:
    """Returns None too where a negation stands in the clause but not beside the bound, on which it may bear or not."""
    start, end = span
    first = max(start - _REACH, 0)
    match = _BOUND_BEFORE.match(text, first, start) or _BOUND_AFTER.match(text, end)
    if not match:
        return None
    start = min(start, match.start())
    clause = _CLAUSE_BEFORE.match(text, first, start)
    assert clause
    polarity = Polarity(clause[0].replace("不得", "不").replace("不应", "不"))
    negations = polarity.negations_of(len(polarity.text), len(polarity.text))
    if polarity.most > negations:
        return None
    is_minimum = bool(match["minimum"]) != bool(negations % 2)
    if negations and (negator := _NEGATOR_BEFORE.search(text, clause.start(), start)):
        start = negator.start()
    return Bound(MINIMUM if is_minimum else MAXIMUM, (start, max(end, match.end())))
