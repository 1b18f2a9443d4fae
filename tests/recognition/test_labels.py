import numpy as np
import pytest
from building import links, segments, side, specs
from hypothesis import given

from hypotaxis.core.words import Words
from hypotaxis.recognition.classes import is_complex
from hypotaxis.recognition.decoding import FREE, allowed_transitions, inside
from hypotaxis.recognition.features import FEATURES, features, glued
from hypotaxis.recognition.shifts import shift_tags
from hypotaxis.recognition.spans import DEPTHS, LAYERS, SHIFT_LAYER, TAGS, Spans, construction_tags, nested


def readable_spans(words, tags):
    """Returns each span's layer, label and words."""
    spans = Spans.of(tags)
    texts = (" ".join(words.forms[start:end]) for start, end in zip(spans.starts, spans.ends, strict=True))
    return list(zip(spans.layers.tolist(), spans.labels, texts, strict=True))


def constructions(spec):
    words = Words.of([side(spec)])
    return readable_spans(words, construction_tags(words))


def shifts(source, translation, word_links):
    words = Words.of([side(source)])
    tags = np.zeros((len(words), LAYERS), np.int64)
    tags[:, SHIFT_LAYER] = shift_tags(words, Words.of([side(*translation)]), [links(word_links)])
    return [(label, text) for _, label, text in readable_spans(words, tags)]


NESTED = (
    "She/2/nsubj said/0/root the/4/det pump/7/nsubj we/6/nsubj bought/4/acl:relcl stops/2/ccomp "
    "when/10/mark it/10/nsubj rains/7/advcl ./2/punct"
)


def test_clauses_nest():
    assert constructions(NESTED) == [
        (0, "complement_clause", "the pump we bought stops when it rains"),
        (1, "relative_clause", "we bought"),
        (1, "adverbial_clause", "when it rains"),
    ]


def test_the_links_of_a_chain_stand_side_by_side():
    spec = "雨/2/nsubj 停/0/root ，/5/punct 天/5/nsubj 黑/2/parataxis ，/8/punct 大家/8/nsubj 走/5/conj"
    assert constructions(spec) == [(0, "clause_chain", text) for text in ("雨 停", "天 黑", "大家 走")]


def test_modifiers_are_stacked_from_two_and_six_words():
    spec = "a/7/det very/3/advmod old/7/amod high/5/amod pressure/7/compound steam/7/compound valve/0/root"
    assert constructions(spec) == [(0, "stacked_modifiers", "very old high pressure steam valve")]
    assert constructions(spec.replace("very/3/advmod", "very/3/punct")) == []


def test_a_coordination_leaves_out_what_its_conjuncts_share():
    spec = "with/3/case a/3/det base/0/root ,/6/punct a/6/det plate/3/conj and/9/cc a/9/det screw/3/conj"
    assert constructions(spec) == [(0, "coordination", "a base a plate and a screw")]
    assert constructions(spec.replace("plate/3/conj", "plate/3/appos")) == []


def test_spans_that_cross_or_lie_too_deep_are_dropped():
    starts = np.array([0, 0, 1, 2, 8])
    ends = np.array([9, 9, 5, 4, 12])
    spans = nested(starts, ends, kinds=np.array([1, 0, 0, 0, 0]), depths=3)
    assert spans.layers.tolist() == [1, 0, 2]
    assert spans.ends.tolist() == [9, 9, 5]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (NESTED, True),
        ("go/0/root if/3/mark so/1/advcl" + " w/3/obj" * 12, False),
        ("go/0/root if/3/mark so/1/advcl" + " w/3/obj" * 13, True),
    ],
)
def test_a_sentence_is_complex_if_its_constructions_nest_or_run_to_fifteen_words(spec, expected):
    words = Words.of([side(spec)])
    assert is_complex(words, construction_tags(words)).tolist() == [expected]


SOURCE = "我/3/nsubj 昨天/3/obl 买/5/acl 的/3/mark 书/6/nsubj 丢/0/root"


def test_a_clause_that_crosses_its_noun_is_moved():
    translation = "book/5/nsubj I/3/nsubj bought/1/acl yesterday/3/obl vanished/0/root"
    assert shifts(SOURCE, [translation], "0-1 1-3 2-2 4-0 5-4") == [("moved", "我 昨天 买 的")]


def test_a_clause_that_becomes_a_phrase_is_recast():
    translation = "my/3/nmod recently/3/advmod bought/4/amod book/5/nsubj vanished/0/root"
    assert shifts(SOURCE, [translation], "0-0 1-1 2-2 4-3 5-4") == [("recast", "我 昨天 买 的")]


def test_the_outermost_shift_wins():
    translation = ["I/2/nsubj bought/0/root book/2/obj yesterday/2/obl", "It/2/nsubj vanished/0/root"]
    assert shifts(SOURCE, translation, "0-0 1-3 2-1 4-2 5-5") == [("cut_off", "我 昨天 买 的 书")]


def test_a_short_or_unlinked_phrase_is_not_shifted():
    translation = ["book/0/root bought/1/acl"]
    assert shifts("买/3/acl 的/1/mark 书/0/root", translation, "0-1 2-0") == []
    assert shifts(SOURCE, translation, "4-0") == []


@given(specs(14))
def test_a_tree_is_no_shift_of_itself(spec):
    assert shifts(spec, [spec], " ".join(f"{word}-{word}" for word in range(len(spec.split())))) == []


@given(segments(), specs(14))
def test_labels_are_valid_nested_bio_and_features_stay_in_range(segment, spec):
    source, target, word_links = segment
    words = Words.of([source, side(spec)])
    tags = construction_tags(words)
    tags[:, SHIFT_LAYER] = shift_tags(words, Words.of([target, side()]), [word_links, links("")])
    previous_tags = np.pad(tags, ((1, 0), (0, 0)))[:-1]
    assert allowed_transitions(TAGS)[FREE, previous_tags, tags].all()
    nesting_tags = inside(tags[:, : DEPTHS - 1], TAGS)
    assert np.take_along_axis(nesting_tags, tags[:, 1:DEPTHS, None], 2).all()
    assert (Spans.of(tags).tags(len(words)) == tags).all()
    codes = features(words, tags)
    assert ((codes >= 0) & (codes < list(FEATURES.values()))).all()


def test_a_verb_is_glued_to_its_object_but_a_clause_between_them_may_end():
    words = Words.of([side("我/2/nsubj 读/0/root 了/2/aux 他/5/nsubj 写/7/acl 的/5/mark 书/2/obj 吗/2/discourse")])
    assert words.forms[glued(words)].tolist() == ["了", "他", "写", "的"]
