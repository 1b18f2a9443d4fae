"""Translation memories: exact matches, but for a leading number, spaces and the width of marks, and near matches."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import OTHER_LANGUAGE, Language
from hypotaxis.core.segment import cell_text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.tasks.translation.draft import NearMatch
from hypotaxis.tasks.translation.list_labels import join_label, split_label

if TYPE_CHECKING:
    from hypotaxis.tasks.translation.similarity_index import SimilarityIndex

MAX_NEAR_MATCHES = 3
MAX_NEAR_PERCENT = 99  # for a source that differs only in what is no token, such as case

_NARROW_FORMS = {wide: wide - ord("！") + ord("!") for wide in range(ord("！"), ord("～") + 1)}
_NARROW_FORMS |= str.maketrans("。｡､“”「」‘’【】￥", '..、""""\'\'[]¥')
_STOP_BETWEEN_DIGITS = regex.compile(r"。(?<=\d。)(?=\d)")
_SPACELESS = r"[\p{Han}\u3001-\u303f,;:!?()\[\]\"]"
_OPTIONAL_SPACE = regex.compile(
    rf"""
    [ ]
    (?: (?= {_SPACELESS} | \. (?! \d ) )   # before Chinese or a mark
      | (?<= {_SPACELESS} [ ] )            # or after
      | (?<= \. [ ] ) (?! (?<= \d \. [ ] ) \d )  # after a stop, unless that would make a decimal point of it
      | (?<= \d [ ] ) (?= [\p{{L}}%°℃] )    # between a number and its unit
    )
    """,
    regex.VERBOSE,
)
_DIGITS = regex.compile(r"\d+")


def memory_key(text: str) -> str:
    """Returns a text without the spaces and widths that are a matter of taste: `压力为 5 MPa。` gives `压力为5MPa.`"""
    if not text.isascii():
        text = _STOP_BETWEEN_DIGITS.sub("。 ", text).translate(_NARROW_FORMS)
    text = " ".join(text.split())
    return _OPTIONAL_SPACE.sub("", text) if " " in text else text


class MemoryUnit(NamedTuple):
    source: str
    target: str
    changed: float | None = None  # in seconds since 1970

    def without_labels(self) -> tuple[str, str]:
        """Returns the two texts without their leading numbers, unless the target has the source's elsewhere.

        `(1)式表明` is no item of a list, as `Equation (1) shows` tells.
        """
        source_label, source = split_label(self.source)
        if not source_label:
            return self.source, self.target
        target_label, target = split_label(self.target)
        numbers = _DIGITS.findall(source_label)
        is_dropped = numbers and _count_number(target, numbers[0]) <= _count_number(source, numbers[0])
        return (source, target) if target_label or is_dropped else (self.source, self.target)


def _count_number(text: str, number: str) -> int:
    return _DIGITS.findall(memory_key(text)).count(memory_key(number))


class Memory:
    """One translation into the language `to` for each source, from one or more files of units."""

    def __init__(self, to: Language, *files: Iterable[MemoryUnit]) -> None:
        self._to = to
        self._units: dict[str, MemoryUnit] = {}  # by `memory_key`
        for units in files:
            for key, unit in _newest_units(units).items():
                self._add(key, unit)

    def _add(self, key: str, unit: MemoryUnit) -> None:
        """A later file wins, unless the dates say that its unit is older."""
        earlier = self._units.get(key)
        if earlier is None or earlier.changed is None:
            self._units[key] = unit
        elif unit.changed is None:
            self._units[key] = unit._replace(changed=earlier.changed)
        elif unit.changed >= earlier.changed:
            self._units[key] = unit

    def translation(self, text: str) -> str | None:
        """Returns the target of the unit that matches a text, with the text's leading number, or None."""
        if not self._units:
            return None
        key = memory_key(text)
        if unit := self._units.get(key):
            return unit.without_labels()[1]
        label, body = split_label(text)
        unit = self._units.get(memory_key(body)) if label else None
        if unit is None:
            return None
        if memory_key(unit.source) == key and split_label(unit.target)[0]:
            return unit.target  # with the number as its translator wrote it
        return join_label(label, unit.without_labels()[1], self._to)

    def near_matches(self, text: str) -> tuple[NearMatch, ...]:
        """Returns the units whose sources are most like a text. Of two that are equally so, the newer is first."""
        if not self._units:
            return ()
        units = self._unit_list
        matches = self._index.search(memory_key(split_label(text)[1]))
        ranked = ((percent, units[position].changed or 0, position) for position, percent in matches)
        return tuple(
            NearMatch(units[position].source, units[position].target, min(percent, MAX_NEAR_PERCENT))
            for percent, _, position in heapq.nlargest(MAX_NEAR_MATCHES, ranked)
        )

    @cached_property
    def _unit_list(self) -> list[MemoryUnit]:
        return list(self._units.values())

    @cached_property
    def _index(self) -> "SimilarityIndex":
        from hypotaxis.tasks.translation.similarity_index import SimilarityIndex  # SciPy is slow to import

        return SimilarityIndex(self._units)


def _newest_units(units: Iterable[MemoryUnit]) -> dict[str, MemoryUnit]:
    """Within a file, a unit without a date is older than one with, and of two of one date the later is newer."""
    newest: dict[str, MemoryUnit] = {}
    for unit in units:
        key = memory_key(unit.without_labels()[0])
        rival = newest.get(key)
        if rival is None or (unit.changed or 0) >= (rival.changed or 0):
            newest[key] = unit
    return newest


def _read_units(memory: ParallelText, to: Language) -> Iterator[MemoryUnit]:
    if to not in memory.languages or OTHER_LANGUAGE[to] not in memory.languages:
        raise InputError(f"{memory.name} has no Chinese with English. Give a translation memory, such as TMX.")
    source_column = memory.languages.index(OTHER_LANGUAGE[to])
    target_column = memory.languages.index(to)
    for row in memory:
        source = cell_text(row.cells[source_column]).strip()
        target = cell_text(row.cells[target_column]).strip()
        if source and target and source != target:
            yield MemoryUnit(source, target, row.changed)


def index_memories(memories: Sequence[ParallelText], to: Language) -> Memory:
    """Reads the translations into the language `to`. Either of a memory's languages may be the source."""
    return Memory(to, *(_read_units(memory, to) for memory in memories))
