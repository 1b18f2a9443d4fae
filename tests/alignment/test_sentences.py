import textwrap
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypotaxis
from hypotaxis.alignment import banded_path as path
from hypotaxis.alignment import rough_path, sentences
from hypotaxis.io.layout.wrapped import paragraphs

BEADS = [(1, 1), (1, 2), (2, 1), (3, 2)]
SKIPS = [(1, 0), (0, 1)]


@given(st.integers(0, 9), st.integers(0, 9), st.integers(1, 9), st.integers(1, 4), st.integers(0, 999))
def test_the_best_path_in_a_band_is_the_best_of_all(rows, columns, radius, block, seed):
    gains = np.random.default_rng(seed).normal(size=(len(BEADS), rows + 1, columns + 1))
    corners = np.array([(0, 0), (rows // 2, columns // 3), (rows, columns)])
    lows, highs = path.band(corners, rows, columns, radius // 3)

    costs = path.SkipCosts(item=0.1 * (seed % 4), gap=0.15 * (seed % 5))

    def gain(step, i, j):
        return gains[BEADS.index(step), i, j]

    @cache
    def best(i, j, in_gap):
        if i < 0 or not lows[i] <= j <= highs[i]:
            return -np.inf
        if in_gap:
            return max(best(i, j, False) - costs.gap, best(i - 1, j, True), best(i, j - 1, True))
        if not i and not j:
            return 0
        after_bead = [best(i - a, j - b, False) + gain((a, b), i, j) for a, b in BEADS]
        after_skip = [best(i - a, j - b, False) - costs.item for a, b in SKIPS]
        return max(*after_bead, *after_skip, *(best(i - a, j - b, True) for a, b in SKIPS))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(path, "MAX_BLOCK_ROWS", block)
        points = path.best_path(lows, highs, BEADS, lambda down, across: gains[:, down, across], costs)
    steps = list(map(tuple, np.diff(points, axis=0).tolist()))
    total = sum(gain(step, *end) for step, end in zip(steps, points[1:], strict=True) if all(step))
    total -= sum(min(costs.item * len(list(run)), costs.gap) for is_bead, run in groupby(steps, all) if not is_bead)
    assert total == pytest.approx(best(rows, columns, False))


def test_translations_share_the_cuts_that_all_of_them_have():
    merging = np.array([(0, 0), (2, 1), (3, 2), (3, 3), (4, 4)])  # and it adds a sentence after the third
    omitting = np.array([(0, 0), (1, 2), (2, 2), (3, 3), (4, 4)])
    assert sentences.shared_cuts([merging, omitting]).tolist() == [
        [0, 0, 0],
        [2, 1, 2],
        [3, 2, 3],
        [3, 3, 3],
        [4, 4, 4],
    ]


@pytest.fixture
def texts(examples):
    return [(examples / name).read_text("utf-8").splitlines() for name in ("zh.txt", "literal.txt", "free.txt")]


def sides(result):
    return [[side["text"] for side in (segment["source"], *segment["translations"])] for segment in result.segments]


def test_wrapped_texts_give_the_segments_of_aligned_ones(texts, write):
    write("zh.txt", "\n".join(textwrap.wrap("".join(texts[0]), 20)))
    write("a.txt", textwrap.fill(" ".join(texts[1]), 60, break_on_hyphens=False).replace("\n", "\r\n"))
    write("b.txt", "\n\n".join(texts[2]))
    result = hypotaxis.analyze(*map(Path, ["zh.txt", "a.txt", "b.txt"]), documents=True)
    assert sides(result) == list(map(list, zip(*texts, strict=True)))
    assert [segment["line"] for segment in result.segments][:3] == [1, 2, 3]
    assert result.summary["translations"][0]["change"] == hypotaxis.analyze(*texts).summary["translations"][0]["change"]


def test_what_has_no_counterpart_stands_alone_in_either_direction(texts):
    chinese, english = texts[0][:6] + texts[0][7:], texts[1][:2] + texts[1][3:]
    pairs = [pair for at, pair in enumerate(zip(*texts[:2], strict=True)) if at not in (2, 6)]
    expected = {(texts[0][2], ""), ("", texts[1][6]), *pairs}
    assert set(map(tuple, sides(hypotaxis.analyze(chinese, english, documents=True, lines=True)))) == expected
    assert {(b, a) for a, b in sides(hypotaxis.analyze(english, chinese, documents=True, lines=True))} == expected


def test_a_long_gap_is_crossed_from_coarse_to_fine(monkeypatch):
    monkeypatch.setattr(rough_path, "COARSEST_LENGTH", 8)
    things = "狗 猫 马 牛 鱼 鸟 船 车 书 花 树 房子 桌子 椅子 电脑 手机 苹果 面包 咖啡 牛奶".split()
    names = "dog cat horse cow fish bird boat car book flower tree house table chair computer phone".split()
    names += "apple bread coffee milk".split()
    chinese = [f"{things[at]}、{things[at - 7]}和{things[at - 3]}" for at in range(20)]
    english = [f"{names[at]}, {names[at - 7]} and {names[at - 3]}." for at in range(20)]
    filler = [f"In {year} nobody there could say why it had happened." for year in range(1900, 1950)]
    segments = sides(hypotaxis.analyze(chinese, english[:9] + filler + english[9:], documents=True))
    assert [segment for segment in segments if segment[0]] == list(map(list, zip(chinese, english, strict=True)))


def test_speech_stays_with_its_reporting_clause():
    beads = [
        (["老人走进厨房，打开了窗户。"], ["The old man went into the kitchen and opened the window."]),
        (["女孩问道：“你要喝茶吗？”"], ["'Do you want some tea?'", "The girl asked."]),
        (["老人笑着说：“不，我想喝咖啡。”"], ["The old man smiled.", "'No, I would like coffee.'"]),
        (["外面开始下雨了。"], ["Outside it began to rain."]),
    ]
    chinese, english = ([line for bead in beads for line in bead[side]] for side in (0, 1))
    result = hypotaxis.analyze(chinese, english, documents=True, lines=True)
    assert sides(result) == [["\n".join(side) for side in bead] for bead in beads]


FILLER = [
    "The committee met on Tuesday to discuss the price of wheat.",
    "Nobody had told the driver that the bridge was closed.",
    "She planted three rows of beans behind the garage.",
    "A cold wind blew from the north all night.",
    "His brother plays the violin in a small orchestra.",
    "The museum will open a new wing in spring.",
]


def test_a_short_text_is_found_within_a_long_one(texts):
    segments = sides(hypotaxis.analyze(texts[0][2:4], FILLER * 5 + texts[1] + FILLER * 5, documents=True, lines=True))
    assert [segment for segment in segments if segment[0]] == [[texts[0][at], texts[1][at]] for at in (2, 3)]


def test_a_short_text_is_not_paired_with_a_long_unrelated_one(texts):
    segments = sides(hypotaxis.analyze(texts[0][:4], FILLER * 10, documents=True, lines=True))
    assert not any(map(all, segments))


def test_a_free_passage_between_two_beads_is_paired(texts):
    verse = ["满纸荒唐言，一把辛酸泪。", "都云作者痴，谁解其中味。", "浮生着甚苦奔忙，盛席华筵终散场。"]
    rendering = ["A tale of nonsense, and it hurt to tell.", "They think me mad; none knows it well."]
    rendering.append("Why toil and hurry, when each party has to end?")
    chinese = [*texts[0][:2], *verse, *texts[0][2:4]]
    english = [*texts[1][:2], *rendering, *texts[1][2:4]]
    assert all(map(all, sides(hypotaxis.analyze(chinese, english, documents=True, lines=True))))


def test_a_sentence_a_side_is_one_segment():
    assert sides(hypotaxis.analyze(["算了。"], ["Never mind."], documents=True)) == [["算了。", "Never mind."]]


@given(
    st.lists(
        st.lists(st.sampled_from(["门开了。", "", "灯", "The door opened. It", "shut", "…"]), min_size=1, max_size=5),
        min_size=1,
        max_size=3,
    )
)
@pytest.mark.filterwarnings("ignore::hypotaxis.InputWarning")
def test_no_character_is_lost_or_moved(documents):
    segments = sides(hypotaxis.analyze(*documents, documents=True))
    for at, lines in enumerate(documents):
        assert "".join("".join(segment[at] for segment in segments).split()) == "".join("".join(lines).split())


def test_only_wrapped_lines_are_joined():
    text = "Chapter 1\nIt was late, and the old man had not\ncome home. His wife lit the lamp and\nwaited.\n"
    text += "  Nobody knocked at the door, and the\nlamp went out."
    assert list(paragraphs(text.split("\n"))) == [range(1), range(1, 4), range(4, 6)]
    assert len(list(paragraphs(["床前明月光", "疑是地上霜", "举头望明月"]))) == 3
    assert list(paragraphs(["The idea", "is simple.", "It works."], cues=True)) == [range(2), range(2, 3)]


def test_broken_words_and_page_numbers_are_mended():
    lines = [
        "It was late, and his patient re-",
        "search had still not made a well-",
        "",
        "12",
        "",
        "made chair. He lit the lamp and",
        "waited.",
    ]
    segments = hypotaxis.analyze(lines, documents=True).segments
    assert [(segment["line"], segment["source"]["text"]) for segment in segments] == [
        (1, "It was late, and his patient research had still not made a well-made chair."),
        (6, "He lit the lamp and waited."),
    ]
