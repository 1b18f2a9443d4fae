"""What a teacher tries first, on the shipped graders. They learned from none of these texts."""

import numpy as np
import pytest

import hypotaxis
from hypotaxis.pipeline.loading import load_model
from hypotaxis.tasks.grading.assessment import sentence_levels
from hypotaxis.tasks.grading.grader import load_graders
from hypotaxis.tasks.grading.standard import Standard, grammar_lifts

PICTURE_BOOK = "See the camel.\nThe camel kneels.\nI climb on.\nUp we go!\nThe sand is hot.\nThe camel is thirsty."
ELEMENTARY_NEWS = (
    "A supermarket in Denmark has started to sell food that other shops would normally throw away. Its prices are up "
    "to 50% lower, and the managers say that it is popular with both students and families. Last year, people in the "
    "country wasted about 700,000 tonnes of food, according to a government report."
)
TREATISE = (
    "Insofar as the doctrine purports to reconcile sovereign prerogative with inalienable entitlements, its exponents "
    "have tacitly presupposed the very hierarchy of norms whose legitimacy their adversaries so vehemently repudiate."
)


def grade(text):
    (found,) = hypotaxis.grade(text)
    return found


def test_asking_about_the_weather_is_easy():
    weather = grade("今天天气怎么样？")
    assert weather["level"] in ("HSK 1", "HSK 2")  # the list has 怎么样 at 2
    assert weather["hardest_words"] == []


def test_a_passive_raises_the_level_and_is_named():
    passive = grade("他被人打了。")
    assert passive["level"] == "HSK 3"
    assert grade("他打人了。")["level"] in ("HSK 1", "HSK 2")
    point = passive["grammar"][0]
    assert (point["level"], point["sentence"], point["uses"]) == ("HSK 3", "他被人打了。", 1)
    assert "被" in point["words"]
    (reason,) = (reason for reason in passive["reasons"] if reason["feature"] == "Grammar")
    assert reason["effect"] > 0
    assert point["name"] in reason["detail"]


def test_a_point_is_given_once_with_its_first_sentence():
    points = grade("I like tea. The door was opened. The cake was eaten.")["grammar"]
    assert (points[0]["sentence"], points[0]["uses"]) == ("The door was opened.", 2)
    assert points[-1]["level"] == "A1"


def test_potatoes_are_listed():
    potatoes = grade("I like potatoes.")
    assert (potatoes["level"], potatoes["hardest_words"]) == ("A1", [])


@pytest.mark.parametrize(
    ("text", "levels"),
    [
        (PICTURE_BOOK, ["A1"]),
        (ELEMENTARY_NEWS, ["A2", "B1"]),
        (TREATISE, ["C2"]),
        ("我有一个哥哥。他是大学生。", ["HSK 1"]),
        ("鉴于地缘政治博弈加剧，各国亟须摒弃零和思维，统筹推进多边治理体系的变革。", ["HSK 7-9"]),
    ],
)
def test_levels_run_from_the_lowest_to_the_highest(text, levels):
    assert grade(text)["level"] in levels


@pytest.mark.parametrize("text", [PICTURE_BOOK, ELEMENTARY_NEWS, TREATISE, "今天天气怎么样？"])
def test_each_reason_points_at_something_in_the_text(text):
    found = grade(text)
    details = {reason["feature"]: reason["detail"] for reason in found["reasons"]}
    assert "Word length" not in details
    assert all(details.values())
    assert all(word["word"] in details["Vocabulary"] for word in found["hardest_words"][:3])


def test_a_sentence_has_the_level_that_it_gets_alone():
    texts = ["I am here.", "If I had known, I would have come.", TREATISE]
    sentences = [side.sentences[0] for side in load_model().parser.sides(texts)]
    _, graders = load_graders(None)
    assert sentence_levels(graders["en"], sentences) == [grade(text)["level"] for text in texts]


def test_cut_scores_lie_between_the_levels_and_become_their_edges():
    standard = Standard.fit(np.array([1.6, 1.6, 2.0, 2.0, 2.4, 2.4]), np.array([1, 1, 2, 2, 3, 3]))
    assert standard.cut_scores == [1.8, 2.2]
    assert standard.scores(np.array([1, 1.8, 2.0, 2.2, 3])) == pytest.approx([1, 1.5, 2, 2.5, 3])


def test_levels_that_the_scores_do_not_tell_apart_can_still_be_reached():
    assert Standard.fit(np.full(3, 3.0), np.array([1, 2, 3])).cut_scores == [2.5, 2.75]


def test_grammar_lifts_a_score_by_a_level_at_most_and_never_lowers_it():
    assert grammar_lifts(np.array([2.0, 1.0, 4.0]), np.array([3, 7, 1])) == pytest.approx([0.6, 1, 0])
