import pytest

from hypotaxis.io.glossaries import read_glossary
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.translation.backend import Search
from hypotaxis.tasks.translation.guiding import Guided

GLOSSARY = {"螺杆": "auger", "透明": "transparent"}


class Table:
    """A backend that knows some sources, whatever their spaces."""

    def __init__(self, answers):
        self.answers = answers
        self.asked = []

    def candidates(self, texts, to, search):
        self.asked += texts
        return [[self.answers.get(text.replace(" ", ""), "")] for text in texts]


def best(source, backend):
    guided = Guided.by_glossary(backend, load_model(), read_glossary(GLOSSARY))
    return guided.candidates([source], "en", Search())[0][0]


@pytest.mark.parametrize(
    ("hinted_answers", "expected"),
    [
        ({"他买了auger。": "He bought some augers."}, "He bought some augers."),
        ({"他买了auger。": "He bought an anger.", "他买了X1。": "He bought a X1."}, "He bought an auger."),
        ({"他买了X1。": "He bought several X1."}, "He bought several augers."),
        ({"他买了X1。": "He bought X1 and X11."}, "He bought a screw."),
        ({"他买了auger。": "He did not buy an auger."}, "He bought a screw."),
        ({"他买了auger。": "He bought 2 augers."}, "He bought a screw."),
        ({"他买了auger。": "Auger."}, "He bought a screw."),
    ],
)
def test_a_hinted_draft_is_taken_only_if_it_is_better(hinted_answers, expected):
    assert best("他买了螺杆。", Table({"他买了螺杆。": "He bought a screw."} | hinted_answers)) == expected


@pytest.mark.parametrize(
    ("source", "answer"), [("盖子不透明。", "It is opaque."), ("盖子半透明。", "It is translucent.")]
)
def test_a_term_with_a_negation_or_a_degree_is_never_hinted(source, answer):
    backend = Table({source: answer})
    assert best(source, backend) == answer
    assert backend.asked == [source]


def test_a_sentence_that_loses_a_clause_is_translated_in_two():
    first = "这台机器的门已经开了，"
    second = "他买了螺杆。"
    backend = Table({first + second: "It opened.", first: "It opened.", second: "He bought an auger."})
    assert best(first + second, backend) == "It opened, he bought an auger."
