"""What the names in a condition of `select` stand for."""

from collections.abc import Collection, Mapping
from typing import Any

from hypotaxis.core.constructions.construction import CONSTRUCTIONS, PATTERNS
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.core.length_bands import LENGTH_BANDS
from hypotaxis.core.records import SegmentRecord, TranslationRecord
from hypotaxis.metrics.catalogue import MEASURES
from hypotaxis.metrics.faults.flags import DECLARED_FLAGS, FLAGS
from hypotaxis.recognition.classes import CLASSES
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES
from hypotaxis.results.columns import flatten, source_cells
from hypotaxis.results.strata import band_of, constructions_of, outcome_key

Scope = dict[str, Any]  # the value of each name, for a segment and one of its translations

_UNPREFIXED_COLUMNS = "line", "segment", "id", "document", "signature", "format"  # of the flat table
_OPTIONAL_MEASURES = {key: measure.needs for key, measure in MEASURES.items() if measure.needs}
_OPTIONAL_FLAGS = {flag.name: flag.needs for flag in DECLARED_FLAGS if flag.needs}


def _prefixed(prefix: str, scope: Scope, needed: Collection[str] | None) -> Scope:
    if needed is not None and not any(name.startswith(f"{prefix}.") for name in needed):
        return {}
    return {f"{prefix}.{name}": value for name, value in scope.items()}


def _row(record: SegmentRecord, needed: Collection[str] | None) -> Scope:
    if needed is None or any("." in name for name in needed):
        return flatten(record)
    cells: Mapping[str, object] = record
    return {column: cells[column] for column in _UNPREFIXED_COLUMNS}


def _source_scope(record: SegmentRecord) -> Scope:
    scope: Scope = {**source_cells(record), **record["source"]["counts"]}
    constructions = constructions_of(record)
    scope |= {name: name in constructions for name in CONSTRUCTIONS}
    # Stored results may have passives among their outcomes alone.
    outcomes = (outcome for translation in record["translations"] for outcome in translation["became"])
    scope |= {outcome["from"]: True for outcome in outcomes if outcome["from"] in PATTERNS}
    scope["length"] = band_of(record)
    return scope


def _translation_scope(translation: TranslationRecord) -> Scope:
    kinds = {outcome["from"] for outcome in translation["became"]}
    return {
        **dict.fromkeys(_OPTIONAL_MEASURES),  # undefined for a translation that lacks them, as a reference does
        "name": translation["name"],
        "text": translation["text"],
        "language": translation["language"],
        "flags": translation["flags"],
        "faults": "; ".join(fault["message"] for fault in translation.get("faults", ())),
        **translation["counts"],
        **translation["measures"],
        **translation["change"],
        **translation["quality"],
        **{flag: flag in translation["flags"] for flag in FLAGS},
        **{kind: kind in kinds for kind in SOURCES},
        "became": [outcome_key(outcome["from"], outcome["to"]) for outcome in translation["became"]],
    }


def scopes_of(record: SegmentRecord, needed: Collection[str] | None = None) -> list[Scope]:
    """Returns a scope for each translation of a segment, or one scope if it has none.

    A bare name such as `depth` is the source's if the source has it, and else the translation's. `source.depth`,
    `translation.depth` and `SYSTEM.depth` say whose it is. Every column of the flat table is a name too, and
    so is each of the input table's own, unless that name is taken.

    Given the names that are `needed`, it may leave out others with a prefix, which take the longest to make.
    """
    source = _source_scope(record)
    translations = [_translation_scope(translation) for translation in record["translations"]]
    shared = source | _row(record, needed)
    for record_side, translation in zip(record["translations"], translations, strict=True):
        shared |= _prefixed(record_side["name"], translation, needed)
    shared |= _prefixed("source", source, needed)
    own_columns = record.get("columns", {})
    if not translations:
        return [own_columns | shared]
    return [
        {**own_columns, **_prefixed("translation", translation, needed), **translation, **shared}
        for translation in translations
    ]


def unmeasured_names(record: SegmentRecord) -> dict[str, str]:
    """Returns the measures and flags that a result was made without, each with the option that gives it."""
    settings = {setting.partition(":")[0] for setting in record["signature"].split("|")}
    requirements = _OPTIONAL_MEASURES | _OPTIONAL_FLAGS
    return {name: needs.option for name, needs in requirements.items() if needs.signature_key not in settings}


def possible_texts(record: SegmentRecord) -> dict[str, Collection[str]]:
    """Returns the names that can only have certain texts as their values, each with those texts."""
    return {
        "class": CLASSES,
        "flags": FLAGS,
        "name": [translation["name"] for translation in record["translations"]],
        "length": LENGTH_BANDS,
        "language": LANGUAGE_NAMES,
        "became": [outcome_key(kind, outcome) for kind in SOURCES for outcome in OUTCOMES],
    }
