"""`search`: a parallel concordance over a result."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from hypotaxis.core.atomic import Outputs
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import HAN
from hypotaxis.core.query.pattern import Pattern
from hypotaxis.core.query.syntax import Spelling
from hypotaxis.results.concordance.concordance import Concordance, SearchSummary, check_outputs, renderings_of
from hypotaxis.results.concordance.hits import columns_for
from hypotaxis.results.concordance.prefilter import needles_of
from hypotaxis.results.concordance.queries import ConstructionQuery, PatternQuery, Query
from hypotaxis.results.concordance.scanning import first_record, open_result, scan
from hypotaxis.results.concordance.views import ATTRIBUTES, SOURCE

if TYPE_CHECKING:
    from hypotaxis.results.reopening import Result

_IN_TRANSLATIONS = "The source has none, so these are in the translations."
_IN_LONGER_WORDS = "No whole words spell it, so these begin or end inside a word."


def _sides_to_try(side: str | None, names: Sequence[str]) -> list[tuple[Sequence[int], str]]:
    """Returns the sides to search and then those to fall back on, each with its note for the user."""
    choices: dict[str, Sequence[int]] = {"all": range(len(names))}
    if len(names) > 1:
        choices["translations"] = range(1, len(names))
    choices |= {name: [index] for index, name in enumerate(names)}
    if side is None:
        return [([0], ""), (range(1, len(names)), _IN_TRANSLATIONS)]
    if side not in choices:
        raise InputError(f"The result has no side {side!r}. Choose from {', '.join(choices)}.")
    return [(choices[side], "")]


def _pattern_queries(pattern: Pattern, side: str | None, names: Sequence[str], longest: bool) -> list[Query[Any]]:
    readings = [(pattern, "")]
    if isinstance(pattern.tree, Spelling) and HAN.search(pattern.tree.text):
        readings.append((Pattern(Spelling(pattern.tree.text, partial=True)), _IN_LONGER_WORDS))
    return [
        PatternQuery(reading, sides, longest, f"{side_note} {reading_note}".strip())
        for reading, reading_note in readings
        for sides, side_note in _sides_to_try(side, names)
    ]


def search(
    result: "Result",
    pattern: str | None = None,
    *,
    construction: str | None = None,
    where: str | None = None,
    side: str | None = None,
    longest: bool = False,
    limit: int | None = None,
    output: Outputs = None,
) -> Concordance:
    """Finds a pattern or a construction in a result, and what stands for each hit on the other sides.

    Args:
        result: An `Analysis`, or the path of one that was saved as .jsonl, as .parquet or in a folder.
        pattern: A word, or a pattern in the Corpus Query Language, such as `把 []{0,5} [upos="VERB"]`.
        construction: In place of a pattern, a construction of the source, such as `relative_clause`.
        where: Search only the segments that meet this condition, as in `select`.
        side: `source`, `translations`, `all` or a translation's name. By default it is the source, or the
            translations if the source has no hit.
        longest: Take the longest match from each word, and not the shortest.
        limit: List only so many hits. The summary counts them all.
        output: One or more files, each in the format that its suffix names: a table, JSON Lines or a page.

    Returns:
        The hits in the order of the text, and a summary of how they were rendered.
    """
    if (pattern is None) == (construction is None):
        raise InputError("Give either a pattern or --construction NAME.")
    if construction is not None and side not in (None, SOURCE):
        raise InputError("Constructions are found in the source alone. Leave out --side, or give a pattern.")
    if limit is not None and limit < 0:
        raise InputError(f"The limit must be 0 or more, not {limit}.")
    has_output = any(check_outputs(output))
    sought = ConstructionQuery(str(construction)) if pattern is None else Pattern.parse(pattern, ATTRIBUTES)
    needles = needles_of(sought.tree) if isinstance(sought, Pattern) else sought.needles

    chunks, inputs = open_result(result, needles)
    first_chunk = next(chunks)
    example = first_record(first_chunk)
    names = [SOURCE, *(translation["name"] for translation in example["translations"])]
    queries = _pattern_queries(sought, side, names, longest) if isinstance(sought, Pattern) else [sought]
    query, tally, total_segments = scan(chain([first_chunk], chunks), example, queries, needles, where, limit)

    summary = SearchSummary(
        pattern=pattern,
        construction=construction,
        where=where,
        signature=example["signature"],
        note=query.note,
        hits=tally.sides.total(),
        segments=tally.segments,
        total_segments=total_segments,
        sides=renderings_of(tally, names),
    )
    columns = columns_for(names, [names[index] for index in query.sides], outcomes=pattern is None)
    concordance = Concordance(summary, tally.hits, columns, inputs)
    if has_output:
        concordance.save(output)
    return concordance
