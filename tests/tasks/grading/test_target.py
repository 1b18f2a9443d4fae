"""`grade --target`, from raw text."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest

import hypotaxis
from hypotaxis.core.display import as_text
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.tasks.grading.target.levels import parse_targets
from hypotaxis.tasks.grading.target.passages import percent
from hypotaxis.tasks.grading.target.terminal import show_marked

HARD = (
    "The tribunal had been warned by the appellants about the retroactive sanctions, "
    "but the magistrates dismissed their frivolous petition without deliberation."
)
ENGLISH = f"I have a dog. We purchased a <b>cat</b>.\n\n{HARD}\n\n* * *\n\nThey purchased two dogs in London."
CHINESE = "我们购买了一批水果。\n\n他把书放在桌子上。Good morning to all of you."


@pytest.fixture(scope="module")
def english():
    return hypotaxis.grade(ENGLISH, target="A2")[0]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *((typed, {"en": 3}) for typed in ["B1", " b1", "CEFR B1", "Ｂ１"]),
        *((typed, {"zh": 3}) for typed in ["HSK 3", "hsk3", "HSK-3", "3", 3, "三级"]),
        *((typed, {"zh": 7}) for typed in ["7-9", "HSK 7–9", "8"]),
        ("c2，HSK 1", {"en": 6, "zh": 1}),
    ],
)
def test_a_level_is_read_as_teachers_type_it(typed, expected):
    assert parse_targets(typed) == expected


@pytest.mark.parametrize("typed", ["", "B3", "0", "HSK 10", "3-4", "easy", "B1,B2"])
def test_any_other_level_is_refused(typed):
    with pytest.raises(InputError, match="--target"):
        parse_targets(typed)


def test_a_level_of_the_other_language_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(InputError, match=r"HSK 3 is a level of Chinese, but the text is in English. Give A1"):
        hypotaxis.grade(ENGLISH, target=3, output=tmp_path / "words.csv")
    assert not list(tmp_path.iterdir())


def test_each_language_needs_its_level():
    texts = ["We purchased a cat.", "我们购买了水果。", "123"]
    with pytest.warns(InputWarning, match=r"not marked.*: 1,"):
        assert [bool(grade["target"]) for grade in hypotaxis.grade(texts, target="A2")] == [True, False, False]
    assert [grade["target"]["level"] for grade in hypotaxis.grade(texts[:2], target="A2, 3")] == ["A2", "HSK 3"]


def test_the_whole_text_comes_back_in_its_paragraphs(english):
    paragraphs = {}
    for sentence in english["target"]["sentences"]:
        paragraphs.setdefault(sentence["paragraph"], []).append(sentence["text"])
    assert "\n\n".join(map(" ".join, paragraphs.values())) == ENGLISH


def test_a_target_leaves_the_grade_as_it_is(english):
    assert {**hypotaxis.grade(ENGLISH)[0], "target": english["target"]} == english


def test_a_hard_sentence_is_marked_and_split_and_an_easy_one_is_not(english):
    by_text = {sentence["text"]: sentence for sentence in english["target"]["sentences"]}
    easy, hard = by_text["I have a dog."], by_text[HARD]
    assert not any(easy[key] for key in ("above", "split", "words", "grammar"))
    assert hard["above"]
    assert hard["split"][1].startswith("But the magistrates")
    assert "had been warned" in [HARD[point["start"] : point["end"]] for point in hard["grammar"]]
    assert ("magistrates", "magistrate") in [
        (HARD[word["start"] : word["end"]], word["word"]) for word in hard["words"]
    ]


def test_coverage_counts_running_words_without_names_and_numbers():
    marking = hypotaxis.grade("They purchased two dogs in London.", target="A1")[0]["target"]
    assert marking["coverage"] == 3 / 4
    assert [row["words"] for row in marking["levels"]] == [3, 0, 0, 1, 0, 0, 0]
    assert [row["cumulative"] for row in marking["levels"]] == [0.75, 0.75, 0.75, 1, 1, 1, 1]
    assert [percent(share) for share in (0.9996, 0.29, 1)] == ["99%", "29%", "100%"]


def test_a_sentence_in_the_other_language_is_shown_without_marks():
    with pytest.warns(InputWarning, match="left out"):
        (grade,) = hypotaxis.grade(CHINESE + "\n\n" + "我们今天都很高兴。" * 2, target=1)
    (foreign,) = [sentence for sentence in grade["target"]["sentences"] if "morning" in sentence["text"]]
    assert (foreign["level"], foreign["words"]) == (None, [])


def test_one_word_list_serves_all_texts_in_either_script(run, write):
    write("a.txt", "我们昨天在商店购买了水果。")
    write("b.txt", "他購買了書。")
    outputs = ["-o", "words.csv", "-o", "words.xlsx", "-o", "grades.jsonl"]
    run("grade", "a.txt", "b.txt", "--target", "hsk3", *outputs)
    header = ["word", "pinyin", "level", "count", "gloss", "easier", "sentence"]
    row = ["购买", "gòumǎi", "HSK 4", 2, "to purchase; to buy", "买", "他購買了書。"]
    assert list(map(list, openpyxl.load_workbook("words.xlsx").active.values)) == [header, row]
    with Path("words.csv").open(encoding="utf-8-sig") as table, Path("grades.jsonl").open("rb") as records:
        assert list(csv.reader(table)) == [header, list(map(str, row))]
        assert [json.loads(line)["target"]["words"][0]["count"] for line in records] == [1, 1]


def test_the_terminal_has_the_text_its_notes_and_the_coverage(english):
    shown = " ".join(as_text(show_marked([english])).split())
    for expected in HARD, "<b>cat</b>", "purchase (B2) obtain by purchase → buy", "split: The tribunal", "Coverage":
        assert expected in shown


def test_the_page_shows_everything_on_a_phone_and_in_print(visit, tmp_path):
    (grade,) = hypotaxis.grade(ENGLISH, target="A2", output=tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    page.set_viewport_size({"width": 390, "height": 700})
    sentences = grade["target"]["sentences"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator("a.hard").count() >= sum(len(sentence["words"]) for sentence in sentences)
    page.locator("a.hard", has_text="purchased").last.click()
    assert "buy" in page.locator("li:target").inner_text()
    for media in "screen", "print":
        page.emulate_media(media=media)
        assert page.locator(".sentence:visible").all_inner_texts() == [sentence["text"] for sentence in sentences]
        assert page.locator(".word-list tbody tr:visible").count() == len(grade["target"]["words"])


def test_the_ordinary_page_shows_grammar_and_saves_its_tables(visit, tmp_path):
    hypotaxis.grade(HARD, output=tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert "had been warned" in page.locator("mark").all_inner_texts()
    assert page.get_by_role("button", name="CSV").count() == 3
