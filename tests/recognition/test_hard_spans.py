import numpy as np
import pytest
from building import side

from hypotaxis.core.words import Words
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.hard_spans import hard_spans


def spans_of(spec, *hard_words):
    return spans_in(side(spec), *hard_words)


def spans_in(source, *hard_words):
    words = Words.of([source])
    *_, spans = hard_spans(words, np.isin(words.forms, hard_words), load_model().ngrams.familiarity(words))
    return [(source.text[span["start"] : span["end"]], span["reason"]) for span in spans]


@pytest.mark.parametrize(
    ("spec", "hard_word", "expected"),
    [
        ("他/2/nsubj/PRON 画蛇/0/root/VERB 添足/2/conj/VERB", "添足", ("画蛇 添足", "an idiom")),
        ("我/2/nsubj/PRON 找/0/root/VERB 老王/2/obj/PROPN", "老王", ("老王", "a name")),
        ("已经/2/advmod/ADV 走/0/root/VERB 了/2/aux/AUX", "走", ("走", "a dropped subject")),
        ("他/2/nsubj/PRON 走/0/root/VERB 了/2/aux/AUX", "走", ("走", "word choice")),
        ("已经/2/advmod/ADV 寻优/0/root/VERB", "寻优", ("寻优", "a rare word")),
        ("see/0/root/VERB Port/3/compound/PROPN Lincoln/1/obj/PROPN", "Lincoln", ("Port Lincoln", "a name")),
        ("check/2/compound valve/3/nsubj leaks/0/root/VERB", "valve", ("valve", "a term")),
        ("they/2/nsubj/PRON defenestrate/0/root/VERB", "defenestrate", ("defenestrate", "a rare word")),
    ],
)
def test_a_span_has_the_first_reason_that_fits(spec, hard_word, expected):
    assert spans_of(spec, hard_word) == [expected]


def test_neighbours_make_one_span_unless_punctuation_parts_them():
    spec = "big/2/amod/ADJ men/0/root ,/4/punct boys/2/conj too/4/advmod/ADV"
    assert [text for text, _ in spans_of(spec, "big", "men", "boys")] == ["big men", "boys"]
    assert spans_of(spec) == []


def test_a_hyphen_does_not_part_a_name():
    source = load_model().parser.sides(["It rained. We met Jean-Pierre Delessert, Anna and Tom."])[0]
    assert spans_in(source, "Delessert") == [("Jean-Pierre Delessert", "a name")]


def test_only_the_head_of_a_long_modifier_has_it_as_its_reason():
    source = load_model().parser.sides(["We like the man who gave his old house to the city."])[0]
    assert spans_in(source, "gave", "house") == [("gave", "a long modifier"), ("house", "word choice")]
