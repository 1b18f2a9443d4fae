"""Finds the numbers of a text with their units, so that 14亿 is 1.4 billion and 万分之五 is 0.05%.

A number gets every quantity that it might mean, so only one that matches under no reading is reported.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.core.normalization import normalize
from hypotaxis.io.layout.list_marks import SEGMENT_LABEL
from hypotaxis.metrics.faults.number_words import (
    ENGLISH_NUMBERS,
    ENGLISH_SCALES,
    FINANCIAL_NUMERALS,
    HAN_DIGITS,
    MONTHS,
    SCALE_ABBREVIATIONS,
    SCALES,
)
from hypotaxis.metrics.faults.units import DAY, MONTH, PERCENT, PERCENT_OF_PRICE, PERCENT_OFF, Unit, units_at

SIGNIFICANT_DIGITS = 12  # so that 1.4 × 10⁹ equals 14 × 10⁸ in spite of rounding
MIN_YEAR = 1800
MAX_YEAR = 2100  # excluded
# How many characters are searched for a number's context.
_CONTEXT_AFTER = 12
_CONTEXT_BEFORE = 16
_MAX_LABEL_LENGTH = 20


def longest_first(words: Iterable[str]) -> list[str]:
    return sorted(words, key=len, reverse=True)


_FIGURES = r"(?:\d{1,3}(?:,\d\d(?=,\d))*(?:[,，][ ]?\d{3}(?!\d))+|\d+)(?:\.\d+)?"  # 1,000.5 or 1000.5
_HAN_SCALE = r"(?:[十万亿]|百(?!分)|[千兆](?![米克瓦卡焦伏帕赫字比分]))"  # 百分 is per cent, and 千米 is a unit
_HAN_DIGIT = f"[{''.join(HAN_DIGITS)}]"
_HAN_NUMERAL = rf"(?:{_HAN_DIGIT}|[十百亿]|万(?![向能])|千(?![米克瓦伏帕赫]))"
_ENGLISH_NUMBER = "|".join(longest_first([*ENGLISH_NUMBERS, *ENGLISH_SCALES]))
_ABBREVIATION = "|".join(SCALE_ABBREVIATIONS)
_MONTH = "|".join(MONTHS)
_FRACTION = "[¼½¾⅐-⅞]"

_NUMBER = lazy_pattern(
    rf"""
      (?<height> (?: \d | {_HAN_DIGIT} ) (?<measure> [米块] )                            # 一米八, 三块五
                 (?: \d\d? | {_HAN_DIGIT}{{1,2}} ) (?! [\d.十百厘公] ) )
    | (?<figures>
          (?: (?<mantissa> \d+ (?:\.\d+)? ) [ ]? [×x*] [ ]? )? 10                        # 3×10⁻⁵
          (?: \^ (?<exponent> -? \d\d? ) | (?<exponent> ⁻? [⁰¹²³⁴-⁹]{{1,2}} ) )
        | (?: {_FIGURES} \s* [多余]? \s* {_HAN_SCALE}+ )+ (?: \d+ (?![\d.]) )?           # 1亿2000万, 3万5
        | (?: \d+ [ ]? )? {_FRACTION}
        | {_FIGURES}
          (?i: [ -]? (?: hundred | thousand | [mb]illion | trillion | lakh | crore ) )*   # 1.4 billion
          (?i: [ ]? (?<abbreviation> {_ABBREVIATION} ) \b )?                            # 1.5bn
      )
    | {_HAN_NUMERAL} (?: {_HAN_NUMERAL} | 点 (?= {_HAN_DIGIT} ) | [多余] (?= [万亿] ) )*    # 三百零五, 十二点五
    | \b (?i: (?:{_ENGLISH_NUMBER})
              (?: (?: (?<= red | sand | ion ) [ ]and[ ] | [ -] ) (?:{_ENGLISH_NUMBER}) )*    # twenty-five
              (?: [ -] and [ -] a [ -] half (?: [ ] [mb]illion )? )? ) s? \b
    | \b (?<month> {_MONTH} ) (?: \b | uary | ruary | ch\b | il\b | e\b | y\b | ust\b | t\b | tember | ober | ember )
    """,
    regex.VERBOSE,
)
# Where a number may start. To find these places first is several times as fast as to search with the whole pattern.
_NUMBER_WORD_STARTS = "|".join(sorted({word[:3].lower() for word in (*ENGLISH_NUMBERS, *ENGLISH_SCALES, *MONTHS)}))
_NUMBER_START = re.compile(rf"[\d¼½¾⅐-⅞{''.join(HAN_DIGITS)}十百千万亿]|(?<![a-z])(?:{_NUMBER_WORD_STARTS})")
_PART = lazy_pattern(rf"{_FIGURES}|{_FRACTION}|[^\P{{Han}}多余]|[a-z]+")  # of a number: its digits, words and scales
_THOUSANDS_SEPARATOR = lazy_pattern("[,， ]")
_DECIMAL = lazy_pattern(r"\d+(?:\.\d+)?")
_FINANCIAL_NUMERAL = re.compile(f"[{''.join(map(chr, FINANCIAL_NUMERALS))}]")
_FINANCIAL_THREE = lazy_pattern("参(?=[仟佰拾])")  # as Traditional text has it
_INTEGER = lazy_pattern(r"\d+")
_RANGE_MARK = lazy_pattern(r"\s*(?:[-–—~至到]|to|and|or)\s*\$?")
_RANGE_END = lazy_pattern(rf" ?(?:[-–—~至到×x]|to|and|or) ?({_FIGURES})")
_AFTER_HOUR = lazy_pattern(r"(?i)(?:[:.]\d\d)?\s*(?:[ap]\.? ?m|点|时|o.clock)|[:：]\d\d")
_BEFORE_HOUR = lazy_pattern("(?:[上下]午|晚上?)$")
_MULTIPLES = {"decade": 10, "dozen": 12, "打": 12, "centur": 100, "世纪": 100}
_MULTIPLE = lazy_pattern(rf"[ 个-]?({'|'.join(_MULTIPLES)})")
_OTHERS = lazy_pattern(r" others?\b")
_EVENT = lazy_pattern(" ?(?:事件|恐)")
_DOTTED_DATE = lazy_pattern(r"\d{4}\.\d\d?\.\d")
_AND_A_HALF = lazy_pattern(r"(?:[个年天岁斤米倍点]|小时|分钟)半")
_DENOMINATOR = lazy_pattern(rf"(?:(\d+|(?:{_HAN_NUMERAL})+)分之)", regex.REVERSE)
_DISCOUNT = lazy_pattern(r"(?i) ?(?:off\b|discount|的?折扣|的?优惠)")
_OPTIONAL = lazy_pattern(
    rf"""
      (?<= [A-Za-z]-? | (?:{_MONTH}) [a-z]* \.? [ ] ) \d      # COVID-19, March 5
    | 24 (?= /7 ) | (?<= 24/ ) 7
    | (?:19|20) \d\d (?! \d | [ ]? [多余]? [万亿元] | [ ] [mb]illion )                                  # a year
    | \d\d? (?: [GDK)）、]                                     # 5G, 3D, 4K, or a list's mark
              | st | nd | rd | th
              | [ ]? (?: [月日号] | 世纪 ) | [ ] (?:{_MONTH}) )              # 5日, 5 March
    """,
    regex.VERBOSE,
)
_MINUS_SIGN = lazy_pattern(
    r"""
    (?: (?<! [\da-z\p{Pd}%)）] | \d [ ]? (?: ℃ | °[ ]?C | 摄氏度 | 度 | % )? [ ]? ) [\p{Pd}−]    # a lone dash
      | 零下 | 负 | minus[ ] | negative[ ]
    ) $
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_POSSIBLE_MINUS = lazy_pattern(r"(?i)[\p{Pd}−] ?$|零下|负|minus|negative")  # it may part a range, or hold for both ends
_NUMERAL_LETTER = lazy_pattern(
    r"""
    (?<= [(（] [\da-h,，、 ]{0,30} )     # in a patent's list of reference numerals, as in (30a, 30b)
    \d+ ([a-h])
    (?! [,，、] [ ]? [a-h] )             # (30a, b) has two letters for one number
    (?= [\da-h,，、 ]{0,30} [)）] )
    """,
    regex.VERBOSE,
)


class Quantity(NamedTuple):
    value: float
    unit: Unit | None


class Number(NamedTuple):
    """A number as a text has it."""

    text: str  # without its unit
    span: tuple[int, int]  # with it
    quantities: list[Quantity]  # that it may mean, the likeliest first. None is 0, which 12:00 and 零售 have.
    in_figures: bool
    optional: bool  # a date, a list's mark or a part of a name
    is_negative: bool

    @property
    def values(self) -> set[float]:
        return {abs(quantity.value) for quantity in self.quantities}


def _parts(text: str) -> list[str]:
    return _PART.findall(text.lower())


def _word_value(word: str) -> float:
    if word in HAN_DIGITS:
        return HAN_DIGITS[word]
    if word in ENGLISH_NUMBERS:
        return ENGLISH_NUMBERS[word]
    if len(word) == 1:
        return unicodedata.numeric(word, 0)
    singular = word[:-1]
    return 0.5 if word == "half" else ENGLISH_NUMBERS.get(singular, 0)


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
    return "".join(str(HAN_DIGITS.get(character, character)) for character in characters if character not in SCALES)


def _whole_values(text: str) -> Iterator[float]:
    """Yields what a number may mean as a whole, the likeliest first."""
    if text.isdecimal():
        yield float(text)
        return
    parts = _parts(text)
    whole, _, fraction = text.partition("点")
    if fraction:  # 三点五万, unless it is a time of day
        scale = _value(character for character in fraction if character in "万亿") or 1
        yield (_value(_parts(whole)) + float(f".{_digit_string(fraction)}")) * scale
        yield from (_value(_parts(half)) for half in (whole, fraction))
        return
    if len(text) > 2 and set(text) <= HAN_DIGITS.keys():  # 二〇二〇
        yield float(_digit_string(text))
    last = parts[-1]
    if len(parts) > 2 and not parts[-2].isascii() and parts[-2] in SCALES and len(last) == 1 and last not in SCALES:
        yield _value(parts[:-1]) + _value([last]) * SCALES[parts[-2]] / 10  # 一百二 is 120, and 2万5 is 25,000
    else:
        yield _value(parts)


def _spelt_readings(text: str) -> Iterator[float]:
    """Yields what else a number in words may mean, where it may be several."""
    parts = _parts(text)
    adjacent_digits = [
        position
        for position, neighbours in enumerate(pairwise(parts[: 2 * SIGNIFICANT_DIGITS]))
        if all(HAN_DIGITS.get(part) for part in neighbours)
    ]
    if adjacent_digits or (text.isascii() and SCALES.keys().isdisjoint(parts)):  # 五四, two-thirds
        yield from (_value([part]) for part in parts)
    if len(text) == 2 and adjacent_digits:  # 八五折
        yield float(_digit_string(text))
    for position in adjacent_digits:  # 二三十 is 20 or 30, and 十一二 is 11 or 12
        for dropped in position, position + 1:
            yield _value([*parts[:dropped], *parts[dropped + 1 :]])


def _figure_readings(match: regex.Match[str], value: float, after: str) -> Iterator[float]:
    """Yields what else a number in figures may mean."""
    text = match[0]
    if match["abbreviation"]:  # 5m may be metres, or millions
        yield value * SCALE_ABBREVIATIONS[match["abbreviation"].lower()]
    if "，" in text or ", " in text or (value < 1e6 and "," in text and after[:1] in ")）"):  # it may be a list
        yield from map(float, _DECIMAL.findall(text))
    if text.isdecimal() and len(text) == 3 and _EVENT.match(after):  # 911事件
        yield from (float(text[0]), float(text[1:]))
    if "." in text and (_AFTER_HOUR.match(after) or _DOTTED_DATE.match(text + after)):  # 7.30 pm, 2021.6.11
        yield from map(float, _INTEGER.findall(text))


def _converted_readings(value: float, before: str, after: str) -> Iterator[float]:
    """Yields the values in which the other language may say an hour, a multiple or a year."""
    if value and (_AFTER_HOUR.match(after) or (value <= 24 and _BEFORE_HOUR.search(before))):
        yield value + 12
        yield value - 12
    if _OTHERS.match(after):  # Yale and two others are three
        yield value + 1
    if multiple := _MULTIPLE.match(after):
        yield value * _MULTIPLES[multiple[1]]
    if after.startswith("倍"):  # 增加两倍 is "tripled", and "by 200%"
        yield value + 1
        yield value * 100
    if MIN_YEAR <= value < MAX_YEAR:
        if value % 10 == 0 and after.startswith(("s", "'s", "’s")):  # the 1990s are 20世纪90年代
            yield value // 100 + 1
        yield value % 100  # 1950-53


def _values(match: regex.Match[str], before: str, after: str) -> Iterator[float]:
    """Yields every value that a number may have in its context, the likeliest first."""
    if match["height"]:
        whole, _, rest = _digit_string(match[0]).partition(match["measure"])
        yield from (float(f"{whole}.{rest}"), float(whole), float(rest))
        return
    if match["exponent"]:
        exponent = unicodedata.normalize("NFKC", match["exponent"]).replace("−", "-")
        yield from (float(f"{match['mantissa'] or 1}e{exponent}"), float(match["mantissa"] or 10), 10)
        return
    value, *other_values = [MONTHS.index(match["month"]) + 1] if match["month"] else _whole_values(match[0])
    if before.lower().endswith("half a "):
        value /= 2
    if _AND_A_HALF.match(after):
        yield value + 0.5
    yield from (value, *other_values)
    yield from _figure_readings(match, value, after) if match["figures"] else _spelt_readings(match[0])
    yield from _converted_readings(value, before, after)
    range_mark = _RANGE_MARK.match(after)
    range_end = range_mark and _NUMBER.match(match.string, match.end() + range_mark.end())
    if range_end:  # in "3 to 5 million", the scale holds for both ends
        scales = [part for part in _parts(range_end[0]) if part in SCALES]
        yield _value([*_parts(match[0]), *scales])


def _units(match: regex.Match[str], after: str) -> tuple[list[Unit], int, int]:
    """Returns the units that a number may have, and its span with them."""
    text = match.string
    start, end = match.span()
    if match["height"]:
        return units_at("米" if match["measure"] == "米" else "元", 0, 0)[0], start, end
    if match["month"] or after.startswith("月"):
        return [MONTH, *units_at("个月", 0, 0)[0]], start, end + (not match["month"])
    if after.startswith("日"):
        return (
            units_at(text, start, end)
            if after.startswith(("日元", "日圆"))
            else ([DAY, *units_at("天", 0, 0)[0]], start, end + 1)
        )
    if denominator := _DENOMINATOR.match(text, max(start - _CONTEXT_BEFORE, 0), start):
        parts_of_whole = _value(_parts(denominator[1])) or 1
        return [Unit(f"in {parts_of_whole:,.0f}", "share", 1 / parts_of_whole)], denominator.start(), end
    if after.startswith("成"):
        return [Unit("tenths", "share", 0.1)], start, end + 1
    if letter := _NUMERAL_LETTER.match(text, start):
        return [Unit(letter[1], letter[1])], start, letter.end()
    units, start, end = units_at(text, start, match.start("abbreviation") if match["abbreviation"] else end)
    if units == [PERCENT]:
        discount = _DISCOUNT.match(text, end)
        units = [PERCENT, PERCENT_OFF] if discount else [PERCENT, PERCENT_OFF, PERCENT_OF_PRICE]
        end = discount.end() if discount else end
    return units, start, max(end, match.end())


def _discounts(values: Iterable[float]) -> Iterator[Quantity]:
    """7折 is 70% of the price, and 75折 is 75%."""
    for value in values:
        percent = 10 * value if value < 10 else value
        yield Quantity(100 - percent, PERCENT_OFF)
        yield Quantity(percent, PERCENT_OF_PRICE)


def _number(match: regex.Match[str], label_end: int) -> Number:
    text = match.string
    before = text[max(match.start() - _CONTEXT_BEFORE, 0) : match.start()]
    after = text[match.end() : match.end() + _CONTEXT_AFTER]
    values = dict.fromkeys(float(f"{value:.{SIGNIFICANT_DIGITS}g}") for value in _values(match, before, after))
    positive = [value for value in values if value > 0]
    units, start, end = _units(match, after)
    is_negative = bool(_MINUS_SIGN.search(before))
    signs = [1]
    if units and units[0].dimension == "temperature":
        signs = [-1] if is_negative else [1, -1] if _POSSIBLE_MINUS.search(before) or "below" in after else [1]
    any_units: Sequence[Unit | None] = units or (None,)
    quantities = [Quantity(sign * value, unit) for value in positive for sign in signs for unit in any_units]
    if not units and (range_end := _RANGE_END.match(text, match.end())):  # its unit holds for both ends
        end_units, *_ = units_at(text, *range_end.span(1))
        quantities += [Quantity(value, unit) for value in positive for unit in end_units]
    if before.endswith(("第", "-", "−")) and (is_negative or before[-1] == "第"):
        start -= 1
    if after.startswith("折"):
        quantities = list(_discounts(positive))
        end += 1
    elif match["abbreviation"] and positive:  # the letter may be no unit
        quantities.append(Quantity(positive[0] * SCALE_ABBREVIATIONS[match["abbreviation"].lower()], None))
    return Number(
        text=match[0],
        span=(start, end),
        quantities=quantities,
        in_figures=bool(match["figures"]),
        optional=match.end() <= label_end or bool(_OPTIONAL.match(text, match.start())),
        is_negative=is_negative,
    )


def _matches(text: str) -> Iterator[regex.Match[str]]:
    lower_text = text.replace("İ", "I").lower()  # which alone would become two characters
    position = 0
    while start := _NUMBER_START.search(lower_text, position):
        match = _NUMBER.match(text, start.start())
        position = match.end() if match else start.end()
        if match:
            yield match


def find_numbers(text: str) -> list[Number]:
    """Returns the numbers of a text, in figures and in words, and the months."""
    text = normalize(text)
    if _FINANCIAL_NUMERAL.search(text):
        text = _FINANCIAL_THREE.sub("三", text).translate(FINANCIAL_NUMERALS)
    label = SEGMENT_LABEL.match(text, 0, _MAX_LABEL_LENGTH)
    return [_number(match, label.end() if label else 0) for match in _matches(text)]
