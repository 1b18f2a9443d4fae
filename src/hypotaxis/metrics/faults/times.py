"""Finds a period, a weekday or a half of the day that a translation changed."""

from collections.abc import Iterator, Mapping

import regex

from hypotaxis.core.lazy_pattern import lazy_pattern
from hypotaxis.metrics.faults.pair import Finding, Pair, Span

_EVERY = r"\b(?:per|every|each|(?<=(?:times|once|twice) )an?) "
_PERIODS = {
    "per second": rf"每秒|{_EVERY}second\b",
    "per minute": rf"每分钟|{_EVERY}minute\b",
    "hourly": rf"每小时|{_EVERY}hour\b|\bhourly",
    "daily": rf"每[日天]|{_EVERY}day\b|\bdaily",
    "weekly": rf"每个?(?:周|星期)|{_EVERY}week\b|\bweekly",
    "monthly": rf"每个?月|{_EVERY}month\b|\bmonthly",
    "yearly": rf"每年|{_EVERY}year\b|\byearly|\bannually",
}
_WEEKDAYS = {
    name: f"(?:星期|周|礼拜)[{characters}](?![次个年])|{name}"
    for name, characters in zip(
        "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(), [*"一二三四五六", "日天"], strict=True
    )
}
_HALVES = {
    "before noon": r"(?:上午|早上|早晨|凌晨)(?= ?[\d一二两三四五六七八九十])|(?<=\d ?)a\.?m\b",
    "after noon": r"(?:下午|晚上|傍晚)(?= ?[\d一二两三四五六七八九十])|(?<=\d ?)p\.?m\b",
}
_SETS = [
    (list(members), lazy_pattern("|".join(f"({pattern})" for pattern in members.values()), regex.IGNORECASE))
    for members in (_PERIODS, _WEEKDAYS, _HALVES)
]
_ANY_IN_CHINESE = lazy_pattern("[每周拜午晚早晨]|星期")


def _members(text: str, names: list[str], pattern: regex.Pattern[str]) -> Mapping[str, Span]:
    return {names[(match.lastindex or 1) - 1]: match.span() for match in pattern.finditer(text)}


def time_findings(pair: Pair) -> Iterator[Finding]:
    """Each side must name just one of a set."""
    if not _ANY_IN_CHINESE.search(pair.source.text + pair.translation.text):
        return
    for names, pattern in _SETS:
        written = _members(pair.source.normalized, names, pattern)
        rendered = _members(pair.translation.normalized, names, pattern) if len(written) == 1 else {}
        if len(rendered) == 1 and written.keys() != rendered.keys():
            [(name, span)] = written.items()
            [other] = rendered.values()
            words = pair.source.text[slice(*span)]
            change = "became" if words.isascii() else f"is {name}, not"
            message = f"{words} {change} {pair.translation.text[slice(*other)]}"
            yield Finding(message, span, other)
