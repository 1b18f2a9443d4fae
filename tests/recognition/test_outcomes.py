import pytest
from building import links, segments, side
from hypothesis import given

from hypotaxis.core.words import Words
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.recognition.outcomes import OUTCOMES, SOURCES, find_outcomes

CHAIN = "雨/2/nsubj 停/0/root/VERB ，/5/punct 他/5/nsubj 走/2/parataxis/VERB"


def outcomes_of(*batch):
    sources, targets, word_links = zip(*batch, strict=True)
    return find_outcomes(*find_groups(Words.of(sources), Words.of(targets), word_links))


@pytest.mark.parametrize(
    ("source_specs", "target_specs", "word_links", "expected"),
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
            {
                ("clause_chain", "adverbial_clause", "雨 停", "When rain stopped"),
                ("clause_chain", "main_clause", "他 走", "When rain stopped he left"),
            },
        ),
        (
            CHAIN,
            "Rain/2/nsubj eased/0/root/VERB | He/2/nsubj left/0/root/VERB",
            "0-0 3-2 4-3",
            {
                ("clause_chain", "main_clause", "雨 停", "Rain eased"),
                ("clause_chain", "own_sentence", "他 走", "He left"),
                ("sentence", "two", "雨 停 ， 他 走", "Rain eased He left"),
            },
        ),
        (
            CHAIN,
            "He/2/nsubj left/0/root/VERB",
            "3-0 4-1",
            {("clause_chain", "unlinked", "雨 停", None), ("clause_chain", "main_clause", "他 走", "He left")},
        ),
        (  # the verb is linked to a noun elsewhere, but the clause is followed as a whole
            "他/3/nsubj 昨天/3/obl 买/5/acl:relcl/VERB 的/3/mark:rel 书/0/root",
            "book/0/root purchase/1/compound he/4/nsubj got/1/acl:relcl/VERB yesterday/4/obl",
            "0-2 1-4 2-1 4-0",
            {("prenominal_clause", "relative_clause", "他 昨天 买 的", "he got yesterday")},
        ),
        (
            "让/0/root/VERB 他/1/obj 走/1/xcomp/VERB",
            "We/2/nsubj dismissed/0/root/VERB him/2/obj",
            "0-1 1-2 2-1",
            {
                ("pivot", "one_verb", "让 他 走", "dismissed"),
                ("dropped_subject", "with_subject", "让", "dismissed"),
                ("active", "active", "让", "dismissed"),
            },
        ),
        (
            "修/0/root/VERB 门/1/obj",
            "Doors/3/nsubj:pass are/3/aux:pass mended/0/root/VERB",
            "0-2 1-0",
            {("active", "passive", "修", "mended"), ("dropped_subject", "passive", "修", "mended")},
        ),
        (
            "Rain/0/root | Wind/0/root",
            "风/0/root 雨/1/conj",
            "0-1 1-0",
            {("sentence", "merged", "Rain", "风 雨"), ("sentence", "merged", "Wind", "风 雨")},
        ),
    ],
)
def test_what_became_of_a_construction(source_specs, target_specs, word_links, expected):
    source = side(*source_specs.split(" | "))
    target = side(*target_specs.split(" | "))

    def with_words(outcome):
        source_words = source.text[slice(*outcome["source"])]
        target_words = target.text[slice(*outcome["translation"])] if outcome["translation"] else None
        return outcome["from"], outcome["to"], source_words, target_words

    (outcomes,) = outcomes_of((source, target, links(word_links)))
    assert {with_words(outcome) for outcome in outcomes if outcome["to"] != "one"} == expected


@given(segments(), segments())
def test_a_segments_outcomes_do_not_depend_on_its_batch(first, second):
    together = outcomes_of(first, second)
    assert together == outcomes_of(first) + outcomes_of(second)
    assert all(outcome["from"] in SOURCES and outcome["to"] in OUTCOMES for segment in together for outcome in segment)
