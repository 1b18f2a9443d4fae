"""SRT and WebVTT subtitles, in one language or with both in each cue."""

from hypotaxis.io.format import Format, InputFile
from hypotaxis.io.reader import Reader
from hypotaxis.io.subtitle_cues import TIMING, WEBVTT, cue_reader, read_cues, without_rolled_lines
from hypotaxis.io.subtitle_original import open_subtitles

_SNIFFED_LINES = 4


def _read(file: InputFile) -> Reader:
    return cue_reader(without_rolled_lines(read_cues(file.lines)), file.file.stem)


def _sniff(file: InputFile) -> bool:
    start = file.text.start
    return start.startswith(WEBVTT) or any(map(TIMING.match, start.strip().splitlines()[:_SNIFFED_LINES]))


SUBTITLES = Format("subtitles", input_suffixes=(".srt", ".vtt"), sniff=_sniff, read=_read, open_original=open_subtitles)
