"""Drops what the names of texts share, so that newstest2022.zh-en.hyp.Online-W.en reads Online-W."""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from itertools import takewhile

from hypotaxis.core.records import sides_of
from hypotaxis.results.summary import Summary

MAX_WHOLE_LENGTH = 16  # names that are no longer fit as they are
MIN_SHORT_LENGTH = 3  # of Online-A and Online-B, more than a letter is left
_SEPARATORS = "./_- "
_PART = re.compile(r"[./_\- ]+|[^./_\- ]+")


def _shared_start(names: Iterable[Sequence[str]]) -> list[str]:
    columns = zip(*names, strict=False)
    return [parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, columns)]


def _trim(name: str, start: Sequence[str], reversed_end: Sequence[str]) -> str:
    """Drops as much of this start and this end as the name has."""
    parts = _PART.findall(name)
    parts = parts[len(_shared_start([parts, start])) :]
    end = len(parts) - len(_shared_start([parts[::-1], reversed_end]))
    return "".join(parts[:end]).strip(_SEPARATORS) or name


def short_names(names: Sequence[str], alike: Sequence[str]) -> list[str]:
    """Returns each name without the parts that all of `alike`, which are some of them, begin or end with."""
    if len(alike) < 2 or max(map(len, alike)) <= MAX_WHOLE_LENGTH:
        return list(names)
    split_names = [_PART.findall(name) for name in alike]
    start = _shared_start(split_names)
    reversed_end = _shared_start(parts[::-1] for parts in split_names)
    for length in range(len(start), -1, -1):
        trimmed = {name: _trim(name, start[:length], reversed_end) for name in names}
        short = [trimmed[name] if name in alike or len(name) > MAX_WHOLE_LENGTH else name for name in names]
        if len(set(short)) == len(set(names)) and all(len(trimmed[name]) >= MIN_SHORT_LENGTH for name in alike):
            return short
    return list(names)


def with_short_names(summary: Summary) -> Summary:
    """Drops what the systems share or, if there is only one, what all texts share. The argument is not changed."""
    names = [side["name"] for side in sides_of(summary)]
    systems = [translation["name"] for translation in summary["translations"] if not translation["reference"]]
    short = dict(zip(names, short_names(names, systems if len(systems) > 1 else names), strict=True))
    if list(short.values()) == names:
        return summary
    comparisons = [comparison.copy() for comparison in summary["comparisons"]]  # too many for a deep copy
    summary = summary.copy()
    summary["comparisons"] = []
    summary = deepcopy(summary)
    summary["comparisons"] = comparisons
    for side in sides_of(summary):
        side["name"] = short[side["name"]]
    for stratum in *summary["by_class"].values(), *summary["by_construction"].values(), *summary["by_length"].values():
        for stratum_side in sides_of(stratum):
            stratum_side["name"] = short[stratum_side["name"]]
    for comparison in summary["comparisons"]:
        comparison.update({"a": short[comparison["a"]], "b": short[comparison["b"]]})
    for wins in summary["wins"]:
        wins.update({"a": short[wins["a"]], "b": short[wins["b"]]})
    return summary
