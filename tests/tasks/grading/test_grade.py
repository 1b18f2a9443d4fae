"""`grade` and `train grader`, from raw text. Of the shipped graders, only what any retraining must keep is tested."""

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
EASY_CHINESE = "我喜欢吃苹果。他是我的朋友。"
HARD_CHINESE = "鉴于地缘政治博弈加剧，各国亟须摒弃零和思维，统筹推进多边治理体系的变革。"
NOUNS_AND_VERBS = {
    "easy": ("dog cat boy girl man", "sees likes has"),
    "medium": ("manager customer engineer neighbour", "describes prefers recommends"),
    "hard": ("adjudicator protagonist interlocutor plaintiff", "repudiates corroborates exonerates"),
}
LEVELS = list(NOUNS_AND_VERBS)


def text_at(level, seed):
    generator = random.Random(f"{level}{seed}")
    nouns, verbs = map(str.split, NOUNS_AND_VERBS[level])
    pick = generator.choice
    clauses = [f"the {pick(nouns)} {pick(verbs)} a {pick(nouns)}" for _ in range(9)]
    clauses_per_sentence = generator.randint(2, 3) if level == "hard" else generator.randint(1, 2)
    sentences = (" because ".join(clauses[start : start + clauses_per_sentence]) for start in (0, 3, 6))
    return " ".join(f"{sentence.capitalize()}." for sentence in sentences)


CORPUS = [(text_at(level, seed), level) for level in LEVELS for seed in range(12)]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return hypotaxis.train_grader(CORPUS, output=tmp_path_factory.mktemp("grader") / "made")


@pytest.mark.parametrize(
    ("texts", "lowest_levels"),
    [([EASY, HARD], ["A1", "A2"]), ([EASY_CHINESE, HARD_CHINESE], ["HSK 1", "HSK 2"])],
)
def test_the_shipped_graders_tell_a_primer_from_a_treatise(texts, lowest_levels):
    easy, hard = hypotaxis.grade(texts)
    assert easy["level"] in lowest_levels
    assert hard["score"] > easy["score"] + 1


def test_a_grade_depends_on_neither_length_nor_company_nor_wrapping():
    (alone,) = hypotaxis.grade(EASY)
    _, repeated = hypotaxis.grade([HARD, " ".join([EASY] * 20)])
    assert repeated["score"] == pytest.approx(alone["score"], abs=0.002)
    (wrapped,) = hypotaxis.grade(textwrap.fill(f"{HARD} {HARD}", 60))
    assert wrapped["score"] == hypotaxis.grade(HARD)[0]["score"]


def test_what_is_left_out_is_said(trained):
    assert [grade["score"] for grade in hypotaxis.grade(["", "123 !"])] == [None, None]
    with pytest.warns(hypotaxis.InputWarning, match="left out.*: 1"):
        assert hypotaxis.grade("雨停了。", grader=trained)[0]["level"] is None


def test_tables_and_the_page_keep_text_as_text(run, write, visit):
    write("texts/=a.txt", "=1+1 </script><b>is a notoriously cumbersome formula.")
    write("texts/b.txt", "他是我的好朋友。我们都很喜欢他。", "gb18030")
    assert run("grade", "texts", "-o", "g.csv", "-o", "g.jsonl", "-o", "g.html", "-o", "g.xlsx").code == 0
    english, chinese = csv.DictReader(Path("g.csv").read_text("utf-8-sig").splitlines())
    assert english["hardest_sentences"].startswith("'=1+1")
    assert chinese["level"].startswith("HSK")
    assert json.loads(Path("g.jsonl").read_text().splitlines()[0])["score"] == float(english["score"])
    assert "</script><b>is" in visit("g.html").inner_text("main")
    assert run("grade", "texts/b.txt").out.startswith("file\tline\tid\tlanguage\tlevel\tscore")


def test_a_trained_grader_learns_and_can_be_moved(trained, tmp_path):
    moved = shutil.copytree(trained, tmp_path / "moved")
    grades = hypotaxis.grade([text_at(level, 99) for level in LEVELS], grader=moved)
    assert [grade["level"] for grade in grades] == LEVELS


def read_sheet(sheet):
    header, *rows = sheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_study_is_scipys_and_its_page_opens(trained, visit):
    sheets = {sheet.title: read_sheet(sheet) for sheet in openpyxl.load_workbook(trained / "study.xlsx")}
    component = sheets["Components"][0]
    easy, medium, hard = (row["mean"] for row in sheets["Means"] if row["component"] == "C1")
    between = np.var([easy, medium, hard])
    assert component["eta_squared"] == pytest.approx(between)
    assert component["p"] == pytest.approx(stats.f.sf(between / 2 / ((1 - between) / 33), 2, 33))
    assert component["r_squared"] == pytest.approx(((hard - easy) / 3) ** 2 * 1.5)
    assert sheets["Pairs"][0]["difference"] == pytest.approx(medium - easy)
    models = {row["name"] for row in sheets["Models"]}
    assert {"Neural network", "Length alone", "Flesch-Kincaid grade", "L2SCA"} <= models
    assert "Neural network" in visit(trained / "study.html").inner_text("main")


def test_scores_of_easiness_are_turned_round(run, write):
    rows = (f"{text}\t{-LEVELS.index(level) + row / 100}" for row, (text, level) in enumerate(CORPUS))
    table = write("t.tsv", "\n".join(["Text\tEase", *rows]))
    assert "higher is harder" in run("train", "grader", table, "--column", "ease", "-o", "made").err
    easy, hard = hypotaxis.grade([text_at("easy", 99), text_at("hard", 99)], grader="made")
    assert easy["level"] is None
    assert easy["score"] < 0.4
    assert hard["score"] > 1.3


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (CORPUS[:15], "20 texts or more"),
        (CORPUS[:25], "too few at hard"),
        ([(text, level[::-1]) for text, level in CORPUS], "--levels"),
        ([*CORPUS, ("雨停了。", "easy")], "row 37: this is not English"),
    ],
)
def test_a_corpus_that_cannot_be_learned_is_refused(texts, message, tmp_path):
    with pytest.raises(hypotaxis.InputError, match=message):
        hypotaxis.train_grader(texts, output=tmp_path / "made")
    assert not list(tmp_path.glob("made/*"))


def test_headers_names_empty_files_and_misspellings(write):
    write("texts/a.csv", "pupil,answer\nAnn,I like my dog.\n")
    write("texts/b.csv", "name,essay\nBo,i realy lik skool becaus my frends\n")
    write("texts/c.txt", "\n")
    with pytest.warns(hypotaxis.InputWarning, match="unknown in 1 of the texts, such as .*Bo"):
        grades = hypotaxis.grade(Path("texts"))
    assert [(grade["words"], grade["doubtful"]) for grade in grades] == [(4, False), (7, True), (0, False)]
