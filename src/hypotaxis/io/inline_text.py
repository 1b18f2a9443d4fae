"""Finds the codes that are spelt out in a text, such as HTML tags. Their markup is that spelling."""

from collections.abc import Callable, Iterable

import regex

from hypotaxis.core.language import join_lines
from hypotaxis.io.inline import Code, Inline, Role, Token, merge_runs
from hypotaxis.io.markup import LINE_BREAK_TAG, tag_pattern

WRAP_IN_SENTENCE = regex.compile(r"(?<=[\p{L},]) ?\n(?=\p{Ll})")
_TAG_NAME = regex.compile(r"</?(\w+)")


def find_codes(
    tokens: Inline, pattern: regex.Pattern[str], tokens_of: Callable[[regex.Match[str]], Iterable[Token]]
) -> list[Token]:
    """Puts `tokens_of` each match in its place, within the runs."""
    parts: list[Token] = []
    for token in tokens:
        if isinstance(token, Code):
            parts.append(token)
            continue
        position = 0
        for match in pattern.finditer(token.text):
            parts.append(token._replace(text=token.text[position : match.start()]))
            parts += tokens_of(match)
            position = match.end()
        parts.append(token._replace(text=token.text[position:]))
    return merge_runs(parts)


def tag_code(tag: str) -> Code:
    """The code of a tag such as `<b>`, `</b>` or `<br>`."""
    name = _TAG_NAME.match(tag)
    if LINE_BREAK_TAG.fullmatch(tag):
        return Code(Role.LITERAL, tag, "\n")
    if not name:
        return Code(Role.ANCHOR, tag)
    if tag.endswith("/>"):
        return Code(Role.VARIABLE, tag)
    return Code(Role.CLOSE if tag.startswith("</") else Role.OPEN, tag, pair=name[1].lower())


def find_tags(tokens: Inline) -> list[Token]:
    """Makes codes of the tags that `without_tags` takes out."""
    text = "".join(token.text for token in tokens)
    if "<" not in text:
        return list(tokens)
    return find_codes(tokens, tag_pattern(text), lambda match: [tag_code(match[0])])


def find_wraps(tokens: Inline, pattern: regex.Pattern[str] = WRAP_IN_SENTENCE) -> list[Token]:
    """Makes codes of the line breaks that only wrap a sentence. Each reads as a space, except beside Chinese."""

    def wrap(match: regex.Match[str]) -> list[Token]:
        neighbours = [match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]]
        is_spaced = not all(neighbours) or " " in join_lines(neighbours)
        return [Code(Role.WRAP, match[0], " " if is_spaced else "")]

    return find_codes(tokens, pattern, wrap)
