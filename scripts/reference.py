"""Writes docs/indices.md from the indices' declarations: python scripts/reference.py"""

from collections.abc import Iterator
from pathlib import Path

from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.metrics.indices.catalogue import FAMILIES

PAGE = Path(__file__).parents[1] / "docs" / "indices.md"


def lines() -> Iterator[str]:
    """Yields the page: a table of the families, and then a section for each."""
    yield "# The indices\n\n<!-- Made by scripts/reference.py -->"
    yield "[Indices and grades](grading.md) says how to get them. `--measures` takes each set's name, and each key.\n"
    yield "| Set | | Language | Indices |\n|---|---|---|--:|"
    for family in FAMILIES:
        language = LANGUAGE_NAMES[family.language] if family.language else "both"
        yield f"| [`{family.name}`](#{family.name}) | {family.title} | {language} | {len(family.indices)} |"
    for family in FAMILIES:
        yield f"\n## {family.name}\n\n{family.note}\n\n| Key | Meaning |\n|---|---|"
        for index in family.indices:
            meaning = index.meaning if index.title == index.key else f"{index.title}: {index.meaning}"
            yield f"| `{index.key}` | {meaning} |"


if __name__ == "__main__":
    PAGE.write_text("\n".join(lines()) + "\n", "utf-8")
