"""Parses Markdown with markdown-it-py, and mends what its rules do to Chinese."""

from collections.abc import Iterator

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from hypotaxis.core.errors import InputError

MAX_NESTING = 100  # the library drops what lies deeper
# The rules see no emphasis in `**注意：**请`, where a mark stands inside the stars and a letter outside.
STRAY_EMPHASIS = regex.compile(r"\*\*(?=[\p{Han}“（《「])|(?<=[\p{Han}，。！？：；”）》」])\*\*")
TASK_BOX = regex.compile(r"^\[[ xX]\] ")
_PROSE_LINE = regex.compile(r"[^=#{};]*(?:[。！？…][”’」）]*|\p{L}{2}[.!?][\"”]?)")


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
    return parser.use(front_matter_plugin).use(footnote_plugin, inline=False, move_to_end=False)


def _with_indented_prose(parser: MarkdownIt, tokens: list[Token]) -> Iterator[Token]:
    """Chinese paragraphs are often indented, which makes them code. Each line of such a block becomes a paragraph."""
    for token in tokens:
        lines = list(map(str.strip, token.content.split("\n"))) if token.type == "code_block" else []
        if not (token.map and lines and all(map(_PROSE_LINE.fullmatch, filter(None, lines)))):
            yield token
            continue
        for number, line in enumerate(lines, token.map[0]):
            for part in parser.parse(line):
                part.map = [number, number + 1]
                yield part


def parse_markdown(text: str, name: str) -> list[Token]:
    """Returns the blocks. The `children` of an `inline` one are its text and marks."""
    parser = _parser()
    tokens = list(_with_indented_prose(parser, parser.parse(text.removeprefix("\ufeff"))))
    if any(token.level >= MAX_NESTING - 1 for token in tokens):
        raise InputError(f"{name} nests lists or quotations past the limit of {MAX_NESTING} levels. Flatten them.")
    return tokens


def render_markdown(text: str, name: str) -> str:
    """Returns HTML, with each footnote where the text has it."""
    tokens = [token for token in parse_markdown(text, name) if not token.type.startswith("footnote")]
    for token in tokens:
        for child in token.children or ():
            if child.type == "text":
                child.content = TASK_BOX.sub("", STRAY_EMPHASIS.sub("", child.content))
    parser = _parser()
    return parser.renderer.render(tokens, parser.options, {})
