"""Samples and shorthands for the tests of reading files."""

from pathlib import Path

import openpyxl

from hypotaxis.pipeline.reading import open_texts

PAIRS = [["门开了。", "The door opened."], ["灯灭了。", "The light went out."]]  # what every sample holds
SAMPLES = Path(__file__).parent / "io" / "samples"


def sample(name):
    return (SAMPLES / name).read_text("utf-8")


def read_rows(source, *translations, **options):
    return [row.cells for row in open_texts(source, translations, **options)]


def tsv(table):
    return "".join("\t".join(cells) + "\n" for cells in table)


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for cells in rows:
            sheet.append(cells)
    book.save(name)
    return Path(name)


LAYOUTS = Path(__file__).parent / "io" / "layout" / "samples"
FOUR_PAIRS = [  # what most of those hold
    ["雨停了。", "The rain stopped."],
    ["天黑了。", "It got dark."],
    ["门开了。", "The door opened."],
    ["他走了。", "He left."],
]
