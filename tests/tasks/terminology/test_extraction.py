"""Term extraction on given words, tags and links."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tagged import tagged_sentence

from hypotaxis.tasks.terminology.bilingual import pair_terms
from hypotaxis.tasks.terminology.candidates import MAX_UNITS, Candidates
from hypotaxis.tasks.terminology.evidence import c_values
from hypotaxis.tasks.terminology.extraction import Extraction
from hypotaxis.tasks.terminology.extractor import Extractor
from hypotaxis.tasks.terminology.keyness import Keyness
from hypotaxis.tasks.terminology.ranking import MISSED_TERMS, cut_off
from hypotaxis.tasks.terminology.rare import _scratch_folder, find_rare_terms
from hypotaxis.tasks.terminology.tokens import TokenCollector
from hypotaxis.tasks.terminology.units import Units

PARTS = {
    "离心/NOUN 泵/NOUN": "centrifugal/ADJ pump/NOUN",
    "液压/NOUN 缸/NOUN": "hydraulic/ADJ cylinder/NOUN",
    "电磁/NOUN 阀/NOUN": "solenoid/NOUN valve/NOUN",
    "活塞/NOUN 杆/NOUN": "piston/NOUN rod/NOUN",
}
FRAMES = {  # a part is the first two words, and the two sides agree word by word
    "{} 很/ADV 贵/ADJ": "{} is/AUX expensive/ADJ",
    "{} 不/ADV 新/ADJ": "{} is/AUX old/ADJ",
    "{} 太/ADV 重/ADJ": "{} is/AUX heavy/ADJ",
}
CHINESE = [frame.format(part) for frame in FRAMES for part in PARTS]
ENGLISH = [frame.format(part) for frame in FRAMES.values() for part in PARTS.values()]
GLOSSARY = {
    "离心泵": "centrifugal pump",
    "液压缸": "hydraulic cylinder",
    "电磁阀": "solenoid valve",
    "活塞杆": "piston rod",
}


def tokens_of(specs):
    sentences = [tagged_sentence(spec) for spec in specs]
    collector = TokenCollector(sentences[0].language)
    for sentence in sentences:
        collector.add([sentence])
    return collector.tokens()


def candidates_of(specs):
    """Returns the candidates, and a spelling of each."""
    candidates = Candidates.of(Units.of(tokens_of(specs)))
    return candidates, candidates.spellings(candidates.first_occurrences)


WORDS = st.sampled_from(["pump/NOUN", "rod/NOUN", "hot/ADJ", "of/ADP"])


@given(st.lists(st.lists(WORDS, min_size=1, max_size=7), min_size=1, max_size=5))
def test_candidates_and_c_values_are_those_of_the_definition(sentences):
    stretches = [
        sentence[start:end]
        for sentence in sentences
        for start, end in product(range(8), repeat=2)
        if start < end <= min(len(sentence), start + MAX_UNITS)
    ]
    occurrences = [
        " ".join(word.split("/")[0] for word in stretch)
        for stretch in stretches
        if "of/ADP" not in stretch and (len(stretch) == 1 or stretch[-1] != "hot/ADJ")
    ]
    counts = {spelling: occurrences.count(spelling) for spelling in occurrences}
    candidates, spellings = candidates_of(map(" ".join, sentences))
    assert dict(zip(spellings, candidates.counts.tolist(), strict=True)) == counts
    for spelling, c_value in zip(spellings, c_values(candidates)[0], strict=True):
        containers = [counts[other] for other in counts if other != spelling and f" {spelling} " in f" {other} "]
        weight = math.log2(len(spelling.split()) + 1)
        assert c_value == pytest.approx(weight * (counts[spelling] - np.mean(containers or 0)))


@given(st.lists(st.floats(0.01, 1), min_size=1, max_size=8, unique=True))
def test_the_cut_off_gives_the_best_expected_f1_of_any_subset(probabilities):
    probabilities = np.array(probabilities)

    def expected_f1(mask):
        return 2 * probabilities[mask].sum() / (mask.sum() + (1 + MISSED_TERMS) * probabilities.sum())

    best = max(expected_f1(np.array(mask)) for mask in product([False, True], repeat=len(probabilities)))
    assert expected_f1(probabilities >= cut_off(probabilities)) == pytest.approx(best)


def test_the_crf_finds_a_rare_word_that_looks_and_stands_like_the_terms(monkeypatch):
    monkeypatch.setattr("hypotaxis.tasks.terminology.rare.MIN_MARGINAL", 0.5)
    stems = [consonant + vowel for consonant in "bcdfg" for vowel in "aeiou"]
    frequent = [f"has/VERB {stem}litis/NOUN" for stem in stems] + [f"on/ADP {stem}rday/NOUN" for stem in stems]
    candidates, spellings = candidates_of([*frequent * 3, "has/VERB zolitis/NOUN", "on/ADP zorday/NOUN"])
    accepted = np.array([spelling.endswith("itis") and spelling[0] != "z" for spelling in spellings])
    rare = find_rare_terms(candidates, Keyness.of(candidates.units), accepted, np.ones(len(spellings), bool))
    assert np.array(spellings)[rare].tolist() == ["zolitis"]


def extraction_of(specs):
    return Extraction(tokens_of(specs), Extractor())


def test_terms_come_with_their_spellings_and_an_example():
    plural = "Centrifugal/ADJ pumps/NOUN are/AUX loud/ADJ"
    terms = {term.term: term for term in extraction_of([*ENGLISH, plural]).terms()}
    assert set(GLOSSARY.values()) <= terms.keys()
    pump = terms["centrifugal pump"]
    assert (pump.frequency, pump.variants) == (4, ["centrifugal pump", "Centrifugal pumps"])
    assert pump.example == "centrifugal pump is expensive"


def test_a_chinese_term_is_joined_from_its_words():
    assert set(GLOSSARY) <= {term.term for term in extraction_of(CHINESE).terms()}


def test_a_term_is_paired_with_what_it_is_linked_to():
    links = np.arange(4 * len(CHINESE)).repeat(2).reshape(-1, 2)
    pairs = {term.term: term for term in pair_terms(extraction_of(CHINESE), extraction_of(ENGLISH), links)}
    assert {term: pairs[term].translation for term in GLOSSARY} == GLOSSARY
    assert pairs["离心泵"].agreement == 1


@pytest.mark.parametrize(
    "spellings",
    [
        ["离心/NOUN 泵/NOUN", "离心泵/NOUN", "离/VERB 心/NOUN 泵/NOUN"],
        ["lawn/NOUN mower/NOUN", "lawnmower/NOUN", "Lawn-mowers/NOUN"],
        ["underpants/NOUN", "underpants/NOUN", "Underpants/PROPN"],
    ],
)
def test_a_term_is_listed_once_however_it_is_cut_or_tagged(spellings):
    frame = "{} 很/ADV 贵/ADJ" if "泵" in spellings[0] else "{} is/AUX old/ADJ"
    specs = [frame.format(spelling) for spelling in spellings * 4]
    texts = {tagged_sentence(spelling).text for spelling in spellings}
    terms = Extraction(tokens_of(specs), Extractor(listed_terms=list(texts))).terms()
    assert [(set(term.variants), term.frequency) for term in terms if term.term in texts] == [(texts, 12)]


def test_the_crf_is_written_to_a_path_in_ascii_where_there_is_one(tmp_path, monkeypatch):
    usual_folder = tmp_path / "张三"
    usual_folder.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(usual_folder))
    monkeypatch.setenv("PUBLIC", str(tmp_path))
    assert _scratch_folder() == str(tmp_path)


def test_a_forms_vectors_are_summed_over_all_batches():
    sentences = [tagged_sentence(spec) for spec in ("pump/NOUN rod/NOUN pump/NOUN", "valve/NOUN pump/NOUN")]
    collector = TokenCollector("en")
    for sentence in sentences:
        collector.add([sentence])
    tokens = collector.tokens()
    expected = sentences[0].vectors[0] + sentences[0].vectors[2] + sentences[1].vectors[1]
    assert tokens.vector_sums[tokens.vocabulary.index("pump")] == pytest.approx(expected, abs=1e-6)


def test_a_word_of_the_texts_field_is_more_central_than_a_stranger():
    field = "artery vein cardiac aorta coronary ventricle blood vascular arterial pulmonary heart".split()
    units = Units.of(tokens_of([f"{word}/NOUN" for word in [*field * 20, "aortic", "saddle", "tariff"]]))
    centrality = dict(zip(units.type_names, Keyness.of(units).centrality, strict=True))
    assert centrality["aortic"] > max(centrality["saddle"], centrality["tariff"])
