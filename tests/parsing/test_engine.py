from dataclasses import replace

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import hypotaxis
from hypotaxis.core.tree import is_tree
from hypotaxis.parsing.long_sentences import MAX_PIECE_WORDS, cut_pieces, parse_in_stages
from hypotaxis.pipeline.loading import load_model


def parse_sentence(text, **options):
    (sentence,) = hypotaxis.parse([text], lines=True, **options)
    return sentence


def spans(sentence):
    return dict(zip(sentence.words, zip(sentence.starts.tolist(), sentence.ends.tolist(), strict=True), strict=True))


def analysis(sentence):
    return [getattr(sentence, column).tolist() for column in ("starts", "ends", "upos", "heads", "relations")]


def test_an_easy_english_sentence():
    sentence = parse_sentence("The students didn't open the boxes.")
    assert sentence.words == ["The", "students", "did", "n't", "open", "the", "boxes", "."]
    assert sentence.lemmas.tolist() == ["the", "student", "do", "not", "open", "the", "box", "."]
    assert sentence.heads.tolist() == [1, 4, 4, 4, -1, 6, 4, 4]
    assert sentence.relations.tolist() == ["det", "nsubj", "aux", "advmod", "root", "det", "obj", "punct"]
    assert sentence.features[1] == "Number=Plur"


def test_an_easy_chinese_sentence():
    sentence = parse_sentence("学生喜欢音乐。")
    assert sentence.words == ["学生", "喜欢", "音乐", "。"]
    assert sentence.upos.tolist() == ["NOUN", "VERB", "NOUN", "PUNCT"]
    assert sentence.relations.tolist() == ["nsubj", "root", "obj", "punct"]
    assert np.allclose(np.linalg.norm(sentence.vectors, axis=1), 1)


@pytest.mark.parametrize(
    ("other", "normalized"),
    [
        ("他們說這臺機器已經修好了，正等著我們。", "他们说这台机器已经修好了，正等着我们。"),
        ("他祇想知道那是甚麼。", "他只想知道那是什么。"),
        ("这台ＣＮＣ机床重３．５吨。", "这台CNC机床重3.5吨。"),
        ("Ｔｈｅ ｐｕｍｐ ｓｔｏｐｓ．", "The pump stops."),
    ],
)
def test_other_scripts_parse_like_the_plain_one_and_keep_their_characters(other, normalized):
    sentence = parse_sentence(other)
    assert analysis(sentence) == analysis(parse_sentence(normalized))
    assert "".join(sentence.words) == other.replace(" ", "")


def test_a_decimal_is_one_word():
    assert "0.35" in parse_sentence("涂层厚0.35毫米。").words


def test_ascii_quotes_stand_alone_and_are_not_counted():
    sentence = parse_sentence(text := '按下"启动"键后松开。')
    assert sentence.upos[[word == '"' for word in sentence.words]].tolist() == ["PUNCT", "PUNCT"]
    assert hypotaxis.analyze(text).summary["source"]["counts"]["words"] == len(sentence) - 3


def test_a_space_keeps_numbers_apart():
    assert spans(parse_sentence("螺栓M8 2.5米长。"))["2.5"] == (5, 8)


def test_decomposed_accents_stay_in_their_words():
    sentence = parse_sentence("The cafe\u0301 sells pure\u0301e in jars.")
    assert len(sentence) == 7
    assert spans(sentence)["jars"] == (26, 30)


def test_a_latin_word_inside_chinese_stays_whole():
    assert {"alarm", "arm"} <= set(parse_sentence("触发alarm后，arm复位。").words)


def test_a_sentence_that_tempts_two_roots_has_one():
    sentence = parse_sentence("修好了吧那台机器")
    assert is_tree(sentence.heads)
    assert (sentence.heads < 0).sum() == (sentence.relations == "root").sum() == 1


def test_blank_lines_move_no_boundary():
    sentences = hypotaxis.parse("技术领域 \n\n 本装置用于过滤 \n\n 效果良好。")
    assert [(s.text, s.line, s.offset) for s in sentences] == [
        ("技术领域", 1, 0),
        ("本装置用于过滤", 3, 1),
        ("效果良好。", 5, 1),
    ]


@pytest.mark.parametrize("text", ["the valve opens and the pump stops, " * 300, "阀门打开以后水泵就会停止，" * 300])
def test_a_sentence_of_two_thousand_words_is_parsed_whole(text):
    sentence = parse_sentence(text)
    assert len(sentence) > 2_000
    assert is_tree(sentence.heads)
    assert "".join(sentence.words) == text.replace(" ", "")
    assert (sentence.relations == "root").sum() == 1


def test_pretokenized_words_are_kept():
    assert parse_sentence("学 生喜 欢 New-York 。", pretokenized=True).words == ["学", "生喜", "欢", "New-York", "。"]


def test_a_result_does_not_depend_on_the_batch(examples):
    lines = [line for path in sorted(examples.glob("*.txt")) for line in path.read_text("utf-8").splitlines()]
    for together, line in zip(hypotaxis.parse(lines * 5, lines=True)[-len(lines) :], lines, strict=True):
        alone = parse_sentence(line)
        assert analysis(together) == analysis(alone)
        assert np.array_equal(together.vectors, alone.vectors)


ODD = [
    *"门開𠮷aZé1٣.,'’\"。 \t\u3000\xa0\u0301\u200d\u200b\ufe0f\xad\x0b가ᄀ가ก้ำ",
    "👨‍👩‍👧",
    "🇨🇳",
    "👍🏽",
    "n't",
    "\u0600",
]


@pytest.mark.filterwarnings("ignore::hypotaxis.InputWarning")
@given(st.lists(st.sampled_from(ODD) | st.characters(exclude_categories=["Cs"]), max_size=20).map("".join))
def test_words_cover_the_text_and_cut_no_grapheme(text):
    for sentence in hypotaxis.parse([text := f"a {text}"]):
        assert text[sentence.offset :].startswith(sentence.text)
        assert is_tree(sentence.heads)
        assert not any(regex.search(r"\s", word) for word in sentence.words)
        assert (sentence.starts[1:] >= sentence.ends[:-1]).all()
        inner = set(sentence.starts.tolist()) & set(sentence.ends.tolist())
        assert inner <= {grapheme.start() for grapheme in regex.finditer(r"\X", sentence.text)}
    kept = "".join(word for sentence in hypotaxis.parse([text]) for word in sentence.words)
    assert regex.findall(r"[\p{L}\p{N}\p{P}\p{S}]", kept) == regex.findall(r"[\p{L}\p{N}\p{P}\p{S}]", text)


def test_a_long_sentence_is_cut_at_its_strongest_mark():
    words = ["w"] * (MAX_PIECE_WORDS + 100)
    words[99], words[149] = ";", ","
    assert cut_pieces(np.array([len(words)]), words, MAX_PIECE_WORDS).tolist() == [100, MAX_PIECE_WORDS]


@given(st.lists(st.integers(1, 40), min_size=1, max_size=3), st.randoms(use_true_random=True))
def test_two_stages_give_one_tree_whatever_the_parser_says(counts, random):
    def random_tree(size):
        order = random.sample(range(size), size)
        heads = np.full(size, -1)
        for rank in range(1, size):
            heads[order[rank]] = order[random.randrange(rank)]
        return heads

    def parse(positions, sizes):
        heads = np.concatenate(list(map(random_tree, sizes.tolist())))
        return heads, heads < 0

    words = np.array(random.choices("ww,", k=sum(counts)), object)
    heads, is_root = parse_in_stages(parse, np.arange(len(words)), np.array(counts), words, 16)
    assert all(map(is_tree, np.split(heads, np.cumsum(counts)[:-1])))
    assert (is_root == (heads < 0)).all()


def test_the_second_stage_joins_the_pieces_as_one_pass_would():
    engine = load_model().parser.engine("en")
    text = "When the old ferry finally reached the far bank of the river, all of the tired passengers cheered loudly."
    (staged,) = replace(engine, max_piece_words=20).parse([text])
    verb = staged.words.index("reached")
    assert (staged.words[staged.heads[verb]], staged.relations[verb]) == ("cheered", "advcl")


def test_a_repeated_sentence_is_parsed_once_and_keeps_its_place():
    both, second = load_model().parser.sides(["门开了。狗跑了。", "狗跑了。"])
    assert both.sentences[1].heads is second.sentences[0].heads
    assert (both.sentences[1].offset, second.sentences[0].offset) == (4, 0)
