"""Units of measure and currencies in both languages, and how they convert."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import regex

from hypotaxis.core.lazy_pattern import lazy_pattern


class Unit(NamedTuple):
    name: str  # in the plural
    dimension: str
    factor: float = 1  # to its dimension's base
    offset: float = 0  # that is added first
    per: "Unit | None" = None  # as the millilitres of mg/mL

    def in_base(self, value: float) -> float:
        return (value + self.offset) * self.factor


PERCENT = Unit("per cent", "share", 0.01)
PERCENT_OFF = Unit("per cent off", "discount", 0.01)
PERCENT_OF_PRICE = Unit("per cent of the price", "price", 0.01)
MONTH = Unit("of the months", "month")
DAY = Unit("of the month", "day")
CELSIUS = Unit("°C", "temperature")
FAHRENHEIT = Unit("°F", "temperature", 5 / 9, -32)

# By dimension: each unit's factor, its name, and its other spellings. A name in -er may end in -re, and lose its -s.
_UNITS = {
    "length": """1e-9 nanometers nm 纳米 | 1e-6 micrometers μm µm um 微米 microns | 1e-3 millimeters mm 毫米
        | 1e-2 centimeters cm 厘米 公分 | 1 meters m 米 公尺 | 1e3 kilometers km 千米 公里
        | 0.0254 inches inch 英寸 寸 | 0.3048 feet foot ft 英尺 | 0.9144 yards 码 | 1609.3 miles 英里 海里
        | 500 li 里 华里""",
    "area": """1 square_meters m² m2 ㎡ 平方米 平米 | 1e6 square_kilometers km² km2 平方公里 平方千米
        | 0.0929 square_feet 平方英尺 | 2.59e6 square_miles 平方英里 | 1e4 hectares 公顷 | 4047 acres 英亩
        | 666.67 mu 亩 | 1e-4 square_centimeters cm² cm2 平方厘米 | 1e-6 square_millimeters mm² mm2 平方毫米""",
    "volume": """1e-6 microliters μl µl μL µL ul uL 微升 | 1e-3 milliliters ml mL cc 毫升 | 1 liters L 升 公升
        | 1e3 cubic_meters m³ m3 立方米 | 3.785 gallons 加仑""",
    "mass": """1e-9 nanograms ng 纳克 | 1e-6 micrograms μg µg ug mcg 微克 | 1e-3 milligrams mg 毫克 | 1 grams g 克
        | 1e3 kilograms kg kilos 千克 公斤 | 500 jin catties 斤 | 1e6 tons tonnes metric_tons 吨 公吨
        | 453.6 pounds lb lbs 磅 | 28.35 ounces oz 盎司""",
    "time": """1e-3 milliseconds ms 毫秒 | 1 seconds sec 秒 秒钟 | 60 minutes min mins 分钟
        | 3600 hours h hr hrs 小时 钟头 | 86400 days 天 | 604800 weeks 周 星期
        | 2629800 months 个月 | 31557600 years 年""",
    "pressure": "1e-3 millipascals mPa | 1 pascals Pa 帕 | 1e3 kilopascals kPa 千帕 | 1e6 megapascals MPa 兆帕",
    "power": """1e-3 milliwatts mW 毫瓦 | 1 watts W 瓦 瓦特 | 1e3 kilowatts kW 千瓦 | 1e6 megawatts MW 兆瓦
        | 1e9 gigawatts GW 吉瓦""",
    "voltage": "1e-3 millivolts mV 毫伏 | 1 volts V 伏 伏特 | 1e3 kilovolts kV 千伏",
    "current": "1e-3 milliamperes mA 毫安 | 1 amperes amps 安培",
    "frequency": "1 hertz Hz 赫兹 | 1e3 kilohertz kHz 千赫 | 1e6 megahertz MHz 兆赫 | 1e9 gigahertz GHz 吉赫",
    "charge": "1e-3 milliampere_hours mAh 毫安时 | 1 ampere_hours Ah 安时",
    "data": "1e3 kilobytes KB kB | 1e6 megabytes MB | 1e9 gigabytes GB | 1e12 terabytes TB",
    "share": "1e-3 per_mille ‰ per_thousand | 1e-4 basis_points 基点",
    "yuan": "1 yuan 元 人民币 块钱 RMB CNY ¥ ￥",
    "dollar": "1 dollars 美元 美金 USD US_dollars U.S._dollars US$ $",
    "Hong Kong dollar": "1 HK_dollars dollars 港元 港币 HKD HK$ $",
    "other dollar": "1 dollars 澳元 加元 新元 新币 台币 新台币 $",
    "won": "1 won 韩元 韩币 KRW",
    "euro": "1 euros 欧元 EUR €",
    "sterling": "1 pounds 英镑 镑 GBP £",
    "yen": "1 yen 日元 日圆 JPY ¥ ￥",
}
_SPELT_OUT = {
    "%": [PERCENT],
    "percent": [PERCENT],
    "per cent": [PERCENT],
    "pct": [PERCENT],
    "degrees": [CELSIUS, FAHRENHEIT],
    "个百分点": [PERCENT],
    "percentage points": [PERCENT],
    **{name: [CELSIUS] for name in ("℃", "°C", "° C", "ºC", "摄氏度", "degrees Celsius", "degrees C")},
    **{name: [FAHRENHEIT] for name in ("℉", "°F", "° F", "ºF", "华氏度", "degrees Fahrenheit", "degrees F")},
}


def _spellings(name: str) -> set[str]:
    """Returns a name with its British and singular forms. A symbol has none."""
    spellings = {name.replace("_", " ")}
    if len(name) > len("hrs"):
        spellings |= {spelling.replace("ters", "tres") for spelling in spellings}
        spellings |= {spelling.removesuffix("s") for spelling in spellings}
    return spellings


def _units_by_spelling() -> dict[str, list[Unit]]:
    units = defaultdict(list, _SPELT_OUT)
    for dimension, rows in _UNITS.items():
        for factor, name, *others in map(str.split, rows.split("|")):
            for spelling in set().union(*map(_spellings, [name, *others])):
                units[spelling].append(Unit(name.replace("_", " "), dimension, float(factor)))
    return dict(units)


_BY_SPELLING = _units_by_spelling()
_MAX_SPELLING_LENGTH = max(map(len, _BY_SPELLING))
_BEFORE_UNIT = lazy_pattern(r"[ -]?(?:[多余]|个?半|个(?=小时|钟头|星期|基点|多))*")
_UNIT_END = lazy_pattern(
    r"""
      (?<= \p{Han} ) (?! (?<=克) 拉 | (?<=周) [年岁期] | (?<=年) [级代] | (?<=元) [件素] | (?<=升) [至到高] )
    | (?<= [%‰℃℉] ) | (?<! \p{Han} ) (?! [a-z\d] )
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_PER = lazy_pattern(r" ?/|每| per")
_CURRENCY_BEFORE = lazy_pattern(
    r"(?: (?<unit> (?:US|HK) \$ | [$€£¥￥] ) | \b (?<unit> RMB | CNY | USD | HKD | EUR | GBP | JPY ) ) [ ]?",
    regex.VERBOSE | regex.REVERSE,
)


@cache
def _spellings_after_number() -> dict[str, list[str]]:
    """Returns them in lower case by their first character, the longest first."""
    spellings = defaultdict(list)
    for spelling in sorted(set(map(str.lower, _BY_SPELLING)), key=len, reverse=True):
        if spelling[-1] not in "$€£¥￥":
            spellings[spelling[0]].append(spelling)
    return dict(spellings)


def _unit_after(text: str, position: int) -> tuple[list[Unit], int]:
    """Returns the units that the word after a position may name, and where it ends."""
    gap = _BEFORE_UNIT.match(text, position)
    assert gap
    start = gap.end()
    following = text[start : start + _MAX_SPELLING_LENGTH].lower()
    for spelling in _spellings_after_number().get(following[:1], ()):
        end = start + len(spelling)
        if following.startswith(spelling) and _UNIT_END.match(text, end):
            return _units_of(text[start:end]), end
    return [], position


def _units_of(spelling: str) -> list[Unit]:
    """A symbol in a case of its own, such as Mpa, may be any that has its letters. A lone letter is then none."""
    if spelling in _BY_SPELLING or len(spelling) == 1:
        return _BY_SPELLING.get(spelling, [])
    return [unit for known, units in _BY_SPELLING.items() if known.casefold() == spelling.casefold() for unit in units]


def units_at(text: str, start: int, end: int) -> tuple[list[Unit], int, int]:
    """Returns the units that a number may have, and the number's span with the unit."""
    if currency := _CURRENCY_BEFORE.match(text, 0, start):
        return _units_of(currency["unit"]), currency.start(), end
    units, unit_end = _unit_after(text, end)
    if not units:
        return [], start, end
    if stroke := _PER.match(text, unit_end):
        divisors, divisor_end = _unit_after(text, stroke.end())
        if divisors:
            return [unit._replace(per=divisors[0]) for unit in units], start, divisor_end
    return units, start, unit_end
