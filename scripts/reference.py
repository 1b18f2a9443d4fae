"""Writes the pages that are derived from the code, docs/indices.md and docs/api.md: python scripts/reference.py"""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import hypotaxis
from hypotaxis.core.language import LANGUAGE_NAMES
from hypotaxis.core.options import Options, accepted_options
from hypotaxis.metrics.indices.catalogue import FAMILIES

DOCS = Path(__file__).parents[1] / "docs"
_NOTICE = "<!-- Made by scripts/reference.py -->"
_LINE_LENGTH = 110
_TABLE_HEADS = {"Args": "Argument", "Attributes": "Attribute", "Raises": "Raises"}
_SECTION = re.compile(r"^(Args|Attributes|Raises|Returns|Yields):\n((?:    .*\n?)+)", re.MULTILINE)
_ENTRY = re.compile(r"^(\S+): (.*(?:\n    .*)*)", re.MULTILINE)


def indices_page() -> Iterator[str]:
    """Yields a table of the families, and then a section for each."""
    yield f"# The indices\n\n{_NOTICE}"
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


def _section_as_markdown(section: re.Match[str]) -> str:
    title = section[1]
    body = textwrap.dedent(section[2])
    if title not in _TABLE_HEADS:
        return f"**{title}:** {' '.join(body.split())}\n"
    rows = [f"| `{name}` | {' '.join(text.split())} |\n" for name, text in _ENTRY.findall(body) if name != "**options"]
    return f"| {_TABLE_HEADS[title]} | |\n|---|---|\n{''.join(rows)}"


def _documentation(public: object) -> str:
    return _SECTION.sub(_section_as_markdown, inspect.getdoc(public) or "").rstrip()


def _signature(function: object) -> str:
    """Returns the signature as the source has it, without the types of the arguments."""
    definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    for node in ast.walk(definition.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    arguments = ast.unparse(definition.args).removeprefix("self").removeprefix(", ")
    return f"{definition.name}({arguments}) -> {ast.unparse(definition.returns)}"


def _function_section(function: object) -> Iterator[str]:
    yield textwrap.fill(_signature(function), _LINE_LENGTH, initial_indent=" " * 4, subsequent_indent=" " * 8)
    yield f"\n{_documentation(function)}"
    if options := accepted_options(function):
        yield f"\n[Options](#options): {', '.join(f'`{name}`' for name in sorted(options))}."


def _class_section(public: type) -> Iterator[str]:
    yield _documentation(public)
    members = [member for name, member in vars(public).items() if not name.startswith("_")]
    methods = [member for member in members if inspect.isfunction(member) and member.__doc__]
    if methods:
        yield "\n| Method | |\n|---|---|"
    for method in methods:
        yield f"| `{_signature(method)}` | {' '.join(method.__doc__.split())} |"


def api_page() -> Iterator[str]:
    """Yields a section for each public function and class."""
    names = sorted((name for name in hypotaxis.__all__ if not name.startswith("_")), key=str.swapcase)
    yield f"# Python reference\n\n{_NOTICE}"
    yield "These are all the public names of `hypotaxis`. [Commands](commands.md) has examples. A file is given as a"
    yield "`Path`; a string is always text, a list holds its lines, and a DataFrame is a [table](files.md#input)."
    yield "Records and summaries are plain dicts, whose keys are declared in"
    yield "[`core/records.py`](../src/hypotaxis/core/records.py) and"
    yield "[`results/summary.py`](../src/hypotaxis/results/summary.py).\n"
    yield ", ".join(f"[`{name}`](#{name.lower()})" for name in names)
    yield f"\n## Options\n\n{_documentation(Options)}"
    for name in names:
        public = getattr(hypotaxis, name)
        yield f"\n## {name}\n"
        yield from _class_section(public) if inspect.isclass(public) else _function_section(public)


def pages() -> dict[Path, str]:
    makers = {"indices.md": indices_page, "api.md": api_page}
    return {DOCS / name: "\n".join(maker()) + "\n" for name, maker in makers.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
