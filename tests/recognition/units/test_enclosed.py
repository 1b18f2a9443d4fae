import pytest

from hypotaxis.recognition.units.enclosed import unbreakable_spans


@pytest.mark.parametrize(
    ("text", "stretches"),
    [
        ("灯具（120；220）和【甲，乙】", ["（120；220）", "【甲，乙】"]),
        ("a) a set {1, 2} of [x (y; z)]", ["{1, 2}", "(y; z)", "[x (y; z)]"]),
        ("按质量比为3：1加入", ["3：1"]),
        ("配比为(1～3)：5：0.5%", ["(1～3)", "(1～3)：5：0.5%"]),
        ("其特征在于：水：乙醇＝3：1", ["水：乙醇＝3：1"]),
        ("at a ratio of 3 : 1, or 2 to 1", ["3 : 1", "2 to 1"]),
        ("为：<math><mo>,</mo>&pi;</math>，x&lt;y", ["<math><mo>,</mo>&pi;</math>", "&lt;y"]),
        ("S1：3份水（未闭合，“甲，乙”", []),
    ],
)
def test_brackets_and_ratios_are_unbreakable(text, stretches):
    assert [text[start:end] for start, end in unbreakable_spans(text)] == stretches
