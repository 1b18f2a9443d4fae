"""The numbers that lead claims, paragraphs, headings and the items of lists."""

import unicodedata

import regex

from hypotaxis.core.language import Language

_CHINESE_DIGITS = "一二三四五六七八九"
_CHINESE_NUMBER = regex.compile(rf"[{_CHINESE_DIGITS}]?十[{_CHINESE_DIGITS}]?|[{_CHINESE_DIGITS}]")
_UNIT_OPENINGS = "十百千万亿兆个倍米克吨升元度秒分时小天年公毫厘英美欧"  # of magnitudes, classifiers and units
_LABEL = regex.compile(
    rf"""
    \s*
    ( [\[［【〔] \d{{1,5}} [\]］】〕]                                  # [0012]
    | [(（]? (?: \d{{1,3}} | [A-Za-z] | [ivx]{{2,5}} ) [)）]           # (1), 1), (a), (iv)
    | [(（] (?: {_CHINESE_NUMBER.pattern} ) [)）]
    | [①-⑳]
    | \d{{1,3}} (?: \. \d{{1,3}} )* (?: [.．] (?! \d ) | 、 (?! [ ]? \d ) )  # 1. and 2.1. but not 1.5 or 1、2
    | (?: {_CHINESE_NUMBER.pattern} ) 、 (?! [{_CHINESE_DIGITS}十] )
    | (?: [a-z] | [IVX]{{1,5}} ) \. (?= \s )
    | \d{{1,3}} (?: \. \d{{1,3}} ){{2,}} (?= [\s\p{{Han}}] )           # 2.1.3
    | \d{{1,2}} \. \d{{1,2}}                                           # 2.1, before a heading and not before a unit
      (?= \s+ (?: \p{{Lu}} \p{{Ll}}{{3}} | (?! [{_UNIT_OPENINGS}] ) \p{{Han}}{{2}} ) )
    )
    \s* (?= \S )
    """,
    regex.VERBOSE,
)
_ENGLISH_MARKS = str.maketrans("【】〔〕、", "[][].")


def split_label(text: str) -> tuple[str, str]:
    """Returns a text's label, which is empty if it has none, and the rest: `2. A valve` gives `2.` and `A valve`."""
    match = _LABEL.match(text)
    return (match[1], text[match.end() :]) if match else ("", text)


def _in_figures(number: regex.Match[str]) -> str:
    tens, ten, ones = number[0].rpartition("十")
    value = _CHINESE_DIGITS.index(ones) + 1 if ones else 0
    if ten:
        value += 10 * (_CHINESE_DIGITS.index(tens) + 1 if tens else 1)
    return str(value)


def join_label(label: str, text: str, language: Language) -> str:
    """Puts a label before a text, in the marks and figures of the text's language."""
    if not label:
        return text
    if language == "zh":
        return f"{label} {text}" if label[-1].isascii() else label + text
    if len(label) > 1:  # a circled number stays in its circle
        label = unicodedata.normalize("NFKC", label.translate(_ENGLISH_MARKS))
    return f"{_CHINESE_NUMBER.sub(_in_figures, label)} {text}"
