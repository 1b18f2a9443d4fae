"""Which side of which input is compared, under what name, and the sorting of its segments into groups."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hypotaxis.core.errors import InputError
from hypotaxis.core.records import SegmentRecord
from hypotaxis.io.lines import Text
from hypotaxis.results.result import Analysis
from hypotaxis.tasks.comparison.group import Group
from hypotaxis.tasks.comparison.inputs import Input, Observed
from hypotaxis.tasks.comparison.observations import Observation, observe

MAX_GROUPS = 500  # a column with more values is hardly one of categories

GroupText = Text | Analysis
NamedGroup = GroupText | Mapping[str, GroupText]


class Selection(NamedTuple):
    """One side of one input."""

    name: str
    input: int  # its place among the distinct inputs
    side: str | None


def _unpack(groups: Sequence[NamedGroup]) -> Iterator[tuple[str | None, GroupText]]:
    """A string is a path, since no one line makes a group."""
    for group in groups:
        for name, text in group.items() if isinstance(group, Mapping) else [(None, group)]:
            yield name, Path(text) if isinstance(text, str | os.PathLike) else text


def _names(texts: Sequence[GroupText], sides: Sequence[str | None]) -> list[str]:
    """Returns the shortest names that tell the groups apart: files' stems, sides, files' names, or paths."""
    paths = [text if isinstance(text, Path) else Path(f"group {place}") for place, text in enumerate(texts, 1)]
    stems = [path.resolve().name if path.is_dir() else path.stem for path in paths]
    side_names = [side or "source" for side in sides]
    candidates = (
        side_names if all(text is texts[0] for text in texts) else stems,
        [path.name for path in paths],
        [f"{stem} {side}" for stem, side in zip(stems, side_names, strict=True)],
        [str(path) for path in paths],
    )
    numbered = [f"{stem} {place}" for place, stem in enumerate(stems, 1)]
    return next((names for names in candidates if len(set(names)) == len(names)), numbered)


def select_sides(groups: Sequence[NamedGroup], sides: Sequence[str]) -> tuple[list[GroupText], list[Selection]]:
    """Returns the distinct inputs, and what is compared of them. A lone side or group serves all others."""
    named = list(_unpack(groups))
    if len(named) == 1 and len(sides) > 1:
        named = [(None, named[0][1])] * len(sides)
    if len(sides) not in (0, 1, len(named)):
        raise InputError(f"There are {len(sides)} sides for {len(named)} groups. Give --side once, or once for each.")
    side_names: list[str | None] = [*sides] if len(sides) > 1 else [next(iter(sides), None)] * len(named)

    distinct: dict[object, GroupText] = {}
    identities = [text.resolve() if isinstance(text, Path) else id(text) for _, text in named]
    texts = [distinct.setdefault(identity, text) for identity, (_, text) in zip(identities, named, strict=True)]
    places = [list(distinct).index(identity) for identity in identities]
    default_names = _names(texts, side_names)
    names = [default if name is None else str(name) for (name, _), default in zip(named, default_names, strict=True)]
    if len(set(names)) < len(names):
        raise InputError(f"Two groups have one name, among {', '.join(names)}. Give each its own.")
    return list(distinct.values()), list(map(Selection, names, places, side_names))


def _observe_sides(sides: Sequence[str | None], records: Sequence[SegmentRecord]) -> Observed:
    return [observe(records, side) for side in sides]


def _observations(inputs: Sequence[Input], selections: Sequence[Selection]) -> Iterator[tuple[Selection, Observation]]:
    """Reads each input once, however many of its sides are compared."""
    for place, source in enumerate(inputs):
        chosen = [selection for selection in selections if selection.input == place]
        for chunk in source.read(partial(_observe_sides, [selection.side for selection in chosen])):
            for selection, observations in zip(chosen, chunk, strict=True):
                yield from ((selection, observation) for observation in observations)


def group_by_selection(inputs: Sequence[Input], selections: Sequence[Selection]) -> list[Group]:
    groups = {selection: Group(selection.name, selection.input) for selection in selections}
    for selection, observation in _observations(inputs, selections):
        groups[selection].add(observation, selection.input)
    for selection, group in groups.items():
        if not group.words_by_language.total():
            where = f" on the side {selection.side!r}" if selection.side else ""
            raise InputError(f"{group.name} has no words{where}. Leave it out, or give another --side.")
    return list(groups.values())


def group_by_label(
    inputs: Sequence[Input], selections: Sequence[Selection], label_of: Callable[[Observation], str], column: str
) -> tuple[list[Group], list[str]]:
    """Returns a group for each label, in order of appearance, and a note on any segments that have none."""
    if len(selections) > len(inputs):
        raise InputError("With --by, the groups are the column's values. Give one --side for each input.")
    groups: dict[str, Group] = {}
    unlabelled: Counter[str] = Counter()
    for selection, observation in _observations(inputs, selections):
        label = label_of(observation)
        if not label:
            unlabelled[observation.document] += 1
            continue
        if label not in groups:
            if len(groups) == MAX_GROUPS:
                raise InputError(f"{column} has more than {MAX_GROUPS} values. Give --by a column of categories.")
            groups[label] = Group(label, label)
        groups[label].add(observation, selection.input)

    document = next(filter(None, unlabelled), None)
    example = f", as in the document {document!r}" if document else ""
    left_out = f"{unlabelled.total():,} of the segments have no {column}{example}" if unlabelled else ""
    if len(groups) < 2:
        values = f"only the value {next(iter(groups))!r}" if groups else "no value"
        cause = f" {left_out}." if left_out else ""
        raise InputError(f"{column} has {values}, and a comparison needs two.{cause} Check --by and any --metadata.")
    return list(groups.values()), [f"{left_out}, and are left out."] if left_out else []
