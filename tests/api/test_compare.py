import csv
import json
from pathlib import Path

import openpyxl
import pytest

import hypotaxis
from hypotaxis import InputError

EXAMPLES = Path(__file__).parents[2] / "examples"
GENRES = EXAMPLES / "town-genres.csv"
ROWS = [line.split("\t") for line in (EXAMPLES / "town.tsv").read_text("utf-8").splitlines()[1:]]
STORIES = 15  # the first rows; the others are notices


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    """The town's texts, with an id and a year for each row."""
    folder = tmp_path_factory.mktemp("town")
    lines = ["\t".join([f"s{number}", str(2020 + number % 2), *row]) for number, row in enumerate(ROWS)]
    (folder / "town.tsv").write_text("\n".join(["id\tyear\tdocument\tzh\ten", *lines]), "utf-8")
    outputs = [folder / "town.jsonl", folder / "town.parquet", f"{folder}/shards/"]
    hypotaxis.analyze(folder / "town.tsv", output=outputs, measures="mdd,mlt", jobs=1)
    return folder / "town.jsonl"


def contrast_on(comparison, measure):
    return next(contrast for contrast in comparison["comparisons"] if contrast["measure"] == measure)


def sizes(comparison):
    return [(group["name"], group["segments"], group["units"], group["unit"]) for group in comparison["groups"]]


def test_folders_are_compared_by_document(run, write):
    for start in range(0, len(ROWS), 3):
        folder = "stories" if start < STORIES else "notices"
        write(f"{folder}/{ROWS[start][0]}.txt", "\n".join(english for _, _, english in ROWS[start : start + 3]))
    comparison = json.loads(run("compare", "stories", "notices", "--json", "--measures", "mlt", "-j", 1).out)
    assert sizes(comparison) == [("stories", 15, 5, "documents"), ("notices", 15, 5, "documents")]
    assert not comparison["notes"]
    a, b = (hypotaxis.analyze(Path(name), jobs=1).summary["source"]["measures"] for name in ("stories", "notices"))
    for key in a:
        assert contrast_on(comparison, key)["difference"] == pytest.approx(a[key] - b[key])
    length = contrast_on(comparison, "sentence_length")
    assert length["interval"][0] < length["difference"] < length["interval"][1] < 0
    assert length["p"] < length["adjusted_p"] < 0.05
    assert length["effect"] < -2
    assert {"mlt", "difficulty", "passive_rate"} <= {contrast["measure"] for contrast in comparison["comparisons"]}


def test_a_result_gives_the_same_in_every_form(result):
    forms = result, result.with_suffix(".parquet"), result.parent / "shards", hypotaxis.report(result, jobs=1)
    first, *others = (hypotaxis.compare(form, by="genre", metadata=GENRES, jobs=1) for form in forms)
    assert all(other == first for other in others)
    assert sizes(first) == [("story", 15, 5, "documents"), ("notice", 15, 5, "documents")]
    assert {"mdd", "reconstruction_cost", "sentence_to_one"} <= set(first["measures"])


def test_a_column_of_the_input_may_vary_within_documents(result):
    comparison = hypotaxis.compare(result, by="Year", side="translation", measures="mlt")
    assert sizes(comparison) == [("2020", 15, 10, "documents"), ("2021", 15, 10, "documents")]
    assert comparison["groups"][0]["language"] == "en"
    assert [key for key, measure in comparison["measures"].items() if measure["section"] == "indices"] == ["mlt"]


def test_metadata_joins_by_id_or_file_name_and_tells_what_it_lacks(result, write):
    by_id = write("ids.csv", "id,half\n" + "".join(f"s{number},{'ab'[number // 10]}\n" for number in range(20)))
    by_file = write("files.csv", "Our stories\n\nfile,half\nferry.txt,a\nkite.txt,a\nsnow,b\n")
    comparison = hypotaxis.compare(result, by="half", metadata=by_id)
    assert sizes(comparison) == [("a", 10, 10, "segments"), ("b", 10, 10, "segments")]
    assert "10 of the segments have no half" in comparison["notes"][0]
    assert "fewer than 5 documents in a and b" in comparison["notes"][1]
    comparison = hypotaxis.compare(result, by="half", metadata=by_file)
    assert [group["segments"] for group in comparison["groups"]] == [6, 3]
    assert not comparison["comparisons"]
    assert "too few for any test" in comparison["notes"][1]


def test_many_groups_are_each_set_against_the_rest(result, write):
    table = write("rows.csv", "id,set\n" + "".join(f"s{number},set{min(number // 3, 6)}\n" for number in range(30)))
    comparison = hypotaxis.compare(result, by="set", metadata=table)
    length = contrast_on(comparison, "sentence_length")
    *rest, last = comparison["groups"]
    rest_length = sum(group["words"] for group in rest) / sum(group["sentences"] for group in rest)
    assert (length["a"], length["b"]) == ("set6", "the rest")
    assert length["difference"] == pytest.approx(last["measures"]["sentence_length"] - rest_length)


def test_two_languages_share_only_what_is_comparable(result):
    comparison = hypotaxis.compare(result, side=["source", "en"])
    assert [(group["name"], group["language"]) for group in comparison["groups"]] == [("source", "zh"), ("en", "en")]
    assert {item["kind"] for item in comparison["key_items"]} == {"tags"}
    assert "mdd" in comparison["measures"]
    assert not {"mlt", "difficulty", "coverage"} & set(comparison["measures"])
    assert "differ in language" in comparison["notes"][0]
    assert comparison["notes"][1].endswith("left out: mlt.")


def test_a_language_picks_its_side_of_each_group(result):
    comparison = hypotaxis.compare({"translated": result, "native": EXAMPLES / "native.txt"}, side="en", jobs=1)
    assert [(group["name"], group["side"]) for group in comparison["groups"]] == [
        ("translated", "en"),
        ("native", "source"),
    ]


def test_a_text_does_not_differ_from_itself(result):
    comparison = hypotaxis.compare(result, result)
    assert {(contrast["difference"], contrast["adjusted_p"]) for contrast in comparison["comparisons"]} == {(0, 1)}


def test_each_output_holds_the_comparison(result, run, write, visit):
    name = "=<img src=x onerror=alert(1)>"
    genres = write("genres.csv", GENRES.read_text().replace("story", name))
    outputs = [part for suffix in ("html", "xlsx", "csv", "jsonl") for part in ("-o", f"out.{suffix}")]
    terminal = run("compare", result, "--by", "genre", "--metadata", genres, "--side", "en", *outputs).out
    comparison = json.loads(Path("out.jsonl").read_text("utf-8"))
    assert f"Words a sentence: higher in notice than in {name}" in terminal

    with Path("out.csv").open(encoding="utf-8-sig") as file:
        assert [row["measure"] for row in csv.DictReader(file)] == [row["measure"] for row in comparison["comparisons"]]
    book = openpyxl.load_workbook("out.xlsx")
    assert {"Groups", "Comparisons", "Values", "Key words", "Documents"} <= set(book.sheetnames)
    assert (book["Documents"].max_row, book["Documents"]["A2"].value, book["Documents"]["A2"].data_type) == (
        11,
        name,
        "s",
    )

    page = visit("out.html")
    assert page.inner_text("h1") == f"{name} and notice"
    with page.expect_download() as download:
        page.get_by_label("Save Depth as SVG").click()
    assert "<circle" in Path(download.value.path()).read_text("utf-8")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "needs two groups"),
        ({"by": "genre"}, "one of: document, year"),
        ({"metadata": GENRES}, "needs --by"),
        ({"by": "author", "metadata": GENRES}, "one of: document, genre"),
        ({"by": "year", "side": "free"}, "one of: source, en"),
        ({"by": "year", "side": ["zh", "en"]}, "one --side for each input"),
        ({"by": "year", "measures": "dc_c"}, "none of these indices"),
        ({"by": "year", "output": "out.docx"}, "Cannot tell what to write"),
    ],
)
def test_a_mistake_is_named(result, keywords, message):
    with pytest.raises(InputError, match=message):
        hypotaxis.compare(result, **keywords)


def test_bad_metadata_is_refused_and_no_input_is_replaced(result, write):
    for rows, message in ("kite,a\nkite,b", "two values"), ("moon,a\nsun,b", "no value"), ("kite,a", "only the value"):
        with pytest.raises(InputError, match=message):
            hypotaxis.compare(result, by="set", metadata=write("sets.csv", f"document,set\n{rows}\n"))
    genres = write("genres.csv", GENRES.read_text())
    for output in result, genres:
        with pytest.raises(InputError, match="one of the input files"):
            hypotaxis.compare(result, by="genre", metadata=genres, output=output)
