"""Finds the numbers of a text and compares them by their values, so that 14亿 is 1.4 billion and 三月 is March.

A number gets every value that it might mean, so only one that matches under no reading is reported.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import regex

from hypotaxis.core.normalization import normalize
from hypotaxis.io.layout.list_marks import SEGMENT_LABEL
from hypotaxis.metrics.quality.number_words import (
    ENGLISH_NUMBERS,
    ENGLISH_SCALES,
    HAN_DIGITS,
    IMPLIED_VALUES,
    MONTHS,
    SCALE_ABBREVIATIONS,
    SCALES,
    UNIT_SYMBOLS,
)

SIGNIFICANT_DIGITS = 12  # so that 1.4 × 10⁹ equals 14 × 10⁸ in spite of rounding
MIN_YEAR = 1800
MAX_YEAR = 2100  # excluded
# How many characters are searched for a number's context.
_CONTEXT_AFTER = 12
_CONTEXT_FOR_SIGN = 16
_MAX_LABEL_LENGTH = 20


def _longest_first(words: Iterable[str]) -> list[str]:
    return sorted(words, key=len, reverse=True)


_FIGURES = r"(?:\d{1,3}(?:[,，][ ]?\d{3}(?!\d))+|\d+)(?:\.\d+)?"  # 1,000.5 or 1000.5
_HAN_SCALE = r"(?:[十万亿]|百(?!分)|[千兆](?![米克瓦卡焦伏帕赫字比]))"  # 百分 is per cent, and 千米 is a unit
_HAN_NUMERALS = "".join(HAN_DIGITS) + "十百千万亿"
_ENGLISH_NUMBER = "|".join(_longest_first([*ENGLISH_NUMBERS, *ENGLISH_SCALES]))
_ABBREVIATION = "|".join(SCALE_ABBREVIATIONS)
_MONTH = "|".join(MONTHS)

_NUMBER = regex.compile(
    rf"""
      (?<figures>
          (?: {_FIGURES} \s* [多余]? \s* {_HAN_SCALE}+ )+ (?: \d+ (?![\d.]) )?           # 1亿2000万, 3万5
        | {_FIGURES}
          (?i: [ -]? (?: hundred | thousand | [mb]illion | trillion ) )*                # 1.4 billion
          (?i: [ ]? (?<abbreviation> {_ABBREVIATION} ) \b )?                            # 1.5bn
      )
    | [{_HAN_NUMERALS}] [{_HAN_NUMERALS}点]*                                             # 三百零五, 十二点五
    | \b (?i: (?:{_ENGLISH_NUMBER}) (?: (?: [ ]and[ ] | [ -] ) (?:{_ENGLISH_NUMBER}) )* ) s? \b   # twenty-five
    | \b (?<month> {_MONTH} ) (?: \b | uary | ruary | ch\b | il\b | e\b | y\b | ust\b | t\b | tember | ober | ember )
    """,
    regex.VERBOSE,
)
_PART = regex.compile(rf"{_FIGURES}|\p{{Han}}|[a-z]+")  # of a number: its digits, words and scales
_THOUSANDS_SEPARATOR = regex.compile("[,， ]")
_DECIMAL = regex.compile(r"\d+(?:\.\d+)?")
_INTEGER = regex.compile(r"\d+")
_IMPLYING_WORD = regex.compile(
    "|".join(rf"\b{word}\b" if word.isascii() else word for word in _longest_first(IMPLIED_VALUES))
)
_RANGE_MARK = regex.compile(r"\s*(?:[-–—~至到]|to|and|or)\s*\$?")
_AFTER_HOUR = regex.compile(r"(?i)(?:[:.]\d\d)?\s*(?:[ap]\.? ?m|点|时|o.clock)|[:：]\d\d")
_BEFORE_HOUR = regex.compile("(?:[上下]午|晚上?)$")
_OPTIONAL = regex.compile(
    rf"""
      (?<= [A-Za-z]-? | (?:{_MONTH}) [a-z]* \.? [ ] ) \d      # COVID-19, March 5
    | (?:19|20) \d\d (?!\d)                                   # a year
    | \d\d? (?: [GDK)）、]                                     # 5G, 3D, 4K, or a list's mark
              | st | nd | rd | th
              | [ ]? [月日号] | [ ] (?:{_MONTH}) )              # 5日, 5 March
    """,
    regex.VERBOSE,
)
_UNIT = regex.compile(
    r"""
    [ -]? (\L<units>)
    (?: (?<=\p{Han}) (?!拉)                    # 克拉 is a carat
      | (?: ers? | res? | s )? (?![a-z]) )     # the rest of an English name
    """,
    regex.VERBOSE | regex.IGNORECASE,
    units=list(UNIT_SYMBOLS),
)
_CELSIUS = regex.compile(r"(?i) ?(?:℃|° ?C|摄氏度)(?! below)")
_MINUS_SIGN = regex.compile(
    r"""
    (?: (?<! [\da-z\p{Pd}] | \d [ ]? (?: ℃ | °[ ]?C | 摄氏度 | 度 )? [ ]? ) [\p{Pd}−]    # a dash that joins nothing
      | 零下 | 负 | minus[ ] | negative[ ]
    ) $
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_POSSIBLE_MINUS = regex.compile(r"(?i)[\p{Pd}−]|零下|负|minus|negative")  # it may part a range, or hold for both ends
_REFERENCE_NUMERAL = regex.compile(
    r"""
    (?<= [(（] [\da-h,，、 ]{0,30} )     # in a patent's list of them, as in (30a, 30b)
    \d+ ([a-h])
    (?! [,，、] [ ]? [a-h] )             # (30a, b) has two letters for one number
    (?= [\da-h,，、 ]{0,30} [)）] )
    """,
    regex.VERBOSE,
)


class Number(NamedTuple):
    """A number as a text has it."""

    text: str
    values: frozenset[float]  # that it may mean, other than 0, which 12:00 and 零售 have
    in_figures: bool
    optional: bool  # a date, a list's mark or a part of a name
    kind: str  # its metric unit, a temperature's sign or a reference numeral's letter; empty if none is known

    def is_among(self, kinds_by_value: Mapping[float, set[str]]) -> bool:
        """Returns whether another text has one of its values, in a kind that is not known to differ."""
        other_kinds = {kind for value in self.values for kind in kinds_by_value.get(value, ())}
        if not self.kind:
            return bool(other_kinds)
        return self.kind in other_kinds or "" in other_kinds


def _parts(text: str) -> list[str]:
    return _PART.findall(text.lower())


def _word_value(word: str) -> int:
    if word in HAN_DIGITS:
        return HAN_DIGITS[word]
    if word in ENGLISH_NUMBERS:
        return ENGLISH_NUMBERS[word]
    singular = word[:-1]
    return ENGLISH_NUMBERS.get(singular, 0)


def _value(parts: Iterable[str]) -> float:
    """Returns the value of a number's parts. A scale multiplies all that stands before it, back to a larger scale."""
    terms: list[float] = []
    for part in parts:
        if part in SCALES:
            scale = SCALES[part]
            smaller_terms = []
            while terms and terms[-1] < scale:
                smaller_terms.append(terms.pop())
            terms.append((sum(smaller_terms) or 1) * scale)
        elif part[0].isdecimal():
            terms.append(float(_THOUSANDS_SEPARATOR.sub("", part)))
        else:
            terms.append(_word_value(part))
    return sum(terms)


def _digit_string(characters: str) -> str:
    return "".join(str(HAN_DIGITS[character]) for character in characters if character in HAN_DIGITS)


def _spelt_readings(text: str, parts: list[str]) -> Iterator[float]:
    """Yields what else a number in words may mean."""
    for part in parts:  # 三四个, two and three
        yield _value([part])
    yield _value(parts[:-1])  # 十一二 is 11 or 12
    yield _value([*parts[:-2], parts[-1]])
    whole, _, fraction = text.partition("点")
    if set(whole) <= HAN_DIGITS.keys():  # 二〇二〇
        yield float(_digit_string(whole))
    elif len(parts) > 2 and parts[-1] in HAN_DIGITS and parts[-2] in SCALES:  # 一百二 is 120
        yield _value(parts[:-1]) + HAN_DIGITS[parts[-1]] * SCALES[parts[-2]] / 10
    decimals = _digit_string(fraction)
    if decimals:  # 三点五万
        scale = _value(character for character in fraction if character in SCALES) or 1
        yield (_value(whole) + float(f".{decimals}")) * scale


def _figure_readings(match: regex.Match[str], value: float, after: str) -> Iterator[float]:
    """Yields what else a number in figures may mean."""
    text = match[0]
    if match["abbreviation"]:  # 5m may be metres, or millions
        yield value * SCALE_ABBREVIATIONS[match["abbreviation"].lower()]
    if "," in text or "，" in text:  # it may be a list
        yield from map(float, _DECIMAL.findall(text))
    if "." in text and _AFTER_HOUR.match(after):  # 7.30 pm
        yield from map(float, _INTEGER.findall(text))


def _converted_readings(value: float, before: str, after: str) -> Iterator[float]:
    """Yields the values in which the other language may say an hour, a share or a year."""
    if _AFTER_HOUR.match(after) or (value <= 24 and _BEFORE_HOUR.search(before)):
        yield value + 12
        yield value - 12
    if after.startswith(("成", "折")):  # 八成 is 80%, and 8折 or 80折 is 20% off
        yield 10 * value
        yield 100 - 10 * value
        yield 100 - value
    if MIN_YEAR <= value < MAX_YEAR:
        if value % 10 == 0 and after.startswith(("s", "'s", "’s")):  # the 1990s are 20世纪90年代
            yield value // 100 + 1
        yield value % 100  # 1950-53


def _readings(match: regex.Match[str]) -> Iterator[float]:
    """Yields every value that a number may have in its context."""
    text = match.string
    start, end = match.span()
    before = text[max(start - 2, 0) : start]
    after = text[end : end + _CONTEXT_AFTER]
    parts = _parts(match[0])
    value = MONTHS.index(match["month"]) + 1 if match["month"] else _value(parts)
    yield value
    if match["figures"]:
        yield from _figure_readings(match, value, after)
    else:
        yield from _spelt_readings(match[0], parts)
    yield from _converted_readings(value, before, after)
    range_mark = _RANGE_MARK.match(after)
    range_end = range_mark and _NUMBER.match(text, end + range_mark.end())
    if range_end:  # in "3 to 5 million", the scale holds for both ends
        scales = [part for part in _parts(range_end[0]) if part in SCALES]
        yield _value([*parts, *scales])


def _kind(match: regex.Match[str]) -> str:
    text = match.string
    start, end = match.span()
    if unit := _UNIT.match(text, end):
        return UNIT_SYMBOLS.get(unit[1].lower(), "")
    if _CELSIUS.match(text, end):
        before = text[max(start - _CONTEXT_FOR_SIGN, 0) : start]
        if _MINUS_SIGN.search(before):
            return "-℃"
        return "" if _POSSIBLE_MINUS.search(before) else "℃"
    if numeral := _REFERENCE_NUMERAL.match(text, start):
        return numeral[1]
    return ""


def find_numbers(text: str) -> list[Number]:
    """Returns the numbers of a text, in figures and in words, and the months."""
    text = normalize(text)
    label = SEGMENT_LABEL.match(text, 0, _MAX_LABEL_LENGTH)
    label_end = label.end() if label else 0
    return [
        Number(
            text=match[0],
            values=frozenset(float(f"{value:.{SIGNIFICANT_DIGITS}g}") for value in _readings(match) if value > 0),
            in_figures=bool(match["figures"]),
            optional=match.end() <= label_end or bool(_OPTIONAL.match(text, match.start())),
            kind=_kind(match),
        )
        for match in _NUMBER.finditer(text)
    ]


def _unmatched(numbers: list[Number], other_numbers: list[Number], other_text: str) -> list[Number]:
    """Returns the numbers in figures that the other side has in no form, not even implied by a word."""
    kinds_by_value = defaultdict[float, set[str]](set)
    for number in other_numbers:
        for value in number.values:
            kinds_by_value[value].add(number.kind)
    missing = [
        number for number in numbers if number.in_figures and number.values and not number.is_among(kinds_by_value)
    ]
    if not missing:
        return []
    for word in _IMPLYING_WORD.findall(normalize(other_text).lower()):
        for value in IMPLIED_VALUES[word]:
            kinds_by_value.setdefault(value, {""})
    return [number for number in missing if not number.is_among(kinds_by_value)]


def _has_spare(numbers: list[Number], other_numbers: list[Number]) -> bool:
    """Returns whether one of `numbers` is left over when each of the others has been paired with one.

    A spelt *one* does not count, since it is too often no number.
    """
    unpaired = Counter(value for number in other_numbers for value in number.values)
    figures_first = sorted(numbers, key=lambda number: not number.in_figures)
    for number in figures_first:
        shared_values = [value for value in number.values if unpaired[value] > 0]
        if shared_values:
            unpaired[shared_values[0]] -= 1
        elif number.in_figures or number.values - {1}:
            return True
    return False


def _missing(numbers: list[Number], other_numbers: list[Number], other_text: str) -> list[str]:
    unmatched = _unmatched(numbers, other_numbers, other_text)
    return [number.text for number in unmatched if not number.optional or _has_spare(other_numbers, numbers)]


def differing_numbers(source: str, translation: str) -> tuple[list[str], list[str]]:
    """Returns the source's figures that the translation lacks, and the translation's that the source lacks.

    Translators drop and supply dates and names such as COVID-19, so those count only if a number took their place.
    For "人口为14亿" and "It has 14 billion people", the result is (["14亿"], ["14 billion"]).
    """
    if not _INTEGER.search(source + translation):
        return [], []
    source_numbers = find_numbers(source)
    target_numbers = find_numbers(translation)
    lost = _missing(source_numbers, target_numbers, translation)
    added = _missing(target_numbers, source_numbers, source)
    return lost, added
