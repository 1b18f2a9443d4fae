"""Codes and styles follow their words, on links from a word list."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy_translator import toy_projection, toy_side

from hypotaxis.io.inline import Code, Role, Run, TaggedText, closing_indices, merge_runs
from hypotaxis.io.inline_text import find_tags
from hypotaxis.tasks.translation.code_placement import place_codes
from hypotaxis.tasks.translation.correspondence import Correspondence
from hypotaxis.tasks.translation.projection import Projection
from hypotaxis.tasks.translation.shown_source import show


def placed(tokens, *drafts):
    source = show(tokens, lambda _: False)
    return place_codes(source, Correspondence(source, drafts, list(map(toy_projection, source.part_texts, drafts))))


@pytest.mark.parametrize(
    ("source", "draft", "expected"),
    [
        ("检查<b>阀门</b>的<i>盖子</i>。", "Check the lid of the valve.", "Check the <i>lid</i> of the <b>valve</b>."),
        ("检查<a><b>阀门</b>的盖子</a>。", "Check the lid of the valve.", "Check the <a>lid of the <b>valve</b></a>."),
        ("<b>注意：</b>关闭阀门。", "Note: close the valve.", "<b>Note:</b> close the valve."),
        ("按下按钮<x1/>。", "Press the button.", "Press the button<x1/>."),
        ("已删除<b><x1/></b>个文件。", "{0} files were deleted.", "<b><x1/></b> files were deleted."),
        ("打开<x1/>阀门。", "Open the valve.", "Open the <x1/> valve."),
        ("见{0}和<x1/>的手册", "See the manual of {1} and {0}", "See the manual of <x1/> and {0}"),
        ("<b>阀门<br>盖子</b>", "Valve|Lid", "<b>Valve<br>Lid</b>"),
    ],
)
def test_codes_follow_their_words(source, draft, expected):
    assert TaggedText.of(placed(find_tags([Run(source)]), *draft.split("|")).tokens) == expected


def test_a_pair_whose_words_are_gone_stays_and_is_doubtful():
    draft = placed(find_tags([Run("关闭<b>红色</b>阀门")]), "Close valve")
    assert TaggedText.of(draft.tokens) == "Close <b></b>valve"
    assert draft.is_doubtful


def test_codes_that_may_not_be_reordered_keep_their_order():
    first, second = (Code(Role.ANCHOR, name, keeps_order=True) for name in "12")
    tokens = placed([Run("检查阀门"), first, Run("的盖子"), second, Run("。")], "Check the lid of the valve.").tokens
    assert [token for token in tokens if isinstance(token, Code)] == [first, second]


def test_styles_follow_their_words():
    tokens = [Run("检查", "plain"), Run("阀门", "bold"), Run("的盖子。", "plain")]
    expected = [Run("Check the lid of the ", "plain"), Run("valve", "bold"), Run(".", "plain")]
    assert placed(tokens, "Check the lid of the valve.") == (expected, False)


WORDS = st.sampled_from(["阀门", "盖子", "，", " ", "ab", "\t", "{0}", "²"])
RUNS = st.builds(lambda text, style: [Run(text, style)], WORDS, st.sampled_from("pq"))
SINGLES = st.sampled_from([(Role.ANCHOR, ""), (Role.VARIABLE, ""), (Role.LITERAL, "²"), (Role.WRAP, " ")]).map(
    lambda kind: [Code(kind[0], "", kind[1])]
)


def enclosed(parts):
    pair = object()
    return [Code(Role.OPEN, "", pair=pair), *joined(parts), Code(Role.CLOSE, "", pair=pair)]


def joined(parts):
    return [token for part in parts for token in part]


SEGMENTS = st.lists(st.recursive(RUNS | SINGLES, lambda parts: st.lists(parts, max_size=3).map(enclosed)), max_size=8)
DRAFTS = st.lists(st.sampled_from(["lid ", "valve", " ", ",", "{0}", "{1}", "²"]), max_size=7)


@given(SEGMENTS.map(joined).map(merge_runs), st.data())
def test_whatever_the_links_each_code_is_written_once_and_pairs_nest(tokens, data):
    source = show(tokens, lambda _: False)
    drafts = ["x" + "".join(data.draw(DRAFTS)).rstrip() for _ in source.parts]
    projections = []
    for part, draft in zip(source.part_texts, drafts, strict=True):
        sides = toy_side(part), toy_side(draft)
        links = data.draw(st.lists(st.tuples(*(st.integers(0, len(side) - 1) for side in sides)), max_size=6))
        projections.append(Projection(*sides, np.array(links, np.int64).reshape(-1, 2)))
    result = place_codes(source, Correspondence(source, drafts, projections)).tokens

    def codes(tokens):
        return sorted(id(token) for token in tokens if isinstance(token, Code) and token.role is not Role.WRAP)

    assert codes(result) == codes(tokens)
    pairs = closing_indices(result).items()
    assert len(pairs) == len(closing_indices(tokens))
    assert not any(start < inner_start < end < inner_end for start, end in pairs for inner_start, inner_end in pairs)
    letters = [letter for token in result if isinstance(token, Run) for letter in token.text if letter.isalpha()]
    assert letters == [letter for letter in "".join(drafts) if letter.isalpha()]
