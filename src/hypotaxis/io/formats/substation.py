"""SubStation Alpha subtitles, ASS and SSA, in one language or in both."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.io.format import Format, InputFile
from hypotaxis.io.reader import Reader
from hypotaxis.io.subtitle_cues import Cue, CueLine, cue_reader

if TYPE_CHECKING:
    from pysubs2 import SSAEvent

MIN_SHARED_TIME = 0.7  # of two events' whole time, for them to be one cue
_OPENING = "[script info]"
_DIALOGUE = "Dialogue:"
_DRAWING = regex.compile(
    r"""
    \{ [^{}]*? \\p[1-9] [^{}]*+ \}                  # from here on, the text is a shape's coordinates
    (?: [^{]++ | \{ (?! [^{}]*? \\p0 ) )*+
    """,
    regex.VERBOSE,
)
_OVERRIDE = regex.compile(r"\{[^{}]*\}")


def _events(file: InputFile) -> Iterator["SSAEvent"]:
    """The library gets one line at a time, so that a fault has a place, and a faulty style does no harm."""
    from pysubs2 import SSAFile
    from pysubs2.formats.substation import EVENT_FIELDS

    for number, line in enumerate(file.lines, 1):
        if not line.lstrip().startswith(_DIALOGUE):
            continue
        try:
            if line.count(",") < len(EVENT_FIELDS["ass"]) - 1:
                raise ValueError("it has too few fields")
            yield from SSAFile.from_string(line, "ssa" if "Marked=" in line.partition(",")[0] else "ass")
        except ValueError as error:
            raise InputError(f"{file.file.name}, line {number}: {error}. Mend it, or save the file as SRT.") from None


def _shown_lines(event: "SSAEvent") -> list[str]:
    text = _OVERRIDE.sub("", _DRAWING.sub("", event.text)).replace(r"\h", " ")
    return list(filter(None, map(str.strip, regex.split(r"\\[Nn]", text))))


def _are_simultaneous(first: "SSAEvent", second: "SSAEvent") -> bool:
    shared_time = min(first.end, second.end) - second.start
    return shared_time > MIN_SHARED_TIME * (max(first.end, second.end) - first.start)


def _read(file: InputFile) -> Reader:
    """Events that are shown together are one cue, since each language may have its own. A repeated one is an effect."""
    events = [event for event in _events(file) if _shown_lines(event)]
    style_ranks = {style: rank for rank, style in enumerate(dict.fromkeys(event.style for event in events))}
    groups: list[list[SSAEvent]] = []
    for event in sorted(events, key=lambda event: event.start):
        if not groups or not _are_simultaneous(groups[-1][0], event):
            groups.append([])
        groups[-1].append(event)

    cues = []
    for number, group in enumerate(groups, 1):
        group.sort(key=lambda event: style_ranks[event.style])
        texts = [text for lines in dict.fromkeys(tuple(_shown_lines(event)) for event in group) for text in lines]
        cues.append(Cue(str(number), [CueLine(position, text, text) for position, text in enumerate(texts)]))
    return cue_reader(cues, file.file.stem)


def _sniff(file: InputFile) -> bool:
    return file.text.start.lstrip()[: len(_OPENING)].lower() == _OPENING


SUBSTATION = Format("ASS", input_suffixes=(".ass", ".ssa"), sniff=_sniff, read=_read)
