import pytest
from reading import PAIRS, read_rows

NOTES = """---
title: Notes
---
<!-- draft -->
# The carpenter

Last winter, the **old carpenter** gave
[his tools](https://example.org/tools.html) away.[^1]

![photo](img/a.png)

- [x] The rain stopped.

```python
x = foo(1)
```

[^1]: He kept `one`.
"""
JOB = """---
title: valve
---
# {}

> - {}

```
close the valve
```

| {} | 7 |
|---|---|
| {} | `a\\|b` |
"""


def test_markup_and_code_are_no_text(write):
    texts = [
        "The carpenter",
        "Last winter, the old carpenter gave his tools away.",
        "The rain stopped.",
        "He kept one.",
    ]
    assert read_rows(write("a.md", NOTES)) == [[text] for text in texts]


def test_a_table_of_pairs(write):
    rows = "".join(f"| {source} | *{target}* |\n" for source, target in PAIRS)
    assert read_rows(write("a.md", f"| 中文 | English |\n|---|---|\n{rows}")) == PAIRS


def test_chinese_emphasis_and_indents(write):
    text = "<!-- 注 -->\n\n**注意：**门开了。\n\n    灯灭了。\n    水开了。\n\n完\n\n    x = 1\n"
    assert read_rows(write("a.md", text)) == [["注意：门开了。"], ["灯灭了。"], ["水开了。"], ["完"]]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_markdown_comes_back_with_its_marks_and_code(written_back, newline):
    source = JOB.format("Open the valve.", "Close\n>   the [valve](a.html).", "Close the valve.", "Open the __valve__.")
    draft = JOB.format("打开阀门。", "关闭[阀门](a.html)。", "关闭阀门。", "打开**阀门**。")
    assert written_back("a.md", source.replace("\n", newline)) == draft.replace("\n", newline)


def test_a_draft_is_escaped_and_may_follow_its_source(written_back, translator):
    translator.answers["阀门"] = "*Valve*"
    assert written_back("a.md", "# 阀门\n", bilingual=True) == "# 阀门<br>\\*Valve\\*\n"
