"""The set phrases and marks that tell a patent claim and part it, which they do better than a tree."""

from collections.abc import Container, Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

import regex

from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.io.layout.list_marks import CLAIM_NUMBER
from hypotaxis.recognition.units.enclosed import unbreakable_spans

MAX_TRANSITION_TO_COLON = 40  # characters; a colon so near, as in `comprising the steps of:`, ends the preamble

_FLAGS = regex.IGNORECASE | regex.VERBOSE
_ENGLISH_TRANSITION = r"\b (?: comprising | consisting[ ] (?:essentially[ ])? of ) \b"
_CHARACTERIZED = r"其 (?:特征|特点) (?:在于|是|为)"
_CLAIM = lazy_pattern(
    rf"""
    {CLAIM_NUMBER} (?:
        (?: an? | the | one[ ]or[ ]more ) \b .{{0,400}}?
        (?: \bclaims?[ ]\d | \bwherein\b | characteri[sz]ed[ ](?:in|by) | \bcomprising\b [^:;]{{0,60}} : )
      | .{{0,200}}? (?: 权利要求 \s* \d | 其特征 (?:在于|是|为) )
      | 一种 (?: .{{0,100}}? (?:包括|包含) [^：:；]{{0,12}} [：:] | [^。]{{0,2000}}? 其特征 (?:在于|是|为) )
    )
    |
    \s* \d+ \s* [.、．] \s*    # after a number, a transition is enough
    (?: an?\b | apparatus | method | process | device | system | 一种 ) .{{0,400}}?
    (?: {_ENGLISH_TRANSITION} | 包括 | 包含 )
    """,
    _FLAGS | regex.DOTALL,
)
_TRANSITION = lazy_pattern(
    rf"""{_ENGLISH_TRANSITION}
      | (?<= [，,] \s* (?: [其它] | (?:所述|该) [^，,]{{1,30}} )? (?: 还 | 进一步 | 主要 | 至少 )? )
        (?: 包括 | 包含 ) 有?""",
    _FLAGS,
)
# The first limits the whole claim. The second, in mid-item, limits that item.
CLAIM_LIMITATION = lazy_pattern(
    rf"and,?[ ]where(?:in|by)\b | (?:and,?[ ])? characteri[sz]ed[ ] (?: in[ ]that | by ) \b | {_CHARACTERIZED}", _FLAGS
)
ITEM_LIMITATION = lazy_pattern(r"where(?:in|by)\b | (?:并?且)? 其中 (?! [之的心央部间空] | 任?[一意] )", _FLAGS)
STEP_LABEL = lazy_pattern(
    r"""(?: [(（]? (?: \d{1,2} | [A-Za-z] | [ivx]{2,4} ) [)）]            # (1)  a)  (iv)
          | \d{1,2} [.、．] | [a-z] \. (?=\s) | [A-Za-z] [.、．] (?=\p{Han}{2})
          | 步骤 [ ]? [(（]? (?: [A-Z]? \d++ | [A-Za-z] | [一二三四五六七八九十]++ ) [)）]?+
          | S \d{1,4}+ | [A-Z] \d{1,2} 、 (?![A-Z]\d) | 第 [一二三四五六七八九十]+ 步 (?!骤) | [①-⑳]
        )
        (?! 中(?![间和]) | [的和与至] | 所[得述制] | 制?得 )    # as in 步骤1中, which refers to a step
        (?= [\s：:，,、.]* \p{L} )""",
    regex.VERBOSE,
)
_COLON = rf"""
    [：:] (?= [ ]* \n )
  | (?<= \p{{Han}} ) [：:] (?= [(（]? [1a] [)）] )    # before a first step
  | (?-i: (?<= [a-z)] [ ]? ) : (?= \s+ (?: \D | \d{{1,2}} [.)] [ ] ) ) )    # not that of `SEQ ID NO: 1`
  | (?<= (?: 包括|包含|在于|如下|以下|下列|步骤|组成|其中 | {_CHARACTERIZED} ) [^，,；;：:、]{{0,8}} )
    (?<! 步骤 [ ]? [(（]? [a-z\d一二三四五六七八九十]+ [)）]? ) [：:]       # not that of a step's label
  | (?<= [为是有成于] [^，,；;：:、]{{0,2}} )
    [：:] (?! \s* [<>≤≥]? \d++ (?! [)）、] | [.．] \D ) )    # nor that of a value
  | (?<= 包括 | 包含 | 如下 | (?:如下|以下|下列|下述) 步骤 ) [，,]
  | (?<= 其中 ) [，,] (?= [ ]* \n )
  | (?<= {_CHARACTERIZED} ) [，,]
    (?! \s* [其它]? (?: 还 | 具体 | 主要 )? 包[括含] (?: [^，,；;：:]{{0,8}} [：:] | (?: ..步骤 )? [，,] ) )
"""
_MARK = lazy_pattern(
    rf"""
    (?P<colon> {_COLON} )
    | (?P<semicolon>
        [;；,，] \s* (?: and | or | 以及 | [和及或且] ) [，,]? [ ]* \n
      | [;；。\n]
      | [，,] (?= \s* (?: and[ ] | 以及 )? (?-i: {STEP_LABEL.pattern} ) )
    )
    | (?P<comma> (?= {CLAIM_LIMITATION.pattern} | {ITEM_LIMITATION.pattern} ) (?<= [\s，,] ) (?<! and,?[ ] ) )
    """,
    _FLAGS,
)

# A Chinese claim often runs on from one feature to the next, with only a comma between.
STATEMENT = lazy_pattern(r"(?: 并?且 | 以及 | 而 | 同时 )? (?: 所述 | 所说 | 上述 | 该 )", regex.VERBOSE)
_CLAUSE = lazy_pattern(r"[^，,]+[，,]?\s*")
_COMMA = lazy_pattern("[，,]")
_SHARE = lazy_pattern(r"\d ?(?:wt)?[%％份]")
_INGREDIENT = lazy_pattern(rf".{{0,24}}{_SHARE.pattern}.{{0,12}}|(?:余量|其余).*")
_CONDITION = lazy_pattern(r"(?:其中|并?且)?(?:当|如果|若|响应于)")
_AWAITS_MAIN_CLAUSE = lazy_pattern(
    r"""(?: 由于 | 为了 | 对于 | 针对 | 基于 | 通过 | 根据 (?!权利) ) .*
      | .* (?: (?<!小)时 | [后前下中] | 为准 | 计 ) [，,] \s*
      | [^由]* 由 [^由成动]*    # 由A，B和C组成
      | (?!用) .{0,6} [，,] \s*    # a mere name or connective""",
    regex.VERBOSE | regex.DOTALL,
)


class Mark(Enum):
    COLON = auto()  # opens a list
    SEMICOLON = auto()  # goes on with it
    COMMA = auto()  # stands before a limitation or a further feature


class Boundary(NamedTuple):
    """Where a mark, or what acts as one, stands in the text."""

    start: int
    end: int
    mark: Mark


def is_claim(text: str) -> bool:
    return bool(_CLAIM.match(text))


def claim_boundaries(text: str, clause_starts: Container[int]) -> list[Boundary]:
    """Returns the boundaries outside brackets and ratios, in order.

    `clause_starts` are the offsets at which a clause opens with a subject of its own.
    """
    enclosed = {offset for start, end in unbreakable_spans(text) for offset in range(start + 1, end)}
    matches = (match for match in _MARK.finditer(text) if match.end() not in enclosed)
    boundaries = [Boundary(*match.span(), Mark[str(match.lastgroup).upper()]) for match in matches]
    boundaries += _bare_transition(text, boundaries, enclosed)
    edges = sorted([0, *(boundary.end for boundary in boundaries), len(text)])
    list_starts = {boundary.end for boundary in boundaries if boundary.mark == Mark.COLON}
    for start, end in pairwise(edges):
        if start == 0 and end in list_starts:  # the preamble runs up to its list
            continue
        for offset in _feature_starts(text, start, end, clause_starts):
            if offset not in enclosed:
                boundaries.append(Boundary(offset, offset, Mark.COMMA))
    return sorted(boundaries, key=lambda boundary: boundary.end)


def _bare_transition(text: str, boundaries: list[Boundary], enclosed: Container[int]) -> list[Boundary]:
    """A transition that no colon follows, as in `comprising a base`, acts as one."""
    transition = next((match for match in _TRANSITION.finditer(text) if match.end() not in enclosed), None)
    if transition is None:
        return []
    if boundaries:
        _, end, mark = boundaries[0]
        is_its_colon = mark == Mark.COLON and not _COMMA.search(text, transition.end(), end - 1)
        if end <= transition.end() + (MAX_TRANSITION_TO_COLON if is_its_colon else 0):
            return []
    return [Boundary(*transition.span(), Mark.COLON)]


def _feature_starts(text: str, start: int, end: int, clause_starts: Container[int]) -> Iterator[int]:
    """Yields where a Chinese clause turns to a new subject. All that follows a condition may depend on it."""
    for previous, clause in pairwise(_CLAUSE.finditer(text, start, end)):
        if _CONDITION.match(previous[0]):
            return
        if _AWAITS_MAIN_CLAUSE.fullmatch(previous[0]):
            continue
        is_ingredient = _SHARE.search(previous[0]) and _INGREDIENT.fullmatch(clause[0])
        has_subject = clause.start() in clause_starts and not is_ingredient
        if has_subject or STATEMENT.match(clause[0]) or _CONDITION.match(clause[0]):
            yield clause.start()
