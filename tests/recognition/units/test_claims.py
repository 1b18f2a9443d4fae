from itertools import pairwise

import pytest
import regex

from hypotaxis.recognition.units.claims import claim_parts


def parts_of(text):
    """Returns each part's role and depth. Every Chinese character stands for a word."""
    word_starts = [word.start() for word in regex.finditer(r"\p{Han}|[A-Za-z\d]+", text)]
    return [f"{part.role} {part.depth}" for part in claim_parts(text, word_starts).values()]


@pytest.mark.parametrize(
    ("claim", "after_preamble"),
    [
        ("4. The acid of claim 1, comprising SEQ ID NO: 1 or SEQ ID NO: 2.", ["element 1"]),
        ("3.一种方法，包括以下步骤：S1：加热混合物；S2：冷却混合物；S3：干燥混合物。", ["element 1"] * 3),
        ("2.根据权利要求1所述的装置，其特征在于：质量比为1：2～3：1。", ["limitation 1", "element 2"]),
        (
            "1. A clamp comprising a base and a screw, characterised in that the screw is brass.",
            ["element 1", "limitation 1"],
        ),
        ("1. A clamp comprising: a screw (1; 1a), wherein the screw is brass.", ["element 1", "limitation 2"]),
        (
            "1. A pot comprising: a lid; and a timer set to: ring; and stop; wherein the lid is steel.",
            ["element 1", "element 1", "element 2", "element 2", "limitation 1"],
        ),
    ],
)
def test_only_the_marks_that_structure_a_claim_nest_its_parts(claim, after_preamble):
    assert parts_of(claim) == ["preamble 0", *after_preamble]


def outline_of(text, clause_starts=()):
    """Returns the parts, each after a dash for each level of its depth."""
    word_starts = [word.start() for word in regex.finditer(r"\p{Han}|[A-Za-z\d]+", text)]
    parts = claim_parts(text, word_starts, clause_starts)
    offsets = [word_starts[word] - (text[word_starts[word] - 1] == "(") for word in parts]
    spans = pairwise([*offsets, len(text)])
    return ["-" * part.depth + text[start:end] for part, (start, end) in zip(parts.values(), spans, strict=True)]


@pytest.mark.parametrize(
    "outline",
    [
        "根据权利要求1所述的灯具（120；220；320），|-其中所述第一支架（14，24）配置成使所述灯罩与所述底座（10）分开。",
        "一种方法，|-其特征在于包括：|--(1)配制溶液；|--(2)将粉末按质量比为3：1缓慢地加入到所述溶液中；|--(3)加热至90℃；|--(4)过滤。",
        "根据权利要求1所述的灯具〔1（a；b）；2〕，|-其特征在于，|--所述溶剂为水：乙醇＝3：1。",
        "一种方法，包括：|-步骤1：称取下列原料：|--甲；|--乙；|-步骤2：加热；|--保温；|-步骤3：过滤。",
        "一种方法，包括：|-(1)配制溶液，|-(2)加热溶液，|--所述溶液保持澄清，|-(3)过滤。",
        "一种灯，|-其特征在于，|--所述灯罩包括：|---外壳；|---内衬；|--所述底座包括：|---底板；|---支脚；|--其中，所述支脚为钢制。",
        "一种方法，包括：|-(1)配料：|--1)称量；|--2)混合；|-(2)旋锻；|-(3)中间退火。",
        "一种灯，包括：|-灯罩，用于遮光，|--所述灯罩为圆形；|-和底座。",
        "一种包括灯罩的灯，|-其特征在于，|--所述灯罩为圆形，|--当开关被按下时，所述灯罩转动，所述灯罩发光。",
        "一种灯，包括|-灯罩和底座，|-其特征在于：|--所述灯罩为圆形。",
        "1. A method comprising:\n|-(a) mixing:\n|--(i) a salt;\n|--(ii) an acid;\n|-(b) heating; and\n|-(c) cooling.",
    ],
)
def test_a_claim_is_outlined(outline):
    assert outline_of(regex.sub(r"\|-+", "", outline)) == outline.split("|")


def test_a_clause_with_a_subject_is_a_feature_beside_the_one_before():
    text = "一种灯，其特征在于：灯罩固定在底座的顶部，底座设有开关。"
    outline = outline_of(text, clause_starts={text.index("灯罩"), text.index("底座设")})
    assert outline[2:] == ["--灯罩固定在底座的顶部，", "--底座设有开关。"]


def test_a_list_is_no_claim():
    assert parts_of("The kit holds three things: a base; a plate; and a screw.") == []
