import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hypotaxis
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.translation.backend import Search
from hypotaxis.tasks.translation.piecewise import Piece, Piecewise, joined
from hypotaxis.tasks.translation.reranking import WEIGHTS, evidence

CLAIM = (
    "1. A clamp, comprising: a base (1; 1a) having a groove; a plate (2), the plate comprising: a pad; and a rib; "
    "and a screw (3) which passes through the plate, wherein the screw is made of brass."
)
BECAUSE = "The plant in the north will close next March because the company has lost two of its largest customers."
PARTS = [
    "the fan stops",
    " when it opens",
    ", and ",
    "; ",
    "(",
    ")",
    '"',
    " ",
    ". ",
    "风扇停了",
    "，",
    "。",
    "“",
    "😀",
    "1. A fan, comprising: ",
]


def units(text, **options):
    return [
        (own["text"].strip(), own["role"], own["parent"], own["order"])
        for own in hypotaxis.split(text, **options)[0]["units"]
    ]


@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join))
def test_units_give_back_every_character_and_form_a_tree(text):
    (found,) = hypotaxis.split([text], longest=8)
    assert "".join(own["text"] for own in found["units"]) == text
    assert sorted(own["order"] for own in found["units"]) == list(range(len(found["units"])))
    for own in found["units"]:
        assert text[own["start"] : own["end"]] == own["text"]
        for _ in found["units"]:
            own = own and own["parent"] is not None and found["units"][own["parent"]]
        assert not own


def test_a_cause_goes_first_and_a_short_sentence_stays_whole():
    main, cause = units(BECAUSE, longest=12)
    assert main == ("The plant in the north will close next March", "main", None, 1)
    assert cause[1:] == ("cause", 0, 0)
    assert len(units("She opened the door, and he left.")) == 1


def test_a_long_list_is_cut_between_its_items():
    items = [f"{colour} {thing}" for colour in ("red", "green", "blue") for thing in ("chairs", "lamps", "rugs")]
    found = units(f"The shop sells {', '.join(items)} and old clocks.", longest=10)
    assert all(text.endswith((",", ".", "rugs")) and len(text.split()) <= 10 for text, *_ in found)
    assert found[-1][1] == "item"


def test_claims_come_out_indented(run, write):
    done = run("split", write("c.txt", f"{CLAIM}\n2.根据权利要求1所述的夹具，其特征在于：底座为钢制；压板为铜制。\n"))
    assert done.out.splitlines() == [
        "1. A clamp, comprising:",
        "    a base (1; 1a) having a groove;",
        "    a plate (2), the plate comprising:",
        "        a pad;",
        "        and a rib;",
        "    and a screw (3) which passes through the plate,",
        "        wherein the screw is made of brass.",
        "",
        "2.根据权利要求1所述的夹具，",
        "    其特征在于：",
        "        底座为钢制；",
        "        压板为铜制。",
        "",
    ]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            "The bridge was designed by a local engineer and completed in the spring of 1932.",
            "The bridge was designed by a local engineer.|The bridge was completed in the spring of 1932.",
        ),
        (
            "Although the river had flooded twice that year, the farmers planted rice in the lower fields.",
            "The river had flooded twice that year.|However, the farmers planted rice in the lower fields.",
        ),
        (
            "She spent the whole summer restoring the old mill, which had stood empty for forty years.",
            "She spent the whole summer restoring the old mill.|The old mill had stood empty for forty years.",
        ),
        (
            "She applied for the post at the museum in January but was turned down by the committee.",
            "She applied for the post at the museum in January.|But she was turned down by the committee.",
        ),
        (
            "The poster in the hall read “Keep the library open,” while the staff went on packing the books.",
            "The poster in the hall read “Keep the library open.”|Meanwhile, the staff went on packing the books.",
        ),
        (
            BECAUSE,
            "The plant in the north will close next March.|"
            "This is because the company has lost two of its largest customers.",
        ),
        (
            "公司今年在欧洲新建了两座大型工厂；同时加大了对电池技术的研发投入。",
            "公司今年在欧洲新建了两座大型工厂。|同时公司加大了对电池技术的研发投入。",
        ),
    ],
)
def test_sentences_stand_alone(text, wanted):
    assert "|".join(hypotaxis.split(text, longest=14)[0]["sentences"]) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "If the lid is opened while the motor is running, the fan stops at once and for good.",
        "The ministry will not raise the tax on fuel this year or change the rules for importers.",
        'He said, "We tried everything we could think of, and nothing worked at all," before leaving.',
        "Nobody in the village owned a boat that year and crossed the river to the market.",
        "Did she open the door of the old barn and let all of the horses out?",
        "Unless the patient objects in writing, the hospital will keep the samples and share them with others.",
        "The suspect allegedly broke into the house on Sunday night and stole a large amount of cash and jewellery.",
        "Only two of the engineers attended the meeting on Monday and voted against the plan to close the plant.",
        "Each record may be given a short index or identifier, which can be used to find it in the table.",
        "“Although the river had flooded twice that year, the farmers planted rice in the lower fields.”",
        "The curator said the two vases were the finest in the whole collection and deserved a room of their own.",
        "The firm has lost a third of its customers in the north, a new survey suggests, as its rivals cut prices.",
        "不过，由于仓库里存放的都是容易受潮的纸箱，每到雨季，工人们得把它们搬到楼上去。",
        "这家工厂生产的零件平均合格率是百分之九十，也就是每十个零件中有一个需要返工。",
        "如果温度超过设定的阈值，控制器就关闭第一阀门，水泵停止运转，报警器发出警报。",
        "专家担心房价明年会大幅下跌，银行将出现大量坏账，经济将陷入衰退。",
        CLAIM,
    ],
)
def test_what_would_mean_something_else_is_not_rewritten(text):
    assert hypotaxis.split(text, longest=10)[0]["sentences"] == [text]


@pytest.mark.parametrize(
    ("claim", "parents"),
    [
        ("4. The acid of claim 1, comprising SEQ ID NO: 1 or SEQ ID NO: 2.", [None, 0]),
        ("3.一种方法，包括以下步骤：S1：加热混合物；S2：冷却混合物；S3：干燥混合物。", [None, 0, 0, 0]),
        ("2.根据权利要求1所述的装置，其特征在于：质量比为1：2～3：1。", [None, 0, 1]),
        ("1. A clamp comprising a base and a screw, characterised in that the screw is brass.", [None, 0, 0]),
        (
            "1. A pot comprising: a lid; and a timer set to: ring; and stop; wherein the lid is steel.",
            [None, 0, 0, 2, 2, 0],
        ),
    ],
)
def test_only_a_claims_own_marks_nest(claim, parents):
    assert [own[2] for own in units(claim)] == parents


def test_outputs_and_the_report(run, write, visit):
    path = write("a.txt", f"=1+1 {CLAIM}\n\n{CLAIM}\n")
    assert run("split", path, "-o", "u.jsonl", "-o", "u.csv").code == 0
    records = list(map(json.loads, Path("u.jsonl").read_text().splitlines()))
    assert [own["text"] for own in records] == path.read_text().splitlines()
    assert "'=1+1" in Path("u.csv").read_text("utf-8-sig")
    assert run("split", path, "--sentences").out.count("\n") == 3
    hypotaxis.analyze(CLAIM, output="r.html")
    (page := visit("r.html")).click(".segment summary")
    assert "1\tpreamble\t1. A clamp, comprising:" in page.inner_text(".units")


def test_pieces_are_joined_with_connectives():
    pieces = [Piece("because it rained", ","), Piece("we stayed", ".", "cause")]
    assert joined(pieces, ["因为下雨了。", "我们留下了"], "zh") == "因为下雨了，所以我们留下了。"
    pieces = [Piece("甲", ","), Piece("乙", "."), Piece("丙", ".")]
    assert joined(pieces, ["it rained.", "The UN met.", "China left!"], "en") == "It rained, the UN met. China left!"


def test_the_reranker_prefers_what_is_whole_and_agreed():
    options = [
        "The rain stopped.",
        "The rain stopped and everyone went home.",
        "The rain ended, and everyone went home.",
    ]
    found = evidence(
        load_model(),
        load_model().parser.sides(["雨停了，大家都回家了。"], vectors=True),
        [[*options, "Cats like fish."]],
    )
    assert set((found @ WEIGHTS).argsort()[-2:]) == {1, 2}


CLAUSES = {
    "公司今年在欧洲新建了两座大型工厂": "The company built two large factories in Europe this year",
    "招聘了三千多名年轻员工": "hired more than three thousand young workers",
    "但原材料的价格大幅上涨": "but the price of raw materials rose sharply",
    "全年的利润比去年下降了很多": "and the profit for the year fell a lot from last year",
}


@pytest.mark.parametrize("weak", ["whole", "pieces"])
def test_pieces_are_taken_only_where_they_say_more(weak):
    source = "，".join(CLAUSES) + "。"

    class Translator:
        def candidates(self, texts, to, search):
            found = [[english for chinese, english in CLAUSES.items() if chinese in text] for text in texts]
            weakened = [own[:1] if text == source else ["so"] for own, text in zip(found, texts, strict=True)]
            return [
                [", ".join(b if (text == source) == (weak == "whole") else a) + "."]
                for a, b, text in zip(found, weakened, texts, strict=True)
            ]

    (best, *_), _ = Piecewise(Translator(), load_model(), load_model().parser, load_model().recognizer).candidates(
        [source, "雨停了。"], "en", Search()
    )
    assert all(own[1:] in best for own in CLAUSES.values())
