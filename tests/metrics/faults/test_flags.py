"""Each flag with its place and message, through `analyze` and `clean`."""

import csv
from pathlib import Path

import openpyxl
import pytest

import hypotaxis
from hypotaxis.metrics.faults import flags
from hypotaxis.metrics.faults.pair import Finding

CASES = Path(__file__).parent / "cases"
CHINESE = "老木匠修好了3把椅子。孩子们小心地擦桌子，老师打开了教室的窗户。"
CHAIRS = "The old carpenter mended 3 chairs."
TABLE = "The children carefully wiped the tables, and the teacher opened the classroom windows."
STORM = "Heavy storms flooded several coastal villages, and rescue boats carried stranded farmers inland."


def rows_of(name):
    return [line.split("\t") for line in (CASES / name).read_text("utf-8").splitlines()]


def translation_of(source, translation):
    return hypotaxis.analyze([source], [translation]).segments[0]["translations"][0]


def faults_of(source, translation):
    """Returns each fault's flag and message, and its stretch of either side."""
    return [
        (
            fault["flag"],
            fault["message"],
            fault["source"] and source[slice(*fault["source"])],
            fault["translation"] and translation[slice(*fault["translation"])],
        )
        for fault in translation_of(source, translation)["faults"]
    ]


def test_a_right_translation_has_no_flag_in_either_direction():
    for columns in [1, 2], [2, 1]:
        records = hypotaxis.analyze(CASES / "right.tsv", columns=columns).segments
        assert [fault for record in records for fault in record["translations"][0]["faults"]] == []


@pytest.mark.parametrize(("source", "translation", "flag"), rows_of("wrong.tsv"))
def test_a_wrong_translation_has_its_flag(source, translation, flag):
    assert flag in translation_of(source, translation)["flags"]


@pytest.mark.parametrize(
    ("flag", "translation"),
    [
        ("empty", ""),
        ("other_language", "Le vieux menuisier a réparé les chaises, et les enfants ont essuyé les tables."),
        ("looping", f"{CHAIRS} And again and again and again and again and again."),
        ("misaligned", STORM),
    ],
)
def test_what_is_no_translation_has_one_flag_and_the_worst_estimate(flag, translation):
    record = translation_of(CHINESE, translation)
    assert record["flags"] == [flag]
    assert record["quality"]["estimate"] == -25 * 2


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        (
            "产量为0.71万吨。",
            "The output was 0.71 million tons.",
            ("numbers", "0.71万吨 is 7,100 tons, not 0.71 million tons", "0.71万吨", "0.71 million tons"),
        ),
        ("会员打7折。", "Members get 70% off.", ("numbers", "7折 is 30 per cent off, not 70% off", "7折", "70% off")),
        ("利润为-5%。", "The profit was 5%.", ("numbers", "-5% has lost its minus sign", "-5%", "5%")),
        ("門開了。狗跑了。", "The door opened.", ("omitted", "“狗跑了。” is not translated", "狗跑了。", None)),
        (CHINESE, f"{CHAIRS} {TABLE} {STORM}", ("added", None, None, STORM)),
        (
            "所述涂层不含铅。",
            "The coating contains lead.",
            ("negation", "“不含” is negative, and its translation is not", "不含", "contains"),
        ),
        (
            "First gently open the lid of the machine and wipe the sensor with a dry cloth.",
            "先把机器的盖子轻轻地打开，然后 wipe the sensor with a dry cloth.",
            ("leftover", None, "wipe the sensor with a dry cloth", "wipe the sensor with a dry cloth"),
        ),
        (
            "你好，{name}！",
            "Hello, {user}!",
            ("placeholders", "The placeholder {name} became {user}", "{name}", "{user}"),
        ),
    ],
)
def test_a_fault_has_its_place_and_says_what_is_wrong(source, translation, expected):
    [(flag, message, *stretches)] = faults_of(source, translation)
    assert (flag, expected[1] and message, *stretches) == expected


def test_the_estimate_falls_with_the_faults():
    good, wrong, short = (
        translation_of(CHINESE, text)["quality"]["estimate"]
        for text in (f"{CHAIRS} {TABLE}", f"The old banana of mended 3 rivers. {TABLE}", CHAIRS)
    )
    assert 0 >= good > max(wrong, short)


def test_claims_are_checked_as_a_set():
    first, second = hypotaxis.analyze(CASES / "claims.zh", CASES / "claims.en").segments
    assert first["translations"][0]["faults"] == []
    assert [fault["message"] for fault in second["translations"][0]["faults"]] == [
        "Claim 2 depends on claim 5, which does not come before it",
        "“所述弹簧（1）” has no antecedent",
        "“壳体” has the numeral 3 here, and 1 before",
        "The numeral 1 stands for “弹簧” here, and for “壳体” before",
    ]
    assert all(fault["source"] and fault["translation"] for fault in second["translations"][0]["faults"])


def test_a_part_is_known_only_from_the_claims_that_one_depends_on():
    chinese = ["1. 一种夹具，包括底座。", "2. 根据权利要求1所述的夹具，还包括弹簧。"]
    english = ["1. A clamp comprising a base.", "2. The clamp of claim 1, further comprising a spring."]
    for parent, expected in (1, ["claims"]), (2, []):
        third = f"3. 根据权利要求{parent}所述的夹具，所述弹簧位于所述底座上。"
        rendered = f"3. The clamp of claim {parent}, wherein the spring is located on the base."
        records = hypotaxis.analyze([*chinese, third], [*english, rendered]).segments
        assert [record["translations"][0]["flags"] for record in records] == [[], [], expected]


def test_a_repeated_source_must_keep_its_translation():
    sources = ["请重启系统。", "好。", "请重启系统。", "好。", "请重启系统。"]
    renderings = [
        "Please restart the system.",
        "Good.",
        "please restart the system",
        "OK.",
        "Please reboot the system.",
    ]
    faults = [record["translations"][0]["faults"] for record in hypotaxis.analyze(sources, renderings).segments]
    assert faults[:4] == [[]] * 4
    assert faults[4][0]["message"] == "Segment 1 has the same source, and the translation “Please restart the system.”"


def test_a_files_inline_tags_are_checked(write):
    rows = "点击<b>保存</b>按钮。\tClick the <b>Save</b> button.\n点击<b>打开</b>按钮。\tClick the Open button.\n"
    kept, lost = (record["translations"][0] for record in hypotaxis.analyze(write("tags.tsv", rows)).segments)
    assert kept["faults"] == []
    assert [fault["message"] for fault in lost["faults"]] == [
        f"The translation lacks the tag {tag}" for tag in ("<b>", "</b>")
    ]


def test_a_workbook_has_a_row_for_each_fault_and_for_each_numeral(tmp_path):
    source = "壳体（1）内设有活塞（2）。"
    hypotaxis.analyze(source, "A piston (1) is provided in the housing (2).", output=tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert [row[:5] for row in book["Faults"].values] == [
        ("segment", "flag", "message", "in the source", "in the translation"),
        (1, "numerals", "活塞 has the numeral 2, not 1", "活塞（2）", "piston (1)"),
        (1, "numerals", "壳体 has the numeral 1, not 2", "壳体（1）", "housing (2)"),
    ]
    assert [row[1:] for row in book["Numerals"].values][1:] == [("1", "壳体", "piston", 1), ("2", "活塞", "housing", 1)]


def test_clean_drops_junk_and_says_why(write):
    good = [f"{CHINESE}{number}\t{CHAIRS} {TABLE} {number}\n" for number in range(10, 30)]
    corpus = write("corpus.tsv", "".join(good) + (CASES / "junk.tsv").read_text("utf-8"))
    assert hypotaxis.clean(corpus, output="kept.tsv", dropped="dropped.csv")["kept"] == len(good)
    dropped = list(csv.DictReader(Path("dropped.csv").read_text("utf-8-sig").splitlines()))
    reasons = [*["other_language"] * 5, "encoding", "encoding", "placeholders", "no_text", "no_text"]
    assert [row["reasons"] for row in dropped] == reasons
    assert dropped[1]["message"] == "The translation is in French"


def test_clean_takes_a_threshold(write):
    pair = [CHINESE], [f"{CHAIRS} {TABLE}"]
    estimate = translation_of(*pair[0], *pair[1])["quality"]["estimate"]
    assert hypotaxis.clean(*pair, output="kept.tsv", min_estimate=estimate) == {"kept": 1, "dropped": 0}
    assert hypotaxis.clean(*pair, output="kept.tsv", min_estimate=estimate + 0.01)["low_estimate"] == 1
    with pytest.raises(hypotaxis.InputError, match="0 or less"):
        hypotaxis.clean(*pair, output="kept.tsv", min_estimate=5)


def test_a_declared_flag_is_checked_unless_another_explains_it(monkeypatch):
    def dogs(pair):
        if (start := pair.source.text.find("狗")) >= 0:
            yield Finding("A dog", source=(start, start + 1))

    dog = flags.Flag("dog", "the source has a dog", dogs, explained_by=("omitted",))
    monkeypatch.setattr(flags, "DECLARED_FLAGS", (*flags.DECLARED_FLAGS, dog))
    assert [fault[0] for fault in faults_of("门开了。狗跑了。", "The door opened.")] == ["omitted"]
    assert [fault[0] for fault in faults_of("狗跑了。", "The dog ran away.")] == ["dog"]
