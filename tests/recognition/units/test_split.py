from given_splits import given_split, trees_by_text

from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.recognition.units.cut_model import CERTAIN_LOG_ODDS, end_log_odds
from hypotaxis.recognition.units.cuts import Cuts

BRIDGE = "The bridge was designed by a local engineer and completed in the spring of 1932."


def cuts_of(text):
    return Cuts(Words.of([Side("", [trees_by_text()[text]])]))


def texts_of(split):
    return [split.text(unit).strip() for unit in split.units]


def test_no_cut_parts_a_word_from_its_function_words():
    cuts = cuts_of(BRIDGE)
    assert cuts.words.forms[cuts.candidates].tolist() == ["was", "by", "and", "in", "of"]


def test_the_shipped_model_would_end_a_sentence_between_its_clauses():
    cuts = cuts_of(BRIDGE)
    assert cuts.words.forms[end_log_odds(cuts).argmax()] == "and"


def test_a_cause_goes_before_its_clause():
    split = given_split(
        "The plant in the north will close next March because the company has lost two of its largest customers.",
        max_words=12,
    )
    assert texts_of(split)[0] == "The plant in the north will close next March"
    assert [(unit.role, unit.parent, unit.order) for unit in split.units] == [("main", None, 1), ("cause", 0, 0)]


def test_a_chinese_relative_clause_goes_after_its_noun():
    split = given_split("我们昨天在那家很小的书店里买到的|那本关于古代航海的书已经丢了。")
    assert [(unit.role, unit.parent, unit.order) for unit in split.units] == [("relative", 1, 1), ("main", None, 0)]


def test_a_short_sentence_stays_whole():
    assert len(given_split("She opened the door, |and he left.").units) == 1


def test_no_cut_leaves_a_scrap():
    assert texts_of(given_split(BRIDGE.replace("of 1932", "|of 1932"))) == [BRIDGE]


def test_a_long_list_is_cut_between_its_items():
    text = "The shop sells red chairs, red lamps, green chairs, green rugs, blue lamps, blue rugs and old clocks."
    split = given_split(text, max_words=10)
    assert texts_of(split) == [
        "The shop sells red chairs, red lamps, green chairs,",
        "green rugs, blue lamps, blue rugs and old clocks.",
    ]
    assert split.units[1].role == "item"


def test_a_long_bracket_is_not_cut():
    aside = "(red ones, green ones, blue ones, old ones and new ones)"
    split = given_split(f"The shop sells chairs {aside} to the schools of the town.", max_words=8)
    assert texts_of(split) == ["The shop sells chairs", aside, "to the schools of the town."]


def test_a_sentence_ends_where_a_chinese_quotation_resumes():
    cuts = cuts_of("“我对结果满意，”她说，“大家都尽了力。”")
    assert cuts.words.forms[end_log_odds(cuts) == CERTAIN_LOG_ODDS].tolist() == ["大家"]
