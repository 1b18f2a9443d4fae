import numpy as np
import pytest

import hypotaxis
from hypotaxis.alignment.evidence import CHARACTER_MAX_PLANES, CHARACTER_MEAN_PLANES, WORD_PLANES
from hypotaxis.pipeline.loading import load_model


def linked(source, translation, **options):
    (pair,) = hypotaxis.align([source], [translation], **options)
    return {(pair.source[i], pair.translation[j]) for i, j in pair.links}


def test_an_easy_pair():
    word_pairs = linked("我 昨天 买 了 三 本 书 。", "I bought three books yesterday .", pretokenized=True)
    assert word_pairs >= {
        ("我", "I"),
        ("昨天", "yesterday"),
        ("买", "bought"),
        ("三", "three"),
        ("书", "books"),
        ("。", "."),
    }
    assert len(word_pairs) <= 8


def test_one_word_may_have_several_partners():
    word_pairs = linked("联合国 发表 了 报告 。", "The United Nations published a report .", pretokenized=True)
    assert {("联合国", "United"), ("联合国", "Nations")} <= word_pairs


def test_names_and_numbers_link_by_sound_and_spelling():
    word_pairs = linked("邱茂林 卖 了 4,831 台 XK7 。", "Qiu Maolin sold 4831 XK7 units .", pretokenized=True)
    assert {("邱茂林", "Maolin"), ("4,831", "4831"), ("XK7", "XK7")} <= word_pairs


def test_an_untranslated_clause_stays_unlinked():
    source = "政府 提高 了 税率 ， 孩子 喜欢 在 河边 钓鱼 。"
    word_pairs = linked(source, "The government raised the tax rate .", pretokenized=True)
    assert ("政府", "government") in word_pairs
    assert not {word for word, _ in word_pairs} & {"孩子", "喜欢", "河边", "钓鱼"}


def test_a_single_word_is_linked_only_to_its_translation():
    assert (linked("阀门", "valve"), linked("灯", "cat")) == ({("阀门", "valve")}, set())


def test_either_direction_and_either_script_give_the_same_links():
    chinese, english = "这家银行去年开了两个分行。", "The bank opened two branches last year."
    links = hypotaxis.align(chinese, english)[0].links
    assert links == sorted((j, i) for i, j in hypotaxis.align(english, chinese)[0].links)
    assert links == hypotaxis.align("這家銀行去年開了兩個分行。", english)[0].links


def test_a_very_long_list_is_linked_to_its_last_word():
    (pair,) = hypotaxis.align("弹簧、" * 400 + "螺母", "spring, " * 400 + "nut")
    assert (len(pair.source) - 1, len(pair.translation) - 1) in pair.links
    assert all(i < len(pair.source) and j < len(pair.translation) for i, j in pair.links)


@pytest.mark.parametrize("flipped", [False, True])
def test_a_long_paragraph_keeps_the_links_of_its_sentences(examples, flipped):
    texts = [(examples / name).read_text("utf-8").splitlines() for name in ("zh.txt", "literal.txt")]
    texts = texts[::-1] if flipped else texts
    expected = set()
    i = j = 0
    for pair in hypotaxis.align(*texts):
        expected |= {(i + a, j + b) for a, b in pair.links}
        i += len(pair.source)
        j += len(pair.translation)
    (whole,) = hypotaxis.align(*([" ".join(lines * 2)] for lines in texts))
    assert len(whole.source) == 2 * i > 300
    assert len(expected & set(whole.links)) > 0.8 * len(expected)
    assert len({(i + a, j + b) for a, b in expected} & set(whole.links)) > 0.8 * len(expected)


def test_an_empty_side_has_no_links():
    assert [pair.links for pair in hypotaxis.align(["门开了。", "", "灯"], ["", "The door.", "lamp"])] == [
        [],
        [],
        [(0, 0)],
    ]


@pytest.mark.parametrize("batch_cells", [1, 100_000])
def test_an_alignment_does_not_depend_on_its_batch(batch_cells, monkeypatch):
    model = load_model()
    pairs = [
        ("昨天他买了三本书。", "He bought three books yesterday."),
        ("", "Nothing."),
        ("Yesterday the old teacher went to Beijing.", "老教师昨天去了北京。"),
        ("猫吃鱼，狗喝水。" * 40, "The cat eats fish, and the dog drinks water. " * 40),  # in several blocks
        ("好", "Good"),
    ]
    sources, translations = (model.parser.sides(list(texts)) for texts in zip(*pairs, strict=True))
    alone = [model.aligner.align([source], [target])[0] for source, target in zip(sources, translations, strict=True)]
    monkeypatch.setattr("hypotaxis.alignment.aligner._BATCH_CELLS", batch_cells)
    for alignment, expected in zip(model.aligner.align(sources, translations), alone, strict=True):
        assert all(map(np.array_equal, alignment, expected))
        assert alignment.links.tolist() == sorted(alignment.links.tolist())


def test_the_planes_pool_the_scores_of_a_words_characters():
    model = load_model()
    evidence = model.aligner.evidence
    sides = model.parser.sides(["年年年年 图书馆 书 3", "years library book 3"], pretokenized=True, vectors=True)
    chinese, english = evidence.linkable([side.sentences for side in sides])
    planes = evidence.planes(chinese, english)
    for row, keys in enumerate(chinese.keys["chinese"][:3]):
        word, *characters = evidence.lexicon.scores(keys[keys > 0], english.keys["english"]).swapaxes(0, 1)
        assert np.max(characters) > 0
        assert planes[WORD_PLANES, row] == pytest.approx(word)
        assert planes[CHARACTER_MEAN_PLANES, row] == pytest.approx(np.mean(characters, 0))
        assert planes[CHARACTER_MAX_PLANES, row] == pytest.approx(np.max(characters, 0))
    assert not planes[CHARACTER_MEAN_PLANES, 3].any()
