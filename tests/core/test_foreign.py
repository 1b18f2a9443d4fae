import pytest

from hypotaxis.core.foreign import foreign_language, main_foreign_language

FOREIGN = {
    "雨がやんで、空も暗くなりました。": "Japanese",
    "비가 그치고 날도 어두워졌다.": "Korean",
    "Дождь кончился, и стало совсем темно.": "Russian",
    "Si le bois n'est pas complètement sec, les chaises se fendront au printemps.": "French",
    "Die Kinder wollten das Werkzeug zuerst nicht anfassen.": "German",
    "Sade lakkasi, ja ulkona tuli aivan pimeää.": "another language",
}
CHINESE_OR_ENGLISH = [
    "雨停了，天也黑了。",
    "她最喜欢的电影是《となりのトトロ》，小时候看过很多遍。",
    "他在 Deutsche Bahn und der Lufthansa 工作过。",
    "The sign said «Défense de fumer», so we left.",
    "Staphylococcus aureus infection in vivo",
    "Jean-Luc Mélenchon, François Hollande, Ségolène Royal",
    "α = 5 μΩ",
    "sudo apt-get install libfoo-dev",
    "",
]


@pytest.mark.parametrize("text", FOREIGN)
def test_a_third_language_is_named(text):
    assert foreign_language(text) == FOREIGN[text]


@pytest.mark.parametrize("text", CHINESE_OR_ENGLISH)
def test_names_quotations_and_code_are_no_third_language(text):
    assert foreign_language(text) is None


def test_short_texts_are_judged_together():
    assert main_foreign_language(["La porte", "est ouverte.", "Il pleut.", "Nous partons."]) == "French"


def test_most_of_the_text_decides():
    japanese = "雨がやんで、空も暗くなりました。"
    assert main_foreign_language([japanese, japanese, "第一章"]) == "Japanese"
    assert main_foreign_language([japanese, *["孩子们起初不敢碰那些工具。"] * 2]) is None
    assert main_foreign_language([]) is None
