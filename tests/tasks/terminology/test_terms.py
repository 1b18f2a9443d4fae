import json
import math
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from building import tree
from hypothesis import given
from hypothesis import strategies as st

import hypotaxis
from hypotaxis.io.glossaries import read_glossary
from hypotaxis.tasks.terminology import ranking
from hypotaxis.tasks.terminology.candidates import Candidates, Units
from hypotaxis.tasks.terminology.evidence import Profile, c_values
from hypotaxis.tasks.terminology.rare import rare_terms
from hypotaxis.tasks.terminology.tokens import Collector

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


def candidates(sentences):
    """From sentences as `word/TAG` with spaces between."""
    collector = Collector("en")
    for text in sentences:
        words = [word.split("/") for word in text.split()]
        sentence = tree(" ".join(f"{word}/{int(at > 0)}/dep/{tag}" for at, (word, tag) in enumerate(words)))
        object.__setattr__(sentence, "vectors", np.ones((len(words), 2)))
        collector.add([sentence])
    found = Candidates.of(Units.of(collector.tokens()))
    return found, found.spellings(found.samples)


@given(
    st.lists(
        st.lists(st.sampled_from(["pump/NOUN", "rod/NOUN", "hot/ADJ", "of/ADP"]), min_size=1, max_size=7),
        min_size=1,
        max_size=5,
    )
)
def test_candidates_and_c_values_are_those_of_the_definition(sentences):
    stretches = [
        own[start:end]
        for own in sentences
        for start, end in product(range(8), repeat=2)
        if start < end <= min(len(own), start + 6)
    ]
    spelt = [
        " ".join(word.split("/")[0] for word in own)
        for own in stretches
        if "of/ADP" not in own and (len(own) == 1 or own[-1] != "hot/ADJ")
    ]
    found, names = candidates(map(" ".join, sentences))
    assert dict(zip(names, found.counts.tolist(), strict=True)) == {name: spelt.count(name) for name in spelt}
    for name, value in zip(names, c_values(found)[0], strict=True):
        longer = [spelt.count(other) for other in names if other != name and f" {name} " in f" {other} "]
        assert value == pytest.approx(math.log2(len(name.split()) + 1) * (spelt.count(name) - np.mean(longer or 0)))


@given(st.lists(st.floats(0.01, 1), min_size=1, max_size=8, unique=True))
def test_the_cut_off_gives_the_best_expected_f1_of_any_subset(chances):
    def expected(chosen):
        return sum(chosen) / (len(chosen) + (1 + ranking.UNSEEN) * sum(chances))

    best = max(
        expected([own for own, taken in zip(chances, mask, strict=True) if taken])
        for mask in product([0, 1], repeat=len(chances))
    )
    least = ranking.cut_off(np.array(chances))
    assert expected([own for own in chances if own >= least]) == pytest.approx(best)


def test_the_crf_finds_a_rare_word_that_looks_and_stands_like_the_terms(monkeypatch):
    monkeypatch.setattr("hypotaxis.tasks.terminology.rare.SURE", 0.5)
    stems = [a + b for a in "bcdfg" for b in "aeiou"]
    frequent = [f"has/VERB {own}litis/NOUN" for own in stems] + [f"on/ADP {own}rday/NOUN" for own in stems]
    found, names = candidates([*frequent * 3, "has/VERB zolitis/NOUN", "on/ADP zorday/NOUN"])
    listed = np.array([name.endswith("itis") and name[0] != "z" for name in names])
    rare = rare_terms(found, Profile.of(found.units), listed, np.ones(len(names), bool))
    assert np.array(names)[rare].tolist() == ["zolitis"]


def test_terms_come_with_their_spellings_and_the_common_words_stay_out():
    found = {own.term: own for own in hypotaxis.terms([*ENGLISH, "Centrifugal pumps are loud."])}
    assert set(PARTS.values()) <= found.keys()
    assert not {"yesterday", "expensive", "check"} & found.keys()
    pump = found["centrifugal pump"]
    assert (pump.frequency, pump.variants, pump.example) == (4, ["centrifugal pump", "Centrifugal pumps"], ENGLISH[0])
    assert set(PARTS) <= {own.term for own in hypotaxis.terms(CHINESE)}


@pytest.mark.parametrize("name", ["g.csv", "g.xlsx", "g.tbx", "g.tsv", "g.jsonl"])
def test_parallel_text_gives_a_glossary_that_reads_back(run, write, name):
    files = write("zh.txt", "\n".join(CHINESE)), write("en.txt", "\n".join(ENGLISH))
    assert run("terms", *files, "-o", name).code == 0
    renderings = read_glossary(name).renderings["zh"]
    assert {term: renderings[term] for term in PARTS} == {term: [own] for term, own in PARTS.items()}


@pytest.mark.parametrize("text", ["", "of the", "。", "阀", "a b", "12 (AB) -"])
def test_a_text_without_terms_gives_none(text):
    assert all(own.score < 0.5 for own in hypotaxis.terms([text]))


def test_a_list_teaches_what_kind_of_term_is_wanted(run, write):
    names = [
        f"{first} {last}"
        for first in ("Anna", "Peter", "Maria", "John", "Laura")
        for last in ("Berg", "Novak", "Silva", "Kowalski", "Meyer")
    ]
    lines = [
        f"Yesterday {name} checked the {part}." for name, part in zip(names, list(PARTS.values()) * 7, strict=False)
    ]
    write("list.txt", "\n".join(names))
    assert run("train", "terms", "list.txt", write("a.txt", "\n".join(lines)), "-o", "mine").code == 0
    new = ["Yesterday Oscar Lindqvist checked the gear box.", "The gear box broke.", "The gear box is old."]
    before, after = (
        {own.term: own.score for own in hypotaxis.terms(new, extractor=folder)} for folder in (None, "mine")
    )
    assert after["Oscar Lindqvist"] > before["Oscar Lindqvist"]
    assert after.get("gear box", 0) < before["gear box"]
    assert json.loads(Path("mine/terms.json").read_text())["known"] == names
    assert "fewer than 20" in run("train", "terms", "list.txt", write("b.txt", "A pump."), "-o", "other").err


def test_a_listed_term_is_kept_though_it_is_no_candidate():
    term = "good ground-contour following capability"
    found = hypotaxis.terms([f"The planter has {term}.", "Planters are big."], glossary=[term, "planter", "absent"])
    assert [(own.term, own.frequency) for own in found if own.stage == "list"] == [(term, 1), ("planter", 2)]
