"""`terms` and `train terms`, from raw text. test_extraction.py tests the method on given parses."""

import json
from itertools import cycle, product
from pathlib import Path

import pytest

import hypotaxis
from hypotaxis.io.glossaries import read_glossary

PARTS = {
    "离心泵": "centrifugal pump",
    "液压缸": "hydraulic cylinder",
    "电磁阀": "solenoid valve",
    "活塞杆": "piston rod",
}
FRAMES = {
    "我们昨天修理了{}。": "We repaired the {} yesterday.",
    "这个{}很贵。": "This {} is expensive.",
    "请检查{}。": "Please check the {}.",
}
CHINESE = [frame.format(part) for frame in FRAMES for part in PARTS]
ENGLISH = [frame.format(part) for frame in FRAMES.values() for part in PARTS.values()]


def test_the_repeated_phrases_of_a_text_are_its_terms():
    terms = {term.term: term for term in hypotaxis.terms(ENGLISH)}
    assert set(PARTS.values()) <= terms.keys()
    assert not {"yesterday", "expensive", "check"} & terms.keys()
    assert terms["centrifugal pump"].example == ENGLISH[0]


@pytest.mark.parametrize("name", ["g.csv", "g.xlsx", "g.tbx", "g.tsv", "g.jsonl"])
def test_parallel_text_gives_a_glossary_that_reads_back(run, write, name):
    files = write("zh.txt", "\n".join(CHINESE)), write("en.txt", "\n".join(ENGLISH))
    assert run("terms", *files, "-o", name).code == 0
    pairs = {term.term: term.translation for term in hypotaxis.terms(*files)}
    assert pairs.items() & PARTS.items()
    assert read_glossary(name).renderings["zh"] == {term: [translation] for term, translation in pairs.items()}


@pytest.mark.parametrize("text", ["", "of the", "。", "阀", "a b", "12 (AB) -"])
def test_a_text_without_terms_gives_none(text):
    assert all(term.score < 0.5 for term in hypotaxis.terms([text]))


def test_a_list_teaches_what_kind_of_term_is_wanted(run, write):
    first_names = "Anna", "Peter", "Maria", "John", "Laura"
    surnames = "Berg", "Novak", "Silva", "Kowalski", "Meyer"
    names = list(map(" ".join, product(first_names, surnames)))
    lines = [f"Yesterday {name} checked the {part}." for name, part in zip(names, cycle(PARTS.values()))]
    write("list.txt", "\n".join(names))
    assert run("train", "terms", "list.txt", write("a.txt", "\n".join(lines)), "-o", "mine").code == 0

    unseen = ["Yesterday Oscar Lindqvist checked the gear box.", "The gear box broke.", "The gear box is old."]
    before = {term.term: term.score for term in hypotaxis.terms(unseen)}
    after = {term.term: term.score for term in hypotaxis.terms(unseen, extractor="mine")}
    assert after["Oscar Lindqvist"] > before["Oscar Lindqvist"]
    assert after.get("gear box", 0) < before["gear box"]
    assert json.loads(Path("mine/terms.json").read_text())["known"] == names
    assert "fewer than 20" in run("train", "terms", "list.txt", write("b.txt", "A pump."), "-o", "other").err


def test_a_damaged_manifest_is_refused(write):
    write("mine/terms.json", json.dumps({"format": 1, "signature": "", "weights": {}, "known": "pump"}))
    with pytest.raises(hypotaxis.InputError, match=r"Cannot load the model in mine: .*known"):
        hypotaxis.terms(ENGLISH, extractor="mine")


def test_a_listed_term_is_kept_though_it_is_no_candidate():
    phrase = "good ground-contour following capability"
    terms = hypotaxis.terms([f"The planter has {phrase}.", "Planters are big."], glossary=[phrase, "planter", "absent"])
    assert [(term.term, term.frequency) for term in terms if term.stage == "list"] == [(phrase, 1), ("planter", 2)]


def test_a_term_in_sentences_of_both_languages_is_listed_once():
    terms = hypotaxis.terms(["他买了USB。", "She bought the USB.", "The USB is new."], glossary=["USB"])
    assert [term.frequency for term in terms if term.term == "USB"] == [3]
