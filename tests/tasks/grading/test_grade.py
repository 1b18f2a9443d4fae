import csv
import json
import random
import shutil
import textwrap
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from scipy import stats

import hypotaxis

EASY = "I have a dog. He is big. We play in the park every day."
HARD = (
    "Notwithstanding the tribunal's equivocal jurisprudence, the appellants contend that the retroactive imposition of "
    "pecuniary sanctions contravenes fundamental constitutional guarantees. It is so."
)
WORDS = {
    "easy": ("dog cat boy girl man", "sees likes has"),
    "medium": ("manager customer engineer neighbour", "describes prefers recommends"),
    "hard": ("adjudicator protagonist interlocutor plaintiff", "repudiates corroborates exonerates"),
}


def text_at(level, seed):
    chance, (nouns, verbs) = random.Random(f"{level}{seed}"), map(str.split, WORDS[level])
    clauses = [f"the {chance.choice(nouns)} {chance.choice(verbs)} a {chance.choice(nouns)}" for _ in range(9)]
    size = chance.randint(1, 2) + (level == "hard")
    return " ".join(" because ".join(clauses[at : at + size]).capitalize() + "." for at in range(0, 9, 3))


def corpus(name=str):
    return [(text_at(level, seed), name(level)) for level in WORDS for seed in range(12)]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return hypotaxis.train_grader(corpus(), output=tmp_path_factory.mktemp("grader") / "made")


def test_the_shipped_graders():
    texts = [
        EASY,
        HARD,
        "我喜欢吃苹果。他是我的朋友。",
        "鉴于地缘政治博弈加剧，各国亟须摒弃零和思维，统筹推进多边治理体系的变革。",
    ]
    easy, hard, simple, dense = hypotaxis.grade(texts)
    assert (easy["level"][0], simple["level"]) == ("A", "HSK 1")
    assert hard["score"] > 3.5 and dense["score"] > 5
    assert hard["low"] < hard["score"] < hard["high"]
    assert hard["hardest_sentences"][-1] == "It is so."
    assert "pecuniary" in [own["word"] for own in hard["hardest_words"]]
    assert not easy["hardest_words"]
    assert easy["reasons"][0]["effect"] < 0 < hard["reasons"][0]["effect"]


def test_a_grade_depends_on_neither_length_nor_company_nor_wrapping():
    (alone,), (_, long) = hypotaxis.grade(EASY), hypotaxis.grade([HARD, " ".join([EASY] * 20)])
    assert long["score"] == pytest.approx(alone["score"], abs=0.002)
    assert hypotaxis.grade(textwrap.fill(f"{HARD} {HARD}", 60))[0]["score"] == hypotaxis.grade(HARD)[0]["score"]


def test_what_is_left_out_is_said(trained):
    assert [own["score"] for own in hypotaxis.grade(["", "123 !"])] == [None, None]
    with pytest.warns(hypotaxis.InputWarning, match="left out.*: 1"):
        assert hypotaxis.grade("雨停了。", grader=trained)[0]["level"] is None


def test_tables_and_the_page_keep_text_as_text(run, write, visit):
    write("texts/=a.txt", "=1+1 </script><b>is</b> a notoriously cumbersome formula.")
    write("texts/b.txt", "他是我的好朋友。我们都很喜欢他。", "gb18030")
    assert run("grade", "texts", "-o", "g.csv", "-o", "g.jsonl", "-o", "g.html", "-o", "g.xlsx").code == 0
    first, second = csv.DictReader(Path("g.csv").read_text("utf-8-sig").splitlines())
    assert first["hardest_sentences"].startswith("'=1+1") and second["level"] == "HSK 1"
    assert json.loads(Path("g.jsonl").read_text().splitlines()[0])["score"] == float(first["score"])
    assert "</script><b>is</b>" in visit("g.html").inner_text("main")
    assert run("grade", "texts/b.txt").out.startswith("file\tline\tid\tlanguage\tlevel\tscore")


def test_a_trained_grader_learns_and_can_be_moved(trained, tmp_path):
    moved = shutil.copytree(trained, tmp_path / "moved")
    assert [own["level"] for own in hypotaxis.grade([text_at(own, 99) for own in WORDS], grader=moved)] == list(WORDS)


def test_the_study_is_scipys_and_its_page_opens(trained, visit):
    book = openpyxl.load_workbook(trained / "study.xlsx")
    sheets = {
        own.title: [dict(zip(next(own.values), row, strict=True)) for row in list(own.values)[1:]] for own in book
    }
    first, means = sheets["Components"][0], [own for own in sheets["Means"] if own["component"] == "C1"]
    between = np.var([own["mean"] for own in means])
    assert first["eta_squared"] == pytest.approx(between)
    assert first["p"] == pytest.approx(stats.f.sf(between / 2 / ((1 - between) / 33), 2, 33))
    assert first["r_squared"] == pytest.approx(((means[2]["mean"] - means[0]["mean"]) / 3) ** 2 * 1.5)
    assert sheets["Pairs"][0]["difference"] == pytest.approx(means[1]["mean"] - means[0]["mean"])
    assert {"Neural network", "Length alone", "Flesch-Kincaid grade", "L2SCA"} <= {
        own["name"] for own in sheets["Models"]
    }
    assert "Neural network" in visit(trained / "study.html").inner_text("main")


def test_scores_of_easiness_are_turned_round(run, write):
    rows = (f"{text}\t{-list(WORDS).index(level) + at / 100}" for at, (text, level) in enumerate(corpus()))
    done = run("train", "grader", write("t.tsv", "\n".join(["Text\tEase", *rows])), "--column", "ease", "-o", "made")
    assert "higher is harder" in done.err
    easy, hard = hypotaxis.grade([text_at("easy", 99), text_at("hard", 99)], grader="made")
    assert easy["level"] is None
    assert easy["score"] < 0.4 < 1.3 < hard["score"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (corpus()[:15], "20 texts or more"),
        (corpus()[:25], "too few at hard"),
        (corpus(lambda level: level[::-1]), "--levels"),
        ([*corpus(), ("雨停了。", "easy")], "row 37: this is not English"),
    ],
)
def test_a_corpus_that_cannot_be_learned_is_refused(texts, message, tmp_path):
    with pytest.raises(hypotaxis.InputError, match=message):
        hypotaxis.train_grader(texts, output=tmp_path / "made")


def test_a_reasons_figures_are_those_of_the_whole_text():
    (found,) = hypotaxis.grade("My Essay\nI like school because it is fun.")
    assert any(own["detail"].startswith("4.5 words a sentence") for own in found["reasons"])


def test_headers_names_empty_files_and_misspellings(write):
    write("texts/a.csv", "pupil,answer\nAnn,I like my dog.\n")
    write("texts/b.csv", "name,essay\nBo,i realy lik skool becaus my frends\n")
    write("texts/c.txt", "\n")
    with pytest.warns(hypotaxis.InputWarning, match="unknown in 1 of the texts, such as .*Bo"):
        found = hypotaxis.grade(Path("texts"))
    assert [(own["words"], own["doubtful"]) for own in found] == [(4, False), (7, True), (0, False)]
