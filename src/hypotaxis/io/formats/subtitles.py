"""SRT and WebVTT subtitles, in one language or with both in each cue."""

from hypotaxis.core.language import OTHER_LANGUAGE
from hypotaxis.io.format import Format, InputFile
from hypotaxis.io.reader import Reader, Row
from hypotaxis.io.subtitle_cues import TIMING, WEBVTT, lines_text, read_cues, split_languages, upper_language
from hypotaxis.io.subtitle_original import open_subtitles

_SNIFFED_LINES = 4


def _read(file: InputFile) -> Reader:
    """A cue is a segment. Where most cues have both languages, the upper one is the source."""
    cues = read_cues(file.lines)
    source = upper_language(cues)
    if source is None:
        rows = [Row(number, [lines_text(cue.lines)], cue.id) for number, cue in enumerate(cues, 1)]
        return Reader([file.file.stem], rows, "cue")
    rows = []
    for number, cue in enumerate(cues, 1):
        upper_text, lower_text = map(lines_text, split_languages(cue, source))
        rows.append(Row(number, [upper_text, lower_text], cue.id))
    return Reader([source, OTHER_LANGUAGE[source]], rows, "cue")


def _sniff(file: InputFile) -> bool:
    start = file.text.start
    return start.startswith(WEBVTT) or any(map(TIMING.match, start.strip().splitlines()[:_SNIFFED_LINES]))


SUBTITLES = Format("subtitles", input_suffixes=(".srt", ".vtt"), sniff=_sniff, read=_read, open_original=open_subtitles)
