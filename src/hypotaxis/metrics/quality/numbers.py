"""The numbers of a text by their values, so that 14亿 is 1.4 billion and 三月 is March."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import regex

from hypotaxis.core.normalization import normalize

_DIGITS = dict(zip("零〇一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_SCALES = {"十": 10, "百": 100, "千": 1e3, "万": 1e4, "亿": 1e8, "兆": 1e12}
_SCALES |= {"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SHORT_SCALES = {"k": 1e3, "w": 1e4, "m": 1e6, "mn": 1e6, "mln": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
_WORDS: dict[str, float] = {}
for _first, _step, _names in (
    (0, 1, "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"),
    (17, 1, "seventeen eighteen nineteen"),
    (1, 1, "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth"),
    (15, 1, "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"),
    (20, 10, "twenty thirty forty fifty sixty seventy eighty ninety"),
    (20, 10, "twenties thirties forties fifties sixties seventies eighties nineties"),
):
    _WORDS |= {name: _first + _step * at for at, name in enumerate(_names.split())}
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_IMPLIED = {  # words that may stand for a number, but need not
    1: "a an once single another per each every last next unit half i 首 元旦 单 半 每 头",
    2: "twice double doubled doubling both couple pair twin twins dual half ii 双 俩 倍 半 次 对",
    3: "thrice triple tripled trio iii 仨",
    4: "quarter quadruple iv",
    6: "半年",
    10: "decade tens",
    12: "dozen noon midnight 中午 午夜",
    14: "fortnight 两周",
    15: "quarter 刻",
    19: "covid 新冠 冠状",
    20: "decades",
    24: "全天 昼夜",
    30: "half decades 半",
    40: "decades",
    50: "half 半",
    100: "century centenary centennial 世纪",
    2019: "covid",
}
_IMPLYING = {
    word: [own for own, words in _IMPLIED.items() if word in words.split()]
    for word in " ".join(_IMPLIED.values()).split()
}
_SPELT = "|".join(sorted([*_WORDS, *filter(str.isascii, _SCALES)], key=len, reverse=True))
_FIGURE = r"(?:\d{1,3}(?:[,，] ?\d{3}(?!\d))+|\d+)(?:\.\d+)?"
_SCALE = r"(?:[十万亿]|百(?!分)|[千兆](?![米克瓦卡焦伏帕赫字比]))"  # 千米 is a unit
_NUMBER = regex.compile(
    rf"(?<figures>(?:{_FIGURE}\s*[多余]?\s*{_SCALE}+)+(?:\d+(?![\d.]))?|{_FIGURE}"
    rf"(?i:[ -]?(?:hundred|thousand|[mb]illion|trillion))*(?i: ?(?<short>{'|'.join(_SHORT_SCALES)})\b)?)"
    rf"|[{''.join(_DIGITS)}十百千万亿][{''.join(_DIGITS)}十百千万亿点]*"
    rf"|\b(?i:(?:{_SPELT})(?:(?: and |[ -])(?:{_SPELT}))*)s?\b"
    rf"|\b(?<month>{'|'.join(_MONTHS)})(?:\b|uary|ruary|ch\b|il\b|e\b|y\b|ust\b|t\b|tember|ober|ember)"
)
_PART = regex.compile(rf"{_FIGURE}|\p{{Han}}|[a-z]+")
_IMPLIER = regex.compile(
    "|".join(rf"\b{own}\b" if own.isascii() else own for own in sorted(_IMPLYING, key=len, reverse=True))
)
_RANGE = regex.compile(r"\s*(?:[-–—~至到]|to|and|or)\s*\$?")
_CLOCK = regex.compile(r"(?i)(?:[:.]\d\d)?\s*(?:[ap]\.? ?m|点|时|o.clock)|[:：]\d\d")
_OPTIONAL = regex.compile(
    rf"(?<=[A-Za-z]-?|(?:{'|'.join(_MONTHS)})[a-z]*\.? )\d|(?:19|20)\d\d(?!\d)"
    rf"|\d\d?(?:[GDK)）、]|st|nd|rd|th| ?[月日号]| (?:{'|'.join(_MONTHS)}))"
)
_UNITS = {
    name: names.split()[0]
    for names in (
        "nm 纳米 nanomet, μm µm 微米 micromet micron, mm 毫米 millimet, cm 厘米 centimet, km 千米 公里 kilomet, "
        "μg µg 微克 microgram, mg 毫克 milligram, g 克 gram, kg 千克 公斤 kilogram, "
        "μl µl 微升 microlit, ml 毫升 millilit, kpa 千帕, mpa 兆帕, khz 千赫, mhz 兆赫, ghz 吉赫"
    ).split(", ")
    for name in names.split()
}
_UNIT = regex.compile(r"(?i)[ -]?(\L<units>)(?:(?<=\p{Han})(?!拉)|(?:ers?|res?|s)?(?![a-z]))", units=list(_UNITS))
_DEGREES = regex.compile(r"(?i) ?(?:℃|° ?C|摄氏度)(?! below)")
_MINUS = regex.compile(r"(?i)(?:(?<![\da-z\p{Pd}]|\d ?(?:℃|° ?C|摄氏度|度)? ?)[\p{Pd}−]|零下|负|minus |negative )$")
_NEAR_MINUS = regex.compile(r"(?i)[\p{Pd}−]|零下|负|minus|negative")  # it may part a range, or hold for both ends
_NUMERAL = regex.compile(r"(?<=[(（][\da-h,，、 ]{0,30})\d+([a-h])(?![,，、] ?[a-h])(?=[\da-h,，、 ]{0,30}[)）])")
_LABEL = regex.compile(r"\s*(?:[(（\[]\d{1,5}[)）\]]|\d{1,3}(?:\.\d{1,2})*[.．](?!\d))")  # of a list's item


class Number(NamedTuple):
    text: str
    values: frozenset[float]  # that it may mean, other than 0, which 12:00 and 零售 have
    in_figures: bool
    optional: bool  # a date, a list's mark or a part of a name
    kind: str  # its metric unit, a temperature's sign or a reference numeral's letter; empty if none is known

    def is_among(self, kinds: Mapping[float, set[str]]) -> bool:
        """`kinds` has, for each value, those with which it stands in the other text."""
        theirs = {kind for value in self.values for kind in kinds.get(value, ())}
        return bool(theirs & {self.kind, ""} if self.kind else theirs)


def _value(parts: list[str]) -> float:
    """A scale multiplies all that stands before it, back to a larger scale."""
    terms: list[float] = []
    for part in parts:
        if scale := _SCALES.get(part):
            small = []
            while terms and terms[-1] < scale:
                small.append(terms.pop())
            terms.append((sum(small) or 1) * scale)
        elif part[0].isdecimal():
            terms.append(float(regex.sub("[,， ]", "", part)))
        else:
            terms.append(_DIGITS.get(part, _WORDS.get(part, _WORDS.get(part[:-1], 0))))
    return sum(terms)


def _readings(found: regex.Match[str]) -> Iterator[float]:
    parts, after = _PART.findall(found[0].lower()), found.string[found.end() : found.end() + 12]
    yield (value := _MONTHS.index(found["month"]) + 1 if found["month"] else _value(parts))
    if found["short"]:  # 5m may be metres
        yield value * _SHORT_SCALES[found["short"].lower()]
    if not found["figures"]:  # 三四个, two and three, 二〇二〇
        yield from (_value([part]) for part in parts)
        yield from (_value(parts[:-1]), _value([*parts[:-2], parts[-1]]))  # 十一二
        whole, _, fraction = found[0].partition("点")
        if set(whole) <= _DIGITS.keys():
            yield float("".join(str(_DIGITS[own]) for own in whole))
        elif len(parts) > 2 and parts[-1] in _DIGITS and parts[-2] in _SCALES:  # 一百二
            yield _value(parts[:-1]) + _DIGITS[parts[-1]] * _SCALES[parts[-2]] / 10
        if decimals := "".join(str(_DIGITS[own]) for own in fraction if own in _DIGITS):
            yield (_value([*whole]) + float(f".{decimals}")) * _value(
                [own for own in fraction if own in _SCALES] or ["一"]
            )
    elif regex.search("[,，]", found[0]):  # it may be a list
        yield from (float(own) for own in regex.findall(r"\d+(?:\.\d+)?", found[0]))
    if _CLOCK.match(after) or (value <= 24 and regex.search("(?:[上下]午|晚上?)$", found.string[: found.start()][-2:])):
        yield from (value + 12, value - 12)
    if after.startswith(("成", "折")):
        yield from (10 * value, 100 - 10 * value, 100 - value)
    if 1800 <= value < 2100 and value % 10 == 0 and after.startswith(("s", "'s", "’s")):  # 20世纪90年代
        yield value // 100 + 1
    if 1800 <= value < 2100:  # 1950-53
        yield value % 100
    if found["figures"] and "." in found[0] and _CLOCK.match(after):  # 7.30 pm
        yield from map(float, regex.findall(r"\d+", found[0]))
    if (joint := _RANGE.match(after)) and (end := _NUMBER.match(found.string, found.end() + joint.end())):
        scales = [part for part in _PART.findall(end[0].lower()) if part in _SCALES]
        yield _value([*parts, *scales])


def _kind(found: regex.Match[str]) -> str:
    text, (start, end) = found.string, found.span()
    if unit := _UNIT.match(text, end):
        return _UNITS.get(unit[1].lower(), "")
    if _DEGREES.match(text, end):
        before = text[max(start - 16, 0) : start]
        return "-℃" if _MINUS.search(before) else "" if _NEAR_MINUS.search(before) else "℃"
    return numeral[1] if (numeral := _NUMERAL.match(text, start)) else ""


def _number(found: regex.Match[str], label_end: int) -> Number:
    values = frozenset(float(f"{own:.12g}") for own in _readings(found) if own > 0)
    optional = found.end() <= label_end or bool(_OPTIONAL.match(found.string, found.start()))
    return Number(found[0], values, bool(found["figures"]), optional, _kind(found))


def find_numbers(text: str) -> list[Number]:
    label = _LABEL.match(text := normalize(text), 0, 20)
    return [_number(found, label.end() if label else 0) for found in _NUMBER.finditer(text)]


def _unmatched(ours: list[Number], theirs: list[Number], other_text: str) -> list[Number]:
    """Those in figures that the other side has in no form."""
    kinds = defaultdict[float, set[str]](set)
    for own in theirs:
        for value in own.values:
            kinds[value].add(own.kind)
    missing = [own for own in ours if own.in_figures and own.values and not own.is_among(kinds)]
    if missing:
        for word in _IMPLIER.findall(normalize(other_text).lower()):
            kinds |= {value: {""} for value in _IMPLYING[word] if not kinds[value]}
    return [own for own in missing if not own.is_among(kinds)]


def _has_spare(ours: list[Number], theirs: list[Number]) -> bool:
    """Whether a number of ours is left when each of theirs has taken one. *One* is too often no number."""
    left = Counter(value for own in theirs for value in own.values)
    for own in sorted(ours, key=lambda own: not own.in_figures):
        if taken := [value for value in own.values if left[value] > 0]:
            left.subtract(taken[:1])
        elif own.values - {1} or own.in_figures:
            return True
    return False


def differing_numbers(source: str, translation: str) -> tuple[list[str], list[str]]:
    """The source's figures that the translation lacks, and the translation's that the source lacks.

    Translators drop and supply dates and names such as COVID-19, so those count only if a number took their place.
    """
    if not regex.search(r"\d", source + translation):
        return [], []
    ours, theirs = find_numbers(source), find_numbers(translation)
    lost, new = (
        [own.text for own in _unmatched(one, other, text) if not own.optional or _has_spare(other, one)]
        for one, other, text in ((ours, theirs, translation), (theirs, ours, source))
    )
    return lost, new
