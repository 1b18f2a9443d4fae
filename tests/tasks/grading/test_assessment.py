"""Graders that are trained and applied on given words, tags and vectors."""

import json
import random
from functools import cache

import numpy as np
import pytest
from tagged import tagged_side

from hypotaxis import InputError
from hypotaxis.tasks.grading.assessment import assess
from hypotaxis.tasks.grading.grader import Grader
from hypotaxis.tasks.grading.profile import Profiles
from hypotaxis.tasks.grading.scale import Scale
from hypotaxis.training.grader.fitting import fit_grader

SCALE = Scale(["easy", "hard"], [1.0, 2.0])
VOCABULARY = {  # the nouns, the verbs, and how many nouns follow the verb
    ("en", "easy"): ("dog cat boy girl", "see like", 1),
    ("en", "hard"): ("tribunal jurisprudence appellant sanction", "contravene repudiate", 6),
    ("zh", "easy"): ("朋友 老师 学生 妈妈", "喜欢 看见", 1),
    ("zh", "hard"): ("博弈 体系 变革 格局", "摒弃 统筹", 6),
}


def sentence_at(language, level, seed):
    nouns, verbs, objects = VOCABULARY[language, level]
    generator = random.Random(seed)
    subject, *others = generator.choices(nouns.split(), k=1 + objects + seed % 2)
    verb = generator.choice(verbs.split())
    return " ".join([f"{subject}/NOUN", f"{verb}/VERB", *(f"{noun}/NOUN" for noun in others), "!/PUNCT"])


@cache
def sentence_grader(language):
    sides = [tagged_side(sentence_at(language, level, seed)) for level in SCALE.levels for seed in range(20)]
    return fit_grader(Profiles.of(sides, language), np.repeat(SCALE.places, 20), SCALE, "given")


def assess_text(grader, *sentences):
    (assessment,) = assess(grader, [tagged_side(*sentences)])
    return assessment


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_grade_has_its_level_range_reasons_and_hardest_parts(language):
    grader = sentence_grader(language)
    easy_sentence = sentence_at(language, "easy", 98)
    hard_sentence = sentence_at(language, "hard", 99)
    easy = assess_text(grader, easy_sentence)
    hard = assess_text(grader, easy_sentence, hard_sentence)
    assert (easy["level"], hard["level"]) == ("easy", "hard")
    assert easy["score"] < hard["score"]
    assert hard["low"] < hard["score"] < hard["high"]
    assert easy["reasons"][0]["effect"] < 0 < hard["reasons"][0]["effect"]
    assert hard["hardest_sentences"] == [tagged_side(hard_sentence).text, tagged_side(easy_sentence).text]
    assert not easy["hardest_words"]
    assert hard["hardest_words"]
    assert all(hard_word["word"] in hard_sentence for hard_word in hard["hardest_words"])


def test_a_text_gets_the_mean_of_its_sentences_weighted_by_words():
    grader = sentence_grader("en")
    sentences = sentence_at("en", "easy", 98), sentence_at("en", "hard", 99)
    apart = [assess_text(grader, sentence) for sentence in sentences]
    mean = np.average([part["score"] for part in apart], weights=[part["words"] for part in apart])
    assert assess_text(grader, *sentences)["score"] == pytest.approx(mean, abs=0.002)


def test_a_reasons_figures_are_those_of_the_whole_text(monkeypatch):
    monkeypatch.setattr("hypotaxis.tasks.grading.reasons.MAX_REASONS", 99)
    assessment = assess_text(sentence_grader("en"), "My/PRON Essay/NOUN", "boy/NOUN see/VERB dog/NOUN")
    assert "2.5 words a sentence, where 6.0 is usual" in [reason["detail"] for reason in assessment["reasons"]]


def test_a_stored_grader_says_the_same_and_a_damaged_one_is_refused(tmp_path):
    grader = sentence_grader("zh")
    grader.save(tmp_path)
    sentence = sentence_at("zh", "hard", 99)
    assert assess_text(Grader.load(tmp_path), sentence) == assess_text(grader, sentence)

    manifest = tmp_path / "grader.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"error": "small"}))
    with pytest.raises(InputError, match=r"Cannot load the model .*error"):
        Grader.load(tmp_path)
