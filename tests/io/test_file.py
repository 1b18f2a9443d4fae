import gzip
import zipfile
from pathlib import Path

import pytest
from reading import read_rows

from hypotaxis import InputError


def test_archives_that_unpack_past_the_limit_are_refused(write, monkeypatch):
    monkeypatch.setattr("hypotaxis.io.file.ALWAYS_UNPACKED_BYTES", 1 << 16)
    write("a.gz", gzip.compress(b"\n" * 2_000_000))
    with zipfile.ZipFile("a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2_000_000)
    for name in "a.gz", "a.docx":
        with pytest.raises(InputError, match="limit of 100 times its size"):
            read_rows(Path(name))


def test_a_name_in_another_encoding_is_refused():
    with pytest.raises(InputError, match=r"The name a\?\.txt is not in this system's encoding"):
        read_rows(Path("a\udcd6.txt"))
