"""Samples and shorthands for the tests of reading files."""

from pathlib import Path

from hypotaxis.io.parallel import ParallelText

PAIRS = [["门开了。", "The door opened."], ["灯灭了。", "The light went out."]]  # what every sample holds
SAMPLES = Path(__file__).parent / "io" / "samples"


def sample(name):
    return (SAMPLES / name).read_text("utf-8")


def read_rows(source, *translations, **options):
    return [row.cells for row in ParallelText(source, translations, **options)]


def tsv(table):
    return "".join("\t".join(cells) + "\n" for cells in table)
