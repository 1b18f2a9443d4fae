from functools import cache

import numpy as np
import pytest

from hypotaxis.alignment.bead_grid import BEAD_SHAPES, BeadGrid
from hypotaxis.alignment.bead_words import word_features
from hypotaxis.alignment.document import Document
from hypotaxis.alignment.sentence_marks import sentence_marks
from hypotaxis.alignment.sentences import GAP, OMISSION, Search, shipped_weights
from hypotaxis.alignment.text_profile import TextProfile
from hypotaxis.alignment.word_keys import chinese_keys, english_key
from hypotaxis.alignment.word_odds import soft_links
from hypotaxis.pipeline.loading import load_model

THINGS = "狗 猫 马 牛 鱼 鸟 船 车 书 花 树 门".split()
NAMES = "dog cat horse cow fish bird boat car book flower tree door".split()
DIAGONAL = np.column_stack([np.arange(len(THINGS) + 1)] * 2)


@cache
def documents(chinese_paragraph_ends=(), english_paragraph_ends=()):
    """Every third sentence has a person whom no dictionary knows."""
    model = load_model("fast")
    chinese = [f"{'他' if at % 3 else '阿桂'} 有 {thing}" for at, thing in enumerate(THINGS)]
    english = [f"{'He' if at % 3 else 'Trinket'} has a {name}" for at, name in enumerate(NAMES)]
    return [
        Document.of(
            [side.sentences[0] for side in model.parser.sides(lines, pretokenized=True)], model.aligner.evidence, ends
        )
        for lines, ends in [(chinese, chinese_paragraph_ends), (english, english_paragraph_ends)]
    ]


@pytest.mark.parametrize(
    ("texts", "open_at_end"),
    [
        (["他说：“走吧。", "她说‘不’。", "快点。”", "门开了。"], [1, 1, 0, 0]),
        (["'I don't know.", "The boys' dog ran off.", "Ask him,' she said.", "It's late."], [1, 1, 0, 0]),
        (['He said, "Go.', "Say 'no.'", 'Now!"', '"Why?" she asked.'], [1, 1, 0, 0]),
    ],
)
def test_a_quotation_runs_across_sentences(texts, open_at_end):
    marks = sentence_marks(texts)
    assert marks["within quote"].tolist() == open_at_end
    assert marks["quoted share"][1] == 1


def test_a_quotation_that_never_closes_is_given_up():
    assert sentence_marks(["“走吧。", *["门开了。"] * 40])["within quote"][-1] == 0


def test_endings_are_seen_behind_closing_marks():
    marks = sentence_marks(["“为什么？”", "'Go!'", "Chapter 1", "It rained."])
    assert marks["question"].tolist() == [1, 0, 0, 0]
    assert marks["exclamation"].tolist() == [0, 1, 0, 0]
    assert marks["no stop"].tolist() == [0, 0, 1, 0]
    assert marks["closing quote"].tolist() == [1, 1, 0, 0]
    assert marks["opening quote"].tolist() == [1, 0, 0, 0]


def test_a_name_is_learned_from_the_text():
    lexicon = TextProfile.of(*documents(), DIAGONAL).lexicon
    chinese = np.array([chinese_keys(word)[0] for word in ("阿桂", "有")])
    english = np.array([english_key(word) for word in ("trinket", "has")])
    assert (lexicon.scores(chinese, english).max(0) > 0).tolist() == [[True, False], [False, False]]


def test_paragraphs_count_only_where_the_translation_keeps_them():
    ends = 1, 4, 7, 11
    kept = TextProfile.of(*documents(ends, ends), DIAGONAL).paragraph_log_odds
    assert kept[1, 1] > 0 > kept[0, 1]
    a_line_a_sentence = TextProfile.of(*documents(ends, tuple(range(len(NAMES)))), DIAGONAL).paragraph_log_odds
    assert not a_line_a_sentence.any()


def test_distortion_is_the_sum_over_a_beads_links():
    grid = BeadGrid.of(*documents(), slice(10, 12), slice(9, 13))
    chinese = grid.chinese.document
    english = grid.english.document
    odds = np.random.default_rng(0).uniform(1, 500, (len(chinese.words), len(english.words))).astype(np.float32)
    distortion = word_features(grid, odds)["distortion"]
    for shape, row, column in np.ndindex(grid.shape):
        rows = chinese.word_offsets[grid.chinese.ends[0, row, 0] - np.array([BEAD_SHAPES[shape][0], 0])]
        columns = english.word_offsets[grid.english.ends[0, 0, column] - np.array([BEAD_SHAPES[shape][1], 0])]
        links = soft_links(odds)[slice(*rows), slice(*columns)]
        x, y = ((np.arange(count) + 0.5) / count for count in links.shape)
        assert distortion[shape, row, column] == pytest.approx((links * (x[:, None] - y) ** 2).sum(), abs=1e-3)


def test_the_shipped_weights_are_those_of_the_features():
    weights = shipped_weights()
    texts = documents()
    second = Search.second(*texts, DIAGONAL, load_model("fast").aligner.evidence, weights.words)
    grid = BeadGrid.of(*texts, slice(0, 3), slice(0, 3))
    assert {*Search.first(*texts).features(grid), OMISSION, GAP} == set(weights.first_pass)
    assert {*second.features(grid), OMISSION, GAP} == set(weights.second_pass)


def test_a_reporting_clause_is_one_that_follows_speech_and_brings_none():
    texts = [
        '"Why?"',
        "Wang Miao asked.",
        '"Go!"',
        "She said nothing.",
        '"Go!"',
        'He said, "No."',
        "“为什么？”",
        "汪淼问道。",
    ]
    assert sentence_marks(texts)["reported next"].tolist() == [1, 0, 0, 0, 0, 0, 1, 0]
