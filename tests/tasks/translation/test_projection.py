"""Points and stretches go from a source to its draft, on given words and links."""

import pytest
from building import links, segments, side
from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.translation.projection import Projection, project


def flat(text):
    first, *others = text.split()
    return side(" ".join([f"{first}/0/root", *(f"{word}/1/dep" for word in others)]))


def span_of(text, part):
    return text.index(part), text.index(part) + len(part)


@pytest.mark.parametrize(
    ("source", "draft", "linked", "part", "rendering"),
    [
        ("阀门 的 盖子 关 了", "The lid of the valve is shut", "0-4 1-2 2-1 3-6", "盖子", "lid"),
        ("阀门 的 盖子 关 了", "The lid of the valve is shut", "0-4 1-2 2-1 3-6", "的 盖子", "lid of"),
        ("注意 ： 关闭 阀门", "Note : close the valve", "0-0 2-2 3-4", "注意 ：", "Note :"),
        ("盖子 关 了", "The lid is shut", "0-1 1-3", "盖子", "The lid"),
        ("关闭 红色 阀门", "Close red valves", "0-0 2-2", "红色", "red"),
        ("关闭 该 阀门", "Close valves", "0-0 2-1", "该", ""),
        ("加入 H2O", "Add some H2O", "0-0", "2", "2"),
    ],
)
def test_a_stretch_follows_its_words(source, draft, linked, part, rendering):
    start, end = Projection(flat(source), flat(draft), links(linked)).stretch(*span_of(source, part))
    assert draft[start:end] == rendering


def test_pieces_leave_out_the_words_between():
    source = "请 关掉 电灯 吧"
    draft = "Please turn the light off now"
    projection = Projection(flat(source), flat(draft), links("0-0 1-1 1-4 2-3"))
    assert [draft[start:end] for start, end in projection.pieces(*span_of(source, "关掉"))] == ["turn", "off"]


@pytest.mark.parametrize(
    ("source", "linked", "trailing", "expected"),
    [
        ("打开 |文件 。 关闭 它", "0-0 1-2 3-4 4-5", False, "Open the |file . Close it"),
        ("打开| 文件 。 关闭 它", "0-0 1-2 3-4 4-5", True, "Open| the file . Close it"),
        ("打开 文件 。| 关闭 它", "0-0 1-2 3-4 4-5", True, "Open the file .| Close it"),
        ("打开 文件| 。 关闭 它", "0-0 1-2 3-4 4-5", False, "Open the file |. Close it"),
        ("|打开 文件", "", False, "|Open the file"),
        ("打开 文件|", "", False, "Open the file|"),
    ],
)
def test_a_point_stays_between_its_neighbours(source, linked, trailing, expected):
    projection = Projection(flat(source.replace("|", "")), flat(expected.replace("|", "")), links(linked))
    assert projection.point(source.index("|"), trailing) == expected.index("|")


@given(segments(), st.data())
def test_every_place_lies_within_the_draft(segment, data):
    source, draft, _ = segment
    start = data.draw(st.integers(0, len(source.text)))
    end = data.draw(st.integers(start, len(source.text)))
    projection = Projection(*segment)
    assert 0 <= projection.point(start, data.draw(st.booleans())) <= len(draft.text)
    for low, high in projection.stretch(start, end), *projection.pieces(start, end):
        assert 0 <= low <= high <= len(draft.text)


def test_the_shipped_links_carry_a_word():
    (projection,) = project(["我喜欢猫。"], ["I like cats."], load_model("fast"))
    assert projection.stretch(3, 4) == (7, 11)
