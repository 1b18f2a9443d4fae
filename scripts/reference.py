"""Writes docs/indices.md from the indices' declarations: python scripts/reference.py"""

from collections.abc import Iterator
from pathlib import Path

from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.metrics.indices.catalogue import FAMILIES

PAGE = Path(__file__).parents[1] / "docs" / "indices.md"


def lines() -> Iterator[str]:
    yield "# The indices\n\n<!-- Made by scripts/reference.py -->"
    yield "[Indices and grades](grading.md) says how to get them. `--measures` takes each set's name, and each key.\n"
    yield "| Set | | Language | Indices |\n|---|---|---|--:|"
    for own in FAMILIES:
        yield f"| [`{own.name}`](#{own.name}) | {own.title} | {LANGUAGE_NAMES.get(own.language, 'both')} | {len(own.indices)} |"
    for own in FAMILIES:
        yield f"\n## {own.name}\n\n{own.note}\n\n| Key | Meaning |\n|---|---|"
        for index in own.indices:
            yield f"| `{index.key}` | {f'{index.title}: ' * (index.title != index.key)}{index.meaning} |"


if __name__ == "__main__":
    PAGE.write_text("\n".join(lines()) + "\n", "utf-8")
