"""Words are found as a learner's list has them, whatever the parser's cuts and lemmas."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest
from tagged import tagged_sentence, tagged_side

import hypotaxis
from hypotaxis.core.arrays import string_array
from hypotaxis.parsing.lemma_table import corrected_lemma
from hypotaxis.tasks.grading.listed_words import listed_words


def nouns(words):
    return tagged_sentence(" ".join(f"{word}/NOUN" for word in words.split()))


def entries(sentence):
    (words,) = listed_words([sentence])
    return [(sentence.text[word.start : word.end], word.headword, word.level) for word in words]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("怎么 样", [("怎么样", "怎么样", 2)]),
        ("怎麼 樣", [("怎麼樣", "怎么样", 2)]),
        ("今天天 气", [("今天", "今天", 1), ("天气", "天气", 1)]),
        ("个 人", [("个", "个", 1), ("人", "人", 1)]),
        ("吃完", [("吃", "吃", 1), ("完", "完", 2)]),
        ("面条", [("面条", "面条儿", 1)]),
        ("高高兴兴", [("高高兴兴", "高兴", 1)]),
        ("喜 不 喜欢", [("喜不喜欢", "喜欢", 1)]),
        ("电车", [("电车", "电车", 6)]),
        ("火鸡", [("火鸡", "火鸡", None)]),
        ("potatoes", [("potatoes", "potato", 1)]),  # whose given lemma is "potatoe"
        ("ice cream", [("ice cream", "ice cream", 1)]),
        ("Frivolous", [("Frivolous", "frivolou", None)]),  # an unlisted word keeps its given lemma
    ],
)
def test_words_are_joined_cut_and_respelt(words, expected):
    assert entries(nouns(words)) == expected


def test_the_object_of_a_separable_verb_belongs_to_it():
    sentence = tagged_sentence("洗/VERB 个/NOUN 澡/NOUN")
    heads = sentence.heads.copy()
    heads[:] = -1, 2, 0
    sentence = replace(sentence, heads=heads, relations=string_array(["root", "clf", "obj"]))
    assert entries(sentence)[-1] == ("澡", "洗澡", 2)


def test_no_word_is_joined_across_a_mark_or_a_sentence():
    assert len(entries(tagged_sentence("怎么/PRON ，/PUNCT 样/NOUN"))) == 2
    first, second = listed_words(tagged_side("我/PRON 怎么/PRON", "样/NOUN").sentences)
    assert [word.headword for word in first + second] == ["我", "怎么", "样"]
    assert (second[0].start, second[0].end) == (0, 1)


def test_names_and_numbers_are_told_apart_in_both_languages():
    sentences = tagged_sentence("Ngozi/PROPN has/VERB 12/NUM"), tagged_sentence("美国人/NOUN 来/VERB")
    flags = [[word.is_name_or_number for word in words] for words in listed_words(sentences)]
    assert flags == [[True, False, True], [True, False]]


@pytest.mark.parametrize("seed", range(20))
def test_however_a_text_is_cut_each_character_is_in_one_word(seed):
    generator = random.Random(seed)
    text = "孩子们今天高高兴兴地吃完了一点面条"
    cuts = [0, *sorted(generator.sample(range(1, len(text)), generator.randint(2, 12))), len(text)]
    sentence = nouns(" ".join(text[start:end] for start, end in pairwise(cuts)))
    assert "".join(spelling for spelling, _, _ in entries(sentence)) == text


@pytest.mark.parametrize(
    ("word", "tag", "predicted", "lemma"),
    [
        ("Potatoes", "NNS", "potatoe", "potato"),
        ("wolves", "NNS", "wolve", "wolf"),
        ("hoped", "VBD", "hop", "hope"),
        ("swum", "VBN", "swum", "swim"),
        ("tastier", "JJR", "tasti", "tasty"),
        ("axes", "NNS", "axis", "axis"),
        ("physics", "NNS", "physics", "physics"),
        ("blorps", "NNS", "blorp", "blorp"),
        ("Holmes", "NNP", "Holmes", "Holmes"),
    ],
)
def test_the_table_corrects_only_impossible_lemmas(word, tag, predicted, lemma):
    assert corrected_lemma(word, tag, predicted) == lemma


def test_the_parser_uses_the_table():
    (sentence,) = hypotaxis.parse("We bought potatoes and mangoes.")
    assert sentence.lemmas.tolist()[1:5] == ["buy", "potato", "and", "mango"]
