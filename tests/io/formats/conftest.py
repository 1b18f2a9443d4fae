import pytest
from toy_translator import use_toy_translator

import hypotaxis


@pytest.fixture
def translator(monkeypatch):
    return use_toy_translator(monkeypatch)


@pytest.fixture
def written_back(write, translator):
    """Translates a text file into one of its kind, and returns the text of that."""

    def written_back(name, text, **options):
        source = write(name, text)
        output = source.with_stem("draft")
        hypotaxis.translate(source, output=output, jobs=1, **options)
        return output.read_bytes().decode()

    return written_back
