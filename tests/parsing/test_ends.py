import pytest
from hypothesis import given
from hypothesis import strategies as st

from hypotaxis.parsing.sentence_boundaries import sentence_spans

CASES = [
    "“阀门已经关好。”值班员答道。|泵随后停了。",
    "涂层厚0.35毫米。|误差很小。",
    "一种夹具，包括：底座；压板，位于底座上方。",
    "他说：“门开了。灯也亮了。”|我们就进去了。",
    "她读过《谁动了我的奶酪？》这本书。|你呢？",
    "真的吗？！|我不信……他也不信。",
    "1. 打开阀门。|2. 等待五分钟。",
    "请看附件（已经改过了。共三页）再回复。|谢谢！",
    "他把“快跑！”喊了三遍。",
    "「門開了。」他說。|燈滅了。",
    "请打开报告.docx再看。",
    "门开了。|The light went out. |灯灭了。",
    "FIG. 2 shows a rod of approx. 4 mm. |The rod is hollow.",
    "Dr. Chen met Mr. J. K. Hill at 3 p.m. on Friday. |They talked.",
    "It is made in the U.S. |The rest is not.",
    "The U.S. Army bought pumps, valves, etc. from Acme Inc. last year.",
    "1. A clamp comprising: a. a base; and b. a plate as in U.S. Pat. No. 5,123,456.",
    '"Is it shut?" she asked. |"Yes," he said.',
    "It costs $3.50. |See www.example.org for more!",
    "Wait... what was that? |Nothing.",
    "The test failed (see Fig. 3.). |We tried again.",
    "It opened in 1805.[6] |A fire closed it.[7][8]",
    "The ratio is 3:1. |We meet at 10:30. |Then we leave.",
    "It was heated to 80° C. |Water was added at 20° C. and stirred.",
    "he left . |she stayed . |it rained .",
    "我用的是iPhone.|他用的是Android.",
    "It fell.² |<b>It opened.</b> |It rained.",
    "<p>门开了。</p>|<p>雨停了。</p>",
    "'I am tired. Let us go,' she said. |The boys' dog didn't move.",
    "『好。』他說。|門開了。",
    "他说了一句“好。”就走了。",
    "Use the ? operator to return.",
    "请访问https://example.org/s?关键词=阀门了解详情。",
    "图1. 装置结构示意图",
    "技术领域 \n\n| 本装置用于过滤\n|效果良好。",
    "结果见表3．|误差很小．",
    "结果见表3.|误差很小.",
    "模型采用LSTM．|实验表明它有效．",
    "步骤是1.打开阀门2.关闭水泵.",
    "他见过约翰·F.肯尼迪。",
    "It is rare.[1,2] |Most recover.",
    "It is rare.[citation needed] |Most recover.",
    "It is rare.(1) |Most recover.",
    "the pump stopped. |we went home",
]


@pytest.mark.parametrize("marked", CASES)
def test_sentences_end_at_the_bars(marked):
    line = marked.replace("|", "")
    assert [line[start:end] for start, end in sentence_spans(line)] == [part.strip() for part in marked.split("|")]


def test_without_splitting_the_line_is_one_sentence():
    assert sentence_spans(" 门开了。灯灭了。 ", split=False) == [(1, 9)]


@given(
    st.lists(st.sampled_from([*"。！？.!?…“”\"'（）()《》 \t门说道a1", "Mr", "The", "\u0301", "\u200b"]), max_size=25)
)
def test_sentences_keep_every_visible_character_in_order(parts):
    line = "".join(parts)
    spans = sentence_spans(line)
    visible = str.maketrans("", "", " \t\u200b")
    assert "".join(line[start:end] for start, end in spans).translate(visible) == line.translate(visible)
    assert all(start < end for start, end in spans)
