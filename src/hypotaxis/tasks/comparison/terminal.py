"""A comparison for a person at a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from hypotaxis.core.display import printable, signature_line, terminal_table
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.tasks.comparison.findings import findings, format_value, is_significant
from hypotaxis.tasks.comparison.measures import SECTION_TITLES
from hypotaxis.tasks.comparison.summary import GroupComparison, significant
from hypotaxis.tasks.comparison.vocabulary import KIND_TITLES

MAX_ITEMS = 8  # of one kind, for each group
MAX_GROUPS = 12  # the page and the workbook have any more


def _sections(comparison: GroupComparison) -> Iterator[list[list[str]]]:
    """Outcomes are many, so only those that differ are shown."""
    groups = comparison["groups"][:MAX_GROUPS]
    yield [
        ["Side", *(group["side"] for group in groups)],
        ["Language", *(LANGUAGE_NAMES[group["language"]] if group["language"] else "–" for group in groups)],
        ["Words", *(f"{group['words']:,}" for group in groups)],
        ["Units of the tests", *(f"{group['units']:,} {group['unit']}" for group in groups)],
    ]
    differing = {contrast["measure"] for contrast in significant(comparison)}
    for section, title in SECTION_TITLES.items():
        rows = [
            [
                f"  {measure['title']}{' *' if key in differing else ''}",
                *(format_value(group["measures"].get(key), measure["digits"]) for group in groups),
            ]
            for key, measure in comparison["measures"].items()
            if measure["section"] == section and (section != "outcomes" or key in differing)
        ]
        if rows:
            yield [[title, *[""] * len(groups)], *rows]


def _key_item_lines(comparison: GroupComparison) -> Iterator[str]:
    for kind, title in KIND_TITLES.items():
        for group in comparison["groups"][:MAX_GROUPS]:
            items = [item for item in comparison["key_items"] if (item["kind"], item["group"]) == (kind, group["name"])]
            if items:
                names = (item["item"] + (" *" if is_significant(item) else "") for item in items[:MAX_ITEMS])
                yield f"{title} of {group['name']}: {', '.join(names)}"


def show_comparison(comparison: GroupComparison) -> RenderableType:
    names = [group["name"] for group in comparison["groups"]]
    lead, sentences = findings(comparison)
    notes = comparison["notes"]
    if len(names) > MAX_GROUPS:
        notes = [*notes, f"The table has {MAX_GROUPS} of {len(names)} groups. For all, give -o a workbook or a page."]
    paragraphs = [
        [lead, *(f"- {sentence}" for sentence in sentences)],
        list(_key_item_lines(comparison)),
        notes,
    ]
    signatures = dict.fromkeys(signature for group in comparison["groups"] for signature in group["signatures"])
    text = "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
    table = terminal_table(["* significant", *names[:MAX_GROUPS]], *_sections(comparison))
    return Group(table, Text(printable(text)), Text(), *map(signature_line, signatures))
