import gzip
import lzma
import sys
from pathlib import Path

import pytest
from reading import PAIRS, read_rows, sample

import hypotaxis.io.formats
from hypotaxis import InputError
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.registry import all_formats

SAMPLE_IDS = {
    "pairs.tmx": ["a", "b"],
    "version_1.xlf": ["a", "b"],
    "pairs.sdlxliff": ["u/1", "u/2"],
    "version_2.xliff": ["u/1", "u/2"],
    "wmt.xml": ["1", "2"],
    "pairs.po": ["a", "b.py:3"],
    "pairs.srt": ["1", "2"],
    "pairs.vtt": ["a", "00:02.000"],
    "pairs.jsonl": ["a", "b"],
}
ENCODERS = {
    "utf-8": str.encode,
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf with a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}
UNREADABLE = {  # by the message that each gets
    "holds the languages en-us, fr, de-cn": sample("pairs.tmx").replace("zh", "de"),
    "languages zh-Hans, ja": sample("version_2.xliff").replace('trgLang="en"', 'trgLang="ja"'),
    "into the language be": sample("pairs.po").replace("Language: en", "Language: be"),
    "not well-formed XML": sample("pairs.tmx")[:-20],
    "TBX termbase": '<?xml version="1.0"?><martif/>',
    "XML or HTML": "<!DOCTYPE html><p>门",
    "one JSON array": '[{"zh": "门"}]',
    "line 3: not valid JSON": sample("pairs.jsonl") + "{",
    "line 1: nested past the limit": '{"a": ' + "[" * 5_000 + "\n",
    "a PDF": b"%PDF-1.7",
    "damaged or cut short": gzip.compress(sample("pairs.tmx").encode())[:-30],
    "damaged .* save it again": b"PK\x03\x04 and no more",
}
ARROWS_MODULE = r"""
from contextlib import contextmanager

from hypotaxis.io.format import Format
from hypotaxis.io.reader import Reader, Row


def read(file):
    rows = [Row(number, line.split(" => ")) for number, line in enumerate(file.lines, 1)]
    return Reader(["source", "translation"], rows, "line")


@contextmanager
def write_parallel(file):
    yield lambda unit: file.write(" => ".join(text for _, text in unit.sides).encode() + b"\n")


ARROWS = Format("Arrows", (".arrows",), read=read, write_parallel=write_parallel)
"""


@pytest.mark.parametrize("encoder", ENCODERS)
@pytest.mark.parametrize("name", SAMPLE_IDS)
def test_each_format_gives_its_pairs_and_ids_whatever_its_name(write, name, encoder):
    content = ENCODERS[encoder](sample(name))
    for saved_name in name.upper(), "no_suffix":
        rows = list(ParallelText(write(saved_name, content)))
        assert [row.cells for row in rows] == PAIRS
        assert [row.id for row in rows] == SAMPLE_IDS[name]


@pytest.mark.parametrize("message", UNREADABLE)
def test_what_cannot_be_read_says_why(write, message):
    with pytest.raises(InputError, match=message):
        read_rows(write("a", UNREADABLE[message]))


def test_no_two_formats_claim_one_suffix():
    suffixes = [suffix for format in all_formats() for suffix in format.suffixes + format.input_suffixes]
    assert len(suffixes) == len(set(suffixes))


@pytest.fixture
def arrows_format(write, monkeypatch):
    """Puts one more module into the package of formats."""
    folder = write("more_formats/arrows.py", ARROWS_MODULE).parent.absolute()
    monkeypatch.setattr(hypotaxis.io.formats, "__path__", [*hypotaxis.io.formats.__path__, str(folder)])
    all_formats.cache_clear()
    yield
    all_formats.cache_clear()
    sys.modules.pop("hypotaxis.io.formats.arrows", None)


def test_a_new_format_needs_only_its_module(write, arrows_format):
    text = "".join(f"{source} => {target}\n" for source, target in PAIRS)
    path = write("in.arrows", text)
    assert read_rows(path) == PAIRS
    hypotaxis.analyze(path, output="out.arrows", jobs=1)
    assert Path("out.arrows").read_text("utf-8") == text
