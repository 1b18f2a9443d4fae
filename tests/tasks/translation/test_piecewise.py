import pytest

from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.translation.backend import Search
from hypotaxis.tasks.translation.piecewise import Piece, Piecewise, joined
from hypotaxis.tasks.translation.reranking import WEIGHTS, evidence

CLAUSES = {
    "公司今年在欧洲新建了两座大型工厂": "The company built two large factories in Europe this year",
    "招聘了三千多名年轻员工": "hired more than three thousand young workers",
    "但原材料的价格大幅上涨": "but the price of raw materials rose sharply",
    "全年的利润比去年下降了很多": "and the profit for the year fell a lot from last year",
}
LONG_SOURCE = "，".join(CLAUSES) + "。"


class FlawedTranslator:
    """Drops most of the whole sentence, or all of each piece."""

    def __init__(self, weak_on):
        self.weak_on = weak_on

    def candidates(self, texts, to, search):
        return [[self.translate(text) + "."] for text in texts]

    def translate(self, text):
        clauses = [english for chinese, english in CLAUSES.items() if chinese in text]
        if self.weak_on == "whole" and text == LONG_SOURCE:
            return clauses[0]
        if self.weak_on == "pieces" and text != LONG_SOURCE:
            return "so"
        return ", ".join(clauses)


def test_pieces_are_joined_with_connectives():
    pieces = [Piece("because it rained", ","), Piece("we stayed", ".", "cause")]
    assert joined(pieces, ["因为下雨了。", "我们留下了"], "zh") == "因为下雨了，所以我们留下了。"
    pieces = [Piece("甲", ","), Piece("乙", "."), Piece("丙", ".")]
    assert joined(pieces, ["it rained.", "The UN met.", "China left!"], "en") == "It rained, the UN met. China left!"


def test_the_reranker_prefers_what_is_whole_and_agreed():
    model = load_model()
    sources = model.parser.sides(["雨停了，大家都回家了。"], vectors=True)
    candidates = [
        "The rain stopped.",
        "The rain stopped and everyone went home.",
        "The rain ended, and everyone went home.",
        "Cats like fish.",
    ]
    scores = evidence(model, sources, [candidates]) @ WEIGHTS
    assert set(scores.argsort()[-2:]) == {1, 2}


@pytest.mark.parametrize("weak_on", ["whole", "pieces"])
def test_pieces_are_taken_only_where_they_say_more(weak_on):
    model = load_model()
    translator = Piecewise(FlawedTranslator(weak_on), model, model.parser, model.recognizer)
    (best, *_), _ = translator.candidates([LONG_SOURCE, "雨停了。"], "en", Search())
    assert all(clause.lower() in best.lower() for clause in CLAUSES.values())
