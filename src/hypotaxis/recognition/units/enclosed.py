"""The stretches of a text that belong together: quotations, and brackets, ratios and formulas, which are never cut."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.core.normalization import normalize
from hypotaxis.parsing.sentence_boundaries import Enclosure, find_enclosures

Span = tuple[int, int]

_MAY_ENCLOSE = lazy_pattern(r"""[\p{Pe}\p{Pf}"'＂]""")
_MAY_HOLD_RATIO = lazy_pattern(r"[：:∶比o] ?[(（<>≤≥]?\d")  # the `o` of `to`
_NUMBER = r"[<>≤≥]? \d [\d.]{0,12}+ (?: [ ]? (?: [%％份] | (?: wt% | [mk]?[gL] | ml | mol ) (?!\p{Latin}) ) )?"
_QUANTITY = rf"[(（]? {_NUMBER} (?: [ ]? [-－–~～至] [ ]? {_NUMBER} )? [)）]?"  # 3, 50% or (1～3)
_RATIO = lazy_pattern(
    rf"""
    (?:                                                     # the names of its terms, as in 水：乙醇＝3：1
        \w (?<! 在于 | 包括 | 包含 | 如下 | 步骤\w{{0,2}} | 其中 | [为是说\d] )
        (?: [：:∶] (?![ ]) [^\n：:∶，,；;。=＝]{{1,20}}? ){{1,8}}
        [=＝为是] [ ]?
    )?
    (?<! [\d.\p{{Latin}}] )                                 # S1：3份 is a step
    {_QUANTITY} (?: [ ]? (?: [：:∶比] | (?<=[ ]) to ) [ ]? {_QUANTITY} )+
    """,
    regex.VERBOSE,
)
# Patent offices give formulas as MathML. An entity takes in the next character, since its semicolon is no pause.
_MARKUP = lazy_pattern(r"<math\b(?:(?!<math\b).)*?</math>|&#?\w{1,12};.", regex.DOTALL)


@lru_cache(1 << 10)  # each sentence of a batch is asked twice
def _enclosures(text: str) -> list[Enclosure]:
    return find_enclosures(normalize(text)) if _MAY_ENCLOSE.search(text) else []


def quotation_spans(text: str) -> list[Span]:
    """Returns each quotation, with its marks."""
    return [(opening, closing + 1) for opening, closing, is_quotation in _enclosures(text) if is_quotation]


def unbreakable_spans(text: str) -> Iterator[Span]:
    """Yields each pair of brackets with its content, each ratio and each formula. They may overlap."""
    for opening, closing, is_quotation in _enclosures(text):
        if not is_quotation:
            yield opening, closing + 1
    if _MAY_HOLD_RATIO.search(text):
        yield from (ratio.span() for ratio in _RATIO.finditer(text))
    if "<math" in text or "&" in text:
        yield from (markup.span() for markup in _MARKUP.finditer(text))
