"""Folders from the released `train translator` still open, and translate as they did.

The archive holds them as commit c66495c wrote them, but for logs and pages. Each is a tiny network that knows twelve
pairs by heart. The two kinds differ in their files: an LSTM has weights for torch, and a Transformer is a Marian folder
with its conversion for CTranslate2.
"""

import pytest

import hypotaxis

CHINESE = ["我喜欢茶。", "他们喜欢音乐。"]
ENGLISH = ["I like tea.", "They like music."]


@pytest.mark.parametrize("name", ["grammar-translator", "transformer-translator"])
def test_it_translates(released, name):
    assert hypotaxis.translate(CHINESE, translator=released / name) == ENGLISH


@pytest.mark.parametrize("name", ["grammar-translator", "transformer-translator"])
def test_it_serves_as_a_parent(released, name, tmp_path):
    child = hypotaxis.train_translator(
        CHINESE, ENGLISH, parent=released / name, preset="tiny", steps=2, output=tmp_path / "child"
    )
    assert hypotaxis.translate(CHINESE, translator=child) == ENGLISH
