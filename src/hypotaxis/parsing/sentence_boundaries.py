"""Finds where the sentences of a line end, in Chinese, English or both."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

import regex

from hypotaxis.core.language import HAN
from hypotaxis.core.normalization import normalize
from hypotaxis.parsing.atoms import BLANK
from hypotaxis.parsing.english_stops import ends_english_sentence

MAX_ASIDE_CHARACTERS = 300  # a bracket that closes later than this is taken for a stray one
MAX_QUOTED_SENTENCES = 3  # a quotation of up to so many stays whole, with the clause that introduces it

# How far the text beside a stop is read, in characters, so that the time stays linear.
_NEXT_CHARACTER_REACH = 8
_LIST_MARK_REACH = 24
_ADDRESS_REACH = 200

_CONTENT = regex.compile(rf"[^{BLANK}](?:.*[^{BLANK}])?", regex.DOTALL)
_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
_STOP = regex.compile(r"[.。!?！？…]+")
_INNER_STOP = regex.compile(r"[.。!?！？…．｡].")  # a stop with anything after it
_CONTINUING_MARKS = frozenset(",，、;；:：")
_CLOSERS = regex.compile(
    r"""
    (?:
        \s* [”）)\]】》〉〕]
      | \s? \[ \d{1,3} (?: [,，–-] \s? \d{1,3} )* \] | [¹²³⁰⁴-⁹]    # the numbers of notes
      | \[ (?: [a-z] | note[ ]\d+ | [a-z ]{1,20} (?:needed|\?) ) \]   # an editor's remark, as on Wikipedia
      | (?<=\p{Ll}{4}\.) \(? \d{1,3} (?: [,–-] \d{1,3} )* \)? (?=\s\p{Lu})   # a citation that has lost its raising
      | </\w+>
      | [’'"] (?!\p{Latin}\w)
      | [.。!?！？…\p{M}\u200d]
      | \s+ \. (?!\w)                     # the rest of a spaced ellipsis
    )*
    """,
    regex.VERBOSE,
)
_ENCLOSING_MARK = regex.compile(
    r"""
      [“”"（）()《》〈〉【】\[\]〔〕{}‘]
    | (?<!\w) ' (?=\p{Lu})                       # single marks, where they are no apostrophes
    | (?<=[\p{P}\p{Han}]) [’'] (?!\p{Latin})
    """,
    regex.VERBOSE,
)
_OPENER_OF = dict(zip("”’）)》〉】]〕}", "“‘((《〈【[〔{", strict=True))
_LIST_MARK = regex.compile(
    r"""
    (?: ^(?:图|表|步骤|Table|Figure|Step)? | (?<!\d)[:：] | [;；] )
    [\s(（*•-]*
    (?: \d{1,3}(?:\.\d{1,3})* | [A-Za-z] | [ivx]+ | [IVX]+ | [一二三四五六七八九十]+ )
    """,
    regex.REVERSE | regex.VERBOSE,
)
_ADDRESS = regex.compile(r"://[!-~]*", regex.REVERSE)
_DOT_AFTER_CHINESE = regex.compile(r"\p{Han}\.(?![A-Za-z\d])")
_LATIN_TERM = regex.compile(r"(?<![.\p{Latin}])\p{Lu}{2,}", regex.REVERSE)  # such as LSTM, but no initials
_FIGURE = regex.compile(r"[\p{Han}\p{Latin}]\d+(?:\.\d+)?%?", regex.REVERSE)
_EMOTICON = regex.compile(r"\s*[:;]-?[()DP](?!\w)")
_CHINESE_SPEAKER = regex.compile(
    r"""
    [^。！？“”"：:]{0,40}?
    (?:说|道|问|答|喊|叫|称|表示|指出|强调|认为|介绍|解释|补充|告诉\p{Han}{1,8}|坦言|感叹|回忆|嘀咕|想) [着了]?
    (?:[。，,.]|$)
    """,
    regex.VERBOSE,
)
_CHINESE_CONTINUATION = regex.compile(r"的(?!确)|这[句个一种样]|之类|等(?![到待])|是|和|与|或")


class Enclosure(NamedTuple):
    """A pair of brackets, title marks or quotation marks."""

    opening: int
    closing: int
    is_quotation: bool


def _curly_mark(text: str, position: int, within_quotation: bool) -> str:
    """Returns the opening or closing mark that a straight quotation mark stands for."""
    before = text[position - 1 : position] or " "
    after = text[position + 1 : position + 2] or " "
    if text[position] == "'":
        return "‘" if after.isupper() else "’"
    opens = after.isalnum() and before == " " if within_quotation else not after.isspace()
    return "“" if opens else "”"


def find_enclosures(text: str) -> list[Enclosure]:
    """Returns the pairs of marks in a normalised text, in the order in which they close. A stray mark is in none."""
    enclosures = []
    unclosed: dict[str, list[int]] = {opener: [] for opener in _OPENER_OF.values()}
    for match in _ENCLOSING_MARK.finditer(text):
        mark = match[0].replace("（", "(")
        if mark in "\"'":
            mark = _curly_mark(text, match.start(), bool(unclosed["“"]))
        if mark in unclosed:
            unclosed[mark].append(match.start())
        elif openings := unclosed[_OPENER_OF[mark]]:
            enclosures.append(Enclosure(openings.pop(), match.start(), mark in "”’"))
    return enclosures


def _ends_chinese_sentence(text: str, start: int, stop: regex.Match[str], end: int, opening: int | None) -> bool:
    """Judges a stop as `ends_english_sentence` does. If a quotation closes with it, `opening` is where that opens."""
    is_file_suffix = stop[0] == "." and text[end].isascii() and text[end].isalnum()  # 报告.docx
    if is_file_suffix or text[end - 1] in "》〉" or stop[0].endswith(("…", "..")):
        return False
    if opening is None:
        return True
    introduction = text[start:opening].strip()
    if not introduction:
        return not (_CHINESE_SPEAKER.match(text, end) or _CHINESE_CONTINUATION.match(text, end))
    if introduction[-1] in "：:，,":
        return True
    return stop[0] == "。" and not text.startswith(("的", "就", "便", "后", "之后"), end)


def _end_of_closers(text: str, stop: regex.Match[str], quotations: Mapping[int, int]) -> int:
    """Returns where a sentence with this stop would end: after its closing marks, and an emoticon."""
    closers = _CLOSERS.match(text, stop.end())
    assert closers
    end = closers.end()
    if text[end - 1] == '"' and end - 1 not in quotations and text[end : end + 1].strip():
        end -= 1  # the mark opens the next sentence
    emoticon = _EMOTICON.match(text, end)
    return emoticon.end() if emoticon else end


def _is_chinese_full_stop(text: str, start: int, position: int) -> bool:
    """Tells whether a dot between a figure or a Latin term and Chinese stands for 。, as it does in many journals."""
    reach = max(start, position - _LIST_MARK_REACH)
    if not HAN.match(text, position + 1) or not HAN.search(text, reach, position):
        return False
    if _LATIN_TERM.match(text, reach, position):
        return True
    nearby = text[max(position - _ADDRESS_REACH, 0) : position + _ADDRESS_REACH]
    is_list = "1." in nearby and "2." in nearby
    return bool(_FIGURE.match(text, reach, position) and _DOT_AFTER_CHINESE.search(nearby)) and not is_list


def _ends_sentence(text: str, start: int, stop: regex.Match[str], end: int, quotations: Mapping[int, int]) -> bool:
    if not _LETTER_OR_DIGIT.search(text, end) or not _LETTER_OR_DIGIT.search(text, start, end):
        return False
    next_character = text[end : end + _NEXT_CHARACTER_REACH].lstrip()[:1]
    if next_character in _CONTINUING_MARKS:
        return False
    if stop[0] == "." and _LIST_MARK.match(text[max(start, stop.start() - _LIST_MARK_REACH) : stop.start()]):
        return False
    within_token = stop[0].isascii() and not text[end].isspace()
    if within_token and _ADDRESS.match(text, max(start, end - _ADDRESS_REACH), stop.start()):
        return False

    is_full_width = not stop[0].replace("…", "").isascii()
    if is_full_width or HAN.match(text[stop.start() - 1]) or (stop[0] != "." and HAN.match(next_character)):
        openings = (quotations[position] for position in range(stop.end(), end) if position in quotations)
        return _ends_chinese_sentence(text, start, stop, end, next(openings, None))
    if stop[0] == "." and _is_chinese_full_stop(text, start, stop.start()):
        return True
    return ends_english_sentence(text, start, stop, end)


def _outside_short_enclosures(ends: Sequence[int], enclosures: Sequence[Enclosure]) -> list[int]:
    is_kept = [True] * len(ends)
    for opening, closing, is_quotation in enclosures:
        first = bisect_right(ends, opening)
        last = bisect_right(ends, closing)
        stays_whole = last - first < MAX_QUOTED_SENTENCES if is_quotation else closing - opening <= MAX_ASIDE_CHARACTERS
        if stays_whole:
            is_kept[first:last] = [False] * (last - first)
    return list(compress(ends, is_kept))


def _inner_ends(text: str) -> list[int]:
    """Returns where each sentence but the last ends."""
    stops = list(_STOP.finditer(text))
    if not stops or not _LETTER_OR_DIGIT.search(text, stops[0].end()):
        return []
    enclosures = find_enclosures(text)
    quotations = {closing: opening for opening, closing, is_quotation in enclosures if is_quotation}
    ends = []
    start = 0
    for stop in stops:
        if stop.start() < start:
            continue
        end = _end_of_closers(text, stop, quotations)
        if _ends_sentence(text, start, stop, end, quotations):
            ends.append(end)
            start = end
    return _outside_short_enclosures(ends, enclosures)


def sentence_spans(line: str, split: bool = True) -> list[tuple[int, int]]:
    """Returns where each sentence starts and ends, less the space around it. Without `split`, the line is one."""
    cuts = [0]
    for part in line.split("\n") if split else [line]:  # a table's cell may hold several lines
        ends = _inner_ends(normalize(part)) if split and _INNER_STOP.search(part) else []
        cuts += [cuts[-1] + end for end in (*ends, len(part) + 1)]
    return [content.span() for start, end in pairwise(cuts) if (content := _CONTENT.search(line, start, end))]
