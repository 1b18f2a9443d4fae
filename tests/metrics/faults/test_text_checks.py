from types import SimpleNamespace

import pytest

from hypotaxis.metrics.faults.text_checks import _garbled_span, is_looping, is_untranslated


def test_a_loop_is_one_that_the_source_lacks():
    assert is_looping("门开了。", "The door the door the door the door opened.")
    assert is_looping("It opened.", "开开开开开开")
    assert is_looping("门开了。", "The door was opened. " * 3)
    assert not is_looping("不，不，不，不！", "No, no, no, no!")
    assert not is_looping("很好", "very very very good")


def test_a_copied_code_is_not_untranslated():
    assert is_untranslated("Open the door", "Open the door")
    assert not is_untranslated("www.example.org", "www.example.org")
    assert not is_untranslated("Open Photoshop", "打开Photoshop")


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "mac_roman", "cp437"])
@pytest.mark.parametrize("word", ["’", "我们"])
def test_utf8_that_was_read_in_a_western_encoding_is_found_in_its_place(word, encoding):
    garbled = word.encode().decode(encoding)
    start, end = _garbled_span(SimpleNamespace(text=f"See {garbled} here"))
    assert len("See ") <= start < end <= len(f"See {garbled}")


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("μm", "cp1252"), ("Ω", "cp1252"), ("π", "cp1252"), ("Привет", "cp1252"), ("où", "mac_roman")],
)
def test_garbled_symbols_and_other_scripts_are_found(word, encoding):
    assert _garbled_span(SimpleNamespace(text=f"5 ± 1 {word.encode().decode(encoding)}"))


@pytest.mark.parametrize(
    "text",
    [
        "“Un café…”",
        "“CAFÉ”",
        "l’école à São Paulo",
        "±5 °C, 3 µm²",
        "«Größe»",
        "pīnyīn lǜ é",
        "2√π ± 1",
        "«Île» ESPAÑA",
    ],
)
def test_accents_and_signs_are_not_garbled(text):
    assert _garbled_span(SimpleNamespace(text=text)) is None
