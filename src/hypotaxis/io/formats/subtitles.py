"""SRT and WebVTT subtitles, in one language or with both in each cue."""

import html
from collections import Counter

import regex

from hypotaxis.core.language import Language, detect_language, join_lines
from hypotaxis.io.format import Format, InputFile
from hypotaxis.io.lines import Lines
from hypotaxis.io.reader import Reader, Row

_TIME = r"(?:\d+:)?\d{1,2}:\d\d(?:[.,:]\d{1,3})?"
TIMING = regex.compile(rf"\s*({_TIME})\s*-->\s*{_TIME}")
_TAG = regex.compile(
    rf"(?is)<rt>.*?(?:</rt>|(?=</ruby>))|</?(?:[biucv]|font|ruby|lang)(?:[ .][^<>]*)?>|<{_TIME}>|\{{\\[^{{}}]*\}}"
)


def _plain(line: str) -> str:
    """Only a reference that ends in a semicolon is one: R&D&notes has none."""
    return regex.sub(r"&#?\w{1,32};", lambda found: html.unescape(found[0]), _TAG.sub("", line)).strip()


def _cues(lines: Lines) -> list[tuple[str, list[str]]]:
    """Each cue's number, name or starting time, and its lines."""
    cues: list[tuple[str, list[str]]] = []
    inside, before, strict = False, "", next(iter(lines), "").startswith("WEBVTT")
    for line in lines:
        if timing := TIMING.match(line):
            named = before if not inside or before.isdecimal() else ""
            if named and inside:  # the empty line is missing
                cues[-1][1].pop()
            cues.append((named or timing[1], []))
            inside = True
        elif not line.strip():
            inside = inside and not cues[-1][1] and not strict  # some SRT files have an empty line after the timing
        elif inside:
            cues[-1][1].append(line)
        before = line.strip()
    return [(key, [text for line in own if (text := _plain(line))]) for key, own in cues]


def _halves(lines: list[str], first: Language) -> list[str]:
    """A name or a number has no language, so of cuts that fit equally well the most even is taken."""
    ours = [detect_language(line) == first for line in lines]
    cuts = range(1, len(lines)) if len(lines) > 1 and len(set(ours)) == 1 and ours[0] == (first == "en") else None
    cut = max(
        cuts or range(len(lines) + 1), key=lambda at: (sum(ours[:at]) - sum(ours[at:]), -abs(2 * at - len(lines)))
    )
    return [join_lines(lines[:cut]), join_lines(lines[cut:])]


def read_subtitles(lines: Lines) -> Reader:
    """A cue is a segment. Where most cues have both languages, the upper one is the source."""
    cues = [(key, own) for key, own in _cues(lines) if own]
    uppers = Counter(detect_language(own[0]) for _, own in cues if len(set(map(detect_language, own))) == 2)
    if 2 * uppers.total() <= len(cues):
        return Reader([lines.stem], [Row(at, [join_lines(own)], key) for at, (key, own) in enumerate(cues, 1)], "cue")
    first = uppers.most_common(1)[0][0]
    rows = [Row(at, [*_halves(own, first)], key) for at, (key, own) in enumerate(cues, 1)]
    return Reader(["zh", "en"] if first == "zh" else ["en", "zh"], rows, "cue")


def _sniff(file: InputFile) -> bool:
    start = file.text.start
    return start.startswith("WEBVTT") or any(map(TIMING.match, start.strip().splitlines()[:4]))


SUBTITLES = Format(
    "subtitles", input_suffixes=(".srt", ".vtt"), sniff=_sniff, read=lambda file: read_subtitles(file.lines)
)
