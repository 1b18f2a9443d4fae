"""What a reader must know of how far a comparison's tests hold."""

from collections.abc import Iterator, Sequence

from hypotaxis.results.statistics import MIN_UNITS
from hypotaxis.tasks.comparison.group import Group
from hypotaxis.tasks.comparison.summary import GroupSummary

MAX_PAIRED_GROUPS = 6  # which make 15 pairs. With more groups, each is set against the rest.
REST = "the rest"
MAX_NAMES = 4  # in one note
MAX_FOREIGN_SHARE = 0.1  # of a group's words
_PARSING_SETTINGS = "model:", "trees:", "split:"  # the parts of a signature that change the trees


def _listed(names: Sequence[str]) -> str:
    if len(names) > MAX_NAMES:
        return f"{', '.join(names[: MAX_NAMES - 1])} and {len(names) - MAX_NAMES + 1} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _on_units(summaries: Sequence[GroupSummary]) -> Iterator[str]:
    if names := [group["name"] for group in summaries if group["units"] < MIN_UNITS]:
        yield f"There are fewer than {MIN_UNITS} segments in {_listed(names)}, which is too few for any test."
    if names := [group["name"] for group in summaries if group["unit"] != "documents" and group["units"] >= MIN_UNITS]:
        yield (
            f"There are fewer than {MIN_UNITS} documents in {_listed(names)}, so stretches of text stand in for them. "
            "These tests speak of the texts at hand, not of their kind. For that, give more files, or a table with a "
            "column named document."
        )
    if len(summaries) > MAX_PAIRED_GROUPS:
        yield f"With more than {MAX_PAIRED_GROUPS} groups, each is compared with the rest together."


def _on_languages(groups: Sequence[Group]) -> Iterator[str]:
    if len({group.language for group in groups} - {None}) > 1:
        yield (
            "The groups differ in language. Both languages' trees follow one standard, but their words are not the "
            "same unit, and some constructions belong to one language. Key words and n-grams are sought only within "
            "a language. To compare the English sides of two results, give --side en."
        )
    mixed = [
        group.name
        for group in groups
        if min(group.words_by_language["en"], group.words_by_language["zh"])
        > MAX_FOREIGN_SHARE * group.words_by_language.total()
    ]
    if mixed:
        yield f"Chinese and English are mixed in {_listed(mixed)}. To keep one, give --side zh or --side en."


def _on_settings(summaries: Sequence[GroupSummary]) -> Iterator[str]:
    settings = {
        tuple(setting for setting in signature.split("|") if setting.startswith(_PARSING_SETTINGS))
        for group in summaries
        for signature in group["signatures"]
    }
    if len(settings) > 1:
        yield "The groups were not parsed with the same model and settings, which alone can make them differ."


def notes_on(groups: Sequence[Group], summaries: Sequence[GroupSummary], lone_indices: Sequence[str]) -> Iterator[str]:
    yield from _on_units(summaries)
    yield from _on_languages(groups)
    yield from _on_settings(summaries)
    if lone_indices:
        yield f"Indices that only one group has are left out: {_listed(lone_indices)}."
    if any(part.is_pruned for group in groups for part in group.parts):
        yield "The rarest words and n-grams were forgotten to save memory, so the counts of rare key items may be low."
