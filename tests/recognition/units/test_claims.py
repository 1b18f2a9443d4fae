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


def test_a_list_is_no_claim():
    assert parts_of("The kit holds three things: a base; a plate; and a screw.") == []
