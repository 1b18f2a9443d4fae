import pytest

from hypotaxis.core.language import detect_language, main_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("门开了。", "zh"),
        ("The door opened.", "en"),
        ("请运行 kubectl get pods --all-namespaces 命令。", "zh"),
        ("The word 关系 means a relation.", "en"),
        ("iPhone 15 Pro Max 发布了", "zh"),
    ],
)
def test_a_sentence_has_the_language_of_its_grammar(text, language):
    assert detect_language(text) == language


def test_lines_without_letters_have_no_vote():
    assert main_language(["1", "2", "---", "门开了。"]) == "zh"
