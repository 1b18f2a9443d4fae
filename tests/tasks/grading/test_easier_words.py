"""Easier words on given trees, and the glosses."""

import pytest
from building import tree

from hypotaxis.tasks.grading.listed_words import ListedWord
from hypotaxis.tasks.grading.target.easier_words import easier_word, phrase_level, substitutions
from hypotaxis.tasks.grading.target.glosses import gloss
from scripts.models.glosses import with_tone_marks


def easier(spec, word, target):
    sentence = tree(spec)
    token = sentence.words.index(word)
    start, end = int(sentence.starts[token]), int(sentence.ends[token])
    return easier_word(sentence, ListedWord(start, end, word.lower(), sentence.upos[token], 7, False, 7), target)


@pytest.mark.parametrize(
    ("spec", "word", "target", "expected"),
    [
        ("We/2/nsubj purchase/0/root/VERB food/2/obj", "purchase", 1, "buy"),
        ("a/2/det purchase/0/root/NOUN", "purchase", 1, ""),
        ("We/2/nsubj Purchase/0/root/VERB food/2/obj", "Purchase", 1, ""),
        ("We/2/nsubj attempt/0/root/VERB to/4/mark swim/2/xcomp/VERB", "attempt", 2, "try"),
        ("We/2/nsubj attempt/0/root/VERB murder/2/obj", "attempt", 2, ""),
        ("It/2/nsubj occur/0/root/VERB here/2/advmod", "occur", 2, "happen"),
        ("It/2/nsubj occur/0/root/VERB to/4/case me/2/obl", "occur", 2, ""),
        ("a/2/det physician/0/root", "physician", 1, "doctor"),
        ("physician/2/compound assistant/0/root", "physician", 1, ""),
        ("a/3/det huge/3/amod/ADJ dog/0/root", "huge", 1, "very big"),
        ("so/2/advmod huge/0/root/ADJ", "huge", 1, ""),
        ("他/2/nsubj 抵达/0/root/VERB 北京/2/obj", "抵达", 3, "到达"),
        ("他/2/nsubj 抵达/0/root/VERB 北京/2/obj", "抵达", 1, "到"),
        ("他/2/nsubj 拒绝/0/root/VERB", "拒绝", 1, ""),
        ("《/2/punct 寻找/0/root/VERB 春天/2/obj 》/2/punct", "寻找", 1, ""),
        ("发展/2/nsubj 迅速/0/root/ADJ", "迅速", 2, "很快"),
        ("更加/2/advmod 迅速/0/root/ADJ", "迅速", 2, ""),
        ("天气/2/nsubj 寒冷/0/root/ADJ", "寒冷", 1, "冷"),
        ("寒冷/2/amod/ADJ 地区/0/root", "寒冷", 1, ""),
        ("又/3/advmod 再次/3/advmod/ADV 出现/0/root/VERB", "再次", 3, ""),
    ],
)
def test_an_easier_word_needs_its_part_of_speech_its_context_and_its_level(spec, word, target, expected):
    assert easier(spec, word, target) == expected


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_easier_word_is_listed_and_is_another_word(language):
    for word, rows in substitutions(language).items():
        for row in rows:
            assert row.upos in ("", "NOUN", "VERB", "ADJ", "ADV")
            assert not row.only & row.never, word
            for phrase in row.easier:
                assert phrase_level(phrase, language) >= 1, phrase
                assert phrase.replace(" ", "") != word


def test_an_english_gloss_is_for_the_part_of_speech():
    assert "request" in gloss("appeal", "NOUN", "en").meaning
    assert "court" in gloss("appeal", "VERB", "en").meaning
    assert gloss("tribunal", "VERB", "en").meaning.startswith("(noun) ")
    assert gloss("unless", "SCONJ", "en") == ("", "if not")
    assert gloss("zzyzxq", "NOUN", "en") == ("", "")


def test_a_chinese_gloss_has_the_taught_reading_or_is_put_together():
    assert gloss("东西", "NOUN", "zh").pinyin == "dōngxi"
    assert gloss("还", "ADV", "zh").pinyin == "hái / huán"
    assert "classifier" in gloss("批", "NOUN", "zh").meaning
    assert gloss("绿色发展", "NOUN", "zh") == ("lǜsè fāzhǎn", "绿色 green + 发展 development")


@pytest.mark.parametrize(
    ("numbered", "spelt"),
    [("nu:3 er2", "nǚ'ér"), ("Xi1 an1", "Xī'ān"), ("liu2 shui3", "liúshuǐ"), ("gou3 xiong2 men5", "gǒuxióngmen")],
)
def test_tone_marks_stand_on_the_right_vowel(numbered, spelt):
    assert with_tone_marks(numbered) == spelt
