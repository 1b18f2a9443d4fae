from dataclasses import replace

import pytest
from building import links, segments, tree
from hypothesis import given

from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES, find_outcomes

CHAIN = "雨/2/nsubj 停/5/advcl/VERB ，/2/punct 他/5/nsubj 走/0/root/VERB"


def side(specs):
    sentences, text = [], ""
    for spec in specs.split(" | "):
        sentences.append(replace(tree(spec), offset=len(text)))
        text += sentences[-1].text + " "
    return Side(text, sentences)


@pytest.mark.parametrize(
    ("source", "translation", "linked", "wanted"),
    [
        (
            "他/2/nsubj 写/4/acl:relcl/VERB 的/2/mark 书/0/root",
            "books/0/root he/3/nsubj wrote/1/acl:relcl/VERB",
            "0-1 1-2 3-0",
            {("prenominal_clause", "relative_clause", "他 写 的", "he wrote")},
        ),
        (
            CHAIN,
            "When/3/mark rain/3/nsubj stopped/5/advcl/VERB he/5/nsubj left/0/root/VERB",
            "0-1 1-2 3-3 4-4",
            {("clause_chain", "adverbial_clause", "雨 停", "When rain stopped")},
        ),
        (
            CHAIN,
            "Rain/2/nsubj eased/0/root/VERB | He/2/nsubj left/0/root/VERB",
            "0-0 3-2 4-3",
            {
                ("clause_chain", "own_sentence", "雨 停", "Rain eased"),
                ("sentence", "two", "雨 停 ， 他 走", "Rain eased He left"),
            },
        ),
        (CHAIN, "He/2/nsubj left/0/root/VERB", "3-0 4-1", {("clause_chain", "unlinked", "雨 停", None)}),
        (
            "修/0/root/VERB 门/1/obj",
            "Doors/3/nsubj:pass are/3/aux:pass mended/0/root/VERB",
            "0-2 1-0",
            {("active", "passive", "修", "mended")},
        ),
        (
            "Rain/0/root | Wind/0/root",
            "风/0/root 雨/1/conj",
            "0-1 1-0",
            {("sentence", "merged", "Rain", "风 雨"), ("sentence", "merged", "Wind", "风 雨")},
        ),
    ],
)
def test_what_became_of_a_construction(source, translation, linked, wanted):
    ours, theirs = side(source), side(translation)
    (found,) = find_outcomes(*find_groups(Words.of([ours]), Words.of([theirs]), [links(linked)]))
    assert wanted == {
        (
            own["from"],
            own["to"],
            ours.text[slice(*own["source"])],
            own["translation"] and theirs.text[slice(*own["translation"])],
        )
        for own in found
        if own["to"] != "one"
    }


@given(segments(), segments())
def test_a_segments_outcomes_are_its_own(first, second):
    def outcomes(*chosen):
        ours, theirs, linked = zip(*chosen, strict=True)
        return find_outcomes(*find_groups(Words.of(ours), Words.of(theirs), linked))

    both = outcomes(first, second)
    assert both == outcomes(first) + outcomes(second)
    assert all(own["from"] in SOURCES and own["to"] in OUTCOMES for found in both for own in found)
