import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hypotaxis.core.protected_text import count_protected
from hypotaxis.io.glossaries import read_glossary
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.translation.chunking import unit_texts
from hypotaxis.tasks.translation.drafting import Drafter
from hypotaxis.tasks.translation.protection import is_intact


class Answering:
    """A backend that answers by a function of the source."""

    def __init__(self, answer):
        self.answer = answer

    def candidates(self, texts, to, search):
        return [[self.answer(text) or ""] for text in texts]


def draft(source, answer, to="en", glossary=None):
    (line,) = Drafter(Answering(answer), to, load_model(), read_glossary(glossary)).lines([source])
    return line.text, " ".join(sorted(line.notes))


WORDS = {
    "欢迎回来,": "Welcome back, ",
    "还剩": "There remain ",
    "天": " days",
    "文件保存在": "The file is in",
    "。": ".",
}
WORDS |= {
    "请写信到": "Write to",
    ",或访问": ", or visit",
    "浓度为": "There are ",
    "个,加入": ", so add ",
    "杯": " cups",
}


def garble(text):
    """Translates word for word, and spoils signs as a model with a small vocabulary does."""
    text = unicodedata.normalize("NFKC", text)
    for chinese, english in WORDS.items():
        text = text.replace(chinese, english)
    return text.translate(str.maketrans("{}\\@", "()/ "))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("欢迎回来，{user}。", "Welcome back, {user}."),
        ("欢迎回来，{用户}{0}。", "Welcome back, {用户}{0}."),
        ("还剩${days}天。", "There remain ${days} days."),
        (r"文件保存在 C:\Users\demo\notes.txt。", r"The file is in C:\Users\demo\notes.txt."),
        ("请写信到 help@example.org，或访问 www.example.org。", "Write to help@example.org, or visit www.example.org."),
        ("浓度为10⁵个，加入1½杯。", "There are 10⁵, so add 1½ cups."),
        ("请写信到 X1，或访问 {0}。", "Write to X1, or visit {0}."),
    ],
)
def test_protected_text_comes_through_a_translator_that_spoils_it(source, expected):
    assert draft(source, garble) == (expected, "")


def test_a_placeholder_that_is_always_dropped_is_placed_by_the_links():
    assert draft("他买了{count}本书。", lambda _: "He bought books.") == ("He bought {count} books.", "placed")


def test_tags_follow_their_words():
    answers = {"他昨天买了书。": "He bought books yesterday."}
    text, _ = draft("他<i>昨天</i>买了<b>书</b>。", answers.get)
    assert text == "He bought <b>books</b> <i>yesterday</i>."


def test_a_closing_tag_without_a_partner_does_not_come_to_close_another():
    answers = {"他昨天买了书。": "He bought books yesterday."}
    text, _ = draft("他昨天</i>买了<i>书。", answers.get)
    assert text.index("</i>") < text.index("<i>")


def test_placeholders_that_are_filled_in_order_are_marked_where_they_swap():
    answers = {"在%s中找到%d个。": "Found %d in %s.", "在X1中找到X2个。": "Found X2 in X1."}
    assert draft("在%s中找到%d个。", answers.get) == ("Found %d in %s.", "placed")


def test_no_term_is_sought_in_protected_text():
    assert draft("Hello, {user}!", lambda _: "你好,{user}!", "zh", {"用户": "user"}) == ("你好，{user}！", "")


def test_what_is_all_protected_or_gets_no_answer_stays_as_it_is():
    assert draft("{user} <b>%s</b>", lambda _: "坏了", "zh") == ("{user} <b>%s</b>", "")
    assert draft("打开<b>{0}</b>。", lambda _: "") == ("打开<b>{0}</b>。", "failed")


def test_a_long_address_is_never_cut():
    address = "https://example.org/" + "a,b;" * 50 + "c" * 600
    assert address in " ".join(unit_texts(f"请访问{address}了解详情"))


PARTS = ["他买了", "书", "，", "{0}", "<b>门</b>", "<br/>", "%1$s ", " 10⁵ ", '<a href="x"><i>水</i>杯</a>', "{name}"]


@settings(max_examples=25, deadline=None)
@given(
    st.lists(st.sampled_from(PARTS), max_size=8),
    st.sampled_from(["He bought it.", "The X2 door, X2 and X9.", "A cup of X1 water, the door"]),
)
def test_nothing_protected_is_lost_whatever_the_answer(parts, answer):
    source = f"今天{''.join(parts)}。"
    text, _ = draft(source, lambda _: answer)
    assert count_protected(text) == count_protected(source)
    assert is_intact(source, text)
