"""What a comparison needs of one side of a segment. A worker takes it from the record, and it is small to send."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hypotaxis.core.errors import InputError
from hypotaxis.core.language import LANGUAGE_NAMES, Language
from hypotaxis.core.records import SegmentRecord, SourceRecord, TranslationRecord
from hypotaxis.tasks.comparison.constructions import count_constructions
from hypotaxis.tasks.comparison.measures import pair_keys, segment_counts
from hypotaxis.tasks.comparison.vocabulary import Kind, items_of


class Observation(NamedTuple):
    signature: str
    document: str
    id: str
    columns: Mapping[str, str | float | None]
    side: str  # "source", or a translation's name
    language: Language | None
    side_keys: tuple[str, ...]  # of its own measures and indices
    change_keys: tuple[str, ...]  # of those of its pair
    counts: dict[str, float]
    items: dict[Kind, list[str]]


class _Choice(NamedTuple):
    side: SourceRecord | TranslationRecord
    translation: TranslationRecord | None  # whose changes are counted with it


def _choose(record: SegmentRecord, name: str | None) -> _Choice | None:
    """Returns the side that a user names, or None if that is a language which this segment lacks.

    With no name it is the source, and with it comes what its translation changed, if it has just one.
    """
    source = record["source"]
    translations = record["translations"]
    only_translation = translations[0] if len(translations) == 1 else None
    if name is None:
        return _Choice(source, only_translation)
    if name == "source":
        return _Choice(source, None)
    if name == "translation" and only_translation:
        return _Choice(only_translation, only_translation)

    is_language = name in LANGUAGE_NAMES
    choices = [*(_Choice(translation, translation) for translation in translations), _Choice(source, None)]
    for choice in choices:
        if name == (choice.side["language"] if is_language else choice.side["name"]):
            return choice
    if is_language:
        return None
    names = ", ".join(["source", *(translation["name"] for translation in translations), *LANGUAGE_NAMES])
    raise InputError(f"There is no single side {name!r} beside {source['name']}. Give --side one of: {names}.")


def observe(records: Sequence[SegmentRecord], side_name: str | None) -> list[Observation]:
    """Returns an observation for each record that has the side."""
    chosen = [(record, choice) for record in records if (choice := _choose(record, side_name))]
    if not chosen:
        return []
    construction_counts = count_constructions([choice.side["sentences"] for _, choice in chosen])
    return [
        Observation(
            signature=record["signature"],
            document=record["document"],
            id=record["id"],
            columns=record.get("columns", {}),
            side="source" if side is record["source"] else side["name"],
            language=side["language"],
            side_keys=tuple(side["measures"]),
            change_keys=pair_keys(translation) if translation else (),
            counts=segment_counts(side, constructions, translation),
            items=items_of(side["sentences"]),
        )
        for (record, (side, translation)), constructions in zip(chosen, construction_counts, strict=True)
    ]
