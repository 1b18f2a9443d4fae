"""SRT and WebVTT subtitles, in one language or with both in each cue.

The cues are read here and not by pysubs2, which drops their numbers and names, and takes WebVTT's names and notes for
text of the cue before them.
"""

import html
from collections import Counter
from typing import NamedTuple

import regex

from hypotaxis.core.language import OTHER_LANGUAGE, Language, detect_language, join_lines
from hypotaxis.io.format import Format, InputFile
from hypotaxis.io.lines import Lines
from hypotaxis.io.reader import Reader, Row

_WEBVTT = "WEBVTT"
_SNIFFED_LINES = 4
_TIME = r"(?:\d+:)?\d{1,2}:\d\d(?:[.,:]\d{1,3})?"
_TIMING = regex.compile(rf"\s*(?<start>{_TIME})\s*-->\s*{_TIME}")
_TAG = regex.compile(
    rf"""
      <rt> .*? (?: </rt> | (?=</ruby>) )                        # a pronunciation guide, with its text
    | </? (?: [biucv] | font | ruby | lang ) (?: [ .][^<>]* )? >
    | <{_TIME}>                                                 # when the next word is spoken
    | \{{ \\ [^{{}}]* \}}                                       # a SubStation override, such as a position
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.DOTALL,
)
_CHARACTER_REFERENCE = regex.compile(r"&#?\w{1,32};")  # only with its semicolon: `R&D&notes` holds none


class _Cue(NamedTuple):
    id: str  # its number, its name or its starting time
    lines: list[str]


def _plain_text(line: str) -> str:
    return _CHARACTER_REFERENCE.sub(lambda match: html.unescape(match[0]), _TAG.sub("", line)).strip()


def _raw_cues(lines: Lines) -> list[_Cue]:
    is_webvtt = next(iter(lines), "").startswith(_WEBVTT)
    cues: list[_Cue] = []
    in_cue = False
    previous_line = ""
    for line in lines:
        if timing := _TIMING.match(line):
            if not in_cue:
                cue_id = previous_line
            elif previous_line.isdecimal():  # the empty line is missing, so the number went to the cue before
                cue_id = previous_line
                cues[-1].lines.pop()
            else:
                cue_id = ""
            cues.append(_Cue(cue_id or timing["start"], []))
            in_cue = True
        elif in_cue and line.strip():
            cues[-1].lines.append(line)
        elif in_cue and (is_webvtt or cues[-1].lines):  # some SRT files have an empty line after the timing
            in_cue = False
        previous_line = line.strip()
    return cues


def _read_cues(lines: Lines) -> list[_Cue]:
    """The cues that have text, without their tags."""
    cues = (_Cue(cue.id, list(filter(None, map(_plain_text, cue.lines)))) for cue in _raw_cues(lines))
    return [cue for cue in cues if cue.lines]


def _split_languages(lines: list[str], upper_language: Language) -> list[str]:
    """Cuts a cue's lines into the upper language's text and the lower one's.

    A name or a number passes for English on either side. So a cue that seems all English is cut too, and of cuts that
    fit equally well the most even is taken.
    """
    languages = list(map(detect_language, lines))
    is_upper = [language == upper_language for language in languages]

    def fit(cut: int) -> tuple[int, int]:
        return sum(is_upper[:cut]) - sum(is_upper[cut:]), -abs(2 * cut - len(lines))

    seems_english = len(lines) > 1 and set(languages) == {"en"}
    cut = max(range(1, len(lines)) if seems_english else range(len(lines) + 1), key=fit)
    return [join_lines(lines[:cut]), join_lines(lines[cut:])]


def _read(file: InputFile) -> Reader:
    """A cue is a segment. Where most cues have both languages, the upper one is the source."""
    cues = _read_cues(file.lines)
    bilingual_cues = [cue for cue in cues if len(set(map(detect_language, cue.lines))) == 2]
    if 2 * len(bilingual_cues) <= len(cues):
        rows = [Row(number, [join_lines(cue.lines)], cue.id) for number, cue in enumerate(cues, 1)]
        return Reader([file.file.stem], rows, "cue")
    ((source, _),) = Counter(detect_language(cue.lines[0]) for cue in bilingual_cues).most_common(1)
    rows = [Row(number, [*_split_languages(cue.lines, source)], cue.id) for number, cue in enumerate(cues, 1)]
    return Reader([source, OTHER_LANGUAGE[source]], rows, "cue")


def _sniff(file: InputFile) -> bool:
    start = file.text.start
    return start.startswith(_WEBVTT) or any(map(_TIMING.match, start.strip().splitlines()[:_SNIFFED_LINES]))


SUBTITLES = Format("subtitles", input_suffixes=(".srt", ".vtt"), sniff=_sniff, read=_read)
