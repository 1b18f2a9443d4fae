"""The preamble and the elements of a patent claim, which its set phrases and marks tell better than a tree does."""

from bisect import bisect_left
from collections.abc import Sequence

import regex

_NUMBER = r"\s*(?:(?:Claim )?[\[(（]?\d+\s*[.、．:)）\]]\s*)?"
_TRANSITION = r"\b(?:comprising|consisting (?:essentially )?of)\b|包括|包含"
_CLAIM = regex.compile(
    rf"(?is){_NUMBER}(?:(?:an?|the|one or more)\b.{{0,400}}?(?:\bclaims? \d|\bwherein\b|characteri[sz]ed (?:in|by)|"
    rf"\bcomprising\b[^:;]{{0,60}}:)|.{{0,200}}?(?:权利要求\s*\d|其特征(?:在于|是|为))|一种.{{0,100}}?(?:包括|包含)[^：:；]{{0,12}}[：:])"
    rf"|\s*\d+\s*[.、．]\s*(?:an?\b|apparatus|method|process|device|system|一种).{{0,400}}?(?:{_TRANSITION})"
)
_LIMITATION = r"(?:and,? )?(?:wherein|whereby|characteri[sz]ed (?:in that|by))\b|其特征(?:在于|是|为)|其中[，,]"
_LEADING = "包括|包含|在于|如下|以下|下列|步骤|[为是有成]|用于|其中"
_LEAD = (
    rf"(?-i:(?<=[a-z)] ?):(?=\s+\D))|(?<=(?:{_LEADING})[^，；：、]{{0,8}})[：:](?![<>\d]\d*[.：～%％])"  # no label's
)
_CUT = regex.compile(rf"(?i)(?P<colon>{_LEAD})|(?P<next>[;；\n])|(?={_LIMITATION})(?<=[\s，,])(?<!and,? )")
_STARTS_LIMITATION, _LAST = regex.compile(f"(?i){_LIMITATION}"), regex.compile(r"(?i)(?:and|or)\b|以及|和|及|或")
_BRACKETS = regex.compile(r"[(（][^()（）]{0,60}[)）]")


def claim_cuts(text: str, starts: Sequence[int]) -> dict[int, tuple[str, int]]:
    """The first word of each part, by its place in `starts`, with its role and depth. Empty if this is no claim."""
    if not starts or not _CLAIM.match(text):
        return {}
    bare = _BRACKETS.sub(lambda found: "_" * len(found[0]), text)
    marks = [(found.end(), found.lastgroup) for found in _CUT.finditer(bare)]
    transition = regex.search(rf"(?i)(?:{_TRANSITION})", bare)
    if transition and all(end > transition.end() + 40 * (kind == "colon") for end, kind in marks):
        marks.insert(0, (transition.end(), "colon"))
    found, depth, closing = {0: ("preamble", 0)}, 0, False
    for end, kind in marks:
        if (at := bisect_left(starts, end)) not in found and at < len(starts):
            limiting = bool(_STARTS_LIMITATION.match(text, starts[at]))
            depth = depth + 1 if kind == "colon" else max(depth - (closing and kind == "next"), 1)
            whole = limiting and (kind == "next" or not text[starts[at] :].startswith(("where", "其中")))
            depth = 1 if whole and kind != "colon" else depth  # it limits the whole claim
            inner = limiting and not whole and kind is None and len(found) > 1 and found[max(found)][0] == "element"
            found[at] = "limitation" if limiting else "element", depth + inner
            closing = bool(_LAST.match(text, starts[at])) if kind else closing
    return found
