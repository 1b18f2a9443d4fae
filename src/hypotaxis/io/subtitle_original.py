"""Writes subtitles again with drafts for their text. Numbers, timings, positions, styles and notes stay."""

import html
from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

import regex

from hypotaxis.core.language import OTHER_LANGUAGE
from hypotaxis.io.format import InputFile
from hypotaxis.io.inline import Code, Inline, Role, Run, Token, plain_text
from hypotaxis.io.inline_text import find_codes, find_wraps, tag_code
from hypotaxis.io.markup import unescape
from hypotaxis.io.original import DraftRequest, Drafts, Original, target_language
from hypotaxis.io.reader import Row
from hypotaxis.io.splicing import Edit, line_starts, splice
from hypotaxis.io.subtitle_cues import (
    TAG,
    CueLine,
    is_webvtt,
    lines_text,
    read_cues,
    split_languages,
    upper_language,
)

_WRAP = regex.compile(
    r"""
    (?<! [.!?。！？…♪\])）] (?:<[^<>]*>)* )   # not after a sentence
    \n
    (?! (?:<[^<>]*>)* [-–—] | <v\b )          # nor before another speaker
    """,
    regex.VERBOSE,
)


class _Sides(NamedTuple):
    """The lines of a cue in each language. Either may have none."""

    source: list[CueLine]
    target: list[CueLine]


def _tag_tokens(match: regex.Match[str]) -> list[Token]:
    """A pronunciation guide means nothing in a translation."""
    if match["ruby"]:
        return []
    return [Code(Role.ANCHOR, match[0], keeps_order=True) if match["time"] else tag_code(match[0])]


def _tokens(lines: Sequence[CueLine]) -> list[Token]:
    wrapped = find_wraps([Run("\n".join(line.raw.strip() for line in lines))], _WRAP)
    tokens = find_codes(wrapped, TAG, _tag_tokens)
    return [Run(unescape(token.text)) if isinstance(token, Run) else token for token in tokens]


def _draft_lines(tokens: Inline, escapes: bool) -> list[str]:
    """None is empty, since that would end the cue."""
    parts = []
    for token in tokens:
        if isinstance(token, Code):
            parts.append(token.markup)
        else:
            parts.append(html.escape(token.text, quote=False) if escapes else token.text)
    return [line.strip() for line in "".join(parts).splitlines() if line.strip()]


def open_subtitles(file: InputFile, request: DraftRequest) -> Original:
    """A draft takes its source's place. In subtitles that are or become bilingual, it stands beside it."""
    cues = read_cues(file.lines)
    upper = upper_language(cues)
    target_is_upper = upper is not None and request.to == upper
    rows = []
    sides = []
    for number, cue in enumerate(cues, 1):
        first, second = split_languages(cue, upper) if upper else (cue.lines, [])
        source, target = (second, first) if target_is_upper else (first, second)
        tokens = _tokens(source)
        settled = ("unconfirmed", lines_text(target)) if target else None
        rows.append(Row(number, [plain_text(tokens)], cue.id, settled=settled, tokens=tokens))
        sides.append(_Sides(source, target))
    to = target_language(file.file.name, request.to or (OTHER_LANGUAGE[upper] if upper else None), [], rows)

    text = file.text.read()
    starts = line_starts(text)
    escapes = is_webvtt(file.lines)

    def span(lines: Sequence[CueLine]) -> tuple[int, int]:
        return starts[lines[0].position], starts[lines[-1].position] + len(lines[-1].raw)

    def edit(cue_sides: _Sides, tokens: Inline) -> Edit:
        start, end = span(cue_sides.target or cue_sides.source)
        newline = "\r\n" if text.endswith("\r\n", 0, start) else "\n"  # as after the line above
        draft = newline.join(_draft_lines(tokens, escapes))
        if cue_sides.target or not (upper or request.bilingual):
            return Edit(start, end, draft)
        return Edit(start, start, draft + newline) if target_is_upper else Edit(end, end, newline + draft)

    def write(output: BinaryIO, drafts: Drafts) -> None:
        edits = [edit(sides[index], draft.tokens) for index, draft in drafts.items() if draft.target != draft.source]
        output.write(splice(text, edits).encode())

    return Original(to, rows, write, suffixes=(".vtt",) if escapes else (".srt",))
