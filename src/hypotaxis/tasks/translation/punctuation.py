"""Gives a Chinese draft full-width punctuation, which a model that reads NFKC text cannot write."""

import regex

from hypotaxis.core.language import HAN
from hypotaxis.core.protected_text import blank_protected
from hypotaxis.io.splicing import Edit, splice

_FULL_WIDTH = str.maketrans(",;:?!().", "，；：？！（）。")
_PROTECTED_FILLER = "\ufffc"  # the object replacement character
_CONTEXT = 3  # the characters on each side of a mark by which it is known as a copy of the source's

_MARK = regex.compile(
    r"""
      (?<ellipsis> \.{3,} | …+ )
    | (?<pause> [;?!]
              | (?! (?<= (?<! \d ) \d{1,3} ) , \d{3} (?! \d ) ) ,       # but not in 1,000
              | (?! (?<= \d ) : \d ) : (?! -?[()] ) )                  # nor in 10:30 or :)
    | (?<stop> (?<= [\p{Han})）”》] ) \. (?= \s | ["”]?$ )
             | (?<! \b\p{Latin} | Inc | Ltd | Co | Corp | etc ) \. (?= ["”]?$ ) )
    """,
    regex.VERBOSE,
)
_BRACKETS = regex.compile(r"[(（](?<content>[^()（）]*)[)）]")
_QUOTATION = regex.compile(r'(?<!\d)"[^"]*"')
_LATIN_BEFORE = regex.compile(r"[A-Za-z\d]\.?", regex.REVERSE)
_LATIN_AFTER = regex.compile(r" ?[A-Za-z\d]")


def full_width(draft: str, source: str) -> str:
    """Returns a Chinese draft with Chinese marks, but for those in numbers, protected text and copied English."""
    prose = blank_protected(draft, _PROTECTED_FILLER)
    if not HAN.search(prose):
        return draft
    marks: dict[tuple[int, int], str] = {}
    for match in _MARK.finditer(prose):
        if match["ellipsis"]:
            marks[match.span()] = "……"
        elif not _is_in_copied_phrase(prose, match.start(), source):
            marks[match.span()] = match[0].translate(_FULL_WIDTH)
    for match in _BRACKETS.finditer(prose):
        if _is_call(prose, match, source):
            marks = {span: mark for span, mark in marks.items() if not match.start() < span[0] < match.end()}
        else:
            marks |= _around(match, "（）")
    for match in _QUOTATION.finditer(prose):
        marks |= _around(match, "“”")

    # A full-width mark has its own room, so the spaces beside it go.
    edits = []
    previous_end = 0
    for (start, end), mark in sorted(marks.items()):
        if draft[start:end] != mark:
            start = max(len(draft[:start].rstrip(" ")), previous_end)
            previous_end = len(draft) - len(draft[end:].lstrip(" "))
            edits.append(Edit(start, previous_end, mark))
    return splice(draft, edits)


def _around(match: regex.Match[str], marks: str) -> dict[tuple[int, int], str]:
    start, end = match.span()
    return {(start, start + 1): marks[0], (end - 1, end): marks[1]}


def _is_in_copied_phrase(prose: str, offset: int, source: str) -> bool:
    """Holds of the commas in `Acme, Inc.` and `1,2-二氯乙烷`, where the source has them so."""
    after = _LATIN_AFTER.match(prose, offset + 1)
    if not after or not _LATIN_BEFORE.match(prose, 0, offset):
        return False
    before = HAN.split(prose[max(offset - _CONTEXT, 0) : offset])[-1]
    return before + prose[offset : after.end()] in source


def _is_call(prose: str, brackets: regex.Match[str], source: str) -> bool:
    """Holds of the brackets in `f(x)`, where the source has them so."""
    start, end = brackets.span()
    return bool(_LATIN_BEFORE.match(prose, 0, start)) and prose[start - 1 : end] in source
