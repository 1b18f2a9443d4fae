"""A translator with set answers, and word links from a word list, for tests that must not depend on shipped models."""

import numpy as np
import regex

from hypotaxis.core.segment import Side
from hypotaxis.core.sentence import Sentence
from hypotaxis.tasks.translation.projection import Projection

WORDS = dict(
    pair.split("=")
    for pair in """按下=press 启动=start 按钮=button 关闭=close 打开=open 阀门=valve 盖子=lid
    检查=check 删除=deleted 文件=files 更换=replace 滤芯=filter 红色=red 的=of
    见=see 手册=manual 图=figure 注意=note 和=and 面积=area 第=page 。=. ，=, ：=:""".split()
)
ANSWERS = {
    "按下启动按钮。": "Press the start button.",
    "关闭阀门。": "Close the valve.",
    "打开阀门。": "Open the valve.",
    "更换滤芯。": "Replace the filter.",
    "检查阀门的盖子。": "Check the lid of the valve.",
    "关闭阀门，检查盖子。": "Close the valve, check the lid.",
    "已删除{0}个文件。": "{0} files were deleted.",
    "见手册。": "See the manual.",
    "见图{0}。": "See Figure {0}.",
    "第{0}页": "Page {0}",
    "面积为5 m²。": "The area is 5 m².",
    "阀门": "Valve",
    "盖子": "Lid",
    "Close the valve.": "关闭阀门。",
    "Open the valve.": "打开阀门。",
    "Close the valve, check the lid.": "关闭阀门，检查盖子。",
    "One file was deleted.": "已删除一个文件。",
    "%d files were deleted.": "已删除 %d 个文件。",
    "Open {0} and check the lid.": "打开{0}，检查盖子。",
}
_WORD = regex.compile(r"\L<words>|[A-Za-z]+|\S", words=list(WORDS))


class ToyBackend:
    """It copies what it has no answer for."""

    def __init__(self):
        self.answers = dict(ANSWERS)
        self.asked = []

    def candidates(self, texts, to, search):
        self.asked += texts
        return [[self.answers.get(text, text)] for text in texts]


def toy_side(text):
    spans = np.array([match.span() for match in _WORD.finditer(text)], np.int64).reshape(-1, 2)
    blank = np.zeros(len(spans), np.int64)
    return Side(text, [Sentence(text, "zh", spans[:, 0], spans[:, 1], *[blank] * 6)])


def toy_projection(source_text, draft_text):
    source = toy_side(source_text)
    draft = toy_side(draft_text)
    source_meanings, draft_meanings = (
        [WORDS.get(word, word).lower() for word in side.words] for side in (source, draft)
    )
    return Projection(source, draft, np.argwhere(np.equal.outer(source_meanings, draft_meanings, dtype=object)))


def use_toy_translator(monkeypatch):
    backend = ToyBackend()
    monkeypatch.setattr("hypotaxis.api.translate.open_translator", lambda *_: backend)
    monkeypatch.setattr(
        "hypotaxis.tasks.translation.tagged_drafting.project",
        lambda sources, drafts, _: list(map(toy_projection, sources, drafts)),
    )
    return backend
