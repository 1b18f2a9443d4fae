import pytest
from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.core.language import weighted_length
from hypotaxis.io.glossaries import read_glossary
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.translation.chunking import MAX_UNIT_LENGTH, unit_texts
from hypotaxis.tasks.translation.drafting import Drafter
from hypotaxis.tasks.translation.memory import Memory, MemoryUnit, memory_key
from hypotaxis.tasks.translation.repairs.editing import repair_drafts
from hypotaxis.tasks.translation.repairs.faults import Requirements


class Scripted:
    """A backend with set answers. `A/B|C` gives the candidates A and B at the first try, and C at a retry."""

    def __init__(self, answers):
        self.answers = answers
        self.asked = []

    def candidates(self, texts, to, search):
        self.asked += texts
        beams = []
        for text in texts:
            first_try, _, retry = self.answers.get(text, "").partition("|")
            beams.append((retry if search.retry else first_try).split("/"))
        return beams


def drafts(lines, answers, to="en", glossary=None, **options):
    """Returns each line's draft, with its notes."""
    drafter = Drafter(Scripted(answers), to, load_model(), read_glossary(glossary), **options)
    return [(draft.text, " ".join(sorted(draft.notes))) for draft in drafter.lines(lines)]


def draft_of(source, answer, to="en", glossary=None):
    ((text, _),) = drafts([source], {source: answer}, to, glossary)
    return text


def test_each_sentence_is_translated_once_and_the_layout_is_kept():
    backend = Scripted({"门开了。": "It opened.", "灯灭了。": "It went out."})
    lines = ["  门开了。灯灭了。", "", "12.5", "Hello. 门开了。\n灯灭了。"]
    texts = [draft.text for draft in Drafter(backend, "en", load_model()).lines(lines)]
    assert texts == ["  It opened. It went out.", "", "12.5", "Hello. It opened.\nIt went out."]
    assert backend.asked == ["门开了。", "灯灭了。"]


def test_chinese_sentences_are_joined_without_a_space():
    answers = {"It opened.": "开了。", "It shut.": "关了。"}
    assert drafts(["It opened. It shut."], answers, "zh") == [("开了。关了。", "")]


def test_empty_and_looping_output_is_tried_again_and_nothing_is_dropped():
    long = "雨停了很久很久，大家还不肯回家。"
    answers = {
        "门开了。": "no no no no no/It opened.",
        "★★滤芯很耐用(^_^)": "|The filter lasts.",
        long: "a a a a a a",
        "雨停了很久很久，": "|The rain stopped.",
        "大家还不肯回家。": "|Nobody left.",
    }
    assert drafts(["门开了。", "★★滤芯很耐用(^_^)", long, "门开了。灯灭了。"], answers) == [
        ("It opened.", ""),
        ("The filter lasts.", ""),
        ("The rain stopped, Nobody left.", ""),
        ("It opened.灯灭了。", "failed"),
    ]


def test_the_memory_goes_first_for_lines_and_for_sentences():
    memory = Memory("en", [MemoryUnit("门开了。", "The gate opened."), MemoryUnit("一。二。", "One and two.")])
    assert drafts(["一。二。", "门开了。灯灭了。"], {"灯灭了。": "It went out."}, memory=memory) == [
        ("One and two.", "memory"),
        ("The gate opened. It went out.", ""),
    ]


@pytest.mark.parametrize(
    ("source", "answer", "expected"),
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
        ("螺杆很重。", "Screws are heavy.", "Augers are heavy."),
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
def test_terms_and_numerals_are_chosen_or_put_in(source, answer, expected):
    assert draft_of(source, answer, glossary={"压板": "platen", "螺杆": "auger"}) == expected


def test_repairs_into_chinese():
    text = draft_of("The platen (2) is above the base.", "板子在底座上方。", "zh", {"压板": "platen"})
    assert text.replace("（2）", "") == "压板在底座上方。"


@given(
    st.lists(
        st.sampled_from(["底座；", "压板，", "a rod; ", "word " * 90, "门" * 300, "。", " ", "(a; b)"]), max_size=12
    )
)
def test_units_hold_every_character_and_are_short_enough(parts):
    line = "".join(parts)
    units = unit_texts(line)
    assert "".join("".join(units).split()) == "".join(line.split())
    assert all(0 < weighted_length(unit) <= MAX_UNIT_LENGTH and unit == unit.strip() for unit in units)


GLOSSARY = {"所述": "said", "包括": "comprise", "电池": "battery", "轴线": "axis", "装置": "means", "新的": "new"}


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("拧紧螺栓（3～5）。", "Tighten the bolts (3-5)."),
        ("盖子（1）有螺栓（3和4）。", "The lid (1) has bolts (3, 4)."),
        ("壳体1连接阀体（2）。", "The housing (1) is connected to the valve body (2)."),
        ("仪表（2）显示伏特。", "The meter (2) shows volts (V)."),
        ("拧紧螺栓（3、4）。", "Tighten the bolts (3) and (4)."),
        ("化合物如式（1）所示。", "The compound is shown in formula 1."),
        ("（1）将水加热。", "1) heating the water."),
        ("电池板很大。", "The solar panel is large."),
        ("两条轴线平行。", "The two axes are parallel."),
        ("一种阀，包括弹簧。", "A valve comprising a spring."),
    ],
)
def test_a_correct_translation_is_left_alone(source, answer):
    assert drafts([source], {source: answer}, glossary=GLOSSARY) == [(answer, "")]


@pytest.mark.parametrize(
    ("source", "answer", "expected", "notes"),
    [
        ("所述弹簧很长。", "The spring is long.", "Said spring is long.", "repaired"),
        ("阀包括弹簧。", "The valve includes a spring.", "The valve comprises a spring.", "repaired"),
        (
            "2. 根据权利要求1所述的阀。",
            "The valve according to claim 1.",
            "2. The valve according to claim 1.",
            "repaired terms",
        ),
        ("[0012] 门开了。", "The door opened.", "[0012] The door opened.", "repaired"),
        ("1、一种阀（1）。", "A valve (1).", "1. A valve (1).", "repaired"),
        ("压力为5 MPa。", "The pressure is 50 MPa.", None, "numbers"),
        ("压力5 MPa。", "The pressure is high.", None, "numbers"),
        ("化合物如式（1）所示。", "The compound is shown in formula (I).", None, "numbers"),
        ("雨停了很久，大家还不肯回家。", "雨停了很久，大家还不肯回家。", None, "failed"),
        ("门开了。", "It opened." + "=" * 1000, "门开了。", "failed"),
    ],
)
def test_what_is_repaired_or_doubtful_is_marked(source, answer, expected, notes):
    assert drafts([source], {source: answer}, glossary=GLOSSARY) == [(expected or answer, notes)]


def test_english_around_a_chinese_name_is_translated_or_marked():
    lines = [
        "The firm 北京小米移动软件有限公司 filed it.",
        "屏幕上写着 press any key to go，然后就黑了。",
        "请运行 pip install。",
    ]
    assert drafts(lines, {lines[0]: "北京小米移动软件有限公司提交了它。"}, "zh") == [
        ("北京小米移动软件有限公司提交了它。", ""),
        (lines[1], "mixed"),
        (lines[2], ""),
    ]


def test_the_memory_ignores_only_spaces_that_mean_nothing():
    assert memory_key("压力为 5 MPa 。") == memory_key("压力为5 MPa。") == memory_key("压力为5MPa。")
    assert memory_key("图1 2") != memory_key("图12")
    assert memory_key("a part") != memory_key("apart")


NEGATED = {"导电": "electrically conductive", "可拆卸": "detachable", "乙醇": "ethanol", "透明": "transparent"}
NEGATED |= {"可溶": "soluble", "稳定": "stable", "包括": "comprise"}


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("该材料不导电。", "The material is non-conductive."),
        ("该连接是不可拆卸的。", "The connection is non-removable."),
        ("该溶液不含乙醇。", "The solution is alcohol-free."),
        ("所述盖子不透明。", "The lid is opaque."),
        ("该聚合物不可溶。", "The polymer is insoluble."),
        ("盖子是半透明的。", "The lid is translucent."),
        ("盖子并非不透明。", "The lid is not opaque."),
        ("阀不包括弹簧。", "The valve excludes a spring."),
    ],
)
def test_a_word_that_holds_a_negation_or_a_degree_stays(source, answer):
    assert drafts([source], {source: answer}, glossary=NEGATED) == [(answer, "")]


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("这个盖子更透明。", "This lid is clearer."),
        ("盖子没有做成透明的。", "The lid was made opaque."),
        ("盖子是透明的。", "The lid is not opaque."),
        ("他买了乙醇。", "He bought."),
    ],
)
def test_where_no_edit_is_safe_the_draft_stays_and_the_term_is_named(source, answer):
    (draft,) = Drafter(Scripted({source: answer}), "en", load_model(), read_glossary(NEGATED)).lines([source])
    assert (draft.text, draft.notes) == (answer, {"terms"})
    assert draft.remarks.endswith((": 透明 = transparent.", ": 乙醇 = ethanol."))


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        ("盖子不透明。", "The lid is opaque.", "The lid is transparent."),
        ("盖子是半透明的。", "The lid is translucent.", "The lid is transparent."),
        ("盖子没有做成透明的。", "The lid was made opaque.", "The lid was made transparent."),
        ("它避免乙醇泄漏。", "It prevents leaks of spirit.", "It leaks ethanol."),
        ("乙醇有5升或13升。", "There are 13 L of spirit.", "There are 5 L of ethanol."),
        ("乙醇有5升。", "There are 5 L of spirit.", "There are 6 L of ethanol."),
    ],
)
def test_no_candidate_wins_by_a_term_at_the_cost_of_the_meaning(source, right, wrong):
    assert Requirements(source, "en", read_glossary(NEGATED)).least_faulty([right, wrong]) == right


def test_a_common_english_word_may_have_another_sense():
    source = "The current position is stored."
    assert draft_of(source, "当前位置被存储。", "zh", {"电流": "current"}) == "当前位置被存储。"


def test_a_draft_into_chinese_gets_full_width_marks():
    assert draft_of("Yes, it opened!", "是的, 它开了!", "zh") == "是的，它开了！"


@pytest.mark.parametrize(
    ("source", "answer", "glossary"),
    [
        ("他修理了升降机构。", "He repaired the lifting/lowering mechanism.", {"升降机构": "lifting mechanism"}),
        ("磨损很小。", "The wear is small.", {"磨损": "abrade"}),
        ("他拉了安全绳。", "He pulled the safety rope.", {"安全": "secure"}),
        ("超声波经过透镜（2）。", "The wave passes.", {"透镜": "lens"}),
    ],
)
def test_no_edit_takes_half_of_a_rendering_or_a_word_of_another_class(source, answer, glossary):
    assert repair_drafts({source: answer}, "en", load_model(), read_glossary(glossary))[source].text == answer


@pytest.mark.parametrize(
    ("source", "answer", "glossary"),
    [
        ("风扇位于内侧。", "The fan is on the side.", {"内侧": "inner side"}),
        ("他清洗了前端。", "He washed the front.", {"前端": "front end"}),
    ],
)
def test_no_edit_adds_words_to_a_single_word(source, answer, glossary):
    assert repair_drafts({source: answer}, "en", load_model(), read_glossary(glossary))[source].text == answer
