"""What a translator may be told of a sentence besides its text. Only a server makes use of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hypotaxis.tasks.translation.draft import NearMatch

UNITS_BEFORE = 2  # since a dropped subject often stands two sentences back
UNITS_AFTER = 1
NEIGHBOUR_LINES = 2  # the distance within which a line is a neighbour, so that one blank line parts nothing
MAX_NEIGHBOUR_LENGTH = 700  # characters


class Context(NamedTuple):
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    examples: tuple[NearMatch, ...] = ()


class Contexts:
    """The contexts of the units of some lines."""

    def __init__(
        self, units_by_line: Sequence[Sequence[str]], near_matches: Callable[[str], tuple[NearMatch, ...]]
    ) -> None:
        self._near_matches = near_matches
        self._units = [(line, unit) for line, units in enumerate(units_by_line) for unit in units]
        self._positions: dict[str, list[int]] = {}
        for position, (_, unit) in enumerate(self._units):
            self._positions.setdefault(unit, []).append(position)

    def of(self, text: str) -> Context:
        """Returns the context of a unit, or of a part of one.

        A text that is repeated among other neighbours has none, since its one translation must fit each place.
        """
        units = [text] if text in self._positions else [unit for unit in self._positions if text in unit]
        neighbours = {self._neighbours(text, position) for unit in units for position in self._positions[unit]}
        before, after = neighbours.pop() if len(neighbours) == 1 else ((), ())
        return Context(before, after, self._near_matches(text))

    def _neighbours(self, text: str, position: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        line, unit = self._units[position]

        def nearby(start: int, stop: int) -> list[str]:
            units = self._units[max(start, 0) : stop]
            return [other for other_line, other in units if abs(other_line - line) <= NEIGHBOUR_LINES]

        head, _, tail = unit.partition(text)
        before = [*nearby(position - UNITS_BEFORE, position), head]
        after = [tail, *nearby(position + 1, position + 1 + UNITS_AFTER)]
        return (
            tuple(other[-MAX_NEIGHBOUR_LENGTH:] for other in before if other.strip()),
            tuple(other[:MAX_NEIGHBOUR_LENGTH] for other in after if other.strip()),
        )
