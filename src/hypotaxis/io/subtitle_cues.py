"""The cues of SRT and WebVTT subtitles.

They are read here and not by pysubs2, which drops their numbers and names, and takes WebVTT's names and notes for text
of the cue before them.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from hypotaxis.core.language import OTHER_LANGUAGE, Language, detect_language, join_lines
from hypotaxis.io.lines import Lines
from hypotaxis.io.markup import unescape
from hypotaxis.io.reader import Reader, Row

WEBVTT = "WEBVTT"
MAX_ROLLED_LINES = 4  # that a rolling caption keeps on the screen
TIME = r"(?:\d+[:：])?\d{1,2}[:：]\d{1,2}(?:[.,:，]\d{1,3})?"
TIMING = regex.compile(
    rf"""\s* (?<start>{TIME}) \s*
         (?: --> | (?<= [.,，]\d{{3}} \s* ) -> )   # a short arrow, only after a time that is surely a cue's
         \s* {TIME}""",
    regex.VERBOSE,
)
TAG = regex.compile(
    rf"""
      (?<ruby> <rt> .*? (?: </rt> | (?=</ruby>) ) | </?ruby> )  # a pronunciation guide, with its text
    | </? (?: [biucv] | font | ruby | lang ) (?: [ .][^<>]* )? >
    | (?<time> <{TIME}> )                                       # when the next word is spoken
    | \{{ \\ [^{{}}]* \}}                                       # a SubStation override, such as a position
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.DOTALL,
)


class CueLine(NamedTuple):
    position: int  # among the file's lines, from 0
    raw: str
    text: str  # without its tags


class Cue(NamedTuple):
    id: str  # its number, its name or its starting time
    lines: list[CueLine]


def lines_text(lines: Sequence[CueLine]) -> str:
    return join_lines(line.text for line in lines)


def is_webvtt(lines: Lines) -> bool:
    return next(iter(lines), "").startswith(WEBVTT)


def _pop_next_number(cue: Cue, timing_position: int) -> str:
    """Takes from a cue the number of the next one, which is just above its timing or else set off from this text."""
    if not cue.lines or not cue.lines[-1].text.isdecimal():
        return ""
    last_position = cue.lines[-1].position
    is_set_off = len(cue.lines) > 1 and cue.lines[-2].position < last_position - 1
    return cue.lines.pop().text if is_set_off or last_position == timing_position - 1 else ""


def read_cues(lines: Lines) -> list[Cue]:
    """The cues that have text. One of SRT goes on to the next, and one of WebVTT to an empty line."""
    ends_at_empty_line = is_webvtt(lines)
    cues: list[Cue] = []
    in_cue = False
    previous_line = ""
    for position, line in enumerate(lines):
        if timing := TIMING.match(line):
            cue_id = _pop_next_number(cues[-1], position) if in_cue else previous_line
            cues.append(Cue(cue_id or timing["start"], []))
            in_cue = True
        elif in_cue and line.strip():
            cues[-1].lines.append(CueLine(position, line, unescape(TAG.sub("", line)).strip()))
        elif ends_at_empty_line and (not line or (cues and cues[-1].lines)):  # YouTube's cues open with a space
            in_cue = False
        previous_line = line.strip()
    return [cue for cue in cues if any(line.text for line in cue.lines)]


def _languages(cue: Cue) -> list[Language]:
    return [detect_language(line.text) for line in cue.lines if line.text]


def upper_language(cues: Sequence[Cue]) -> Language | None:
    """The language of the upper lines, if most cues have both languages."""
    openings = [languages[0] for languages in map(_languages, cues) if len(set(languages)) == 2]
    return Counter(openings).most_common(1)[0][0] if 2 * len(openings) > len(cues) else None


def split_languages(cue: Cue, upper: Language) -> tuple[list[CueLine], list[CueLine]]:
    """Cuts a cue's lines into those of the upper language and those of the lower one.

    A name or a number passes for English on either side. So a cue that seems all English is cut too, and of cuts that
    fit equally well the most even is taken.
    """
    lines = [line for line in cue.lines if line.text]
    languages = _languages(cue)
    is_upper = [language == upper for language in languages]

    def fit(cut: int) -> tuple[int, int]:
        return sum(is_upper[:cut]) - sum(is_upper[cut:]), -abs(2 * cut - len(lines))

    seems_english = len(lines) > 1 and set(languages) == {"en"}
    cut = max(range(1, len(lines)) if seems_english else range(len(lines) + 1), key=fit)
    return lines[:cut], lines[cut:]


def _carried_count(previous: Cue, cue: Cue) -> int:
    """How many lines at the top of a cue were the last of the one before."""
    shown = [line.text.split() for line in previous.lines[-MAX_ROLLED_LINES:]]
    texts = [line.text.split() for line in cue.lines]
    return next((count for count in range(len(shown), 0, -1) if shown[-count:] == texts[:count]), 0)


def without_rolled_lines(cues: Sequence[Cue]) -> Sequence[Cue]:
    """Keeps each line once, if the captions roll: most cues repeat the line before, above a new one or alone."""
    counts = [0, *(_carried_count(previous, cue) for previous, cue in pairwise(cues))]
    scrolls = any(0 < count < len(cue.lines) for count, cue in zip(counts, cues, strict=False))
    if not scrolls or 2 * sum(map(bool, counts)) < len(cues):
        return cues
    unrolled = (cue._replace(lines=cue.lines[count:]) for count, cue in zip(counts, cues, strict=True))
    return [cue for cue in unrolled if lines_text(cue.lines)]


def cue_reader(cues: Sequence[Cue], stem: str) -> Reader:
    """A cue is a segment. Where most cues have both languages, the upper one is the source."""
    source = upper_language(cues)
    if source is None:
        rows = [Row(number, [lines_text(cue.lines)], cue.id) for number, cue in enumerate(cues, 1)]
        return Reader([stem], rows, "cue")
    rows = []
    for number, cue in enumerate(cues, 1):
        upper_text, lower_text = map(lines_text, split_languages(cue, source))
        rows.append(Row(number, [upper_text, lower_text], cue.id))
    return Reader([source, OTHER_LANGUAGE[source]], rows, "cue")
