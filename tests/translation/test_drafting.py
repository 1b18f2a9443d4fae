import pytest
from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.formats.glossary import read_glossary
from hypotaxis.loading import load
from hypotaxis.text.language import size_of
from hypotaxis.translation.drafting import Drafter
from hypotaxis.translation.units import LONGEST, units_of


class Scripted:
    """Gives the listed candidates at the first try, those after a `|` at the second, and else nothing."""

    def __init__(self, answers):
        self.answers, self.asked = answers, []

    def candidates(self, texts, to, search):
        self.asked += texts
        return [[*self.answers.get(text, "").split("|"), ""][search.again].split("/") for text in texts]


def drafts(lines, answers, to="en", glossary=None, **options):
    return Drafter(Scripted(answers), to, load(), read_glossary(glossary), **options).lines(lines)


def test_each_sentence_is_translated_once_and_the_layout_is_kept():
    backend = Scripted({"门开了。": "It opened.", "灯灭了。": "It went out."})
    found = Drafter(backend, "en", load()).lines(["  门开了。灯灭了。", "", "12.5", "Hello. 门开了。\n灯灭了。"])
    assert [own.text for own in found] == ["  It opened. It went out.", "", "12.5", "Hello. It opened.\nIt went out."]
    assert backend.asked == ["门开了。", "灯灭了。"]
    assert (
        drafts(["It opened. It shut."], {"It opened.": "开了。", "It shut.": "关了。"}, "zh")[0].text == "开了。关了。"
    )


def test_empty_and_looping_output_is_tried_again_and_nothing_is_dropped():
    long = "雨停了很久很久，大家还不肯回家。"
    answers = {"门开了。": "no no no no no/It opened.", "★★滤芯很耐用(^_^)": "|The filter lasts.", long: "a a a a a a"}
    answers |= {"雨停了很久很久，": "|The rain stopped.", "大家还不肯回家。": "|Nobody left."}
    assert drafts(["门开了。", "★★滤芯很耐用(^_^)", long, "门开了。灯灭了。"], answers) == [
        ("It opened.", ""),
        ("The filter lasts.", ""),
        ("The rain stopped, Nobody left.", ""),
        ("It opened.灯灭了。", "failed"),
    ]


def test_the_memory_goes_first_for_lines_and_for_sentences():
    memory = {"门开了。": "The gate opened.", "一。二。": "One and two."}
    assert drafts(["一。二。", "门开了。灯灭了。"], {"灯灭了。": "It went out."}, memory=memory) == [
        ("One and two.", "memory"),
        ("The gate opened. It went out.", ""),
    ]


@pytest.mark.parametrize(
    ("source", "answer", "wanted"),
    [
        (
            "压板位于底座上方。",
            "The clamp is above the base./The platen is above the base.",
            "The platen is above the base.",
        ),
        (
            "压板位于底座上方。",
            "The pressure plate is located above the base.",
            "The platen is located above the base.",
        ),
        ("他买了一个螺杆。", "He bought a screw.", "He bought an auger."),
        ("螺杆很重。", "Screws are heavy.", "Auger are heavy."),
        ("他修理了压板。", "He repaired.", "He repaired platen."),
        (
            "盖子（3）位于底座（12a）上方。",
            "The lid (3) is located above the base (21).",
            "The lid (3) is located above the base (12a).",
        ),
        (
            "盖子（3）位于底座（4，5）上方。",
            "The lid is located above the base (4, 5).",
            "The lid (3) is located above the base (4, 5).",
        ),
        ("盖子3位于底座14上方。", "The lid 3 is located above the base.", "The lid 3 is located above the base 14."),
        ("他买了3个盖子。", "He bought three lids.", "He bought three lids."),
    ],
)
def test_terms_and_numerals_are_chosen_or_put_in(source, answer, wanted):
    assert drafts([source], {source: answer}, glossary={"压板": "platen", "螺杆": "auger"})[0].text == wanted


def test_a_draft_that_lacks_many_terms_is_translated_again_by_clauses():
    first, second = "这台机器的门已经开了，", "压板、螺杆和滤芯都坏了。"
    answers = {first + second: "It opened.", first: "It opened.", second: "the platen, auger and filter broke."}
    glossary = {"压板": "platen", "螺杆": "auger", "滤芯": "filter"}
    assert drafts([first + second], answers, glossary=glossary) == [
        ("It opened, the platen, auger and filter broke.", "")
    ]


def test_repairs_into_chinese():
    source = "The platen (2) is above the base."
    assert (
        drafts([source], {source: "板子在底座上方。"}, "zh", {"压板": "platen"})[0].text.replace("（2）", "")
        == "压板在底座上方。"
    )


@given(
    st.lists(
        st.sampled_from(["底座；", "压板，", "a rod; ", "word " * 90, "门" * 300, "。", " ", "(a; b)"]), max_size=12
    )
)
def test_units_hold_every_character_and_are_short_enough(parts):
    line = "".join(parts)
    units = [line[start:end] for start, end in units_of(line)]
    assert "".join("".join(units).split()) == "".join(line.split())
    assert all(0 < size_of(unit) <= LONGEST and unit == unit.strip() for unit in units)
