"""A folder from the released `train parser` still opens, and parses as it did.

The archive holds it as commit c66495c wrote it: a tiny network for each language, which has learned two sentences by
heart, an empty lexicon, and that commit's linker. `parser_2` is the same in format 2, with one network for both.
"""

import pytest

import hypotaxis

CHINESE = "老师打开了门。"
ENGLISH = "The teacher opened the doors."


@pytest.mark.parametrize("folder", ["parser", "parser_2"])
def test_it_parses_both_languages(released, folder):
    chinese, english = hypotaxis.parse([CHINESE, ENGLISH], model=released / folder)
    assert chinese.words == ["老师", "打开", "了", "门", "。"]
    assert chinese.heads.tolist() == [1, -1, 1, 1, 1]
    assert chinese.relations.tolist() == ["nsubj", "root", "aux", "obj", "punct"]
    assert english.lemmas.tolist() == ["the", "teacher", "open", "the", "door", "."]
    assert english.upos.tolist() == ["DET", "NOUN", "VERB", "DET", "NOUN", "PUNCT"]
    assert english.heads.tolist() == [1, 2, -1, 4, 2, 2]


def test_it_links_words_and_keeps_its_hash(released):
    """Stored results and recognisers name their model by that hash."""
    (segment,) = hypotaxis.analyze("学生喜欢音乐。", "Students like music.", model=released / "parser").segments
    assert [1, 1] in segment["translations"][0]["links"]
    assert segment["signature"].startswith("model:parser@1c23796d74a9|")
