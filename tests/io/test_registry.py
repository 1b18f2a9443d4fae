import gzip
import lzma
import re
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from reading import PAIRS, read_rows, sample

import hypotaxis.io.format
import hypotaxis.io.formats
from hypotaxis import InputError
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.reader import Reader, Row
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
    "is XML, but not": '<?xml version="1.0"?><resources/>',
    "one JSON array": '[{"zh": "门"}]',
    "line 3: not valid JSON": sample("pairs.jsonl") + "{",
    "line 1: nested past the limit": '{"a": ' + "[" * 5_000 + "\n",
    "Parquet file that is damaged": b"PAR1 and no more",
    "no <seg>": sample("pairs.tmx").replace("<seg>", "").replace("</seg>", ""),
    "a PDF that is damaged": b"%PDF-1.7",
    "damaged or cut short": gzip.compress(sample("pairs.tmx").encode())[:-30],
    "damaged .* save it again": b"PK\x03\x04 and no more",
}
DOCSTRING_EXAMPLE = re.compile(r"(?ms)^    from .*^    ARROWS = .*?$")
ARROWS_MODULE = dedent(DOCSTRING_EXAMPLE.search(hypotaxis.io.format.__doc__)[0])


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
    """Puts the example in the docstring of `io/format.py` into the package of formats."""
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


def test_the_example_format_reads_back_two_translations_and_a_line_break(arrows_format):
    hypotaxis.analyze(["门开了。"], ["The door\nopened."], ["It opened."], output="out.arrows", jobs=1)
    assert read_rows(Path("out.arrows")) == [["门开了。", "The door opened.", "It opened."]]


def test_the_example_format_fills_short_and_blank_lines(write, arrows_format):
    path = write("in.arrows", "门 => door\n\n窗\n")
    assert read_rows(path) == [["门", "door"], ["", ""], ["窗", ""]]


@pytest.mark.parametrize("cells", [[""], ["窗"], ["窗", "window", "pane"]])
def test_a_row_of_another_width_is_refused_with_its_line(write, monkeypatch, cells):
    reader = Reader(["source", "translation"], [Row(1, ["门", "door"]), Row(2, cells)], "line")
    monkeypatch.setattr("hypotaxis.io.input.read_file", lambda *_: reader)
    with pytest.raises(InputError, match=f"line 2: the number of texts is {len(cells)}, not 2"):
        ParallelText(write("in.txt", "门"))
